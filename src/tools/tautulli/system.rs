//! Tautulli itself, and its connection to Plex.

use arrstack::tautulli::types::Server;
use arrstack::tautulli::{GetConnection, GetServer};

use super::reply::ask;
use crate::tools::kit::prelude::*;
use crate::tools::servarr::system::Check;

const RECONNECT: &str = "Check that Plex runs, and Tautulli's Settings > Plex Media Server.";

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Tautulli, "system_status", status)
            .topic(Topic::System)
            .describe(
                "Tautulli's version, and whether it is connected to Plex; proves the key. For problems \
                 use stack.health.",
            )
            .also("version running connection"),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Status {
    version: Option<String>,
    branch: Option<String>,
    platform: Option<String>,
    /// While this is false it records nothing.
    plex_connected: bool,
    plex_name: Option<String>,
    plex_version: Option<String>,
    /// The `server_id` of plex.system_status, if both are about one server.
    plex_server_id: Option<String>,
}

async fn status(instance: Arc<Instance>, _: NoArguments) -> Result<Status> {
    let info = instance.tautulli_status().await?;
    let (plex_connected, plex) = tokio::try_join!(has_plex(&instance), plex_server(&instance))?;
    Ok(Status {
        version: info.tautulli_version,
        branch: info.tautulli_branch,
        platform: info.tautulli_platform,
        plex_connected,
        plex_name: plex.pms_name,
        plex_version: plex.pms_version,
        plex_server_id: plex.pms_identifier,
    })
}

/// The one that it is set to watch. Its rating keys mean nothing on any other.
pub async fn plex_server(instance: &Instance) -> Result<Server> {
    ask(instance, GetServer).await
}

pub async fn has_plex(instance: &Instance) -> Result<bool> {
    Ok(ask(instance, GetConnection).await?.connected == Some(true))
}

pub fn lost_plex(instance: &Instance) -> ToolError {
    let message = format!("{} is not connected to Plex, so it sees no plays.", instance.source);
    ToolError::new(Code::UpstreamUnavailable, message, RECONNECT)
}

/// For `stack.health`.
pub async fn health(instance: &Instance) -> Result<Rows<Check>> {
    let message = format!("It is not connected to Plex, and records nothing. {RECONNECT}");
    let lost = Check { level: "error".into(), ..Check::warning(None, message) };
    Ok(Vec::from_iter((!has_plex(instance).await?).then_some(lost)).into())
}

/// A list from the database, which answers whether or not Plex does.
#[derive(Serialize, JsonSchema)]
pub struct Recorded<T> {
    #[serde(flatten)]
    list: List<T>,
    warning: Option<&'static str>,
}

impl<T> Recorded<T> {
    pub async fn new(instance: &Instance, list: List<T>) -> Result<Self> {
        let warning = "Tautulli is not connected to Plex, so recent plays may be missing.";
        Ok(Self { list, warning: (!has_plex(instance).await?).then_some(warning) })
    }
}
