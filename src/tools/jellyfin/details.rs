//! `jellyfin.item_details`

use arrstack::jellyfin::types::{
    BaseItemDto, ItemFields, MediaSourceInfo, MediaStream, MediaStreamType, PersonKind,
};

use super::item::row;
use super::items::Items;
use super::names;
use crate::tools::kit::prelude::*;
use crate::tools::media_server::Item;

const MOST_PEOPLE: usize = 10;
const OVERVIEW_LENGTH: usize = 1000;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Jellyfin, "item_details", details)
            .describe(
                "One item in full: plot, cast, ratings, and each file's size, picture, audio and \
                 subtitle tracks. jellyfin.library_search gives the item_id.",
            )
            .also("about synopsis who stars directed codec resolution hdr surround dubbed language info age rating"),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    item_id: String,
    /// Id or name; adds play state
    user_id: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Details {
    #[serde(flatten)]
    item: Item,
    series_item_id: Option<String>,
    overview: Option<String>,
    genres: Vec<String>,
    tags: Vec<String>,
    rating: Option<f64>,
    age_rating: Option<String>,
    directors: Vec<String>,
    cast: Vec<String>,
    path: Option<String>,
    files: Vec<File>,
}

#[derive(Serialize, JsonSchema)]
struct File {
    path: Option<String>,
    size: Option<i64>,
    container: Option<String>,
    video: Vec<Track>,
    audio: Vec<Track>,
    subtitles: Vec<Track>,
}

#[derive(Serialize, JsonSchema)]
struct Track {
    codec: Option<String>,
    language: Option<String>,
    width: Option<i64>,
    height: Option<i64>,
    range: Option<String>,
    channels: Option<i64>,
    forced: Option<bool>,
    external: Option<bool>,
}

async fn details(instance: Arc<Instance>, which: Which) -> Result<Details> {
    use ItemFields::{Genres, MediaSources, Overview, Path, People, Tags};
    let user = names::user_id(&instance, which.user_id).await?;
    let items = Items { instance: &instance, user: user.as_deref() };
    let (_, found) =
        items.one(&which.item_id, &[Genres, MediaSources, Overview, Path, People, Tags]).await?;
    Ok(Details {
        item: row(found.clone()).ok_or_else(|| instance.unreadable("an item"))?,
        directors: people(&found, PersonKind::Director),
        cast: people(&found, PersonKind::Actor),
        series_item_id: found.series_id,
        overview: found.overview.map(|all| text::shorten(&all, OVERVIEW_LENGTH).into()),
        genres: found.genres,
        tags: found.tags,
        rating: found.community_rating,
        age_rating: found.official_rating,
        path: on_disk(found.path),
        files: found.media_sources.into_iter().map(file).collect(),
    })
}

fn people(item: &BaseItemDto, kind: PersonKind) -> Vec<String> {
    let of_kind = item.people.iter().filter(|person| person.type_.as_ref() == Some(&kind));
    of_kind.filter_map(|person| person.name.clone()).take(MOST_PEOPLE).collect()
}

/// A streamed item's path is a link, which may hold a password.
fn on_disk(path: Option<String>) -> Option<String> {
    path.filter(|path| !path.contains("://"))
}

fn file(source: MediaSourceInfo) -> File {
    let tracks = |kind| {
        let streams = source.media_streams.iter();
        streams.filter(|stream| stream.type_.as_ref() == Some(&kind)).map(track).collect()
    };
    File {
        video: tracks(MediaStreamType::Video),
        audio: tracks(MediaStreamType::Audio),
        subtitles: tracks(MediaStreamType::Subtitle),
        path: on_disk(source.path),
        size: source.size,
        container: source.container,
    }
}

fn track(stream: &MediaStream) -> Track {
    let is_video = stream.type_ == Some(MediaStreamType::Video);
    Track {
        codec: stream.codec.clone(),
        language: stream.language.clone(),
        width: stream.width.filter(|_| is_video),
        height: stream.height.filter(|_| is_video),
        range: stream.video_range.as_ref().filter(|_| is_video).map(ToString::to_string),
        channels: stream.channels,
        forced: stream.is_forced.filter(|forced| *forced),
        external: stream.is_external.filter(|external| *external),
    }
}
