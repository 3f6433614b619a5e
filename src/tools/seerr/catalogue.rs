//! TMDB's catalogue, with what Seerr knows of each title.

use std::collections::HashSet;

use arrstack::Read;
use arrstack::seerr::types::{Listing, ListingPage};
use arrstack::seerr::{
    ListPopularMovies, ListPopularSeries, ListTrending, ListUpcomingMovies, ListUpcomingSeries,
    Search,
};

use super::title::{self, Availability, MediaKind, Named, TitleId};
use super::wishes;
use crate::media::{ExternalId, ExternalIds, Shelf, Work};
use crate::tools::kit::prelude::*;

/// Of 20 rows each. The lists are near endless, and people are mixed in that cannot be counted out.
const MOST_PAGES: i64 = 2;
const OVERVIEW_LENGTH: usize = 200;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Seerr, "search", search)
            .open_world()
            .also("overseerr jellyseerr requestable requested tmdb")
            .describe(
                "Find any movie or series to request, and whether it is requested or available. \
                 Gives the tmdb_id for seerr.request_create.",
            ),
        Tool::read(Service::Seerr, "discover", discover)
            .open_world()
            .also("overseerr jellyseerr trending popular hot buzz ideas")
            .describe(
                "What is trending, popular or upcoming in the world, and whether it is requested \
                 or available. For one title use seerr.search.",
            ),
    ]
}

/// A film or series in TMDB.
pub struct Known {
    pub is_series: bool,
    pub work: Work,
    availability: Availability,
    availability_4k: Availability,
    /// Whether Seerr has a record of it, as it does once anyone has asked for it.
    has_record: bool,
    original_name: Option<String>,
    rating: Option<f64>,
    overview: Option<String>,
}

impl AsRef<Work> for Known {
    fn as_ref(&self) -> &Work {
        &self.work
    }
}

impl Known {
    fn new(listing: Listing) -> Option<Self> {
        let has_record = listing.media_info.is_some();
        let media = listing.media_info.unwrap_or_default();
        let ids = ExternalIds { tmdb: Some(listing.id?), ..wishes::ids_of(&media) };
        let premiere = listing.release_date.or(listing.first_air_date);
        Some(Self {
            is_series: MediaKind::of(&listing.media_type?)? == MediaKind::Series,
            work: title::work(&listing.title.or(listing.name)?, premiere, ids),
            availability: Availability::of(media.status),
            availability_4k: Availability::of(media.status4k),
            has_record,
            original_name: listing.original_title.or(listing.original_name),
            rating: listing.vote_average.filter(|rating| *rating > 0.0),
            overview: present(listing.overview),
        })
    }

    /// Asked for in some quality, and not there yet.
    pub fn is_awaited(&self) -> bool {
        self.availability.is_awaited() || self.availability_4k.is_awaited()
    }

    fn id(&self) -> TitleId {
        let tmdb_id = self.work.ids.tmdb.unwrap_or_default();
        TitleId { media_type: MediaKind::new(self.is_series), tmdb_id }
    }
}

/// The titles on a list's first pages, each once.
async fn first_pages<O: Read<Reply = ListingPage>>(
    instance: &Instance,
    most: i64,
    list: impl Fn(Option<i64>) -> O,
) -> Result<Rows<Known>> {
    let (mut all, mut seen) = (Rows::default(), HashSet::new());
    for number in 1..=most {
        let ListingPage { mut results, total_pages } = instance.get(list(Some(number))).await?;
        results
            .rows
            .retain(|it| it.media_type.as_ref().is_none_or(|it| MediaKind::of(it).is_some()));
        all.append(results.convert(Known::new));
        if total_pages.is_none_or(|total| number >= total) {
            break;
        }
    }
    all.rows.retain(|known| seen.insert(known.id()));
    instance.readable(all)
}

/// By a name or an id, as people type them.
async fn find(instance: &Instance, query: &str, pages: i64) -> Result<Rows<Known>> {
    let ask = async |term: &str| {
        first_pages(instance, pages, |page| Search { page, query: Some(term) }).await
    };
    let Some(id) = ExternalId::parse(query) else {
        let found = ask(query.trim()).await?;
        return match with_year_marked(query).filter(|_| found.rows.is_empty()) {
            Some(term) => ask(&term).await,
            None => Ok(found),
        };
    };
    let mut found = match &id {
        ExternalId::Tmdb(id) => ask(&format!("tmdb:{id}")).await?,
        ExternalId::Tvdb(id) => ask(&format!("tvdb:{id}")).await?,
        ExternalId::Imdb(id) => ask(&format!("imdb:{id}")).await?,
        ExternalId::MusicBrainz(_) | ExternalId::Literary(_) => Rows::default(),
    };
    // The rows do not repeat the id that found them.
    for Known { work, .. } in &mut found.rows {
        match &id {
            ExternalId::Tvdb(id) => work.ids.tvdb = Some(*id),
            ExternalId::Imdb(id) => work.ids.imdb = Some(id.as_str().into()),
            ExternalId::Tmdb(_) | ExternalId::MusicBrainz(_) | ExternalId::Literary(_) => {}
        }
    }
    Ok(found)
}

/// TMDB takes the year in `Dune 2021` for a word of the title.
fn with_year_marked(query: &str) -> Option<String> {
    let (name, last) = query.trim().rsplit_once(' ')?;
    let year = last.trim_matches(['(', ')']).parse::<u16>().ok()?;
    (1870..2200).contains(&year).then(|| format!("{name} year:{year}"))
}

/// What `query` finds among the titles that Seerr has a record of, ready to be ranked like a
/// library's. Those on its blocklist are left out. It takes two requests at most.
pub async fn known(instance: &Instance, query: &str) -> Result<Shelf<Known>> {
    let Rows { rows, skipped } = find(instance, query, 1).await?;
    let mut shelf = Shelf { skipped, ..Shelf::default() };
    for mut title in rows {
        if title.has_record && title.availability != Availability::Blocklisted {
            let original_name = title.original_name.take();
            shelf.index.insert(title, original_name.as_deref());
        }
    }
    Ok(shelf)
}

#[derive(Serialize, JsonSchema)]
pub struct Identity {
    #[serde(flatten)]
    title: Named,
    /// In Seerr. `processing` is approved, and not in the media server yet.
    availability: Availability,
    /// Absent unless it is requested or available in 4K.
    availability_4k: Option<Availability>,
}

impl From<&Known> for Identity {
    fn from(known: &Known) -> Self {
        Self {
            title: Named::new(known.id(), Some(&known.work)),
            availability: known.availability,
            availability_4k: Some(known.availability_4k)
                .filter(|it| *it != Availability::NotRequested),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Row {
    #[serde(flatten)]
    identity: Identity,
    /// Out of 10.
    rating: Option<f64>,
    overview: Option<String>,
}

fn rows(mut found: Rows<Known>, only: Option<MediaKind>, page: Page) -> List<Row> {
    found.rows.retain(|known| only.is_none_or(|kind| kind == known.id().media_type));
    page.of(found.convert(|known| {
        Some(Row {
            identity: (&known).into(),
            rating: known.rating.map(|rating| (rating * 10.0).round() / 10.0),
            overview: known.overview.map(|it| text::shorten(&it, OVERVIEW_LENGTH).into()),
        })
    }))
}

#[derive(Deserialize, JsonSchema)]
struct Query {
    /// Title, or an external id
    query: String,
    media_type: Option<MediaKind>,
    #[serde(flatten)]
    page: Page,
}

async fn search(instance: Arc<Instance>, given: Query) -> Result<List<Row>> {
    let found = find(&instance, &given.query, MOST_PAGES).await?;
    Ok(rows(found, given.media_type, given.page)
        .for_query(given.query)
        .or_else("TMDB forgives no typo. Check the spelling, or try fewer words."))
}

#[derive(Deserialize, JsonSchema)]
struct Browse {
    /// Default trending
    #[serde(default)]
    list: Chart,
    /// Default: both for trending, else movie
    media_type: Option<MediaKind>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Chart {
    #[default]
    Trending,
    Popular,
    Upcoming,
}

async fn discover(instance: Arc<Instance>, given: Browse) -> Result<List<Row>> {
    let (it, most) = (&*instance, MOST_PAGES);
    let found = match (given.list, given.media_type == Some(MediaKind::Series)) {
        (Chart::Trending, _) => first_pages(it, most, |page| ListTrending { page }).await,
        (Chart::Popular, false) => first_pages(it, most, |page| ListPopularMovies { page }).await,
        (Chart::Popular, true) => first_pages(it, most, |page| ListPopularSeries { page }).await,
        (Chart::Upcoming, false) => first_pages(it, most, |page| ListUpcomingMovies { page }).await,
        (Chart::Upcoming, true) => first_pages(it, most, |page| ListUpcomingSeries { page }).await,
    };
    Ok(rows(found?, given.media_type, given.page))
}
