//! Whether a permitted plan may go ahead: who must agree to it, and who has.

use arrstack::Tier;
use serde_json::{Value, json};

use super::confirm::{self, Answer, Approval, Consent};
use super::limits;
use super::policy::{self, Gate};
use super::seat::Seat;
use super::write::Attempt;
use crate::caller::Scope;
use crate::digest::digest;
use crate::error::{Result, ToolError};
use crate::state::Allowance;
use crate::tools::kit::Plan;

/// Who has agreed so far, or who could.
pub enum Standing {
    Unconfirmed,
    /// A token, which a model can send by itself.
    Token(Approval),
    CanAsk,
    /// A person saw the plan.
    Accepted(Approval),
    /// The owner's `--yes`.
    Given,
}

impl Standing {
    pub fn approval(&self) -> Option<&Approval> {
        match self {
            Self::Token(approval) | Self::Accepted(approval) => Some(approval),
            _ => None,
        }
    }
}

pub enum Gated {
    /// With what the plan uses of the limit on deletes.
    Open(Vec<Allowance>),
    /// The reply that asks for confirmation.
    Asks(Value),
    /// It is for the owner to decide.
    Parks,
}

impl Attempt<'_> {
    /// Whether `standing` is enough for the plan, and if not, the question to ask.
    pub async fn gate(
        &self,
        plan: &Plan,
        seats: &[&Seat],
        summary: &str,
        standing: &Standing,
    ) -> Result<Gated> {
        standing.approval().map_or(Ok(()), |approval| approval.covers(plan))?;
        confirm::refuse_if_too_long(summary)?;
        let gate = self.gate_before(plan, seats);
        let standing = match standing {
            Standing::CanAsk if !self.may_prompt(seats, gate) => &Standing::Unconfirmed,
            standing => standing,
        };
        let by_prompt = match (standing, gate) {
            (Standing::Unconfirmed, Gate::Approval) => return Ok(Gated::Parks),
            // Another process that shares the state file may have issued these.
            (Standing::Token(_), Gate::Approval) => return Err(confirm::only_the_owner()),
            (_, Gate::Approval) if !self.stack.caller.is_owner => {
                return Err(confirm::only_the_owner());
            }
            (Standing::CanAsk, _) if self.should_ask(plan, seats) => true,
            (Standing::CanAsk | Standing::Accepted(_) | Standing::Given, _) | (_, Gate::Open) => {
                return Ok(Gated::Open(Vec::new()));
            }
            (_, Gate::Closed) => return Err(confirm::nobody_to_ask(summary)),
            (Standing::Token(_), Gate::Token) => {
                return limits::deletions(self.stack, plan).await.map(Gated::Open);
            }
            (Standing::Unconfirmed, Gate::Token) => {
                limits::refuse(
                    self.stack.state.check(limits::deletions(self.stack, plan).await?).await?,
                )?;
                false
            }
        };
        confirm::issue(self.stack, &self.request(by_prompt), plan, summary, by_prompt)
            .await
            .map(Gated::Asks)
    }

    pub async fn standing(&self, consent: Consent, token: Option<&str>) -> Result<Standing> {
        Ok(match (consent, token) {
            (Consent::Answered(Answer::Decline, _), _) => return Err(self.declined().await?),
            (Consent::Answered(answer, prompt), _) => {
                match confirm::redeem(self.stack, &prompt, &self.request(true)).await {
                    Ok(approval) if answer == Answer::Accept => Standing::Accepted(approval),
                    Ok(approval) if approval.was_never_seen() => Standing::Unconfirmed,
                    Err(error) if answer == Answer::Accept => return Err(error),
                    _ => return Err(self.declined().await?),
                }
            }
            (_, Some(token)) => {
                Standing::Token(confirm::redeem(self.stack, token, &self.request(false)).await?)
            }
            (Consent::Given, None) => Standing::Given,
            (Consent::CanAsk, None) => Standing::CanAsk,
            (Consent::ByToken, None) => Standing::Unconfirmed,
        })
    }

    /// A person's no also voids every token that was issued for the same request.
    async fn declined(&self) -> Result<ToolError> {
        self.stack.state.revoke_tokens([self.request(true), self.request(false)]).await?;
        Ok(confirm::not_accepted())
    }

    fn gate_before(&self, plan: &Plan, seats: &[&Seat]) -> Gate {
        if self.stack.caller.scope == Scope::Propose {
            return Gate::Approval;
        }
        seats
            .iter()
            .map(|seat| policy::gate(seat.permissions, plan.tier))
            .max()
            .unwrap_or(Gate::Closed)
    }

    fn may_prompt(&self, seats: &[&Seat], gate: Gate) -> bool {
        self.stack.caller.is_owner
            || (gate != Gate::Approval && seats.iter().all(|seat| seat.permissions.elicitation))
    }

    /// The owner is asked before any delete, even where a model would not be.
    pub fn should_ask(&self, plan: &Plan, seats: &[&Seat]) -> bool {
        let caller = &self.stack.caller;
        seats.iter().any(|seat| policy::needs_confirmation(seat.permissions, plan.tier))
            || caller.scope == Scope::Propose
            || (caller.is_owner && plan.tier == Tier::Destructive)
    }

    /// All that a token is bound to, besides the targets. One that stands for a prompt is no
    /// `confirm_token`, nor the reverse.
    fn request(&self, by_prompt: bool) -> String {
        let instances: Vec<_> = self.seats.iter().map(|seat| &seat.instance.identity).collect();
        digest(
            &json!([
                *self.stack.caller.name,
                self.tool.name,
                instances,
                self.arguments,
                self.bound_to,
                self.stack.policy.dry_run,
                by_prompt
            ])
            .to_string(),
        )
    }
}
