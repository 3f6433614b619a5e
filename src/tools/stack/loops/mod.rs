//! `stack.download_loops`

mod reading;

use std::cmp::Reverse;
use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use self::reading::Coverage;
use super::answers::{self, Sourced, Unavailable};
use super::names::Names;
use crate::media::loops::{self, Attempt, Cause, Loop, Outcome};
use crate::tools::kit::prelude::*;
use crate::tools::library::OwnId;

const DEFAULT_DAYS: u16 = 30;
const DEFAULT_FEWEST_GRABS: u16 = 3;
const MOST_SHOWN_GRABS: usize = 5;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::across("download_loops", download_loops)
            .topic(Topic::Downloads)
            .also("loop keeps downloading same over and over again repeatedly redownload regrab endless duplicate")
            .describe(
                "Titles that are grabbed again and again without getting any better, each with its \
                 cause, such as a score at grab time that the import does not reach. For what is \
                 downloading now use stack.queue_status_all.",
            ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Request {
    /// Only this instance, such as radarr or radarr/4k
    source: Option<String>,
    /// How much history to read (default 30)
    #[schemars(range(min = 1, max = 3660))]
    days_back: Option<u16>,
    /// How many fruitless grabs make a loop (default 3)
    #[schemars(range(min = 2, max = 1000))]
    min_grabs: Option<u16>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Loops {
    #[serde(flatten)]
    list: List<Sourced<Row>>,
    /// How much of each instance's history was read.
    sources: Vec<Sourced<Coverage>>,
    /// These may have loops too.
    unavailable: Unavailable,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    #[serde(flatten)]
    id: OwnId,
    title: Option<String>,
    episode_ids: Option<Vec<i64>>,
    album_ids: Option<Vec<i64>>,
    grabs: usize,
    /// How many different releases those were of.
    releases: usize,
    first_grab: Option<String>,
    cause: Cause,
    /// False if the queue could not be read, which may have told of another cause.
    certain: bool,
    hint: &'static str,
    /// The latest grabs, newest first.
    evidence: Vec<Grab>,
    next: Vec<Next>,
}

#[derive(Serialize, JsonSchema)]
struct Grab {
    date: String,
    release: String,
    indexer: Option<String>,
    /// imported, import_incomplete, failed, ignored, downloading, stuck or unknown.
    outcome: &'static str,
    /// The app's words on why it failed or is stuck.
    reason: Option<String>,
    /// Why the imported file has gone since.
    file_deleted: Option<String>,
    score_at_grab: Option<i64>,
    score_at_import: Option<i64>,
}

async fn download_loops(stack: Arc<Stack>, request: Request) -> Result<Loops> {
    let days = request.days_back.unwrap_or(DEFAULT_DAYS);
    let now = Timestamp::from_second(Timestamp::now().as_second()).map_err(ToolError::internal)?;
    let since = now - SignedDuration::from_hours(24 * i64::from(days));
    let fewest = request.min_grabs.unwrap_or(DEFAULT_FEWEST_GRABS).into();
    let question = |instance| of_instance(instance, since, fewest);
    let found = stack
        .ask_some(&Service::DOWNLOADERS_BUT_CHAPTARR, request.source.as_deref(), question)
        .await?;
    let (answered, unavailable) = answers::split(found)?;

    let (mut rows, mut sources) = (Vec::new(), Vec::new());
    for (instance, (found, coverage)) in answered {
        rows.extend(found.into_iter().map(|row| Sourced::new(instance, row)));
        sources.push(Sourced::new(instance, coverage));
    }
    rows.sort_by_key(|sourced| Reverse(sourced.row.grabs));
    let list = request.page.of(rows).or_else("None in what was read. days_back reads further.");
    Ok(Loops { list, sources, unavailable })
}

async fn of_instance(
    instance: Arc<Instance>,
    since: Timestamp,
    fewest: usize,
) -> Result<(Vec<Row>, Coverage)> {
    let (records, coverage) = reading::history(&instance, since).await?;
    let queue = reading::queued(&instance).await.ok();
    let found = loops::find(records, queue.as_deref().unwrap_or_default(), fewest);
    if found.is_empty() {
        return Ok((Vec::new(), coverage));
    }
    let names = Names::of(&instance).await;
    let rows = found.into_iter().map(|found| Row::new(&instance, &names, found, queue.is_some()));
    Ok((rows.collect(), coverage))
}

impl Row {
    fn new(instance: &Instance, names: &Names, found: Loop, certain: bool) -> Self {
        let Loop { title_id, part_ids, cause, attempts } = found;
        let parts_on = |app| unless_empty(part_ids.clone()).filter(|_| instance.service == app);
        let latest = attempts.iter().rev().take(MOST_SHOWN_GRABS);
        Self {
            id: OwnId::new(instance.service, Some(title_id)),
            title: names.get(title_id),
            episode_ids: parts_on(Service::Sonarr),
            album_ids: parts_on(Service::Lidarr),
            grabs: attempts.len(),
            releases: attempts.iter().map(|it| &it.release).collect::<HashSet<_>>().len(),
            first_grab: attempts.first().map(|first| instance.zone.local(first.at)),
            cause,
            certain,
            hint: cause.advice(),
            evidence: latest.map(|attempt| Grab::new(instance, attempt)).collect(),
            next: next(instance, title_id, cause),
        }
    }
}

/// The reads that lead to the fix.
fn next(instance: &Instance, title_id: i64, cause: Cause) -> Vec<Next> {
    let own = |verb| Next::on(instance, verb, json!({}));
    let id = json!({ format!("{}_id", instance.service.key()): title_id });
    let of_title = |verb| Next::on(instance, verb, id.clone());
    let mut next = match cause {
        Cause::ScoreDropsAtImport => vec![own("custom_formats"), own("naming_config")],
        Cause::NoImprovement => vec![of_title("files"), own("quality_profiles")],
        Cause::DownloadsFail | Cause::MarkedAsFailed => vec![of_title("blocklist"), own("health")],
        Cause::FileVanishes => vec![own("root_folders"), of_title("files")],
        Cause::FileDeleted | Cause::ImportIncomplete => vec![of_title("files")],
        Cause::NeverImported => vec![own("download_clients"), own("logs")],
        Cause::Stuck | Cause::Unknown => vec![own("queue")],
    };
    next.push(of_title("history"));
    next
}

impl Grab {
    fn new(instance: &Instance, attempt: &Attempt) -> Self {
        let (outcome, reason, file_deleted) = match &attempt.outcome {
            Outcome::Imported { deleted, .. } => ("imported", None, deleted.clone()),
            Outcome::ImportIncomplete => ("import_incomplete", None, None),
            Outcome::Failed { message } => ("failed", message.clone(), None),
            Outcome::Ignored => ("ignored", None, None),
            Outcome::Downloading => ("downloading", None, None),
            Outcome::Stuck(finding) => ("stuck", finding.reasons.first().cloned(), None),
            Outcome::Unknown => ("unknown", None, None),
        };
        Self {
            date: instance.zone.local(attempt.at),
            release: attempt.release.clone(),
            indexer: attempt.indexer.clone(),
            outcome,
            reason,
            file_deleted,
            score_at_grab: attempt.score_at_grab,
            score_at_import: attempt.score_at_import(),
        }
    }
}
