//! `issue.report`

use serde_json::json;

use super::thread::{self, About, Category, Kind, Origin, Row, Subject, Thread, storable};
use crate::digest::digest;
use crate::state::threads::{Item, MOST_OPEN, NewThread, Opened};
use crate::tools::kit::prelude::*;
use crate::tools::seerr;
use crate::tools::stack::{Baseline, survey};

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::note("report", report)
            .needs(Scope::Read)
            .not_idempotent()
            .also("thread ticket complain tell owner take up")
            .describe(
                "Open a thread for a problem with the media, such as an episode with no sound: give a \
                 summary. Or take up a stuck download (source and queue_id) or an open Seerr issue \
                 (seerr_issue_id). For a fault in arrstack itself use stack.report_issue.",
            ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Report {
    /// What is wrong, in the person's words
    summary: Option<String>,
    /// Anything more
    #[schemars(length(max = 10_000))]
    message: Option<String>,
    /// The series, film, album or book
    media_title: Option<String>,
    #[schemars(range(min = 0))]
    season: Option<i64>,
    #[schemars(range(min = 1))]
    episode: Option<i64>,
    category: Option<Category>,
    /// The instance to take it up from
    source: Option<String>,
    /// From stack.triage
    queue_id: Option<i64>,
    /// The issue_id from seerr.issues
    seerr_issue_id: Option<i64>,
}

#[derive(Serialize, JsonSchema)]
struct Reported {
    #[serde(flatten)]
    thread: Row,
    /// It had been taken up before, and nothing was added.
    already_reported: bool,
    next: Vec<Next>,
}

async fn report(stack: Arc<Stack>, report: Report) -> Result<Reported> {
    let source = report.source.as_deref();
    let (mut subject, taken_from) = match (report.queue_id, report.seerr_issue_id) {
        (None, None) => (of_a_person(&report)?, None),
        (Some(_), Some(_)) => {
            let hint = "Take each up with a call of its own.";
            return Err(ToolError::invalid("seerr_issue_id", "cannot go with `queue_id`.", hint));
        }
        (Some(id), None) => {
            check_taking_up(&stack, &report)?;
            of_a_download(&stack, source, id).await?
        }
        (None, Some(id)) => {
            check_taking_up(&stack, &report)?;
            of_a_seerr_issue(&stack, source, id).await?
        }
    };
    let about = &mut subject.about;
    about.summary = storable(&stack, report.summary.as_deref().unwrap_or(&about.summary));
    about.title = about.title.as_deref().map(|title| storable(&stack, title));

    let kind = if taken_from.is_some() { Kind::Note } else { Kind::Report };
    let new = NewThread {
        reporter: stack.caller.name.to_string(),
        subject: stack.redactor.scrub_json(json!(subject)).to_string(),
        taken_from,
        first_message: report.message.map(|words| thread::message(&stack, kind, &words)),
    };
    let (stored, already_reported) = match stack.state.open_thread(new, stack.identities()).await? {
        Opened::New(stored) => (stored, false),
        Opened::Already(stored) => (stored, true),
        Opened::TooMany => return Err(too_many()),
    };
    let next = vec![Next::new("issue.get", json!({ "issue_id": stored.id }))];
    Ok(Reported { thread: Thread::new(&stack, stored)?.row, already_reported, next })
}

fn of_a_person(report: &Report) -> Result<Subject> {
    if report.source.is_some() {
        let hint = "Leave it out to report a problem in words.";
        return Err(ToolError::invalid("source", "needs `queue_id` or `seerr_issue_id`.", hint));
    }
    let summary = report.summary.clone().ok_or_else(|| {
        let hint = "Say what is wrong, or take up a `queue_id` or a `seerr_issue_id`.";
        ToolError::invalid("summary", "is required.", hint)
    })?;
    let Report { season, episode, category, .. } = *report;
    let title = report.media_title.clone();
    let about = About { summary, title, season, episode, category, ..About::default() };
    Ok(Subject { about, baseline: None })
}

fn check_taking_up(stack: &Stack, report: &Report) -> Result<()> {
    // The thread might be another's already, and one that this caller may not see.
    if !thread::works_on_threads(stack) {
        return Err(ToolError::new(
            Code::PolicyDenied,
            "Taking up a download or a Seerr issue needs the scope propose.",
            "Report it in words instead, with `summary`.",
        ));
    }
    let given = [
        ("media_title", report.media_title.is_some()),
        ("season", report.season.is_some()),
        ("episode", report.episode.is_some()),
        ("category", report.category.is_some()),
    ];
    match given.into_iter().find(|(_, is_given)| *is_given) {
        Some((name, _)) => {
            Err(ToolError::invalid(name, "comes from what is taken up.", "Leave it out."))
        }
        None => Ok(()),
    }
}

async fn of_a_download(
    stack: &Stack,
    source: Option<&str>,
    queue_id: i64,
) -> Result<(Subject, Option<Item>)> {
    let instance = stack.named_or_only(&Service::DOWNLOADERS, source)?;
    let troubles = survey(stack, Some(&instance.source)).await?.troubles;
    let trouble = troubles
        .iter()
        .find(|it| it.download.queue_ids.contains(&queue_id) && it.case.finding.problem.is_stuck())
        .ok_or_else(|| {
            let message = format!("{} shows no stuck download {queue_id}.", instance.source);
            ToolError::new(Code::NotFound, message, "stack.triage says what is stuck now.")
                .about("queue_id")
        })?;
    let (download, problem) = (&trouble.download, trouble.case.finding.problem);
    let about = About {
        origin: Origin::Download,
        summary: format!("A download is stuck. {}", problem.advice()),
        title: Some(download.name().to_owned()),
        problem: Some(problem),
        queue_id: Some(download.queue_id),
        ..About::default()
    };
    // A release that no client has yet goes by its name.
    let key = download.record.download_id.as_deref().unwrap_or(download.name());
    let item = Item { instance: instance.identity.clone(), key: digest(key), can_recur: true };
    Ok((Subject { about, baseline: Some(Baseline::take(instance, download).await?) }, Some(item)))
}

async fn of_a_seerr_issue(
    stack: &Stack,
    source: Option<&str>,
    id: i64,
) -> Result<(Subject, Option<Item>)> {
    let instance = stack.named_or_only(&[Service::Seerr], source)?;
    let issue = seerr::named_issue(instance, id).await.map_err(|error| match error.code {
        Code::NotFound => error.about("seerr_issue_id"),
        _ => error,
    })?;
    if issue.resolved {
        let hint = "seerr.issues lists the open ones.";
        return Err(ToolError::invalid("seerr_issue_id", "names an issue that is resolved.", hint));
    }
    let about = About {
        origin: Origin::Seerr,
        summary: issue.report().unwrap_or("Reported in Seerr, with no words.").to_owned(),
        title: issue.title.title.map(String::from),
        year: issue.title.year,
        season: issue.season,
        episode: issue.episode,
        category: serde_json::from_value(issue.problem.into()).ok(),
        seerr_issue_id: Some(id),
        seerr_user: issue.reported_by,
        ..About::default()
    };
    // It stays open in Seerr after its thread is closed, until someone resolves it there.
    let item = Item { instance: instance.identity.clone(), key: id.to_string(), can_recur: false };
    Ok((Subject { about, baseline: None }, Some(item)))
}

fn too_many() -> ToolError {
    ToolError::new(
        Code::RateLimited,
        format!("A caller can have {MOST_OPEN} threads that are not closed, and you have."),
        "Add to one of them with issue.reply, or wait until some are closed. issue.list has them.",
    )
}
