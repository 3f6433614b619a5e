//! `stack.server_status`

use std::sync::atomic::Ordering::Relaxed;

use crate::config::{ConfirmScope, Fallback, Mode};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::across("server_status", status).topic(Topic::System).also("are you read only, what may you do, mcp, arrstack, permissions").describe(
            "This server's own version, uptime, policy and counters. Asks no app; for those use stack.health.",
        ),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Status {
    version: &'static str,
    uptime_seconds: u64,
    /// Who this server takes you for, and what you may do.
    caller: String,
    /// read, propose, write or admin.
    scope: &'static str,
    read_only: bool,
    disable_destructive: bool,
    dry_run: bool,
    token_delete_limit_titles: u64,
    token_delete_limit_bytes: u64,
    calls: u64,
    failed_calls: u64,
    instances: Vec<InstanceStatus>,
    hourly_caps: Vec<Cap>,
}

#[derive(Serialize, JsonSchema)]
struct InstanceStatus {
    source: String,
    mode: Mode,
    confirm_scope: ConfirmScope,
    fallback: Fallback,
    elicitation: bool,
    /// Searches that the library index answered from memory.
    index_hits: u64,
    index_fetches: u64,
}

#[derive(Serialize, JsonSchema)]
struct Cap {
    tool: String,
    calls: u32,
}

async fn status(stack: Arc<Stack>, _: NoArguments) -> Result<Status> {
    let policy = &stack.policy;
    let instance = |instance: &Arc<Instance>| {
        let (titles, items) = (&instance.titles, &instance.server_items);
        InstanceStatus {
            source: instance.source.clone(),
            mode: instance.permissions.mode,
            confirm_scope: instance.permissions.confirm_scope,
            fallback: instance.permissions.fallback,
            elicitation: instance.permissions.elicitation,
            index_hits: titles.hits.load(Relaxed) + items.hits.load(Relaxed),
            index_fetches: titles.fetches.load(Relaxed) + items.fetches.load(Relaxed),
        }
    };
    Ok(Status {
        version: env!("CARGO_PKG_VERSION"),
        uptime_seconds: stack.started.elapsed().as_secs(),
        caller: stack.caller.name.to_string(),
        scope: stack.caller.scope.name(),
        read_only: policy.read_only,
        disable_destructive: policy.disable_destructive,
        dry_run: policy.dry_run,
        token_delete_limit_titles: policy.token_delete_limit.titles,
        token_delete_limit_bytes: policy.token_delete_limit.bytes,
        calls: stack.calls.load(Relaxed),
        failed_calls: stack.failed_calls.load(Relaxed),
        instances: stack.instances.iter().map(instance).collect(),
        hourly_caps: policy
            .hourly_caps
            .iter()
            .map(|(tool, calls)| Cap { tool: tool.clone(), calls: *calls })
            .collect(),
    })
}
