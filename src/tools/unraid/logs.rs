//! The logs of containers and of the system.

use serde_json::json;

use super::UNRAID;
use super::containers::{self, Container};
use super::fields::{ByName, contains, the_one, whole};
use crate::tools::kit::graphql::Partial;
use crate::tools::kit::prelude::*;

/// The most that Unraid gives of a container's log.
const TAIL: usize = 2000;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(UNRAID, "container_logs", container_logs).also("docker output why crashed").describe(
            "A container's last 2,000 lines of output, newest first, also after it has exited. For the system's logs use unraid.log_read.",
        ),
        Tool::read(UNRAID, "log_files", log_files).also("system logs available").describe(
            "The system's log files, such as syslog. To read one use unraid.log_read.",
        ),
        Tool::read(UNRAID, "log_read", log_read).also("syslog kernel messages tail").describe(
            "The last 2,000 lines of a system log, newest first. unraid.log_files has the names.",
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Lines {
    /// Only lines with this in them
    contains: Option<String>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Clone, Deserialize, Serialize, JsonSchema)]
pub struct Line {
    #[serde(alias = "timestamp")]
    pub at: Option<String>,
    pub message: String,
}

impl Lines {
    fn newest_first(&self, mut lines: Rows<Line>) -> List<Line> {
        lines.rows.retain(|line| contains(&line.message, self.contains.as_deref()));
        lines.rows.reverse();
        self.page.of(lines)
    }
}

const CONTAINER_LOGS: &str = "query ContainerLogs($id: PrefixedID!, $tail: Int) {
    docker { logs(id: $id, tail: $tail) { lines { timestamp message } } }
}";

#[derive(Deserialize, JsonSchema)]
struct OfContainer {
    /// Name or id
    container: String,
    #[serde(flatten)]
    lines: Lines,
}

/// Oldest first.
pub async fn of_container(
    instance: &Instance,
    container: &Container,
    tail: usize,
) -> Result<Partial<Rows<Line>>> {
    instance
        .select(CONTAINER_LOGS, json!({ "id": container.id, "tail": tail }), "/docker/logs/lines")
        .await
}

async fn container_logs(
    instance: Arc<Instance>,
    OfContainer { container, lines }: OfContainer,
) -> Result<Partial<List<Line>>> {
    let all = containers::read(&instance).await?.data.rows;
    let logs = of_container(&instance, containers::find(&all, &container)?, TAIL).await?;
    Ok(logs.map(|logs| lines.newest_first(logs)))
}

const LOG_FILES: &str = "query LogFiles { logFiles { name size modifiedAt } }";
const LOG_FILE: &str = "query LogFile($path: String!, $lines: Int) { logFile(path: $path, lines: $lines) { content } }";

#[derive(Deserialize, Serialize, JsonSchema)]
struct LogFile {
    name: String,
    #[serde(default, deserialize_with = "whole")]
    size: Option<u64>,
    #[serde(alias = "modifiedAt")]
    modified_at: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct OfFile {
    /// Default syslog
    file: Option<String>,
    #[serde(flatten)]
    lines: Lines,
}

async fn log_files(instance: Arc<Instance>, filter: ByName) -> Result<Partial<List<LogFile>>> {
    Ok(instance
        .select_rows(LOG_FILES, "/logFiles")
        .await?
        .map(|all| filter.list(all, |it: &LogFile| &it.name)))
}

async fn log_read(
    instance: Arc<Instance>,
    OfFile { file, lines }: OfFile,
) -> Result<Partial<List<Line>>> {
    let all = instance.select_rows::<LogFile>(LOG_FILES, "/logFiles").await?.data.rows;
    let given = file.as_deref().unwrap_or("syslog").trim_start_matches("/var/log/");
    let file = the_one(all, "file", given, |it| (&it.name, &it.name))?;
    let content = instance
        .select(LOG_FILE, json!({ "path": file.name, "lines": TAIL }), "/logFile/content")
        .await?;
    Ok(content.map(|content: String| {
        let all = content.lines().map(|message| Line { at: None, message: message.to_owned() });
        lines.newest_first(Vec::from_iter(all).into())
    }))
}
