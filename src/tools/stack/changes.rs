//! What has been changed, and changing it back.

use serde_json::Value;

use crate::state::AuditEntry;
use crate::tools::kit::Body;
use crate::tools::kit::prelude::*;
use crate::transport::paging::Slice;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::across("audit_log", audit_log).topic(Topic::System).also("what did you the assistant change, who made edits, trail").describe(
            "Every write attempted through this server, newest first, with caller, plan, outcome and change_id. To reverse one use stack.undo.",
        ),
        Tool::built_in::<Which, Undone>("undo", Tier::Write, Body::Undo).sometimes_destructive().also("revert, roll back, put it back, oops, mistake").describe(
            "Reverse an add, edit or other change once, by the change_id in its result or in stack.audit_log. Never deletes files.",
        ),
    ]
}

#[derive(JsonSchema)]
#[expect(dead_code, reason = "the pipeline reads it itself")]
struct Which {
    change_id: String,
}

#[derive(Deserialize, JsonSchema)]
struct Filter {
    change_id: Option<String>,
    /// Only this tool's writes
    tool_name: Option<String>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Change {
    change_id: String,
    at: String,
    caller: String,
    /// The person who approved it, if it was a proposal.
    approved_by: Option<String>,
    source: String,
    tool: String,
    /// applied, failed or unknown.
    outcome: String,
    can_undo: bool,
    summary: String,
    /// JSON, shortened if it is long. So are `after` and `detail`.
    before: Option<String>,
    after: Option<String>,
    /// The result, or the error.
    detail: Option<String>,
    undoes: Option<String>,
    undone_by: Option<String>,
}

async fn audit_log(
    stack: Arc<Stack>,
    Filter { change_id, tool_name, page }: Filter,
) -> Result<List<Change>> {
    let (entries, total) = stack.audit(change_id, tool_name, page.offset(), page.limit()).await?;
    Ok(page.at(Slice { rows: entries.into_iter().map(change).collect::<Vec<_>>().into(), total }))
}

fn change(entry: AuditEntry) -> Change {
    let can_undo = entry.reversal().is_ok();
    let AuditEntry { at, attempted, ended, undone_by } = entry;
    let reversal: Option<Value> = ended.reversal.and_then(|json| serde_json::from_str(&json).ok());
    let side = |name| Some(reversal.as_ref()?.get(name)?.to_string());
    Change {
        change_id: attempted.change_id,
        at: format!("{at:.0}"),
        caller: attempted.caller,
        approved_by: attempted.approved_by,
        source: attempted.source,
        tool: attempted.tool,
        outcome: ended.outcome,
        can_undo,
        summary: attempted.summary,
        before: side("before"),
        after: side("after"),
        detail: ended.detail,
        undoes: attempted.undoes,
        undone_by,
    }
}
