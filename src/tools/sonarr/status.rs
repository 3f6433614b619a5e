//! `sonarr.series_status`

use arrstack::sonarr::ListEpisodes;
use arrstack::sonarr::types::{EpisodeResource, SeasonResource, SeriesResource};
use jiff::Timestamp;

use super::Sonarr;
use super::episodes::has_aired;
use crate::media::{ExternalId, Title};
use crate::tools::kit::Zone;
use crate::tools::kit::prelude::*;
use crate::tools::library::{self, TitleRow};

const MOST_NUMBERS: usize = 30;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Sonarr, "series_status", status).also("complete gaps seasons").describe(
            "How complete is one series? Per season: aired, on disk, missing, monitored. Pass one id \
             from sonarr.series_search. For gaps in all series use sonarr.missing.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    sonarr_id: Option<i64>,
    tvdb_id: Option<i64>,
}

#[derive(Serialize, JsonSchema)]
struct Status {
    #[serde(flatten)]
    series: TitleRow,
    path: Box<str>,
    next_airing: Option<String>,
    seasons: Vec<Season>,
    /// Episodes that could not be read, and so are in no count.
    skipped: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
struct Season {
    /// 0 holds the specials.
    season: i64,
    monitored: bool,
    episodes: usize,
    aired: usize,
    on_disk: usize,
    /// Aired and not on disk, whether monitored or not.
    missing: usize,
    /// The numbers of the first 30.
    missing_episodes: Option<Vec<i64>>,
    size_on_disk: u64,
}

async fn status(instance: Arc<Instance>, which: Which) -> Result<Status> {
    let (title, series) = which.find(&instance).await?;
    let episodes = ListEpisodes { series_id: title.id, ..ListEpisodes::default() };
    let episodes =
        instance.list(episodes, |episode| episode.season_number.and(Some(episode))).await?;

    let mut seasons: Vec<_> =
        series.seasons.iter().filter_map(|found| season(found, &episodes.rows)).collect();
    seasons.sort_by_key(|season| season.season);
    Ok(Status {
        series: TitleRow::new(Service::Sonarr, &title),
        path: title.path,
        next_airing: next_airing(&episodes.rows, &instance.zone),
        seasons,
        skipped: Some(episodes.skipped).filter(|skipped| *skipped > 0),
    })
}

impl Which {
    async fn find(&self, instance: &Instance) -> Result<(Title, SeriesResource)> {
        let search = "sonarr.series_search gives both ids; pass one.";
        match (self.sonarr_id, self.tvdb_id) {
            (Some(id), tvdb_id) => match library::by_id::<Sonarr>(instance, id).await? {
                (title, _) if tvdb_id.is_some() && tvdb_id != title.work.ids.tvdb => Err(
                    ToolError::invalid("tvdb_id", "and `sonarr_id` name different series.", search),
                ),
                found => Ok(found),
            },
            (None, Some(id)) => library::by_external_id::<Sonarr>(instance, &ExternalId::Tvdb(id))
                .await?
                .ok_or_else(|| {
                    let message = format!("{} has no series with tvdb_id {id}.", instance.source);
                    ToolError::new(
                        Code::NotFound,
                        message,
                        "sonarr.series_lookup shows which series that is.",
                    )
                }),
            (None, None) => {
                Err(ToolError::invalid("sonarr_id", "or `tvdb_id` is required.", search))
            }
        }
    }
}

fn season(season: &SeasonResource, all: &[EpisodeResource]) -> Option<Season> {
    let episodes = || all.iter().filter(|episode| episode.season_number == season.season_number);
    let on_disk = |episode: &&EpisodeResource| episode.has_file == Some(true);
    let missing = || episodes().filter(|episode| has_aired(episode) && !on_disk(episode));
    let numbers: Vec<_> =
        missing().filter_map(|episode| episode.episode_number).take(MOST_NUMBERS).collect();
    Some(Season {
        season: season.season_number?,
        monitored: season.monitored == Some(true),
        episodes: episodes().count(),
        aired: episodes().filter(|episode| has_aired(episode)).count(),
        on_disk: episodes().filter(on_disk).count(),
        missing: missing().count(),
        missing_episodes: Some(numbers).filter(|numbers| !numbers.is_empty()),
        size_on_disk: amount(
            season.statistics.as_ref().and_then(|statistics| statistics.size_on_disk),
        ),
    })
}

fn next_airing(episodes: &[EpisodeResource], zone: &Zone) -> Option<String> {
    let times = episodes.iter().filter_map(|episode| instant(&episode.air_date_utc));
    times.filter(|time| *time > Timestamp::now()).min().map(|time| zone.local(time))
}
