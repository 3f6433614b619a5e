//! How an app is faring: its disks, scheduled tasks, updates and log.

use arrstack::servarr::types::{LogResource, SortDirection};
use arrstack::servarr::{GetLog, ListTasks, ListUpdates};

use super::disks::{self, Disk};
use crate::tools::kit::prelude::*;
use crate::transport::paging::{self, Numbered, Slice};

pub fn tools(service: Service) -> Vec<Tool> {
    let app = service.key();
    let tools = vec![
        Tool::read(service, "disk_space", disk_space)
            .describe(format!(
                "Free and total bytes of each disk that {service} sees. For the library's own \
                 folders use {app}.root_folders."
            ))
            .also("storage drive volume full room left capacity running out"),
        Tool::read(service, "tasks", tasks)
            .describe(format!(
                "{service}'s scheduled tasks, with their last and next runs. For what went wrong \
                 in one use {app}.logs."
            ))
            .also("schedule jobs timer interval when last backup next rss sync"),
        Tool::read(service, "updates", updates)
            .open_world()
            .describe(format!(
                "{service}'s recent versions and their changes, newest first; installs nothing. \
                 For the running version use {app}.system_status."
            ))
            .also("up to date outdated newer version available changelog release notes"),
        Tool::read(service, "logs", logs)
            .describe(format!(
                "{service}'s log, newest first, to find why something failed. For standing \
                 problems use {app}.health."
            ))
            .also("errors warnings exceptions messages crash debug troubleshoot"),
    ];
    under(Topic::System, tools)
}

async fn disk_space(instance: Arc<Instance>, page: Page) -> Result<List<Disk>> {
    Ok(page.of(disks::read(&instance).await?))
}

#[derive(Serialize, JsonSchema)]
struct Task {
    name: String,
    command: Option<String>,
    /// 0 means that it never runs by itself.
    interval_minutes: Option<i64>,
    last_run: Option<String>,
    /// As hh:mm:ss.
    last_duration: Option<String>,
    next_run: Option<String>,
}

async fn tasks(instance: Arc<Instance>, page: Page) -> Result<List<Task>> {
    let time = |text| instant(&text).map(|time| instance.zone.local(time));
    let tasks = instance.list(ListTasks, |task| {
        Some(Task {
            name: task.name?,
            command: task.task_name,
            interval_minutes: task.interval,
            last_run: time(task.last_execution),
            last_duration: task.last_duration,
            next_run: time(task.next_execution).filter(|_| task.interval != Some(0)),
        })
    });
    Ok(page.of(tasks.await?))
}

#[derive(Serialize, JsonSchema)]
struct Update {
    version: String,
    released: Option<String>,
    installed: Option<bool>,
    latest: Option<bool>,
    /// Newer than the running version.
    installable: Option<bool>,
    new: Vec<String>,
    fixed: Vec<String>,
}

async fn updates(instance: Arc<Instance>, page: Page) -> Result<List<Update>> {
    let updates = instance.list(ListUpdates, |update| {
        let changes = update.changes.unwrap_or_default();
        Some(Update {
            version: update.version?,
            released: date(&update.release_date).map(|day| day.to_string()),
            installed: update.installed,
            latest: update.latest,
            installable: update.installable,
            new: changes.new,
            fixed: changes.fixed,
        })
    });
    Ok(page.of(updates.await?))
}

#[derive(Deserialize, JsonSchema)]
struct LogFilter {
    /// This level and worse (default info)
    level: Option<Level>,
    #[serde(flatten)]
    page: Page,
}

// The apps keep debug and trace lines in files only.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Level {
    Info,
    Warn,
    Error,
    Fatal,
}

impl Level {
    fn as_str(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warn => "warn",
            Self::Error => "error",
            Self::Fatal => "fatal",
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Line {
    time: Option<String>,
    level: Option<String>,
    logger: Option<String>,
    message: String,
    /// Without its stack trace.
    exception: Option<String>,
}

async fn logs(instance: Arc<Instance>, filter: LogFilter) -> Result<List<Line>> {
    let LogFilter { level, page } = filter;
    let fetch = |page| log_page(&instance, level.unwrap_or(Level::Info), page);
    Ok(page.at(paging::window(page.offset(), page.limit(), fetch).await?))
}

async fn log_page(instance: &Instance, level: Level, page: Numbered) -> Result<Slice<Line>> {
    let log = instance
        .get(GetLog {
            page: Some(page.number),
            page_size: Some(page.size),
            sort_key: Some("time"),
            sort_direction: Some(SortDirection::Descending),
            level: Some(level.as_str()),
        })
        .await?;
    let line = |line: LogResource| {
        Some(Line {
            time: instant(&line.time).map(|time| instance.zone.local(time)),
            level: line.level,
            logger: line.logger,
            message: line.message?,
            exception: line.exception.and_then(|trace| trace.lines().next().map(String::from)),
        })
    };
    instance.slice(instance.readable(log.records.convert(line))?, log.total_records)
}
