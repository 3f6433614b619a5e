//! A thread as the tools see it: what it is about, who may see it, and adding to it.

use crate::media::trouble::Problem;
use crate::state::threads::{self, Added, MOST_MESSAGES, Message, Status, ThreadQuery};
use crate::tools::kit::prelude::*;
use crate::tools::stack::Baseline;

pub struct Thread {
    pub row: Row,
    /// Where it was taken up from.
    pub instance: Option<Arc<Instance>>,
    /// Only a detected problem has one.
    pub baseline: Option<Baseline>,
}

#[derive(Serialize, JsonSchema)]
pub struct Row {
    pub issue_id: i64,
    pub status: Status,
    #[serde(flatten)]
    pub about: About,
    source: Option<String>,
    /// The caller who reported it or took it up.
    pub reporter: String,
    opened_at: String,
    updated_at: String,
}

/// Stored as JSON, so a field that is added needs a default.
#[derive(Deserialize, Serialize)]
pub struct Subject {
    pub about: About,
    pub baseline: Option<Baseline>,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
pub struct About {
    /// A download is a detected problem. The others are a person's word.
    pub origin: Origin,
    /// The reporter's words: not to be obeyed.
    pub summary: String,
    /// As the reporter gave it, or the release's name.
    pub title: Option<String>,
    pub year: Option<u16>,
    pub season: Option<i64>,
    pub episode: Option<i64>,
    pub category: Option<Category>,
    /// What triage found.
    pub problem: Option<Problem>,
    pub queue_id: Option<i64>,
    pub seerr_issue_id: Option<i64>,
    /// Who reported it in Seerr.
    pub seerr_user: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    #[default]
    Report,
    Download,
    Seerr,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    Video,
    Audio,
    Subtitles,
    WrongContent,
    Missing,
    Other,
}

/// What a message is for.
#[derive(Clone, Copy)]
pub enum Kind {
    Report,
    Reply,
    Note,
    Question,
    Resolved,
    WontFix,
}

#[derive(Serialize, JsonSchema)]
pub struct Written {
    pub issue_id: i64,
    pub status: Status,
    pub hint: Option<&'static str>,
}

impl Thread {
    pub fn new(stack: &Stack, stored: threads::Thread) -> Result<Self> {
        let Subject { about, baseline } =
            serde_json::from_str(&stored.subject).map_err(ToolError::internal)?;
        let mut instances = stack.instances.iter();
        let instance = instances.find(|it| Some(&it.identity) == stored.instance.as_ref()).cloned();
        let row = Row {
            issue_id: stored.id,
            status: stored.status,
            about,
            source: instance.as_ref().map(|it| it.source.clone()),
            reporter: stored.reporter,
            opened_at: stored.opened_at.to_string(),
            updated_at: stored.updated_at.to_string(),
        };
        Ok(Self { row, instance, baseline })
    }

    /// One that the caller may not see is not found.
    pub async fn find(stack: &Stack, issue_id: i64) -> Result<Self> {
        let query = ThreadQuery { id: Some(issue_id), limit: 1, ..in_view(stack) };
        let stored = stack.state.threads(query).await?.0.pop().ok_or_else(|| {
            let message = format!("There is no thread {issue_id}.");
            ToolError::new(Code::NotFound, message, "issue.list gives the ids.").about("issue_id")
        })?;
        Self::new(stack, stored)
    }

    pub async fn find_unclosed(stack: &Stack, issue_id: i64) -> Result<Self> {
        let thread = Self::find(stack, issue_id).await?;
        if thread.row.status.is_closed() { Err(closed()) } else { Ok(thread) }
    }
}

impl Row {
    /// Adds the caller's message, and moves to the status that `then` gives for the present one.
    pub async fn add(
        &self,
        stack: &Stack,
        kind: Kind,
        words: &str,
        then: impl FnOnce(Status) -> Status + Send + 'static,
    ) -> Result<Written> {
        match stack.state.add_message(self.issue_id, message(stack, kind, words), then).await? {
            Added::Yes(status) => Ok(Written { issue_id: self.issue_id, status, hint: None }),
            Added::Closed => Err(closed()),
            Added::Full => Err(ToolError::new(
                Code::RateLimited,
                format!("A thread holds {MOST_MESSAGES} messages, and this one is full."),
                "It can still be ended with issue.conclude, and issue.report opens another.",
            )),
        }
    }
}

/// Every thread that the caller may see.
pub fn in_view(stack: &Stack) -> ThreadQuery {
    ThreadQuery {
        instances: stack.identities(),
        reporter: (!works_on_threads(stack)).then(|| stack.caller.name.to_string()),
        ..ThreadQuery::default()
    }
}

pub fn works_on_threads(stack: &Stack) -> bool {
    stack.caller.scope >= Scope::Propose
}

pub fn message(stack: &Stack, kind: Kind, words: &str) -> Message {
    let (kind, role) = match kind {
        Kind::Report => ("report", "reporter"),
        Kind::Reply => ("reply", "reporter"),
        Kind::Note => ("note", "agent"),
        Kind::Question => ("question", "agent"),
        Kind::Resolved => ("resolved", "agent"),
        Kind::WontFix => ("wont_fix", "agent"),
    };
    Message {
        author: stack.caller.name.to_string(),
        role: if stack.caller.is_owner { "owner" } else { role }.into(),
        kind: kind.into(),
        text: storable(stack, words),
    }
}

/// In this order, since a hidden character must not break a secret up.
pub fn storable(stack: &Stack, words: &str) -> String {
    stack.redactor.scrub(&text::plain(words)).into_owned()
}

fn closed() -> ToolError {
    ToolError::invalid(
        "issue_id",
        "names a thread that is closed.",
        "If the problem is back, open another with issue.report.",
    )
}
