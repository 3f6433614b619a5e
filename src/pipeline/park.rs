//! Parks a plan for the owner, as a proposal.

use arrstack::Tier;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::batch::Batch;
use super::order::Order;
use super::{Job, Pipeline, confirm, seat};
use crate::caller::{Caller, Scope};
use crate::digest::digest;
use crate::error::{Code, Result, ToolError};
use crate::state::{Parked, Parking};
use crate::text;
use crate::tools::kit::{Draft, Instance, Next, Plan, Proposed, from_json};
use crate::transport::webhook::Notice;

const WAITS: &str = "Nothing has changed. It waits for the owner, who alone can approve it: tell the user, and do \
    not repeat the call. stack.proposal_status gives the outcome.";

/// All that is needed to plan a proposal again. It is kept in the state file, as JSON.
#[derive(Deserialize, Serialize)]
pub struct Request {
    pub orders: Vec<Order>,
    /// Those that the owner is shown.
    pub targets: Vec<String>,
    /// The caller's, since they decide what a `stack.*` tool's plan takes in.
    pub services: Option<Vec<String>>,
    pub dry_run: bool,
}

/// The call that would apply a preview, if it found something to change.
pub fn of_preview<'a>(instance: &Instance, verb: &str, preview: Value) -> Job<'a> {
    let Value::Object(mut fields) = preview else { return Job::Done(preview) };
    let Some(reference) = fields.shift_remove("reference").filter(Value::is_string) else {
        return Job::Done(fields.into());
    };
    fields.insert("msg".into(), "Nothing has changed yet. It waits for the owner.".into());
    let call = Next::on(instance, verb, json!({ "reference": reference }));
    Job::Propose(Draft { call, rationale: None, issue_id: None }, fields)
}

impl Pipeline {
    /// Plans the call as if the caller could only propose.
    pub(super) async fn propose(
        &self,
        draft: Draft,
        mut beside: Map<String, Value>,
    ) -> Result<Value> {
        let Draft { call: Next { tool, arguments }, rationale, issue_id } = draft;
        let proposer = self.serving(Caller { scope: Scope::Propose, ..self.caller().clone() });
        let mut arguments: Map<_, _> = from_json(arguments)?;
        arguments.retain(|_, value| !value.is_null());
        let batch = proposer.plan_all(&[Order::curated(tool, arguments)]).await?;
        beside
            .extend(from_json::<Map<_, _>>(proposer.park_one(batch, rationale, issue_id).await?)?);
        Ok(beside.into())
    }

    /// For a single call, whose summary needs no number.
    pub(super) async fn park_one(
        &self,
        batch: Batch<'_>,
        rationale: Option<String>,
        issue_id: Option<i64>,
    ) -> Result<Value> {
        let (Some(plan), Some((attempt, ready))) = (batch.plan(), batch.due().next()) else {
            let message = "That would change nothing as things stand, so nothing was proposed.";
            return Err(ToolError::new(
                Code::InvalidArguments,
                message,
                "Read the current state again.",
            ));
        };
        let plan = Plan { summary: ready.summary.clone(), ..plan };
        self.park(&batch, &plan, &attempt.tool.name, rationale, issue_id).await
    }

    pub(super) async fn park(
        &self,
        batch: &Batch<'_>,
        plan: &Plan,
        tool: &str,
        rationale: Option<String>,
        issue_id: Option<i64>,
    ) -> Result<Value> {
        confirm::refuse_if_too_long(&plan.summary)?;
        let (stack, approvals) = (&self.stack, &self.stack.approvals);
        let is_touched = |instance: &&Instance| {
            plan.targets.iter().any(|it| it.instance.as_ref() == Some(&instance.identity))
        };
        let touched = || stack.instances.iter().map(|instance| &**instance).filter(is_touched);
        let summary = stack.redactor.scrub(&plan.summary).into_owned();
        let rationale =
            rationale.map(|words| stack.redactor.scrub(&text::plain(&words)).into_owned());
        let request = self.stored(batch, plan)?;
        // Each preview has a reference of its own, and its targets say what it would do.
        let references = batch.due().filter_map(|(_, ready)| ready.plan.relies_on.as_ref());
        let gist = digest(
            &references.fold(request.clone(), |request, reference| request.replace(reference, "")),
        );
        let is_destructive = plan.tier == Tier::Destructive;
        let parked = Parked {
            caller: self.caller().name.to_string(),
            instances: touched().map(|instance| instance.identity.clone()).collect(),
            source: seat::sources(touched()),
            tool: tool.to_owned(),
            is_destructive,
            summary: summary.clone(),
            rationale: rationale.clone(),
            issue_id,
            request,
            gist,
        };
        self.keep_references(batch).await?;

        let most = approvals.most_open_per_caller;
        let parking = stack
            .state
            .park(parked, approvals.lifetime, most, stack.policy.audit_retention)
            .await?;
        let (proposal_id, lifetime, owner_notified) = match parking {
            Parking::TooMany => return Err(too_many(most)),
            Parking::Repeated(id, left) => (id, left, None),
            Parking::New(id) => {
                tracing::info!(
                    "{tool} by {} waits as proposal {id}. {summary}",
                    self.caller().name
                );
                let notice = Notice {
                    event: "proposal",
                    id: id.clone(),
                    // The summary is cut, perhaps before the step that destroys.
                    title: if is_destructive {
                        "A destructive change waits for your approval"
                    } else {
                        "A change waits for your approval"
                    },
                    caller: self.caller().name.to_string(),
                    summary: summary.clone(),
                    words: rationale,
                    path: format!("proposals/{id}"),
                };
                (id, approvals.lifetime, stack.tell_owner(notice).await)
            }
        };
        let expires_in_seconds = lifetime.as_secs();
        Ok(json!(Proposed {
            needs_approval: true,
            proposal_id,
            summary,
            expires_in_seconds,
            owner_notified,
            hint: WAITS
        }))
    }

    fn stored(&self, batch: &Batch, plan: &Plan) -> Result<String> {
        let mut orders = batch.orders();
        orders.iter_mut().for_each(|order| order.arguments.sort_keys());
        let request = json!(Request {
            orders,
            targets: confirm::shown_targets(&self.stack, plan),
            services: self.caller().service_keys(),
            dry_run: self.stack.policy.dry_run,
        });
        if self.stack.redactor.scrub_json(request.clone()) == request {
            return Ok(request.to_string());
        }
        let message =
            "Its arguments hold a secret, which cannot be kept in a proposal or shown in its plan.";
        Err(ToolError::new(
            Code::InvalidArguments,
            message,
            "Leave the secret out, or ask the owner to make the change.",
        ))
    }

    async fn keep_references(&self, batch: &Batch<'_>) -> Result<()> {
        let kept: Vec<_> = batch
            .due()
            .filter_map(|(_, ready)| ready.seats.first().zip(ready.plan.relies_on.as_ref()))
            .collect();
        for (seat, reference) in kept {
            seat.instance.stash.keep(reference, self.stack.approvals.lifetime).await?;
        }
        Ok(())
    }
}

fn too_many(most: u32) -> ToolError {
    let message = format!(
        "This caller has {} waiting, and may have no more.",
        text::counted(most as usize, "proposal")
    );
    let hint =
        "Wait until the owner has decided some. They can raise approvals.max_open_per_caller.";
    ToolError::new(Code::RateLimited, message, hint).retryable()
}
