//! `tautulli.stats`

use arrstack::tautulli::GetRanking;
use arrstack::tautulli::types::Ranked;

use super::reply::ask;
use super::system::Recorded;
use crate::tools::kit::prelude::*;
use crate::tools::plex::names::without_address;

const DEFAULT_DAYS: u16 = 30;
const MOST_RANKED: i64 = 100;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Tautulli, "stats", stats)
            .describe(
                "The most played movies, series or artists on Plex, or its busiest users, platforms or \
                 libraries. For single plays use tautulli.history.",
            )
            .also("statistics top popular most watched watches hours ranking"),
    ]
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Ranking {
    #[default]
    Movies,
    Series,
    Artists,
    Users,
    Platforms,
    Libraries,
}

impl Ranking {
    const fn stat_id(self) -> &'static str {
        match self {
            Self::Movies => "top_movies",
            Self::Series => "top_tv",
            Self::Artists => "top_music",
            Self::Users => "top_users",
            Self::Platforms => "top_platforms",
            Self::Libraries => "top_libraries",
        }
    }

    /// A user's or a library's row also has a title and a year: those of its last play.
    fn row(self, ranked: Ranked) -> Option<Row> {
        let name = match self {
            Self::Movies | Self::Series | Self::Artists => ranked.title,
            Self::Users => without_address(ranked.friendly_name),
            Self::Platforms => ranked.platform,
            Self::Libraries => ranked.section_name,
        };
        Some(Row {
            name: present(name),
            year: ranked.year.filter(|_| self == Self::Movies),
            plays: ranked.total_plays?,
            played_seconds: ranked.total_duration,
            last_played: epoch(ranked.last_play).map(|time| time.to_string()),
        })
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Sort {
    Plays,
    Duration,
}

#[derive(Deserialize, JsonSchema)]
struct Question {
    /// Default movies
    ranking: Option<Ranking>,
    /// Default plays
    sort: Option<Sort>,
    /// Default 30
    #[schemars(range(min = 1, max = 36_500))]
    days_back: Option<u16>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    name: Option<String>,
    year: Option<i64>,
    plays: i64,
    played_seconds: Option<i64>,
    last_played: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Stats {
    ranking: Ranking,
    days_back: u16,
    #[serde(flatten)]
    rows: Recorded<Row>,
}

async fn stats(instance: Arc<Instance>, question: Question) -> Result<Stats> {
    let ranking = question.ranking.unwrap_or_default();
    let days_back = question.days_back.unwrap_or(DEFAULT_DAYS);
    let command = GetRanking {
        stat_id: Some(ranking.stat_id()),
        stats_type: Some(match question.sort {
            Some(Sort::Duration) => "duration",
            Some(Sort::Plays) | None => "plays",
        }),
        time_range: Some(days_back.into()),
        stats_count: Some(MOST_RANKED),
        grouping: Some(1),
    };
    let rows = ask(&instance, command).await?.rows.convert(|ranked| ranking.row(ranked));
    let list = question.page.of(instance.readable(rows)?);
    let list = list.or_else("Nothing was played in that time. Try a larger `days_back`.");
    Ok(Stats { ranking, days_back, rows: Recorded::new(&instance, list).await? })
}
