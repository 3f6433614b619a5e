//! `plex.mark_played`. It has no undo, since Plex cannot be given a count or a date back.

use arrstack::plex::types::Metadata;
use arrstack::plex::{ListChildren, ListLeaves, MarkPlayed, MarkUnplayed};
use serde_json::json;

use super::item::{kind_of, label};
use super::libraries::{self, WHERE_IDS_ARE};
use crate::tools::kit::prelude::*;
use crate::tools::media_server::Kind;

const LIBRARY_PROVIDER: Option<&str> = Some("com.plexapp.plugins.library");

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write(Service::Plex, "mark_played", plan, apply)
            .describe(
                "Mark a movie, episode, season, series or album as watched or unwatched for the Plex \
                 token's own user. plex.library_search gives the item_id.",
            )
            .also("seen unseen unplayed finished already tick off reset progress"),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Mark {
    item_id: String,
    /// Default true
    #[serde(default = "yes")]
    played: bool,
}

fn yes() -> bool {
    true
}

#[derive(Serialize, JsonSchema)]
struct Marked {
    title: String,
    played: bool,
    /// Movies, episodes or tracks. Absent if they could not be read back.
    changed: Option<usize>,
}

struct Change {
    mark: Mark,
    kind: Kind,
    title: String,
    to_change: usize,
}

/// How many of the things that can be played in the item are not yet as `mark` leaves them.
async fn unmarked(instance: &Instance, mark: &Mark, kind: Kind) -> Result<usize> {
    let key = &mark.item_id;
    let playable = match kind {
        Kind::Series => libraries::get(instance, ListLeaves { key }, Some).await?.rows,
        Kind::Season | Kind::MusicAlbum => {
            libraries::get(instance, ListChildren { key }, Some).await?.rows
        }
        _ => Vec::from_iter(libraries::one(instance, key).await?).into(),
    };
    let differs = |item: &&Metadata| {
        (amount(item.view_count) > 0) != mark.played || amount(item.view_offset) > 0
    };
    Ok(instance.whole(playable)?.iter().filter(differs).count())
}

async fn plan(instance: Arc<Instance>, mark: Mark) -> Result<Planned<Change, Marked>> {
    let item = libraries::one(&instance, &mark.item_id).await?.ok_or_else(|| {
        ToolError::new(Code::NotFound, "Plex has no item with that id.", WHERE_IDS_ARE)
            .about("item_id")
    })?;
    let kind = kind_of(&item).filter(|kind| !matches!(kind, Kind::MusicArtist | Kind::BoxSet));
    let kind = kind.ok_or_else(|| {
        let problem = "is no movie, episode, season, series, album or track.";
        ToolError::invalid("item_id", problem, "Mark its titles one by one.")
    })?;
    let (title, played) = (label(&item), mark.played);
    let to_change = unmarked(&instance, &mark, kind).await?;
    if to_change == 0 {
        return Ok(Planned::AlreadyDone(Marked { title, played, changed: Some(0) }));
    }
    let summary = format!(
        "Mark {} as {} for the token's own user. This changes {}, and loses any resume point{}.",
        text::quoted(&title),
        if played { "played" } else { "unplayed" },
        text::counted(to_change, "item"),
        if played { "" } else { " and play count" },
    );
    let plan = Plan::write(summary, Target::new(&json!([mark.item_id, item.guid])));
    Ok(Planned::Change(plan, Change { mark, kind, title, to_change }))
}

async fn apply(instance: Arc<Instance>, writer: Writer, change: Change) -> Result<Marked> {
    let Change { mark, kind, title, to_change } = change;
    let (key, identifier) = (Some(mark.item_id.as_str()), LIBRARY_PROVIDER);
    if mark.played {
        writer.send(MarkPlayed { key, identifier }).await?;
    } else {
        writer.send(MarkUnplayed { key, identifier }).await?;
    }
    let left = unmarked(&instance, &mark, kind).await.ok();
    let changed = left.map(|left| to_change.saturating_sub(left));
    if changed == Some(0) {
        let message = format!("Plex accepted the mark, and {} is unchanged.", text::quoted(&title));
        let hint = "Check with plex.library_search, and look in Plex's log.";
        return Err(ToolError::new(Code::UpstreamUnexpected, message, hint));
    }
    Ok(Marked { title, played: mark.played, changed })
}
