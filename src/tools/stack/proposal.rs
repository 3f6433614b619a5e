//! What became of the plans that were parked for the owner. No tool can approve one.

use super::script::Write;
use crate::state::{Proposal, ProposalQuery, ProposalStatus};
use crate::tools::kit::prelude::*;
use crate::transport::paging::Slice;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::across("proposals", list).needs(Scope::Propose).topic(Topic::System).also("parked plans awaiting the owner, proposed").describe(
            "The changes that were parked for the owner's approval, newest first. For the whole of one use stack.proposal_status.",
        ),
        Tool::across("proposal_status", status).needs(Scope::Propose).topic(Topic::System).also("did the owner agree, denied, proposed").describe(
            "What became of a proposal_id: still waiting, applied and verified, or denied and why. To find one use stack.proposals.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    proposal_id: String,
}

#[derive(Deserialize, JsonSchema)]
struct Filter {
    /// Only those that still wait
    #[serde(default)]
    pending_only: bool,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
pub struct Row {
    proposal_id: String,
    status: ProposalStatus,
    at: String,
    caller: String,
    source: String,
    tool: String,
    /// write or destructive.
    tier: &'static str,
    /// The server's own plan.
    summary: String,
    /// The caller's words, which the server has not checked.
    rationale: Option<String>,
    issue_id: Option<i64>,
    expires_at: Option<String>,
    decided_at: Option<String>,
    decided_by: Option<String>,
    /// The owner's, for a denial.
    reason: Option<String>,
    /// Whether a fresh read found nothing left to do. Absent for a change that no read can show.
    verified: Option<bool>,
    /// For stack.undo.
    change_id: Option<String>,
    #[serde(flatten)]
    report: Report,
}

/// What came of an approval. It is kept in the state file, as JSON.
#[derive(Default, Deserialize, Serialize, JsonSchema)]
pub struct Report {
    /// The tool's result, as JSON, shortened if it is long.
    pub detail: Option<String>,
    pub error: Option<Problem>,
    /// For a script: each write that was sent. The rest were not.
    pub writes: Option<Vec<Write>>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Problem {
    code: Code,
    message: String,
}

impl From<&ToolError> for Problem {
    fn from(error: &ToolError) -> Self {
        Self { code: error.code, message: error.message.clone() }
    }
}

impl From<Proposal> for Row {
    fn from(Proposal { id, at, expires_at, parked, decided_at, decision }: Proposal) -> Self {
        let time = |at: jiff::Timestamp| format!("{at:.0}");
        Self {
            proposal_id: id,
            status: decision.status,
            at: time(at),
            caller: parked.caller,
            source: parked.source,
            tool: parked.tool,
            tier: if parked.is_destructive { Tier::Destructive } else { Tier::Write }.name(),
            summary: parked.summary,
            rationale: parked.rationale,
            issue_id: parked.issue_id,
            expires_at: decided_at.is_none().then(|| time(expires_at)),
            decided_at: decided_at.map(time),
            decided_by: decision.by,
            reason: decision.reason,
            verified: decision.verified,
            change_id: decision.change_id,
            report: decision
                .detail
                .and_then(|json| serde_json::from_str(&json).ok())
                .unwrap_or_default(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Proposals {
    #[serde(flatten)]
    list: List<Row>,
    /// For the owner: how many wait in the same state file for servers that are not configured here.
    waiting_elsewhere: Option<usize>,
}

async fn list(stack: Arc<Stack>, Filter { pending_only, page }: Filter) -> Result<Proposals> {
    let query = ProposalQuery {
        only_pending: pending_only,
        offset: page.offset(),
        limit: page.limit(),
        ..ProposalQuery::default()
    };
    let (proposals, total) = stack.proposals(query).await?;
    let rows: Vec<_> = proposals.into_iter().map(Row::from).collect();
    let waiting_elsewhere = Some(stack.waiting_elsewhere().await?).filter(|count| *count > 0);
    Ok(Proposals { list: page.at(Slice { rows: rows.into(), total }), waiting_elsewhere })
}

async fn status(stack: Arc<Stack>, Which { proposal_id }: Which) -> Result<Row> {
    stack.proposal(&proposal_id).await.map(Row::from)
}
