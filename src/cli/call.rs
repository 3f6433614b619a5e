//! `arrstack call` and `arrstack yarr`

use serde_json::{Map, Value};

use super::setup::{self, Ready, block_on};
use super::{Misuse, Outcome, show};
use crate::config::Flags;
use crate::pipeline::{Call, Consent};

#[derive(clap::Args)]
pub struct Arguments {
    /// The tool, such as radarr.movie_search
    pub name: String,
    #[command(flatten)]
    pub given: Given,
}

#[derive(clap::Args)]
pub struct Given {
    /// Its arguments, such as '{"query":"dune"}'
    #[arg(value_name = "JSON")]
    arguments: Option<String>,
    /// Confirm a change now, instead of getting its plan and a token
    #[arg(long, short)]
    yes: bool,
}

pub fn run(flags: &Flags, name: String, Given { arguments, yes }: Given) -> Outcome {
    let arguments = arguments.as_deref().map(parse).transpose()?.unwrap_or_default();
    let Ready { config, pipeline, .. } = setup::for_command(flags)?;
    let consent = if yes { Consent::Given } else { Consent::ByToken };
    let spelling = config.server.tool_names.for_client("");
    let call = Call::new(name, arguments, consent).spelled(spelling);
    let envelope = block_on(show::while_spinning(pipeline.call(call)))?;
    show::print(&envelope.json)?;
    Ok(envelope.ok)
}

fn parse(json: &str) -> Result<Map<String, Value>, Misuse> {
    match serde_json::from_str(json) {
        Ok(Value::Object(arguments)) => Ok(arguments),
        _ => Err(Misuse(
            r#"the arguments must be one JSON object, such as '{"query":"dune"}'."#.into(),
        )),
    }
}
