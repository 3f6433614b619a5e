//! What lacks a subtitle that its language profile asks for.
//!
//! Bazarr cannot filter these lists by language or series, so they are read whole.

use arrstack::bazarr::{ListWantedEpisodes, ListWantedMovies};

use super::subtitle::Variant;
use super::{language, video};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Bazarr, "wanted_episodes", episodes)
            .describe(
                "Episodes that lack a wanted subtitle, and in which languages. To fetch one use \
                 bazarr.episode_subtitle_search.",
            )
            .also("tv shows series missing without need subs captions"),
        Tool::read(Service::Bazarr, "wanted_movies", movies)
            .describe(
                "Movies that lack a wanted subtitle, and in which languages. To fetch one use \
                 bazarr.movie_subtitle_search.",
            )
            .also("films missing without need subs captions"),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Filter {
    /// Only those that lack this one, by name or code
    language: Option<String>,
    #[serde(flatten)]
    page: Page,
}

impl Filter {
    async fn apply<T>(
        self,
        instance: &Instance,
        mut wanted: Rows<T>,
        missing: fn(&T) -> &[Variant],
    ) -> Result<List<T>> {
        if let Some(given) = &self.language {
            let code = language::named(instance, given).await?.code;
            wanted.rows.retain(|row| missing(row).iter().any(|variant| variant.code == code));
        }
        Ok(self.page.of(wanted).or_else(
            "Only what a language profile asks for is wanted: bazarr.languages shows the profiles.",
        ))
    }
}

#[derive(Deserialize, JsonSchema)]
struct EpisodeFilter {
    /// Only this series
    sonarr_id: Option<i64>,
    #[serde(flatten)]
    rest: Filter,
}

#[derive(Serialize, JsonSchema)]
struct Episode {
    episode_id: i64,
    sonarr_id: i64,
    series_title: Option<String>,
    season: Option<i64>,
    episode: Option<i64>,
    title: Option<String>,
    missing: Vec<Variant>,
}

async fn episodes(instance: Arc<Instance>, filter: EpisodeFilter) -> Result<List<Episode>> {
    let wanted = instance.get(ListWantedEpisodes).await?.data.convert(|found| {
        // Written as `5x2`.
        let (season, episode) =
            found.episode_number.as_deref().and_then(|number| number.split_once('x')).unzip();
        Some(Episode {
            episode_id: found.sonarr_episode_id?,
            sonarr_id: found.sonarr_series_id?,
            series_title: found.series_title,
            season: season.and_then(|number| number.parse().ok()),
            episode: episode.and_then(|number| number.parse().ok()),
            title: found.episode_title,
            missing: Variant::all(&found.missing_subtitles)?,
        })
    });
    let mut wanted = instance.readable(wanted)?;
    if let Some(id) = filter.sonarr_id {
        wanted.rows.retain(|episode| episode.sonarr_id == id);
        if wanted.rows.is_empty() {
            // A series that Bazarr lacks must not pass for one that lacks nothing.
            video::series_title(&instance, id).await?;
        }
    }
    filter.rest.apply(&instance, wanted, |episode| &episode.missing).await
}

#[derive(Serialize, JsonSchema)]
struct Movie {
    radarr_id: i64,
    title: Option<String>,
    missing: Vec<Variant>,
}

async fn movies(instance: Arc<Instance>, filter: Filter) -> Result<List<Movie>> {
    let wanted = instance.get(ListWantedMovies).await?.data.convert(|found| {
        let missing = Variant::all(&found.missing_subtitles)?;
        Some(Movie { radarr_id: found.radarr_id?, title: found.title, missing })
    });
    filter.apply(&instance, instance.readable(wanted)?, |movie| &movie.missing).await
}
