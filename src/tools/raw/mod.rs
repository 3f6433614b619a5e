//! Raw requests, as tools that only a script can call, so that they meet the same pipeline.

mod naming;
mod request;
mod routes;

use http::Method;
use serde_json::{Map, Value, json};

use self::naming::{FILES, TITLES, Victim};
use self::request::Request;
use super::kit::prelude::*;
use crate::service::Api;
use crate::transport::{RawRead, RawRequest, RawWrite};

const READ: &str = "api_read";
const WRITE: &str = "api_write";
const EXCLUDES: &str = "add_import_list_exclusion";

pub fn tools() -> Vec<Tool> {
    let pair = |service| {
        [
            Tool::read(service, READ, read),
            Tool::write(service, WRITE, plan, apply).destructive().showing_own_arguments(),
        ]
    };
    Service::ALL.into_iter().flat_map(pair).collect()
}

/// Whether `name` is one of [`tools`], and not a curated tool that a request was routed to.
pub fn declares(name: &str) -> bool {
    matches!(name.split_once('.'), Some((_, READ | WRITE)))
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Arguments {
    method: String,
    #[schemars(length(max = 4000))]
    path: String,
    /// JSON value
    #[schemars(length(max = 1_048_576))]
    body: Option<String>,
}

impl Arguments {
    fn parse(&self, service: Service) -> Result<(Request, Tier)> {
        let method = self.method.parse().map_err(ToolError::internal)?;
        let body = self.body.as_deref().map(serde_json::from_str).transpose();
        let body =
            body.map_err(|_| ToolError::invalid("body", "is not JSON.", "Pass an object."))?;
        let request = Request::parse(service, method, &self.path, body)?;
        let tier = routes::tier(&request)?;
        Ok((request, tier))
    }
}

/// The call that carries a raw request out.
pub struct Routed {
    pub tool: String,
    pub arguments: Map<String, Value>,
    /// The curated tool that does the same, whose hourly cap it must not get round.
    pub counts_as: Option<String>,
}

pub fn route(service: Service, method: Method, path: &str, body: Option<&Value>) -> Result<Routed> {
    let body = body.map(|body| body.as_str().map_or_else(|| body.to_string(), String::from));
    let arguments = Arguments { method: method.to_string(), path: path.to_owned(), body };
    let (request, tier) = arguments.parse(service)?;
    let tool = |verb: &str| format!("{}.{verb}", service.key());
    if is_command(&request, tier) {
        return Ok(Routed {
            tool: tool("command_run"),
            arguments: command(&request),
            counts_as: None,
        });
    }
    if let Some((noun, arguments)) = title_delete(&request) {
        return Ok(Routed { tool: tool(&format!("{noun}_delete")), arguments, counts_as: None });
    }
    Ok(Routed {
        tool: tool(if tier == Tier::Read { READ } else { WRITE }),
        arguments: serde_json::from_value(json!(arguments)).map_err(ToolError::internal)?,
        counts_as: same_as(&request).map(|verb| tool(&verb)),
    })
}

/// The verb of the tool that does what `request` does.
fn same_as(request: &Request) -> Option<String> {
    let route = request.route();
    let route: Vec<_> = route.iter().map(String::as_str).collect();
    let is_title = |noun: &str| TITLES.contains(&noun) || matches!(noun, "album" | "book");
    Some(match (request.method.as_str(), route.as_slice()) {
        ("DELETE", [noun, ..]) if is_title(noun) => format!("{noun}_delete"),
        ("POST", [noun, ..]) if is_title(noun) => format!("{noun}_add"),
        ("PUT", [noun, ..]) if is_title(noun) => format!("{noun}_edit"),
        ("DELETE", [noun, ..]) if FILES.contains(noun) => "files_delete".into(),
        ("DELETE", ["queue", ..]) => "queue_remove".into(),
        ("GET", ["release"]) => "releases".into(),
        ("GET", ["search"]) => "search".into(),
        ("POST", ["release" | "search", ..]) => "release_grab".into(),
        (_, ["torrents", "delete"]) => "download_delete".into(),
        ("POST", ["request"]) => "request_create".into(),
        ("DELETE", ["request", _]) => "request_delete".into(),
        ("POST", ["request", _, decision]) => format!("request_{decision}"),
        _ => return None,
    })
}

/// As the app's own delete tool takes it, which guards folders that other titles share.
fn title_delete(request: &Request) -> Option<(String, Map<String, Value>)> {
    let [noun, id] = <[String; 2]>::try_from(request.route()).ok()?;
    let id: u64 = id.parse().ok()?;
    let flags = [
        ("deleteFiles", "delete_files"),
        ("addImportExclusion", EXCLUDES),
        ("addImportListExclusion", EXCLUDES),
    ];
    let flags = flags
        .iter()
        .filter_map(|(raw, own)| Some(((*own).to_owned(), request.parameter(raw)?.into())));
    let arguments = flags.chain([(format!("{}_id", request.service.key()), id.into())]).collect();
    let is_one = request.service.api() == Api::Servarr
        && request.method == Method::DELETE
        && TITLES.contains(&noun.as_str());
    is_one.then_some((noun, arguments))
}

fn is_command(request: &Request, tier: Tier) -> bool {
    request.service.api() == Api::Servarr && tier > Tier::Read && request.route() == ["command"]
}

/// As `command_run` takes it, which refuses any other name or field.
fn command(request: &Request) -> Map<String, Value> {
    let fields = request.body.as_ref().and_then(Value::as_object).into_iter().flatten();
    let argument = |(name, value): (&String, &Value)| match name.strip_suffix("Id") {
        _ if name == "name" => ("command".to_owned(), value.clone()),
        Some(noun) if TITLES.contains(&noun) => {
            (format!("{}_id", request.service.key()), value.clone())
        }
        _ => (format!("body.{name}"), value.clone()),
    };
    fields.map(argument).collect()
}

/// An object, so that the pipeline can add to it.
#[derive(Serialize, JsonSchema)]
struct Answer {
    reply: Value,
}

async fn read(instance: Arc<Instance>, arguments: Arguments) -> Result<Answer> {
    let (request, Tier::Read) = arguments.parse(instance.service)? else {
        return Err(ToolError::internal("That request is no read."));
    };
    let reply = instance.find(RawRead(&request.path())).await?.ok_or_else(|| {
        let message = format!(
            "{} answered {} with 404 Not Found.",
            instance.source,
            text::quoted(&request.path())
        );
        ToolError::new(Code::NotFound, message, "Check the id. codemode.search finds routes.")
    })?;
    Ok(Answer { reply })
}

async fn plan(
    instance: Arc<Instance>,
    arguments: Arguments,
) -> Result<Planned<RawRequest, Answer>> {
    let (request, tier) = arguments.parse(instance.service)?;
    if is_command(&request, tier) {
        return Err(ToolError::internal("A command must go through its allow-list."));
    }
    // Nothing else would show that the address is another app's.
    instance.greet().await?;
    let victims = naming::victims(&instance, &request).await?;
    let raw = request.into_raw();
    // Whole, since the change may be in any field.
    let body = raw.body.as_ref().map(|body| format!(" with {body}"));
    let effect = match unless_empty(victims.iter().map(told).collect()) {
        Some(victims) => format!("That deletes {}.", victims.join("; ")),
        None => "What that changes is not known.".to_owned(),
    };
    let summary = format!("Send {} {}{}. {effect}", raw.method, raw.path, body.unwrap_or_default());

    let sent = json!([raw.method.as_str(), raw.path, raw.body]);
    let target = |victim: &Victim| {
        let target = Target::new(&json!([sent, victim.name, victim.path, victim.erased_bytes]));
        if victim.is_title {
            target.deleted_with(victim.erased_bytes)
        } else {
            target.erasing(victim.erased_bytes)
        }
    };
    let targets = victims.iter().map(target).chain([Target::new(&sent)]).collect();
    Ok(Planned::Change(Plan::many(Tier::Destructive, summary, targets), raw))
}

fn told(victim: &Victim) -> String {
    let place = victim
        .path
        .as_deref()
        .map(|path| format!(" in {}", text::quoted(path)))
        .unwrap_or_default();
    match victim.erased_bytes {
        0 => victim.name.clone(),
        bytes => format!("{}, and erases {}{place}", victim.name, text::bytes(bytes)),
    }
}

async fn apply(instance: Arc<Instance>, writer: Writer, request: RawRequest) -> Result<Answer> {
    let reply = writer.send(RawWrite(&request)).await?;
    instance.titles.forget().await;
    instance.server_items.forget().await;
    Ok(Answer { reply })
}
