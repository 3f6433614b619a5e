//! A tool call as data, which can be kept and planned later: one of a script's, or a proposal's.

use arrstack::Tier;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::catalogue::{Catalogue, Entry};
use super::write::{Attempt, Checked};
use super::{Job, Pipeline, limits};
use crate::error::{Code, Result, ToolError};
use crate::tools::kit::Step;
use crate::tools::raw::{self, Routed};

/// Proposals keep it in the state file, as JSON.
#[derive(Clone, Deserialize, Serialize)]
pub struct Order {
    pub tool: String,
    pub arguments: Map<String, Value>,
    /// The script wrote it as a raw request, which makes a write destructive.
    was_raw: bool,
    counts_as: Option<String>,
}

impl Order {
    pub fn curated(tool: String, arguments: Map<String, Value>) -> Self {
        Self { tool, arguments, was_raw: false, counts_as: None }
    }

    pub fn raw(Routed { tool, arguments, counts_as }: Routed) -> Self {
        Self { tool, arguments, was_raw: true, counts_as }
    }

    /// Its tool is one of those that only scripts have.
    pub fn is_raw(&self) -> bool {
        self.was_raw && raw::declares(&self.tool)
    }
}

pub fn cannot_confirm() -> ToolError {
    let hint = "Leave confirm_token out. What is held is confirmed after the run, by calling stack.run_script again.";
    ToolError::new(Code::PolicyDenied, "A script cannot confirm a change.", hint)
}

impl Pipeline {
    pub(super) fn entry(&self, order: &Order) -> Result<&Entry> {
        match order.is_raw() {
            true => {
                self.shared.raw_tools.get_or_init(|| Catalogue::new(raw::tools())).find(&order.tool)
            }
            false => self.find(&order.tool),
        }
    }

    /// For a tool that changes no service.
    pub(super) async fn at_once(&self, order: &Order) -> Result<Value> {
        if let Some(tool) = &order.counts_as {
            limits::spend_cap(&self.stack, tool).await?;
        }
        match self.admit(self.entry(order)?, order.arguments.clone()).await?.0 {
            Job::Done(result) => Ok(result),
            Job::Propose(draft, beside) => self.propose(draft, beside).await,
            _ => Err(ToolError::internal("A tool without a plan wants to write.")),
        }
    }

    /// From fresh data, and as far as the policy allows it.
    pub(super) async fn plan(&self, order: &Order) -> Result<(Attempt<'_>, Checked<'_>)> {
        let (mut attempt, make_plan) =
            match self.admit(self.entry(order)?, order.arguments.clone()).await? {
                (_, Some(_)) => return Err(cannot_confirm()),
                (Job::Write(attempt, make_plan), None) => (attempt, make_plan),
                _ => return Err(ToolError::internal("A write tool has no plan.")),
            };
        attempt.capped_as.extend(order.counts_as.clone());
        attempt.permit()?;
        limits::refuse(self.stack.state.check(attempt.caps()).await?)?;
        let mut step = make_plan.await?;
        if let (Step::Change { plan, .. }, true) = (&mut step, order.was_raw) {
            plan.tier = Tier::Destructive;
        }
        let checked = attempt.check(step)?;
        Ok((attempt, checked))
    }
}
