//! `stack.replace_file`

mod carry_out;
mod holding;
mod origin;
mod request;
mod summary;

use arrstack::servarr::GetMediaManagement;
use serde_json::json;

use self::carry_out::{Replaced, carry_out};
use self::holding::{Item, Replaceable};
use self::origin::Grab;
use self::request::Request;
use crate::media::Title;
use crate::media::replacement::{File, Situation, Step};
use crate::tools::files::MediaFile;
use crate::tools::kit::prelude::*;
use crate::tools::library::{RecycleBin, by_id};
use crate::tools::stack::not_covered;
use crate::tools::{lidarr::Lidarr, radarr::Radarr, sonarr::Sonarr};

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write_across("replace_file", plan, apply)
            .destructive()
            .open_world()
            .not_idempotent()
            .topic(Topic::Downloads)
            .also("bad broken corrupt wrong language dubbed audio out of sync fake swap another copy redownload")
            .describe(
                "Replace a broken or wrong-language file: deletes it, blocklists the release that it \
                 came from and searches again. Give one of sonarr_id, radarr_id and lidarr_id. If the \
                 reply has needs_confirm, show the user its summary, and once they agree repeat the \
                 call with confirm_token. To only delete it use radarr.files_delete or its like.",
            ),
    ]
}

struct Replacement {
    instance: Arc<Instance>,
    title_id: i64,
    title: Title,
    file: MediaFile,
    /// What the file holds. Never none.
    items: Vec<Item>,
    grab: Option<Grab>,
    steps: Vec<Step>,
}

async fn plan(stack: Arc<Stack>, request: Request) -> Result<Planned<Replacement, Replaced>> {
    let (instance, id) = request.title(&stack)?;
    let replacement = match instance.service {
        Service::Sonarr => examine::<Sonarr>(instance, id, &request).await?,
        Service::Radarr => examine::<Radarr>(instance, id, &request).await?,
        Service::Lidarr => examine::<Lidarr>(instance, id, &request).await?,
        other => return Err(not_covered(other)),
    };
    let bin = RecycleBin::read(&replacement.instance).await?;
    let plan = Plan::destructive(replacement.summary(&bin), replacement.target(&bin));
    Ok(Planned::Change(plan, replacement))
}

async fn apply(_: Arc<Stack>, writers: Writers, replacement: Replacement) -> Result<Replaced> {
    let writer = writers.to(&replacement.instance)?;
    match replacement.instance.service {
        Service::Sonarr => carry_out::<Sonarr>(writer, &replacement).await,
        Service::Radarr => carry_out::<Radarr>(writer, &replacement).await,
        Service::Lidarr => carry_out::<Lidarr>(writer, &replacement).await,
        other => Err(not_covered(other)),
    }
}

async fn examine<L: Replaceable>(
    instance: Arc<Instance>,
    title_id: i64,
    request: &Request,
) -> Result<Replacement> {
    let (title, resource) = by_id::<L>(&instance, title_id).await?;
    let (file, items) = request.file::<L>(&instance, (title_id, &resource), &title).await?;
    let part_ids: Vec<_> =
        items.iter().map(|item| item.id).filter(|_| L::SERVICE != Service::Radarr).collect();
    let traced = File { id: file.file_id, added: instant(&file.added), part_ids };
    let grab = origin::grab_of(&instance, title_id, &traced).await?;

    let to_fail = grab.as_ref().filter(|grab| !grab.is_blocklisted && !request.skip_blocklist);
    let is_wanted = |item: &Item| title.monitored && item.is_monitored && item.is_available;
    let situation = Situation {
        loses_monitoring: items.iter().any(|item| item.is_monitored)
            && unmonitors_deleted(&instance).await?,
        blocklists: to_fail.is_some(),
        redownloads: to_fail.is_some_and(|grab| grab.is_redownloaded),
        redownload_falls_short: to_fail.is_some_and(|grab| {
            // Only the search for a single episode or album takes no notice of monitoring.
            let heeds_monitoring = grab.part_ids.len() != 1;
            (heeds_monitoring && !items.iter().all(is_wanted))
                || !traced.part_ids.iter().all(|id| grab.part_ids.contains(id))
        }),
    };
    Ok(Replacement { instance, title_id, title, file, items, grab, steps: situation.steps() })
}

async fn unmonitors_deleted(instance: &Instance) -> Result<bool> {
    let settings = instance.get(GetMediaManagement).await?;
    let episodes = settings.auto_unmonitor_previously_downloaded_episodes;
    Ok(episodes.or(settings.auto_unmonitor_previously_downloaded_movies) == Some(true))
}

impl Replacement {
    /// The grab that this marks as failed.
    fn to_fail(&self) -> Option<&Grab> {
        self.grab.as_ref().filter(|_| self.steps.contains(&Step::Blocklist))
    }

    fn item_ids(&self) -> Vec<i64> {
        self.items.iter().map(|item| item.id).collect()
    }

    fn target(&self, bin: &RecycleBin) -> Target {
        let MediaFile { file_id, path, size, .. } = &self.file;
        let grab = self.to_fail();
        let download = grab.map(|grab| (&grab.download_id, &grab.part_ids, grab.bytes_at_stake));
        let identity =
            json!([file_id, path, size, bin.path, self.item_ids(), download, self.steps]);
        let seeding = grab.and_then(|grab| grab.bytes_at_stake).unwrap_or_default();
        Target::new(&identity).erasing(size.saturating_add(seeding)).on(&self.instance)
    }
}
