//! Who may ask for what, and whose requests need no approval.

use arrstack::seerr::{ListUsers, types};
use serde_json::json;

use super::title::MediaKind;
use super::wishes::{PAGE_SIZE, slice};
use crate::tools::kit::prelude::*;
use crate::transport::paging;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Seerr, "users", users)
            .topic(Topic::System)
            .also("overseerr jellyseerr requesters permissions auto approve allowed")
            .describe(
                "Seerr's accounts: what each may request, and what needs no approval. For what they \
                 asked for use seerr.requests.",
            ),
    ]
}

// Bits of a user's `permissions`.
const ADMIN: i64 = 1 << 1;
const MANAGE_REQUESTS: i64 = 1 << 4;

/// One of the four things that Seerr has permissions for.
#[derive(Clone, Copy)]
pub struct Class {
    pub kind: MediaKind,
    pub is_4k: bool,
}

impl Class {
    const ALL: [Self; 4] = [
        Self { kind: MediaKind::Movie, is_4k: false },
        Self { kind: MediaKind::Series, is_4k: false },
        Self { kind: MediaKind::Movie, is_4k: true },
        Self { kind: MediaKind::Series, is_4k: true },
    ];

    /// Its name, the bits of which one lets a user ask for it, and those that approve it at once.
    /// Of each pair the first is for both kinds.
    fn rules(self) -> (&'static str, [u8; 2], [u8; 2]) {
        match (self.kind, self.is_4k) {
            (MediaKind::Movie, false) => ("movies", [5, 18], [7, 8]),
            (MediaKind::Series, false) => ("series", [5, 19], [7, 9]),
            (MediaKind::Movie, true) => ("4K movies", [10, 11], [15, 16]),
            (MediaKind::Series, true) => ("4K series", [10, 12], [15, 17]),
        }
    }

    pub fn name(self) -> &'static str {
        self.rules().0
    }
}

pub struct User {
    pub id: i64,
    pub name: String,
    permissions: i64,
    request_count: Option<i64>,
}

impl User {
    fn new(user: types::User) -> Option<Self> {
        let (name, request_count) = (name_of(&user)?, user.request_count);
        Some(Self { id: user.id?, name, permissions: user.permissions?, request_count })
    }

    fn has_any(&self, bits: [u8; 2]) -> bool {
        self.permissions & bits.into_iter().fold(ADMIN, |mask, bit| mask | (1 << bit)) != 0
    }

    pub fn may_request(&self, class: Class) -> bool {
        self.has_any(class.rules().1)
    }

    pub fn needs_no_approval(&self, class: Class) -> bool {
        self.has_any(class.rules().2) || self.permissions & MANAGE_REQUESTS != 0
    }
}

/// Seerr shows the e-mail address of someone who has no name, and a name can be one too.
pub fn name_of(user: &types::User) -> Option<String> {
    let name = present(user.display_name.clone()).filter(|name| !name.contains('@'));
    name.or_else(|| Some(format!("user {}", user.id?)))
}

async fn all(instance: &Instance) -> Result<Rows<User>> {
    let users = paging::all(
        PAGE_SIZE,
        |user: &User| user.id,
        |page| async move {
            let list = ListUsers { skip: Some(page.first_row()), take: Some(page.size) };
            let found = instance.get(list).await?;
            slice(instance, found.results.convert(User::new), found.page_info)
        },
    );
    instance.readable(users.await?)
}

/// The one with this id or name.
pub async fn named(instance: &Instance, given: &str) -> Result<User> {
    let (mut users, given) = (all(instance).await?.rows, given.trim().to_lowercase());
    let is_id = users.iter().any(|user| user.id.to_string() == given);
    let is_meant = |user: &mut User| {
        given == if is_id { user.id.to_string() } else { user.name.to_lowercase() }
    };
    let mut meant: Vec<_> = users.extract_if(.., is_meant).collect();
    let (code, message, choices) = match meant.pop() {
        Some(only) if meant.is_empty() => return Ok(only),
        Some(last) => {
            meant.push(last);
            (Code::Ambiguous, "Several of Seerr's users have that name.", meant)
        }
        None => (Code::NotFound, "Seerr has no such user.", users),
    };
    Err(ToolError::new(code, message, "Give the user_id of one of the candidates.")
        .about("user_id")
        .choose_from(choices.iter().map(|user| json!({ "user_id": user.id, "name": user.name }))))
}

#[derive(Serialize, JsonSchema)]
struct Row {
    user_id: i64,
    name: String,
    is_admin: bool,
    may_request: Vec<&'static str>,
    /// What goes to Sonarr or Radarr with nobody's approval.
    auto_approved: Vec<&'static str>,
    requests: Option<i64>,
}

async fn users(instance: Arc<Instance>, page: Page) -> Result<List<Row>> {
    Ok(page.of(all(&instance).await?.convert(|user| {
        let allowed = || Class::ALL.into_iter().filter(|class| user.may_request(*class));
        let at_once = allowed().filter(|class| user.needs_no_approval(*class));
        Some(Row {
            user_id: user.id,
            is_admin: user.permissions & ADMIN != 0,
            may_request: allowed().map(Class::name).collect(),
            auto_approved: at_once.map(Class::name).collect(),
            requests: user.request_count,
            name: user.name,
        })
    })))
}
