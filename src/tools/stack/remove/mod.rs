//! `stack.remove_everywhere`

mod request;
mod step;
mod subject;
mod ties;
mod torrents;

use std::collections::BTreeSet;

pub use self::request::{MOST_TITLES, Request};
use self::step::{Action, Step};
use self::subject::Subject;
use self::ties::{Search, TIED, Ties};
use crate::tools::kit::prelude::*;

/// Each part of an error's message, so that none is cut off.
const LONGEST_PART: usize = 400;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write_across("remove_everywhere", plan, carry_out)
            .destructive()
            .also("delete completely purge wipe get rid nuke for good season torrent request and files free space")
            .describe(
                "Erase movies, series or seasons from every service: files, torrents, requests, media \
                 server, library entry. For candidates use stack.reclaim_space.",
            ),
    ]
}

#[derive(Default, Serialize, JsonSchema)]
struct Removed {
    msg: String,
    /// The bytes of the library files that were erased.
    size: u64,
    done: Vec<String>,
    /// What stays on purpose.
    kept: Option<Vec<String>>,
    /// Ids that their app does not have: wrong, or removed already.
    not_found: Option<Vec<String>>,
}

async fn plan(
    stack: Arc<Stack>,
    request: Request,
) -> Result<Planned<(Vec<Step>, Removed), Removed>> {
    let left_alone = request.left_alone(&stack, &TIED)?;
    let (subjects, absent) = subject::read(&request.titles(&stack)?).await?;
    let search = Search {
        stack: &stack,
        subjects: &subjects,
        erase_all_torrents: request.erase_all_torrents,
    };
    let mut ties = Ties::default();
    for instance in
        stack.instances.iter().filter(|it| TIED.contains(&it.service) && !subjects.is_empty())
    {
        if instance.is_read_only() || left_alone.iter().any(|it| Arc::ptr_eq(it, instance)) {
            ties.kept.push(format!("{} is left alone, with whatever it holds.", instance.source));
        } else {
            search.on(instance, &mut ties).await.map_err(|error| needed(instance, error))?;
        }
    }

    let Ties { mut steps, kept } = ties;
    let (heading, exclude) = (heading(&subjects), request.add_import_list_exclusion);
    steps.extend(subjects.into_iter().flat_map(|subject| Step::of_subject(subject, exclude)));
    steps.sort_by_key(Step::phase);
    let lines = |all: &mut dyn Iterator<Item = String>| {
        all.map(|line| format!("\n- {line}")).collect::<String>()
    };
    let mut summary =
        format!("{heading} In this order:{}", lines(&mut steps.iter().map(Step::told)));
    if !kept.is_empty() {
        summary += &format!(
            "\nStays, and if hard-linked keeps its space:{}",
            lines(&mut kept.iter().cloned())
        );
    }
    if !absent.is_empty() {
        summary += &format!("\nNot in the library: {}.", absent.join(", "));
    }

    let removed =
        Removed { kept: unless_empty(kept), not_found: unless_empty(absent), ..Removed::default() };
    if steps.is_empty() {
        return Ok(Planned::AlreadyDone(Removed {
            msg: "There is nothing to remove.".into(),
            ..removed
        }));
    }
    let plan =
        Plan::many(Tier::Destructive, summary + "\n", steps.iter().map(Step::target).collect());
    Ok(Planned::Change(plan, (steps, removed)))
}

/// Once the entry has gone, nothing would lead to what this service holds.
fn needed(instance: &Instance, error: ToolError) -> ToolError {
    let hint =
        format!("{} Or, if the user agrees, put {} in leave_sources.", error.hint, instance.source);
    ToolError { hint, ..error }
}

fn heading(subjects: &[Subject]) -> String {
    let bytes = subjects.iter().map(Subject::bytes).fold(0, u64::saturating_add);
    let bins: BTreeSet<_> =
        subjects.iter().map(|it| format!(" In {}: {}", it.instance.source, it.bin)).collect();
    format!(
        "Remove {} everywhere, erasing {} ({bytes} bytes) of library files.{}",
        text::counted(subjects.len(), "title"),
        text::bytes(bytes),
        String::from_iter(bins),
    )
}

async fn carry_out(
    _: Arc<Stack>,
    writers: Writers,
    (steps, removed): (Vec<Step>, Removed),
) -> Result<Removed> {
    for (place, step) in steps.iter().enumerate() {
        progress(step.told());
        match step.take(writers.to(&step.instance)?).await {
            // In a dry run each request fails, and its log should show them all.
            Err(error) if !writers.are_withholding() => {
                return Err(broken_off(&steps, place, error));
            }
            _ => {}
        }
    }
    let files = steps.iter().filter(|step| matches!(step.action, Action::EraseFiles(_)));
    let size = files.map(Step::erased_bytes).fold(0, u64::saturating_add);
    let msg = format!(
        "Erased {} of library files, in {}.",
        text::bytes(size),
        text::counted(steps.len(), "step")
    );
    Ok(Removed { msg, size, done: steps.iter().map(Step::told).collect(), ..removed })
}

/// Says what was done and what remains. `place` is that of the step that went wrong.
fn broken_off(steps: &[Step], place: usize, error: ToolError) -> ToolError {
    let sentence = |heading: &str, steps: &[Step]| {
        let told = steps.iter().map(Step::told).collect::<Vec<_>>().join("; ");
        match steps.len() {
            0 => String::new(),
            count if told.len() > LONGEST_PART => format!(
                " {heading}: {} ({count} steps in all).",
                text::shorten(&told, LONGEST_PART)
            ),
            _ => format!(" {heading}: {told}."),
        }
    };
    let (done, rest) = steps.split_at_checked(place).unwrap_or_default();
    let (failed, remaining) = rest.split_at_checked(1).unwrap_or_default();
    let verdict = if error.code == Code::OutcomeUnknown { "Unknown" } else { "Failed" };
    let message = [
        error.message,
        sentence("Done", done),
        sentence(verdict, failed),
        sentence("Remains", remaining),
    ];
    let again = "Call again with the same arguments and no confirm_token: the new plan has only what is left.";
    let hint = match error.code {
        Code::OutcomeUnknown => again.to_owned(),
        _ => format!("{} {again}", error.hint),
    };
    ToolError::new(error.code, message.concat(), hint)
}
