//! A run's held writes, confirmed as one plan. The script does not run again: its calls are stored
//! under the token, and planned afresh.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::beside;
use crate::error::{Code, Result, ToolError};
use crate::pipeline::batch;
use crate::pipeline::confirm::{self, CONFIRM_TOKEN, PROMPT_TOKEN};
use crate::pipeline::gate::{Gated, Standing};
use crate::pipeline::order::Order;
use crate::pipeline::write::{Attempt, Checked};
use crate::pipeline::{Consent, Pipeline, RUN_SCRIPT};
use crate::state::Stash;
use crate::text;
use crate::tools::kit::Plan;
use crate::tools::script::{Outcome, Write};

#[derive(Default)]
pub struct Ledger {
    pub writes: Vec<Write>,
    pub held: Vec<Order>,
}

#[derive(Deserialize, Serialize)]
struct Run {
    held: Vec<Order>,
    outcome: Outcome,
}

impl Pipeline {
    pub(super) async fn write_or_hold(&self, order: &Order, ledger: &mut Ledger) -> Result<Value> {
        let (attempt, checked) = self.plan(order).await?;
        let is_free = ledger.held.is_empty();
        let summary = match checked {
            Checked::AlreadyDone(result) if is_free => return Ok(result),
            Checked::Ready(ready) if is_free && !attempt.should_ask(&ready.plan, &ready.seats) => {
                return batch::send(&attempt, ready, attempt.caps(), &mut ledger.writes).await;
            }
            Checked::AlreadyDone(_) => None,
            Checked::Ready(ready) => Some(ready.summary),
        };
        ledger.held.push(order.clone());
        Ok(json!({ "held": true, "summary": summary }))
    }

    pub(super) async fn confirm_held(
        &self,
        whole: &Attempt<'_>,
        held: Vec<Order>,
        outcome: Outcome,
        consent: Consent,
    ) -> Result<Value> {
        let standing = whole.standing(consent, None).await?;
        self.settle(whole, Run { held, outcome }, &standing).await
    }

    /// The second call, with a token or a person's answer.
    pub(super) async fn resume(
        &self,
        whole: &Attempt<'_>,
        consent: Consent,
        token: Option<&str>,
    ) -> Result<Value> {
        let presented = match &consent {
            Consent::Answered(_, prompt) => prompt.as_str(),
            _ => token.unwrap_or_default(),
        };
        let run: Option<Run> = self.held_runs().get(presented.trim()).await?;
        match (whole.standing(consent, token).await, run) {
            (Ok(standing), Some(run)) => self.settle(whole, run, &standing).await,
            (Ok(_), None) => Err(ToolError::new(
                Code::ConfirmRequired,
                "The held writes have expired.",
                "Run the script again.",
            )),
            (Err(error), Some(run)) => Err(beside(error, &run.outcome)),
            (Err(error), None) => Err(error),
        }
    }

    async fn settle(
        &self,
        whole: &Attempt<'_>,
        mut run: Run,
        standing: &Standing,
    ) -> Result<Value> {
        let asked = self
            .ask_or_apply(whole, &mut run, standing)
            .await
            .map_err(|error| beside(error, &run.outcome))?;
        let mut result = json!(run.outcome);
        if let (Some(Value::Object(question)), Value::Object(fields)) = (asked, &mut result) {
            fields.extend(question);
        }
        if self.stack.policy.dry_run
            && let Value::Object(fields) = &mut result
        {
            fields.insert("dry_run".into(), true.into());
        }
        Ok(result)
    }

    /// The question or the proposal, if they are not sent now.
    async fn ask_or_apply(
        &self,
        whole: &Attempt<'_>,
        run: &mut Run,
        standing: &Standing,
    ) -> Result<Option<Value>> {
        let batch = self.plan_all(&run.held).await.map_err(|error| {
            if standing.approval().is_some() { confirm::spent(error) } else { error }
        })?;
        let Some(plan) = batch.plan() else { return Ok(None) };
        let plan = Plan { summary: summary(&plan.summary, run), ..plan };
        let seats = whole.touched_by(&plan)?;
        batch.check_caps(&self.stack).await?;

        match whole.gate(&plan, &seats, &plan.summary, standing).await? {
            Gated::Open(deletions) => {
                batch.send(self, deletions, &mut run.outcome.writes).await.map(|_| None)
            }
            Gated::Parks => self.park(&batch, &plan, RUN_SCRIPT, None, None).await.map(Some),
            Gated::Asks(mut question) => {
                let token = [CONFIRM_TOKEN, PROMPT_TOKEN]
                    .iter()
                    .find_map(|name| question.get(name)?.as_str());
                let ttl = self.stack.policy.confirm_token_ttl;
                self.held_runs().put_under(token.unwrap_or_default(), &*run, ttl).await?;
                let hint = "The held writes have not been sent. Show the summary to the user; if they agree, repeat this call with confirm_token.";
                question.as_object_mut().map(|fields| fields.insert("hint".into(), hint.into()));
                Ok(Some(question))
            }
        }
    }

    fn held_runs(&self) -> Stash {
        Stash::new(Arc::clone(&self.stack.state), format!("scripts of {}", self.caller().name))
    }
}

fn summary(changes: &str, Run { held, outcome }: &Run) -> String {
    let made = match outcome.writes.len() {
        0 => String::new(),
        made => format!("\nThe script has made {} already.", text::counted(made, "other write")),
    };
    format!(
        "A script wants {}, in this order:\n{changes}{made}",
        text::counted(held.len(), "change")
    )
}
