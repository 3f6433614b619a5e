//! `stack.repair`, which plans, acts and verifies, and `stack.repair_status`, which verifies again.

mod act;
mod baseline;
mod choice;
mod facts;
mod plan;
mod step;
mod verify;
mod watch;

use serde_json::{Value, json};

pub use self::baseline::Baseline;
use self::watch::Watch;
use super::answers::{Sourced, Unavailable};
use crate::media::trouble::{Outcome, Problem, Remedy};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    let tools = vec![
        Tool::write_across("repair", plan::plan, act::act)
            .proved_by(all_fixed)
            .destructive()
            .open_world()
            .not_idempotent()
            .also("fix unstick clean up clear stuck stalled downloads queue")
            .describe(
                "Fix stuck downloads and verify each. With no arguments: the safe remedies from \
                 stack.triage. Name remedies only as the user decided.",
            ),
        Tool::across("repair_status", status)
            .also("did the fix work check verify replacement arrived")
            .describe("Check again whether a stack.repair worked, such as once its replacements have had time to download."),
    ];
    under(Topic::Downloads, tools)
}

#[derive(Default, Serialize, JsonSchema)]
struct Report {
    /// For stack.repair_status.
    repair_id: Option<String>,
    msg: String,
    items: Vec<Sourced<Row>>,
    /// Stuck, and left to the user. stack.triage has the evidence.
    left: Option<Vec<Sourced<Left>>>,
    /// How many more were left than are listed.
    more_left: Option<usize>,
    unavailable: Unavailable,
    next: Option<Vec<Next>>,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    queue_id: i64,
    title: Option<String>,
    remedy: Option<Remedy>,
    outcome: Outcome,
    /// What was found afterwards.
    detail: String,
    /// What the service said when it refused.
    error: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Left {
    queue_id: i64,
    title: String,
    problem: Problem,
    reason: String,
    /// Why it could not be examined.
    error: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    /// Default: the latest
    repair_id: Option<String>,
}

async fn status(stack: Arc<Stack>, Which { repair_id }: Which) -> Result<Report> {
    let is_named = repair_id.is_some();
    match watch::load(&stack, repair_id).await? {
        Some((repair_id, watches)) => Ok(Report::default().with(&stack, repair_id, watches).await),
        None if is_named => {
            let hint = "Repairs are kept for 30 days. Without repair_id the latest is checked.";
            Err(ToolError::new(Code::NotFound, "There is no repair with that repair_id.", hint))
        }
        None => Ok(Report {
            msg: "There has been no repair in the last 30 days.".into(),
            ..Report::default()
        }),
    }
}

impl Report {
    /// Verifies `watches`, and adds a row for each.
    async fn with(mut self, stack: &Stack, repair_id: String, watches: Vec<Watch>) -> Self {
        let mut next = Vec::new();
        let mut rows = Vec::new();
        for (watch, outcome, detail) in verify::verify(stack, watches).await {
            next.extend(watch.follow_up(outcome));
            let row = Row {
                queue_id: watch.record.queue_id,
                title: Some(watch.record.title),
                remedy: Some(watch.record.remedy),
                outcome,
                detail,
                error: watch.record.refusal,
            };
            rows.push(Sourced::new(&watch.instance, row));
        }
        self.items.splice(0..0, rows);
        let is_open = |it: &Sourced<Row>| {
            matches!(it.row.outcome, Outcome::InProgress | Outcome::CouldNotCheck)
        };
        if self.items.iter().any(is_open) {
            next.push(Next::new("stack.repair_status", json!({ "repair_id": repair_id })));
        }
        Self { msg: self.tally(), repair_id: Some(repair_id), next: unless_empty(next), ..self }
    }

    /// Such as `2 fixed, 1 in progress.`
    fn tally(&self) -> String {
        let words = [
            (Outcome::Fixed, "fixed"),
            (Outcome::InProgress, "in progress"),
            (Outcome::PartlyFixed, "partly fixed"),
            (Outcome::NotFixed, "not fixed"),
            (Outcome::CouldNotCheck, "could not be checked"),
            (Outcome::Skipped, "skipped"),
        ];
        let counts = words.into_iter().filter_map(|(outcome, words)| {
            let count = self.items.iter().filter(|it| it.row.outcome == outcome).count();
            (count > 0).then(|| format!("{count} {words}"))
        });
        format!("{}.", counts.collect::<Vec<_>>().join(", "))
    }
}

/// `None` while one is in progress, or could not be checked.
fn all_fixed(report: &Value) -> Option<bool> {
    let rows = report.get("items")?.as_array()?;
    let has = |outcome: Outcome| rows.iter().any(|row| row.get("outcome") == Some(&json!(outcome)));
    if has(Outcome::NotFixed) || has(Outcome::PartlyFixed) {
        return Some(false);
    }
    (has(Outcome::Fixed) && !has(Outcome::InProgress) && !has(Outcome::CouldNotCheck))
        .then_some(true)
}
