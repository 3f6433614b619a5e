//! Deleting a subtitle file.
//!
//! Bazarr erases any file with a subtitle's extension, whichever video the request names. So the
//! only path that is ever sent is one from that video's own list.

use arrstack::bazarr::{DeleteEpisodeSubtitle, DeleteMovieSubtitle};
use serde_json::json;

use super::subtitle::Variant;
use super::video::{Id, Video};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write(Service::Bazarr, "episode_subtitle_delete", plan_episode, apply)
            .destructive()
            .describe(
                "Delete one subtitle file of an episode, for good. bazarr.episode_subtitles gives \
                 the episode_id and path.",
            )
            .also("remove bad wrong out of sync subs captions srt tv show"),
        Tool::write(Service::Bazarr, "movie_subtitle_delete", plan_movie, apply)
            .destructive()
            .describe(
                "Delete one subtitle file of a movie, for good. bazarr.movie_list gives the path.",
            )
            .also("remove bad wrong out of sync subs captions srt film"),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct OfEpisode {
    episode_id: i64,
    /// Of one of this episode's subtitles
    path: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct OfMovie {
    radarr_id: i64,
    /// Of one of this movie's subtitles
    path: String,
}

struct Removal {
    video: Video,
    variant: Variant,
    path: String,
}

#[derive(Serialize, JsonSchema)]
struct Deleted {
    title: String,
    deleted_path: String,
    #[serde(flatten)]
    variant: Variant,
    /// Bazarr no longer lists it.
    verified: bool,
}

type Deletion = Planned<Removal, Deleted>;

async fn plan_episode(instance: Arc<Instance>, given: OfEpisode) -> Result<Deletion> {
    plan(Video::episode(&instance, given.episode_id).await?, given.path)
}

async fn plan_movie(instance: Arc<Instance>, given: OfMovie) -> Result<Deletion> {
    plan(Video::movie(&instance, given.radarr_id).await?, given.path)
}

fn plan(video: Video, path: String) -> Result<Deletion> {
    let title = text::quoted(&video.title);
    let Some(subtitle) = video.subtitles.iter().find(|own| own.path.as_ref() == Some(&path)) else {
        let files = video.subtitles.iter().filter(|own| own.path.is_some());
        let hint = "Choose from the candidates. A track inside the video cannot be deleted.";
        return Err(ToolError::invalid("path", format!("is no subtitle file of {title}."), hint)
            .choose_from(files.map(|own| json!(own))));
    };
    let summary = format!(
        "Delete the {} of {title}: 1 file, {}, {}. No recycle bin catches it. Bazarr will search \
         again if the language profile wants it.",
        subtitle.variant,
        text::quoted(&path),
        subtitle.size.map_or("of unknown size".into(), text::bytes),
    );
    let target = Target::new(&json!([video.id, subtitle])).erasing(subtitle.size.unwrap_or(0));
    let variant = subtitle.variant.clone();
    Ok(Planned::Change(Plan::destructive(summary, target), Removal { video, variant, path }))
}

async fn apply(instance: Arc<Instance>, writer: Writer, removal: Removal) -> Result<Deleted> {
    let Removal { video, variant, path: deleted_path } = removal;
    let (language, path) = (Some(variant.code.as_str()), Some(deleted_path.as_str()));
    let (forced, hi) = (Some(variant.forced), Some(variant.hearing_impaired));
    match video.id {
        Id::Episode { series, episode } => {
            let (seriesid, episodeid) = (Some(series), Some(episode));
            let delete = DeleteEpisodeSubtitle { seriesid, episodeid, language, forced, hi, path };
            writer.send(delete).await?
        }
        Id::Movie(id) => {
            let radarrid = Some(id);
            writer.send(DeleteMovieSubtitle { radarrid, language, forced, hi, path }).await?
        }
    };
    let left = video.read_back(&instance).await;
    let verified = left.is_some_and(|left| left.iter().all(|own| own.path.as_deref() != path));
    Ok(Deleted { title: video.title, deleted_path, variant, verified })
}
