//! The owner's decision on a proposal. No tool leads here, so neither a model nor a script can.

use std::sync::Arc;

use arrstack::Tier;
use serde_json::{Value, json};

use super::batch::Batch;
use super::confirm::Approval;
use super::order::Order;
use super::park::Request;
use super::write::{Checked, Ready};
use super::{Envelope, Pipeline};
use crate::caller::Caller;
use crate::error::{Code, Result, ToolError};
use crate::service::Service;
use crate::spelling::Spelling;
use crate::state::{Decision, Proposal, ProposalStatus};
use crate::text;
use crate::tools::kit::Plan;
use crate::tools::proposal::{Report, Row};

const LONGEST_REASON: usize = 1000;

impl Pipeline {
    /// Plans it again, applies it unless it is stale, and verifies it.
    pub async fn approve(self: &Arc<Self>, id: &str) -> Envelope {
        let (owner, id) = (Arc::clone(self), id.to_owned());
        let outcome =
            self.shared.running.to_its_end(async move { owner.carry_out(&id).await }).await;
        self.envelope(outcome, Spelling::Dotted)
    }

    pub async fn deny(&self, id: &str, reason: Option<&str>) -> Envelope {
        let denial = async {
            let proposal = self.waiting(id).await?;
            let reason = reason.map(text::plain).filter(|reason| !reason.trim().is_empty());
            let reason = reason.map(|it| {
                text::shorten(&self.stack.redactor.scrub(&it), LONGEST_REASON).into_owned()
            });
            self.decide(&proposal, Decision { reason, ..self.decision(ProposalStatus::Denied) })
                .await?;
            self.row(&proposal).await
        };
        self.envelope(denial.await, Spelling::Dotted)
    }

    async fn carry_out(&self, id: &str) -> Result<Value> {
        let proposal = self.waiting(id).await?;
        let request = self.request_of(&proposal)?;
        let services = request
            .services
            .as_ref()
            .map(|keys| keys.iter().filter_map(|key| Service::from_key(key)).collect());
        let proposer = self.serving(Caller { services, ..Caller::admin(&proposal.parked.caller) });
        let approval = Approval::of(&request.targets);

        // Planned before it is claimed, so that a service that is down does not use it up.
        let (batch, plan) = match proposer.plan_again(&proposal, &request.orders, &approval).await {
            Ok(planned) => planned,
            Err(error) => return Err(self.unplannable(&proposal, error).await?),
        };
        self.decide(&proposal, self.decision(ProposalStatus::Applying)).await?;

        let (due, mut writes) = (batch.due_orders(), Vec::new());
        let sent =
            batch.approved_by(&self.caller().name).send(&proposer, Vec::new(), &mut writes).await;
        let (status, verified) = match &sent {
            Ok(_) if request.dry_run => (ProposalStatus::DryRun, None),
            Ok(result) => (ProposalStatus::Applied, proposer.verify(&due, result).await),
            Err(error) if error.code == Code::OutcomeUnknown => (ProposalStatus::Unknown, None),
            Err(_) => (ProposalStatus::Failed, None),
        };
        let is_one = request.orders.len() == 1;
        let result = sent.as_ref().ok().filter(|_| is_one).map(|result| match &plan {
            Some(plan) => approval.report_skipped(&plan.targets, result.clone()),
            None => json!({ "msg": "It was so already, and nothing was sent." }),
        });
        let change_id = writes.first().filter(|_| is_one).and_then(|write| write.change_id.clone());
        let report = Report {
            detail: result.map(|result| self.clean(result)),
            error: sent.as_ref().err().map(Into::into),
            writes: (!is_one).then_some(writes),
        };
        let outcome = Decision {
            change_id,
            verified,
            detail: Some(self.clean(json!(report))),
            ..self.decision(status)
        };
        let recorded = self.stack.state.record_outcome(&proposal.id, outcome.clone()).await;
        // The write has happened, and the owner must hear so whatever becomes of the record.
        if let Err(error) = recorded {
            tracing::error!(
                "the outcome of proposal {} was not recorded. {}",
                proposal.id,
                error.message
            );
        }
        let decided_at = Some(jiff::Timestamp::now());
        sent.map(|_| json!(Row::from(Proposal { decision: outcome, decided_at, ..proposal })))
    }

    /// With no plan if it is all so already.
    async fn plan_again(
        &self,
        proposal: &Proposal,
        orders: &[Order],
        approval: &Approval,
    ) -> Result<(Batch<'_>, Option<Plan>)> {
        let batch = self.plan_all(orders).await?;
        let plan = batch.plan();
        if let Some(plan) = &plan {
            approval.covers(plan)?;
            if plan.tier == Tier::Destructive && !proposal.parked.is_destructive {
                let message = format!(
                    "The plan has become destructive, so nothing was done. It would now be: {}",
                    plan.summary
                );
                return Err(ToolError::new(Code::StalePlan, message, ""));
            }
        }
        batch.check_caps(&self.stack).await?;
        Ok((batch, plan))
    }

    /// Closes a proposal that no longer fits the facts. Any other goes on waiting.
    async fn unplannable(&self, proposal: &Proposal, error: ToolError) -> Result<ToolError> {
        if !matches!(
            error.code,
            Code::StalePlan | Code::NotFound | Code::Ambiguous | Code::InvalidArguments
        ) {
            let message =
                format!("{} Nothing was changed, and the proposal still waits.", error.message);
            return Ok(ToolError { message, ..error });
        }
        let stale = ToolError::new(
            Code::StalePlan,
            error.message,
            "The proposal is closed. If the change is still wanted, it can be proposed anew.",
        );
        let detail =
            Some(self.clean(json!(Report { error: Some((&stale).into()), ..Report::default() })));
        self.decide(proposal, Decision { detail, ..self.decision(ProposalStatus::Stale) }).await?;
        Ok(stale)
    }

    /// Whether a fresh read finds nothing left to do. `None` where no read could show it.
    async fn verify(&self, sent: &[Order], last_result: &Value) -> Option<bool> {
        for order in sent {
            let tool = &self.entry(order).ok()?.tool;
            if let (Some(proof), 1) = (tool.handling.proof, sent.len()) {
                return proof(last_result);
            }
            if !tool.idempotent {
                return None;
            }
            match self.plan(order).await {
                Ok((_, Checked::AlreadyDone(_))) => {}
                // A scan or a search can always be asked for again, and a setting or a delete cannot.
                Ok((_, Checked::Ready(Ready { plan, .. }))) => {
                    return (plan.reversible || plan.tier == Tier::Destructive).then_some(false);
                }
                Err(error) if error.code == Code::NotFound && tool.tier == Tier::Destructive => {}
                Err(_) => return None,
            }
        }
        Some(true)
    }

    async fn waiting(&self, id: &str) -> Result<Proposal> {
        if !self.caller().is_owner {
            return Err(ToolError::new(
                Code::PolicyDenied,
                "Only the owner decides on a proposal.",
                "Tell the user.",
            ));
        }
        let proposal = self.stack.proposal(id).await?;
        if proposal.decision.status == ProposalStatus::Pending {
            Ok(proposal)
        } else {
            Err(no_longer_waits(&proposal))
        }
    }

    fn request_of(&self, proposal: &Proposal) -> Result<Request> {
        let request: Request =
            serde_json::from_str(&proposal.parked.request).map_err(ToolError::internal)?;
        let (message, hint) = match (request.dry_run, self.stack.policy.dry_run) {
            (true, false) => (
                "It was proposed in a dry run, and this is none.",
                "Approve it with --dry-run, or deny it.",
            ),
            (false, true) => (
                "This is a dry run, and it was proposed in earnest.",
                "Approve it without --dry-run.",
            ),
            _ => return Ok(request),
        };
        Err(ToolError::new(Code::PolicyDenied, message, hint))
    }

    fn decision(&self, status: ProposalStatus) -> Decision {
        Decision::new(status, &self.caller().name)
    }

    /// Fails if another decision came first.
    async fn decide(&self, proposal: &Proposal, decision: Decision) -> Result<()> {
        if self.stack.state.decide(&proposal.id, decision).await? {
            return Ok(());
        }
        Err(no_longer_waits(&self.stack.proposal(&proposal.id).await?))
    }

    async fn row(&self, proposal: &Proposal) -> Result<Value> {
        Ok(json!(Row::from(self.stack.proposal(&proposal.id).await?)))
    }

    /// As JSON text that is fit to store.
    fn clean(&self, mut value: Value) -> String {
        super::envelope::clean(&mut value, &self.stack.redactor);
        value.to_string()
    }
}

fn no_longer_waits(Proposal { decision, .. }: &Proposal) -> ToolError {
    let by = decision.by.as_ref().map(|by| format!(" It was decided by {}.", text::quoted(by)));
    let message = format!(
        "That proposal no longer waits: its status is {}.{}",
        decision.status.name(),
        by.unwrap_or_default()
    );
    ToolError::new(
        Code::StalePlan,
        message,
        "This did nothing. `arrstack proposals show` says what became of it.",
    )
}
