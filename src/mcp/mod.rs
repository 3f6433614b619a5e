//! The MCP front end. It translates, and nothing else; no other module imports rmcp.

mod challenge;
mod connections;
mod elicitation;
mod frame;
mod guard;
mod handler;
pub mod http;
mod listing;
mod prompts;
mod resources;
mod session;
mod shutdown;
pub mod stdio;

/// One of rmcp's types from its JSON, which is how the specification gives it.
fn from_json<T: serde::de::DeserializeOwned>(
    json: serde_json::Value,
) -> Result<T, rmcp::ErrorData> {
    serde_json::from_value(json)
        .map_err(|error| rmcp::ErrorData::internal_error(error.to_string(), None))
}
