//! Turns a tool's typed functions into ones over JSON, so that the pipeline is compiled once.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::plan::{Applied, Planned, Step};
use super::writers::Subject;
use crate::error::{Code, Result, ToolError};

pub type Run<On, Output> =
    Box<dyn Fn(Arc<On>, Value) -> BoxFuture<'static, Result<Output>> + Send + Sync>;

pub fn run<On: Send + Sync + 'static, A: DeserializeOwned + Send + 'static, R, Erased, F>(
    run: fn(Arc<On>, A) -> F,
    finish: impl Fn(R) -> Result<Erased> + Copy + Send + Sync + 'static,
) -> Run<On, Erased>
where
    F: Future<Output = Result<R>> + Send + 'static,
{
    Box::new(move |on, arguments| {
        async move { finish(run(on, from_json(arguments)?).await?) }.boxed()
    })
}

pub fn steps<
    On: Subject,
    A: DeserializeOwned + Send + 'static,
    C: Send + Sync + 'static,
    R: Serialize,
    O: 'static,
    P,
    F,
>(
    plan: fn(Arc<On>, A) -> P,
    apply: fn(Arc<On>, On::Writer, C) -> F,
    finish: fn(O) -> Result<Applied>,
) -> Run<On, Step>
where
    P: Future<Output = Result<Planned<C, R>>> + Send + 'static,
    F: Future<Output = Result<O>> + Send + 'static,
{
    run(plan, move |planned| match planned {
        Planned::AlreadyDone(result) => to_json(result).map(Step::AlreadyDone),
        Planned::Change(plan, change) => Ok(Step::Change {
            plan,
            apply: Box::new(move |stack, writers| {
                async move {
                    let (on, writer) = On::enter(stack, writers)?;
                    finish(apply(on, writer, change).await?)
                }
                .boxed()
            }),
        }),
    })
}

pub fn final_result(result: impl Serialize) -> Result<Applied> {
    Ok(Applied { result: to_json(result)?, reversal: None })
}

pub fn with_defaults<A: DeserializeOwned + Serialize>(arguments: Value) -> Result<Value> {
    to_json(from_json::<A>(arguments)?)
}

pub fn from_json<A: DeserializeOwned>(arguments: Value) -> Result<A> {
    serde_json::from_value(arguments).map_err(|error| {
        ToolError::new(Code::InvalidArguments, error.to_string(), "Follow the tool's input schema.")
    })
}

pub fn to_json(result: impl Serialize) -> Result<Value> {
    serde_json::to_value(result).map_err(ToolError::internal)
}
