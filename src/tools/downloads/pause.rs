//! Pausing and resuming, each of which undoes the other.

use serde_json::json;

use super::selection::{Selection, comes_true, named, targets};
use super::{Client, Ids, Transfer};
use crate::tools::kit::prelude::*;

pub fn tools<C: Client>() -> Vec<Tool> {
    let (service, key, noun) = (C::SERVICE, C::SERVICE.key(), C::NOUN);
    let undo = |verb: &str| Undo::new(verb, plan_undo::<C>, apply_undo::<C>);
    vec![
        Tool::reversible(service, "pause", plan::<C, true>, apply::<C>, undo("resume"))
            .describe(format!(
                "Pause some or all {noun}s in {service}; nothing is deleted. To only slow them \
                 use {key}.speed_limit."
            ))
            .also("downloads downloading stop halt hold suspend"),
        Tool::reversible(service, "resume", plan::<C, false>, apply::<C>, undo("pause"))
            .describe(format!(
                "Start some or all paused {noun}s in {service} again. For one that has failed use \
                 {key}.retry."
            ))
            .also("downloads downloading unpause continue restart"),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Which {
    download_ids: Option<Vec<String>>,
    /// In place of download_ids
    #[serde(default)]
    everything: bool,
}

#[derive(Deserialize, Serialize)]
struct Switch {
    paused: bool,
    /// `None` for the client's own switch, which leaves each download's as it is.
    download_ids: Option<Vec<String>>,
}

struct Change {
    switch: Switch,
    not_found: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
struct Switched {
    /// How many downloads. Absent where the client as a whole was switched.
    changed: Option<usize>,
    /// The client now shows it so.
    verified: bool,
    not_found: Option<Vec<String>>,
    msg: String,
}

impl Switch {
    fn word(&self) -> &'static str {
        if self.paused { "paused" } else { "running" }
    }

    fn plan<C: Client>(&self, transfers: &[Transfer]) -> Plan {
        let verb = if self.paused { "Pause" } else { "Resume" };
        match self.download_ids {
            None => Plan::write(format!("{verb} the whole queue."), Target::new(&json!("queue"))),
            Some(_) => {
                let summary = format!("{verb} {}.", named::<C>(transfers));
                Plan::many(Tier::Write, summary, targets(transfers))
            }
        }
    }

    /// For those of `transfers` that are the other way, if any are.
    fn over<C: Client>(mut transfers: Vec<Transfer>, paused: bool) -> Option<(Plan, Self)> {
        transfers.retain(|transfer| transfer.is_paused == Some(!paused));
        let ids = unless_empty(transfers.iter().map(|it| it.id.clone()).collect())?;
        let switch = Self { paused, download_ids: Some(ids) };
        Some((switch.plan::<C>(&transfers), switch))
    }

    fn over_client<C: Client>(is_paused: bool, paused: bool) -> Option<(Plan, Self)> {
        let switch = Self { paused, download_ids: None };
        (is_paused != paused).then(|| (switch.plan::<C>(&[]), switch))
    }

    /// Says whether it was seen to have worked.
    async fn throw<C: Client>(&self, instance: &Instance, writer: &Writer) -> Result<bool> {
        let wanted = Some(self.paused);
        let Some(ids) = &self.download_ids else {
            C::set_all_paused(writer, self.paused).await?;
            return Ok(C::status(instance).await.is_ok_and(|status| status.paused == wanted));
        };
        let ids = Ids::new(ids)?;
        C::set_paused(instance, writer, &ids, self.paused).await?;
        let is_done = |now: &[Transfer]| now.iter().all(|it| it.is_paused != Some(!self.paused));
        Ok(comes_true::<C>(instance, &ids, is_done).await.unwrap_or(false))
    }
}

async fn plan<C: Client, const PAUSED: bool>(
    instance: Arc<Instance>,
    which: Which,
) -> Result<Planned<Change, Switched>> {
    let (planned, not_found) = match (which.download_ids, which.everything) {
        (Some(ids), false) => {
            let Selection { found, not_found } = Selection::of::<C>(&instance, &ids).await?;
            (Switch::over::<C>(found, PAUSED), not_found)
        }
        (None, true) => match C::status(&instance).await?.paused {
            Some(is_paused) => (Switch::over_client::<C>(is_paused, PAUSED), None),
            None => {
                let all = instance.whole(C::transfers(&instance).await?)?;
                (Switch::over::<C>(all, PAUSED), None)
            }
        },
        (None, false) | (Some(_), true) => {
            let hint = format!("Give ids from {}.downloads, or everything=true.", C::SERVICE.key());
            let problem = "or `everything` is needed, and not both.";
            return Err(ToolError::invalid("download_ids", problem, hint));
        }
    };
    Ok(match planned {
        Some((plan, switch)) => Planned::Change(plan.reversible(), Change { switch, not_found }),
        None => {
            let state = if PAUSED { "running" } else { "paused" };
            let msg =
                format!("Nothing to do: it is not {state}.{}", hold::<C>(&instance, PAUSED).await);
            Planned::AlreadyDone(Switched { changed: Some(0), verified: true, not_found, msg })
        }
    })
}

async fn apply<C: Client>(
    instance: Arc<Instance>,
    writer: Writer,
    Change { switch, not_found }: Change,
) -> Result<(Switched, Option<Reversal<Switch>>)> {
    let verified = switch.throw::<C>(&instance, &writer).await?;
    let msg = if verified {
        format!("Now {}.{}", switch.word(), hold::<C>(&instance, switch.paused).await)
    } else {
        format!("It was accepted, and does not show as {} yet.", switch.word())
    };
    let changed = switch.download_ids.as_ref().map(Vec::len);
    let before = Switch { paused: !switch.paused, download_ids: switch.download_ids.clone() };
    Ok((Switched { changed, verified, not_found, msg }, Some(Reversal { before, after: switch })))
}

/// A download that is resumed still waits while the client as a whole is paused.
async fn hold<C: Client>(instance: &Instance, pausing: bool) -> &'static str {
    if !pausing && C::status(instance).await.is_ok_and(|status| status.paused == Some(true)) {
        " The whole queue is still paused: resume with everything=true."
    } else {
        ""
    }
}

async fn plan_undo<C: Client>(
    instance: Arc<Instance>,
    Reversal { before, .. }: Reversal<Switch>,
) -> Result<Planned<Switch, Undone>> {
    let planned = match &before.download_ids {
        Some(ids) => Switch::over::<C>(C::find(&instance, &Ids::new(ids)?).await?, before.paused),
        None => {
            let is_paused = C::status(&instance).await?.paused;
            is_paused.and_then(|is_paused| Switch::over_client::<C>(is_paused, before.paused))
        }
    };
    let too_late = || Undone::too_late(&format!("it is {} again, or gone.", before.word()));
    planned.map(|(plan, switch)| Planned::Change(plan, switch)).ok_or_else(too_late)
}

async fn apply_undo<C: Client>(
    instance: Arc<Instance>,
    writer: Writer,
    switch: Switch,
) -> Result<Undone> {
    let seen = if switch.throw::<C>(&instance, &writer).await? { "is" } else { "was told to be" };
    let msg = format!("It {seen} {} again.", switch.word());
    Ok(Undone::new(Vec::new(), msg))
}
