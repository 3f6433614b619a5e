//! Reaching the tools that are allowed and not listed.

use serde_json::Value;

use super::finder;
use crate::tools::kit::prelude::*;
use crate::tools::kit::{Body, Offered};

/// Each match carries its whole input schema.
const DEFAULT_MATCHES: usize = 5;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::finder("find_tools", find).describe(
            "Most tools are not listed: history, logs, profiles, tags, files, releases, subtitles and more. Say what you want \
             in everyday words to get the best ones with their input schemas, then use stack.call_read or stack.call_write.",
        ),
        Tool::built_in::<Relay, NoArguments>("call_read", Tier::Read, Body::Relay).open_world()
            .describe("Run a read tool from stack.find_tools. For one that changes things use stack.call_write."),
        Tool::built_in::<Relay, NoArguments>("call_write", Tier::Write, Body::Relay).needs(Scope::Propose).sometimes_destructive().not_idempotent().open_world()
            .describe("Run a write or destructive tool from stack.find_tools, under the same policy and confirmation as a direct call."),
    ]
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "the pipeline reads these itself")]
struct Relay {
    tool_name: String,
    /// JSON object
    #[schemars(length(max = 100_000))]
    arguments: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Find {
    /// Such as: what ate my disk
    query: String,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Found {
    name: String,
    description: String,
    /// read, write or destructive.
    tier: &'static str,
    /// What runs it, if it is not listed.
    call_with: &'static str,
    #[schemars(with = "NoArguments")]
    input_schema: Value,
}

fn find(offered: &dyn Offered, Find { query, page }: Find) -> List<Found> {
    let found = |tool: &Tool| Found {
        name: tool.name.clone(),
        description: tool.description.clone(),
        tier: tool.tier.name(),
        call_with: if tool.tier == Tier::Read { "stack.call_read" } else { "stack.call_write" },
        input_schema: offered.input_schema(tool),
    };
    let tools = offered
        .tools()
        .into_iter()
        .filter(|tool| !matches!(tool.body, Body::Relay | Body::Finder(_)));
    page.with_default_limit(DEFAULT_MATCHES)
        .of(finder::rank(&query, tools.collect()))
        .filter_map(|tool| Some(found(tool)))
        .for_query(query)
        .or_else("Try other words. Only configured services have tools, and only those that the policy allows.")
}
