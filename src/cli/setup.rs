//! From flags to a configuration, a log and a pipeline.

use std::sync::Arc;

use tracing::level_filters::LevelFilter;

use super::Misuse;
use crate::caller::Caller;
use crate::config::{self, Config, Environment, Flags};
use crate::pipeline::Pipeline;
use crate::redact::Redactor;
use crate::{demo, logging, tools};

pub struct Ready {
    pub config: Config,
    pub redactor: Arc<Redactor>,
    pub pipeline: Arc<Pipeline>,
}

pub fn for_server(flags: &Flags) -> Result<Ready, Misuse> {
    set_up(flags, LevelFilter::INFO, Caller::admin(Caller::LOCAL))
}

/// A command's own output says what the server's routine log would.
pub fn for_command(flags: &Flags) -> Result<Ready, Misuse> {
    set_up(flags, LevelFilter::WARN, Caller::owner(Caller::LOCAL))
}

fn set_up(flags: &Flags, info_means: LevelFilter, caller: Caller) -> Result<Ready, Misuse> {
    let environment = Environment::capture(flags)?;
    let demo = config::wants_demo(flags, &environment)?
        .then(|| demo::start(&demo::Options::default()))
        .transpose()?;
    let demo: Option<Vec<_>> =
        demo.map(|stack| stack.into_iter().map(|at| (at.service, at.url, at.api_key)).collect());

    let tools = tools::all();
    let names: Vec<_> = tools.iter().map(|tool| tool.name.as_str()).collect();
    let config = config::load(flags, &environment, demo.as_deref(), &names)?;

    let redactor = Arc::new(Redactor::for_config(&config));
    let level = if config.log_level == LevelFilter::INFO { info_means } else { config.log_level };
    logging::start(level, Arc::clone(&redactor));
    config.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    let pipeline = Pipeline::new(&config, tools, Arc::clone(&redactor), caller);
    Ok(Ready { config, redactor, pipeline })
}

/// One thread is enough for work that waits on other servers, and starts fastest.
pub fn block_on<T>(work: impl Future<Output = T>) -> Result<T, Misuse> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let value = runtime.block_on(work);
    // Dropping it would wait for a name lookup that nobody needs any more.
    runtime.shutdown_background();
    Ok(value)
}
