//! Rules for every tool. A new tool is under them as soon as it is listed.

mod approvals;
mod failures;
mod listing;
mod policy;
mod tokens;
mod working;

pub use self::listing::assert_within_budget;
use crate::support::examples::{arguments, catalogue, is_destructive, is_read, name, subjects};
use crate::support::*;

fn reads() -> impl Iterator<Item = &'static Value> {
    subjects().filter(|tool| is_read(tool))
}

/// But for `stack.undo`, whose example needs a write first, and which `undoing` holds to these rules,
/// and for those of threads, which change no service and have theirs in `problems`.
fn writes() -> impl Iterator<Item = &'static Value> {
    subjects()
        .filter(|tool| !is_read(tool) && name(tool) != "stack.undo" && service(tool) != "issue")
}

fn destructive() -> impl Iterator<Item = &'static Value> {
    subjects().filter(|tool| is_destructive(tool))
}

fn service(tool: &Value) -> &str {
    name(tool).split_once('.').unwrap().0
}

/// The services that the tool can write to.
fn reach(tool: &Value) -> Vec<&str> {
    SERVICES.into_iter().filter(|it| [*it, "stack"].contains(&service(tool))).collect()
}

/// Lists next to nothing, which makes the many starts quick.
const QUICK: [&str; 2] = ["--toolsets", "minimal"];

/// Calls the tool, and confirms if it asks.
fn carry_out(client: &mut Client, tool: &Value) -> Value {
    let arguments = arguments(tool, client);
    client.call_and_confirm(name(tool), arguments)
}
