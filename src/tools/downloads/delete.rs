//! Removing downloads from a client, with or without their files.

use std::cmp::Reverse;

use serde_json::json;

use super::selection::{MOST_NAMED, Selection, comes_true};
use super::{Client, Ids, State, Transfer};
use crate::media::folder::is_within;
use crate::media::trouble::Seeding;
use crate::tools::kit::prelude::*;

pub fn tools<C: Client>() -> Vec<Tool> {
    let (service, key, noun) = (C::SERVICE, C::SERVICE.key(), C::NOUN);
    vec![
        Tool::write(service, "download_delete", plan::<C>, apply::<C>)
            .describe(format!(
                "Remove {noun}s from {service}, and with delete_files their data, for good. Ids come \
                 from {key}.downloads or {key}.history. For one that an app is waiting for use \
                 stack.repair, which can also blocklist and replace it."
            ))
            .also("download client cancel erase clear get rid")
            .destructive(),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Which {
    download_ids: Vec<String>,
    /// Also erase what was downloaded
    #[serde(default)]
    delete_files: bool,
}

struct Removal {
    selection: Selection,
    with_files: bool,
}

#[derive(Serialize, JsonSchema)]
struct Deleted {
    deleted: usize,
    /// What the client was told to erase. A hard link elsewhere keeps the space in use.
    bytes_erased: u64,
    /// The client no longer lists them.
    verified: bool,
    not_found: Option<Vec<String>>,
}

/// One download of a plan.
struct Doomed<'a> {
    transfer: &'a Transfer,
    erased: Option<u64>,
    warnings: Vec<&'static str>,
}

impl<'a> Doomed<'a> {
    fn new(transfer: &'a Transfer, with_files: bool, staying: &[Transfer]) -> Self {
        let overlaps = |other: &Transfer| {
            let paths = transfer.content_path.as_deref().zip(other.content_path.as_deref());
            paths.is_some_and(|(own, other)| is_within(own, other) || is_within(other, own))
        };
        let warnings = [
            (transfer.private == Some(true), "is private"),
            (transfer.seeding == Seeding::Owed, "still owes seeding"),
            (transfer.seeding == Seeding::Unknown, "may be private or owe seeding"),
            (staying.iter().any(overlaps), "shares its path with a torrent that stays"),
        ];
        let warnings = warnings.into_iter().filter(|(holds, _)| *holds).map(|(_, it)| it).collect();
        Self { transfer, erased: transfer.erasable().filter(|_| with_files), warnings }
    }

    fn target(&self) -> Target {
        let Transfer { id, name, content_path, size, .. } = self.transfer;
        let identity = json!([id, content_path, size, self.erased.is_some(), self.warnings]);
        Target::new(&identity).called(name.clone()).erasing(self.erased.unwrap_or(0))
    }

    fn in_words(&self) -> String {
        let place = self.transfer.content_path.as_deref();
        let place = place.map(|path| format!(" at {}", text::quoted(path))).unwrap_or_default();
        let files = match self.erased {
            Some(bytes) => format!("erase {}{place}", text::bytes(bytes)),
            None => format!("its files stay{place}"),
        };
        let warning = match self.warnings.as_slice() {
            [] => String::new(),
            warnings => format!("; WARNING: it {}", warnings.join(" and ")),
        };
        format!("{} ({files}{warning})", text::quoted(&self.transfer.name))
    }
}

fn is_failed_job(transfer: &Transfer) -> bool {
    transfer.seeding == Seeding::NotATorrent && transfer.status == State::Failed
}

fn erased(transfers: &[Transfer], with_files: bool) -> u64 {
    let sizes = transfers.iter().filter_map(Transfer::erasable).filter(|_| with_files);
    sizes.fold(0, u64::saturating_add)
}

/// SABnzbd 3.7 erases a history row's old incomplete folder whatever it is told, and by then a
/// newer job of the same name may be downloading into it.
async fn refuse_queued_namesake<C: Client>(instance: &Instance, going: &[Transfer]) -> Result<()> {
    let past = Vec::from_iter(going.iter().filter(|it| it.is_paused.is_none()));
    if past.is_empty() {
        return Ok(());
    }
    let queued = instance.whole(C::transfers(instance).await?)?;
    let Some(namesake) = queued.iter().find(|job| past.iter().any(|it| it.name == job.name)) else {
        return Ok(());
    };
    let message = format!(
        "{} is also the name of a queued job, whose files {} may erase with the history row.",
        text::quoted(&namesake.name),
        C::SERVICE
    );
    let hint = "Leave out that history row until the queued job has finished or been removed.";
    Err(ToolError::new(Code::PolicyDenied, message, hint))
}

async fn plan<C: Client>(
    instance: Arc<Instance>,
    which: Which,
) -> Result<Planned<Removal, Deleted>> {
    let with_files = which.delete_files;
    let mut selection = Selection::of::<C>(&instance, &which.download_ids).await?;
    if !with_files && selection.found.iter().any(is_failed_job) {
        let problem = "is needed to remove a failed job: some versions of SABnzbd erase its partial files regardless.";
        let hint = "Pass delete_files=true, or leave out the failed jobs.";
        return Err(ToolError::invalid("delete_files", problem, hint));
    }
    refuse_queued_namesake::<C>(&instance, &selection.found).await?;
    super::settle(&instance, &mut selection.found).await;
    selection.found.sort_by_key(|transfer| Reverse(transfer.size));

    // Cross-seeding puts several torrents on the same files.
    let mut staying = Vec::new();
    if with_files && selection.found.iter().any(|it| it.seeding != Seeding::NotATorrent) {
        let going = Ids::of(&selection.found)?;
        staying = instance.whole(C::transfers(&instance).await?)?;
        staying.retain(|transfer| !going.contains(&transfer.id));
    }
    let doomed = selection.found.iter().map(|it| Doomed::new(it, with_files, &staying));
    let doomed = Vec::from_iter(doomed);
    let summary = summary::<C>(&doomed, erased(&selection.found, with_files), with_files);
    let plan = Plan::many(Tier::Destructive, summary, doomed.iter().map(Doomed::target).collect());
    Ok(Planned::Change(plan, Removal { selection, with_files }))
}

fn summary<C: Client>(doomed: &[Doomed], bytes: u64, with_files: bool) -> String {
    let mut named = Vec::from_iter(doomed.iter().take(MOST_NAMED).map(Doomed::in_words));
    if let Some(rest @ [_, ..]) = doomed.get(MOST_NAMED..) {
        let warned = rest.iter().filter(|it| !it.warnings.is_empty()).count();
        named.push(format!("and {} smaller, {warned} of them with a warning", rest.len()));
    }
    let mut sentences =
        vec![format!("Remove {}: {}.", text::counted(doomed.len(), C::NOUN), named.join(", "))];
    sentences.push(if doomed.iter().any(|it| it.erased.is_some()) {
        format!("That erases {} ({bytes} bytes), past the apps' recycle bins.", text::bytes(bytes))
    } else {
        "No file is erased.".into()
    });
    if with_files && doomed.iter().any(|it| it.erased.is_none()) {
        sentences.push(format!("{} never erases a job that has finished.", C::SERVICE));
    }
    if doomed.iter().any(|it| !matches!(it.transfer.seeding, Seeding::Free | Seeding::NotATorrent))
    {
        sentences.push("Seeding stops, which a private tracker may count as a hit and run.".into());
    }
    sentences.join(" ")
}

async fn apply<C: Client>(
    instance: Arc<Instance>,
    writer: Writer,
    removal: Removal,
) -> Result<Deleted> {
    let Removal { selection: Selection { mut found, not_found }, with_files } = removal;
    let ids = Ids::of(&found)?;
    C::remove(&writer, &found, with_files).await?;
    let left = left_over::<C>(&instance, &ids).await?;
    found.retain(|transfer| left.iter().all(|it| it.id != transfer.id));
    if found.is_empty() {
        return Err(instance.did_not_comply());
    }
    Ok(Deleted {
        deleted: found.len(),
        bytes_erased: erased(&found, with_files),
        verified: left.is_empty(),
        not_found,
    })
}

pub async fn erase<C: Client>(instance: &Instance, writer: &Writer, ids: &Ids) -> Result<()> {
    let found = C::find(instance, ids).await?;
    if found.is_empty() {
        return Ok(());
    }
    C::remove(writer, &found, true).await?;
    if left_over::<C>(instance, ids).await?.is_empty() {
        return Ok(());
    }
    let message = format!("{} still lists what it was told to delete.", instance.source);
    Err(ToolError::new(Code::UpstreamUnexpected, message, see_what_is_left::<C>()))
}

/// Those of `ids` that the client still lists once it has had time to delete them.
async fn left_over<C: Client>(instance: &Instance, ids: &Ids) -> Result<Vec<Transfer>> {
    let left = match comes_true::<C>(instance, ids, <[_]>::is_empty).await {
        Ok(true) => Ok(Vec::new()),
        Ok(false) => C::find(instance, ids).await,
        Err(error) => Err(error),
    };
    left.map_err(|error| {
        let message = format!("{} was told to delete. Then: {}", instance.source, error.message);
        ToolError::new(Code::OutcomeUnknown, message, see_what_is_left::<C>())
    })
}

fn see_what_is_left<C: Client>() -> String {
    format!("See what is left with {}.downloads.", C::SERVICE.key())
}
