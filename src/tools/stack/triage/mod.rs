//! `stack.triage`

mod causes;
mod seeding;
pub mod survey;

use serde_json::json;

use self::causes::Cause;
use self::survey::{Survey, Trouble};
use super::answers::{Sourced, Unavailable};
use crate::media::trouble::{Problem, Remedy};
use crate::tools::kit::prelude::*;
use crate::tools::library::OwnId;
use crate::tools::servarr::queue;
use crate::tools::unraid;

const MOST_EVIDENCE: usize = 3;
const LONGEST_EVIDENCE: usize = 300;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::across("triage", triage)
            .topic(Topic::Downloads)
            .also("stuck stalled blocked failing downloads not importing what is wrong with the queue problems")
            .describe(
                "What is stuck, and why: every troubled download with its problem and safe remedy, worst \
                 first. To fix them use stack.repair.",
            ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    /// Only this instance
    source: Option<String>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Triage {
    /// False if there may be troubled downloads that are not listed.
    certain: bool,
    /// What several downloads share, or what hides them. Fix these first.
    causes: Option<Vec<Cause>>,
    #[serde(flatten)]
    list: List<Sourced<Row>>,
    unavailable: Unavailable,
    next: Option<Vec<Next>>,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    queue_id: i64,
    /// The release's name.
    title: String,
    problem: Problem,
    remedy: Remedy,
    /// stack.repair applies the remedy unless the history or the library objects.
    automatic: bool,
    /// Why the remedy is left to the user.
    left_because: Option<&'static str>,
    /// Absent if one of `causes` has it.
    advice: Option<&'static str>,
    /// The service's own words.
    evidence: Option<Vec<String>>,
    /// What else is wrong with its files.
    other_problems: Option<Vec<Problem>>,
    /// How long it has been seen with the same amount left.
    still_for_seconds: Option<u64>,
    #[serde(flatten)]
    id: OwnId,
    /// How many episodes or albums it holds.
    pack_of: Option<usize>,
    size: u64,
    protocol: Option<String>,
    /// Where the download client put it.
    output_path: Option<String>,
    /// The host's pools and shares that are nearly full. Absent if one of `causes` has them.
    full_storage: Option<Vec<String>>,
}

async fn triage(stack: Arc<Stack>, Which { source, page }: Which) -> Result<Triage> {
    let survey = survey::survey(&stack, source.as_deref()).await?;
    let mut causes = causes::causes(&survey).await;
    let mut problems = survey
        .troubles
        .iter()
        .map(|it| it.case.finding.problem)
        .chain(causes.iter().map(|it| it.problem));
    let full = if problems.any(Problem::lacks_space) {
        unless_empty(unraid::full_storage(&stack).await)
    } else {
        None
    };
    causes
        .iter_mut()
        .filter(|it| it.problem.lacks_space())
        .for_each(|it| it.full_storage.clone_from(&full));
    let Survey { troubles, checks, unavailable, skipped } = survey;

    let is_hiding =
        checks.iter().flat_map(|(_, checks)| checks).any(|check| check.hides_downloads());
    let certain = !is_hiding && unavailable.is_none() && skipped == 0;
    let can_repair = !stack.policy.disable_destructive
        && troubles.iter().any(|it| it.case.is_automatic() && !it.instance.is_read_only());
    let repair = source.map_or(json!({}), |source| json!({ "source": source }));
    let next = [
        can_repair.then(|| Next::new("stack.repair", repair)),
        (!certain).then(|| Next::new("stack.health", json!({}))),
    ];
    let list = page.of(Rows { rows: troubles, skipped }).or_else(if certain {
        "Nothing is stuck."
    } else {
        "This is not good news: some downloads cannot be seen. stack.health says why."
    });
    Ok(Triage {
        certain,
        list: list.filter_map(|trouble| Some(trouble.sourced(row(&trouble, &causes, &full)))),
        causes: unless_empty(causes),
        unavailable,
        next: unless_empty(next.into_iter().flatten().collect()),
    })
}

fn row(
    Trouble { instance, download, case, still_for }: &Trouble,
    causes: &[Cause],
    full: &Option<Vec<String>>,
) -> Row {
    let (problem, record) = (case.finding.problem, &download.record);
    let is_shared = causes.iter().any(|cause| cause.problem == problem.cause());
    let reasons = case.finding.reasons.iter().take(MOST_EVIDENCE);
    let is_about_its_place = problem.is_local_fault() || problem == Problem::Archive;
    Row {
        queue_id: download.queue_id,
        title: download.name().to_owned(),
        problem,
        remedy: case.remedy(),
        automatic: case.is_automatic(),
        left_because: Some(problem.remedy())
            .filter(|it| it.removes())
            .and_then(|it| case.objection(it)),
        advice: (!is_shared).then(|| problem.advice()),
        evidence: unless_empty(
            reasons.map(|it| text::shorten(it, LONGEST_EVIDENCE).into()).collect(),
        ),
        other_problems: unless_empty(case.finding.all.iter().skip(1).copied().collect()),
        still_for_seconds: still_for.map(|time| time.as_secs()),
        id: OwnId::new(instance.service, queue::title_id(record)),
        pack_of: Some(case.parts).filter(|parts| *parts > 1),
        size: record.size.unwrap_or_default() as u64,
        protocol: record.protocol.as_ref().map(ToString::to_string),
        output_path: record.output_path.clone().filter(|_| is_about_its_place),
        full_storage: full.clone().filter(|_| problem.lacks_space() && !is_shared),
    }
}
