//! `issue.conclude`

use super::thread::{Kind, Row, Thread, Written};
use crate::media::trouble::Outcome;
use crate::state::threads::Status;
use crate::tools::kit::prelude::*;
use crate::tools::stack::Baseline;
use crate::transport::webhook::Notice;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::note("conclude", conclude)
            .needs(Scope::Propose)
            .not_idempotent()
            .also("thread ticket close finish resolved give up")
            .describe(
                "End a thread. A stuck download is resolved only if a fresh read proves it fixed: a \
                 proposal or a started fix is no proof. A person's report, and any wont_fix, go to the \
                 owner to close. To say how it is going use issue.post_message.",
            ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Conclusion {
    issue_id: i64,
    outcome: Ending,
    /// What was wrong and what was done, for the reporter and the owner
    #[schemars(length(max = 10_000))]
    message: String,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Ending {
    Resolved,
    WontFix,
}

#[derive(Serialize, JsonSchema)]
struct Concluded {
    #[serde(flatten)]
    written: Written,
    /// What the fresh read showed.
    proof: Option<String>,
}

async fn conclude(stack: Arc<Stack>, conclusion: Conclusion) -> Result<Concluded> {
    let Conclusion { issue_id, outcome, message } = conclusion;
    let Thread { row, instance, baseline } = Thread::find_unclosed(&stack, issue_id).await?;
    let (kind, closed) = match outcome {
        Ending::Resolved => (Kind::Resolved, Status::Resolved),
        Ending::WontFix => (Kind::WontFix, Status::WontFix),
    };
    let (status, proof) = match (outcome, instance.zip(baseline)) {
        _ if stack.caller.is_owner => (closed, None),
        (Ending::Resolved, Some((instance, baseline))) => {
            (closed, Some(prove(&stack, &instance, baseline).await?))
        }
        _ => (Status::AwaitingOwner, None),
    };
    let mut written = row.add(&stack, kind, &message, move |_| status).await?;
    if status == Status::AwaitingOwner {
        written.hint = Some("Only the owner can close this one. There is nothing more to do.");
        if row.status != status {
            stack.tell_owner(notice(&stack, &row, outcome, message)).await;
        }
    }
    Ok(Concluded { written, proof })
}

fn notice(stack: &Stack, thread: &Row, outcome: Ending, message: String) -> Notice {
    let claim = match outcome {
        Ending::Resolved => "is said to be resolved, which only a person can tell",
        Ending::WontFix => "is to be given up",
    };
    let Row { issue_id, about, .. } = thread;
    Notice {
        event: "problem",
        id: issue_id.to_string(),
        title: "A reported problem waits for you",
        caller: stack.caller.name.to_string(),
        summary: format!("Problem {issue_id}, {}, {claim}.", text::quoted(&about.summary)),
        words: Some(message),
        path: format!("problems/{issue_id}"),
    }
}

async fn prove(stack: &Stack, instance: &Instance, baseline: Baseline) -> Result<String> {
    let (outcome, seen) = baseline.check(stack, instance).await.map_err(|error| ToolError {
        message: format!(
            "Nothing could be proved, so the thread stays as it is. {}",
            error.message
        ),
        ..error
    })?;
    let refusal =
        |hint| ToolError::invalid("outcome", format!("cannot be resolved yet. {seen}"), hint);
    match outcome {
        Outcome::Fixed => Ok(seen),
        Outcome::InProgress | Outcome::CouldNotCheck => {
            Err(refusal("Call again in a few minutes.").retryable())
        }
        _ => Err(refusal(
            "Propose a fix with issue.propose_action, or hand it to the owner with wont_fix.",
        )),
    }
}
