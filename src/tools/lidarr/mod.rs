//! Lidarr: artists and their albums.

mod add;
mod album_add;
mod album_removal;
pub mod album_search;
mod albums;
mod commands;
mod dates;
mod files;
mod manage;
mod metadata;
mod monitor;

use arrstack::lidarr::types::ArtistResource;
use arrstack::{Read, Write, lidarr as api};

use super::kit::prelude::*;
use super::library::{self, Blurb, File, Library};
use super::servarr::{queue, system};
use crate::media::{ExternalId, ExternalIds, Facets, OnDisk, Title, Work};

pub fn tools() -> Vec<Tool> {
    gather([
        library::search::tools::<Lidarr>(),
        vec![
            library::list::tool::<Lidarr, NoArguments>(),
            library::edit::tool::<manage::EditArtists>(),
        ],
        library::tags::tools::<Lidarr>(),
        albums::tools(),
        vec![
            queue::tool(Service::Lidarr),
            library::add::tool::<add::AddArtist>(),
            library::delete::tool::<Lidarr>(),
            system::status_tool(Service::Lidarr),
        ],
        super::servarr::operating_tools::<Lidarr>(),
        dates::tools(),
        album_search::tools(),
        album_add::tools(),
        monitor::tools(),
        metadata::tools(),
        super::quality::tools::<Lidarr>(),
        super::commands::tools::<Lidarr>(),
        super::releases::tools::<Lidarr>(),
        super::files::tools::<Lidarr>(),
    ])
}

pub struct Lidarr;

impl Library for Lidarr {
    const SERVICE: Service = Service::Lidarr;
    const NOUN: &str = "artist";
    const EXTERNAL_ID: &str = "foreign_artist_id";

    type Resource = ArtistResource;

    fn list(only: Option<&ExternalId>) -> impl Read<Reply = Rows<ArtistResource>> {
        api::ListArtists {
            mb_id: if let Some(ExternalId::MusicBrainz(id)) = only { Some(id) } else { None },
        }
    }

    fn get(id: i64) -> impl Read<Reply = ArtistResource> {
        api::GetArtist { id }
    }

    fn look_up(term: &str) -> impl Read<Reply = Rows<ArtistResource>> {
        api::LookUpArtists { term: Some(term) }
    }

    fn add(body: &ArtistResource) -> impl Write<Reply = ArtistResource> {
        api::AddArtist { body }
    }

    fn delete(id: i64, files_too: bool, exclude: bool) -> impl Write {
        api::DeleteArtist {
            id,
            delete_files: Some(files_too),
            add_import_list_exclusion: Some(exclude),
        }
    }

    fn title(artist: &ArtistResource) -> Option<Title> {
        let musicbrainz = Some(artist.foreign_artist_id.as_deref()?.into());
        let on_disk = artist.statistics.as_ref().map(|statistics| OnDisk {
            present: amount(statistics.track_file_count),
            wanted: amount(statistics.track_count),
            bytes: amount(statistics.size_on_disk),
            quality: None,
        });
        Some(Title {
            id: artist.id.filter(|id| *id > 0),
            work: Work::new(
                artist.artist_name.as_deref()?,
                None,
                ExternalIds { musicbrainz, ..ExternalIds::default() },
            ),
            status: artist.status.as_ref().map(|status| status.as_str().into()),
            monitored: artist.monitored == Some(true),
            path: artist.path.as_deref().unwrap_or_default().into(),
            quality_profile_id: artist.quality_profile_id,
            metadata_profile_id: artist.metadata_profile_id,
            facets: Facets::new(
                &artist.genres,
                &artist.tags,
                artist.ratings.as_ref().and_then(|ratings| ratings.value),
                instant(&artist.added),
            ),
            on_disk: on_disk.unwrap_or_default(),
        })
    }

    fn other_names(_: &ArtistResource) -> impl Iterator<Item = &str> {
        std::iter::empty()
    }

    fn blurb(artist: ArtistResource) -> Blurb {
        Blurb { note: artist.disambiguation, overview: artist.overview }
    }

    async fn files(instance: &Instance, id: i64, _: ArtistResource) -> Result<Rows<File>> {
        let files = api::ListTrackFiles { artist_id: Some(id) };
        instance
            .list(files, |file| {
                Some(File { id: file.id?, path: file.path, bytes: amount(file.size) })
            })
            .await
    }
}
