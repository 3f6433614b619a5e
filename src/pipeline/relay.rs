//! `stack.call_read` and `stack.call_write` become the call that they carry before anything else
//! happens, so there is no second route for a policy to miss.

use serde_json::{Map, Value};

use super::confirm::CONFIRM_TOKEN;
use super::{Call, Pipeline, arguments, limits};
use crate::error::{Code, Result, ToolError};
use crate::tools::kit::{Body, Tool};

const ARGUMENTS: &str = "arguments";

impl Pipeline {
    /// The tool that is meant, and its call.
    pub(super) async fn resolve(&self, mut call: Call) -> Result<(&Tool, Call)> {
        let relay = self.find(&call.tool)?;
        if !matches!(relay.tool.body, Body::Relay) {
            return Ok((&relay.tool, call));
        }
        // The call that it carries is held to the scope.
        self.configured_for(&relay.tool)?;
        let mut own = arguments::check(relay.input(&self.shared.seats), call.arguments)?;
        let target =
            &self.find(own.get("tool_name").and_then(Value::as_str).unwrap_or_default())?.tool;
        if matches!(target.body, Body::Relay) {
            return Err(ToolError::invalid(
                "tool_name",
                "must be the tool itself.",
                "stack.find_tools gives the names.",
            ));
        }
        if !super::writes(&relay.tool) && super::writes(target) {
            let message = format!("{} can change things, and this tool only reads.", target.name);
            return Err(ToolError::new(Code::PolicyDenied, message, "Use stack.call_write."));
        }

        limits::spend_cap(&self.stack, &relay.tool.name).await?;

        let json = own.get(ARGUMENTS).and_then(Value::as_str).unwrap_or("{}");
        call.arguments = serde_json::from_str::<Map<_, _>>(json).map_err(|_| {
            ToolError::invalid(
                ARGUMENTS,
                "must be a JSON object.",
                r#"Write it like {"query":"dune"}."#,
            )
        })?;
        call.arguments.extend(own.shift_remove_entry(CONFIRM_TOKEN));
        Ok((target, Call { tool: target.name.clone(), ..call }))
    }
}
