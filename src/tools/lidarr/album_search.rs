//! Finding an album: in the library (`album_search`), or in MusicBrainz (`album_lookup`).

use arrstack::lidarr::types::AlbumResource;
use arrstack::lidarr::{ListAlbums, LookUpAlbums};

use super::Lidarr;
use super::albums::Credited;
use crate::media::{ExternalId, ExternalIds, Labelled, Shelf, Work};
use crate::tools::kit::prelude::*;
use crate::tools::library;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Lidarr, "album_search", search)
            .also("do I own have this record lp music find album in library")
            .describe(
                "Do we have this album? Searches the library, best match first, and gives its \
                 album_id and what is on disk. Starts no download. For one that is not in the \
                 library use lidarr.album_lookup.",
            ),
        Tool::read(Service::Lidarr, "album_lookup", lookup)
            .open_world()
            .also("musicbrainz find new record lp ep single soundtrack")
            .describe(
                "Find an album in the outside catalogue, to get the foreign_album_id for \
                 lidarr.album_add. For what we have use lidarr.album_search.",
            ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// The album as remembered, with or without its artist, or its MusicBrainz id
    query: String,
    year: Option<u16>,
    /// Only this artist's, which is faster
    lidarr_id: Option<i64>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Found {
    #[serde(flatten)]
    album: Credited,
    /// id, exact, partial, acronym or typo.
    r#match: &'static str,
}

pub struct Entry(Work, Credited);

impl Entry {
    pub fn artist(&self) -> Option<&str> {
        self.1.artist.as_deref()
    }
}

impl AsRef<Work> for Entry {
    fn as_ref(&self) -> &Work {
        &self.0
    }
}

async fn search(instance: Arc<Instance>, search: Search) -> Result<List<Found>> {
    if let Some(id) = search.lidarr_id {
        // An artist that does not exist has an empty list of albums.
        library::by_id::<Lidarr>(&instance, id).await?;
    }
    let shelf = shelf(&instance, search.lidarr_id).await?;
    let matches =
        Rows { rows: shelf.index.search(&search.query, search.year), skipped: shelf.skipped };
    Ok(search
        .page
        .of(matches)
        .filter_map(|found| {
            Some(Found { album: found.item.1.clone(), r#match: found.rank.label() })
        })
        .for_query(search.query)
        .or_else("Not in this library. lidarr.album_lookup searches the outside catalogue."))
}

/// Every album, or one artist's, fresh from the app.
pub async fn shelf(instance: &Instance, artist_id: Option<i64>) -> Result<Shelf<Entry>> {
    let shelf = instance.shelf(ListAlbums { artist_id, foreign_album_id: None }, label).await?;
    if shelf.skipped > 0 && shelf.index.iter().next().is_none() {
        return Err(instance.unreadable("albums"));
    }
    Ok(shelf)
}

fn label(album: AlbumResource) -> Option<Labelled<Entry>> {
    let year = date(&album.release_date).map(|day| day.year().into());
    let musicbrainz = album.foreign_album_id.as_deref().map(Into::into);
    let row = Credited::new(album)?;
    let (title, artist) = (&row.album.title, row.artist.as_deref().unwrap_or_default());
    let other_names = vec![format!("{artist} {title}"), format!("{title} by {artist}")];
    let work = Work::new(title, year, ExternalIds { musicbrainz, ..ExternalIds::default() });
    Some(Labelled { item: Entry(work, row), other_names })
}

#[derive(Deserialize, JsonSchema)]
struct Lookup {
    /// Album and artist, or a MusicBrainz release group id
    query: String,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Candidate {
    foreign_album_id: String,
    title: String,
    artist: Option<String>,
    album_type: Option<String>,
    /// Such as Live or Compilation.
    secondary_types: Option<Vec<String>>,
    release_date: Option<String>,
    /// What tells it from namesakes.
    note: Option<String>,
    /// Listed under its artist, which does not mean that it is monitored or on disk.
    in_library: bool,
    album_id: Option<i64>,
}

async fn lookup(
    instance: Arc<Instance>,
    Lookup { query, page }: Lookup,
) -> Result<List<Candidate>> {
    let term = match ExternalId::parse(&query) {
        Some(ExternalId::MusicBrainz(id)) => format!("lidarr:{id}"),
        _ => query.clone(),
    };
    let candidates = instance.list(LookUpAlbums { term: Some(&term) }, candidate).await?;
    Ok(page.of(candidates).for_query(query).or_else("Try the album's name alone, or fewer words."))
}

fn candidate(album: AlbumResource) -> Option<Candidate> {
    let album_id = album.id.filter(|id| *id > 0);
    Some(Candidate {
        foreign_album_id: album.foreign_album_id?,
        title: album.title?,
        artist: album.artist.and_then(|artist| artist.artist_name),
        album_type: album.album_type,
        secondary_types: Some(album.secondary_types).filter(|types| !types.is_empty()),
        release_date: date(&album.release_date).map(|day| day.to_string()),
        note: present(album.disambiguation),
        in_library: album_id.is_some(),
        album_id,
    })
}
