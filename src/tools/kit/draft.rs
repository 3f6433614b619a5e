//! A call that is to be parked for the owner, and the answer that says it was.

use schemars::JsonSchema;
use serde::Serialize;

use super::Next;

pub struct Draft {
    pub call: Next,
    /// The caller's own words.
    pub rationale: Option<String>,
    /// The reported problem that it is meant to fix.
    pub issue_id: Option<i64>,
}

#[derive(Serialize, JsonSchema)]
pub struct Proposed {
    pub needs_approval: bool,
    pub proposal_id: String,
    pub summary: String,
    pub expires_in_seconds: u64,
    /// Whether the webhook took the news. The proposal waits either way.
    pub owner_notified: Option<bool>,
    pub hint: &'static str,
}
