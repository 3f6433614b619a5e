//! One constructor for each kind of tool.

use std::sync::Arc;

use arrstack::Tier;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::body::{Body, Finder, Offered, WriteBody};
use super::erase::{self, from_json, to_json};
use super::plan::{Applied, Planned};
use super::tool::{Handling, Tool};
use super::undo::Undo;
use super::{Draft, Instance, Proposed, Stack, Writers, schema};
use crate::caller::Scope;
use crate::error::Result;
use crate::service::Service;
use crate::toolsets::Topic;
use crate::transport::Writer;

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
            handling: Handling::default(),
            idempotent: true,
            open_world: false,
            arguments: schema::portable::<A>,
            result: schema::portable::<R>,
            body,
        }
    }
}
