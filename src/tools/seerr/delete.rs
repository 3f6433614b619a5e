//! `seerr.request_delete`

use super::requests::Row;
use super::selection::{self, Chosen, Ids};
use super::{delete_request, wishes};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write(Service::Seerr, "request_delete", plan, apply)
            .destructive()
            .also("overseerr jellyseerr withdraw retract")
            .describe(
                "Delete requests from Seerr, for good. Downloads and files stay. To say no to one use \
                 seerr.request_decline.",
            ),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Deleted {
    /// As they were.
    deleted: Vec<Row>,
    /// Seerr no longer has any of them.
    verified: bool,
}

async fn plan(instance: Arc<Instance>, ids: Ids) -> Result<Planned<Vec<Chosen>, Deleted>> {
    let chosen = ids.read(&instance).await?;
    let consequence = "No file is touched, and what was sent to Radarr or Sonarr stays there.";
    Ok(Planned::Change(selection::plan(Tier::Destructive, "Delete", consequence, &chosen), chosen))
}

async fn apply(instance: Arc<Instance>, writer: Writer, chosen: Vec<Chosen>) -> Result<Deleted> {
    let (mut done, mut deleted, mut verified) = (Vec::new(), Vec::new(), true);
    for Chosen { wish, title } in chosen {
        let id = wish.request_id;
        delete_request(&writer, id).await.map_err(|error| selection::after(&done, error))?;
        done.push(id);
        // Seerr reports any failure to delete as "not found".
        verified &= matches!(wishes::by_id(&instance, id).await, Ok(None));
        deleted.push(Row::new(wish, title));
    }
    Ok(Deleted { deleted, verified })
}
