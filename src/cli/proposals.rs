//! `arrstack proposals`

use std::sync::Arc;

use serde_json::{Value, json};

use super::setup::{self, Ready, block_on};
use super::{Outcome, show};
use crate::config::Flags;
use crate::error::{Code, ToolError};
use crate::pipeline::{Call, Consent, Envelope, Pipeline};
use crate::spelling::Spelling;

const COLUMNS: [&str; 6] = ["proposal_id", "status", "at", "caller", "tool", "summary"];

#[derive(clap::Subcommand)]
pub enum Command {
    /// List those that wait
    List {
        /// Also those that have been decided or have expired
        #[arg(long)]
        all: bool,
        /// How many to pass over
        #[arg(long, value_name = "N", default_value_t = 0)]
        offset: u32,
    },
    /// Show one's plan, and what became of it
    Show { id: String },
    /// Plan one again, apply it if nothing has changed, and verify it
    Approve {
        id: String,
        /// Approve without being asked
        #[arg(long, short)]
        yes: bool,
    },
    /// Refuse one
    Deny {
        id: String,
        /// What to tell its caller
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
}

pub fn run(flags: &Flags, command: Command, json: bool) -> Outcome {
    let Ready { pipeline, .. } = setup::for_command(flags)?;
    let mut envelope = block_on(answer(&pipeline, command))?;
    if json {
        show::print(&envelope.json)?;
        return Ok(envelope.ok);
    }
    let rationale = envelope.json.as_object_mut().and_then(|it| it.shift_remove("rationale"));
    for row in envelope.json.get_mut("items").and_then(Value::as_array_mut).into_iter().flatten() {
        row.as_object_mut()
            .into_iter()
            .for_each(|row| row.retain(|name, _| COLUMNS.contains(&name.as_str())));
    }
    show::envelope(&envelope)?;
    rationale.as_ref().and_then(apart).map(show::print).transpose()?;
    Ok(envelope.ok)
}

async fn answer(pipeline: &Arc<Pipeline>, command: Command) -> Envelope {
    match command {
        Command::List { all, offset } => {
            read(pipeline, "stack.proposals", json!({ "pending_only": !all, "offset": offset }))
                .await
        }
        Command::Show { id } => status(pipeline, &id).await,
        Command::Approve { id, yes: false } => ask_and_approve(pipeline, &id).await,
        Command::Approve { id, yes: true } => show::while_spinning(pipeline.approve(&id)).await,
        Command::Deny { id, reason } => pipeline.deny(&id, reason.as_deref()).await,
    }
}

async fn ask_and_approve(pipeline: &Arc<Pipeline>, id: &str) -> Envelope {
    let shown = status(pipeline, id).await;
    if !shown.ok {
        return shown;
    }
    let text = |name| shown.json.get(name).and_then(Value::as_str).unwrap_or_default();
    let words = shown.json.get("rationale").and_then(apart).unwrap_or_default();
    let plan = format!("{} proposes this. {}\n{words}", text("caller"), text("summary"));
    // One that no longer waits never will again, and approving it says what became of it.
    let answer = if text("status") == "pending" { show::ask(plan.trim_end()) } else { Some(true) };
    let hint = match answer {
        Some(true) => return show::while_spinning(pipeline.approve(id)).await,
        Some(false) => "It still waits. Answer y to approve it.",
        None => "Without a terminal, pass --yes to approve it.",
    };
    let refusal = ToolError::new(Code::ConfirmRequired, "Nothing was changed.", hint);
    pipeline.envelope(Err(refusal), Spelling::Dotted)
}

/// A rationale must not pass for the server's own plan.
fn apart(rationale: &Value) -> Option<String> {
    Some(format!(
        "\nThe agent's words, which the server has not checked:\n> {}",
        rationale.as_str()?
    ))
}

async fn status(pipeline: &Arc<Pipeline>, id: &str) -> Envelope {
    read(pipeline, "stack.proposal_status", json!({ "proposal_id": id })).await
}

async fn read(pipeline: &Arc<Pipeline>, tool: &str, arguments: Value) -> Envelope {
    pipeline.call(Call::new(tool, arguments, Consent::ByToken)).await
}
