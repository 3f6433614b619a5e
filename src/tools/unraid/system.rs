//! The machine: what it is, how busy, its services, its network and its plugins.

use serde_json::{Value, json};

use super::UNRAID;
use super::fields::{ByName, percentage, whole};
use crate::tools::kit::graphql::Partial;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(UNRAID, "system_status", status).also("version uptime hostname kernel nas").describe(
            "Unraid's version, name, processor and uptime; proves the key. For problems use stack.health.",
        ),
        Tool::read(UNRAID, "metrics", metrics).also("cpu ram memory load busy usage traffic").describe(
            "How busy the server is now: processor, memory and network traffic. For disk space use unraid.array.",
        ),
        Tool::read(UNRAID, "services", services).also("daemons online").describe(
            "Unraid's own services, such as its API, and whether each is online. For apps use unraid.containers.",
        ),
        Tool::read(UNRAID, "network", network).also("ip address interfaces ethernet link gateway").describe(
            "The server's network interfaces, with their addresses and link speeds. For traffic use unraid.metrics.",
        ),
        Tool::read(UNRAID, "plugins", plugins).also("installed addons extensions").describe(
            "The plugins that are installed in Unraid, and in its API. For apps use unraid.containers.",
        ),
    ]
}

const STATUS: &str = "query Status { info {
    os { hostname uptime } cpu { brand cores threads } versions { core { unraid api kernel } }
} }";

#[derive(Serialize, JsonSchema)]
struct Status {
    hostname: Option<String>,
    version: Option<String>,
    api_version: Option<String>,
    kernel: Option<String>,
    start_time: Option<String>,
    uptime_seconds: Option<i64>,
    cpu: Option<String>,
    cores: Option<u64>,
    threads: Option<u64>,
}

async fn status(instance: Arc<Instance>, _: NoArguments) -> Result<Partial<Status>> {
    Ok(instance.select(STATUS, json!({}), "/info").await?.map(|info: Value| {
        let text = |pointer| info.pointer(pointer).and_then(Value::as_str).map(String::from);
        let count = |pointer| info.pointer(pointer).and_then(Value::as_u64);
        // What it calls the uptime is the time of the boot.
        let started = instant(&text("/os/uptime"));
        Status {
            hostname: text("/os/hostname"),
            version: text("/versions/core/unraid"),
            api_version: text("/versions/core/api"),
            kernel: text("/versions/core/kernel"),
            start_time: started.map(|it| it.to_string()),
            uptime_seconds: started.map(|it| jiff::Timestamp::now().duration_since(it).as_secs()),
            cpu: text("/cpu/brand"),
            cores: count("/cpu/cores"),
            threads: count("/cpu/threads"),
        }
    }))
}

/// Not `temperature`, whose sensors can wake disks.
const METRICS: &str = "query Metrics { metrics {
    cpu { percentTotal }
    memory { total available percentTotal swapTotal swapUsed }
    network { name rxSec txSec }
} }";

#[derive(Deserialize, Serialize, JsonSchema)]
struct Metrics {
    cpu: Option<Cpu>,
    memory: Option<Memory>,
    network: Option<Vec<Traffic>>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Cpu {
    #[serde(default, alias = "percentTotal", deserialize_with = "percentage")]
    used_pct: Option<f64>,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct Memory {
    #[serde(deserialize_with = "whole")]
    total: Option<u64>,
    #[serde(deserialize_with = "whole")]
    available: Option<u64>,
    #[serde(alias = "percentTotal", deserialize_with = "percentage")]
    used_pct: Option<f64>,
    #[serde(alias = "swapTotal", deserialize_with = "whole")]
    swap_total: Option<u64>,
    #[serde(alias = "swapUsed", deserialize_with = "whole")]
    swap_used: Option<u64>,
}

#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
struct Traffic {
    name: String,
    #[serde(alias = "rxSec", deserialize_with = "whole")]
    received_bytes_per_second: Option<u64>,
    #[serde(alias = "txSec", deserialize_with = "whole")]
    sent_bytes_per_second: Option<u64>,
}

async fn metrics(instance: Arc<Instance>, _: NoArguments) -> Result<Partial<Metrics>> {
    instance.select(METRICS, json!({}), "/metrics").await
}

const SERVICES: &str = "query Services { services { name online version } }";

#[derive(Deserialize, Serialize, JsonSchema)]
struct Daemon {
    name: String,
    online: Option<bool>,
    version: Option<String>,
}

async fn services(instance: Arc<Instance>, filter: ByName) -> Result<Partial<List<Daemon>>> {
    Ok(instance
        .select_rows(SERVICES, "/services")
        .await?
        .map(|all| filter.list(all, |it: &Daemon| &it.name)))
}

const NETWORK: &str = "query Network { info { networkInterfaces {
    name operstate speed mtu ipAddress gateway ipv6Address useDhcp
} } }";

#[derive(Deserialize, Serialize, JsonSchema)]
struct Interface {
    name: String,
    #[serde(alias = "operstate")]
    state: Option<String>,
    #[serde(alias = "speed")]
    megabits_per_second: Option<i64>,
    mtu: Option<i64>,
    #[serde(alias = "ipAddress")]
    ip_address: Option<String>,
    gateway: Option<String>,
    #[serde(alias = "ipv6Address")]
    ipv6_address: Option<String>,
    #[serde(alias = "useDhcp")]
    dhcp: Option<bool>,
}

async fn network(instance: Arc<Instance>, filter: ByName) -> Result<Partial<List<Interface>>> {
    let all = instance.select_rows(NETWORK, "/info/networkInterfaces").await?;
    Ok(all.map(|all| filter.list(all, |it: &Interface| &it.name)))
}

const PLUGINS: &str = "query Plugins { installedUnraidPlugins plugins { name version } }";

#[derive(Deserialize)]
struct Plugins {
    #[serde(default, rename = "installedUnraidPlugins")]
    of_unraid: Vec<String>,
    #[serde(default)]
    plugins: Vec<Plugin>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Plugin {
    name: String,
    version: Option<String>,
    /// False for one that extends only the API.
    #[serde(default)]
    is_unraid_plugin: bool,
}

async fn plugins(instance: Arc<Instance>, filter: ByName) -> Result<Partial<List<Plugin>>> {
    Ok(instance.select(PLUGINS, json!({}), "").await?.map(|Plugins { of_unraid, plugins }| {
        let of_unraid = of_unraid.into_iter().map(|name| Plugin {
            name,
            version: None,
            is_unraid_plugin: true,
        });
        filter.list(Vec::from_iter(of_unraid.chain(plugins)).into(), |it| &it.name)
    }))
}
