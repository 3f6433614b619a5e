//! `jellyfin.browse`

use arrstack::jellyfin::types::{BaseItemKind, ItemFields, ItemSortBy, SortOrder};
use arrstack::jellyfin::{ListFilters, ListItems};

use super::item::{api_kinds, row};
use super::items::{Items, window};
use super::names;
use crate::tools::kit::prelude::*;
use crate::tools::media_server::{Item, Kind};

const FIRST_YEAR: u16 = 1850;
const LAST_YEAR: u16 = 2100;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Jellyfin, "browse", browse)
            .describe(
                "What should we watch, and how many do we have? Filters and sorts Jellyfin's library by \
                 genre, year, rating, person or watched. For one title use jellyfin.library_search.",
            )
            .also("unwatched unseen recommend suggest tonight best top rated comedy horror actor director starring favourites count history seasons 4k"),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Filter {
    /// Default Movie and Series
    types: Option<Vec<Kind>>,
    /// A library's id or name, or a series' or season's item_id
    parent_id: Option<String>,
    genre: Option<String>,
    tag: Option<String>,
    /// An actor's or director's full name
    person: Option<String>,
    #[schemars(range(min = FIRST_YEAR, max = LAST_YEAR))]
    year_from: Option<u16>,
    #[schemars(range(min = FIRST_YEAR, max = LAST_YEAR))]
    year_to: Option<u16>,
    #[schemars(range(min = 0, max = 10))]
    min_rating: Option<f64>,
    is_4k: Option<bool>,
    watched: Option<bool>,
    favorite: Option<bool>,
    /// Id or name; adds play state
    user_id: Option<String>,
    /// Default title
    sort: Option<Sort>,
    /// Default true, except by title or episode
    descending: Option<bool>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Sort {
    Title,
    Episode,
    Year,
    Added,
    Rating,
    Runtime,
    LastPlayed,
    PlayCount,
}

impl Sort {
    /// Ties go by name, so that pages do not overlap.
    fn keys(self) -> Vec<ItemSortBy> {
        let mut keys = match self {
            Self::Title => vec![],
            Self::Episode => vec![ItemSortBy::ParentIndexNumber, ItemSortBy::IndexNumber],
            Self::Year => vec![ItemSortBy::ProductionYear],
            Self::Added => vec![ItemSortBy::DateCreated],
            Self::Rating => vec![ItemSortBy::CommunityRating],
            Self::Runtime => vec![ItemSortBy::Runtime],
            Self::LastPlayed => vec![ItemSortBy::DatePlayed],
            Self::PlayCount => vec![ItemSortBy::PlayCount],
        };
        keys.push(ItemSortBy::SortName);
        keys
    }
}

#[derive(Serialize, JsonSchema)]
struct Row {
    #[serde(flatten)]
    item: Item,
    rating: Option<f64>,
    genres: Vec<String>,
}

async fn browse(instance: Arc<Instance>, filter: Filter) -> Result<List<Row>> {
    let (years, sort) = (filter.years()?, filter.sort.unwrap_or(Sort::Title));
    // Without a user, Jellyfin would drop these.
    let is_personal = filter.watched.or(filter.favorite).is_some()
        || matches!(sort, Sort::LastPlayed | Sort::PlayCount);
    let user = if is_personal {
        Some(names::viewer(&instance, filter.user_id.clone()).await?)
    } else {
        names::user_id(&instance, filter.user_id.clone()).await?
    };
    let parent = names::parent_id(&instance, filter.parent_id.clone()).await?;
    let kinds = filter.types.as_deref().filter(|kinds| !kinds.is_empty());
    let kinds = api_kinds(kinds.unwrap_or(&[Kind::Movie, Kind::Series]));
    let descending = filter.descending.unwrap_or(!matches!(sort, Sort::Title | Sort::Episode));
    let order = if descending { SortOrder::Descending } else { SortOrder::Ascending };
    let [genres, tags] = [&filter.genre, &filter.tag].map(|one| one.clone().map(|one| vec![one]));
    let (start_index, limit) = window(filter.page);

    let list = ListItems {
        parent_id: parent.as_deref(),
        include_item_types: Some(&kinds),
        genres: genres.as_ref(),
        tags: tags.as_ref(),
        person: filter.person.as_deref(),
        years: years.as_ref(),
        min_community_rating: filter.min_rating,
        is4_k: filter.is_4k,
        is_played: filter.watched,
        is_favorite: filter.favorite,
        fields: Some(&vec![ItemFields::Genres]),
        sort_by: Some(&sort.keys()),
        sort_order: Some(&vec![order]),
        start_index,
        limit,
        ..ListItems::default()
    };
    let items = Items { instance: &instance, user: user.as_deref() };
    let found = items.get(list, |item| {
        let (rating, genres) = (item.community_rating, item.genres.clone());
        Some(Row { item: row(item)?, rating, genres })
    });
    let found = found.await?;
    if found.total == 0 {
        filter.check_spelling(&instance, parent.as_deref(), &kinds).await?;
    }
    Ok(filter.page.at(found).or_else("Only movies and series are listed, unless `types` is given."))
}

impl Filter {
    /// Jellyfin takes a list of years, and an empty one for no filter.
    fn years(&self) -> Result<Option<Vec<i64>>> {
        if self.year_from.or(self.year_to).is_none() {
            return Ok(None);
        }
        let years = self.year_from.unwrap_or(FIRST_YEAR)..=self.year_to.unwrap_or(LAST_YEAR);
        if years.is_empty() {
            return Err(ToolError::invalid("year_from", "is after `year_to`.", "Swap them."));
        }
        Ok(Some(years.map(i64::from).collect()))
    }

    /// Tells a misspelt genre or tag from one that matches nothing. Jellyfin reads every item for
    /// this, so it is asked only after an empty result.
    async fn check_spelling(
        &self,
        instance: &Instance,
        parent_id: Option<&str>,
        kinds: &[BaseItemKind],
    ) -> Result<()> {
        if self.genre.is_none() && self.tag.is_none() {
            return Ok(());
        }
        let filters = ListFilters { parent_id, include_item_types: Some(&kinds.to_vec()) };
        let known = instance.get(filters).await?;
        for (argument, given, known) in
            [("genre", &self.genre, known.genres), ("tag", &self.tag, known.tags)]
        {
            let is_known = |given: &String| {
                known.iter().any(|name| name.to_lowercase() == given.to_lowercase())
            };
            if !given.as_ref().is_none_or(is_known) {
                let problem = "is on no item of those types.";
                return Err(ToolError::invalid(argument, problem, "Choose from the candidates.")
                    .choose_from(known));
            }
        }
        Ok(())
    }
}
