//! `unraid.settings`. It never asks for a key, a token, a GUID or an rclone remote's parameters.

use serde_json::json;

use super::UNRAID;
use super::fields::lower_case;
use crate::tools::kit::graphql::{Missing, Partial};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![Tool::read(UNRAID, "settings", settings).also("licence license flash usb rclone remote access ssh mover variables").describe(
        "Unraid's main settings, its licence, its flash drive, the names of its rclone remotes, and remote access. For any other use unraid.query.",
    )]
}

const VARIABLES: &str = "query Variables { vars {
    name timeZone useSsl useSsh useTelnet startArray spindownDelay shareMoverSchedule shareMoverActive safeMode configValid
} }";
const LICENCE: &str = "query Licence { registration { type state expiration updateExpiration } }";
const FLASH: &str = "query Flash { flash { vendor product } }";
const REMOTES: &str = "query Remotes { rclone { remotes { name type } } }";
const REMOTE_ACCESS: &str = "query RemoteAccess { remoteAccess { accessType forwardType port } }";

#[derive(Serialize, JsonSchema)]
struct Settings {
    variables: Option<Variables>,
    licence: Option<Licence>,
    flash: Option<Flash>,
    rclone_remotes: Option<Vec<Remote>>,
    remote_access: Option<RemoteAccess>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Variables {
    name: Option<String>,
    #[serde(alias = "timeZone")]
    time_zone: Option<String>,
    #[serde(alias = "useSsl")]
    https: Option<bool>,
    #[serde(alias = "useSsh")]
    ssh: Option<bool>,
    #[serde(alias = "useTelnet")]
    telnet: Option<bool>,
    #[serde(alias = "startArray")]
    starts_array_at_boot: Option<bool>,
    #[serde(alias = "spindownDelay")]
    spin_down_delay: Option<String>,
    #[serde(alias = "shareMoverSchedule")]
    mover_schedule: Option<String>,
    #[serde(alias = "shareMoverActive")]
    mover_running: Option<bool>,
    #[serde(alias = "safeMode")]
    safe_mode: Option<bool>,
    #[serde(alias = "configValid")]
    configuration_valid: Option<bool>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Licence {
    #[serde(default, alias = "type", deserialize_with = "lower_case")]
    kind: Option<String>,
    #[serde(default, deserialize_with = "lower_case")]
    state: Option<String>,
    expiration: Option<String>,
    #[serde(alias = "updateExpiration")]
    updates_expiration: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Flash {
    vendor: Option<String>,
    product: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Remote {
    name: String,
    #[serde(alias = "type")]
    kind: Option<String>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct RemoteAccess {
    /// dynamic, always or disabled.
    #[serde(default, alias = "accessType", deserialize_with = "lower_case")]
    access: Option<String>,
    #[serde(default, alias = "forwardType", deserialize_with = "lower_case")]
    forwarding: Option<String>,
    port: Option<u16>,
}

async fn settings(instance: Arc<Instance>, _: NoArguments) -> Result<Partial<Settings>> {
    let (variables, licence, flash, remotes, remote_access) = tokio::join!(
        instance.select(VARIABLES, json!({}), "/vars"),
        instance.select(LICENCE, json!({}), "/registration"),
        instance.select(FLASH, json!({}), "/flash"),
        instance.select(REMOTES, json!({}), "/rclone/remotes"),
        instance.select(REMOTE_ACCESS, json!({}), "/remoteAccess"),
    );
    if let (Err(error), Err(_), Err(_), Err(_), Err(_)) =
        (&variables, &licence, &flash, &remotes, &remote_access)
    {
        return Err(error.clone());
    }
    let mut missing = Vec::new();
    let data = Settings {
        variables: Missing::unless_read("vars", variables, &mut missing),
        licence: Missing::unless_read("registration", licence, &mut missing),
        flash: Missing::unless_read("flash", flash, &mut missing),
        rclone_remotes: Missing::unless_read("rclone", remotes, &mut missing),
        remote_access: Missing::unless_read("remoteAccess", remote_access, &mut missing),
    };
    Ok(Partial { data, missing })
}
