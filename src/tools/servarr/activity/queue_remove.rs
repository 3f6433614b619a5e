//! Taking downloads out of the queue, with or without their data.

use std::cmp::Reverse;

use arrstack::servarr::types::{DownloadClientResource, QueueBulkResource, QueueResource};
use arrstack::servarr::{ListDownloadClients, RemoveFromQueue};
use serde_json::json;

use super::selection::{Selection, named};
use crate::tools::kit::prelude::*;
use crate::tools::servarr::queue;
use crate::tools::servarr::system::{Check, failing_checks};

pub fn tools(service: Service) -> Vec<Tool> {
    vec![
        Tool::write(service, "queue_remove", plan, apply)
            .destructive()
            .describe(format!(
                "Remove downloads from {service}'s queue, by their ids from {}.queue. A pack goes \
                 whole. Unless delete_data is set they stay in the download client. If the reply has \
                 needs_confirm, show the user its summary, and once they agree repeat the call with \
                 confirm_token.",
                service.key()
            ))
            .also(
                "cancel abort stop clear stuck stalled download torrent blacklist try another release",
            ),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Remove {
    #[schemars(length(min = 1))]
    queue_ids: Vec<i64>,
    /// Also remove them from the download client and erase their data (default false)
    #[serde(default)]
    delete_data: bool,
    /// Never grab these releases again (default false)
    #[serde(default)]
    blocklist: bool,
    /// With blocklist, look for replacements (default false)
    #[serde(default)]
    search_again: bool,
    /// Move them to the client's post-import category (default false)
    #[serde(default)]
    change_category: bool,
}

/// What becomes of a download's data.
#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Data {
    NotStarted,
    Kept,
    // Blocklisting marks a download as failed, and the app may be set to remove those.
    MayBeErased,
    Erased,
}

#[derive(Serialize, JsonSchema)]
struct Download {
    queue_id: i64,
    title: String,
    data: Data,
    /// Bytes so far.
    downloaded: u64,
    /// How many episodes or albums went with it.
    pack_of: Option<usize>,
    #[serde(skip)]
    record: QueueResource,
}

#[derive(Serialize, JsonSchema)]
struct Removed {
    removed: Vec<Download>,
    /// Not in the queue, and skipped.
    gone_ids: Vec<i64>,
}

async fn plan(
    instance: Arc<Instance>,
    remove: Remove,
) -> Result<Planned<(Remove, Removed), Removed>> {
    remove.refuse_idle_flags()?;
    let packs = instance.whole(queue::packs(&instance).await?)?;
    let ids_of = |pack: &Vec<QueueResource>| pack.iter().filter_map(|row| row.id).collect();
    let Some(Selection { found, gone }) = Selection::of(packs, &remove.queue_ids, ids_of) else {
        return Err(not_queued(&instance).await?);
    };
    let clients = if remove.blocklist && !remove.delete_data {
        instance.get(ListDownloadClients).await?.rows
    } else {
        Vec::new()
    };

    let downloads = Rows::from(found).convert(|pack| Download::new(pack, &remove, &clients));
    let mut found = instance.whole(downloads)?;
    found.sort_by_key(|download| Reverse((download.bytes_at_stake(), download.downloaded)));
    let selection = Selection { found, gone };

    let targets = selection.found.iter().map(Download::target).collect();
    let plan = Plan::many(Tier::Destructive, summary(&remove, &selection), targets);
    let removed = Removed { removed: selection.found, gone_ids: selection.gone };
    Ok(Planned::Change(plan, (remove, removed)))
}

async fn apply(_: Arc<Instance>, writer: Writer, change: (Remove, Removed)) -> Result<Removed> {
    let (remove, removed) = change;
    let ids = removed.removed.iter().map(|download| download.queue_id).collect();
    // Every flag is sent: left out, `removeFromClient` is true and erases the data.
    writer
        .send(RemoveFromQueue {
            remove_from_client: Some(remove.delete_data),
            blocklist: Some(remove.blocklist),
            skip_redownload: Some(!remove.search_again),
            change_category: Some(remove.change_category),
            body: &QueueBulkResource { ids },
        })
        .await?;
    Ok(removed)
}

async fn not_queued(instance: &Instance) -> Result<ToolError> {
    let message = format!("{}'s queue has none of those ids.", instance.source);
    if failing_checks(instance).await?.rows.iter().any(Check::hides_downloads) {
        let message = format!(
            "{message} It cannot reach a download client, whose downloads it then leaves out."
        );
        return Ok(ToolError::new(Code::UpstreamUnavailable, message, "stack.health says which.")
            .retryable());
    }
    let hint = format!("{}.queue gives each queue_id.", instance.service.key());
    Ok(ToolError::new(Code::NotFound, message, hint).about("queue_ids"))
}

impl Remove {
    /// The apps would accept these, and silently not do them.
    fn refuse_idle_flags(&self) -> Result<()> {
        if self.search_again && !self.blocklist {
            let hint = "Set blocklist too, or the same release could be grabbed again.";
            return Err(ToolError::invalid("search_again", "works only with blocklist.", hint));
        }
        if self.change_category && self.delete_data {
            let problem = "cannot go with delete_data, which leaves nothing to move.";
            return Err(ToolError::invalid("change_category", problem, "Set only one of them."));
        }
        Ok(())
    }

    fn fate(&self, record: &QueueResource, clients: &[DownloadClientResource]) -> Data {
        let spares_failed = |client: &DownloadClientResource| {
            client.name == record.download_client && client.remove_failed_downloads == Some(false)
        };
        match record.download_id {
            None => Data::NotStarted,
            Some(_) if self.delete_data => Data::Erased,
            Some(_) if self.blocklist && !clients.iter().any(spares_failed) => Data::MayBeErased,
            Some(_) => Data::Kept,
        }
    }
}

impl Download {
    fn new(
        pack: Vec<QueueResource>,
        remove: &Remove,
        clients: &[DownloadClientResource],
    ) -> Option<Self> {
        let pack_of = Some(pack.len()).filter(|rows| *rows > 1);
        let record =
            pack.into_iter().find(|row| row.id.is_some_and(|id| remove.queue_ids.contains(&id)))?;
        Some(Self {
            queue_id: record.id?,
            title: record.title.clone()?,
            data: remove.fate(&record, clients),
            downloaded: (record.size? - record.sizeleft.unwrap_or_default()) as u64,
            pack_of,
            record,
        })
    }

    fn bytes_at_stake(&self) -> u64 {
        if matches!(self.data, Data::Erased | Data::MayBeErased) { self.downloaded } else { 0 }
    }

    fn is_unmatched(&self) -> bool {
        queue::title_id(&self.record).is_none()
    }

    fn target(&self) -> Target {
        let QueueResource { download_id, download_client, .. } = &self.record;
        let identity = json!([download_id, download_client, self.title, self.pack_of, self.data]);
        Target::new(&identity).erasing(self.bytes_at_stake())
    }

    fn line(&self) -> String {
        let pack = self.pack_of.map(|parts| format!(", a whole pack of {parts}"));
        let bytes = text::bytes(self.downloaded);
        let data = match self.data {
            Data::NotStarted => "not started, so there is no data".to_owned(),
            Data::Kept => format!("its {bytes} so far stay in the download client"),
            Data::MayBeErased => format!("its {bytes} so far may be erased"),
            Data::Erased => format!("its {bytes} so far are erased"),
        };
        format!("{}{}: {data}", named(&self.title), pack.unwrap_or_default())
    }
}

fn at_stake(downloads: &[Download]) -> String {
    let bytes = downloads.iter().map(Download::bytes_at_stake).fold(0, u64::saturating_add);
    format!("{} ({bytes} bytes)", text::bytes(bytes))
}

fn summary(remove: &Remove, selection: &Selection<Download>) -> String {
    let downloads = &selection.found;
    let any = |data| downloads.iter().any(|download| download.data == data);
    let data = if any(Data::Erased) {
        format!("The download client erases {}, with no recycle bin.", at_stake(downloads))
    } else if any(Data::MayBeErased) {
        format!(
            "Blocklisting marks a download as failed, and unless Remove Failed is off for its \
             client, that can erase {}, with no recycle bin.",
            at_stake(downloads)
        )
    } else {
        "No data is erased.".to_owned()
    };
    let only_ignored = !(remove.delete_data || remove.blocklist || remove.change_category);
    let may_return = only_ignored && downloads.iter().any(Download::is_unmatched);
    let notes = [
        (any(Data::Kept), " What stays in the client keeps running."),
        (only_ignored, " It will not be imported."),
        (
            remove.blocklist && !remove.delete_data,
            " One that the app did not grab comes back to the queue.",
        ),
        (remove.blocklist, " Releases that the app grabbed or held are blocklisted."),
        (remove.search_again, " It searches for replacements, if Redownload Failed is on."),
        (
            remove.change_category,
            " They move to the client's post-import category; without one, they stay in the queue and can be imported.",
        ),
        (may_return, " A download that matches no title may come back to the queue."),
    ];
    let notes: String = notes.iter().filter(|(holds, _)| *holds).map(|(_, note)| *note).collect();
    let rest =
        |rest: &[Download]| format!("and {} more, with {} at stake", rest.len(), at_stake(rest));
    format!(
        "Remove {} from the queue. {data}{notes}{}",
        text::counted(downloads.len(), "download"),
        selection.listing(Download::line, rest)
    )
}
