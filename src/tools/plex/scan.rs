//! Scans, by which Plex notices files that came or went. They delete no file.

use std::collections::BTreeSet;

use arrstack::plex::ScanSection;
use serde_json::json;

use super::libraries::{self, Library};
use crate::media::folder;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write(Service::Plex, "scan_library", plan, apply)
            .not_idempotent()
            .describe(
                "Make Plex look for new files, when something is on disk but plex.library_search lacks \
                 it. Leaves a running scan alone.",
            )
            .also("rescan refresh appear"),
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
    /// The libraries whose scan this call started.
    libraries: Vec<String>,
    already_running: Option<Vec<String>>,
}

async fn plan(
    instance: Arc<Instance>,
    which: Which,
) -> Result<Planned<(Vec<Library>, Scan), Scan>> {
    let chosen = libraries::chosen(&instance, which.library_id.as_deref()).await?;
    if chosen.is_empty() {
        let hint = "Add one in Plex, under Settings > Libraries.";
        return Err(ToolError::new(Code::NotFound, "Plex has no library.", hint));
    }
    let (running, idle): (Vec<_>, Vec<_>) = chosen.into_iter().partition(|it| it.scanning);
    let names = |libraries: &[Library]| libraries.iter().map(|it| it.name.clone()).collect();
    let scan = Scan {
        started: !idle.is_empty(),
        libraries: names(&idle),
        already_running: unless_empty(names(&running)),
    };
    if idle.is_empty() {
        return Ok(Planned::AlreadyDone(scan));
    }
    let quoted: Vec<_> = scan.libraries.iter().map(|name| text::quoted(name)).collect();
    let summary = format!("Scan {} for new and removed files.", quoted.join(", "));
    let targets = idle.iter().map(|library| Target::new(&json!(library.library_id))).collect();
    Ok(Planned::Change(Plan::many(Tier::Write, summary, targets), (idle, scan)))
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    (libraries, scan): (Vec<Library>, Scan),
) -> Result<Scan> {
    for library in &libraries {
        start(&instance, &writer, &library.library_id, None).await?;
    }
    Ok(scan)
}

/// Scans the folders of one film or show, or its whole library if Plex names none. There is nothing
/// to do for one that Plex no longer has.
pub async fn scan_folder(instance: &Instance, writer: &Writer, rating_key: &str) -> Result<()> {
    let Some(item) = libraries::one(instance, rating_key).await? else { return Ok(()) };
    let section = item.library_section_id.ok_or_else(|| instance.unreadable("an item"))?;
    let files = item.media.iter().flat_map(|version| &version.part);
    let of_files = files.filter_map(|part| folder::parent(part.file.as_deref()?));
    let of_show = item.location.iter().filter_map(|folder| folder.path.as_deref());
    let mut folders: BTreeSet<_> = of_files.chain(of_show).map(Some).collect();
    if folders.is_empty() {
        folders.insert(None);
    }
    for folder in folders {
        start(instance, writer, &section.to_string(), folder).await?;
    }
    Ok(())
}

async fn start(
    instance: &Instance,
    writer: &Writer,
    section: &str,
    path: Option<&str>,
) -> Result<()> {
    writer.send(ScanSection { section, path }).await?;
    instance.server_items.forget().await;
    Ok(())
}
