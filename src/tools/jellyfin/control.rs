//! `jellyfin.playback_control`

use arrstack::jellyfin::types::{PlaystateCommand, SessionInfoDto};
use arrstack::jellyfin::{ControlPlayback, ListSessions};
use serde_json::json;

use super::item::{TICKS_PER_SECOND, label, seconds};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write(Service::Jellyfin, "playback_control", plan, apply)
            .not_idempotent()
            .describe(
                "Pause, resume, stop, skip or seek what a device is playing. jellyfin.now_playing shows \
                 the sessions.",
            )
            .also("remote tv unpause kill end stream rewind fast forward jump next track"),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Control {
    /// Or the name of the device or its user
    session_id: String,
    command: Command,
    /// Where to seek to
    position_seconds: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Command {
    Pause,
    Resume,
    Stop,
    Next,
    Previous,
    Seek,
}

impl Command {
    /// With the verb for a summary.
    fn spelt(self) -> (PlaystateCommand, &'static str) {
        match self {
            Self::Pause => (PlaystateCommand::Pause, "Pause"),
            Self::Resume => (PlaystateCommand::Unpause, "Resume"),
            Self::Stop => (PlaystateCommand::Stop, "Stop"),
            Self::Next => (PlaystateCommand::NextTrack, "Skip to what follows"),
            Self::Previous => (PlaystateCommand::PreviousTrack, "Go back to what precedes"),
            Self::Seek => (PlaystateCommand::Seek, "Seek in"),
        }
    }
}

#[derive(Clone, Serialize, JsonSchema)]
struct Session {
    session_id: String,
    user: Option<String>,
    device: Option<String>,
    title: String,
}

struct Playing {
    session: Session,
    item_id: Option<String>,
    runtime_seconds: Option<i64>,
    paused: bool,
    obeys: bool,
}

#[derive(Serialize, JsonSchema)]
struct Sent {
    /// False if it was in that state already. The device does not say whether it obeyed.
    sent: bool,
    #[serde(flatten)]
    session: Session,
}

async fn plan(
    instance: Arc<Instance>,
    control: Control,
) -> Result<Planned<(Control, Session), Sent>> {
    let Control { command, position_seconds, .. } = control;
    if (command == Command::Seek) != position_seconds.is_some() {
        let hint = "Give both or neither.";
        return Err(ToolError::invalid("position_seconds", "goes with the command seek.", hint));
    }
    let Playing { session, item_id, runtime_seconds, paused, obeys } =
        playing(&instance, &control.session_id).await?;
    if let Some((at, end)) = position_seconds.zip(runtime_seconds)
        && i64::from(at) > end
    {
        let hint = format!("It lasts {end} seconds.");
        return Err(ToolError::invalid("position_seconds", "is past the end.", hint));
    }
    if command == if paused { Command::Pause } else { Command::Resume } {
        return Ok(Planned::AlreadyDone(Sent { sent: false, session }));
    }
    // Jellyfin would answer 204 all the same.
    if !obeys {
        let problem = "is a device that takes no remote commands.";
        return Err(ToolError::invalid("session_id", problem, "Use the device itself."));
    }
    let quoted = |name: &Option<String>| text::quoted(name.as_deref().unwrap_or("unknown"));
    let summary = format!(
        "{} {}, which {} is playing on {}.",
        command.spelt().1,
        text::quoted(&session.title),
        quoted(&session.user),
        quoted(&session.device)
    );
    let target = Target::new(&json!([session.session_id, item_id]));
    Ok(Planned::Change(Plan::write(summary, target), (control, session)))
}

async fn apply(_: Arc<Instance>, writer: Writer, change: (Control, Session)) -> Result<Sent> {
    let (Control { command, position_seconds, .. }, session) = change;
    let control = ControlPlayback {
        session_id: &session.session_id,
        command: command.spelt().0,
        seek_position_ticks: position_seconds.map(|at| i64::from(at) * TICKS_PER_SECOND),
    };
    writer.send(control).await?;
    Ok(Sent { sent: true, session })
}

/// The one playing session that `given` names.
async fn playing(instance: &Instance, given: &str) -> Result<Playing> {
    let sessions = instance.list(ListSessions, |found| found.id.is_some().then_some(found)).await?;
    let given = given.to_lowercase();
    let is_named = |Playing { session, .. }: &Playing| {
        let mut names = session.device.iter().chain(&session.user).chain([&session.session_id]);
        names.any(|name| name.to_lowercase() == given)
    };
    let (mut named, others): (Vec<_>, Vec<_>) =
        instance.whole(sessions)?.into_iter().filter_map(Playing::new).partition(is_named);
    let (code, message, candidates) = match named.len() {
        1 => return Ok(named.swap_remove(0)),
        0 => (Code::NotFound, "Nothing is playing there.", others),
        _ => (Code::Ambiguous, "Several sessions have that name.", named),
    };
    Err(ToolError::new(code, message, "Give a session_id from jellyfin.now_playing.")
        .about("session_id")
        .choose_from(candidates.iter().map(|playing| json!(playing.session))))
}

impl Playing {
    fn new(found: SessionInfoDto) -> Option<Self> {
        let item = found.now_playing_item?;
        Some(Self {
            session: Session {
                session_id: found.id?,
                user: found.user_name,
                device: found.device_name,
                title: label(&item),
            },
            item_id: item.id,
            runtime_seconds: seconds(item.run_time_ticks),
            paused: found.play_state.and_then(|state| state.is_paused) == Some(true),
            obeys: found.supports_remote_control != Some(false),
        })
    }
}
