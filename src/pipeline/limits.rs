//! The hourly caps, and the limit on what tokens alone can delete.

use crate::config::Policy;
use crate::error::{Code, Result, ToolError};
use crate::state::{Allowance, Exhausted};
use crate::text;
use crate::tools::kit::{Plan, Stack, Target};

const DELETED_TITLES: &str = "token_delete_limit.titles";
const DELETED_BYTES: &str = "token_delete_limit.gigabytes";

/// One call of `tool`, if it is capped.
pub fn cap(policy: &Policy, tool: &str) -> Option<Allowance> {
    Some(Allowance {
        meter: tool.to_owned(),
        amount: 1,
        limit: (*policy.hourly_caps.get(tool)?).into(),
    })
}

pub async fn spend_cap(stack: &Stack, tool: &str) -> Result<()> {
    let Some(cap) = cap(&stack.policy, tool) else { return Ok(()) };
    refuse(stack.state.spend(vec![cap]).await?)
}

/// What `plan` deletes. A model can confirm its own token, so this is the bound on its damage.
///
/// A target counts once an hour, so that a plan that was broken off can be finished.
pub async fn deletions(stack: &Stack, plan: &Plan) -> Result<Vec<Allowance>> {
    let meter = |target: &Target| format!("deleted {}", target.fingerprint);
    let mut due: Vec<_> =
        plan.targets.iter().filter(|it| it.deletes_title || it.erased_bytes > 0).collect();
    let paid = stack.state.meters_in_use(due.iter().map(|it| meter(it)).collect()).await?;
    due.retain(|target| !paid.contains(&meter(target)));

    let targets = || due.iter();
    let limit = stack.policy.token_delete_limit;
    let titles = Allowance {
        meter: DELETED_TITLES.into(),
        amount: targets().filter(|target| target.deletes_title).count() as u64,
        limit: limit.titles,
    };
    let bytes = Allowance {
        meter: DELETED_BYTES.into(),
        amount: targets().map(|target| target.erased_bytes).fold(0, u64::saturating_add),
        limit: limit.bytes,
    };
    let receipts = targets().map(|it| Allowance { meter: meter(it), amount: 1, limit: u64::MAX });
    Ok([titles, bytes]
        .into_iter()
        .filter(|allowance| allowance.amount > 0)
        .chain(receipts)
        .collect())
}

pub fn refuse(exhausted: Option<Exhausted>) -> Result<()> {
    let Some(Exhausted { allowance, used, eases_in }) = exhausted else { return Ok(()) };
    let Allowance { meter, amount, limit } = allowance;
    let show = match meter.as_str() {
        DELETED_TITLES => |titles| text::counted(titles as usize, "title"),
        DELETED_BYTES => text::bytes,
        tool => {
            let message = format!(
                "{tool} has used its cap of {} an hour.",
                text::counted(limit as usize, "call")
            );
            let wait = if limit > 0 {
                format!("Try again in {} s. ", eases_in.as_secs() + 1)
            } else {
                String::new()
            };
            let hint = format!("{wait}The owner can raise policy.hourly_caps.");
            return Err(ToolError {
                retryable: limit > 0,
                ..ToolError::new(Code::RateLimited, message, hint)
            });
        }
    };
    let [limit, used, amount] = [limit, used, amount].map(show);
    Err(ToolError::new(
        Code::PolicyDenied,
        format!(
            "Tokens alone can delete {limit} an hour (policy.{meter}). {used} went already, and this is {amount} more."
        ),
        "Stop and tell the user. They can confirm it on the command line, wait, or raise policy.token_delete_limit.",
    ))
}
