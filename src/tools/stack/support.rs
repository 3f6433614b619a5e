//! Tools about arrstack itself: what a dry run withheld, and a report of a fault.

use std::env::consts::{ARCH, OS};

use regex_lite::Regex;

use crate::tools::kit::prelude::*;

const WRITES_IN_REPORT: usize = 20;
/// Percent-encoding can make a character nine, and trackers refuse long addresses.
const CHARACTERS_IN_LINK: usize = 800;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::across("dryrun_log", dryrun_log).topic(Topic::System).also("withheld simulated rehearsal").describe(
            "The last 200 writes that dry-run mode withheld, newest first. Not a history of real \
             changes. To report a fault use stack.report_issue.",
        ),
        Tool::across("report_issue", report).topic(Topic::System).also("bug feedback developers").describe(
            "Draft a bug report about this server, without secrets, for the user to submit. Sends \
             nothing. For trouble in the apps use stack.health.",
        ),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Log {
    dry_run_active: bool,
    #[serde(flatten)]
    writes: List<Entry>,
}

#[derive(Serialize, JsonSchema)]
struct Entry {
    at: String,
    source: String,
    tool: String,
    summary: String,
    method: String,
    path: String,
    /// JSON.
    body: Option<String>,
}

async fn dryrun_log(stack: Arc<Stack>, page: Page) -> Result<Log> {
    let writes = page.of(stack.withheld().await?).filter_map(|(at, write)| {
        let crate::state::WithheldWrite { source, tool, summary, method, path, body, .. } = write;
        Some(Entry { at: format!("{at:.0}"), source, tool, summary, method, path, body })
    });
    Ok(Log { dry_run_active: stack.policy.dry_run, writes })
}

#[derive(Deserialize, JsonSchema)]
struct Fault {
    summary: String,
    /// The call, what was expected and what happened
    #[schemars(length(max = 10_000))]
    detail: Option<String>,
    #[serde(default)]
    include_dryrun_log: bool,
}

#[derive(Serialize, JsonSchema)]
struct Report {
    title: String,
    /// Markdown.
    report: String,
    /// Opens the tracker with the report's beginning filled in.
    issue_url: Option<String>,
    submitted: bool,
    hint: &'static str,
}

async fn report(stack: Arc<Stack>, fault: Fault) -> Result<Report> {
    let services: Vec<_> = stack.instances.iter().map(|instance| instance.service.key()).collect();
    let policy = &stack.policy;
    let mut lines = vec![
        format!(
            "arrstack {} on {OS} ({ARCH}), with {}.",
            env!("CARGO_PKG_VERSION"),
            services.join(", ")
        ),
        format!(
            "read_only: {}, disable_destructive: {}, dry_run: {}",
            policy.read_only, policy.disable_destructive, policy.dry_run
        ),
    ];
    lines.extend(fault.detail.map(|detail| format!("\n{detail}")));
    if fault.include_dryrun_log {
        lines.push("\nWithheld writes, newest first:".into());
        let withheld = stack.withheld().await?.into_iter().take(WRITES_IN_REPORT);
        lines.extend(
            withheld
                .map(|(_, write)| format!("- {}: `{} {}`", write.tool, write.method, write.path)),
        );
    }

    // Here and not only on the way out, since the link hides its text behind percent-encoding.
    let in_links = Regex::new(r"://[^\s/]+").map_err(ToolError::internal)?;
    let public = |text: &str| {
        let text = in_links.replace_all(&stack.redactor.scrub(text), "://[host]").into_owned();
        // A name without a dot is a container's, and says nothing about its owner.
        let hosts = stack
            .instances
            .iter()
            .map(|instance| &instance.host)
            .filter(|host| host.contains(['.', ':']));
        hosts.fold(text, |text, host| text.replace(host, "[host]"))
    };
    let (title, report) = (public(&fault.summary), public(&lines.join("\n")));
    let issue_url = stack.issue_tracker_url.clone().map(|mut url| {
        let (title, body) =
            (text::shorten(&title, 100), text::shorten(&report, CHARACTERS_IN_LINK));
        url.query_pairs_mut().append_pair("title", &title).append_pair("body", &body);
        url.into()
    });
    let hint = "Nothing was sent. Show the report to the user, who can check it and submit it.";
    Ok(Report { title, report, issue_url, submitted: false, hint })
}
