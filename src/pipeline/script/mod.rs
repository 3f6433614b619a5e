//! `stack.run_script`: answers a script's calls, and confirms the writes that it left held.

mod actions;
mod held;

mod reference;
mod snippets;
mod typings;

use std::sync::Arc;

use serde_json::{Map, Value, json};
use tokio::sync::Semaphore;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use self::actions::Action;
use self::held::Ledger;
pub use self::typings::typings;
use super::catalogue::Entry;
use super::{Consent, Pipeline, limits};
use crate::config::ScriptLimits;
use crate::error::{Code, Result, ToolError};
use crate::sandbox::{self, Call, Output, Source};
use crate::service::Service;
use crate::tools::kit::{Body, Tool, from_json};
use crate::tools::script::{self, Outcome, Script};

pub const WROTE_BEFORE: &str = "The script did send what `writes` lists.";

/// What runs share.
pub struct Scripts {
    turns: Semaphore,
    pub read_only: Entry,
}

impl Scripts {
    pub fn new(limits: &ScriptLimits) -> Self {
        Self {
            turns: Semaphore::new(limits.at_once),
            read_only: Entry::new(script::tool().demoted()),
        }
    }
}

impl Pipeline {
    pub(super) async fn script(
        self: &Arc<Self>,
        tool: &Tool,
        arguments: Map<String, Value>,
        consent: Consent,
        token: Option<&str>,
    ) -> Result<Value> {
        let script: Script = from_json(arguments.into())?;
        // The summary need not repeat the code, but the token is for this code alone.
        let seats = self.seats.for_tool(tool).collect();
        let mut attempt = self.attempt(tool, seats, Value::Null);
        attempt.bound_to = json!(script);
        if token.is_some() || matches!(consent, Consent::Answered(..)) {
            return self.resume(&attempt, consent, token).await;
        }

        limits::spend_cap(&self.stack, &tool.name).await?;
        let (result, output, Ledger { writes, held }) = self.execute(script).await?;
        let outcome = Outcome { result: Value::Null, output, writes };
        match result {
            Ok(result) if held.is_empty() => Ok(json!(Outcome { result, ..outcome })),
            Ok(result) => {
                self.confirm_held(&attempt, held, Outcome { result, ..outcome }, consent).await
            }
            Err(error) if held.is_empty() => Err(beside(error, &outcome)),
            Err(error) => {
                let message =
                    format!("{} The writes that were held have been dropped.", error.message);
                Err(beside(ToolError { message, ..error }, &outcome))
            }
        }
    }

    async fn execute(
        self: &Arc<Self>,
        Script { code, input }: Script,
    ) -> Result<(Result<Value>, Output, Ledger)> {
        let limits = self.stack.limits.scripts;
        let _turn = self.shared.scripts.turns.try_acquire().map_err(|_| {
            let hint = "Try again in a moment. The owner can raise limits.scripts.at_once.";
            ToolError::new(Code::RateLimited, "Too many scripts are running.", hint).retryable()
        })?;
        let source = Source {
            code,
            input: input.map(|text| serde_json::from_str(&text).unwrap_or(text.into())),
            services: self.services().map(Service::key).collect(),
            tools: self.callable().map(|tool| tool.name.clone()).collect(),
        };
        let (made, calls) = unbounded_channel();
        let ended = CancellationToken::new();
        let finish = async {
            let finished = sandbox::run(source, &limits, made).await;
            ended.cancel();
            finished
        };
        let ((result, output), ledger) = tokio::join!(finish, self.serve(calls, &ended));
        Ok((result, output, ledger))
    }

    /// Reads run side by side. Writes run one by one in the script's order, so that none overtakes
    /// one that is held, and one that has begun is finished however the script ends.
    async fn serve(
        self: &Arc<Self>,
        mut calls: UnboundedReceiver<Call>,
        ended: &CancellationToken,
    ) -> Ledger {
        let (queue, mut queued) = unbounded_channel();
        let sort = async move {
            let mut reads = JoinSet::new();
            while let Some(Some(Call { action, parameters, reply })) =
                ended.run_until_cancelled(calls.recv()).await
            {
                match self.interpret(&action, parameters).await {
                    Ok(Action::Read(order)) => {
                        let pipeline = Arc::clone(self);
                        reads.spawn(async move {
                            reply.send(pipeline.read(&order).await);
                        });
                    }
                    Ok(Action::Reference(question)) => {
                        reply.send(self.look_up(question).map_err(|it| self.scrubbed(it)))
                    }
                    Ok(Action::InTurn(change)) => drop(queue.send((change, reply))),
                    Err(error) => reply.send(Err(self.scrubbed(error))),
                }
            }
        };
        let write = async {
            let mut ledger = Ledger::default();
            while let Some((change, reply)) = queued.recv().await.filter(|_| !ended.is_cancelled())
            {
                reply.send(self.change(change, &mut ledger).await);
            }
            ledger
        };
        tokio::join!(sort, write).1
    }

    fn services(&self) -> impl Iterator<Item = Service> {
        Service::ALL.into_iter().filter(|service| self.seats.of(*service).next().is_some())
    }

    /// The tools that a script has as functions. Under a restriction, calling one says why it is refused.
    fn callable(&self) -> impl Iterator<Item = &Tool> {
        let is_configured = |tool: &&Tool| self.seats.for_tool(tool).next().is_some();
        let tools = self.entries().map(|entry| &entry.tool).filter(is_configured);
        tools.filter(|tool| !matches!(tool.body, Body::Script | Body::Relay))
    }

    /// Those of them that the policy allows.
    fn allowed(&self) -> Vec<&Tool> {
        self.callable().filter(|tool| self.offer(tool).is_ok()).collect()
    }
}

/// An error that also tells what the script logged and wrote.
fn beside(error: ToolError, outcome: &Outcome) -> ToolError {
    let mut fields = json!(outcome);
    fields.as_object_mut().map(|fields| fields.shift_remove("result"));
    // The same script would make those writes again.
    let retryable = error.retryable && outcome.writes.is_empty();
    let message = match outcome.writes.is_empty() {
        true => error.message,
        false => format!("{} {WROTE_BEFORE}", error.message),
    };
    ToolError { beside: Some(Box::new(fields)), message, retryable, ..error }
}
