//! `tautulli.users`, and users by id or name.

use arrstack::tautulli::{ListUsers, ListViewers, types};
use serde_json::json;

use super::reply::{WHOLE_TABLE, ask, table};
use crate::tools::kit::prelude::*;
use crate::tools::plex::names::without_address;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Tautulli, "users", users)
            .describe(
                "Plex's users, with how much each has played and when last. For what they played use \
                 tautulli.history.",
            )
            .also("plex accounts people friends shared last seen inactive"),
    ]
}

#[derive(Serialize, JsonSchema)]
pub struct User {
    pub user_id: i64,
    pub name: String,
    #[serde(skip)]
    username: Option<String>,
    is_admin: bool,
    /// Still has access to the server.
    pub is_active: bool,
    /// If false, their plays are not recorded.
    pub keeps_history: bool,
}

impl User {
    fn new(user: types::User) -> Option<Self> {
        let (user_id, username) = (user.user_id?, without_address(user.username));
        let name = without_address(user.friendly_name).or_else(|| username.clone());
        Some(Self {
            user_id,
            name: name.unwrap_or_else(|| format!("user {user_id}")),
            username,
            is_admin: user.is_admin == Some(1),
            is_active: user.is_active != Some(0),
            keeps_history: user.keep_history == Some(1),
        })
    }
}

pub async fn read(instance: &Instance) -> Result<Rows<User>> {
    let users = ask(instance, ListUsers).await?;
    // It always has the user "Local", so no user at all is a query that failed.
    if users.received() == 0 {
        return Err(instance.unreadable("a list of users"));
    }
    instance.readable(users.convert(User::new))
}

/// Tautulli answers for a user that it lacks as for one who has played nothing.
pub async fn id(instance: &Instance, given: &str) -> Result<i64> {
    let (users, given) = (read(instance).await?.rows, given.to_lowercase());
    let is_named = |user: &&User| {
        user.username.iter().chain([&user.name]).any(|name| name.to_lowercase() == given)
    };
    let by_id = users.iter().find(|user| user.user_id.to_string() == given);
    let user = by_id.or_else(|| users.iter().find(is_named)).ok_or_else(|| {
        let choice = |user: &User| json!({ "user_id": user.user_id, "name": user.name });
        let problem = "is no id or name that Tautulli has.";
        ToolError::invalid("user_id", problem, "Choose from the candidates.")
            .choose_from(users.iter().map(choice))
    })?;
    Ok(user.user_id)
}

#[derive(Serialize, JsonSchema)]
struct Row {
    #[serde(flatten)]
    user: User,
    plays: Option<i64>,
    played_seconds: Option<i64>,
    last_played: Option<String>,
}

async fn users(instance: Arc<Instance>, page: Page) -> Result<List<Row>> {
    let totals = ask(&instance, ListViewers { start: None, length: WHOLE_TABLE });
    let (users, totals) = tokio::try_join!(read(&instance), totals)?;
    let totals = table(&instance, totals.draw, totals.data, totals.records_filtered)?.rows.rows;
    Ok(page.of(users.convert(|user| {
        let own = totals.iter().find(|total| total.user_id == Some(user.user_id));
        let own = own.cloned().unwrap_or_default();
        let last_played = epoch(own.last_seen).map(|time| time.to_string());
        Some(Row { user, plays: own.plays, played_seconds: own.duration, last_played })
    })))
}
