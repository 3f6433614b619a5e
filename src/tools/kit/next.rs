//! A call that a result suggests, ready to send.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use serde_json::Value;

use super::Instance;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Next {
    pub tool: String,
    pub arguments: Value,
}

impl Next {
    /// One of the instance's own tools, such as `search_trigger`.
    pub fn on(instance: &Instance, verb: &str, arguments: Value) -> Self {
        let mut next = Self::new(format!("{}.{verb}", instance.service.key()), arguments);
        let is_one_of_several = instance.source != instance.service.key();
        if let (Value::Object(arguments), true) = (&mut next.arguments, is_one_of_several) {
            arguments.insert("instance".into(), instance.name.as_str().into());
        }
        next
    }

    /// Any tool, by its whole name.
    pub fn new(tool: impl Into<String>, arguments: Value) -> Self {
        Self { tool: tool.into(), arguments }
    }
}

impl JsonSchema for Next {
    fn schema_name() -> Cow<'static, str> {
        "Next".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let properties =
            serde_json::json!({ "tool": { "type": "string" }, "arguments": { "type": "object" } });
        json_schema!({ "type": "object", "properties": properties })
    }
}
