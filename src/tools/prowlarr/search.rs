//! `prowlarr.search`

use std::cmp::Reverse;

use arrstack::prowlarr as api;
use arrstack::prowlarr::types::ReleaseResource;

use crate::tools::kit::Offer;
use crate::tools::kit::prelude::*;
use crate::tools::releases::handle;

/// Prowlarr hands `limit` to each indexer and never applies it to the whole, so paging is ours.
const PER_INDEXER: i64 = 100;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Prowlarr, "search", search)
            .open_world()
            .topic(Topic::Indexers)
            .also("trackers torrents nzbs seeders")
            .describe(
                "Which releases (torrent, usenet) are on the indexers? Most seeded first. Slow, spends \
             quota, downloads nothing. For what we own use stack.find_anywhere.",
            ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    query: String,
    /// From prowlarr.indexer_list (default all)
    indexer_ids: Option<Vec<i64>>,
    /// 2000 movies, 3000 audio, 5000 TV, 7000 books
    categories: Option<Vec<i64>>,
    search_type: Option<Kind>,
    #[serde(flatten)]
    page: Page,
}

/// The query, the type and the categories: what a handle needs to repeat a search.
#[derive(Deserialize, Serialize)]
pub struct Terms(String, Option<Kind>, Option<Vec<i64>>);

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Search,
    TvSearch,
    Movie,
    Music,
    Book,
}

#[derive(Serialize, JsonSchema)]
pub struct Release {
    title: String,
    indexer: Option<String>,
    indexer_id: Option<i64>,
    size: u64,
    age_days: Option<i64>,
    seeders: Option<i64>,
    leechers: Option<i64>,
    grabs: Option<i64>,
    protocol: Option<String>,
    category: Option<String>,
    /// For prowlarr.release_grab.
    handle: Option<String>,
}

async fn search(instance: Arc<Instance>, search: Search) -> Result<List<Release>> {
    let terms = Terms(search.query.clone(), search.search_type, search.categories);
    let mut releases = releases(&instance, &terms, search.indexer_ids.as_ref()).await?;
    // Usenet has no seeders; there, grabs show what works.
    releases
        .rows
        .sort_by_key(|release| (Reverse(release.seeders.or(release.grabs)), release.age_days));
    Ok(search.page.of(releases).for_query(search.query).or_else(
        "Prowlarr silently leaves out indexers that fail. Check prowlarr.indexer_status before concluding that there is none.",
    ))
}

pub async fn releases(
    instance: &Instance,
    terms: &Terms,
    indexer_ids: Option<&Vec<i64>>,
) -> Result<Rows<Release>> {
    let Terms(query, kind, categories) = terms;
    let search = api::Search {
        query: Some(query),
        type_: Some(match kind {
            None | Some(Kind::Search) => "search",
            Some(Kind::TvSearch) => "tvsearch",
            Some(Kind::Movie) => "movie",
            Some(Kind::Music) => "music",
            Some(Kind::Book) => "book",
        }),
        indexer_ids,
        categories: categories.as_ref(),
        limit: Some(PER_INDEXER),
    };
    instance.offers.make_room();
    instance.list(search, |found| release(instance, terms, found)).await
}

fn release(instance: &Instance, terms: &Terms, release: ReleaseResource) -> Option<Release> {
    let (title, size) = (release.title?, amount(release.size));
    let handle = release.guid.zip(release.indexer_id).map(|(guid, indexer_id)| {
        let (title, indexer) = (title.clone(), release.indexer.clone());
        let offer = Offer { guid, indexer_id, indexer, title, bytes: size, rejections: Vec::new() };
        handle::issue(instance, &(indexer_id, terms), offer)
    });
    Some(Release {
        title,
        indexer: release.indexer,
        indexer_id: release.indexer_id,
        size,
        age_days: release.age,
        seeders: release.seeders,
        leechers: release.leechers,
        grabs: release.grabs,
        protocol: release.protocol.map(|protocol| protocol.to_string()),
        category: release.categories.into_iter().find_map(|category| category.name),
        handle,
    })
}
