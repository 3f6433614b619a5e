//! Who has an account, and who is playing something.

use arrstack::jellyfin::types::{SessionInfoDto, UserDto};
use arrstack::jellyfin::{ListSessions, ListUsers};

use super::item::{row, seconds};
use crate::tools::kit::prelude::*;
use crate::tools::media_server::Item;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Jellyfin, "now_playing", now_playing).also("watching streaming sessions transcoding").describe(
            "Who is playing what right now, how far along, and why it transcodes. For accounts use \
             jellyfin.users_list.",
        ),
        Tool::read(Service::Jellyfin, "users_list", users).also("accounts people logins").describe(
            "Jellyfin's accounts, with user_id and last login. For who is watching use \
             jellyfin.now_playing.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Filter {
    /// Default false
    #[serde(default)]
    include_disabled: bool,
    /// Those not on the login screen (default true)
    include_hidden: Option<bool>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct User {
    user_id: String,
    name: String,
    is_admin: bool,
    is_disabled: bool,
    is_hidden: bool,
    last_login: Option<String>,
    last_activity: Option<String>,
}

async fn users(instance: Arc<Instance>, filter: Filter) -> Result<List<User>> {
    // Jellyfin hides every new account from the login screen, so leaving those out by default
    // would leave out most households whole.
    let include_hidden = filter.include_hidden.unwrap_or(true);
    let mut users = instance.list(ListUsers, user).await?;
    users.rows.retain(|user| {
        (filter.include_disabled || !user.is_disabled) && (include_hidden || !user.is_hidden)
    });
    Ok(filter.page.of(users))
}

fn user(user: UserDto) -> Option<User> {
    let policy = user.policy.unwrap_or_default();
    let time = |text| instant(&text).map(|time| time.to_string());
    Some(User {
        user_id: user.id?,
        name: user.name?,
        is_admin: policy.is_administrator == Some(true),
        is_disabled: policy.is_disabled == Some(true),
        is_hidden: policy.is_hidden == Some(true),
        last_login: time(user.last_login_date),
        last_activity: time(user.last_activity_date),
    })
}

#[derive(Serialize, JsonSchema)]
struct Playback {
    user: Option<String>,
    user_id: Option<String>,
    #[serde(flatten)]
    item: Item,
    position_seconds: Option<i64>,
    progress_pct: Option<f64>,
    paused: bool,
    play_method: Option<String>,
    transcode_reasons: Option<Vec<String>>,
    client: Option<String>,
    device: Option<String>,
    session_id: Option<String>,
}

async fn now_playing(instance: Arc<Instance>, page: Page) -> Result<List<Playback>> {
    let mut sessions =
        instance.list(ListSessions, |session| session.id.is_some().then_some(session)).await?;
    sessions.rows.retain(|session| session.now_playing_item.is_some());
    Ok(page.of(sessions.convert(playback)))
}

fn playback(session: SessionInfoDto) -> Option<Playback> {
    let item = row(session.now_playing_item?)?;
    let state = session.play_state.unwrap_or_default();
    let position_seconds = seconds(state.position_ticks);
    let reasons = session
        .transcoding_info
        .map(|info| info.transcode_reasons)
        .filter(|reasons| !reasons.is_empty());
    Some(Playback {
        user: session.user_name,
        user_id: session.user_id,
        progress_pct: position_seconds
            .zip(item.runtime_seconds)
            .and_then(|(at, of)| percent_of(at as f64, of as f64)),
        item,
        position_seconds,
        paused: state.is_paused == Some(true),
        play_method: state.play_method.map(|method| method.to_string()),
        transcode_reasons: reasons.map(|reasons| reasons.iter().map(ToString::to_string).collect()),
        client: session.client,
        device: session.device_name,
        session_id: session.id,
    })
}
