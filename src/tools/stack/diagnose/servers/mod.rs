//! What the media servers have of a work, joined by id.

mod jellyfin;
mod plex;

use std::collections::HashSet;

use self::jellyfin::Jellyfin;
use self::plex::Plex;
use super::copies::Copy;
use super::failures::{Failures, its};
use super::parts::album_place;
use crate::media::diagnosis::{
    Candidate, Kind, Place, Reading, Server, Stock, is_namesake, is_same,
};
use crate::media::{ServerItem, Shelf, Work};
use crate::tools::kit::prelude::*;
use crate::tools::media_server::search::IDS_PER_REQUEST;
use crate::tools::{self, media_server};

pub const MEDIA_SERVERS: [Service; 2] = [Service::Jellyfin, Service::Plex];

/// How many of the newest items, and of those with the name, are checked for what the index lacks.
const MOST_UNINDEXED: i64 = 100;

/// What a media server is asked beyond its index.
trait Holdings {
    async fn by_ids(&self, ids: &[String]) -> Result<Rows<ServerItem>>;

    /// What a scan may have added since the index was made. Reloading that takes many requests.
    async fn unindexed(&self, kind: media_server::Kind, name: &str) -> Result<Rows<ServerItem>>;

    async fn episodes(&self, series_id: &str) -> Result<Rows<Place>>;
}

pub async fn shelf(instance: &Instance) -> Result<Arc<Shelf<ServerItem>>> {
    match instance.service {
        Service::Plex => tools::plex::search::shelf(instance, false).await,
        _ => tools::jellyfin::search::shelf(instance, false).await,
    }
}

const fn server_kind(kind: Kind) -> media_server::Kind {
    match kind {
        Kind::Movie => media_server::Kind::Movie,
        Kind::Series => media_server::Kind::Series,
        Kind::Artist => media_server::Kind::MusicArtist,
        Kind::Album => media_server::Kind::MusicAlbum,
    }
}

pub fn kind_of(item: &ServerItem) -> Option<Kind> {
    let kinds = [Kind::Movie, Kind::Series, Kind::Artist, Kind::Album];
    kinds.into_iter().find(|kind| server_kind(*kind).is_of(item))
}

fn episode_place(numbers: Option<(i64, i64)>) -> Place {
    numbers.map_or(Place::Unnumbered, |(season, number)| Place::Episode { season, number })
}

/// The film or series, or the albums in question.
struct Sought {
    kind: Kind,
    works: Vec<Work>,
    /// Those of them that are on disk, whose absence would be a verdict.
    expected: Vec<Work>,
    /// Whose albums they are, if an app manages them.
    artist: Option<Work>,
}

type Answers<'a> = Vec<(&'a Arc<Instance>, Result<Server>)>;

pub async fn ask<'a>(
    stack: &'a Stack,
    wanted: &Candidate,
    copies: &[(&Arc<Instance>, Copy)],
) -> Answers<'a> {
    let is_music = matches!(wanted.kind, Kind::Artist | Kind::Album) && !copies.is_empty();
    let kind = if is_music { Kind::Album } else { wanted.kind };
    let artist = copies.first().filter(|_| is_music).map(|(_, copy)| copy.title.work.clone());
    let mut sought = Sought { kind, works: Vec::new(), expected: Vec::new(), artist };
    if !is_music {
        sought.works.push(wanted.work.clone());
    }
    for (_, copy) in copies {
        for part in copy.in_focus() {
            let album = copy.albums.iter().find(|album| album_place(album) == part.place);
            sought.works.extend(album.cloned());
            if part.stock != Stock::Nothing && (is_music || sought.expected.is_empty()) {
                sought.expected.push(album.unwrap_or(&wanted.work).clone());
            }
        }
    }
    let sought = Arc::new(sought);
    stack.ask(&MEDIA_SERVERS, |instance| read(instance, Arc::clone(&sought))).await
}

pub fn settle(answers: Answers, failures: &mut Failures) -> Vec<Server> {
    let servers = answers.into_iter().map(|(instance, server)| {
        server.unwrap_or_else(|error| Server {
            source: instance.source.clone(),
            places: failures.unread(instance, "library", error),
            has_namesake: false,
        })
    });
    servers.collect()
}

async fn read(instance: Arc<Instance>, sought: Arc<Sought>) -> Result<Server> {
    match (instance.service, &sought.artist) {
        (Service::Plex, Some(artist)) => Plex(&instance).albums(artist, &sought.works).await,
        (Service::Plex, None) => by_id(&instance, Plex(&instance), &sought).await,
        _ => by_id(&instance, Jellyfin::new(&instance), &sought).await,
    }
}

async fn by_id(instance: &Instance, holdings: impl Holdings, sought: &Sought) -> Result<Server> {
    let of_kind = |item: &&ServerItem| kind_of(item) == Some(sought.kind);
    let is_sought = |item: &ServerItem| sought.works.iter().any(|work| is_same(work, &item.work));
    let is_a_namesake = |item: &ServerItem| {
        sought.expected.iter().any(|work| is_namesake(&item.work, work)) && of_kind(&item)
    };

    // Neither server can filter by a provider's id. The index does, and its finds are read again.
    let shelf = shelf(instance).await?;
    let indexed = shelf.index.iter().filter(|item| is_sought(item)).filter(of_kind);
    let ids: Vec<_> = indexed.map(|item| item.id.to_string()).collect();
    let (unindexed, indexes_a_namesake) = (shelf.skipped, shelf.index.iter().any(is_a_namesake));
    drop(shelf);

    let mut seen = Rows::default();
    for ids in ids.chunks(IDS_PER_REQUEST) {
        seen.append(holdings.by_ids(ids).await?);
    }
    let is_unseen = |work: &&Work| !seen.rows.iter().any(|item| is_same(work, &item.work));
    let mut skipped = 0;
    if let Some(unseen) = sought.expected.iter().find(is_unseen) {
        skipped = unindexed;
        seen.append(holdings.unindexed(server_kind(sought.kind), &unseen.name).await?);
    }

    let has_namesake = indexes_a_namesake || seen.rows.iter().any(is_a_namesake);
    let (mut places, mut read) = (HashSet::new(), HashSet::new());
    for item in seen.rows.iter().filter(of_kind).filter(|it| is_sought(it) && read.insert(&it.id)) {
        match sought.kind {
            Kind::Series => {
                let episodes = holdings.episodes(&item.id).await?;
                skipped += episodes.skipped;
                places.extend(episodes.rows);
            }
            Kind::Album => places.extend([album_place(&item.work)]),
            Kind::Movie | Kind::Artist => places.extend([Place::Whole]),
        }
    }
    Ok(Server { has_namesake, ..holding(instance, places, skipped + seen.skipped) })
}

fn holding(instance: &Instance, places: HashSet<Place>, skipped: usize) -> Server {
    let unread = (skipped > 0).then(|| format!("all of {}", its(instance, "library")));
    let places = Reading { value: places, unread };
    Server { source: instance.source.clone(), places, has_namesake: false }
}
