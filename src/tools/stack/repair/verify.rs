//! Reads what has become of each step of a repair.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use arrstack::servarr::ListCommands;
use arrstack::servarr::types::{CommandStatus, HistoryResource};
use jiff::{SignedDuration, Timestamp};

use super::facts::{self, HISTORY_DEPTH};
use super::watch::{Record, Watch};
use crate::media::trouble::{Aftermath, Outcome, Problem, Remedy, judge};
use crate::tools::kit::prelude::*;
use crate::tools::servarr::events::{self, Event, Which};
use crate::tools::servarr::system::failing_checks;
use crate::tools::servarr::{blocklist, queue};
use crate::tools::stack::triage::survey::{self, Download};

/// The apps renew the queue by themselves every minute.
const SURELY_RENEWED: SignedDuration = SignedDuration::from_mins(2);

pub async fn verify(stack: &Stack, watches: Vec<Watch>) -> Vec<(Watch, Outcome, String)> {
    let mut scenes: HashMap<String, Result<Scene>> = HashMap::new();
    let mut verdicts = Vec::new();
    for mut watch in watches {
        let scene = match scenes.entry(watch.instance.identity.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Scene::read(&watch.instance).await),
        };
        // Its row may have vanished only because the download client was down.
        let has_returned = watch.record.remedy.removes()
            && scene.as_ref().is_ok_and(|scene| scene.has(&watch.record));
        if let Some(proof) = watch.record.proof.clone().filter(|_| !has_returned) {
            verdicts.push((watch, Outcome::Fixed, proof));
            continue;
        }
        let aftermath = match scene {
            Ok(scene) => scene.aftermath(&watch.instance, &watch.record).await,
            Err(error) => Err(error.clone()),
        };
        let (outcome, detail) = match aftermath.map(|after| judge(watch.record.remedy, &after)) {
            Ok((outcome, detail)) => (outcome, detail.to_owned()),
            Err(error) => (Outcome::CouldNotCheck, error.message),
        };
        watch.record.proof = (outcome == Outcome::Fixed).then(|| detail.clone());
        watch.amend(stack).await;
        verdicts.push((watch, outcome, detail));
    }
    verdicts
}

/// What is the same for all of an instance's steps.
pub struct Scene {
    /// The names of the commands that are queued or running.
    commands: Vec<String>,
    downloads: Vec<Download>,
    a_client_is_down: bool,
}

impl Scene {
    /// Commands first: what one that has ended did is then certain to show in the later reads.
    pub async fn read(instance: &Instance) -> Result<Self> {
        let mut commands = instance.whole(instance.get(ListCommands).await?)?;
        commands
            .retain(|it| matches!(it.status, Some(CommandStatus::Queued | CommandStatus::Started)));
        let downloads = instance.whole(survey::downloads(instance).await?)?;
        let checks = instance.whole(failing_checks(instance).await?)?;
        Ok(Self {
            commands: commands.into_iter().filter_map(|command| command.name).collect(),
            downloads,
            a_client_is_down: checks
                .iter()
                .any(|check| check.causes() == Some(Problem::ClientDown)),
        })
    }

    fn has(&self, record: &Record) -> bool {
        self.download(record).is_some()
    }

    /// A release that no client had yet goes by its name.
    pub fn download(&self, record: &Record) -> Option<&Download> {
        self.downloads.iter().find(|it| match record.download_id {
            Some(_) => record.is_download(it.record.download_id.as_deref()),
            None => it.name() == record.title,
        })
    }

    pub async fn aftermath(&self, instance: &Instance, record: &Record) -> Result<Aftermath> {
        let parts = record.parts();
        let history = history_since(instance, record).await?;
        let parts_with = |event, is_own| -> BTreeSet<i64> {
            let fits = |it: &&HistoryResource| {
                Event::of(instance.service, it) == Some(event)
                    && record.is_download(it.download_id.as_deref()) == is_own
            };
            let all = history.iter().filter(fits).map(|it| events::part_id(it).unwrap_or_default());
            all.filter(|part| is_own || parts.contains(part)).collect()
        };
        let is_own = |it: &Download| record.is_download(it.record.download_id.as_deref());
        let is_successor = |it: &Download| {
            !is_own(it)
                && queue::title_id(&it.record) == record.title_id
                && (it.part_ids.is_empty() || it.part_ids.iter().any(|part| parts.contains(part)))
                && it
                    .problem()
                    .is_none_or(|problem| !problem.is_stuck() || problem == Problem::NoMetadata)
        };
        let work = if record.remedy == Remedy::Import { "ManualImport" } else { "Search" };
        let was_renewed = record.queue_was_renewed
            || Timestamp::now().duration_since(record.sent_at) > SURELY_RENEWED;
        Ok(Aftermath {
            is_queued: self.has(record),
            queue_is_current: was_renewed && !self.a_client_is_down,
            files_before: record.files_before.clone(),
            files_now: facts::holdings(instance, record.title_id, &parts).await?,
            imported: parts_with(Event::Imported, true),
            lacks_tracks: lacks_tracks(instance, &history),
            was_marked_failed: !parts_with(Event::Failed, true).is_empty(),
            is_blocklisted: record.remedy == Remedy::Replace
                && is_blocklisted(instance, record, &history).await?,
            imported_from_another: parts_with(Event::Imported, false),
            another_was_grabbed: !parts_with(Event::Grabbed, false).is_empty(),
            another_is_coming: self.downloads.iter().any(is_successor),
            app_is_working: self.commands.iter().any(|name| name.ends_with(work)),
        })
    }
}

async fn history_since(instance: &Instance, record: &Record) -> Result<Vec<HistoryResource>> {
    if record.title_id.is_none() {
        return Ok(Vec::new());
    }
    let which = Which { title_id: record.title_id, ..Which::default() };
    let mut history = instance.whole(which.newest(instance, HISTORY_DEPTH).await?)?;
    history.retain(|it| it.id > Some(record.history_end));
    Ok(history)
}

/// The blocklist has no download ids. It goes by the indexer's name for the release, which the
/// history has too and the download client may have changed.
async fn is_blocklisted(
    instance: &Instance,
    record: &Record,
    history: &[HistoryResource],
) -> Result<bool> {
    let Some(title_id) = record.title_id else { return Ok(false) };
    let own = history.iter().filter(|it| record.is_download(it.download_id.as_deref()));
    let names = own.filter_map(|it| it.source_title.as_deref()).chain([record.title.as_str()]);
    blocklist::has(instance, title_id, &names.collect::<Vec<_>>()).await
}

/// Whether Lidarr's latest word on an import is that it left an album incomplete.
fn lacks_tracks(instance: &Instance, newest_first: &[HistoryResource]) -> bool {
    let is_incomplete = |it| Event::of(instance.service, it) == Some(Event::ImportIncomplete);
    let is_whole = |it: &HistoryResource| it.event_type.as_deref() == Some("downloadImported");
    newest_first.iter().take_while(|it| !is_whole(it)).any(is_incomplete)
}
