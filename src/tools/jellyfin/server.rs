//! The server's libraries and scheduled tasks.

use arrstack::jellyfin::types::{TaskCompletionStatus, TaskState};
use arrstack::jellyfin::{ListLibraries, ListTasks};

use super::names;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Jellyfin, "libraries", libraries)
            .describe(
                "Jellyfin's libraries, with library_id, folders and whether each is being scanned. \
                 For what is in one use jellyfin.browse.",
            )
            .also("sections media folders paths"),
        Tool::read(Service::Jellyfin, "tasks", tasks).topic(Topic::System)
            .describe(
                "Jellyfin's scheduled tasks: what runs now, and how each last ended. To start a scan \
                 use jellyfin.scan_library.",
            )
            .also("background jobs busy scan finished progress failed maintenance"),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Library {
    library_id: String,
    name: String,
    /// Such as movies, tvshows or music. Absent for a mixed one.
    kind: Option<String>,
    folders: Vec<String>,
    scanning: bool,
    progress_pct: Option<f64>,
}

async fn libraries(instance: Arc<Instance>, page: Page) -> Result<List<Library>> {
    let libraries = instance.list(ListLibraries, |found| {
        Some(Library {
            scanning: names::is_scanning(found.refresh_status.as_deref()),
            library_id: found.item_id?,
            name: found.name?,
            kind: found.collection_type.map(|kind| kind.to_string()),
            folders: found.locations,
            progress_pct: found.refresh_progress.map(percent),
        })
    });
    Ok(page.of(libraries.await?))
}

#[derive(Serialize, JsonSchema)]
struct Task {
    name: String,
    category: Option<String>,
    /// Idle, Running or Cancelling.
    state: String,
    progress_pct: Option<f64>,
    last_ended: Option<String>,
    /// Completed, Failed, Cancelled or Aborted.
    last_result: Option<String>,
    last_error: Option<String>,
}

/// Those that run come first, and then those that failed.
async fn tasks(instance: Arc<Instance>, page: Page) -> Result<List<Task>> {
    let tasks = instance.list(ListTasks, |found| {
        let last = found.last_execution_result.unwrap_or_default();
        Some(Task {
            name: found.name?,
            category: found.category,
            state: found.state?.to_string(),
            progress_pct: found.current_progress_percentage.map(percent),
            last_ended: instant(&last.end_time_utc).map(|time| time.to_string()),
            last_result: last.status.map(|status| status.to_string()),
            last_error: present(last.error_message),
        })
    });
    let mut tasks = tasks.await?;
    tasks.rows.sort_by_key(|task| {
        let failed = task.last_result.as_deref() == Some(TaskCompletionStatus::Failed.as_str());
        (task.state == TaskState::Idle.as_str(), !failed)
    });
    Ok(page.of(tasks))
}
