//! `stack.backlog_search`

mod survey;
mod wanted;

use serde_json::json;

use self::survey::{Survey, Terms, survey};
use super::answers::{self, Sourced, Unavailable};
use super::names::Names;
use crate::media::backlog::{Need, Wanted, share};
use crate::state::SearchesToday;
use crate::tools::commands;
use crate::tools::kit::prelude::*;
use crate::tools::library::OwnId;

const MOST_NAMED: usize = 25;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write_across("backlog_search", plan, apply)
            .open_world()
            .not_idempotent()
            .topic(Topic::Downloads)
            .also("hunt everything missing wanted upgrades gradually slowly batch daily nightly cron ban quota")
            .describe(
                "Work through the backlog without exhausting the indexers: searches for a few missing, \
                 released, monitored items that are not queued, least recently searched first, within \
                 a daily budget. Made to be called daily. For one title use radarr.search_trigger or \
                 its like.",
            ),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Request {
    /// Only this instance, such as radarr or radarr/4k
    source: Option<String>,
    /// Also search for upgrades (default false)
    #[serde(default)]
    include_below_cutoff: bool,
    /// Fewer than the configured number per call
    #[schemars(range(min = 1))]
    max_searches: Option<u32>,
    /// Go on while at least one indexer works (default false)
    #[serde(default)]
    despite_failing_indexers: bool,
}

#[derive(Serialize, JsonSchema)]
struct Report {
    count: usize,
    /// The searches that were started. The apps download what they find.
    searched: Vec<Sourced<Item>>,
    /// Of the rolling day's budget.
    left_today: usize,
    warning: Option<&'static str>,
    sources: Vec<Sourced<Survey>>,
    /// These could not be read, or refused the search.
    unavailable: Unavailable,
    next: Vec<Next>,
}

#[derive(Serialize, JsonSchema)]
struct Item {
    #[serde(skip)]
    id: i64,
    #[serde(flatten)]
    title_id: OwnId,
    episode_id: Option<i64>,
    album_id: Option<i64>,
    title: Option<String>,
    /// The episode or album.
    part: Option<String>,
    need: Need,
    /// Before this call. Absent for never.
    last_searched: Option<String>,
}

/// One instance's searches. Never none.
struct Batch {
    instance: Arc<Instance>,
    items: Vec<Item>,
}

type Change = (Vec<Batch>, Report);

async fn plan(stack: Arc<Stack>, request: Request) -> Result<Planned<Change, Report>> {
    let today = stack.state.searches_today().await?;
    let left_today = left_today(&stack, &today)?;
    let asked = request.max_searches.map_or(usize::MAX, |most| most as usize);
    let terms = Terms {
        needs: match request.include_below_cutoff {
            true => &[Need::Missing, Need::BelowCutoff],
            false => &[Need::Missing],
        },
        despite_failing_indexers: request.despite_failing_indexers,
        budget: asked.min(stack.limits.backlog.per_call).min(left_today),
    };
    let question = |instance| survey(Arc::clone(&stack), instance, terms);
    let surveys =
        stack.ask_some(&Service::DOWNLOADERS_BUT_CHAPTARR, request.source.as_deref(), question);
    let (surveys, unavailable) = answers::split(surveys.await?)?;

    let lines: Vec<_> = surveys.iter().map(|(_, survey)| &survey.line).collect();
    let shares = share(&lines, terms.budget);
    let (mut batches, mut sources) = (Vec::new(), Vec::new());
    for ((instance, mut survey), share) in surveys.into_iter().zip(shares) {
        if share > 0 {
            let names = Names::of(instance).await;
            let chosen = survey.line.due.drain(..).take(share);
            let items = chosen.map(|wanted| Item::new(instance, &names, wanted)).collect();
            batches.push(Batch { instance: Arc::clone(instance), items });
        }
        sources.push(Sourced::new(instance, survey));
    }
    let (searched, next) = Default::default();
    let warning = today.is_in_memory.then_some(
"There is no state file, so each new process starts the day's budget afresh. The owner can set policy.state_db_path.");
    let report = Report { count: 0, searched, left_today, warning, sources, unavailable, next };
    if batches.is_empty() {
        return Ok(Planned::AlreadyDone(report));
    }
    let targets = batches.iter().flat_map(|Batch { instance, items }| {
        items.iter().map(|item| Target::new(&json!(item.id)).on(instance))
    });
    let plan = Plan::many(Tier::Write, summary(&batches, left_today), targets.collect());
    Ok(Planned::Change(plan, (batches, report)))
}

/// Never 0.
fn left_today(stack: &Stack, today: &SearchesToday) -> Result<usize> {
    let per_day = stack.limits.backlog.per_day;
    if today.used < per_day {
        return Ok(per_day - today.used);
    }
    let message =
        format!("The backlog has had its searches for the day: {} of {per_day}.", today.used);
    let wait = match per_day {
        0 => String::new(),
        _ => format!("Try again in {} min. ", today.eases_in.as_secs() / 60 + 1),
    };
    let hint = format!("{wait}The owner can raise limits.backlog_per_day.");
    Err(ToolError { retryable: per_day > 0, ..ToolError::new(Code::RateLimited, message, hint) })
}

fn summary(batches: &[Batch], left_today: usize) -> String {
    let lines: Vec<_> = (batches.iter())
        .flat_map(|batch| batch.items.iter().map(|item| item.line(&batch.instance)))
        .collect();
    let more = match lines.len().saturating_sub(MOST_NAMED) {
        0 => String::new(),
        more => format!("- and {more} more\n"),
    };
    format!(
        "Search the indexers for {}, and download the best acceptable releases:\n{}{more}That \
         leaves {} of the day's budget.",
        text::counted(lines.len(), "item"),
        lines.iter().take(MOST_NAMED).cloned().collect::<String>(),
        left_today.saturating_sub(lines.len()),
    )
}

async fn apply(stack: Arc<Stack>, writers: Writers, change: Change) -> Result<Report> {
    let (batches, mut report) = change;
    let (instances, items): (Vec<_>, Vec<_>) =
        batches.into_iter().map(|batch| (batch.instance, batch.items)).unzip();
    let mut outcomes = Vec::new();
    for (instance, items) in instances.iter().zip(items) {
        let outcome = search(&stack, &writers, instance, items, &mut report).await;
        if let Some(error) = outcome.as_ref().err().filter(|it| it.code == Code::OutcomeUnknown) {
            return Err(report.cut_short(error.clone()));
        }
        outcomes.push((instance, outcome));
    }

    if let (_, Some(refusals)) = answers::split(outcomes)? {
        report.unavailable.get_or_insert_default().extend(refusals);
    }
    report.count = report.searched.len();
    // The searches have started, and the caller must hear so even if the count cannot be read.
    let today = stack.state.searches_today().await;
    report.left_today = today.map_or(report.left_today.saturating_sub(report.count), |today| {
        stack.limits.backlog.per_day.saturating_sub(today.used)
    });
    Ok(report)
}

/// The budget is spent first and never given back, since a search whose answer is lost may run.
async fn search(
    stack: &Stack,
    writers: &Writers,
    instance: &Instance,
    mut items: Vec<Item>,
    report: &mut Report,
) -> Result<()> {
    let writer = writers.to(instance)?;
    let mut ids: Vec<_> = items.iter().map(|item| item.id).collect();
    if !writers.are_withholding() {
        let identity = instance.identity.clone();
        ids = stack.state.claim_searches(identity, ids, stack.limits.backlog).await?;
        items.retain(|item| ids.contains(&item.id));
    }
    let Some(request) = commands::search_for(instance.service, ids) else { return Ok(()) };
    let command_id = commands::start(instance, writer, &request).await?.command_id;
    report.next.push(Next::on(instance, "command_status", json!({ "command_id": command_id })));
    report.searched.extend(items.into_iter().map(|item| Sourced::new(instance, item)));
    Ok(())
}

impl Report {
    fn cut_short(&self, error: ToolError) -> ToolError {
        let mut sources: Vec<_> = self.searched.iter().map(|item| item.source.as_str()).collect();
        sources.dedup();
        let before = match sources.as_slice() {
            [] => String::new(),
            _ => format!(" Searches had started on {}.", sources.join(", ")),
        };
        let message = format!("{}{before} Nothing more was sent.", error.message);
        ToolError { message, ..error }
    }
}

impl Item {
    fn new(instance: &Instance, names: &Names, wanted: Wanted) -> Self {
        let on = |app| (instance.service == app).then_some(wanted.id);
        Self {
            id: wanted.id,
            title_id: OwnId::new(instance.service, Some(wanted.title_id)),
            episode_id: on(Service::Sonarr),
            album_id: on(Service::Lidarr),
            title: names.get(wanted.title_id),
            part: wanted.part,
            need: wanted.need,
            last_searched: wanted.last_searched.map(|time| instance.zone.local(time)),
        }
    }

    fn line(&self, instance: &Instance) -> String {
        let names = self.title.iter().chain(&self.part).map(|name| text::quoted(name) + " ");
        let upgrade = if self.need == Need::BelowCutoff { ", an upgrade" } else { "" };
        format!("- {}: {}(id {}{upgrade})\n", instance.source, names.collect::<String>(), self.id)
    }
}
