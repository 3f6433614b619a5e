//! Sonarr: series and their episodes.

mod add;
mod commands;
pub mod episodes;
mod files;
mod manage;
mod monitor;
pub mod seasons;
mod status;

use arrstack::sonarr::types::SeriesResource;
use arrstack::{Read, Write, sonarr as api};

pub use self::commands::episodes as episodes_of;
pub use self::episodes::has_aired;
use super::kit::prelude::*;
use super::library::{self, Blurb, File, Library};
use super::servarr::{queue, system};
use crate::media::{ExternalId, ExternalIds, Facets, OnDisk, Title, Work};

pub fn tools() -> Vec<Tool> {
    gather([
        library::search::tools::<Sonarr>(),
        vec![
            library::list::tool::<Sonarr, library::list::Years>(),
            library::edit::tool::<manage::EditSeries>(),
        ],
        library::tags::tools::<Sonarr>(),
        status::tools(),
        vec![queue::tool(Service::Sonarr)],
        episodes::tools(),
        vec![
            library::add::tool::<add::AddSeries>(),
            library::delete::tool::<Sonarr>(),
            system::status_tool(Service::Sonarr),
        ],
        super::servarr::operating_tools::<Sonarr>(),
        seasons::tools(),
        monitor::tools(),
        super::quality::tools::<Sonarr>(),
        super::commands::tools::<Sonarr>(),
        super::releases::tools::<Sonarr>(),
        super::files::tools::<Sonarr>(),
    ])
}

pub struct Sonarr;

impl Library for Sonarr {
    const SERVICE: Service = Service::Sonarr;
    const NOUN: &str = "series";
    const EXTERNAL_ID: &str = "tvdb_id";

    type Resource = SeriesResource;

    fn list(only: Option<&ExternalId>) -> impl Read<Reply = Rows<SeriesResource>> {
        api::ListSeries {
            tvdb_id: if let Some(ExternalId::Tvdb(id)) = only { Some(*id) } else { None },
        }
    }

    fn get(id: i64) -> impl Read<Reply = SeriesResource> {
        api::GetSeries { id }
    }

    fn look_up(term: &str) -> impl Read<Reply = Rows<SeriesResource>> {
        api::LookUpSeries { term: Some(term) }
    }

    fn add(body: &SeriesResource) -> impl Write<Reply = SeriesResource> {
        api::AddSeries { body }
    }

    fn delete(id: i64, files_too: bool, exclude: bool) -> impl Write {
        api::DeleteSeries {
            id,
            delete_files: Some(files_too),
            add_import_list_exclusion: Some(exclude),
        }
    }

    fn title(series: &SeriesResource) -> Option<Title> {
        let imdb = series.imdb_id.as_deref().map(Into::into);
        let ids = ExternalIds {
            tvdb: Some(series.tvdb_id?),
            tmdb: series.tmdb_id,
            imdb,
            ..ExternalIds::default()
        };
        let on_disk = series.statistics.as_ref().map(|statistics| OnDisk {
            present: amount(statistics.episode_file_count),
            wanted: amount(statistics.episode_count),
            bytes: amount(statistics.size_on_disk),
            quality: None,
        });
        Some(Title {
            id: series.id.filter(|id| *id > 0),
            work: Work::new(series.title.as_deref()?, series.year, ids),
            status: series.status.as_ref().map(|status| status.as_str().into()),
            monitored: series.monitored == Some(true),
            path: series.path.as_deref().unwrap_or_default().into(),
            quality_profile_id: series.quality_profile_id,
            metadata_profile_id: None,
            facets: Facets::new(
                &series.genres,
                &series.tags,
                series.ratings.as_ref().and_then(|ratings| ratings.value),
                instant(&series.added),
            ),
            on_disk: on_disk.unwrap_or_default(),
        })
    }

    fn other_names(series: &SeriesResource) -> impl Iterator<Item = &str> {
        series.alternate_titles.iter().filter_map(|other| other.title.as_deref())
    }

    fn blurb(series: SeriesResource) -> Blurb {
        Blurb { note: series.network, overview: series.overview }
    }

    async fn files(instance: &Instance, id: i64, _: SeriesResource) -> Result<Rows<File>> {
        let files = api::ListEpisodeFiles { series_id: Some(id) };
        instance
            .list(files, |file| {
                Some(File { id: file.id?, path: file.path, bytes: amount(file.size) })
            })
            .await
    }
}
