//! A tool's declaration.

use std::sync::Arc;

use arrstack::Tier;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::erase::{self, Run, from_json, to_json};
use super::plan::{Applied, Planned, Step};
use super::schema::{self, Schema};
use super::undo::{Undo, UndoBody};
use super::{Draft, Instance, Proposed, Stack, Writers};
use crate::caller::Scope;
use crate::error::Result;
use crate::service::Service;
use crate::toolsets::Topic;
use crate::transport::Writer;

pub struct Tool {
    /// `<service>.<verb_object>`
    pub name: String,
    pub title: String,
    pub description: String,
    /// Other words that people use for it, for `stack.find_tools`.
    pub also: String,
    pub topic: Topic,
    /// Decides where it is listed.
    pub tier: Tier,
    /// The highest tier that one of its plans can have.
    pub highest_tier: Tier,
    /// The lowest scope that may call it, where its tier does not say.
    pub needs: Option<Scope>,
    /// The verb of the tool that applies the `reference` in its result.
    pub previews: Option<&'static str>,
    /// For a write that checks its own effect: what its result says of that, if it can tell.
    pub proof: Option<fn(&Value) -> Option<bool>>,
    /// What an instance must have turned on, or the refusal that says how.
    pub opt_in: Option<fn(&Instance) -> Result<()>>,
    /// Its plans give the arguments in their own way, so the pipeline does not add them.
    pub shows_own_arguments: bool,
    /// Whether a second identical call changes nothing more.
    pub idempotent: bool,
    /// Whether it reaches past the user's own stack, to indexers or metadata services.
    pub open_world: bool,
    pub arguments: fn() -> Schema,
    pub result: fn() -> Schema,
    pub body: Body,
}

pub enum Body {
    /// Reads every instance. As a write, it changes the state file and no service.
    Across(Run<Stack, Value>),
    Read(Service, Run<Instance, Value>),
    Write(Service, WriteBody<Instance>),
    /// Writes to the instances that its plan names.
    WriteAcross(WriteBody<Stack>),
    /// Names another tool's call, which is planned and parked for the owner.
    Proposing(Run<Stack, Draft>),
    /// Reads the catalogue.
    Finder(Finder),
    /// Carries another tool's call.
    Relay,
    /// Runs the undo of whichever tool made a change.
    Undo,
    /// Runs a script, which calls other tools.
    Script,
}

type Finder = Box<dyn Fn(&dyn Offered, Value) -> Result<Value> + Send + Sync>;

/// The tools that the configuration allows, listed or not.
pub trait Offered {
    fn tools(&self) -> Vec<&Tool>;
    fn input_schema(&self, tool: &Tool) -> Value;
}

pub struct WriteBody<On> {
    /// The arguments with their defaults filled in.
    pub effective_arguments: fn(Value) -> Result<Value>,
    pub plan: Run<On, Step>,
    pub undo: Option<UndoBody>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct NoArguments {}

pub trait Arguments: DeserializeOwned + JsonSchema + Send + 'static {}
impl<T: DeserializeOwned + JsonSchema + Send + 'static> Arguments for T {}

pub trait Output: Serialize + JsonSchema + Send + 'static {}
impl<T: Serialize + JsonSchema + Send + 'static> Output for T {}

impl Tool {
    /// A read of one instance.
    pub fn read<A: Arguments, R: Output, F>(
        service: Service,
        verb: &str,
        run: fn(Arc<Instance>, A) -> F,
    ) -> Self
    where
        F: Future<Output = Result<R>> + Send + 'static,
    {
        Self::built_in::<A, R>(verb, Tier::Read, Body::Read(service, erase::run(run, to_json)))
    }

    /// A `stack.*` read.
    pub fn across<A: Arguments, R: Output, F>(verb: &str, run: fn(Arc<Stack>, A) -> F) -> Self
    where
        F: Future<Output = Result<R>> + Send + 'static,
    {
        Self::built_in::<A, R>(verb, Tier::Read, Body::Across(erase::run(run, to_json)))
    }

    /// A write that changes only the state file. It has no plan, and is never parked.
    pub fn note<A: Arguments, R: Output, F>(verb: &str, run: fn(Arc<Stack>, A) -> F) -> Self
    where
        F: Future<Output = Result<R>> + Send + 'static,
    {
        Self::built_in::<A, R>(verb, Tier::Write, Body::Across(erase::run(run, to_json)))
    }

    /// A write that only ever proposes, whatever its caller may do.
    pub fn proposing<A: Arguments, F>(verb: &str, run: fn(Arc<Stack>, A) -> F) -> Self
    where
        F: Future<Output = Result<Draft>> + Send + 'static,
    {
        Self::built_in::<A, Proposed>(verb, Tier::Write, Body::Proposing(erase::run(run, Ok)))
            .needs(Scope::Propose)
    }

    /// A write in two steps. `plan` can only read, and describes a change `C`. `apply` makes that
    /// change, and runs only when the pipeline has approved the plan.
    pub fn write<A: Arguments + Serialize, C: Send + Sync + 'static, R: Output, P, F>(
        service: Service,
        verb: &str,
        plan: fn(Arc<Instance>, A) -> P,
        apply: fn(Arc<Instance>, Writer, C) -> F,
    ) -> Self
    where
        P: Future<Output = Result<Planned<C, R>>> + Send + 'static,
        F: Future<Output = Result<R>> + Send + 'static,
    {
        let plan = erase::steps(plan, apply, erase::final_result);
        let body = WriteBody { effective_arguments: erase::with_defaults::<A>, plan, undo: None };
        Self::built_in::<A, R>(verb, Tier::Write, Body::Write(service, body))
    }

    /// A `stack.*` write. Each of its targets says which instance it is [`on`](super::plan::Target::on),
    /// and the plan must pass the policy of all of those.
    pub fn write_across<A: Arguments + Serialize, C: Send + Sync + 'static, R: Output, P, F>(
        verb: &str,
        plan: fn(Arc<Stack>, A) -> P,
        apply: fn(Arc<Stack>, Writers, C) -> F,
    ) -> Self
    where
        P: Future<Output = Result<Planned<C, R>>> + Send + 'static,
        F: Future<Output = Result<R>> + Send + 'static,
    {
        let plan = erase::steps(plan, apply, erase::final_result);
        let body = WriteBody { effective_arguments: erase::with_defaults::<A>, plan, undo: None };
        Self::built_in::<A, R>(verb, Tier::Write, Body::WriteAcross(body))
    }

    /// A write whose `apply` also says what it changed, as a `Reversal` `U` that `undo` can take back.
    pub fn reversible<
        A: Arguments + Serialize,
        C: Send + Sync + 'static,
        R: Output,
        U: Serialize + 'static,
        P,
        F,
    >(
        service: Service,
        verb: &str,
        plan: fn(Arc<Instance>, A) -> P,
        apply: fn(Arc<Instance>, Writer, C) -> F,
        undo: Undo<U>,
    ) -> Self
    where
        P: Future<Output = Result<Planned<C, R>>> + Send + 'static,
        F: Future<Output = Result<(R, Option<U>)>> + Send + 'static,
    {
        let plan = erase::steps(plan, apply, |(result, reversal): (R, Option<U>)| {
            Ok(Applied { result: to_json(result)?, reversal: reversal.map(to_json).transpose()? })
        });
        let body = WriteBody {
            effective_arguments: erase::with_defaults::<A>,
            plan,
            undo: Some(undo.body),
        };
        Self::built_in::<A, R>(verb, Tier::Write, Body::Write(service, body))
    }

    /// A `stack.*` read of the catalogue itself.
    pub fn finder<A: Arguments, R: Output>(verb: &str, run: fn(&dyn Offered, A) -> R) -> Self {
        let run: Finder =
            Box::new(move |offered, arguments| to_json(run(offered, from_json(arguments)?)));
        Self::built_in::<A, R>(verb, Tier::Read, Body::Finder(run))
    }

    /// Also for a tool whose `body` the pipeline carries out by itself.
    pub fn built_in<A: JsonSchema, R: JsonSchema>(verb: &str, tier: Tier, body: Body) -> Self {
        let service = body.service();
        Self {
            name: format!("{}.{verb}", service.map_or("stack", Service::key)),
            title: format!(
                "{}: {}",
                service.map_or("Stack", Service::name),
                verb.replace('_', " ")
            ),
            description: String::new(),
            also: String::new(),
            topic: Topic::Library,
            tier,
            highest_tier: tier,
            needs: None,
            previews: None,
            proof: None,
            opt_in: None,
            shows_own_arguments: false,
            idempotent: true,
            open_world: false,
            arguments: schema::portable::<A>,
            result: schema::portable::<R>,
            body,
        }
    }

    /// Say when to use the tool, and which look-alike to use otherwise.
    pub fn describe(self, description: impl Into<String>) -> Self {
        Self { description: description.into(), ..self }
    }

    /// The description's opening, for a list of commands.
    pub fn gist(&self) -> &str {
        self.description
            .split_once(". ")
            .map_or(self.description.trim_end_matches('.'), |(opening, _)| opening)
    }

    pub fn destructive(self) -> Self {
        Self { tier: Tier::Destructive, ..self.sometimes_destructive() }
    }

    /// For a write tool some of whose plans are destructive.
    pub fn sometimes_destructive(self) -> Self {
        Self { highest_tier: Tier::Destructive, ..self }
    }

    pub fn needs(self, scope: Scope) -> Self {
        Self { needs: Some(scope), ..self }
    }

    /// The lowest scope that may call it, and have a plan of `tier` applied.
    pub fn scope_for(&self, tier: Tier) -> Scope {
        match self.needs {
            Some(scope) if !self.body.has_plan() => scope,
            needs => Scope::for_tier(tier).max(needs.unwrap_or(Scope::Read)),
        }
    }

    /// For a caller who can only propose, the call of `verb` is parked at once.
    pub fn previews(self, verb: &'static str) -> Self {
        Self { previews: Some(verb), ..self }
    }

    /// Moves a `stack.*` tool to another group.
    pub fn in_group(self, group: &str) -> Self {
        let mut letters = group.chars();
        let heading: String =
            letters.next().map(|it| it.to_ascii_uppercase()).into_iter().chain(letters).collect();
        Self {
            name: self.name.replacen("stack", group, 1),
            title: self.title.replacen("Stack", &heading, 1),
            ..self
        }
    }

    pub fn only_where(self, is_turned_on: fn(&Instance) -> Result<()>) -> Self {
        Self { opt_in: Some(is_turned_on), ..self }
    }

    pub fn showing_own_arguments(self) -> Self {
        Self { shows_own_arguments: true, ..self }
    }

    pub fn topic(self, topic: Topic) -> Self {
        Self { topic, ..self }
    }

    pub fn also(self, everyday_words: impl Into<String>) -> Self {
        Self { also: everyday_words.into(), ..self }
    }

    pub fn proved_by(self, proof: fn(&Value) -> Option<bool>) -> Self {
        Self { proof: Some(proof), ..self }
    }

    pub fn not_idempotent(self) -> Self {
        Self { idempotent: false, ..self }
    }

    pub fn open_world(self) -> Self {
        Self { open_world: true, ..self }
    }
}

impl Body {
    /// Whether it changes a service, by a plan of its own.
    pub fn has_plan(&self) -> bool {
        matches!(self, Self::Write(..) | Self::WriteAcross(_) | Self::Undo)
    }

    /// As a write, it reaches no further than the state file.
    pub fn is_never_confirmed(&self) -> bool {
        matches!(self, Self::Across(_) | Self::Proposing(_))
    }

    pub fn service(&self) -> Option<Service> {
        match self {
            Self::Read(service, _) | Self::Write(service, _) => Some(*service),
            _ => None,
        }
    }
}
