//! `arrstack run`

use std::path::Path;

use serde_json::json;

use super::setup::{self, Ready, block_on};
use super::{Outcome, show, tool};
use crate::config::{self, Flags};
use crate::pipeline::{Call, Consent, RUN_SCRIPT};

#[derive(clap::Args)]
pub struct Arguments {
    /// A function, such as 'async () => sonarr.status()', or a file that holds one
    #[arg(value_name = "CODE|FILE")]
    code: String,
    /// Its argument
    #[arg(long, value_name = "JSON")]
    input: Option<String>,
    /// Confirm its held writes without being asked
    #[arg(long, short)]
    yes: bool,
}

pub fn run(flags: &Flags, Arguments { code, input, yes }: Arguments) -> Outcome {
    let is_a_function = code.contains("=>") || code.contains("function");
    let code = match Path::new(&code) {
        path if path.is_file() || !is_a_function => config::read_text(path).map_err(|error| {
            format!("{code} is no function, and cannot be read as a file: {error}")
        })?,
        _ => code,
    };
    let Ready { pipeline, .. } = setup::for_command(flags)?;
    let consent = if yes { Consent::Given } else { Consent::CanAsk };
    let call = Call::new(RUN_SCRIPT, json!({ "code": code, "input": input }), consent);
    let envelope = block_on(tool::call_and_ask(&pipeline, call))?;
    show::print(&envelope.json)?;
    Ok(envelope.ok)
}
