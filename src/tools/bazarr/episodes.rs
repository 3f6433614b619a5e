//! `bazarr.episode_subtitles`

use arrstack::bazarr::{ListEpisodes, types};

use super::subtitle::{Subtitle, Variant};
use super::video;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Bazarr, "episode_subtitles", list)
            .describe(
                "The subtitles that each episode of one series has and lacks, with episode_id and \
                 paths. For a movie's use bazarr.movie_list.",
            )
            .also("tv show season does have subs captions srt embedded"),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    sonarr_id: i64,
    season: Option<i64>,
    /// Its number in the season
    episode: Option<i64>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
pub struct Episode {
    pub episode_id: i64,
    pub sonarr_id: i64,
    pub season: i64,
    pub episode: i64,
    title: Option<String>,
    pub subtitles: Vec<Subtitle>,
    missing: Vec<Variant>,
}

impl Episode {
    pub fn new(found: types::Episode) -> Option<Self> {
        Some(Self {
            episode_id: found.sonarr_episode_id?,
            sonarr_id: found.sonarr_series_id?,
            season: found.season?,
            episode: found.episode?,
            title: found.title,
            subtitles: Subtitle::all(&found.subtitles)?,
            missing: Variant::all(&found.missing_subtitles)?,
        })
    }
}

#[derive(Serialize, JsonSchema)]
struct Episodes {
    series_title: String,
    #[serde(flatten)]
    episodes: List<Episode>,
}

async fn list(instance: Arc<Instance>, which: Which) -> Result<Episodes> {
    let series_title = video::series_title(&instance, which.sonarr_id).await?;
    let ids = vec![which.sonarr_id];
    let found = instance.get(ListEpisodes { seriesid: Some(&ids), episodeid: None }).await?;
    let mut episodes = instance.readable(found.data.convert(Episode::new))?;
    episodes.rows.retain(|row| {
        which.season.is_none_or(|season| season == row.season)
            && which.episode.is_none_or(|episode| episode == row.episode)
    });
    episodes.rows.sort_by_key(|row| (row.season, row.episode));
    let episodes = which.page.of(episodes).or_else("Bazarr knows only episodes that are on disk.");
    Ok(Episodes { series_title, episodes })
}
