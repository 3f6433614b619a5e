//! Where one user left off.

use arrstack::jellyfin::types::{BaseItemKind, MediaType};
use arrstack::jellyfin::{ListNextUp, ListResumable};

use super::item::{row, seconds};
use super::items::{FIELDS, Items, window};
use super::names;
use crate::tools::kit::prelude::*;
use crate::tools::media_server::Item;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Jellyfin, "continue_watching", resumable)
            .describe(
                "Movies and episodes that a user began and has not finished, latest first. For the \
                 episode after a finished one use jellyfin.next_up.",
            )
            .also("resume left off halfway in progress partly watched unfinished"),
        Tool::read(Service::Jellyfin, "next_up", next_up)
            .describe(
                "The next episode of each series that a user is watching. For what was left \
                 part-way use jellyfin.continue_watching.",
            )
            .also("which episode am I on up to watch next shows on deck"),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Whose {
    /// Id or name (default the configured or only user)
    user_id: Option<String>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Begun {
    #[serde(flatten)]
    item: Item,
    position_seconds: Option<i64>,
}

async fn resumable(instance: Arc<Instance>, whose: Whose) -> Result<List<Begun>> {
    let user = names::viewer(&instance, whose.user_id).await?;
    let (start_index, limit) = window(whose.page);
    let list = ListResumable {
        user_id: Some(&user),
        media_types: Some(&vec![MediaType::Video]),
        fields: Some(&FIELDS.to_vec()),
        enable_images: Some(false),
        start_index,
        limit,
    };
    let items = Items { instance: &instance, user: Some(&user) };
    let found = items.query(list, |item| {
        let position = item.user_data.as_ref().and_then(|state| state.playback_position_ticks);
        Some(Begun { item: row(item)?, position_seconds: seconds(position) })
    });
    Ok(whose.page.at(found.await?))
}

#[derive(Deserialize, JsonSchema)]
struct Next {
    /// Only this series
    item_id: Option<String>,
    #[serde(flatten)]
    whose: Whose,
}

async fn next_up(instance: Arc<Instance>, Next { item_id, whose }: Next) -> Result<List<Item>> {
    let user = names::viewer(&instance, whose.user_id).await?;
    let items = Items { instance: &instance, user: Some(&user) };
    let series = match item_id {
        Some(given) => Some(series_id(&items, &given).await?),
        None => None,
    };
    let (start_index, limit) = window(whose.page);
    let list = ListNextUp {
        user_id: Some(&user),
        series_id: series.as_deref(),
        fields: Some(&FIELDS.to_vec()),
        enable_images: Some(false),
        start_index,
        limit,
    };
    Ok(whose.page.at(items.query(list, row).await?))
}

/// Jellyfin ignores an id that is no series', and lists them all.
async fn series_id(items: &Items<'_>, given: &str) -> Result<String> {
    let (id, item) = items.one(given, &[]).await?;
    let own = (item.type_ == Some(BaseItemKind::Series)).then_some(id);
    own.or(item.series_id).ok_or_else(|| {
        ToolError::invalid("item_id", "is not a series.", "Leave it out for every series.")
    })
}
