//! Fetching a subtitle. Bazarr answers alike whether or not it found one, so the video is read again.

use arrstack::bazarr::{FetchEpisodeSubtitle, FetchMovieSubtitle};
use serde_json::json;

use super::language;
use super::subtitle::{Subtitle, Variant};
use super::video::{Id, Video};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write(Service::Bazarr, "episode_subtitle_search", plan_episode, apply)
            .open_world()
            .describe(
                "Find and download a subtitle for one episode, and say whether one came. \
                 bazarr.episode_subtitles gives the episode_id.",
            )
            .also("get fetch grab subs captions tv show english dutch spanish french german"),
        Tool::write(Service::Bazarr, "movie_subtitle_search", plan_movie, apply)
            .open_world()
            .describe(
                "Find and download a subtitle for one movie, and say whether one came. To replace \
                 a bad one, use bazarr.movie_subtitle_delete first.",
            )
            .also("get fetch grab subs captions film english dutch spanish french german"),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Wish {
    /// English name or code, such as Dutch or nl
    language: String,
    /// For foreign speech only (default false)
    #[serde(default)]
    forced: bool,
    /// Default false
    #[serde(default)]
    hearing_impaired: bool,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct ForEpisode {
    episode_id: i64,
    #[serde(flatten)]
    wish: Wish,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct ForMovie {
    radarr_id: i64,
    #[serde(flatten)]
    wish: Wish,
}

#[derive(Serialize, JsonSchema)]
struct Outcome {
    title: String,
    /// Absent if the outcome could not be read.
    downloaded: Option<bool>,
    already_present: bool,
    subtitle: Option<Subtitle>,
    hint: Option<&'static str>,
}

type Search = Planned<(Video, Variant), Outcome>;

async fn plan_episode(instance: Arc<Instance>, given: ForEpisode) -> Result<Search> {
    plan(&instance, Video::episode(&instance, given.episode_id).await?, given.wish).await
}

async fn plan_movie(instance: Arc<Instance>, given: ForMovie) -> Result<Search> {
    plan(&instance, Video::movie(&instance, given.radarr_id).await?, given.wish).await
}

async fn plan(instance: &Instance, video: Video, wish: Wish) -> Result<Search> {
    let Wish { language, forced, hearing_impaired } = wish;
    let language = language::named(instance, &language).await?;
    let wanted = Variant { language: language.name, code: language.code, forced, hearing_impaired };
    // A download would overwrite the file, which someone may have corrected by hand.
    if let Some(subtitle) = file_for(&video.subtitles, &wanted) {
        return Ok(Planned::AlreadyDone(Outcome {
            title: video.title,
            downloaded: Some(false),
            already_present: true,
            subtitle: Some(subtitle),
            hint: Some("To get another, delete this one first."),
        }));
    }
    let summary = format!("Find and download a {wanted} for {}.", text::quoted(&video.title));
    let target = Target::new(&json!([video.id, video.title, wanted]));
    Ok(Planned::Change(Plan::write(summary, target), (video, wanted)))
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    (video, wanted): (Video, Variant),
) -> Result<Outcome> {
    let (language, forced, hi) =
        (Some(wanted.code.as_str()), Some(wanted.forced), Some(wanted.hearing_impaired));
    match video.id {
        Id::Episode { series, episode } => {
            let (seriesid, episodeid) = (Some(series), Some(episode));
            writer.send(FetchEpisodeSubtitle { seriesid, episodeid, language, forced, hi }).await?
        }
        Id::Movie(id) => {
            writer.send(FetchMovieSubtitle { radarrid: Some(id), language, forced, hi }).await?
        }
    };

    // Any new file in the language counts: Bazarr labels it by its content, not by the request.
    let is_new = |subtitle: &Subtitle| {
        subtitle.variant.code == wanted.code
            && subtitle.path.is_some()
            && !video.subtitles.contains(subtitle)
    };
    let arrived = video.read_back(&instance).await.map(|now| now.into_iter().find(is_new));
    let hint = match &arrived {
        Some(Some(_)) => None,
        Some(None) => Some(
            "None has arrived. Releases after 1.5.2 may still be searching, so look again in a \
             minute. bazarr.providers shows which sites are throttled.",
        ),
        None => Some("The search ran, and its outcome could not be read. List the subtitles."),
    };
    Ok(Outcome {
        title: video.title,
        downloaded: arrived.as_ref().map(Option::is_some),
        already_present: false,
        subtitle: arrived.flatten(),
        hint,
    })
}

/// A track inside the video does not count: whoever asks for a file cannot use that one.
fn file_for(subtitles: &[Subtitle], wanted: &Variant) -> Option<Subtitle> {
    subtitles.iter().find(|found| found.path.is_some() && found.variant.satisfies(wanted)).cloned()
}
