//! `stack.run_script`, as it is listed. The pipeline runs it.

use serde_json::Value;

use crate::sandbox::Output;
use crate::tools::kit::Body;
use crate::tools::kit::prelude::*;

pub fn tool() -> Tool {
    Tool::built_in::<Script, Outcome>("run_script", Tier::Write, Body::Script)
        .verbatim(&["result", "artifacts", "logs"])
        .needs(Scope::Propose)
        .sometimes_destructive()
        .not_idempotent()
        .open_world()
        .topic(Topic::System)
        .also("javascript code program script combine join cross reference custom query raw api request yarr")
        .describe(
            "Answer what no tool answers: runs a JavaScript function, async (input) => …, beside the \
             data and gives back its return value as `result`. Globals: tools.<service>.<tool>({…}) \
             for every tool, with no ceiling on `limit`; <service>.get(path), .post, .put, \
             .delete(path, body) for raw API calls; codemode.search(words) and \
             codemode.describe(name) to find either; callTool(name, {…}); writeArtifact(name, \
             content); console.log. Promise.all reads side by side. A write that needs confirmation \
             returns {held: true}, and the reply then has needs_confirm. For one call use \
             stack.find_tools.",
        )
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Script {
    /// Such as: async () => (await radarr.get("/movie")).length
    #[schemars(length(max = 100_000))]
    pub code: String,
    /// JSON value, passed to the function
    #[schemars(length(max = 100_000))]
    pub input: Option<String>,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
pub struct Outcome {
    /// Any JSON, which a portable schema cannot say.
    #[schemars(skip)]
    pub result: Value,
    #[serde(flatten)]
    pub output: Output,
    /// The writes that have been sent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub writes: Vec<Write>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Write {
    pub tool: String,
    pub summary: String,
    pub outcome: Fate,
    /// For stack.undo.
    pub change_id: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Applied,
    Failed,
    Unknown,
    DryRun,
}
