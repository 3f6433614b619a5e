//! Tools as MCP lists them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use arrstack::Tier;
use rmcp::model::{RequestId, Tool};
use serde_json::{Map, Value, json};

use crate::pipeline::{Pipeline, Schemas};
use crate::spelling::Spelling;
use crate::tools::kit::{self, Offered};
use crate::toolsets::Toolsets;

/// More than most need, so that the list is never moved. What is not used is never mapped.
const ROOM_PER_TOOL: usize = 4096;

/// The tools that every one of `toolsets` includes.
pub fn listed<'a>(pipeline: &'a Pipeline, toolsets: &[&Toolsets]) -> Vec<&'a kit::Tool> {
    let mut tools = pipeline.tools();
    let scope = pipeline.caller().scope;
    tools.retain(|tool| toolsets.iter().all(|sets| sets.include(&tool.name, tool.topic, scope)));
    tools
}

/// Each tool is described once for each way in which a caller can see it, and only if it is ever listed.
#[derive(Default)]
pub struct Descriptions(Mutex<HashMap<Variant, Option<Tool>>>);

/// A tool's name, its tier, whether it may destroy, and the spelling.
type Variant = (String, &'static str, bool, Spelling);

impl Descriptions {
    pub fn of(&self, pipeline: &Pipeline, tools: &[&kit::Tool], spelling: Spelling) -> Vec<Tool> {
        let mut described = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let description = |tool: &&kit::Tool| {
            let parse = || serde_json::from_str(&describe(pipeline, tool, spelling)).ok();
            let variant =
                (tool.name.clone(), tool.tier.name(), pipeline.may_destroy(tool), spelling);
            described.entry(variant).or_insert_with(parse).clone()
        };
        tools.iter().filter_map(description).collect()
    }
}

/// Tool lists as JSON text, by the request that they answer. rmcp takes schemas only as parsed
/// values, which would double a one-shot server's start-up, so it is given an empty list.
#[derive(Default)]
pub struct Splices(Mutex<HashMap<RequestId, String>>);

impl Splices {
    /// Gives what rmcp is to send in their place.
    pub fn hold(
        &self,
        request: RequestId,
        pipeline: &Pipeline,
        tools: &[&kit::Tool],
        spelling: Spelling,
    ) -> Vec<Tool> {
        let mut list = String::with_capacity(tools.len() * ROOM_PER_TOOL);
        for tool in tools {
            list.extend((!list.is_empty()).then_some(','));
            list += &describe(pipeline, tool, spelling);
        }
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(request, list);
        Vec::new()
    }

    /// `message`, with the list that is held for the request that it answers.
    pub fn fill(&self, answers: Option<&RequestId>, message: String) -> String {
        const OPENING: &str = r#""tools":["#;
        let held = answers.and_then(|id| self.0.lock().ok()?.remove(id));
        match (held, message.split_once(OPENING)) {
            (Some(mut list), Some((before, after))) => {
                list.insert_str(0, &[before, OPENING].concat());
                list + after
            }
            _ => message,
        }
    }
}

/// As JSON text.
fn describe(pipeline: &Pipeline, tool: &kit::Tool, spelling: Spelling) -> String {
    let Schemas { input, output } = pipeline.schemas(tool);
    let [input, output] = [input, output].map(|schema| respelt(schema, spelling));
    let [name, description] = [&tool.name, &tool.description].map(|it| json!(spelling.apply(it)));
    let title = json!(tool.title);
    let annotations = json!({
        "readOnlyHint": tool.tier == Tier::Read,
        "destructiveHint": pipeline.may_destroy(tool),
        "idempotentHint": tool.idempotent,
        "openWorldHint": tool.open_world,
    });
    format!(
        r#"{{"name":{name},"title":{title},"description":{description},"inputSchema":{input},"outputSchema":{output},"annotations":{annotations}}}"#
    )
}

fn respelt(schema: Cow<'_, str>, spelling: Spelling) -> Cow<'_, str> {
    if spelling == Spelling::Dotted {
        return schema;
    }
    let Ok(mut parsed) = serde_json::from_str(&schema) else { return schema };
    respell(&mut parsed, spelling);
    Value::Object(parsed).to_string().into()
}

fn respell(schema: &mut Map<String, Value>, spelling: Spelling) {
    for (key, value) in schema {
        match value {
            Value::String(text) if key == "description" => {
                *text = spelling.apply(text).into_owned()
            }
            Value::Object(inner) => respell(inner, spelling),
            _ => {}
        }
    }
}
