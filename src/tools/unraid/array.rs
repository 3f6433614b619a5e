//! The array and its pools, from what Unraid has on record: no disk is woken.

use serde_json::json;

use super::fields::{ByNameAndState, kibibytes, kilobytes, lower_case, whole};
use super::{Change, Progress, UNRAID, containers, tenancy, vms};
use crate::tools::kit::graphql::Partial;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(UNRAID, "array", array).also("cache pool capacity storage disabled disk temperature spinning").describe(
            "The array's state and capacity, and each of its disks and pools: status, space, errors, temperature. \
             Wakes no disk. For models and SMART use unraid.disks.",
        ),
        Tool::write(UNRAID, "array_control", plan, apply).destructive().also("start stop the array offline").describe(
            "Start or stop the array. Stopping it takes every share, container and VM down, and the plan names them. \
             For one app use unraid.container_control.",
        ),
    ]
}

const ARRAY: &str = "query Array { array {
    state
    capacity { kilobytes { free used total } }
    parities { name device type status size temp numErrors isSpinning }
    disks { name device type status size temp numErrors isSpinning fsType fsSize fsFree }
    caches { name device type status size temp numErrors isSpinning fsType fsSize fsFree }
} }";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Array {
    #[serde(deserialize_with = "lower_case")]
    pub state: Option<String>,
    capacity: Capacity,
    parities: Rows<Slot>,
    disks: Rows<Slot>,
    caches: Rows<Slot>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Capacity {
    kilobytes: Space,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct Space {
    #[serde(alias = "free", alias = "fsFree", deserialize_with = "kilobytes")]
    pub free_space: Option<u64>,
    #[serde(alias = "total", alias = "fsSize", deserialize_with = "kilobytes")]
    pub total_space: Option<u64>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Slot {
    pub name: String,
    /// parity, data or cache, which is any pool.
    #[serde(default, alias = "type", deserialize_with = "lower_case")]
    pub kind: Option<String>,
    /// disk_ok, or a fault such as disk_dsbl (disabled) or disk_np_missing.
    #[serde(default, deserialize_with = "lower_case")]
    pub status: Option<String>,
    device: Option<String>,
    #[serde(default, deserialize_with = "kibibytes")]
    size: Option<u64>,
    #[serde(flatten)]
    pub space: Space,
    #[serde(alias = "fsType")]
    file_system: Option<String>,
    /// Absent while it sleeps.
    #[serde(alias = "temp")]
    pub celsius: Option<i64>,
    #[serde(default, alias = "numErrors", deserialize_with = "whole")]
    pub errors: Option<u64>,
    #[serde(alias = "isSpinning")]
    spinning: Option<bool>,
}

impl Array {
    pub async fn read(instance: &Instance) -> Result<Partial<Self>> {
        instance.select(ARRAY, json!({}), "/array").await
    }

    pub fn space(&self) -> Space {
        self.capacity.kilobytes
    }

    pub fn slots(mut self) -> Rows<Slot> {
        self.parities.append(self.disks);
        self.parities.append(self.caches);
        self.parities
    }
}

impl Slot {
    /// An empty slot has no fault.
    pub fn fault(&self) -> Option<&str> {
        self.status.as_deref().filter(|status| !["disk_ok", "disk_np"].contains(status))
    }
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum SlotState {
    Ok,
    Faulty,
    Spinning,
    Asleep,
}

#[derive(Serialize, JsonSchema)]
struct Overview {
    /// started, stopped, or why it cannot start.
    state: Option<String>,
    /// Of the data disks.
    #[serde(flatten)]
    space: Space,
    #[serde(flatten)]
    slots: List<Slot>,
}

async fn array(
    instance: Arc<Instance>,
    filter: ByNameAndState<SlotState>,
) -> Result<Partial<Overview>> {
    Ok(Array::read(&instance).await?.map(|array| {
        let (state, space, mut slots) = (array.state.clone(), array.space(), array.slots());
        slots.rows.retain(|slot| match filter.state {
            None => true,
            Some(SlotState::Ok) => slot.status.is_some() && slot.fault().is_none(),
            Some(SlotState::Faulty) => slot.fault().is_some(),
            Some(SlotState::Spinning) => slot.spinning == Some(true),
            Some(SlotState::Asleep) => slot.spinning == Some(false),
        });
        Overview { state, space, slots: filter.by_name.list(slots, |slot| &slot.name) }
    }))
}

const STATE: &str = "query ArrayState { array { state } }";
const SET_STATE: &str = "mutation SetArrayState($state: ArrayStateInputState!) {
    array { setState(input: {desiredState: $state}) { state } }
}";

#[derive(Deserialize, Serialize, JsonSchema)]
struct Control {
    operation: Operation,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Start,
    Stop,
}

pub async fn state(instance: &Instance) -> Result<String> {
    Ok(instance.select::<String>(STATE, json!({}), "/array/state").await?.data.to_ascii_lowercase())
}

async fn plan(
    instance: Arc<Instance>,
    Control { operation }: Control,
) -> Result<Planned<(Change, String), Progress>> {
    let state = state(&instance).await?;
    let mut targets = vec![Target::new(&json!([operation, state]))];
    let (wanted, summary) = match (operation, state == "started") {
        (Operation::Start, true) | (Operation::Stop, false) => {
            return Ok(Planned::AlreadyDone(Progress::unchanged(state)));
        }
        (Operation::Start, false) => {
            let state = text::quoted(&state);
            (
                "START",
                format!(
                    "Start the array, whose state is {state}. A disk that is new or was replaced is then cleared or rebuilt."
                ),
            )
        }
        (Operation::Stop, true) => {
            let (containers, vms) = tokio::join!(containers::read(&instance), vms::read(&instance));
            let containers = containers.and_then(|all| instance.whole(all.data)).map(|all| {
                let up = all.iter().filter(|it| !it.is_down());
                up.map(|it| tenancy::with_tenants(&instance, it, &all)).collect()
            });
            let vms = vms.and_then(|all| instance.whole(all.data));
            let vms = vms.map(|all| {
                all.iter().filter(|it| !it.is_off()).map(|it| text::quoted(&it.name)).collect()
            });
            let casualties = [("container", containers), ("VM", vms)]
                .map(|(noun, up)| going_down(noun, up, &mut targets));
            (
                "STOP",
                format!("Stop the array. Every share goes offline.\n{}\n", casualties.join("\n")),
            )
        }
    };
    let change = Change {
        tier: Tier::Destructive,
        mutation: SET_STATE.into(),
        variables: json!({ "state": wanted }),
    };
    Ok(Planned::Change(Plan::many(change.tier, summary, targets), (change, state)))
}

/// Each is a target, so that one which has started since makes the plan stale.
fn going_down(noun: &str, up: Result<Vec<String>>, targets: &mut Vec<Target>) -> String {
    match up {
        Ok(up) if up.is_empty() => format!("- No {noun} is running."),
        Ok(up) => {
            targets.extend(up.iter().map(|name| Target::new(&json!([noun, name]))));
            format!("- It stops {}: {}.", text::counted(up.len(), noun), up.join(", "))
        }
        Err(error) => {
            targets.push(Target::new(&json!([noun])));
            format!(
                "- It stops every {noun} that is running. They could not be read: {}",
                error.message
            )
        }
    }
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    (change, before): (Change, String),
) -> Result<Progress> {
    change.send(&instance, &writer).await?;
    Ok(Progress::new(
        &before,
        state(&instance).await.map_err(ToolError::unchecked)?,
        "unraid.array",
    ))
}
