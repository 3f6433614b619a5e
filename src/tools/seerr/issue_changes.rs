//! Answering and closing an issue, as Seerr's owner.

use arrstack::seerr::types::NewComment;
use arrstack::seerr::{CommentOnIssue, ReopenIssue, ResolveIssue};
use serde_json::json;

use super::issues::{self, Issue, named};
use super::title::Named;
use super::writing;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write(Service::Seerr, "issue_comment", plan_comment, comment)
            .not_idempotent()
            .also("overseerr jellyseerr reply answer respond complaint reporter")
            .describe(
                "Reply to a reported problem, as Seerr's owner. seerr.issues gives the issue_id.",
            ),
        Tool::write(Service::Seerr, "issue_resolve", plan_resolve, resolve)
            .also("overseerr jellyseerr close fixed solved reopen complaint")
            .describe(
                "Mark a reported problem as resolved, or reopen it. To say what was done use \
                 seerr.issue_comment.",
            ),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Reply {
    issue_id: i64,
    /// The reporter reads it
    #[schemars(length(max = 10_000))]
    message: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Resolution {
    issue_id: i64,
    /// Open it again instead (default false)
    #[serde(default)]
    reopen: bool,
}

#[derive(Serialize, JsonSchema)]
struct Outcome {
    issue_id: i64,
    #[serde(flatten)]
    title: Named,
    resolved: bool,
    changed: bool,
    /// Read back, the issue shows it.
    verified: bool,
}

impl Outcome {
    fn new(issue: Issue, changed: bool, verified: bool) -> Self {
        let Issue { issue_id, title, resolved, .. } = issue;
        Self { issue_id, title, resolved, changed, verified }
    }
}

/// It quotes nothing that the reporter wrote, since a person approves it as our words.
fn plan(verb: &str, issue: &Issue) -> Plan {
    let Issue { issue_id, problem, title, .. } = issue;
    let who = issue.reported_by.as_deref().map_or("someone".into(), text::quoted);
    let summary = format!(
        "{verb} issue {issue_id} ({problem}), which {who} reported for the title {title}. Seerr may \
         notify them."
    );
    Plan::write(summary, Target::new(&json!([issue_id, title.id])))
}

async fn plan_comment(
    instance: Arc<Instance>,
    given: Reply,
) -> Result<Planned<(Issue, String), Outcome>> {
    let issue = named(&instance, given.issue_id).await?;
    Ok(Planned::Change(plan("Comment, as Seerr's owner, on", &issue), (issue, given.message)))
}

async fn comment(
    instance: Arc<Instance>,
    writer: Writer,
    (issue, message): (Issue, String),
) -> Result<Outcome> {
    let (id, body) = (issue.issue_id, NewComment { message: Some(message) });
    writing::send(&writer, CommentOnIssue { id, body: &body }).await?;
    let now = issues::by_id(&instance, id).await;
    let verified = now.is_ok_and(|now| now.comment_count > issue.comment_count);
    Ok(Outcome::new(issue, true, verified))
}

async fn plan_resolve(
    instance: Arc<Instance>,
    given: Resolution,
) -> Result<Planned<Issue, Outcome>> {
    let issue = named(&instance, given.issue_id).await?;
    Ok(match (issue.resolved, given.reopen) {
        (true, true) => Planned::Change(plan("Reopen", &issue), issue),
        (false, false) => Planned::Change(plan("Resolve", &issue), issue),
        _ => Planned::AlreadyDone(Outcome::new(issue, false, true)),
    })
}

async fn resolve(instance: Arc<Instance>, writer: Writer, mut issue: Issue) -> Result<Outcome> {
    let (id, wanted) = (issue.issue_id, !issue.resolved);
    match wanted {
        true => writing::send(&writer, ResolveIssue { id }).await?,
        false => writing::send(&writer, ReopenIssue { id }).await?,
    };
    let now = issues::by_id(&instance, id).await.ok().map(|now| now.resolved);
    issue.resolved = now.unwrap_or(wanted);
    Ok(Outcome::new(issue, true, now == Some(wanted)))
}
