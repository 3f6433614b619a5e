//! One download's remedy, as a step to take and a line of the plan.

use arrstack::servarr::types::CommandRequest;
use serde_json::json;

use super::facts::{self, Facts};
use crate::media::trouble::{Holdings, Problem, Remedy, score_at_import};
use crate::tools::files::{self, DownloadImport};
use crate::tools::kit::prelude::*;
use crate::tools::servarr::queue;
use crate::tools::stack::not_covered;
use crate::tools::stack::triage::survey::Trouble;
use crate::tools::{chaptarr::Chaptarr, lidarr::Lidarr, radarr::Radarr, sonarr::Sonarr};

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
pub struct Proposal {
    pub step: Step,
    pub line: String,
    pub targets: Vec<Target>,
}

/// The safe remedy, or why it is left to the person. Fails if what decides cannot be read.
pub async fn if_safe(trouble: Trouble) -> Result<Result<Proposal, String>> {
    let (case, usual) = (&trouble.case, trouble.case.finding.problem.remedy());
    if !case.is_automatic() {
        let objection = case.objection(usual).filter(|_| usual.removes());
        return Ok(Err(objection.unwrap_or(case.finding.problem.advice()).into()));
    }
    if trouble.instance.is_read_only() {
        return Ok(Err("Its instance is read-only.".into()));
    }
    let facts = facts::read(&trouble.instance, &trouble.download).await?;
    Ok(match facts.past.objection(usual) {
        Some(objection) => Err(objection.into()),
        None => Ok(removal(trouble, usual, facts)),
    })
}

/// A person's decision overrules every objection. What cannot work, or must never be done, is refused.
pub async fn as_decided(trouble: Trouble, remedy: Remedy) -> Result<Proposal> {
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
