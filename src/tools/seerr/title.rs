//! One film or series as Seerr sees it. A request or an issue has only its id, and the name takes
//! a look at TMDB.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use arrstack::seerr::types::{Details, Media, MediaType, Season};
use arrstack::seerr::{GetMovie, GetSeries};
use futures_util::future::join_all;

use super::{Wish, wishes};
use crate::media::wish::numbered;
use crate::media::{ExternalIds, Work};
use crate::tools::kit::prelude::*;

/// How many rows one call names, since each name is a request.
pub const MOST_NAMED: usize = 50;
/// After this, a list goes without the names that have not come.
const TIME_FOR_NAMES: Duration = Duration::from_secs(15);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MediaKind {
    Movie,
    Series,
}

impl MediaKind {
    pub fn new(is_series: bool) -> Self {
        if is_series { Self::Series } else { Self::Movie }
    }

    /// `None` for a person or a collection.
    pub fn of(media_type: &MediaType) -> Option<Self> {
        match media_type {
            MediaType::Movie => Some(Self::Movie),
            MediaType::Tv => Some(Self::Series),
            _ => None,
        }
    }

    /// The one that an approved request goes to.
    pub fn app(self) -> Service {
        match self {
            Self::Movie => Service::Radarr,
            Self::Series => Service::Sonarr,
        }
    }

    pub fn media_type(self) -> MediaType {
        match self {
            Self::Movie => MediaType::Movie,
            Self::Series => MediaType::Tv,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Availability {
    NotRequested,
    AwaitingApproval,
    Processing,
    PartlyAvailable,
    Available,
    Blocklisted,
    Deleted,
    Unknown,
}

impl Availability {
    pub fn of(status: Option<i64>) -> Self {
        match status {
            None | Some(1) => Self::NotRequested,
            Some(2) => Self::AwaitingApproval,
            Some(3) => Self::Processing,
            Some(4) => Self::PartlyAvailable,
            Some(5) => Self::Available,
            Some(6) => Self::Blocklisted,
            Some(7) => Self::Deleted,
            Some(_) => Self::Unknown,
        }
    }

    /// Asked for, and not there yet.
    pub fn is_awaited(self) -> bool {
        matches!(self, Self::AwaitingApproval | Self::Processing)
    }
}

/// TMDB numbers films and series separately.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub struct TitleId {
    pub media_type: MediaKind,
    pub tmdb_id: i64,
}

impl TitleId {
    pub fn of(wish: &Wish) -> Self {
        let tmdb_id = wish.ids.tmdb.unwrap_or_default();
        Self { media_type: MediaKind::new(wish.is_series), tmdb_id }
    }
}

/// A title and its requests.
pub struct Standing {
    pub work: Work,
    /// The seasons that TMDB lists.
    pub seasons: Vec<i64>,
    pub requests: Vec<Wish>,
    standard: Edition,
    uhd: Edition,
}

/// Seerr keeps its books twice: for the usual copy, and for the one in 4K.
pub struct Edition {
    pub availability: Availability,
    /// Those that it knows anything of.
    pub seasons: HashMap<i64, Availability>,
    /// The title's id in the Sonarr or Radarr that has this copy.
    pub app_id: Option<i64>,
}

impl Standing {
    pub fn edition(&self, is_4k: bool) -> &Edition {
        if is_4k { &self.uhd } else { &self.standard }
    }

    /// `None` if any request is unreadable, since that could be the one that matters.
    fn new(id: TitleId, details: Details) -> Option<Self> {
        let record = details.media_info.unwrap_or_default();
        let edition = |status, app_id, of_season: fn(&Season) -> Option<i64>| {
            let known = |it: &Season| Some((it.season_number?, Availability::of(of_season(it))));
            let seasons = record.seasons.iter().filter_map(known).collect();
            Edition { availability: Availability::of(status), seasons, app_id }
        };
        let standard = edition(record.status, record.external_service_id, |it| it.status);
        let uhd = edition(record.status4k, record.external_service_id4k, |it| it.status4k);
        let media = Media {
            id: record.id,
            media_type: Some(id.media_type.media_type()),
            tmdb_id: Some(id.tmdb_id),
            tvdb_id: record.tvdb_id,
            ..Media::default()
        };
        let requests = record.requests.into_iter().map(|it| wishes::wish_for(&media, it));
        let premiere = details.release_date.or(details.first_air_date);
        Some(Self {
            work: work(&details.title.or(details.name)?, premiere, wishes::ids_of(&media)),
            seasons: details.seasons.iter().filter_map(|season| season.season_number).collect(),
            requests: requests.collect::<Option<_>>()?,
            standard,
            uhd,
        })
    }
}

pub fn work(name: &str, premiere: Option<String>, ids: ExternalIds) -> Work {
    Work::new(name, premiere.and_then(|date| date.get(..4)?.parse().ok()), ids)
}

pub async fn standing(instance: &Instance, is_series: bool, tmdb_id: i64) -> Result<Standing> {
    let details = match is_series {
        true => instance.get(GetSeries { id: tmdb_id }).await,
        false => instance.get(GetMovie { id: tmdb_id }).await,
    };
    let details = details.map_err(|error| match error.message.contains("Unable to retrieve") {
        true => ToolError {
            hint: "TMDB has no such title, or Seerr cannot reach TMDB. seerr.search shows which, \
                   and gives the tmdb_id and media_type."
                .into(),
            ..error
        },
        false => error,
    })?;
    let id = TitleId { media_type: MediaKind::new(is_series), tmdb_id };
    Standing::new(id, details).ok_or_else(|| instance.unreadable("a title"))
}

/// The names that could be had. TMDB drops titles, and their requests must still be shown.
pub struct Names(HashMap<TitleId, Work>);

impl Names {
    pub async fn of(instance: &Instance, ids: impl IntoIterator<Item = TitleId>) -> Self {
        let lookups = HashSet::<TitleId>::from_iter(ids).into_iter().map(|id| async move {
            let found = standing(instance, id.media_type == MediaKind::Series, id.tmdb_id);
            Some((id, tokio::time::timeout(TIME_FOR_NAMES, found).await.ok()?.ok()?.work))
        });
        Self(join_all(lookups).await.into_iter().flatten().collect())
    }

    pub fn get(&self, id: TitleId) -> Named {
        Named::new(id, self.0.get(&id))
    }
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Named {
    /// Absent if TMDB did not give it.
    pub title: Option<Box<str>>,
    pub year: Option<u16>,
    #[serde(flatten)]
    pub id: TitleId,
}

impl Named {
    pub fn new(id: TitleId, work: Option<&Work>) -> Self {
        Self { title: work.map(|it| it.name.clone()), year: work.and_then(|it| it.year), id }
    }
}

/// Safe inside a sentence.
impl std::fmt::Display for Named {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match (&self.title, self.year) {
            (Some(title), Some(year)) => write!(f, "{} ({year})", text::quoted(title)),
            (Some(title), None) => f.write_str(&text::quoted(title)),
            (None, _) => write!(f, "with tmdb_id {}", self.id.tmdb_id),
        }
    }
}

/// Such as `seasons 1, 2 of "Andor" (2022)` or `the movie "Heat" (1995), in 4K`.
pub fn described(title: &Named, seasons: &[i64], is_4k: bool) -> String {
    let uhd = if is_4k { ", in 4K" } else { "" };
    match title.id.media_type {
        MediaKind::Movie => format!("the movie {title}{uhd}"),
        MediaKind::Series => {
            format!("{} of the series {title}{uhd}", numbered(seasons))
        }
    }
}
