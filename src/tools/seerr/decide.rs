//! Approving and declining.
//!
//! Seerr sets the new state whatever the old one was: it would download a completed request again,
//! and call one declined while it downloads. So the old state is checked here.

use arrstack::seerr::{ApproveRequest, DeclineRequest, RetryRequest};

use super::WishStatus::{Approved, Completed, Declined, Failed, Pending, Unknown};
use super::requests::Row;
use super::selection::{self, Chosen, Ids};
use super::{Wish, wishes, writing};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write(Service::Seerr, "request_approve", plan_approval, apply)
            .also("overseerr jellyseerr accept allow grant pending")
            .describe(
                "Approve requests, which starts their download, or retry failed ones. \
                 seerr.requests gives the ids.",
            ),
        Tool::write(Service::Seerr, "request_decline", plan_refusal, apply)
            .also("overseerr jellyseerr deny refuse reject pending")
            .describe(
                "Decline pending or failed requests; whoever asked is told. To remove one without \
                 a word use seerr.request_delete.",
            ),
    ]
}

#[derive(Clone, Copy, PartialEq)]
enum Decision {
    Approve,
    Decline,
}

struct Change {
    decision: Decision,
    due: Vec<Chosen>,
    unchanged: Vec<Row>,
}

#[derive(Serialize, JsonSchema)]
struct Decided {
    changed: Vec<Row>,
    /// Those that were so already.
    unchanged: Vec<Row>,
    /// Read back, each has the state that was asked for.
    verified: bool,
}

async fn plan_approval(instance: Arc<Instance>, ids: Ids) -> Result<Planned<Change, Decided>> {
    plan(Decision::Approve, ids.read(&instance).await?)
}

async fn plan_refusal(instance: Arc<Instance>, ids: Ids) -> Result<Planned<Change, Decided>> {
    plan(Decision::Decline, ids.read(&instance).await?)
}

impl Decision {
    /// Whether it would change anything.
    fn is_due(self, wish: &Wish) -> Result<bool> {
        match (self, wish.status) {
            (_, Pending | Failed) | (Self::Approve, Declined) => Ok(true),
            (Self::Approve, Approved | Completed) | (Self::Decline, Declined) => Ok(false),
            (Self::Decline, Approved | Completed) | (_, Unknown) => {
                let (id, status) = (wish.request_id, wish.status.name());
                let problem = format!("has {id}, which is {status} and past deciding.");
                let hint = "Leave it out. What was sent on is stopped with radarr.movie_edit or \
                            sonarr.season_monitor.";
                Err(ToolError::invalid("request_ids", problem, hint))
            }
        }
    }

    fn holds_for(self, wish: &Wish) -> bool {
        matches!(self.is_due(wish), Ok(false))
    }
}

fn plan(decision: Decision, chosen: Vec<Chosen>) -> Result<Planned<Change, Decided>> {
    let (mut due, mut unchanged) = (Vec::new(), Vec::new());
    for one in chosen {
        match decision.is_due(&one.wish)? {
            true => due.push(one),
            false => unchanged.push(Row::new(one.wish, one.title)),
        }
    }
    if due.is_empty() {
        let decided = Decided { changed: Vec::new(), unchanged, verified: true };
        return Ok(Planned::AlreadyDone(decided));
    }
    let (verb, consequence) = match decision {
        Decision::Approve => {
            ("Approve", "Each is sent to Radarr or Sonarr at once, which may start downloading.")
        }
        Decision::Decline => ("Decline", "Seerr may notify whoever asked."),
    };
    let plan = selection::plan(Tier::Write, verb, consequence, &due);
    Ok(Planned::Change(plan, Change { decision, due, unchanged }))
}

async fn apply(instance: Arc<Instance>, writer: Writer, change: Change) -> Result<Decided> {
    let Change { decision, due, unchanged } = change;
    let (mut done, mut changed, mut verified) = (Vec::new(), Vec::new(), true);
    for Chosen { wish, title } in due {
        let id = wish.request_id;
        let reply = match (decision, wish.status) {
            (Decision::Approve, Failed) => writing::send(&writer, RetryRequest { id }).await,
            (Decision::Approve, _) => writing::send(&writer, ApproveRequest { id }).await,
            (Decision::Decline, _) => writing::send(&writer, DeclineRequest { id }).await,
        };
        let reply = reply.map_err(|error| selection::after(&done, error))?;
        done.push(id);
        let now = wishes::by_id(&instance, id).await.ok().flatten();
        verified &= now.as_ref().is_some_and(|now| decision.holds_for(now));
        let status = reply.status.map_or(Unknown, wishes::status_of);
        changed.push(Row::new(now.unwrap_or(Wish { status, ..wish }), title));
    }
    Ok(Decided { changed, unchanged, verified })
}
