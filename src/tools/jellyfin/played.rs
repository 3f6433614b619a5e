//! `jellyfin.mark_played`, and its undo.
//!
//! A mark also overwrites the play count, the resume point and the date, on everything inside a
//! series or an album. So all four are kept, for each item that the mark changes.

use std::collections::BTreeMap;

use arrstack::jellyfin::types::{BaseItemDto, ItemFilter, UpdateUserItemDataDto};
use arrstack::jellyfin::{ListItems, MarkPlayed, MarkUnplayed, SetUserData};
use serde_json::json;

use super::item::{is_library, label};
use super::items::Items;
use super::names;
use crate::tools::kit::prelude::*;

/// Bounds the audit log's entry, and the requests of an undo.
const MOST_ITEMS: usize = 1000;

pub fn tools() -> Vec<Tool> {
    let undo = Undo::new("mark_played", plan_undo, restore);
    vec![
        Tool::reversible(Service::Jellyfin, "mark_played", plan, apply, undo)
            .describe(
                "Mark a movie, episode, season, series or album as watched or unwatched for one user. \
                 jellyfin.library_search gives the item_id.",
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
    /// Id or name (default the configured or only user)
    user_id: Option<String>,
}

fn yes() -> bool {
    true
}

#[derive(Serialize, JsonSchema)]
struct Marked {
    title: String,
    user_id: String,
    played: bool,
    /// Movies, episodes or tracks. Absent if they could not be read back.
    changed: Option<usize>,
}

#[derive(Clone, Default, PartialEq, Deserialize, Serialize)]
struct State {
    played: bool,
    count: i64,
    ticks: i64,
    last_played: Option<String>,
}

/// By item id.
type States = BTreeMap<String, State>;

/// One item, as one user sees it.
#[derive(Deserialize, Serialize)]
struct Subject {
    item_id: String,
    user_id: String,
    title: String,
    is_folder: bool,
}

#[derive(Deserialize, Serialize)]
struct Snapshot {
    #[serde(flatten)]
    subject: Subject,
    states: States,
}

impl Subject {
    /// Of the item, or of everything playable in it.
    async fn states(&self, instance: &Instance) -> Result<States> {
        let (ids, playable) = (vec![self.item_id.clone()], vec![ItemFilter::IsNotFolder]);
        let list = ListItems {
            ids: (!self.is_folder).then_some(&ids),
            parent_id: self.is_folder.then_some(self.item_id.as_str()),
            filters: Some(&playable),
            limit: Some(MOST_ITEMS as i64),
            ..ListItems::default()
        };
        let found = Items { instance, user: Some(&self.user_id) }.get(list, state).await?;
        if found.total > MOST_ITEMS {
            let problem = format!("holds more than {MOST_ITEMS} items.");
            let hint = "Mark one season or album at a time: jellyfin.browse lists them.";
            return Err(ToolError::invalid("item_id", problem, hint));
        }
        Ok(instance.whole(found.rows)?.into_iter().collect())
    }
}

fn state(item: BaseItemDto) -> Option<(String, State)> {
    let data = item.user_data?;
    let state = State {
        played: data.played?,
        count: data.play_count.unwrap_or_default(),
        ticks: data.playback_position_ticks.unwrap_or_default(),
        last_played: data.last_played_date,
    };
    Some((item.id?, state))
}

async fn plan(instance: Arc<Instance>, mark: Mark) -> Result<Planned<(Snapshot, bool), Marked>> {
    let (user_id, played) = (names::viewer(&instance, mark.user_id).await?, mark.played);
    let user = names::user_name(&instance, &user_id).await?;
    let items = Items { instance: &instance, user: Some(&user_id) };
    let (item_id, item) = items.one(&mark.item_id, &[]).await?;
    if is_library(&item) {
        return Err(ToolError::invalid("item_id", "is a library.", "Mark its titles one by one."));
    }
    let is_folder = item.is_folder == Some(true);
    let subject = Subject { item_id, user_id, title: label(&item), is_folder };
    let states = subject.states(&instance).await?;
    if states.is_empty() {
        let hint = "jellyfin.browse lists seasons, episodes and albums.";
        return Err(ToolError::invalid("item_id", "holds nothing that can be played.", hint));
    }
    let to_change = states.values().filter(|now| now.played != played || now.ticks > 0).count();
    if to_change == 0 {
        let Subject { title, user_id, .. } = subject;
        return Ok(Planned::AlreadyDone(Marked { title, user_id, played, changed: Some(0) }));
    }
    let summary = format!(
        "Mark {} as {} for {}. This changes {}, and clears any resume point.",
        text::quoted(&subject.title),
        if played { "played" } else { "unplayed" },
        text::quoted(&user),
        text::counted(to_change, "item"),
    );
    let plan = Plan::write(summary, Target::new(&json!([subject.item_id, subject.user_id])));
    Ok(Planned::Change(plan.reversible(), (Snapshot { subject, states }, played)))
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    (mut before, played): (Snapshot, bool),
) -> Result<(Marked, Option<Reversal<Snapshot, States>>)> {
    let Subject { item_id, user_id, title, .. } = &before.subject;
    let answer = if played {
        writer.send(MarkPlayed { item_id, user_id: Some(user_id) }).await?
    } else {
        writer.send(MarkUnplayed { item_id, user_id: Some(user_id) }).await?
    };
    let played = answer.played.unwrap_or(played);
    let marked = Marked { title: title.clone(), user_id: user_id.clone(), played, changed: None };
    let Ok(mut after) = before.subject.states(&instance).await else { return Ok((marked, None)) };
    before.states.retain(|id, was| after.get(id).is_some_and(|now| now != was));
    after.retain(|id, _| before.states.contains_key(id));
    let marked = Marked { changed: Some(after.len()), ..marked };
    Ok((marked, (!after.is_empty()).then_some(Reversal { before, after })))
}

/// With how many items are left alone.
type Restoration = (Snapshot, usize);

async fn plan_undo(
    instance: Arc<Instance>,
    Reversal { mut before, after }: Reversal<Snapshot, States>,
) -> Result<Planned<Restoration, Undone>> {
    let now = before.subject.states(&instance).await?;
    before.states.retain(|id, _| now.get(id) == after.get(id));
    if before.states.is_empty() {
        return Err(Undone::too_late("it has been played, marked or removed since."));
    }
    let summary = format!(
        "Restore the earlier play state of {} of {}.",
        text::counted(before.states.len(), "item"),
        text::quoted(&before.subject.title)
    );
    let targets = before.states.keys().map(|id| Target::new(&json!(id))).collect();
    let left_alone = after.len().saturating_sub(before.states.len());
    Ok(Planned::Change(Plan::many(Tier::Write, summary, targets), (before, left_alone)))
}

async fn restore(_: Arc<Instance>, writer: Writer, restoration: Restoration) -> Result<Undone> {
    let (Snapshot { subject, states }, left_alone) = restoration;
    let (user_id, all) = (Some(subject.user_id.as_str()), states.len());
    for (done, (item_id, was)) in states.iter().enumerate() {
        progress(format!("Restoring item {} of {all}", done + 1));
        restore_one(&writer, item_id, user_id, was).await.map_err(|error| ToolError {
            message: format!("{} {done} of {all} were restored before that.", error.message),
            ..error
        })?;
    }
    let mut msg =
        format!("Restored {} of {}.", text::counted(all, "item"), text::quoted(&subject.title));
    if left_alone > 0 {
        msg += &format!(" Left {} alone that changed since.", text::counted(left_alone, "item"));
    }
    // Those two lists are of numbered ids, which Jellyfin's are not.
    Ok(Undone::new(Vec::new(), msg))
}

async fn restore_one(
    writer: &Writer,
    item_id: &str,
    user_id: Option<&str>,
    was: &State,
) -> Result<()> {
    // Only this route can clear the date.
    if was.last_played.is_none() {
        writer.send(MarkUnplayed { item_id, user_id }).await?;
    }
    if *was != State::default() {
        let body = &UpdateUserItemDataDto {
            played: Some(was.played),
            play_count: Some(was.count),
            playback_position_ticks: Some(was.ticks),
            last_played_date: was.last_played.clone(),
        };
        writer.send(SetUserData { item_id, user_id, body }).await?;
    }
    Ok(())
}
