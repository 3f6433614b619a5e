//! The steps of a write, from its call to its sending. The only place that makes a `Writer`.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde_json::Value;

use super::confirm::{self, Consent};
use super::gate::Gated;
use super::seat::{self, Seat};
use super::{limits, policy};
use crate::error::{Result, ToolError};
use crate::state::Allowance;
use crate::tools::kit::{Apply, Plan, Stack, Step, Target, Tool};

pub struct Attempt<'a> {
    pub stack: &'a Arc<Stack>,
    /// The instance that was called, or for a `stack.*` tool all of them.
    pub seats: Vec<&'a Seat>,
    pub tool: &'a Tool,
    /// The tool whose scope applies: for an undo, the one that made the change.
    pub judged_as: &'a Tool,
    /// With their defaults filled in, and without the token.
    pub arguments: Value,
    /// What else a token is for, which the summary leaves out.
    pub bound_to: Value,
    /// The tools whose hourly caps this counts against.
    pub capped_as: Vec<String>,
    /// The change that this reverses.
    pub undoes: Option<String>,
    pub approved_by: Option<String>,
}

pub enum Checked<'a> {
    AlreadyDone(Value),
    Ready(Ready<'a>),
}

impl<'a> Checked<'a> {
    pub fn ready(&self) -> Option<&Ready<'a>> {
        if let Self::Ready(ready) = self { Some(ready) } else { None }
    }
}

/// A plan that the policy permits, and that may still need confirmation.
pub struct Ready<'a> {
    pub plan: Plan,
    pub seats: Vec<&'a Seat>,
    pub summary: String,
    apply: Apply,
}

pub enum Ran<'a> {
    Answered(Value),
    ToBeParked(Ready<'a>),
}

impl<'a> Attempt<'a> {
    pub async fn run(
        &self,
        make_plan: BoxFuture<'static, Result<Step>>,
        consent: Consent,
        token: Option<&str>,
    ) -> Result<Ran<'a>> {
        self.permit()?;
        // An answer uses its prompt up whatever follows; a model's token survives a cap.
        if !matches!(consent, Consent::Answered(..)) {
            limits::refuse(self.stack.state.check(self.caps()).await?)?;
        }

        // Before planning, so that of several callers with one token only one gets any further.
        let standing = self.standing(consent, token).await?;
        let approval = standing.approval();
        let report = |remaining: &[Target], result| match approval {
            Some(approval) => approval.report_skipped(remaining, result),
            None => result,
        };
        let step = make_plan
            .await
            .map_err(|error| if approval.is_some() { confirm::spent(error) } else { error })?;
        let mut ready = match self.check(step)? {
            Checked::AlreadyDone(result) => return Ok(Ran::Answered(report(&[], result))),
            Checked::Ready(ready) => ready,
        };
        match self.gate(&ready.plan, &ready.seats, &ready.summary, &standing).await? {
            Gated::Asks(question) => Ok(Ran::Answered(question)),
            Gated::Parks => Ok(Ran::ToBeParked(ready)),
            Gated::Open(deletions) => {
                let targets = std::mem::take(&mut ready.plan.targets);
                let result = self.carry_out(ready, [self.caps(), deletions].concat()).await?;
                Ok(Ran::Answered(if self.stack.policy.dry_run {
                    result
                } else {
                    report(&targets, result)
                }))
            }
        }
    }

    /// Judges the tool, before there is a plan.
    pub fn permit(&self) -> Result<()> {
        policy::permit_any(&self.stack.policy, self.seats.iter().copied(), self.tool)
            .unwrap_or(Ok(()))
    }

    pub fn caps(&self) -> Vec<Allowance> {
        self.capped_as.iter().filter_map(|tool| limits::cap(&self.stack.policy, tool)).collect()
    }

    /// Judges the plan.
    pub fn check(&self, step: Step) -> Result<Checked<'a>> {
        let (plan, apply) = match step {
            Step::AlreadyDone(result) => return Ok(Checked::AlreadyDone(result)),
            Step::Change { plan, apply } => (plan, apply),
        };
        let seats = self.touched_by(&plan)?;
        seats.iter().try_for_each(|seat| policy::permit(&self.stack.policy, seat, plan.tier))?;
        policy::within_scope(&self.stack.caller, self.judged_as, plan.tier)?;
        Ok(Checked::Ready(Ready { summary: self.summary(&plan, &seats), plan, seats, apply }))
    }

    /// For a plan that needs no confirmation, or has it.
    pub async fn carry_out(&self, ready: Ready<'_>, allowances: Vec<Allowance>) -> Result<Value> {
        let (Stack { policy, state, .. }, Ready { plan, seats, summary, apply }) =
            (&**self.stack, ready);
        let writers = seats
            .iter()
            .map(|seat| (Arc::clone(&seat.instance), seat.connection.writer(plan.tier)))
            .collect();
        if policy.dry_run {
            limits::refuse(state.check(allowances).await?)?;
            return self.rehearse(apply, writers, &summary).await;
        }
        // Spent first and never given back: a failed attempt counts.
        limits::refuse(state.spend(allowances).await?)?;
        self.send(apply, writers, &summary).await
    }

    /// Never none.
    pub fn touched_by(&self, plan: &Plan) -> Result<Vec<&'a Seat>> {
        let has_target = |seat: &&Seat| {
            plan.targets
                .iter()
                .any(|target| target.instance.as_ref() == Some(&seat.instance.identity))
        };
        let seats: Vec<_> = match self.seats.as_slice() {
            [only] => vec![*only],
            all => all.iter().copied().filter(has_target).collect(),
        };
        Some(seats)
            .filter(|seats| !seats.is_empty())
            .ok_or_else(|| ToolError::internal("The plan names no instance."))
    }

    /// Spells out every argument, since a client can add ones that the model never chose.
    fn summary(&self, plan: &Plan, seats: &[&Seat]) -> String {
        let given =
            self.arguments.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
        let given: Vec<_> = given.map(|(name, value)| format!("{name}={value}")).collect();
        let arguments = if given.is_empty() || self.tool.handling.shows_own_arguments {
            String::new()
        } else {
            format!(" Arguments: {}.", given.join(", "))
        };
        let rehearsal =
            if self.stack.policy.dry_run { "Dry run, so nothing is sent. " } else { "" };
        let undo = if plan.reversible { "It can be undone." } else { "It cannot be undone." };
        let sources = seat::sources(seats.iter().map(|seat| &*seat.instance));
        format!("{rehearsal}On {sources}: {} {undo}{arguments}", plan.summary)
    }
}
