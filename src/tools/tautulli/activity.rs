//! `tautulli.activity`

use arrstack::tautulli::GetActivity;
use arrstack::tautulli::types::Session;

use super::history::Subject;
use super::reply::ask;
use super::system::lost_plex;
use crate::tools::kit::prelude::*;
use crate::tools::plex::names::without_address;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Tautulli, "activity", activity)
            .describe(
                "Plex's streams right now, with their bandwidth and whether they are transcoded. For \
                 past plays use tautulli.history.",
            )
            .also("now playing watching streaming sessions bandwidth remote"),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Stream {
    user: Option<String>,
    user_id: Option<i64>,
    #[serde(flatten)]
    subject: Subject,
    /// playing, paused or buffering.
    state: Option<String>,
    progress_pct: Option<i64>,
    /// direct play, copy or transcode.
    play_method: Option<String>,
    resolution: Option<String>,
    bandwidth_kbps: Option<i64>,
    /// lan, wan or cellular.
    network: Option<String>,
    client: Option<String>,
    device: Option<String>,
}

async fn activity(instance: Arc<Instance>, page: Page) -> Result<List<Stream>> {
    let activity = ask(&instance, GetActivity).await?;
    // Without Plex the answer is a success with nothing in it, not even a count of zero.
    let count = activity.stream_count.ok_or_else(|| lost_plex(&instance))?;
    if count != "0" && activity.sessions.is_empty() {
        return Err(instance.unreadable("a list of streams"));
    }
    Ok(page.of(Vec::from_iter(activity.sessions.into_iter().map(stream))))
}

fn stream(session: Session) -> Stream {
    let number = |text: Option<String>| text?.parse().ok();
    let subject = Subject {
        item_id: present(session.rating_key),
        year: number(session.year),
        ..Subject::new(
            session.media_type,
            session.title,
            session.grandparent_title,
            number(session.parent_media_index).zip(number(session.media_index)),
        )
    };
    Stream {
        user: without_address(session.friendly_name),
        user_id: session.user_id,
        subject,
        state: present(session.state),
        progress_pct: number(session.progress_percent),
        play_method: present(session.transcode_decision),
        resolution: present(session.stream_video_full_resolution),
        bandwidth_kbps: number(session.bandwidth),
        network: present(session.location),
        client: present(session.product),
        device: without_address(session.player),
    }
}
