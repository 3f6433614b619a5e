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
    read::tools()
        .into_iter()
        .chain([report::tool()])
        .chain(talk::tools())
        .chain([propose::tool(), conclude::tool()])
        .map(|tool| tool.in_group("issue").topic(Topic::Issues))
        .collect()
}
