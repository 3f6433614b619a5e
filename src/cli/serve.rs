//! `arrstack serve`

use super::Outcome;
use super::setup::{self, Ready, block_on};
use crate::config::{Flags, Transport};
use crate::mcp;

pub fn run(flags: &Flags) -> Outcome {
    let Ready { config, pipeline, .. } = setup::for_server(flags)?;
    if let Some(file) = &config.file {
        tracing::info!("configuration: {}", file.display());
    }
    for instance in &config.instances {
        tracing::info!("{}: {}", config.source(instance), instance.endpoint.url);
    }
    match config.server.transport {
        Transport::Stdio => block_on(mcp::stdio::serve(pipeline, &config.server))??,
        Transport::StreamableHttp => {
            crate::allocator::share_one_heap();
            block_on(mcp::http::serve(pipeline, &config.server))??
        }
    }
    Ok(true)
}
