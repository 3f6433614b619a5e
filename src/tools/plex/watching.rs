//! What is playing, and where the token's own user left off.

use arrstack::plex::types::{Metadata, TranscodeSession};
use arrstack::plex::{ListOnDeck, ListSessions};

use super::item::{progress_pct, row, seconds};
use super::libraries;
use super::names::without_address;
use crate::tools::kit::prelude::*;
use crate::tools::media_server::{Item, PlayState};

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Plex, "now_playing", now_playing)
            .describe(
                "Who is playing what on Plex right now, how far along, and what is transcoded. For \
                 past plays use tautulli.history.",
            )
            .also("watching streaming sessions transcoding"),
        Tool::read(Service::Plex, "continue_watching", on_deck)
            .describe(
                "What the Plex token's own user left part-way, and the next episode of their \
                 series. For other users use tautulli.history.",
            )
            .also("on deck resume left off halfway in progress unfinished next up"),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Playback {
    user: Option<String>,
    #[serde(flatten)]
    item: Item,
    position_seconds: Option<i64>,
    progress_pct: Option<f64>,
    paused: bool,
    /// DirectPlay, DirectStream or Transcode.
    play_method: &'static str,
    /// Of video, audio and subtitles, those that are converted.
    transcodes: Option<Vec<&'static str>>,
    client: Option<String>,
    device: Option<String>,
    /// On the server's own network.
    is_local: Option<bool>,
}

async fn now_playing(instance: Arc<Instance>, page: Page) -> Result<List<Playback>> {
    Ok(page.of(libraries::get(&instance, ListSessions, playback).await?.rows))
}

fn playback(mut session: Metadata) -> Option<Playback> {
    let player = session.player.take().unwrap_or_default();
    let transcodes = session.transcode_session.as_ref().map(converted_streams);
    // Live television is in no library.
    session.rating_key.get_or_insert_default();
    Some(Playback {
        user: without_address(session.user.take().and_then(|user| user.title)),
        position_seconds: seconds(session.view_offset),
        progress_pct: progress_pct(&session),
        // It would pass for that of the user who is playing.
        item: Item { play_state: PlayState::default(), ..row(session)? },
        paused: player.state.as_deref() == Some("paused"),
        play_method: match transcodes.as_deref() {
            None => "DirectPlay",
            Some([]) => "DirectStream",
            Some(_) => "Transcode",
        },
        transcodes: transcodes.and_then(unless_empty),
        client: player.product,
        device: without_address(player.title),
        is_local: player.local,
    })
}

fn converted_streams(session: &TranscodeSession) -> Vec<&'static str> {
    let streams = [
        ("video", &session.video_decision),
        ("audio", &session.audio_decision),
        ("subtitles", &session.subtitle_decision),
    ];
    let converted = streams
        .into_iter()
        .filter(|(_, decision)| matches!(decision.as_deref(), Some("transcode" | "burn")));
    converted.map(|(stream, _)| stream).collect()
}

#[derive(Serialize, JsonSchema)]
struct OnDeck {
    #[serde(flatten)]
    item: Item,
    /// Absent for an episode that is not begun.
    position_seconds: Option<i64>,
}

async fn on_deck(instance: Arc<Instance>, page: Page) -> Result<List<OnDeck>> {
    let items = libraries::get(&instance, ListOnDeck { include_guids: Some(1) }, |item| {
        Some(OnDeck { position_seconds: seconds(item.view_offset), item: row(item)? })
    });
    Ok(page.of(items.await?.rows))
}
