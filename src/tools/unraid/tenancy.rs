//! Which container a configured service runs in, and what became of it.

use std::collections::HashMap;

use futures_util::future::join_all;
use serde_json::json;

use super::containers::{self, Container};
use super::logs::{self, Line};
use super::{UNRAID, array};
use crate::tools::kit::Tenant;
use crate::tools::kit::prelude::*;

const LAST_LINES: usize = 5;
const LONGEST_LINE: usize = 200;

/// The tenant's container, and whether that is a guess.
fn home<'a>(tenant: &Tenant, all: &'a [Container]) -> Option<(&'a Container, bool)> {
    let called = |name: &str| all.iter().find(|it| it.name().eq_ignore_ascii_case(name));
    if let Some(name) = &tenant.container {
        return called(name).map(|container| (container, false));
    }
    let only =
        |candidates: Vec<&'a Container>| <[_; 1]>::try_from(candidates).ok().map(|[only]| only);
    let alike = || all.iter().filter(|it| it.is_like(tenant.service));
    let at_port =
        || all.iter().filter(|it| tenant.port.is_some_and(|port| it.ports().contains(&port)));
    let is_at_port =
        |it: &&Container| at_port().any(|owner| owner.id == it.id || it.borrows_network_of(owner));
    let guess = match tenant.port {
        // These belong to a proxy, which is not the service's own container.
        Some(80 | 443) => only(alike().collect()),
        // An older API gives no ports for a container that is down.
        _ if at_port().next().is_none() => {
            only(alike().collect()).filter(|it| it.is_down() && it.ports().is_empty())
        }
        _ => only(alike().filter(is_at_port).collect()).or_else(|| only(at_port().collect())),
    };
    called(&tenant.host).or(guess).map(|container| (container, true))
}

/// Each one's source, and whether it is a guess.
pub fn tenants_of<'a>(
    host: &'a Instance,
    container: &Container,
    all: &[Container],
) -> Vec<(&'a str, bool)> {
    let lives_here = |tenant: &'a Tenant| {
        let (_, is_guess) = home(tenant, all).filter(|(home, _)| home.id == container.id)?;
        Some((tenant.source.as_str(), is_guess))
    };
    host.tenants.iter().filter_map(lives_here).collect()
}

/// Such as `"binhex-sonarr" (runs sonarr, at a guess)`.
pub fn with_tenants(host: &Instance, container: &Container, all: &[Container]) -> String {
    let told = |(source, is_guess)| {
        format!(" (runs {source}{})", if is_guess { ", at a guess" } else { "" })
    };
    text::quoted(container.name())
        + &String::from_iter(tenants_of(host, container, all).into_iter().map(told))
}

/// What the host says of a service that does not answer.
#[derive(Clone, Serialize, JsonSchema)]
pub struct Outage {
    /// All of this in a sentence.
    pub finding: String,
    name: Option<String>,
    /// running, paused or exited.
    state: Option<String>,
    status: Option<String>,
    /// It was matched by port or name. The instance's `container` setting would settle it.
    is_guess: bool,
    /// Oldest first.
    last_log_lines: Option<Vec<Line>>,
    #[serde(skip)]
    pub fix: Option<Next>,
}

/// By source. A host that cannot be read has nothing to add.
pub async fn outages<'a>(
    stack: &Stack,
    failures: impl Iterator<Item = (&'a str, &'a ToolError)>,
) -> HashMap<String, Outage> {
    let down = failures.filter(|(_, error)| error.code == Code::UpstreamUnavailable);
    let down: Arc<[String]> = down.map(|(source, _)| source.to_owned()).collect();
    if down.is_empty() {
        return HashMap::new();
    }
    // The call has spent much of its time already, on what is down.
    let stack = Stack { patience: stack.patience / 5, ..stack.clone() };
    let answers = stack.ask(&[UNRAID], |host| on_host(host, Arc::clone(&down))).await;
    let mut found: Vec<_> =
        answers.into_iter().flat_map(|(_, found)| found.unwrap_or_default()).collect();
    // Of two hosts, the one that is certain counts.
    found.sort_by_key(|(_, outage)| !outage.is_guess);
    found.into_iter().collect()
}

async fn on_host(host: Arc<Instance>, down: Arc<[String]>) -> Result<Vec<(String, Outage)>> {
    let tenants = host.tenants.iter().filter(|tenant| down.contains(&tenant.source));
    let all = match containers::read(&host).await {
        Ok(all) => all.data.rows,
        Err(_) if array::state(&host).await? != "started" => {
            let finding =
                format!("The array on {} is not started, so no container runs there.", host.source);
            let outage = without_container(finding, Next::on(&host, "array", json!({})));
            return Ok(tenants
                .map(|it| {
                    (
                        it.source.clone(),
                        Outage { is_guess: it.container.is_none(), ..outage.clone() },
                    )
                })
                .collect());
        }
        Err(error) => return Err(error),
    };
    let told = tenants.map(async |tenant| {
        let outage = match (home(tenant, &all), &tenant.container) {
            (Some((home, is_guess)), _) => of_container(&host, tenant, home, is_guess).await,
            (None, Some(name)) => {
                let finding =
                    format!("{} has no container called {}.", host.source, text::quoted(name));
                Outage {
                    is_guess: true,
                    ..without_container(finding, Next::on(&host, "containers", json!({})))
                }
            }
            (None, None) => return None,
        };
        Some((tenant.source.clone(), outage))
    });
    Ok(join_all(told).await.into_iter().flatten().collect())
}

async fn of_container(
    host: &Instance,
    tenant: &Tenant,
    container: &Container,
    is_guess: bool,
) -> Outage {
    let lines =
        logs::of_container(host, container, LAST_LINES).await.ok().map(|lines| lines.data.rows);
    let shortened =
        |line: Line| Line { message: text::shorten(&line.message, LONGEST_LINE).into(), ..line };
    let is_up = container.state.as_deref().is_none_or(|state| state == "running");
    let start = || {
        Next::on(
            host,
            "container_control",
            json!({ "container": container.name(), "operation": "start" }),
        )
    };
    let finding = format!(
        "{}'s container on {}, {}{}, {}: {}.",
        tenant.source,
        host.source,
        text::quoted(container.name()),
        if is_guess { " (a guess, by its port or name)" } else { "" },
        if is_up { "is running" } else { "is not running" },
        text::quoted(container.status.as_deref().unwrap_or_default()),
    );
    Outage {
        finding,
        name: Some(container.name().to_owned()),
        state: container.state.clone(),
        status: container.status.clone(),
        is_guess,
        last_log_lines: lines
            .and_then(|lines| unless_empty(lines.into_iter().map(shortened).collect())),
        // A port alone is too little to start a stranger's container on.
        fix: (!is_up && !host.is_read_only() && (!is_guess || container.is_like(tenant.service)))
            .then(start),
    }
}

fn without_container(finding: String, look: Next) -> Outage {
    Outage {
        finding,
        name: None,
        state: None,
        status: None,
        is_guess: false,
        last_log_lines: None,
        fix: Some(look),
    }
}
