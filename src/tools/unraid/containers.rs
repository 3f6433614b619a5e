//! Docker containers.

use serde_json::json;

use super::fields::{ByNameAndState, bare_id, lower_case, the_one};
use super::{UNRAID, tenancy};
use crate::tools::kit::graphql::Partial;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![Tool::read(UNRAID, "containers", list).also("docker apps running stopped exited crashed").describe(
        "Docker containers with their state, and the service in each. To start one use unraid.container_control.",
    )]
}

/// Docker lists no ports for a container that is down, so they come from its template too.
const CONTAINERS: &str = "query Containers { docker { containers {
    id names image state status autoStart
    hostConfig { networkMode }
    ports { publicPort privatePort }
    templatePorts { publicPort privatePort }
} } }";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Container {
    pub id: String,
    names: Vec<String>,
    pub image: Option<String>,
    #[serde(default, deserialize_with = "lower_case")]
    pub state: Option<String>,
    pub status: Option<String>,
    auto_start: Option<bool>,
    host_config: Option<HostConfig>,
    ports: Option<Vec<Port>>,
    template_ports: Option<Vec<Port>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HostConfig {
    network_mode: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Port {
    public_port: Option<u16>,
    private_port: Option<u16>,
}

impl Container {
    pub fn name(&self) -> &str {
        self.names.first().map_or(&self.id, |name| name.trim_start_matches('/'))
    }

    pub fn is_down(&self) -> bool {
        self.state.as_deref() == Some("exited")
    }

    fn network(&self) -> Option<&str> {
        self.host_config.as_ref()?.network_mode.as_deref()
    }

    /// As behind a VPN. It is then reached at the other's ports.
    pub fn borrows_network_of(&self, other: &Self) -> bool {
        let lender = self.network().and_then(|network| network.strip_prefix("container:"));
        lender.is_some_and(|lender| lender == other.name() || lender == bare_id(&other.id))
    }

    /// Whether its name or its image names the service.
    pub fn is_like(&self, service: Service) -> bool {
        let words =
            format!("{} {}", self.name(), self.image.as_deref().unwrap_or_default()).to_lowercase();
        service.keys().any(|key| words.contains(key))
    }

    /// Those at which it is reached from outside.
    pub fn ports(&self) -> Vec<u16> {
        // On any other network it has the host's ports, or an address of its own.
        let maps_ports = self.network().is_none_or(|mode| {
            mode != "host" && !mode.starts_with("br0") && !mode.starts_with("eth")
        });
        let all = self.ports.iter().chain(&self.template_ports).flatten();
        let mut ports: Vec<_> = all
            .filter_map(|it| if maps_ports { it.public_port } else { it.private_port })
            .collect();
        ports.sort_unstable();
        ports.dedup();
        ports
    }
}

pub async fn read(instance: &Instance) -> Result<Partial<Rows<Container>>> {
    instance.select_rows(CONTAINERS, "/docker/containers").await
}

/// The one that `given` names.
pub fn find<'a>(all: &'a [Container], given: &str) -> Result<&'a Container> {
    the_one(all.iter().collect(), "container", given, |it| (it.name(), &it.id))
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum State {
    Running,
    Paused,
    Exited,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    name: String,
    /// running, paused or exited.
    state: Option<String>,
    /// Docker's words, with the exit code and how long ago.
    status: Option<String>,
    image: Option<String>,
    auto_start: Option<bool>,
    ports: Option<Vec<u16>>,
    /// The configured instances that name it as their container.
    runs: Option<Vec<String>>,
    /// Those that seem to run in it, by their port or host name.
    probably_runs: Option<Vec<String>>,
}

async fn list(
    instance: Arc<Instance>,
    filter: ByNameAndState<State>,
) -> Result<Partial<List<Row>>> {
    Ok(read(&instance).await?.map(|Rows { rows: all, skipped }| {
        let row = |container: &Container| {
            let tenants = tenancy::tenants_of(&instance, container, &all);
            let sources = |is_guess| {
                unless_empty(
                    tenants
                        .iter()
                        .filter(|it| it.1 == is_guess)
                        .map(|it| it.0.to_owned())
                        .collect(),
                )
            };
            Row {
                name: container.name().to_owned(),
                state: container.state.clone(),
                status: container.status.clone(),
                image: container.image.clone(),
                auto_start: container.auto_start,
                ports: unless_empty(container.ports()),
                runs: sources(false),
                probably_runs: sources(true),
            }
        };
        let wanted = all
            .iter()
            .filter(|it| filter.state.is_none_or(|state| json!(state) == json!(it.state)));
        filter.by_name.list(Rows { rows: wanted.map(row).collect(), skipped }, |row| &row.name)
    }))
}
