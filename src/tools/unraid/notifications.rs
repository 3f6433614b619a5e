//! Unraid's notifications.

use serde_json::json;

use super::fields::{bare_id, contains, lower_case};
use super::{Change, UNRAID};
use crate::tools::kit::graphql::Partial;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(UNRAID, "notifications", list).also("alerts warnings notices unread").describe(
            "Unraid's unread or archived notifications, newest first, from the latest 1,000. To dismiss some use unraid.notification_archive.",
        ),
        Tool::write(UNRAID, "notification_archive", plan, apply).also("dismiss clear mark read alerts").describe(
            "Move notifications to the archive, where they can still be read. unraid.notifications has the ids.",
        ),
    ]
}

const NOTIFICATIONS: &str = "query Notifications($type: NotificationType!) { notifications {
    list(filter: {type: $type, offset: 0, limit: 1000}) { id importance timestamp title subject description }
} }";
const ARCHIVE: &str = "mutation ArchiveNotifications($ids: [PrefixedID!]!) {
    archiveNotifications(ids: $ids) { unread { total } }
}";

#[derive(Deserialize, JsonSchema)]
struct Filter {
    importance: Option<Importance>,
    /// The archive, not the unread ones
    #[serde(default)]
    archived: bool,
    /// Only those with this in their text
    contains: Option<String>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Importance {
    Alert,
    Warning,
    Info,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Notification {
    #[serde(alias = "id")]
    notification_id: String,
    #[serde(default, deserialize_with = "lower_case")]
    importance: Option<String>,
    #[serde(alias = "timestamp")]
    at: Option<String>,
    title: Option<String>,
    subject: Option<String>,
    description: Option<String>,
}

async fn read(instance: &Instance, archived: bool) -> Result<Partial<Rows<Notification>>> {
    let variables = json!({ "type": if archived { "ARCHIVE" } else { "UNREAD" } });
    let Partial { data, missing } =
        instance.select(NOTIFICATIONS, variables, "/notifications/list").await?;
    Ok(Partial { data: instance.readable(data)?, missing })
}

async fn list(instance: Arc<Instance>, filter: Filter) -> Result<Partial<List<Notification>>> {
    Ok(read(&instance, filter.archived).await?.map(|mut all| {
        all.rows.retain(|it| {
            let words = String::from_iter(
                [&it.title, &it.subject, &it.description]
                    .into_iter()
                    .flatten()
                    .map(|it| format!("{it} ")),
            );
            filter.importance.is_none_or(|wanted| json!(wanted) == json!(it.importance))
                && contains(&words, filter.contains.as_deref())
        });
        all.rows.sort_by(|a, b| b.at.cmp(&a.at));
        filter.page.of(all)
    }))
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Which {
    #[schemars(length(min = 1))]
    notification_ids: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Archived {
    /// How many this call moved. The others were in the archive already.
    archived: usize,
}

fn among(all: Vec<Notification>, ids: &[String]) -> Vec<Notification> {
    all.into_iter()
        .filter(|it| ids.iter().any(|id| bare_id(id) == bare_id(&it.notification_id)))
        .collect()
}

async fn plan(
    instance: Arc<Instance>,
    Which { notification_ids: ids }: Which,
) -> Result<Planned<Vec<String>, Archived>> {
    let (unread, archive) = tokio::try_join!(read(&instance, false), read(&instance, true))?;
    let (due, done) = (among(unread.data.rows, &ids), among(archive.data.rows, &ids));
    let is_known = |id: &&String| {
        due.iter().chain(&done).any(|it| bare_id(&it.notification_id) == bare_id(id))
    };
    if let Some(unknown) = ids.iter().find(|id| !is_known(id)) {
        let message = format!("There is no notification {}.", text::quoted(unknown));
        return Err(ToolError::new(Code::NotFound, message, "unraid.notifications has the ids.")
            .about("notification_ids"));
    }
    if due.is_empty() {
        return Ok(Planned::AlreadyDone(Archived { archived: 0 }));
    }
    let subjects: Vec<_> = due
        .iter()
        .take(25)
        .map(|it| text::quoted(it.subject.as_deref().unwrap_or_default()))
        .collect();
    let summary = format!(
        "Archive {}, among them {}.",
        text::counted(due.len(), "notification"),
        subjects.join(", ")
    );
    let ids: Vec<_> = due.into_iter().map(|it| it.notification_id).collect();
    let targets = ids.iter().map(|id| Target::new(&json!(id))).collect();
    Ok(Planned::Change(Plan::many(Tier::Write, summary, targets), ids))
}

async fn apply(instance: Arc<Instance>, writer: Writer, ids: Vec<String>) -> Result<Archived> {
    Change { tier: Tier::Write, mutation: ARCHIVE.into(), variables: json!({ "ids": ids }) }
        .send(&instance, &writer)
        .await?;
    let unread = read(&instance, false).await.map_err(ToolError::unchecked)?;
    if among(unread.data.rows, &ids).is_empty() {
        Ok(Archived { archived: ids.len() })
    } else {
        Err(instance.did_not_comply())
    }
}
