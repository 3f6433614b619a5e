//! Runs each call as a task of its own. A client that disconnects cannot abandon a write half
//! done, a panic becomes an error, and slow work outlives the answer that says it is slow.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use serde_json::{Value, json};
use tokio::task::{AbortHandle, JoinHandle};
use tokio_util::task::TaskTracker;

use super::{Call, Consent, writes};
use crate::caller::Caller;
use crate::error::{Code, Result, ToolError};
use crate::lock::Lock;
use crate::service::Service;
use crate::tools::kit::Tool;

/// How long a slow call's result waits to be collected.
const COLLECT_WITHIN: Duration = Duration::from_secs(300);

pub struct Running {
    answer_within: Duration,
    writes: TaskTracker,
    /// By caller, tool and arguments.
    overdue: Mutex<HashMap<String, Task>>,
}

#[derive(Clone)]
struct Task {
    service: Option<Service>,
    started: Instant,
    handle: AbortHandle,
    outcome: Shared<BoxFuture<'static, Result<Value>>>,
}

impl Task {
    fn new(tool: &Tool, task: JoinHandle<Result<Value>>) -> Self {
        let handle = task.abort_handle();
        let outcome =
            task.map(|outcome| outcome.unwrap_or_else(|panic| Err(ToolError::internal(panic))));
        Self {
            service: tool.body.service(),
            started: Instant::now(),
            handle,
            outcome: outcome.boxed().shared(),
        }
    }
}

impl Running {
    pub fn new(answer_within: Duration) -> Self {
        Self { answer_within, writes: TaskTracker::new(), overdue: Mutex::default() }
    }

    pub async fn answer<F>(
        &self,
        caller: &Caller,
        tool: &Tool,
        mut call: Call,
        start: impl FnOnce(Call) -> F,
    ) -> Result<Value>
    where
        F: Future<Output = Result<Value>> + Send + 'static,
    {
        call.arguments.sort_keys();
        let rights =
            json!([*caller.name, caller.scope.name(), caller.service_keys(), caller.is_owner]);
        let key = json!([rights, tool.name, call.arguments]).to_string();
        let patience = if caller.is_owner { Duration::MAX } else { self.answer_within };

        // The repeat that collects a prompted write comes without the answer, so consent is not in
        // the key. An answer itself is always heard.
        let earlier = self
            .overdue()
            .get(&key)
            .cloned()
            .filter(|_| !matches!(call.consent, Consent::Answered(..)));
        let task = match earlier {
            Some(task) => task,
            None if !writes(tool) => Task::new(tool, tokio::spawn(start(call))),
            None if self.writes.is_closed() => return Err(shutting_down()),
            None => {
                // What is waiting to be collected describes the service as it was before this write.
                self.overdue().retain(|_, task| {
                    tool.body.service().is_some_and(|service| task.service != Some(service))
                        || !task.handle.is_finished()
                });
                Task::new(tool, self.writes.spawn(start(call)))
            }
        };
        match tokio::time::timeout(patience, task.outcome.clone()).await {
            Ok(outcome) => {
                self.overdue().retain(|_, overdue| overdue.handle.id() != task.handle.id());
                outcome
            }
            Err(_) => {
                self.overdue().insert(key, task);
                Err(self.still_running(tool))
            }
        }
    }

    /// For a write that is no tool's call.
    pub async fn to_its_end(
        &self,
        write: impl Future<Output = Result<Value>> + Send + 'static,
    ) -> Result<Value> {
        if self.writes.is_closed() {
            return Err(shutting_down());
        }
        self.writes.spawn(write).await.map_err(ToolError::internal)?
    }

    pub async fn finish_writes(&self) {
        self.writes.close();
        self.writes.wait().await;
    }

    fn overdue(&self) -> MutexGuard<'_, HashMap<String, Task>> {
        let mut overdue = self.overdue.locked();
        let kept_for = self.answer_within.saturating_add(COLLECT_WITHIN);
        overdue.retain(|_, task| task.started.elapsed() < kept_for || !task.handle.is_finished());
        overdue
    }

    fn still_running(&self, tool: &Tool) -> ToolError {
        let code = if writes(tool) { Code::OutcomeUnknown } else { Code::UpstreamUnavailable };
        let message =
            format!("{} is still running after {} s.", tool.name, self.answer_within.as_secs_f32());
        let hint = "To collect its result, repeat exactly this call within five minutes and before any other change. \
                    That does not start it again.";
        ToolError::new(code, message, hint).retryable()
    }
}

fn shutting_down() -> ToolError {
    let hint = "Call again once it has restarted.";
    ToolError::new(
        Code::PolicyDenied,
        "The server is shutting down, and starts no new change.",
        hint,
    )
    .retryable()
}
