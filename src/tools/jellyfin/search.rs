//! Finding items: by title, or by when they were added.

use arrstack::jellyfin::ListItems;
use arrstack::jellyfin::types::{ItemSortBy, SortOrder};

use super::item::{api_kinds, row, server_item};
use super::items::{Items, window};
use super::names;
use crate::media::{ServerItem, Shelf};
use crate::tools::kit::prelude::*;
use crate::tools::media_server::search::{self as shared, INDEXED, MOST_SERVER_HITS};
use crate::tools::media_server::{Item, Kind};
use crate::transport::paging::{self, Numbered};

const INDEX_PAGE_SIZE: i64 = 2000;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Jellyfin, "library_search", search).also("find available watch stream title").describe(
            "Can we play it, and was it watched? Searches Jellyfin's movies, series, episodes and \
             music. To include what is only wanted use stack.find_anywhere.",
        ),
        Tool::read(Service::Jellyfin, "recent_additions", recent).also("newest latest added arrivals").describe(
            "What is new to play: Jellyfin's latest movies, episodes and albums. For one title use \
             jellyfin.library_search.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    query: String,
    types: Option<Vec<Kind>>,
    /// Id or name; adds play state
    user_id: Option<String>,
    /// Reload the library first
    #[serde(default)]
    refresh: bool,
    #[serde(flatten)]
    page: Page,
}

async fn search(instance: Arc<Instance>, search: Search) -> Result<List<Item>> {
    let user = names::user_id(&instance, search.user_id).await?;
    let items = Items { instance: &instance, user: user.as_deref() };
    let kinds = shared::kinds(search.types);
    let (ours, theirs) = tokio::try_join!(
        shared::indexed_matches(shelf(&instance, search.refresh), &search.query, &kinds),
        server_matches(&items, &search.query, &kinds),
    )?;
    let read_ids = |ids| items.by_ids(ids, row);
    Ok(shared::merge(search.page, ours, theirs, read_ids)
        .await?
        .for_query(search.query)
        .or_else("Not in Jellyfin. stack.find_anywhere shows whether it is wanted or on disk."))
}

pub async fn shelf(instance: &Instance, refresh: bool) -> Result<Arc<Shelf<ServerItem>>> {
    let (items, kinds) = (Items { instance, user: None }, api_kinds(&INDEXED));
    let by_name = vec![ItemSortBy::SortName, ItemSortBy::DateCreated];
    let fetch_page = |page: Numbered| {
        let list = ListItems {
            include_item_types: Some(&kinds),
            sort_by: Some(&by_name),
            start_index: Some(page.first_row()),
            limit: Some(page.size),
            ..ListItems::default()
        };
        items.get(list, |item| Some((server_item(&item)?, item.original_title)))
    };
    let fetch = async {
        let all =
            paging::all(INDEX_PAGE_SIZE, |(item, _): &(ServerItem, _)| item.id.clone(), fetch_page)
                .await?;
        Ok(shared::shelve(instance.readable(all)?))
    };
    instance.server_items.get(refresh, fetch).await
}

#[derive(Deserialize, JsonSchema)]
struct Recent {
    /// Only this library, by id or name
    parent_id: Option<String>,
    /// Id or name; adds play state
    user_id: Option<String>,
    #[serde(flatten)]
    page: Page,
}

/// Not `/Items/Latest`, which needs a user, hides what they have played and cannot page.
async fn recent(instance: Arc<Instance>, recent: Recent) -> Result<List<Item>> {
    let user = names::user_id(&instance, recent.user_id).await?;
    let parent = names::parent_id(&instance, recent.parent_id).await?;
    let (start_index, limit) = window(recent.page);
    let newest = ListItems {
        parent_id: parent.as_deref(),
        include_item_types: Some(&api_kinds(&[Kind::Movie, Kind::Episode, Kind::MusicAlbum])),
        sort_by: Some(&vec![ItemSortBy::DateCreated]),
        sort_order: Some(&vec![SortOrder::Descending]),
        start_index,
        limit,
        ..ListItems::default()
    };
    Ok(recent
        .page
        .at(Items { instance: &instance, user: user.as_deref() }.get(newest, row).await?))
}

async fn server_matches(items: &Items<'_>, query: &str, kinds: &[Kind]) -> Result<Rows<Item>> {
    let hits = ListItems {
        search_term: Some(query),
        include_item_types: Some(&api_kinds(kinds)),
        limit: Some(MOST_SERVER_HITS),
        ..ListItems::default()
    };
    Ok(items.get(hits, row).await?.rows)
}
