//! Reported problems: a thread for each, from the report to a fix that is approved and proved.
//! Writing to a thread changes no service.

mod conclude;
mod propose;
mod read;
mod report;
mod talk;
mod thread;

use super::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    let tools = gather([
        read::tools(),
        report::tools(),
        talk::tools(),
        propose::tools(),
        conclude::tools(),
    ]);
    tools.into_iter().map(|tool| tool.in_group("issue").topic(Topic::Issues)).collect()
}
