//! Radarr: films.

mod add;
mod collections;
mod commands;
pub mod dates;
mod files;
mod manage;

use arrstack::radarr::types::MovieResource;
use arrstack::{Read, Write, radarr as api};

pub use self::dates::is_released;
use super::kit::prelude::*;
use super::library::{self, Blurb, File, Library};
use super::servarr::{queue, system};
use crate::media::{ExternalId, ExternalIds, Facets, OnDisk, Title, Work};

pub fn tools() -> Vec<Tool> {
    gather([
        library::search::tools::<Radarr>(),
        vec![
            library::list::tool::<Radarr, library::list::FilmFilters>(),
            library::edit::tool::<manage::EditMovies>(),
        ],
        library::tags::tools::<Radarr>(),
        vec![queue::tool(Service::Radarr)],
        dates::tools(),
        vec![
            library::add::tool::<add::AddMovie>(),
            library::delete::tool::<Radarr>(),
            system::status_tool(Service::Radarr),
        ],
        super::servarr::operating_tools::<Radarr>(),
        collections::tools(),
        super::quality::tools::<Radarr>(),
        super::commands::tools::<Radarr>(),
        super::releases::tools::<Radarr>(),
        super::files::tools::<Radarr>(),
    ])
}

pub struct Radarr;

impl Library for Radarr {
    const SERVICE: Service = Service::Radarr;
    const NOUN: &str = "movie";
    const EXTERNAL_ID: &str = "tmdb_id";

    type Resource = MovieResource;

    fn list(only: Option<&ExternalId>) -> impl Read<Reply = Rows<MovieResource>> {
        let tmdb_id = if let Some(ExternalId::Tmdb(id)) = only { Some(*id) } else { None };
        // Local covers cost Radarr a look at the disk for each film.
        api::ListMovies { tmdb_id, exclude_local_covers: Some(true) }
    }

    fn get(id: i64) -> impl Read<Reply = MovieResource> {
        api::GetMovie { id }
    }

    fn look_up(term: &str) -> impl Read<Reply = Rows<MovieResource>> {
        api::LookUpMovies { term: Some(term) }
    }

    fn add(body: &MovieResource) -> impl Write<Reply = MovieResource> {
        api::AddMovie { body }
    }

    fn delete(id: i64, files_too: bool, exclude: bool) -> impl Write {
        api::DeleteMovie { id, delete_files: Some(files_too), add_import_exclusion: Some(exclude) }
    }

    fn title(movie: &MovieResource) -> Option<Title> {
        let imdb = movie.imdb_id.as_deref().map(Into::into);
        let ids = ExternalIds { tmdb: Some(movie.tmdb_id?), imdb, ..ExternalIds::default() };
        let file = movie.movie_file.as_ref();
        let quality =
            file.and_then(|file| file.quality.as_ref()?.quality.as_ref()?.name.as_deref());
        Some(Title {
            id: movie.id.filter(|id| *id > 0),
            work: Work::new(movie.title.as_deref()?, movie.year, ids),
            status: movie.status.as_ref().map(|status| status.as_str().into()),
            monitored: movie.monitored == Some(true),
            path: movie.path.as_deref().unwrap_or_default().into(),
            quality_profile_id: movie.quality_profile_id,
            metadata_profile_id: None,
            facets: Facets::new(&movie.genres, &movie.tags, rating(movie), instant(&movie.added)),
            on_disk: OnDisk {
                present: has_file(movie).into(),
                wanted: 1,
                bytes: amount(movie.size_on_disk.max(file.and_then(|file| file.size))),
                quality: quality.map(Into::into),
            },
        })
    }

    fn other_names(movie: &MovieResource) -> impl Iterator<Item = &str> {
        let alternatives = movie.alternate_titles.iter().filter_map(|other| other.title.as_deref());
        movie.original_title.as_deref().into_iter().chain(alternatives)
    }

    fn blurb(movie: MovieResource) -> Blurb {
        Blurb { note: movie.studio, overview: movie.overview }
    }

    async fn files(_: &Instance, _: i64, movie: MovieResource) -> Result<Rows<File>> {
        let file = has_file(&movie).then(|| {
            let file = movie.movie_file.unwrap_or_default();
            let id = file.id.or(movie.movie_file_id).unwrap_or_default();
            File { id, path: file.path, bytes: amount(file.size.or(movie.size_on_disk)) }
        });
        Ok(Vec::from_iter(file).into())
    }
}

/// `hasFile` is filled in only on some routes.
fn has_file(movie: &MovieResource) -> bool {
    movie.movie_file_id > Some(0) || movie.has_file == Some(true)
}

/// IMDb's, or else TMDB's.
fn rating(movie: &MovieResource) -> Option<f64> {
    let ratings = movie.ratings.as_ref()?;
    [&ratings.imdb, &ratings.tmdb]
        .into_iter()
        .find_map(|it| it.as_ref()?.value.filter(|v| *v > 0.0))
}
