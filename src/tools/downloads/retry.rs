//! Giving a download that went wrong another try.

use super::selection::{Selection, comes_true, named, targets};
use super::{Client, State, Transfer};
use crate::tools::kit::prelude::*;

pub fn tools<C: Client>() -> Vec<Tool> {
    let (service, key, (_, effect)) = (C::SERVICE, C::SERVICE.key(), C::RETRIES);
    vec![
        Tool::write(service, "retry", plan::<C>, apply::<C>)
            .describe(format!(
                "Try the same {} again in {service}. {effect} {key}.history lists those that failed. \
                 To get another release instead use stack.repair.",
                C::NOUN
            ))
            .also("failed errored download again requeue recheck reannounce")
            .not_idempotent()
            .open_world(),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Which {
    download_ids: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Retried {
    /// As they are now: SABnzbd gives a job a new id.
    download_ids: Vec<String>,
    /// The client lists them all, and none as failed. They may yet fail again.
    verified: bool,
    /// Those that had nothing to retry.
    left_alone: Option<Vec<String>>,
    not_found: Option<Vec<String>>,
}

struct Change {
    selection: Selection,
    left_alone: Option<Vec<String>>,
}

async fn plan<C: Client>(
    instance: Arc<Instance>,
    which: Which,
) -> Result<Planned<Change, Retried>> {
    let (states, effect) = C::RETRIES;
    let mut selection = Selection::of::<C>(&instance, &which.download_ids).await?;
    let healthy = selection.found.extract_if(.., |it| !states.contains(&it.status));
    let left_alone = unless_empty(healthy.map(|it| it.id).collect());
    if selection.found.is_empty() {
        let hint = format!(
            "{0}.history with failed_only lists what has failed. For what is paused use {0}.resume.",
            C::SERVICE.key()
        );
        return Err(ToolError::invalid("download_ids", "names nothing that can be retried.", hint));
    }
    let summary = format!("Retry {}. {effect}", named::<C>(&selection.found));
    let plan = Plan::many(Tier::Write, summary, targets(&selection.found));
    Ok(Planned::Change(plan, Change { selection, left_alone }))
}

async fn apply<C: Client>(
    instance: Arc<Instance>,
    writer: Writer,
    change: Change,
) -> Result<Retried> {
    let Change { selection: Selection { found, not_found }, left_alone } = change;
    let ids = C::retry(&instance, &writer, &found).await?;
    let is_done = |now: &[Transfer]| {
        now.len() == found.len() && now.iter().all(|it| it.status != State::Failed)
    };
    let verified = comes_true::<C>(&instance, &ids, is_done).await.unwrap_or(false);
    let download_ids = ids.iter().map(String::from).collect();
    Ok(Retried { download_ids, verified, left_alone, not_found })
}
