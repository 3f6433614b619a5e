//! Confirmation in two steps: a plan, and then the same call with proof that it was agreed to.
//!
//! The proof is always a token. A model gets it as `confirm_token`. Where a person can be asked, the
//! front end keeps it to itself, and hands it back with their answer.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde_json::{Value, json};

use super::envelope::LONGEST_DOCUMENT;
use crate::error::{Code, Result, ToolError};
use crate::state::Redeemed;
use crate::text;
use crate::tools::kit::{Plan, Stack, Target};

pub const CONFIRM_TOKEN: &str = "confirm_token";
/// Taken out of a result again by the envelope, and never shown.
pub const PROMPT_TOKEN: &str = "prompt_token";

/// The field for what a plan showed, and the one made afresh at confirmation did not.
pub const NOT_ATTEMPTED: &str = "not_attempted";

const START_OVER: &str =
    "Call again without confirm_token to get a new plan, and show it to the user.";

/// Headless clients cancel a prompt at once.
const TOO_QUICK_FOR_A_PERSON: Duration = Duration::from_secs(1);

/// How a caller can agree to a plan.
#[derive(Clone, Debug)]
pub enum Consent {
    ByToken,
    /// A person can be asked.
    CanAsk,
    /// The answer to a prompt, and that prompt's token.
    Answered(Answer, String),
    /// The owner's `--yes`.
    Given,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Accept,
    /// Also a malformed answer, and none.
    Decline,
    Cancel,
}

/// A redeemed token, or a proposal that the owner has approved.
pub struct Approval {
    /// Each one's name, which may be empty, by its fingerprint.
    targets: BTreeMap<String, String>,
    age: Duration,
}

pub async fn issue(
    stack: &Stack,
    request: &str,
    plan: &Plan,
    summary: &str,
    by_prompt: bool,
) -> Result<Value> {
    let ttl = stack.policy.confirm_token_ttl;
    let targets = shown_targets(stack, plan);
    Ok(json!({
        "needs_confirm": true,
        if by_prompt { PROMPT_TOKEN } else { CONFIRM_TOKEN }: stack.state.issue_token(request, &targets, ttl).await?,
        "summary": summary,
        "expires_in_seconds": ttl.as_secs(),
        "hint": "Nothing has changed. Show the summary to the user; if they agree, repeat this call with confirm_token.",
    }))
}

/// A line for each, to store until the plan is agreed to.
pub fn shown_targets(stack: &Stack, plan: &Plan) -> Vec<String> {
    let line = |target: &Target| {
        let name = text::plain(target.name.as_deref().unwrap_or_default());
        format!("{} {}", target.fingerprint, stack.redactor.scrub(&name))
    };
    plan.targets.iter().map(line).collect()
}

pub async fn redeem(stack: &Stack, token: &str, request: &str) -> Result<Approval> {
    let problem = match stack.state.redeem_token(token, request).await? {
        Redeemed::Approved { targets, age } => {
            return Ok(Approval { age, ..Approval::of(&targets) });
        }
        Redeemed::Expired => "has expired",
        Redeemed::ForAnotherRequest => {
            "was issued for another tool, instance, caller, mode or arguments"
        }
        Redeemed::UnknownOrUsed => "is unknown, or has been used",
    };
    Err(ToolError::new(
        Code::ConfirmRequired,
        format!("That confirmation {problem}. This call changed nothing."),
        START_OVER,
    ))
}

impl Approval {
    /// From [`shown_targets`].
    pub fn of(targets: &[String]) -> Self {
        let targets = targets.iter().filter_map(|line| line.split_once(' '));
        let targets = targets.map(|(print, name)| (print.into(), name.into())).collect();
        Self { targets, age: Duration::MAX }
    }

    /// Whether a plan made from fresh data does nothing that the approved one did not show.
    pub fn covers(&self, plan: &Plan) -> Result<()> {
        if plan.targets.iter().all(|target| self.targets.contains_key(&target.fingerprint)) {
            return Ok(());
        }
        let message = format!(
            "Things have changed since the plan was made, so nothing was done. It would now be: {}",
            plan.summary
        );
        Err(ToolError::new(Code::StalePlan, message, START_OVER))
    }

    /// Adds to `result` the names of the approved targets that are no longer among `remaining`.
    pub fn report_skipped(&self, remaining: &[Target], mut result: Value) -> Value {
        let remaining: BTreeSet<_> = remaining.iter().filter_map(|it| it.name.as_ref()).collect();
        let gone =
            self.targets.values().filter(|name| !name.is_empty() && !remaining.contains(name));
        let gone = BTreeSet::from_iter(gone);
        if let (Value::Object(fields), false) = (&mut result, gone.is_empty()) {
            fields.insert(NOT_ATTEMPTED.into(), json!(gone));
        }
        result
    }

    pub fn was_never_seen(&self) -> bool {
        self.age < TOO_QUICK_FOR_A_PERSON
    }
}

/// It would be cut, and the token would cover what nobody saw.
pub fn refuse_if_too_long(summary: &str) -> Result<()> {
    if summary.chars().count() <= LONGEST_DOCUMENT {
        return Ok(());
    }
    let message = "The plan is too long to be shown whole. Nothing was changed.";
    Err(ToolError::new(Code::InvalidArguments, message, "Ask for less in each call."))
}

pub fn nobody_to_ask(summary: &str) -> ToolError {
    ToolError::new(
        Code::PolicyDenied,
        format!("This needs a person's confirmation, and nobody can be asked here. {summary}"),
        "The owner can confirm it on the command line, or set permissions.fallback to token.",
    )
}

pub fn only_the_owner() -> ToolError {
    ToolError::new(
        Code::PolicyDenied,
        "Only the owner can approve this, so no token or prompt counts. Nothing was changed.",
        "Call again without confirm_token, and it is parked for them.",
    )
}

pub fn not_accepted() -> ToolError {
    ToolError::new(
        Code::PolicyDenied,
        "The user did not accept the plan. Nothing was changed.",
        "Do not try again unless they ask. If their client showed no prompt, the owner can set permissions.elicitation to false.",
    )
}

/// For a failure to plan again: the same call cannot succeed, since its token is used up.
pub fn spent(error: ToolError) -> ToolError {
    let hint =
        format!("{} Nothing was changed, and the token is used up. {START_OVER}", error.hint);
    ToolError { hint, retryable: false, ..error }
}
