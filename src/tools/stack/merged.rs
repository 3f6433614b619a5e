//! Lists merged from several instances, each row labelled with its source.

use std::collections::{HashMap, HashSet};

use super::answers::{self, Sourced, Unavailable};
use crate::media::{Rank, Searchable, ServerItem, Shelf};
use crate::tools::kit::prelude::*;
use crate::tools::library::{self, Library, TitleRow};
use crate::tools::media_server::Identity;
use crate::tools::servarr::queue::{self, Download};
use crate::tools::{
    chaptarr::Chaptarr, jellyfin, lidarr::Lidarr, plex, radarr::Radarr, sonarr::Sonarr,
};
use crate::tools::{downloads, seerr};

const LIBRARIES: [Service; 7] = [
    Service::Sonarr,
    Service::Radarr,
    Service::Lidarr,
    Service::Chaptarr,
    Service::Jellyfin,
    Service::Plex,
    Service::Seerr,
];

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::across("find_anywhere", find_anywhere).open_world().also("own everywhere search title").describe(
            "Do we have it anywhere? Searches every library and the media server at once, one row \
             per copy. Best when unsure whether it is a series, movie, artist or author. For releases \
             on the indexers use prowlarr.search.",
        ),
        Tool::across("queue_status_all", all_queues).topic(Topic::Downloads).also("downloading stuck progress").describe(
            "What is downloading or stuck in every app, with progress and reasons. For apps that \
             are down use stack.health.",
        ),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Merged<T> {
    #[serde(flatten)]
    list: List<Sourced<T>>,
    /// The instances that answered, and how many rows each has before any limit.
    sources: Vec<Sourced<Total>>,
    /// The instances that did not. They may hold more.
    unavailable: Unavailable,
}

#[derive(Serialize, JsonSchema)]
struct Total {
    total: usize,
}

#[derive(Deserialize, JsonSchema)]
struct Limits {
    #[schemars(range(min = 1))]
    limit_per_service: Option<u32>,
    #[serde(flatten)]
    page: Page,
}

type Answers<'a, T> = Vec<(&'a Arc<Instance>, Result<Rows<T>>)>;

impl Limits {
    /// Rows with the same `order` keep the order of their instances.
    fn merge<T, K: Ord>(&self, answers: Answers<T>, order: impl Fn(&T) -> K) -> Result<Merged<T>> {
        let (answered, unavailable) = answers::split(answers)?;
        let (mut rows, mut sources) = (Rows::default(), Vec::new());
        for (instance, mut answer) in answered {
            sources.push(Sourced::new(instance, Total { total: answer.rows.len() }));
            answer.rows.truncate(self.limit_per_service.map_or(usize::MAX, |limit| limit as usize));
            rows.append(answer.convert(|row| Some(Sourced::new(instance, row))));
        }
        rows.rows.sort_by_key(|sourced| order(&sourced.row));
        Ok(Merged { list: self.page.of(rows), sources, unavailable })
    }
}

#[derive(Serialize, JsonSchema)]
struct Queued {
    #[serde(flatten)]
    download: Download,
    /// The download client that has it too, whose own tools take its download_id.
    client_source: Option<String>,
    /// Bytes per second.
    download_speed: Option<u64>,
}

/// A download that an app tracks is shown under that app alone.
async fn all_queues(stack: Arc<Stack>, limits: Limits) -> Result<Merged<Queued>> {
    let transfers = |client: Arc<Instance>| async move { downloads::transfers(&client).await };
    let (apps, clients) = tokio::join!(
        stack.ask(&Service::DOWNLOADERS, queue::downloads),
        stack.ask(&Service::DOWNLOAD_CLIENTS, transfers),
    );
    let mut held = HashMap::new();
    for (client, transfers) in &clients {
        let each = transfers.iter().flat_map(|it| &it.rows);
        held.extend(each.map(|it| (it.id.to_lowercase(), (&client.source, it.download_speed))));
    }
    let mut tracked = HashSet::new();
    let mut in_app = |download: Download| {
        let id = download.download_id.as_deref().map(str::to_lowercase);
        let (client, speed) = id.as_ref().and_then(|id| held.get(id)).copied().unzip();
        tracked.extend(id);
        Some(Queued { download, client_source: client.cloned(), download_speed: speed.flatten() })
    };
    let mut answers: Answers<_> = apps
        .into_iter()
        .map(|(app, queue)| (app, queue.map(|it| it.convert(&mut in_app))))
        .collect();
    answers.extend(clients.into_iter().map(|(client, transfers)| {
        let untracked = transfers.map(|mut transfers| {
            transfers.rows.retain(|it| !it.is_complete && !tracked.contains(&it.id.to_lowercase()));
            transfers.convert(|it| {
                Some(Queued {
                    download_speed: it.download_speed,
                    client_source: None,
                    download: it.into(),
                })
            })
        });
        (client, untracked)
    }));
    limits.merge(answers, |_| ())
}

#[derive(Deserialize, JsonSchema)]
struct Find {
    /// Name as remembered, or an external id
    query: String,
    #[serde(flatten)]
    limits: Limits,
}

#[derive(Serialize, JsonSchema)]
struct Copy {
    #[serde(flatten)]
    title: Option<TitleRow>,
    #[serde(flatten)]
    item: Option<Identity>,
    #[serde(flatten)]
    request: Option<seerr::Identity>,
    /// id, exact, partial, acronym or typo.
    r#match: &'static str,
    #[serde(skip)]
    rank: Rank,
}

async fn find_anywhere(stack: Arc<Stack>, Find { query, limits }: Find) -> Result<Merged<Copy>> {
    let mut answers = stack.ask(&LIBRARIES, |instance| copies(instance, query.clone())).await;

    // One library's guess at a typo is noise beside another's real match.
    let mut found: Vec<_> =
        answers.iter_mut().filter_map(|(_, answer)| answer.as_mut().ok()).collect();
    if found.iter().flat_map(|copies| &copies.rows).any(|copy| !copy.rank.is_guess()) {
        found.iter_mut().for_each(|copies| copies.rows.retain(|copy| !copy.rank.is_guess()));
    }
    let merged = limits.merge(answers, |copy| copy.rank)?;
    Ok(Merged { list: merged.list.for_query(query), ..merged })
}

async fn copies(instance: Arc<Instance>, query: String) -> Result<Rows<Copy>> {
    match instance.service {
        Service::Sonarr => titles::<Sonarr>(&instance, &query).await,
        Service::Radarr => titles::<Radarr>(&instance, &query).await,
        Service::Lidarr => titles::<Lidarr>(&instance, &query).await,
        Service::Jellyfin => Ok(items(&*jellyfin::search::shelf(&instance, false).await?, &query)),
        Service::Plex => Ok(items(&*plex::search::shelf(&instance, false).await?, &query)),
        Service::Chaptarr => titles::<Chaptarr>(&instance, &query).await,
        Service::Prowlarr
        | Service::Bazarr
        | Service::Qbittorrent
        | Service::Sabnzbd
        | Service::Tautulli
        | Service::Unraid => Ok(Rows::default()),
        Service::Seerr => requested(&instance, &query).await,
    }
}

async fn titles<L: Library>(instance: &Instance, query: &str) -> Result<Rows<Copy>> {
    let shelf = library::shelf::<L>(instance, false).await?;
    Ok(search(&shelf, query, |title| (Some(TitleRow::new(L::SERVICE, title)), None)))
}

/// Only what is awaited: the rest has a row from a library, or is nowhere.
async fn requested(instance: &Instance, query: &str) -> Result<Rows<Copy>> {
    let shelf = seerr::known(instance, query).await?;
    let awaited = shelf.index.search(query, None).into_iter().filter(|it| it.item.is_awaited());
    let copies = awaited.map(|found| {
        let (request, rank) = (Some(found.item.into()), found.rank);
        Copy { title: None, item: None, request, r#match: rank.label(), rank }
    });
    Ok(Rows { rows: copies.collect(), skipped: shelf.skipped })
}

fn items(shelf: &Shelf<ServerItem>, query: &str) -> Rows<Copy> {
    search(shelf, query, |item| (None, Some(item.into())))
}

fn search<T: Searchable>(
    shelf: &Shelf<T>,
    query: &str,
    row: impl Fn(&T) -> (Option<TitleRow>, Option<Identity>),
) -> Rows<Copy> {
    let copies = shelf.index.search(query, None).into_iter().map(|found| {
        let (title, item) = row(found.item);
        Copy { title, item, request: None, r#match: found.rank.label(), rank: found.rank }
    });
    Rows { rows: copies.collect(), skipped: shelf.skipped }
}
