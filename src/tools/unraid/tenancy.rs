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
    let is_alike =
        |it: &&Container| tenant.service.keys().any(|key| it.name().to_lowercase().contains(key));
    let only =
        |candidates: Vec<&'a Container>| <[_; 1]>::try_from(candidates).ok().map(|[only]| only);
    let at_port: Vec<_> = all
        .iter()
        .filter(|it| tenant.port.is_some_and(|port| it.ports().contains(&port)))
        .collect();
    // An older API gives no ports for a container that is down.
    let portless = || all.iter().filter(|it| it.is_down() && it.ports().is_empty());
    // 80 and 443 belong to a proxy, which is not the service's own container.
    let by_port = || match tenant.port {
        Some(80 | 443) => only(all.iter().filter(is_alike).collect()),
        _ if at_port.is_empty() => only(portless().filter(is_alike).collect()),
        _ => only(at_port.clone())
            .or_else(|| only(at_port.iter().copied().filter(is_alike).collect())),
    };
    called(&tenant.host).or_else(by_port).map(|container| (container, true))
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
            return Ok(tenants
                .map(|tenant| (tenant.source.clone(), without_array(&host, tenant)))
                .collect());
        }
        Err(error) => return Err(error),
    };
    let homes = tenants.filter_map(|tenant| Some((tenant, home(tenant, &all)?)));
    let told = homes.map(async |(tenant, (home, is_guess))| {
        (tenant.source.clone(), of_container(&host, tenant, home, is_guess).await)
    });
    Ok(join_all(told).await)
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
        fix: (!is_up && !host.is_read_only()).then(start),
    }
}

fn without_array(host: &Instance, tenant: &Tenant) -> Outage {
    Outage {
        finding: format!(
            "The array on {} is not started, so no container runs there.",
            host.source
        ),
        name: tenant.container.clone(),
        state: None,
        status: None,
        is_guess: tenant.container.is_none(),
        last_log_lines: None,
        fix: Some(Next::on(host, "array", json!({}))),
    }
}
