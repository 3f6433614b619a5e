//! Writes that are agreed to as one plan, and sent one by one.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::order::Order;
use super::write::{Attempt, Checked, Ready};
use super::{Pipeline, limits};
use crate::error::{Code, Result, ToolError};
use crate::state::Allowance;
use crate::text;
use crate::tools::kit::{Plan, Stack, Target};
use crate::tools::script::{Fate, Write};

const LONGEST_SUMMARY: usize = 300;

pub struct Batch<'a>(Vec<(Order, Attempt<'a>, Checked<'a>)>);

impl Pipeline {
    pub(super) async fn plan_all(&self, orders: &[Order]) -> Result<Batch<'_>> {
        let mut planned = Vec::new();
        for order in orders {
            let (attempt, checked) = self.plan(order).await?;
            planned.push((order.clone(), attempt, checked));
        }
        Ok(Batch(planned))
    }

    /// An earlier write of the same batch may have changed what this one would do, or have done it.
    async fn still_as_shown(&self, order: &Order, shown: &Plan) -> Result<Option<Ready<'_>>> {
        let (_, Checked::Ready(fresh)) = self.plan(order).await? else { return Ok(None) };
        let was_shown =
            |target: &Target| shown.targets.iter().any(|it| it.fingerprint == target.fingerprint);
        if fresh.plan.targets.iter().all(was_shown) {
            return Ok(Some(fresh));
        }
        let message =
            format!("It is no longer what was confirmed, and would now be: {}", fresh.summary);
        Err(ToolError::new(
            Code::StalePlan,
            message,
            "If that is wanted, make it in a call of its own.",
        ))
    }
}

impl<'a> Batch<'a> {
    pub fn of(order: Order, attempt: Attempt<'a>, ready: Ready<'a>) -> Self {
        Self(vec![(order, attempt, Checked::Ready(ready))])
    }

    pub fn orders(&self) -> Vec<Order> {
        self.0.iter().map(|(order, ..)| order.clone()).collect()
    }

    /// Those that have something to do.
    pub fn due(&self) -> impl Iterator<Item = (&Attempt<'a>, &Ready<'a>)> {
        self.0.iter().filter_map(|(_, attempt, checked)| Some((attempt, checked.ready()?)))
    }

    pub fn due_orders(&self) -> Vec<Order> {
        self.0
            .iter()
            .filter(|(.., checked)| checked.ready().is_some())
            .map(|(order, ..)| order.clone())
            .collect()
    }

    pub fn approved_by(mut self, owner: &str) -> Self {
        self.0.iter_mut().for_each(|(_, attempt, _)| attempt.approved_by = Some(owner.to_owned()));
        self
    }

    /// With a numbered line for each. `None` if nothing is left to do.
    pub fn plan(&self) -> Option<Plan> {
        let (mut lines, mut targets) = (Vec::new(), Vec::new());
        for (number, (order, _, checked)) in (1..).zip(&self.0) {
            let Some(ready) = checked.ready() else {
                lines.push(format!(
                    "{number}. {} has nothing to do as things stand, and will not be sent.",
                    order.tool
                ));
                continue;
            };
            lines.push(format!("{number}. {}", ready.summary));
            for target in &ready.plan.targets {
                let own = ready.seats.iter().find(|seat| {
                    target.instance.as_ref().is_none_or(|it| *it == seat.instance.identity)
                })?;
                targets.push(Target {
                    deletes_title: target.deletes_title,
                    erased_bytes: target.erased_bytes,
                    name: target.name.clone(),
                    ..Target::new(&json!([number, target.fingerprint])).on(&own.instance)
                });
            }
        }
        let tier = self.due().map(|(_, ready)| ready.plan.tier).max()?;
        Some(Plan::many(tier, lines.join("\n"), targets))
    }

    /// Whether the hourly caps have room for all of them.
    pub async fn check_caps(&self, stack: &Stack) -> Result<()> {
        let mut caps = BTreeMap::<_, Allowance>::new();
        for cap in self.due().flat_map(|(attempt, _)| attempt.caps()) {
            caps.entry(cap.meter.clone()).and_modify(|all| all.amount += cap.amount).or_insert(cap);
        }
        limits::refuse(stack.state.check(caps.into_values().collect()).await?)
    }

    /// Stops at the first that fails. Gives the result of the last that was sent.
    pub async fn send(
        self,
        pipeline: &'a Pipeline,
        deletions: Vec<Allowance>,
        writes: &mut Vec<Write>,
    ) -> Result<Value> {
        // All of them with the first write, so that the limit cannot stop the plan halfway.
        let mut deletions = Some(deletions);
        let (count, mut last) = (self.0.len(), Value::Null);
        for (number, (order, attempt, checked)) in (1..).zip(self.0) {
            let Checked::Ready(ready) = checked else { continue };
            let one = async {
                let ready = if number == 1 {
                    Some(ready)
                } else {
                    pipeline.still_as_shown(&order, &ready.plan).await?
                };
                let Some(ready) = ready else { return Ok(()) };
                let allowances = [attempt.caps(), deletions.take().unwrap_or_default()].concat();
                last = send(&attempt, ready, allowances, writes).await?;
                Ok(())
            };
            one.await.map_err(|error: ToolError| match count {
                1 => error,
                _ => {
                    let message = format!("Held write {number} of {count} did not succeed, and those after it were not sent. {}", error.message);
                    ToolError { message, ..error }
                }
            })?;
        }
        Ok(last)
    }
}

/// Whatever comes of it is entered in `writes`.
pub async fn send(
    attempt: &Attempt<'_>,
    ready: Ready<'_>,
    allowances: Vec<Allowance>,
    writes: &mut Vec<Write>,
) -> Result<Value> {
    let summary =
        text::shorten(&attempt.stack.redactor.scrub(&ready.summary), LONGEST_SUMMARY).into_owned();
    let result = attempt.carry_out(ready, allowances).await;
    let outcome = match &result {
        Ok(_) if attempt.stack.policy.dry_run => Fate::DryRun,
        Ok(_) => Fate::Applied,
        Err(error) if error.code == Code::OutcomeUnknown => Fate::Unknown,
        Err(_) => Fate::Failed,
    };
    let change_id =
        result.as_ref().ok().and_then(|it| it.get("change_id")?.as_str()).map(String::from);
    writes.push(Write { tool: attempt.tool.name.clone(), summary, outcome, change_id });
    result
}
