//! Monitoring the parts of titles, episodes, albums or books, by their ids.
//!
//! Only the parts that differ are written, so an undo that flips those back leaves every part with
//! its own earlier value.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;
use serde_json::json;

use super::Library;
use crate::tools::kit::prelude::*;

const MOST_NAMED: usize = 25;

/// The arguments of one app's tool, and how that app reaches its parts.
pub trait Parts: DeserializeOwned + Serialize + JsonSchema + Send + Sync + 'static {
    type App: Library;
    /// `episode` or `album`.
    const NOUN: &str;
    /// The tool that gives their ids.
    const LISTED_BY: &str;

    fn asked(self) -> Switch;
    fn one(
        instance: &Instance,
        id: i64,
    ) -> impl Future<Output = Result<Option<(Part, Owner)>>> + Send;
    fn of_title(instance: &Instance, id: i64) -> impl Future<Output = Result<Rows<Part>>> + Send;
    /// Gives the parts as they are afterwards.
    fn send(writer: &Writer, switch: &Switch) -> impl Future<Output = Result<Rows<Part>>> + Send;
}

pub struct Part {
    pub id: i64,
    pub name: String,
    pub monitored: bool,
}

/// The series or artist.
#[derive(Clone)]
pub struct Owner {
    pub id: i64,
    pub name: String,
    pub monitored: bool,
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Switch {
    pub ids: Vec<i64>,
    pub monitored: bool,
}

impl Switch {
    pub fn opposite(&self) -> Self {
        Self { ids: self.ids.clone(), monitored: !self.monitored }
    }

    pub fn verb(&self) -> &'static str {
        if self.monitored { "Monitor" } else { "Stop monitoring" }
    }
}

pub fn tool<P: Parts>(verb: &str) -> Tool {
    Tool::reversible(P::App::SERVICE, verb, plan::<P>, apply::<P>, flip_back::<P>(verb))
}

/// The undo of any change that left a part monitored, or not. It counts against `verb`'s cap.
pub fn flip_back<P: Parts>(verb: &str) -> Undo<Reversal<Switch>> {
    Undo::new(verb, plan_undo::<P>, undo::<P>)
}

/// Sends the switch. Gives the part of it that the app's answer bears out, and the other ids.
pub async fn flip<P: Parts>(
    instance: &Instance,
    writer: &Writer,
    switch: &Switch,
) -> Result<(Switch, Vec<i64>)> {
    let answer = P::send(writer, switch).await;
    // The index counts what is wanted, which follows from these flags.
    instance.titles.forget().await;
    let parts = answer?.rows;
    let took =
        |id: &i64| parts.iter().any(|part| part.id == *id && part.monitored == switch.monitored);
    let (ids, failed): (Vec<_>, Vec<_>) = switch.ids.iter().copied().partition(took);
    if ids.is_empty() {
        let message =
            format!("{} accepted the change, but its answer does not show it.", instance.source);
        return Err(ToolError::new(
            Code::OutcomeUnknown,
            message,
            format!("Check with {}.", P::LISTED_BY),
        ));
    }
    Ok((Switch { ids, monitored: switch.monitored }, failed))
}

/// How things stand with the ids of a switch.
#[derive(Default)]
struct Survey {
    differing: Vec<(Part, Owner)>,
    alike: Vec<i64>,
    not_found: Vec<i64>,
    unmonitored_owners: BTreeSet<String>,
}

impl Survey {
    /// Goes title by title, since the apps answer a list of ids with 500 if one is unknown.
    async fn of<P: Parts>(instance: &Instance, switch: &Switch) -> Result<Self> {
        let mut pending = BTreeSet::from_iter(switch.ids.iter().copied());
        let (mut found, mut survey) = (BTreeMap::new(), Self::default());
        while let Some(id) = pending.pop_first() {
            let Some((part, owner)) = P::one(instance, id).await? else {
                survey.not_found.push(id);
                continue;
            };
            if !pending.is_empty() {
                let siblings = P::of_title(instance, owner.id).await?.rows.into_iter();
                let wanted = siblings.filter(|sibling| pending.remove(&sibling.id));
                found.extend(wanted.map(|sibling| (sibling.id, (sibling, owner.clone()))));
            }
            found.insert(id, (part, owner));
        }
        for (id, (part, owner)) in found {
            if !owner.monitored {
                survey.unmonitored_owners.insert(text::quoted(&owner.name));
            }
            if part.monitored == switch.monitored {
                survey.alike.push(id);
            } else {
                survey.differing.push((part, owner));
            }
        }
        Ok(survey)
    }

    /// The plan to bring the differing parts to `monitored`, and the switch that does it.
    fn plan<P: Parts>(&self, monitored: bool) -> (Plan, Switch) {
        let switch =
            Switch { ids: self.differing.iter().map(|(part, _)| part.id).collect(), monitored };
        let name =
            |(part, owner): &(Part, Owner)| text::quoted(&format!("{}: {}", owner.name, part.name));
        let mut names: Vec<_> = self.differing.iter().take(MOST_NAMED).map(name).collect();
        let rest = switch.ids.len().saturating_sub(MOST_NAMED);
        names.extend((rest > 0).then(|| format!("and {rest} more")));
        let count = text::counted(switch.ids.len(), P::NOUN);
        let summary = format!("{} {count}: {}.", switch.verb(), names.join(", "));
        let targets =
            self.differing.iter().map(|(part, owner)| Target::new(&json!([owner.id, part.id])));
        (Plan::many(Tier::Write, summary, targets.collect()), switch)
    }
}

#[derive(Serialize, JsonSchema)]
struct Switched {
    monitored: bool,
    changed: Vec<i64>,
    /// They were that way already.
    unchanged: Option<Vec<i64>>,
    not_found: Option<Vec<i64>>,
    /// Sent, and not changed.
    failed: Option<Vec<i64>>,
    warning: Option<String>,
}

pub fn if_any(ids: Vec<i64>) -> Option<Vec<i64>> {
    Some(ids).filter(|ids| !ids.is_empty())
}

/// For parts that are monitored in vain. `names` are quoted.
pub fn unmonitored_warning<L: Library>(names: &str) -> String {
    format!(
        "Nothing is fetched automatically while the {} itself is unmonitored: {names}.",
        L::NOUN
    )
}

async fn plan<P: Parts>(
    instance: Arc<Instance>,
    arguments: P,
) -> Result<Planned<(Switch, Switched), Switched>> {
    let asked = arguments.asked();
    let survey = Survey::of::<P>(&instance, &asked).await?;
    if survey.differing.is_empty() && survey.alike.is_empty() {
        let message = format!("{} has no {} with any of those ids.", instance.source, P::NOUN);
        let hint = format!("{} gives the {}_id.", P::LISTED_BY, P::NOUN);
        return Err(ToolError::new(Code::NotFound, message, hint));
    }
    let (plan, switch) = survey.plan::<P>(asked.monitored);
    let in_vain = asked.monitored && !survey.unmonitored_owners.is_empty();
    let owners = Vec::from_iter(survey.unmonitored_owners).join(", ");
    let result = Switched {
        monitored: asked.monitored,
        changed: Vec::new(),
        unchanged: if_any(survey.alike),
        not_found: if_any(survey.not_found),
        failed: None,
        warning: in_vain.then(|| unmonitored_warning::<P::App>(&owners)),
    };
    Ok(if switch.ids.is_empty() {
        Planned::AlreadyDone(result)
    } else {
        Planned::Change(plan.reversible(), (switch, result))
    })
}

async fn apply<P: Parts>(
    instance: Arc<Instance>,
    writer: Writer,
    (switch, result): (Switch, Switched),
) -> Result<(Switched, Option<Reversal<Switch>>)> {
    let (after, failed) = flip::<P>(&instance, &writer, &switch).await?;
    let result = Switched { changed: after.ids.clone(), failed: if_any(failed), ..result };
    Ok((result, Some(Reversal { before: after.opposite(), after })))
}

pub fn refusals(ids: Vec<i64>, reason: &str) -> impl Iterator<Item = Refused> {
    ids.into_iter().map(move |id| Refused { id, reason: reason.to_owned() })
}

async fn plan_undo<P: Parts>(
    instance: Arc<Instance>,
    Reversal { before, .. }: Reversal<Switch>,
) -> Result<Planned<(Switch, Vec<Refused>), Undone>> {
    let survey = Survey::of::<P>(&instance, &before).await?;
    if survey.differing.is_empty() {
        return Err(Undone::too_late(&format!("each {} has changed since, or is gone.", P::NOUN)));
    }
    let (plan, switch) = survey.plan::<P>(before.monitored);
    let changed = refusals(survey.alike, "Its monitoring has changed since.");
    let gone = refusals(survey.not_found, "It is no longer in the library.");
    Ok(Planned::Change(plan, (switch, changed.chain(gone).collect())))
}

async fn undo<P: Parts>(
    instance: Arc<Instance>,
    writer: Writer,
    (switch, mut refused): (Switch, Vec<Refused>),
) -> Result<Undone> {
    let (done, failed) = flip::<P>(&instance, &writer, &switch).await?;
    refused.extend(refusals(failed, "The app did not take the change."));
    let msg = format!("Restored the monitoring of {}.", text::counted(done.ids.len(), P::NOUN));
    Ok(Undone { refused, ..Undone::new(done.ids, msg) })
}
