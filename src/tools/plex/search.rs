//! Finding items: by title, or by when they were added.

use std::cmp::Reverse;

use arrstack::plex::ListItems;
use arrstack::plex::types::Metadata;
use futures_util::future::try_join_all;

use super::item::{row, server_item};
use super::libraries::{self, Library, lists};
use crate::media::{ServerItem, Shelf};
use crate::tools::kit::prelude::*;
use crate::tools::media_server::search::{self as shared, INDEXED, MOST_SERVER_HITS};
use crate::tools::media_server::{Item, Kind};
use crate::transport::paging::Slice;

/// Each library is asked for all that comes before a page, so the pages must end somewhere.
const MOST_RECENT: usize = 1000;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Plex, "library_search", search)
            .describe(
                "Can we play it on Plex, and was it watched? Searches its movies, series, episodes \
                 and music. To include what is only wanted use stack.find_anywhere.",
            )
            .also("find available watch stream title"),
        Tool::read(Service::Plex, "recent_additions", recent)
            .describe(
                "What is new to play: Plex's latest movies, episodes and albums. For one title use \
                 plex.library_search.",
            )
            .also("newest latest added arrivals"),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    query: String,
    types: Option<Vec<Kind>>,
    /// Reload the library first
    #[serde(default)]
    refresh: bool,
    #[serde(flatten)]
    page: Page,
}

async fn search(instance: Arc<Instance>, search: Search) -> Result<List<Item>> {
    let (instance, kinds) = (&*instance, shared::kinds(search.types));
    let (ours, theirs) = tokio::try_join!(
        shared::indexed_matches(shelf(instance, search.refresh), &search.query, &kinds),
        async {
            let libraries = libraries::chosen(instance, None).await?;
            titled(instance, &libraries, &kinds, &search.query).await
        },
    )?;
    let read_ids = |ids: Vec<String>| async move { libraries::by_keys(instance, &ids, row).await };
    Ok(shared::merge(search.page, ours, theirs.convert(row), read_ids)
        .await?
        .for_query(search.query)
        .or_else("Not in Plex. stack.find_anywhere shows whether it is wanted or on disk."))
}

pub async fn shelf(instance: &Instance, refresh: bool) -> Result<Arc<Shelf<ServerItem>>> {
    let fetch = async {
        let libraries = libraries::chosen(instance, None).await?;
        let entry = |item: Metadata| Some((server_item(&item)?, item.original_title));
        Ok(shared::shelve(libraries::all(instance, lists(&libraries, &INDEXED), entry).await?))
    };
    instance.server_items.get(refresh, fetch).await
}

/// The items with `text` in their title. Plex's own search would add whatever is related to them.
pub async fn titled(
    instance: &Instance,
    libraries: &[Library],
    kinds: &[Kind],
    text: &str,
) -> Result<Rows<Metadata>> {
    let narrowed = |list| ListItems { title: Some(text), ..list };
    let lists = lists(libraries, kinds).into_iter().map(narrowed).collect();
    let mut found = first_of_each(instance, lists, MOST_SERVER_HITS).await?.rows;
    // To Plex a comma in the text means "or".
    let text = text.to_lowercase();
    found.rows.retain(|item| item.title.iter().any(|title| title.to_lowercase().contains(&text)));
    Ok(found)
}

/// At least the `count` latest, in order.
pub async fn newest(
    instance: &Instance,
    libraries: &[Library],
    kinds: &[Kind],
    count: i64,
) -> Result<Slice<Metadata>> {
    let by_date = |list| ListItems { sort: Some("addedAt:desc"), ..list };
    let lists = lists(libraries, kinds).into_iter().map(by_date).collect();
    let mut found = first_of_each(instance, lists, count).await?;
    found.rows.rows.sort_by_key(|item| Reverse(item.added_at));
    Ok(found)
}

async fn first_of_each(
    instance: &Instance,
    lists: Vec<ListItems<'_>>,
    count: i64,
) -> Result<Slice<Metadata>> {
    let first = |list| {
        libraries::get(instance, ListItems { x_plex_container_size: Some(count), ..list }, Some)
    };
    let mut all = Slice { rows: Rows::default(), total: 0 };
    for slice in try_join_all(lists.into_iter().map(first)).await? {
        all.rows.append(slice.rows);
        all.total = all.total.saturating_add(slice.total);
    }
    Ok(all)
}

#[derive(Deserialize, JsonSchema)]
struct Recent {
    /// Only this library, by id or name
    library_id: Option<String>,
    #[serde(flatten)]
    page: Page,
}

/// Not `/library/recentlyAdded`, which shows a new episode as its season.
async fn recent(instance: Arc<Instance>, recent: Recent) -> Result<List<Item>> {
    let (offset, limit) = (recent.page.offset(), recent.page.limit());
    let libraries = libraries::chosen(&instance, recent.library_id.as_deref()).await?;
    let end = offset.saturating_add(limit).min(MOST_RECENT);
    let kinds = [Kind::Movie, Kind::Episode, Kind::MusicAlbum];
    let Slice { mut rows, total } = newest(&instance, &libraries, &kinds, end as i64).await?;
    rows.rows = rows.rows.into_iter().take(end).skip(offset).collect();
    let rows = instance.readable(rows.convert(row))?;
    Ok(recent.page.at(Slice { rows, total: total.min(MOST_RECENT) }))
}
