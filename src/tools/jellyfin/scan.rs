//! `jellyfin.scan_library`

use arrstack::jellyfin::types::{MetadataRefreshMode, TaskState};
use arrstack::jellyfin::{ListTasks, RefreshItem, ScanAllLibraries};
use serde_json::json;

use super::names::{self, MediaLibrary};
use crate::tools::kit::prelude::*;

const SCAN_TASK: &str = "RefreshLibrary";

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write(Service::Jellyfin, "scan_library", plan, apply).not_idempotent().also("rescan refresh appear").describe(
            "Make Jellyfin look for new files, when something is on disk but jellyfin.library_search \
             lacks it. Leaves a running scan alone.",
        ),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Which {
    /// Id or name (default all)
    library_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Scan {
    started: bool,
    already_running: bool,
    /// Absent when all are scanned.
    library: Option<String>,
    progress_pct: Option<f64>,
}

async fn plan(
    instance: Arc<Instance>,
    which: Which,
) -> Result<Planned<Option<MediaLibrary>, Scan>> {
    let library = match &which.library_id {
        Some(given) => Some(names::library(&instance, "library_id", given).await?),
        None => None,
    };
    let running = |library: Option<&MediaLibrary>, progress: Option<f64>| {
        let (library, progress_pct) =
            (library.map(|library| library.name.clone()), progress.map(percent));
        Ok(Planned::AlreadyDone(Scan {
            started: false,
            already_running: true,
            library,
            progress_pct,
        }))
    };

    // Asking again would cancel a running scan and start it over.
    let tasks = instance
        .whole(instance.list(ListTasks, |task| task.state.is_some().then_some(task)).await?)?;
    if let Some(scan) = tasks.iter().find(|task| {
        task.key.as_deref() == Some(SCAN_TASK) && task.state == Some(TaskState::Running)
    }) {
        return running(None, scan.current_progress_percentage);
    }
    if let Some(library) = library.as_ref().filter(|library| library.is_scanning) {
        return running(Some(library), library.scan_progress);
    }

    let what = library.as_ref().map_or("every library".into(), |library| {
        format!("the library {}", text::quoted(&library.name))
    });
    let target = Target::new(&json!(library.as_ref().map(|library| &library.id)));
    Ok(Planned::Change(
        Plan::write(format!("Scan {what} for new and removed files."), target),
        library,
    ))
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    library: Option<MediaLibrary>,
) -> Result<Scan> {
    // Both modes default to `None`, under which nothing is looked for.
    let mode = Some(MetadataRefreshMode::Default);
    match &library {
        None => writer.send(ScanAllLibraries).await?,
        Some(library) => {
            writer
                .send(RefreshItem {
                    item_id: &library.id,
                    metadata_refresh_mode: mode.clone(),
                    image_refresh_mode: mode,
                    replace_all_metadata: None,
                    replace_all_images: None,
                })
                .await?
        }
    };
    instance.server_items.forget().await;
    Ok(Scan {
        started: true,
        already_running: false,
        library: library.map(|library| library.name),
        progress_pct: None,
    })
}
