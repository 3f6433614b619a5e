//! Browsing a library: filters, an order and totals, all from the kept index.

mod filter;
mod order;

use self::filter::Filters;
pub use self::filter::{FilmFilters, OwnFilters, Years};
use self::order::{Order, Sort};
use super::names::Names;
use super::{Library, TitleRow, shelf};
use crate::media::Title;
use crate::tools::kit::prelude::*;

/// As many as an edit takes.
const MOST_IDS: usize = 1000;

pub fn tool<L: Library, F: OwnFilters>() -> Tool {
    Tool::read(L::SERVICE, &format!("{}_list", L::NOUN), list::<L, F>)
        .also("browse all how many count biggest largest best rated newest recently added genre year tagged unmonitored collection size")
        .describe(format!(
            "Browse or count the library: every {} that passes the filters, sorted, with totals. \
             To find one by name use {}.",
            L::NOUN,
            L::tool("search")
        ))
}

#[derive(Deserialize, JsonSchema)]
struct Browse<F> {
    #[serde(flatten)]
    filters: Filters,
    #[serde(flatten)]
    own: F,
    /// Default title
    #[serde(default)]
    sort: Sort,
    /// Default: titles from A, the rest from the highest
    order: Option<Order>,
    /// Also give up to 1000 matching ids from offset on, for an edit
    #[serde(default)]
    with_ids: bool,
    /// Reload the library first
    #[serde(default)]
    refresh: bool,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Listing {
    #[serde(flatten)]
    page: List<Row>,
    /// Over every match, not only this page.
    totals: Totals,
    ids: Option<Vec<i64>>,
}

#[derive(Serialize, JsonSchema)]
struct Totals {
    monitored: usize,
    /// Those with at least one file.
    on_disk: usize,
    size_on_disk: u64,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    #[serde(flatten)]
    title: TitleRow,
    quality_profile: Option<String>,
    tags: Option<Vec<String>>,
    genres: Vec<String>,
    /// Out of 10.
    rating: Option<f64>,
    added: Option<String>,
}

async fn list<L: Library, F: OwnFilters>(
    instance: Arc<Instance>,
    browse: Browse<F>,
) -> Result<Listing> {
    let (profiles, tags) =
        tokio::try_join!(Names::quality_profiles(&instance), Names::tags(&instance))?;
    let shelf = shelf::<L>(&instance, browse.refresh).await?;
    let library: Vec<&Title> = shelf.index.iter().collect();
    let passes = browse.filters.test(&library, &profiles, &tags)?;
    browse.own.check(&library)?;
    let mut matches = library;
    matches.retain(|title| passes(title) && browse.own.admits(title));

    let totals = Totals {
        monitored: matches.iter().filter(|title| title.monitored).count(),
        on_disk: matches.iter().filter(|title| title.on_disk.present > 0).count(),
        size_on_disk: matches.iter().map(|title| title.on_disk.bytes).fold(0, u64::saturating_add),
    };
    let offset = browse.page.offset();
    let count = browse.page.limit().max(if browse.with_ids { MOST_IDS } else { 0 });
    browse.sort.arrange(&mut matches, browse.order, offset..offset.saturating_add(count));
    let ids = matches.iter().skip(offset).filter_map(|title| title.id).take(MOST_IDS);
    let ids = browse.with_ids.then(|| ids.collect());
    let page = browse.page.of(Rows { rows: matches, skipped: shelf.skipped });
    let page = page.filter_map(|title| Some(Row::new(L::SERVICE, title, &profiles, &tags)));
    Ok(Listing { page: page.or_else("Nothing passes every filter."), totals, ids })
}

impl Row {
    fn new(service: Service, title: &Title, profiles: &Names, tags: &Names) -> Self {
        let name = |names: &Names, id| names.name(id).map_or_else(|| id.to_string(), String::from);
        let labels: Vec<_> = title.facets.tags().map(|id| name(tags, id)).collect();
        Self {
            title: TitleRow::new(service, title),
            quality_profile: title.quality_profile_id.map(|id| name(profiles, id)),
            tags: Some(labels).filter(|labels| !labels.is_empty()),
            genres: title.facets.genres().map(String::from).collect(),
            rating: title.facets.rating(),
            added: title.facets.added().map(|added| added.to_string()),
        }
    }
}
