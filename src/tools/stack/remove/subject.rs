//! What a title's own app holds of it.

use std::collections::{BTreeMap, BTreeSet};

use arrstack::servarr::types::HistoryResource;

use super::request::Asked;
use crate::media::Title;
use crate::tools::files::{Files, MediaFile, all_files};
use crate::tools::kit::prelude::*;
use crate::tools::library::delete::{fresh_shelf, refuse_shared_folder};
use crate::tools::library::{self, RecycleBin};
use crate::tools::servarr::events::{self, Which};
use crate::tools::sonarr::seasons::{self, Flags};
use crate::tools::{radarr::Radarr, sonarr::Sonarr};

pub struct Subject {
    pub instance: Arc<Instance>,
    pub id: i64,
    pub title: Title,
    /// `None` if all of it goes.
    pub seasons: Option<Seasons>,
    pub files: Vec<MediaFile>,
    pub bin: Arc<RecycleBin>,
    /// Every download that it has had, by its id as the app writes it, with its indexer.
    pub downloads: BTreeMap<String, Option<String>>,
}

pub struct Seasons {
    pub numbers: BTreeSet<i64>,
    pub episode_ids: BTreeSet<i64>,
    /// What is still monitored in them.
    pub to_unmonitor: Flags,
}

/// Also names the titles that their app does not have.
pub async fn read(asked: &[Asked<'_>]) -> Result<(Vec<Subject>, Vec<String>)> {
    let (mut subjects, mut absent) = (Vec::new(), Vec::new());
    for own in asked.chunk_by(|a, b| Arc::ptr_eq(a.instance, b.instance)) {
        let Some(Asked { instance, .. }) = own.first() else { continue };
        let found = match instance.service {
            Service::Sonarr => of_instance::<Sonarr>(instance, own).await?,
            _ => of_instance::<Radarr>(instance, own).await?,
        };
        let lacking = own.iter().filter(|it| found.iter().all(|subject| subject.id != it.id));
        absent.extend(lacking.map(|it| format!("{} {}", instance.source, it.id)));
        subjects.extend(found);
    }
    Ok((subjects, absent))
}

async fn of_instance<L: Files>(
    instance: &Arc<Instance>,
    asked: &[Asked<'_>],
) -> Result<Vec<Subject>> {
    let bin = Arc::new(RecycleBin::read(instance).await?);
    let ids: Vec<_> = asked.iter().map(|it| it.id).collect();
    let history = Which { among: &ids, ..Which::default() }.all(instance).await?;
    let shelf = fresh_shelf::<L>(instance).await?;
    if shelf.skipped > 0 {
        return Err(instance.unreadable("titles, which may share a folder,"));
    }
    let mut subjects = Vec::new();
    for Asked { id, seasons, .. } in asked {
        let Some(title) = shelf.index.iter().find(|title| title.id == Some(*id)).cloned() else {
            continue;
        };
        let mut files = all_files::<L>(instance, *id).await?;
        if files.is_empty() && title.on_disk.present > 0 {
            return Err(instance.unreadable("a list of files"));
        }
        let seasons = match seasons {
            Some(_) if files.iter().any(|file| file.season.is_none()) => {
                return Err(instance.unreadable("a file's season"));
            }
            Some(numbers) => {
                files.retain(|file| file.season.is_some_and(|season| numbers.contains(&season)));
                Some(Seasons::read(instance, *id, numbers).await?)
            }
            None => refuse_shared_folder::<L>(&shelf, &title).map(|()| None)?,
        };
        files.sort_by_key(|file| file.file_id);
        let (instance, bin, mut downloads) =
            (Arc::clone(instance), Arc::clone(&bin), BTreeMap::new());
        let subject =
            Subject { instance, id: *id, title, seasons, files, bin, downloads: BTreeMap::new() };
        for record in history.iter().filter(|record| subject.covers(&subject.instance, record)) {
            let Some(id) = present(record.download_id.clone()) else { continue };
            let indexer: &mut Option<_> = downloads.entry(id).or_default();
            *indexer = indexer.take().or(events::detail(record, "indexer"));
        }
        subjects.push(Subject { downloads, ..subject });
    }
    Ok(subjects)
}

impl Seasons {
    async fn read(instance: &Instance, id: i64, numbers: &BTreeSet<i64>) -> Result<Self> {
        let found =
            seasons::survey(instance, id, &Vec::from_iter(numbers.iter().copied()), false).await?;
        Ok(Self {
            numbers: numbers.clone(),
            episode_ids: found.episode_ids.into_iter().collect(),
            to_unmonitor: found.flags,
        })
    }
}

impl Subject {
    pub fn is_series(&self) -> bool {
        self.instance.service == Service::Sonarr
    }

    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.size).fold(0, u64::saturating_add)
    }

    /// Whether a record of `instance` is about something that goes with this.
    pub fn covers(&self, instance: &Instance, record: &HistoryResource) -> bool {
        let has_part = |seasons: &Seasons| {
            events::part_id(record).is_some_and(|id| seasons.episode_ids.contains(&id))
        };
        instance.identity == self.instance.identity
            && events::title_id(record) == Some(self.id)
            && self.seasons.as_ref().is_none_or(has_part)
    }

    /// Such as `"The Wire" (2002) season 1, 2`.
    pub fn label(&self) -> String {
        let numbers = self.seasons.iter().flat_map(|it| &it.numbers).map(i64::to_string).collect();
        let seasons =
            unless_empty(numbers).map(|numbers| format!(" season {}", numbers.join(", ")));
        format!("{}{}", library::named(&self.title), seasons.unwrap_or_default())
    }
}
