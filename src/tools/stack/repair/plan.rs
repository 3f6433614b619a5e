//! From the troubled downloads to the steps that a person is asked to approve.

use std::collections::HashMap;

use arrstack::servarr::types::CommandRequest;
use serde_json::json;

use super::choice::{self, Choice, Chosen, MOST_ROWS};
use super::facts::{self, Facts};
use super::{Left, Report, Row};
use crate::media::trouble::{Holdings, Outcome, Problem, Remedy, score_at_import};
use crate::tools::files::{self, DownloadImport};
use crate::tools::kit::prelude::*;

use crate::tools::servarr::queue;
use crate::tools::stack::answers::Sourced;
use crate::tools::stack::not_covered;
use crate::tools::stack::triage::survey::{self, Trouble};
use crate::tools::{chaptarr::Chaptarr, lidarr::Lidarr, radarr::Radarr, sonarr::Sonarr};

/// Each costs three requests, even if its past then rules it out.
const MOST_EXAMINED: usize = 3 * MOST_ROWS;

pub struct Repair {
    pub steps: Vec<Step>,
    /// What is known before anything is done.
    pub report: Report,
    /// The id of each instance's newest history record, by its identity.
    pub history_ends: HashMap<String, i64>,
}

pub struct Step {
    pub trouble: Trouble,
    pub remedy: Remedy,
    pub action: Action,
    pub title_id: Option<i64>,
    pub holdings: Holdings,
}

pub enum Action {
    Remove(Removal),
    Import(Box<CommandRequest>),
}

/// The four flags of a removal from the queue.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Removal {
    pub erase: bool,
    pub blocklist: bool,
    pub search: bool,
    pub recategorise: bool,
}

/// A step, and how the plan shows it.
struct Proposal {
    step: Step,
    line: String,
    targets: Vec<Target>,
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
                if_safe(trouble).await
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

/// The safe remedy, or why it is left to the person.
async fn if_safe(trouble: Trouble) -> Result<Proposal, String> {
    let (case, usual) = (&trouble.case, trouble.case.finding.problem.remedy());
    if !case.is_automatic() {
        let objection = case.objection(usual).filter(|_| usual.removes());
        return Err(objection.unwrap_or(case.finding.problem.advice()).into());
    }
    if trouble.instance.is_read_only() {
        return Err("Its instance is read-only.".into());
    }
    let facts =
        facts::read(&trouble.instance, &trouble.download).await.map_err(|error| error.message)?;
    match facts.past.objection(usual) {
        Some(objection) => Err(objection.into()),
        None => Ok(removal(trouble, usual, facts)),
    }
}

/// A person's decision overrules every objection. What cannot work, or must never be done, is refused.
async fn as_decided(trouble: Trouble, remedy: Remedy) -> Result<Proposal> {
    let (id, app) = (trouble.download.queue_id, trouble.instance.service.key());
    let refuse = |problem: &str, hint: String| {
        Err(ToolError::invalid("remedies", format!("cannot apply to {id}: {problem}."), hint))
    };
    if trouble.download.record.download_id.is_none() {
        return refuse(
            "no download client has it yet",
            format!("{app}.queue_remove drops a release that is held."),
        );
    }
    if remedy == Remedy::Import {
        if trouble.case.finding.all.contains(&Problem::Dangerous) {
            return refuse("it holds a dangerous file", "Replace or discard it.".into());
        }
        return import(trouble).await;
    }
    let facts = facts::read(&trouble.instance, &trouble.download).await?;
    if remedy == Remedy::Replace && !facts.past.has_grab_record {
        let hint = format!("Discard it, then use {app}.search_trigger.");
        return refuse("the app has no record of grabbing it, so it cannot be blocklisted", hint);
    }

    Ok(removal(trouble, remedy, facts))
}

fn removal(trouble: Trouble, remedy: Remedy, facts: Facts) -> Proposal {
    let (download, finding) = (&trouble.download, &trouble.case.finding);
    // It would be grabbed again for the score that it loses at import.
    let would_return = finding
        .reasons
        .iter()
        .filter_map(|it| score_at_import(it))
        .any(|score| Some(score) < facts.score_at_grab);
    let removal = Removal {
        erase: remedy.erases_data(),
        blocklist: remedy == Remedy::Replace || (remedy == Remedy::Discard && would_return),
        search: remedy == Remedy::Replace,
        recategorise: remedy == Remedy::Ignore
            && download.record.download_client_has_post_import_category == Some(true),
    };
    let erased = if removal.erase { download.bytes_so_far() } else { 0 };
    let bytes = text::bytes(erased);
    let effect = match remedy {
        Remedy::Replace => format!("erase its {bytes}, blocklist it, and let the app search again"),
        Remedy::Discard if removal.blocklist => {
            format!("erase its {bytes} and blocklist it, with no search")
        }
        Remedy::Discard => format!("erase its {bytes}, with no search"),
        _ if removal.recategorise => {
            "keep its data, and move it to the client's post-import category".into()
        }
        _ => "keep its data in the download client".into(),
    };
    let objections = [trouble.case.objection(remedy), facts.past.objection(remedy)];
    let mut line = format!("{}: {effect}.", heading(&trouble, remedy));
    line.extend(objections.iter().flatten().map(|it| format!(" Only because it was named: {it}")));
    let record = &download.record;
    let identity = json!([
        record.download_id,
        record.download_client,
        download.part_ids,
        finding.problem,
        removal,
        queue::title_id(record),
        erased,
        objections
    ]);
    let targets =
        vec![Target::new(&identity).erasing(erased).on(&trouble.instance).called(label(&trouble))];
    let (action, title_id) = (Action::Remove(removal), queue::title_id(record));
    Proposal {
        step: Step { trouble, remedy, action, title_id, holdings: facts.holdings },
        line,
        targets,
    }
}

async fn import(trouble: Trouble) -> Result<Proposal> {
    let (instance, download) = (&trouble.instance, &trouble.download);
    let DownloadImport { plan, request, title_id, part_ids } = match instance.service {
        Service::Sonarr => {
            files::plan_download_import::<Sonarr>(instance, download.queue_id).await?
        }
        Service::Lidarr => {
            files::plan_download_import::<Lidarr>(instance, download.queue_id).await?
        }
        Service::Radarr => {
            files::plan_download_import::<Radarr>(instance, download.queue_id).await?
        }
        Service::Chaptarr => {
            files::plan_download_import::<Chaptarr>(instance, download.queue_id).await?
        }
        other => return Err(not_covered(other)),
    };
    // All that was grabbed, so that a pack with a gap is not called fixed.
    let is_as_grabbed =
        queue::title_id(&download.record) == Some(title_id) && !download.part_ids.is_empty();
    let parts = if is_as_grabbed { &download.part_ids } else { &part_ids };
    let holdings = facts::holdings(instance, Some(title_id), parts).await?;

    let line = format!(
        "{}. {}",
        heading(&trouble, Remedy::Import),
        plan.summary.replace("\n- ", "\n  - ")
    );
    let targets =
        plan.targets.into_iter().map(|it| it.on(instance).called(label(&trouble))).collect();
    let action = Action::Import(Box::new(request));
    let step = Step { trouble, remedy: Remedy::Import, action, title_id: Some(title_id), holdings };
    Ok(Proposal { step, line, targets })
}

fn label(trouble: &Trouble) -> String {
    format!(
        "{} {}",
        trouble.instance.source,
        text::quoted(&text::shorten(trouble.download.name(), 120))
    )
}

/// Such as `replace radarr "Heat.1995" (dangerous)`.
fn heading(trouble: &Trouble, remedy: Remedy) -> String {
    let word = |value: serde_json::Value| value.as_str().unwrap_or_default().to_owned();
    let pack = Some(trouble.case.parts)
        .filter(|parts| *parts > 1)
        .map(|parts| format!(", a whole pack of {parts}"));
    let problem = word(json!(trouble.case.finding.problem));
    format!("{} {} ({problem}{})", word(json!(remedy)), label(trouble), pack.unwrap_or_default())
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
