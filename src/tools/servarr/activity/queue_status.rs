//! The queue in four figures.

use arrstack::servarr::GetQueueStatus;

use crate::tools::kit::prelude::*;

pub fn tools(service: Service) -> Vec<Tool> {
    vec![
        Tool::read(service, "queue_status", status)
            .describe(format!(
                "How long {service}'s queue is, and whether anything in it has a warning or an error. \
                 For the downloads themselves use {}.queue.",
                service.key()
            ))
            .also("how many queued count summary overview"),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Status {
    /// A pack counts once for each episode or album.
    queued: i64,
    /// Of those, the ones that belong to no title.
    unmatched: Option<i64>,
    has_warnings: Option<bool>,
    has_errors: Option<bool>,
}

async fn status(instance: Arc<Instance>, _: NoArguments) -> Result<Status> {
    let status = instance.get(GetQueueStatus).await?;
    Ok(Status {
        queued: status.total_count.ok_or_else(|| instance.unreadable("a queue status"))?,
        unmatched: status.unknown_count,
        has_warnings: status.warnings.max(status.unknown_warnings),
        has_errors: status.errors.max(status.unknown_errors),
    })
}
