//! The one path from a front end to a tool and back:
//! arguments, permission, cap, plan, confirmation or approval, apply, redaction.

mod approve;
mod arguments;
mod audit;
mod batch;
mod call;
mod catalogue;
mod confirm;
mod envelope;
mod gate;
mod limits;
mod offer;
mod order;
mod park;
mod policy;
mod relay;
mod running;
mod schemas;
mod script;
mod seat;
mod undo;
mod write;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use arrstack::Tier;
use futures_util::future::BoxFuture;
use serde_json::{Map, Value, json};

use self::batch::Batch;
pub use self::call::Call;
pub use self::catalogue::RUN_SCRIPT;
use self::catalogue::{Catalogue, Entry};
use self::confirm::CONFIRM_TOKEN;
pub use self::confirm::{Answer, Consent};
pub use self::envelope::Envelope;
use self::order::Order;
use self::running::Running;
pub use self::schemas::{Schemas, unconfigured_schemas};
use self::script::Scripts;
pub use self::script::{WROTE_BEFORE, typings};
use self::seat::{Seat, Seats};
use self::write::{Attempt, Ran};
use crate::caller::{Caller, Scope};
use crate::config::Config;
use crate::error::{Result, ToolError};
use crate::redact::Redactor;
use crate::service::Service;
use crate::spelling::Spelling;
use crate::state::State;
use crate::tools::kit::{Body, Draft, Stack, Step, Tool, progress};

/// Serves one caller, and holds only what that caller may use.
pub struct Pipeline {
    shared: Arc<Shared>,
    seats: Seats,
    stack: Arc<Stack>,
}

/// What all callers have in common.
struct Shared {
    catalogue: Catalogue,
    /// The tools behind a script's raw requests.
    raw_tools: OnceLock<Catalogue>,
    seats: Seats,
    running: Running,
    scripts: Scripts,
}

/// What is left of a call that has been let in.
enum Job<'a> {
    Done(Value),
    Write(Attempt<'a>, BoxFuture<'static, Result<Step>>),
    /// With the fields that the answer has besides.
    Propose(Draft, Map<String, Value>),
    Script(Map<String, Value>),
}

impl Pipeline {
    /// Does no I/O.
    pub fn new(
        config: &Config,
        tools: Vec<Tool>,
        redactor: Arc<Redactor>,
        caller: Caller,
    ) -> Arc<Self> {
        let state = State::new(config.policy.state.clone());
        let shared = Arc::new(Shared {
            catalogue: Catalogue::new(tools),
            raw_tools: OnceLock::new(),
            seats: Seats::new(config, &state),
            running: Running::new(config.limits.answer_within),
            scripts: Scripts::new(&config.limits.scripts),
        });
        let stack = Stack {
            caller,
            instances: Vec::new(),
            policy: Arc::new(config.policy.clone()),
            approvals: Arc::new(config.approvals.clone()),
            limits: config.limits,
            issue_tracker_url: config.issue_tracker_url.clone(),
            redactor,
            patience: config.limits.answer_within / 2,
            state,
            started: Instant::now(),
            calls: Arc::default(),
            failed_calls: Arc::default(),
        };
        Self::seated(shared, stack)
    }

    /// The same servers, state and limits, for another caller.
    pub fn serving(&self, caller: Caller) -> Arc<Self> {
        Self::seated(Arc::clone(&self.shared), Stack { caller, ..Stack::clone(&self.stack) })
    }

    fn seated(shared: Arc<Shared>, stack: Stack) -> Arc<Self> {
        let seats = shared.seats.covered_by(&stack.caller);
        let stack = Arc::new(Stack { instances: seats.instances().collect(), ..stack });
        Arc::new(Self { shared, seats, stack })
    }

    pub fn caller(&self) -> &Caller {
        &self.stack.caller
    }

    /// The configured servers, without their addresses.
    pub fn instances(&self) -> Value {
        let describe = |seat: &Seat| {
            let instance = &seat.instance;
            json!({ "source": instance.source, "service": instance.service.key(), "instance": instance.name, "default": seat.is_default, "mode": seat.permissions.mode })
        };
        Service::ALL.into_iter().flat_map(|service| self.seats.of(service)).map(describe).collect()
    }

    pub fn time_zone(&self) -> jiff::tz::TimeZone {
        self.stack.instances.first().map_or(jiff::tz::TimeZone::UTC, |it| it.zone.get().clone())
    }

    /// How long a person has to answer a prompt.
    pub fn prompt_patience(&self) -> Duration {
        self.stack.policy.confirm_token_ttl
    }

    pub async fn call(self: &Arc<Self>, call: Call) -> Envelope {
        let spelling = call.spelling;
        let (outcome, verbatim) = match self.resolve(call).await {
            Ok((tool, call)) => (self.start(tool, call).await, tool.handling.verbatim),
            Err(error) => (Err(error), Default::default()),
        };
        self.stack.calls.fetch_add(1, Relaxed);
        self.stack.failed_calls.fetch_add(outcome.is_err().into(), Relaxed);
        Envelope::new(outcome, verbatim, &self.stack.redactor, spelling)
    }

    /// For an answer that is no tool's.
    pub fn envelope(&self, outcome: Result<Value>, spelling: Spelling) -> Envelope {
        Envelope::new(outcome, &[], &self.stack.redactor, spelling)
    }

    /// Refuses new writes, and waits for those that have started.
    pub async fn finish_writes(&self) {
        self.shared.running.finish_writes().await;
    }

    async fn start(self: &Arc<Self>, tool: &Tool, call: Call) -> Result<Value> {
        let run = |mut call: Call| {
            progress::reported_to(call.progress.take(), Arc::clone(self).run(call))
        };
        self.shared.running.answer(self.caller(), tool, call, run).await
    }

    async fn run(self: Arc<Self>, call: Call) -> Result<Value> {
        let Call { tool, arguments, consent, .. } = call;
        let entry = self.find(&tool)?;
        let order = Order::curated(entry.tool.name.clone(), arguments);
        let (job, token) = self.admit(entry, order.arguments.clone()).await?;
        match job {
            Job::Done(result) => Ok(result),
            Job::Write(attempt, plan) => {
                match attempt.run(plan, consent, token.as_deref()).await? {
                    Ran::Answered(result) => Ok(result),
                    Ran::ToBeParked(ready) => {
                        self.park_one(Batch::of(order, attempt, ready), None, None).await
                    }
                }
            }
            Job::Propose(draft, beside) => self.propose(draft, beside).await,
            Job::Script(arguments) => {
                self.script(&entry.tool, arguments, consent, token.as_deref()).await
            }
        }
    }

    /// Checks a call, and makes it if it changes no service. Also gives its token, if it has one.
    async fn admit<'a>(
        &'a self,
        entry: &'a Entry,
        mut arguments: Map<String, Value>,
    ) -> Result<(Job<'a>, Option<String>)> {
        let tool = &entry.tool;
        self.offer(tool)?;
        if let Some(service) = tool.body.service() {
            self.seats.drop_needless_name(service, &mut arguments);
        }
        let mut arguments = arguments::check(entry.input(&self.shared.seats), arguments)?;
        let token = arguments.shift_remove(CONFIRM_TOKEN);
        let token = token.as_ref().and_then(Value::as_str).map(String::from);
        // A plan's cap is spent when it is known that something will be sent, and a script's when it runs.
        if !tool.body.has_plan() && !matches!(tool.body, Body::Script) {
            limits::spend_cap(&self.stack, &tool.name).await?;
        }

        let job = match &tool.body {
            Body::Across(run) => Job::Done(run(Arc::clone(&self.stack), arguments.into()).await?),
            Body::Finder(run) => Job::Done(run(self, arguments.into())?),
            Body::Read(service, run) => {
                let seat = self.seats.take(*service, &mut arguments)?;
                let result = run(Arc::clone(&seat.instance), arguments.into()).await?;
                let only_proposes = self.caller().scope == Scope::Propose
                    && policy::permit(&self.stack.policy, seat, Tier::Write).is_ok();
                match tool.handling.previews.filter(|_| only_proposes) {
                    Some(verb) => park::of_preview(&seat.instance, verb, result),
                    None => Job::Done(result),
                }
            }
            Body::Proposing(draft) => {
                Job::Propose(draft(Arc::clone(&self.stack), arguments.into()).await?, Map::new())
            }
            Body::Write(service, body) => {
                let seat = self.seats.take(*service, &mut arguments)?;
                let arguments = (body.effective_arguments)(arguments.into())?;
                let plan = (body.plan)(Arc::clone(&seat.instance), arguments.clone());
                Job::Write(self.attempt(tool, vec![seat], arguments), plan)
            }
            Body::WriteAcross(body) => {
                let arguments = (body.effective_arguments)(arguments.into())?;
                let plan = (body.plan)(Arc::clone(&self.stack), arguments.clone());
                let seats = self.seats.for_tool(tool).collect();
                Job::Write(self.attempt(tool, seats, arguments), plan)
            }
            Body::Undo => self.undo(tool, arguments).await?,
            Body::Script => Job::Script(arguments),
            Body::Relay => return Err(ToolError::internal("A relay was not unwrapped.")),
        };
        Ok((job, token))
    }

    fn attempt<'a>(
        &'a self,
        tool: &'a Tool,
        seats: Vec<&'a Seat>,
        arguments: Value,
    ) -> Attempt<'a> {
        Attempt {
            stack: &self.stack,
            seats,
            tool,
            judged_as: tool,
            arguments,
            bound_to: Value::Null,
            capped_as: vec![tool.name.clone()],
            undoes: None,
            approved_by: None,
        }
    }
}

fn writes(tool: &Tool) -> bool {
    tool.tier > Tier::Read
}
