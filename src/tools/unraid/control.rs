//! Starting, stopping and removing containers.

use serde_json::json;

use super::containers::{self, Container};
use super::{Change, UNRAID, tenancy};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write(UNRAID, "container_control", plan, apply).sometimes_destructive().not_idempotent().also("docker app start stop restart pause update bounce").describe(
            "Start, stop, restart, pause, resume or update a container. Stop, restart and update are destructive, and their plan \
             names the service in it. unraid.containers has the names.",
        ),
        Tool::write(UNRAID, "container_remove", plan_removal, remove).destructive().also("docker delete uninstall app").describe(
            "Remove a container, even a running one. Its mapped folders and its template stay. To only stop it use unraid.container_control.",
        ),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Control {
    /// Name or id
    container: String,
    operation: Operation,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Start,
    Stop,
    Restart,
    Pause,
    Resume,
    Update,
}

#[derive(Serialize, JsonSchema)]
struct Controlled {
    container: String,
    /// As read back.
    state: Option<String>,
    status: Option<String>,
    changed: bool,
}

impl Controlled {
    fn of(container: &Container, changed: bool) -> Self {
        Self {
            container: container.name().to_owned(),
            state: container.state.clone(),
            status: container.status.clone(),
            changed,
        }
    }
}

/// By name, since an update gives it a new id.
struct Order {
    name: String,
    ends_as: Option<&'static str>,
    change: Change,
}

async fn all(instance: &Instance) -> Result<Vec<Container>> {
    instance.whole(containers::read(instance).await?.data)
}

async fn plan(
    instance: Arc<Instance>,
    Control { container, operation }: Control,
) -> Result<Planned<Order, Controlled>> {
    use Operation::{Pause, Restart, Resume, Start, Stop, Update};
    let all = all(&instance).await?;
    let container = containers::find(&all, &container)?;
    let state =
        container.state.as_deref().ok_or_else(|| instance.unreadable("a container's state"))?;
    let (field, verb, tier, ends_as) = match (operation, state) {
        (Start | Resume, "running") | (Stop, "exited") | (Pause, "paused") => {
            return Ok(Planned::AlreadyDone(Controlled::of(container, false)));
        }
        (Pause | Resume, "exited") => {
            return Err(ToolError::invalid(
                "operation",
                "needs a container that is up, and this one has exited.",
                "Use start.",
            ));
        }
        (Start, "paused") | (Resume, _) => ("unpause", "Resume", Tier::Write, Some("running")),
        (Start, _) => ("start", "Start", Tier::Write, Some("running")),
        (Pause, _) => ("pause", "Freeze", Tier::Write, Some("paused")),
        (Stop, _) => ("stop", "Stop", Tier::Destructive, Some("exited")),
        (Restart, _) => ("restart", "Stop and start", Tier::Destructive, Some("running")),
        (Update, _) => {
            ("updateContainer", "Pull the newest image of, and recreate,", Tier::Destructive, None)
        }
    };
    let effect =
        if tier == Tier::Destructive { " Whatever it is doing is interrupted." } else { "" };
    let summary = format!(
        "{verb} the container {}.{effect}",
        tenancy::with_tenants(&instance, container, &all)
    );
    let mutation = format!(
        "mutation ControlContainer($id: PrefixedID!) {{ docker {{ {field}(id: $id) {{ id }} }} }}"
    );
    let change = Change { tier, mutation, variables: json!({ "id": container.id }) };
    let plan = Plan::many(
        tier,
        summary,
        vec![Target::new(&json!([field, container.id, container.name()]))],
    );
    Ok(Planned::Change(plan, Order { name: container.name().to_owned(), ends_as, change }))
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    Order { name, ends_as, change }: Order,
) -> Result<Controlled> {
    change.send(&instance, &writer).await?;
    let all = all(&instance).await.map_err(ToolError::unchecked)?;
    let now = containers::find(&all, &name).map_err(ToolError::unchecked)?;
    if ends_as.is_none_or(|state| now.state.as_deref() == Some(state)) {
        return Ok(Controlled::of(now, true));
    }
    let status = text::quoted(now.status.as_deref().unwrap_or_default());
    let message = format!(
        "{} accepted the request, but the container's status is now {status}.",
        instance.source
    );
    Err(ToolError::new(
        Code::UpstreamUnexpected,
        message,
        "unraid.container_logs may have the cause.",
    ))
}

const REMOVE: &str = "mutation RemoveContainer($id: PrefixedID!, $withImage: Boolean) {
    docker { removeContainer(id: $id, withImage: $withImage) }
}";

#[derive(Deserialize, Serialize, JsonSchema)]
struct Removal {
    /// Name or id
    container: String,
    /// Also remove its image
    #[serde(default)]
    with_image: bool,
}

#[derive(Serialize, JsonSchema)]
struct Removed {
    removed_container: String,
}

async fn plan_removal(
    instance: Arc<Instance>,
    Removal { container, with_image }: Removal,
) -> Result<Planned<(String, Change), Removed>> {
    let all = all(&instance).await?;
    let container = containers::find(&all, &container)?;
    let killed = if container.is_down() { "" } else { " It is up, and is killed first." };
    let image = container
        .image
        .as_deref()
        .filter(|_| with_image)
        .map(|it| format!(" Its image {} goes too.", text::quoted(it)));
    let summary = format!(
        "Remove the container {}.{killed} Whatever it wrote outside its mapped folders is lost.{}",
        tenancy::with_tenants(&instance, container, &all),
        image.unwrap_or_default()
    );
    let target = Target::new(&json!([container.id, container.name(), container.is_down()]));
    let variables = json!({ "id": container.id, "withImage": with_image });
    let change = Change { tier: Tier::Destructive, mutation: REMOVE.into(), variables };
    Ok(Planned::Change(Plan::destructive(summary, target), (container.name().to_owned(), change)))
}

async fn remove(
    instance: Arc<Instance>,
    writer: Writer,
    (name, change): (String, Change),
) -> Result<Removed> {
    change.send(&instance, &writer).await?;
    if all(&instance).await.map_err(ToolError::unchecked)?.iter().any(|it| it.name() == name) {
        return Err(instance.did_not_comply());
    }
    Ok(Removed { removed_container: name })
}
