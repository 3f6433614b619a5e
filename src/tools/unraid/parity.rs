//! Parity checks.

use serde_json::json;

use super::array::Array;
use super::fields::lower_case;
use super::{Change, Progress, UNRAID};
use crate::tools::kit::graphql::{Missing, Partial};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(UNRAID, "parity", parity).also("check history sync errors progress").describe(
            "The running or latest parity check, and those before it. To start or pause one use unraid.parity_control.",
        ),
        Tool::write(UNRAID, "parity_control", plan, apply).sometimes_destructive().also("run cancel check").describe(
            "Start, pause, resume or cancel a parity check, which wakes every disk and runs for hours. unraid.parity shows its progress.",
        ),
    ]
}

const CURRENT: &str =
    "query Parity { array { parityCheckStatus { status date duration progress } } }";
const HISTORY: &str = "query ParityHistory { parityHistory { status date duration errors } }";

#[derive(Deserialize, Serialize, JsonSchema)]
struct Check {
    /// never_run, running, paused, completed, cancelled or failed.
    #[serde(default, deserialize_with = "lower_case")]
    status: Option<String>,
    date: Option<String>,
    #[serde(alias = "duration")]
    duration_seconds: Option<i64>,
    #[serde(alias = "progress")]
    progress_pct: Option<i64>,
    errors: Option<i64>,
}

#[derive(Serialize, JsonSchema)]
struct Checks {
    current: Check,
    /// Newest first.
    #[serde(flatten)]
    history: Option<List<Check>>,
}

async fn current(instance: &Instance) -> Result<Partial<Check>> {
    instance.select(CURRENT, json!({}), "/array/parityCheckStatus").await
}

async fn parity(instance: Arc<Instance>, page: Page) -> Result<Partial<Checks>> {
    let (current, history) =
        tokio::join!(current(&instance), instance.select_rows::<Check>(HISTORY, "/parityHistory"));
    let Partial { data: current, mut missing } = current?;
    let history =
        Missing::unless_read("parityHistory", history, &mut missing).map(|mut history| {
            history.rows.sort_by(|a, b| b.date.cmp(&a.date));
            page.of(history)
        });
    Ok(Partial { data: Checks { current, history }, missing })
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Control {
    operation: Operation,
    /// For start: rewrite parity where it disagrees with the data. Destructive
    #[serde(default)]
    correct: bool,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Start,
    Pause,
    Resume,
    Cancel,
}

async fn plan(
    instance: Arc<Instance>,
    Control { operation, correct }: Control,
) -> Result<Planned<(Change, String), Progress>> {
    use Operation::{Cancel, Pause, Resume, Start};
    let (check, array) = tokio::try_join!(current(&instance), Array::read(&instance))?;
    let is_started = array.data.state.as_deref() == Some("started");
    // A disk is invalid until it has been rebuilt, which Unraid runs as a parity operation.
    let may_be_rebuild = array.data.slots().rows.iter().any(|slot| slot.fault().is_some());
    let status = check.data.status.ok_or_else(|| instance.unreadable("a parity check"))?;
    let refuse = |why: &str| {
        Err(ToolError::invalid(
            "operation",
            why,
            "unraid.parity and unraid.array show how things stand.",
        ))
    };
    let (field, summary) = match (operation, status.as_str()) {
        (Pause | Resume | Cancel, _) if correct => {
            return Err(ToolError::invalid("correct", "is only for start.", "Leave it out."));
        }
        (Start, "running" | "paused") if correct => {
            return refuse("cannot start a correcting check before the one under way has ended.");
        }
        (Start, "paused") => {
            return refuse("cannot start a check while one is paused. Resume or cancel that.");
        }
        (Start | Resume, "running") | (Pause, "paused") => {
            return Ok(Planned::AlreadyDone(Progress::unchanged(status)));
        }
        (Start, _) if !is_started => {
            return refuse("cannot start a check while the array is not started.");
        }
        (Start, _) if correct => (
            "start(correct: true)",
            "Start a correcting parity check. Where parity and data disagree it overwrites parity, so with a failing disk it destroys the means to rebuild it.",
        ),
        (Start, _) => (
            "start(correct: false)",
            "Start a parity check that corrects nothing. It reads every disk, for hours.",
        ),
        (Pause, "running") => (
            "pause",
            "Pause the parity operation that is running, which may be the rebuild of a disk.",
        ),
        (Resume, "paused") => {
            ("resume", "Resume the parity operation that is paused, as it was started.")
        }
        (Cancel, "running" | "paused") => (
            "cancel",
            "Cancel the parity operation, which may be the rebuild of a disk. Its progress is lost.",
        ),
        (Cancel, _) => {
            return Ok(Planned::AlreadyDone(Progress::unchanged(status)));
        }
        (Pause | Resume, _) => return refuse("finds no check under way."),
    };
    let tier = if correct || (field == "cancel" && may_be_rebuild) {
        Tier::Destructive
    } else {
        Tier::Write
    };
    let mutation = format!("mutation ControlParity {{ parityCheck {{ {field} }} }}");
    let target = Target::new(&json!([field, check.data.date]));
    let change = Change { tier, mutation, variables: json!({}) };
    Ok(Planned::Change(Plan::many(tier, summary.into(), vec![target]), (change, status)))
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    (change, before): (Change, String),
) -> Result<Progress> {
    change.send(&instance, &writer).await?;
    let now = current(&instance).await.map_err(ToolError::unchecked)?.data.status;
    Ok(Progress::new(&before, now.unwrap_or(before.clone()), "unraid.parity"))
}
