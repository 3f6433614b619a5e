//! `issue.reply`, `issue.post_message` and `issue.ask_reporter`

use super::thread::{Kind, Origin, Thread, Written};
use crate::state::threads::Status;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::note("reply", reply).not_idempotent().needs(Scope::Read).also("thread answer question my report").describe(
            "As the reporter, answer a question in your thread or add to it. Whoever works on the \
             problem uses issue.post_message.",
        ),
        Tool::note("post_message", post).not_idempotent().needs(Scope::Propose).also("thread explain update note").describe(
            "Explain in a thread, in plain words, what you found or did. If you need an answer use \
             issue.ask_reporter.",
        ),
        Tool::note("ask_reporter", ask).not_idempotent().needs(Scope::Propose).also("thread question clarify").describe(
            "Ask the reporter what only they can tell. The thread is awaiting_user until they reply; \
             read the answer later with issue.get.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Said {
    issue_id: i64,
    #[schemars(length(max = 10_000))]
    message: String,
}

async fn reply(stack: Arc<Stack>, Said { issue_id, message }: Said) -> Result<Written> {
    let thread = Thread::find_unclosed(&stack, issue_id).await?.row;
    let is_owner = stack.caller.is_owner;
    if !is_owner && thread.reporter != *stack.caller.name {
        return Err(ToolError::new(
            Code::PolicyDenied,
            "Only the reporter and the owner can reply in a thread.",
            "Use issue.post_message.",
        ));
    }
    // A reporter's "thanks" must not take a conclusion away from the owner.
    let then = move |status| match status {
        Status::AwaitingOwner if !is_owner => status,
        _ => Status::Open,
    };
    thread.add(&stack, Kind::Reply, &message, then).await
}

async fn post(stack: Arc<Stack>, Said { issue_id, message }: Said) -> Result<Written> {
    let thread = Thread::find_unclosed(&stack, issue_id).await?.row;
    let (is_owner, is_detected) = (stack.caller.is_owner, thread.about.origin == Origin::Download);
    // Whatever the owner says to a thread that waits for them is their answer.
    let then = move |status| match status {
        Status::AwaitingOwner if is_owner => Status::Open,
        Status::AwaitingUser if is_owner && is_detected => Status::Open,
        _ => status,
    };
    thread.add(&stack, Kind::Note, &message, then).await
}

async fn ask(stack: Arc<Stack>, Said { issue_id, message }: Said) -> Result<Written> {
    let thread = Thread::find_unclosed(&stack, issue_id).await?.row;
    if thread.status == Status::AwaitingOwner && !stack.caller.is_owner {
        let message = "That thread waits for the owner, and only they can take it back.";
        return Err(ToolError::new(
            Code::PolicyDenied,
            message,
            "To add to it use issue.post_message.",
        ));
    }
    let written = thread.add(&stack, Kind::Question, &message, |_| Status::AwaitingUser).await?;
    let hint = match thread.about.origin {
        Origin::Report => "Leave it for now. It is open again once they reply.",
        Origin::Download => "No person reported this, so the question is for the owner.",
        Origin::Seerr => {
            "Its reporter reads Seerr and not this thread. Ask there with seerr.issue_comment, and \
             bring the answer here with issue.reply."
        }
    };
    Ok(Written { hint: Some(hint), ..written })
}
