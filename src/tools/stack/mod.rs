//! Tools that span every instance.

mod answers;
mod backlog;
mod changes;
mod diagnose;
mod discovery;
mod finder;
mod health;
mod loops;
mod merged;
mod names;
pub mod proposal;
mod reclaim;
mod remove;
mod repair;
mod replace;
pub mod script;
mod server;
mod support;
mod trackers;
mod triage;

pub use self::repair::Baseline;
pub use self::triage::survey::survey;
use super::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    gather([
        health::tools(),
        diagnose::tools(),
        merged::tools(),
        triage::tools(),
        repair::tools(),
        replace::tools(),
        backlog::tools(),
        loops::tools(),
        reclaim::tools(),
        remove::tools(),
        discovery::tools(),
        vec![script::tool()],
        changes::tools(),
        proposal::tools(),
        server::tools(),
        support::tools(),
    ])
}

/// Ends a match on the apps that a tool covers, so that no other can pass for one of them.
fn not_covered(service: Service) -> ToolError {
    ToolError::internal(format!("This tool does not cover {service}."))
}
