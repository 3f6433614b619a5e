//! The server itself, and its libraries.

use super::libraries::{self, Library};
use crate::tools::kit::prelude::*;
use crate::tools::servarr::system::Check;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Plex, "libraries", list)
            .describe(
                "Plex's libraries, with library_id, folders and whether each is being scanned. To \
                 scan one use plex.scan_library.",
            )
            .also("sections media folders paths"),
        Tool::read(Service::Plex, "system_status", status)
            .topic(Topic::System)
            .describe(
                "Plex's version, name and remote access; proves the token. For problems use \
                 stack.health.",
            )
            .also("version server running pass"),
    ]
}

async fn list(instance: Arc<Instance>, page: Page) -> Result<List<Library>> {
    Ok(page.of(libraries::read(&instance).await?))
}

#[derive(Serialize, JsonSchema)]
struct Status {
    server_id: Option<String>,
    server_name: Option<String>,
    version: Option<String>,
    platform: Option<String>,
    plex_pass: Option<bool>,
    /// `mapped` if it can be reached from outside.
    remote_access: Option<String>,
}

async fn status(instance: Arc<Instance>, _: NoArguments) -> Result<Status> {
    let server = instance.plex_status().await?;
    Ok(Status {
        server_id: server.machine_identifier,
        server_name: server.friendly_name,
        version: server.version,
        platform: server.platform,
        plex_pass: server.my_plex_subscription,
        remote_access: present(server.my_plex_mapping_state),
    })
}

/// For `stack.health`. Plex has no checks of its own.
pub async fn health(instance: &Instance) -> Result<Rows<Check>> {
    let (server, libraries) = tokio::try_join!(instance.plex_status(), libraries::read(instance))?;
    let findings = [
        (
            server.my_plex_signin_state.as_deref() == Some("invalid"),
            "The server's sign-in to its Plex account is no longer valid. Sign in again under Settings > General.",
        ),
        (
            server.my_plex_mapping_state.as_deref() == Some("failed"),
            "Remote access is failing. See Settings > Remote Access.",
        ),
        (libraries.rows.is_empty(), "It has no library that this token can see."),
    ];
    let failing = findings.into_iter().filter(|(fails, _)| *fails);
    let rows = failing.map(|(_, message)| Check::warning(None, message.into())).collect();
    Ok(Rows { rows, skipped: libraries.skipped })
}
