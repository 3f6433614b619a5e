//! `arrstack <service> <tool>`: every tool as a subcommand, derived from its declaration.

use std::sync::Arc;

use arrstack::Tier;
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde_json::{Map, Value, json};

use super::setup::{self, Ready, block_on};
use super::{Outcome, show};
use crate::config::Flags;
use crate::error::{Code, ToolError};
use crate::pipeline::{Answer, Call, Consent, Envelope, Pipeline, WROTE_BEFORE};
use crate::service::Service;
use crate::spelling::Spelling;
use crate::tools;
use crate::tools::kit::Tool;

const YES: &str = "yes";
const INSTANCE: &str = "instance";

/// A command for each service. Its tools are added only if it is used.
pub fn groups() -> impl Iterator<Item = Command> {
    let services = Service::ALL.map(|service| (service.key(), format!("{service}'s tools")));
    let ours = [("stack", "Tools that span every service"), ("issue", "Reported problems")];
    ours.map(|(group, about)| (group, about.to_owned())).into_iter().chain(services).map(
        |(group, about)| {
            Command::new(group)
                .about(about)
                .subcommand_required(true)
                .arg_required_else_help(true)
                .defer(with_tools)
        },
    )
}

fn with_tools(group: Command) -> Command {
    let prefix = format!("{}.", group.get_name());
    let tools = tools::all();
    group.subcommands(
        tools.iter().filter_map(|tool| Some(subcommand(tool, tool.name.strip_prefix(&prefix)?))),
    )
}

fn subcommand(tool: &Tool, verb: &str) -> Command {
    let schema = Value::from((tool.arguments)());
    let is_required = |name: &str| {
        schema
            .get("required")
            .and_then(Value::as_array)
            .is_some_and(|all| all.contains(&name.into()))
    };
    let properties = schema.get("properties").and_then(Value::as_object).into_iter().flatten();

    let instance = Arg::new(INSTANCE)
        .long(INSTANCE)
        .value_name("NAME")
        .help("Which server, if there are several");
    let yes = Arg::new(YES)
        .long(YES)
        .short('y')
        .action(ArgAction::SetTrue)
        .help("Confirm without being asked");
    let mut command = Command::new(verb.replace('_', "-"))
        .about(Spelling::Command.apply(tool.gist()).into_owned())
        .long_about(Spelling::Command.apply(&for_a_person(&tool.description)).into_owned())
        .args(properties.map(|(name, schema)| option(name, schema).required(is_required(name))))
        .args(tool.body.service().map(|_| instance))
        .arg(yes.hide(tool.tier == Tier::Read));
    if verb.contains('_') {
        command = command.alias(verb.to_owned());
    }
    command
}

/// A person is asked at the terminal, and never handles a token.
fn for_a_person(description: &str) -> String {
    description
        .split_inclusive(". ")
        .filter(|sentence| !sentence.contains("confirm_token"))
        .collect()
}

/// Values stay text: the pipeline reads them as it reads a model's.
fn option(name: &str, schema: &Value) -> Arg {
    let text = |key| schema.get(key).and_then(Value::as_str).unwrap_or_default();
    let mut help = Spelling::Command.apply(text("description")).into_owned();
    if let Some(choices) =
        schema.get("items").unwrap_or(schema).get("enum").and_then(Value::as_array)
    {
        help = format!(
            "{help} [{}]",
            choices.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ")
        );
    }
    let option = Arg::new(name.to_owned())
        .long(name.replace('_', "-"))
        .aliases(name.contains('_').then(|| name.to_owned()))
        .help(help.trim().to_owned());
    match text("type") {
        "boolean" => option.value_name("BOOL").num_args(0..=1).default_missing_value("true"),
        "array" => option.value_name("LIST").action(ArgAction::Append).allow_negative_numbers(true),
        "integer" => {
            let whole = |text: &str| text.parse::<i64>().map(|_| text.to_owned());
            option.value_name("N").allow_negative_numbers(true).value_parser(whole)
        }
        _ => option.value_name("TEXT"),
    }
}

pub fn run(flags: &Flags, group: &str, matches: &ArgMatches, json: bool) -> Outcome {
    let Some((verb, matches)) = matches.subcommand() else { return Ok(false) };
    let name = format!("{group}.{}", verb.replace('-', "_"));
    let Ready { pipeline, .. } = setup::for_command(flags)?;
    let consent = if matches.get_flag(YES) { Consent::Given } else { Consent::CanAsk };
    let spelling = if json { Spelling::Dotted } else { Spelling::Command };
    let call = Call::new(&name, arguments(&name, matches), consent).spelled(spelling);
    let envelope = block_on(call_and_ask(&pipeline, call))?;
    if json {
        show::print(&envelope.json)?;
    } else {
        show::envelope(&envelope)?;
    }
    Ok(envelope.ok)
}

fn arguments(tool: &str, matches: &ArgMatches) -> Map<String, Value> {
    let schema = tools::all()
        .into_iter()
        .find(|found| found.name == tool)
        .map(|tool| (tool.arguments)())
        .unwrap_or_default();
    let own = schema.get("properties").and_then(Value::as_object).into_iter().flat_map(Map::keys);
    let given = own.map(String::as_str).chain([INSTANCE]).filter_map(|name| {
        let values: Vec<_> =
            matches.try_get_many::<String>(name).ok()??.map(String::as_str).collect();
        Some((name.to_owned(), values.join(",").into()))
    });
    given.collect()
}

/// The token ties the person's yes to the plan that they were shown.
pub async fn call_and_ask(pipeline: &Arc<Pipeline>, mut call: Call) -> Envelope {
    let first = show::while_spinning(pipeline.call(call.clone())).await;
    let (Some(token), Some(summary)) =
        (&first.prompt, first.json.get("summary").and_then(Value::as_str))
    else {
        return first;
    };

    let refusal = match show::ask(summary) {
        Some(true) => {
            call.consent = Consent::Answered(Answer::Accept, token.clone());
            return show::while_spinning(pipeline.call(call)).await;
        }
        Some(false) => {
            ToolError::new(Code::ConfirmRequired, "Nothing was changed.", "Answer y to go ahead.")
        }
        None => ToolError::new(
            Code::ConfirmRequired,
            format!("This needs your confirmation. {summary}"),
            "Nothing was changed. Without a terminal, pass --yes to confirm.",
        ),
    };
    let refusal = match first.json.get("writes") {
        Some(writes) => ToolError {
            message: format!("{} {WROTE_BEFORE}", refusal.message),
            beside: Some(Box::new(json!({ "writes": writes }))),
            ..refusal
        },
        None => refusal,
    };
    pipeline.envelope(Err(refusal), call.spelling)
}
