//! How Unraid says what it is.

use serde_json::{Value, json};

use super::Instance;
use crate::error::Result;

const GREETING: &str = "query Greeting { info { id versions { core { unraid } } } }";

/// Proves the address and the key.
pub async fn version(instance: &Instance) -> Result<Option<String>> {
    let info = instance.select::<Value>(GREETING, json!({}), "/info").await?.data;
    Ok(info.pointer("/versions/core/unraid").and_then(Value::as_str).map(String::from))
}
