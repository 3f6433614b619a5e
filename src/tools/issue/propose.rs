//! `issue.propose_action`. Each kind is a call of another tool, which plans it again when it is
//! approved. So a call holds only what any process can look up hours later: ids, and a release's
//! handle, which carries its own search.

use serde_json::{Map, Value, json};

use super::thread::Thread;
use crate::tools::kit::Draft;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::proposing("propose_action", propose)
            .open_world()
            .not_idempotent()
            .also("thread suggest fix approval")
            .describe(
                "Propose one fix for a thread. Nothing happens until the owner approves; issue.get shows \
                 the outcome, or why it was denied. Each kind needs: grab_release handle; \
                 remediate_queue queue_id and remedy; manual_import queue_id or folder; trigger_search \
                 title_id; delete_media_files title_id and file_ids; rescan title_id.",
            ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Proposal {
    issue_id: i64,
    /// Why this will help. The owner reads it as your words
    rationale: String,
    kind: Kind,
    /// The instance to act on, such as sonarr (default: the stuck download's)
    source: Option<String>,
    #[serde(flatten)]
    arguments: Arguments,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Kind {
    GrabRelease,
    RemediateQueue,
    ManualImport,
    TriggerSearch,
    DeleteMediaFiles,
    Rescan,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Arguments {
    /// From the app's releases tool
    handle: Option<String>,
    /// grab_release: even though the app rejects it
    ignore_rejections: Option<bool>,
    queue_id: Option<i64>,
    remedy: Option<Remedy>,
    /// A full path on the app's machine
    folder: Option<String>,
    /// manual_import: these files, even if rejected
    #[schemars(length(min = 1))]
    candidate_ids: Option<Vec<i64>>,
    /// The sonarr_id, radarr_id, lidarr_id or chaptarr_id. manual_import: what an unmatched file holds
    title_id: Option<i64>,
    /// trigger_search: only this season
    season: Option<i64>,
    /// trigger_search: only these. manual_import: with title_id
    #[schemars(length(min = 1))]
    episode_ids: Option<Vec<i64>>,
    /// trigger_search: only these
    #[schemars(length(min = 1))]
    album_ids: Option<Vec<i64>>,
    /// trigger_search: only these
    #[schemars(length(min = 1))]
    book_ids: Option<Vec<i64>>,
    /// From the app's files tool
    #[schemars(length(min = 1))]
    file_ids: Option<Vec<i64>>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Remedy {
    Import,
    Replace,
    Discard,
    Ignore,
}

type Names = &'static [&'static str];

async fn propose(stack: Arc<Stack>, proposal: Proposal) -> Result<Draft> {
    let Proposal { issue_id, rationale, kind, source, arguments } = proposal;
    let thread = Thread::find_unclosed(&stack, issue_id).await?;
    let instance = match (&source, &thread.instance) {
        (None, Some(own)) if Service::DOWNLOADERS.contains(&own.service) => own,
        _ => stack.named_or_only(&Service::DOWNLOADERS, source.as_deref())?,
    };
    let mut given: Map<String, Value> =
        serde_json::from_value(json!(arguments)).map_err(ToolError::internal)?;
    given.retain(|_, value| !value.is_null());
    kind.check(instance.service, &given)?;
    let call = kind.call(instance, given);
    Ok(Draft { call, rationale: Some(rationale), issue_id: Some(issue_id) })
}

impl Kind {
    /// The arguments that it needs, and those that it also takes.
    fn arguments(self, service: Service) -> (Names, Names) {
        match (self, service) {
            (Self::GrabRelease, _) => (&["handle"], &["ignore_rejections"]),
            (Self::RemediateQueue, _) => (&["queue_id", "remedy"], &[]),
            (Self::ManualImport, Service::Sonarr) => {
                (&[], &["queue_id", "folder", "candidate_ids", "title_id", "episode_ids"])
            }
            (Self::ManualImport, _) => (&[], &["queue_id", "folder", "candidate_ids", "title_id"]),
            (Self::TriggerSearch, Service::Sonarr) => (&["title_id"], &["season", "episode_ids"]),
            (Self::TriggerSearch, Service::Lidarr) => (&["title_id"], &["album_ids"]),
            (Self::TriggerSearch, Service::Chaptarr) => (&["title_id"], &["book_ids"]),
            (Self::TriggerSearch | Self::Rescan, _) => (&["title_id"], &[]),
            (Self::DeleteMediaFiles, _) => (&["title_id", "file_ids"], &[]),
        }
    }

    fn check(self, service: Service, given: &Map<String, Value>) -> Result<()> {
        let (needed, optional) = self.arguments(service);
        let (kind, taken) = (json!(self), [needed, optional].concat());
        let refuse = |name: &str, problem: &str| {
            let hint = format!("In {service} that kind takes: {}.", taken.join(", "));
            Err(ToolError::invalid(name, format!("{problem} the kind {kind}."), hint))
        };
        if let Some(name) = given.keys().find(|name| !taken.contains(&name.as_str())) {
            return refuse(name, "does not belong to");
        }
        match needed.iter().find(|name| !given.contains_key(**name)) {
            Some(name) => refuse(name, "is required for"),
            None => Ok(()),
        }
    }

    fn call(self, instance: &Instance, mut given: Map<String, Value>) -> Next {
        let (service, title_id) = (instance.service, given.shift_remove("title_id"));
        let (id, ids) = (format!("{}_id", service.key()), format!("{}_ids", service.key()));
        let rescan = |command| {
            Next::on(instance, "command_run", json!({ "command": command, &id: title_id }))
        };
        let verb = match (self, service) {
            (Self::RemediateQueue, _) => {
                let repair = json!({
                    "source": instance.source,
                    "queue_ids": [given.get("queue_id")],
                    "remedies": [given.get("remedy")],
                });
                return Next::new("stack.repair", repair);
            }
            (Self::Rescan, Service::Sonarr) => return rescan("RescanSeries"),
            (Self::Rescan, Service::Radarr) => return rescan("RescanMovie"),
            (Self::Rescan, Service::Lidarr) => return rescan("RescanFolders"),
            // Chaptarr rescans an author only as part of a refresh.
            (Self::Rescan, _) => return Next::on(instance, "refresh", json!({ ids: [title_id] })),
            (Self::TriggerSearch, Service::Radarr) => {
                return Next::on(instance, "search_trigger", json!({ ids: [title_id] }));
            }
            (Self::TriggerSearch, _) => "search_trigger",
            (Self::GrabRelease, _) => "release_grab",
            (Self::ManualImport, _) => "manual_import",
            (Self::DeleteMediaFiles, _) => "files_delete",
        };
        given.extend(title_id.map(|title_id| (id, title_id)));
        Next::on(instance, verb, given.into())
    }
}
