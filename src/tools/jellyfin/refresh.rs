//! `jellyfin.item_refresh`

use arrstack::jellyfin::RefreshItem;
use arrstack::jellyfin::types::MetadataRefreshMode;
use serde_json::json;

use super::item::{is_library, label};
use super::items::Items;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write(Service::Jellyfin, "item_refresh", plan, apply)
            .sometimes_destructive()
            .not_idempotent()
            .open_world()
            .describe(
                "Make Jellyfin read one item's files again and fetch its missing metadata and artwork. \
                 For a whole library use jellyfin.scan_library.",
            )
            .also("wrong poster cover image description fix update rescan"),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Refresh {
    item_id: String,
    /// Discard its metadata, edits included (default false)
    #[serde(default)]
    replace_metadata: bool,
    /// Discard its artwork (default false)
    #[serde(default)]
    replace_images: bool,
}

#[derive(Serialize, JsonSchema)]
struct Queued {
    title: String,
    /// Jellyfin does the work in the background.
    queued: bool,
}

async fn plan(
    instance: Arc<Instance>,
    given: Refresh,
) -> Result<Planned<(Refresh, String), Queued>> {
    let (item_id, item) =
        Items { instance: &instance, user: None }.one(&given.item_id, &[]).await?;
    if is_library(&item) {
        return Err(ToolError::invalid("item_id", "is a library.", "Use jellyfin.scan_library."));
    }
    let (title, target) = (label(&item), Target::new(&json!(item_id)));
    let inside = if item.is_folder == Some(true) { " and everything in it" } else { "" };
    let summary = format!("Refresh {}{inside}", text::quoted(&title));
    let replaced = match (given.replace_metadata, given.replace_images) {
        (false, false) => None,
        (true, false) => Some("metadata"),
        (false, true) => Some("artwork"),
        (true, true) => Some("metadata and artwork"),
    };
    let plan = match replaced {
        None => Plan::write(format!("{summary}, filling in what is missing."), target),
        Some(what) => Plan::destructive(
            format!("{summary}, replacing all {what}. Changes made by hand are lost for good."),
            target,
        ),
    };
    Ok(Planned::Change(plan, (Refresh { item_id, ..given }, title)))
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    (refresh, title): (Refresh, String),
) -> Result<Queued> {
    let refresh = RefreshItem {
        item_id: &refresh.item_id,
        metadata_refresh_mode: Some(MetadataRefreshMode::FullRefresh),
        image_refresh_mode: Some(MetadataRefreshMode::FullRefresh),
        replace_all_metadata: Some(refresh.replace_metadata),
        replace_all_images: Some(refresh.replace_images),
    };
    writer.send(refresh).await?;
    instance.server_items.forget().await;
    Ok(Queued { title, queued: true })
}
