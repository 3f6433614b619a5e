//! Runs one JavaScript function in a fresh QuickJS, in a process of its own.
//!
//! The engine has no files, network, processes, environment or modules. All that leaves it is
//! [`Call`]s as JSON, its output and its result, and it knows nothing of what a call means. A thread
//! would not do: some of QuickJS's own loops cannot be interrupted, and its faults abort.

pub mod engine;
mod failure;
mod output;
mod process;
mod protocol;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Map, Value, json};
use tokio::sync::mpsc::UnboundedSender;

pub use self::output::Output;
use self::process::{Answers, Process};
use self::protocol::{LARGEST_CALL, Message, Program};
use crate::config::ScriptLimits;
use crate::error::{Result, ToolError};
use crate::lock::Lock;

/// The argument that makes this program a script's process.
pub const ENGINE_COMMAND: &str = "__script-engine";

pub struct Source {
    pub code: String,
    pub input: Option<Value>,
    pub services: Vec<&'static str>,
    pub tools: Vec<String>,
}

/// What a script asks of the outside.
pub struct Call {
    pub action: String,
    pub parameters: Map<String, Value>,
    pub reply: Reply,
}

pub struct Reply {
    id: u32,
    to: Answers,
    refusals: Refusals,
}

/// The errors of a script's calls, one of which it may leave uncaught.
#[derive(Clone, Default)]
struct Refusals(Arc<Mutex<HashMap<u32, ToolError>>>);

impl Refusals {
    fn all(&self) -> MutexGuard<'_, HashMap<u32, ToolError>> {
        self.0.locked()
    }
}

impl Reply {
    /// The script sees all of it, so it must hold no secret.
    pub fn send(self, answer: Result<Value>) {
        self.refusals.all().extend(answer.as_ref().err().map(|error| (self.id, error.clone())));
        // The script may have ended meanwhile.
        let _ = self.to.send((self.id, answer));
    }
}

/// The script's result, and whatever the outcome, its output.
pub async fn run(
    source: Source,
    limits: &ScriptLimits,
    calls: UnboundedSender<Call>,
) -> (Result<Value>, Output) {
    let Source { code, input, services, tools } = source;
    let program = Program {
        code,
        input: input.as_ref().map(Value::to_string),
        setup: json!({ "services": services, "tools": tools, "nesting": limits.nesting, "logChars": limits.log_chars }),
        memory_bytes: limits.memory_bytes,
        stack_bytes: limits.stack_bytes,
    };
    // Escaped, a character takes up to seven bytes.
    let longest_line =
        7 * (LARGEST_CALL + limits.result_chars + limits.artifact_chars + limits.log_chars) as u64;
    let mut output = Output::default();
    let mut process = match Process::start(&program, longest_line) {
        Ok(process) => process,
        Err(error) => {
            return (
                Err(ToolError::internal(format!("The script engine did not start: {error}."))),
                output,
            );
        }
    };
    let outcome =
        tokio::time::timeout(limits.time, listen(&mut process, limits, &calls, &mut output)).await;
    process.kill();
    (outcome.unwrap_or_else(|_| Err(failure::out_of_time(limits))), output)
}

/// Until the script ends or passes a limit, which it therefore cannot catch.
async fn listen(
    process: &mut Process,
    limits: &ScriptLimits,
    calls: &UnboundedSender<Call>,
    output: &mut Output,
) -> Result<Value> {
    let (refusals, mut calls_left) = (Refusals::default(), limits.calls);
    loop {
        let message = process.messages.recv().await.ok_or_else(failure::crashed)?;
        match message.ok_or_else(failure::unreadable)? {
            Message::Call { id, action, parameters } => {
                calls_left =
                    calls_left.checked_sub(1).ok_or_else(|| failure::too_many_calls(limits))?;
                let reply = Reply { id, to: process.answers.clone(), refusals: refusals.clone() };
                calls.send(Call { action, parameters, reply }).map_err(ToolError::internal)?;
            }
            Message::Log(line) => output.log(&line, limits),
            Message::Artifact { name, content } => output.write(name, content, limits)?,
            Message::Returned(json) => return result(&json, limits),
            Message::Threw(thrown) => {
                let refusal = thrown.call.and_then(|id| refusals.all().remove(&id));
                return Err(failure::thrown(&thrown, refusal, limits));
            }
            Message::NeverSettles => return Err(failure::never_settles()),
        }
    }
}

fn result(json: &str, limits: &ScriptLimits) -> Result<Value> {
    let length = json.chars().count();
    if length > limits.result_chars {
        let excess =
            format!("Its result has {length} characters, and may have {}", limits.result_chars);
        return Err(failure::over_limit(&excess, "Return only the answer", "result_chars"));
    }
    serde_json::from_str(json).map_err(|_| failure::unreadable())
}
