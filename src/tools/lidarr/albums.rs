//! `lidarr.artist_albums`

use arrstack::lidarr::ListAlbums;
use arrstack::lidarr::types::AlbumResource;

use super::Lidarr;
use crate::tools::kit::prelude::*;
use crate::tools::library;

pub fn tools() -> Vec<Tool> {
    vec![Tool::read(Service::Lidarr, "artist_albums", albums).also("discography records").describe(
        "One artist's albums, oldest first, with how many tracks are on disk. Get the lidarr_id \
             from lidarr.artist_search.",
    )]
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    lidarr_id: i64,
    #[serde(default)]
    monitored_only: bool,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Albums {
    name: Box<str>,
    #[serde(flatten)]
    albums: List<Album>,
}

/// An album among those of several artists.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Credited {
    lidarr_id: Option<i64>,
    pub artist: Option<String>,
    #[serde(flatten)]
    pub album: Album,
    /// While this is false, Lidarr fetches none of the artist's albums by itself.
    artist_monitored: Option<bool>,
}

impl Credited {
    pub fn new(mut resource: AlbumResource) -> Option<Self> {
        let artist = resource.artist.take().unwrap_or_default();
        Some(Self {
            lidarr_id: resource.artist_id.or(artist.id),
            artist: artist.artist_name,
            artist_monitored: artist.monitored,
            album: album(resource)?,
        })
    }
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Album {
    album_id: i64,
    pub title: String,
    album_type: Option<String>,
    release_date: Option<String>,
    monitored: bool,
    tracks: u64,
    tracks_on_disk: u64,
    size_on_disk: u64,
    foreign_album_id: Option<String>,
}

async fn albums(instance: Arc<Instance>, which: Which) -> Result<Albums> {
    // First, because an artist that does not exist has an empty list of albums.
    let (artist, _) = library::by_id::<Lidarr>(&instance, which.lidarr_id).await?;
    let mut albums =
        instance.list(ListAlbums { artist_id: artist.id, foreign_album_id: None }, album).await?;
    albums.rows.retain(|album| album.monitored || !which.monitored_only);
    albums
        .rows
        .sort_by_cached_key(|album| (album.release_date.is_none(), album.release_date.clone()));
    Ok(Albums { name: artist.work.name, albums: which.page.of(albums) })
}

fn album(album: AlbumResource) -> Option<Album> {
    let statistics = album.statistics.unwrap_or_default();
    Some(Album {
        album_id: album.id?,
        title: album.title?,
        album_type: album.album_type,
        release_date: date(&album.release_date).map(|day| day.to_string()),
        monitored: album.monitored == Some(true),
        tracks: amount(statistics.total_track_count),
        tracks_on_disk: amount(statistics.track_file_count),
        size_on_disk: amount(statistics.size_on_disk),
        foreign_album_id: album.foreign_album_id,
    })
}
