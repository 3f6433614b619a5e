//! Lists of episodes: one series', what is coming, what is lacking, and what could be better.

use arrstack::sonarr::types::{EpisodeResource, SortDirection};
use arrstack::sonarr::{GetCalendar, ListCutoffUnmet, ListEpisodes, ListMissing};
use jiff::Timestamp;

use super::Sonarr;
use super::seasons::unknown_season;
use crate::tools::kit::prelude::*;
use crate::tools::library;
use crate::tools::servarr::wanted::{Calendar, Wanting, missing};
use crate::transport::paging::{Numbered, Slice};

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Sonarr, "calendar", calendar)
            .also("upcoming airing schedule premiere")
            .describe(
                "What airs when: episodes of the library's series by local air time. For aired \
             episodes that we lack use sonarr.missing.",
            ),
        Tool::read(Service::Sonarr, "missing", missing::<Sonarr>)
            .also("wanted gaps absent")
            .describe(
                "Aired episodes with no file, across all series, newest first. For one series use \
             sonarr.series_status; for downloads under way, sonarr.queue.",
            ),
        Tool::read(Service::Sonarr, "episodes", of_series)
            .also("episode list guide names titles of a show season which episodes downloaded")
            .describe(
                "One series' episodes in order, each with its episode_id, air time, quality on \
                 disk and monitoring. For counts by season use sonarr.series_status.",
            ),
    ]
}

#[derive(Serialize, JsonSchema)]
pub struct Episode {
    sonarr_id: i64,
    series_title: Option<String>,
    season: i64,
    episode: i64,
    episode_id: Option<i64>,
    title: Option<String>,
    air_time: Option<String>,
    released: bool,
    has_file: bool,
    quality: Option<String>,
    /// In a list across series, the episode and its series both.
    monitored: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    sonarr_id: i64,
    /// 0 holds the specials
    season: Option<i64>,
    /// Its number within the season
    episode: Option<i64>,
    /// Only those that have aired and are not on disk
    #[serde(default)]
    missing_only: bool,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct OfSeries {
    series_title: Box<str>,
    /// While this is false, Sonarr fetches nothing by itself, whatever each episode says.
    series_monitored: bool,
    #[serde(flatten)]
    episodes: List<Episode>,
}

async fn of_series(instance: Arc<Instance>, which: Which) -> Result<OfSeries> {
    let (title, series) = library::by_id::<Sonarr>(&instance, which.sonarr_id).await?;
    if let Some(error) = unknown_season(&series, "season", which.season.as_slice()) {
        return Err(error);
    }
    let episodes = ListEpisodes { series_id: title.id, include_episode_file: Some(true) };
    let mut episodes = rows(&instance, instance.get(episodes).await?)?;
    episodes.rows.retain(|row| {
        which.season.is_none_or(|season| season == row.season)
            && which.episode.is_none_or(|episode| episode == row.episode)
            && (!which.missing_only || row.released && !row.has_file)
    });
    episodes.rows.sort_by_key(|row| (row.season, row.episode));
    Ok(OfSeries {
        series_title: title.work.name,
        series_monitored: title.monitored,
        episodes: which.page.of(episodes),
    })
}

async fn calendar(instance: Arc<Instance>, calendar: Calendar) -> Result<List<Episode>> {
    let (start, end) = calendar.days(instance.zone.today()).bounds(instance.zone.get())?;
    let episodes = GetCalendar {
        start: Some(&start),
        end: Some(&end),
        unmonitored: Some(calendar.unmonitored),
        include_series: Some(true),
    };
    let mut episodes = instance.get(episodes).await?;
    episodes.rows.sort_by_cached_key(|episode| instant(&episode.air_date_utc));
    Ok(calendar.page.of(rows(&instance, episodes)?))
}

impl Wanting for Sonarr {
    const ROWS: &str = "Episodes";

    type Row = Episode;

    async fn missing(
        instance: &Instance,
        monitored: bool,
        page: Numbered,
    ) -> Result<Slice<Episode>> {
        let found = instance
            .get(ListMissing {
                page: Some(page.number),
                page_size: Some(page.size),
                sort_key: Some("episodes.airDateUtc"),
                sort_direction: Some(SortDirection::Descending),
                include_series: Some(true),
                monitored: Some(monitored),
            })
            .await?;
        instance.slice(rows(instance, found.records)?, found.total_records)
    }

    async fn below_cutoff(
        instance: &Instance,
        monitored: bool,
        page: Numbered,
    ) -> Result<Slice<Episode>> {
        let found = instance
            .get(ListCutoffUnmet {
                page: Some(page.number),
                page_size: Some(page.size),
                sort_key: Some("episodes.airDateUtc"),
                sort_direction: Some(SortDirection::Descending),
                include_series: Some(true),
                include_episode_file: Some(true),
                monitored: Some(monitored),
            })
            .await?;
        instance.slice(rows(instance, found.records)?, found.total_records)
    }
}

fn rows(instance: &Instance, episodes: Rows<EpisodeResource>) -> Result<Rows<Episode>> {
    instance.readable(episodes.convert(|episode| {
        let released = has_aired(&episode);
        let series = episode.series.unwrap_or_default();
        Some(Episode {
            sonarr_id: episode.series_id?,
            series_title: series.title,
            season: episode.season_number?,
            episode: episode.episode_number?,
            episode_id: episode.id,
            title: episode.title,
            air_time: instant(&episode.air_date_utc).map(|time| instance.zone.local(time)),
            released,
            quality: episode.episode_file.and_then(|file| file.quality?.quality?.name),
            has_file: episode.has_file == Some(true),
            monitored: episode.monitored == Some(true) && series.monitored != Some(false),
        })
    }))
}

pub fn has_aired(episode: &EpisodeResource) -> bool {
    instant(&episode.air_date_utc).is_some_and(|time| time <= Timestamp::now())
}
