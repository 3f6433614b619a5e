//! Seerr itself: its version, its backlog and its problems.

use arrstack::seerr::{CountRequests, ListRequests};

use crate::tools::kit::prelude::*;
use crate::tools::servarr::system::Check;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Seerr, "system_status", status)
            .topic(Topic::System)
            .also("overseerr jellyseerr version running count")
            .describe(
                "The version of Seerr, Overseerr or Jellyseerr, and how many requests it has; proves \
                 the key. For the requests use seerr.requests.",
            ),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Status {
    version: Option<String>,
    /// Those that were requested or found in the media server.
    titles: Option<i64>,
    requests: Option<i64>,
    pending_requests: Option<i64>,
    approved_requests: Option<i64>,
    declined_requests: Option<i64>,
}

async fn status(instance: Arc<Instance>, _: NoArguments) -> Result<Status> {
    let about = instance.seerr_status().await?;
    let counts = instance.get(CountRequests).await?;
    Ok(Status {
        version: about.version,
        titles: about.total_media_items,
        requests: about.total_requests,
        pending_requests: counts.pending,
        approved_requests: counts.approved,
        declined_requests: counts.declined,
    })
}

/// For `stack.health`. Seerr has no checks, but its list of requests names the apps that it cannot
/// reach.
pub async fn health(instance: &Instance) -> Result<Rows<Check>> {
    let failed = ListRequests { filter: Some("failed"), take: Some(1), ..ListRequests::default() };
    let failed = instance.get(failed).await?;
    let warning = |check: &str, message| Check::warning(Some(check.to_owned()), message);

    let silent = failed.service_errors.unwrap_or_default();
    let apps = [(Service::Radarr, silent.radarr), (Service::Sonarr, silent.sonarr)];
    let mut checks = Vec::new();
    for (app, servers) in apps {
        checks.extend(servers.into_iter().map(|server| {
            let name = text::quoted(&server.name.unwrap_or_default());
            warning("ServiceUnreachable", format!("It cannot reach its {app} server {name}."))
        }));
    }
    let count = failed.page_info.and_then(|info| info.results?.try_into().ok());
    if let count @ 1.. = count.unwrap_or(failed.results.received()) {
        let message = format!("{} could not be sent on.", text::counted(count, "approved request"));
        checks.push(warning("FailedRequests", message));
    }
    Ok(checks.into())
}
