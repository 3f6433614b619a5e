//! From the troubled downloads to the steps that a person is asked to approve.

use std::collections::HashMap;

use super::choice::{self, Choice, Chosen, MOST_ROWS};
use super::step::{Proposal, Step, as_decided, if_safe};
use super::{Left, Report, Row, facts};
use crate::media::trouble::Outcome;
use crate::tools::kit::prelude::*;
use crate::tools::stack::answers::Sourced;
use crate::tools::stack::triage::survey;

/// Each costs three requests, even if its past then rules it out.
const MOST_EXAMINED: usize = 3 * MOST_ROWS;

pub struct Repair {
    pub steps: Vec<Step>,
    /// What is known before anything is done.
    pub report: Report,
    /// The id of each instance's newest history record, by its identity.
    pub history_ends: HashMap<String, i64>,
}

pub async fn plan(stack: Arc<Stack>, choice: Choice) -> Result<Planned<Repair, Report>> {
    let named = choice.named()?;
    let survey = survey::survey(&stack, choice.source.as_deref()).await?;
    let is_blind = survey.unavailable.is_some()
        || survey.checks.iter().flat_map(|(_, it)| it).any(|it| it.hides_downloads());
    let Chosen { troubles, absent } = choice::choose(survey.troubles, named.as_deref())?;

    let (mut proposals, mut left, mut examined) = (Vec::new(), Vec::new(), 0);
    for (trouble, decided) in troubles {
        let (queue_id, problem) = (trouble.download.queue_id, trouble.case.finding.problem);
        let row = Left {
            queue_id,
            title: trouble.download.name().to_owned(),
            problem,
            reason: String::new(),
            error: None,
        };
        let mut row = trouble.sourced(row);
        let proposal = match decided {
            Some(remedy) => Ok(as_decided(trouble, remedy).await?),
            None if trouble.case.is_automatic()
                && (proposals.len() >= MOST_ROWS || examined >= MOST_EXAMINED) =>
            {
                Err("This plan is full. Repair again afterwards, or name it.".to_owned())
            }
            None => {
                examined += usize::from(trouble.case.is_automatic());
                if_safe(trouble).await.unwrap_or_else(|error| {
                    row.row.error = Some(error.message);
                    Err("It could not be examined. Repair again once the app answers.".to_owned())
                })
            }
        };
        match proposal {
            Ok(proposal) => proposals.push(proposal),
            Err(reason) => {
                row.row.reason = reason;
                left.push(row);
            }
        }
    }

    let left_count = left.len();
    left.sort_by_key(|it| it.row.error.is_none());
    let is_unsure = left.first().is_some_and(|it| it.row.error.is_some());
    left.truncate(MOST_ROWS);
    let source = choice.source.unwrap_or_else(|| "stack".into());
    let report = Report {
        items: absent.into_iter().map(|id| not_troubled(&source, id, is_blind)).collect(),
        more_left: left_count.checked_sub(MOST_ROWS).filter(|more| *more > 0),
        left: unless_empty(left),
        unavailable: survey.unavailable,
        ..Report::default()
    };
    if proposals.is_empty() {
        let msg = match (left_count, is_blind) {
            (_, true) => {
                "Nothing was changed. Some downloads cannot be seen; stack.health says why."
            }
            (0, _) => "Nothing needs repair.",
            _ if is_unsure => "Nothing was changed. Some downloads could not be examined.",
            _ => "Nothing was changed: what is stuck needs the user's decision.",
        };
        return Ok(Planned::AlreadyDone(Report { msg: msg.into(), ..report }));
    }

    let summary = summary(&proposals, left_count);
    let (steps, targets): (Vec<_>, Vec<_>) =
        proposals.into_iter().map(|it| (it.step, it.targets)).unzip();
    let plan = Plan::many(Tier::Destructive, summary, targets.into_iter().flatten().collect());
    Ok(Planned::Change(plan, Repair { history_ends: history_ends(&steps).await?, steps, report }))
}

fn not_troubled(source: &str, queue_id: i64, is_blind: bool) -> Sourced<Row> {
    let (outcome, detail) = match is_blind {
        true => {
            (Outcome::CouldNotCheck, "No troubled download has this id, but some cannot be seen.")
        }
        false => (Outcome::Skipped, "It has recovered, or is not in the queue."),
    };
    let row =
        Row { queue_id, title: None, remedy: None, outcome, detail: detail.into(), error: None };
    Sourced { source: source.to_owned(), row }
}

async fn history_ends(steps: &[Step]) -> Result<HashMap<String, i64>> {
    let mut ends = HashMap::new();
    for instance in steps.iter().map(|step| &step.trouble.instance) {
        if !ends.contains_key(&instance.identity) {
            ends.insert(instance.identity.clone(), facts::history_end(instance).await?);
        }
    }
    Ok(ends)
}

fn summary(proposals: &[Proposal], left: usize) -> String {
    let removals = proposals.iter().filter(|it| it.step.remedy.erases_data());
    let erased =
        removals.flat_map(|it| &it.targets).map(|it| it.erased_bytes).fold(0, u64::saturating_add);
    let data = match erased {
        0 => "No downloaded data is erased.".to_owned(),
        bytes => format!(
            "The download clients erase {} ({bytes} bytes), with no recycle bin.",
            text::bytes(bytes)
        ),
    };
    let lines: String = proposals.iter().map(|it| format!("\n- {}", it.line)).collect();
    let left = match left {
        0 => String::new(),
        left => format!(
            "{} left as {}.",
            text::counted(left, "other download"),
            if left == 1 { "it is" } else { "they are" }
        ),
    };
    format!("Repair {}. {data}{lines}\n{left}", text::counted(proposals.len(), "download"))
}
