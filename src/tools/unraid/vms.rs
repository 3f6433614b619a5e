//! Virtual machines.

use serde_json::json;

use super::fields::{ByNameAndState, lower_case, the_one};
use super::{Change, UNRAID};
use crate::tools::kit::graphql::Partial;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(UNRAID, "vms", list).also("virtual machines").describe(
            "The virtual machines, and the state of each. To start or stop one use unraid.vm_control.",
        ),
        Tool::write(UNRAID, "vm_control", plan_control, apply).sometimes_destructive().not_idempotent().also("virtual machine boot shut down reboot").describe(
            "Start, stop, pause, resume, reboot or reset a virtual machine. Stop, reboot and reset are destructive. unraid.vms has the names.",
        ),
        Tool::write(UNRAID, "vm_force_stop", plan_force_stop, apply).destructive().also("virtual machine kill power off frozen hung").describe(
            "Cut a virtual machine's power at once. Try stop in unraid.vm_control first.",
        ),
    ]
}

const VMS: &str = "query Vms { vms { domains { id name state } } }";

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Vm {
    #[serde(alias = "id")]
    vm_id: String,
    pub name: String,
    #[serde(default, deserialize_with = "lower_case")]
    state: Option<String>,
}

impl Vm {
    pub fn is_off(&self) -> bool {
        self.state.as_deref() == Some("shutoff")
    }
}

pub async fn read(instance: &Instance) -> Result<Partial<Rows<Vm>>> {
    instance.select_rows(VMS, "/vms/domains").await
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum State {
    Running,
    Idle,
    Paused,
    Shutdown,
    Shutoff,
    Crashed,
    Pmsuspended,
}

async fn list(instance: Arc<Instance>, filter: ByNameAndState<State>) -> Result<Partial<List<Vm>>> {
    Ok(read(&instance).await?.map(|mut all| {
        all.rows.retain(|vm| filter.state.is_none_or(|state| json!(state) == json!(vm.state)));
        filter.by_name.list(all, |vm| &vm.name)
    }))
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Which {
    /// Name or id
    vm: String,
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Control {
    #[serde(flatten)]
    which: Which,
    operation: Operation,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Start,
    Stop,
    Pause,
    Resume,
    Reboot,
    Reset,
}

#[derive(Serialize, JsonSchema)]
struct Controlled {
    vm: String,
    /// As read back.
    state: Option<String>,
    changed: bool,
}

struct Order {
    vm_id: String,
    ends_as: &'static str,
    change: Change,
}

const LOSES_WORK: &str = "Whatever it has not saved is lost.";

async fn find(instance: &Instance, given: &str) -> Result<Vm> {
    the_one(instance.whole(read(instance).await?.data)?, "vm", given, |vm| (&vm.name, &vm.vm_id))
}

async fn plan_control(
    instance: Arc<Instance>,
    Control { which, operation }: Control,
) -> Result<Planned<Order, Controlled>> {
    use Operation::{Pause, Reboot, Reset, Resume, Start, Stop};
    let vm = find(&instance, &which.vm).await?;
    let name = format!("the VM {}", text::quoted(&vm.name));
    let state = vm.state.as_deref().ok_or_else(|| instance.unreadable("a VM's state"))?;
    let (field, tier, ends_as, summary) = match (operation, state) {
        (Start | Resume, "running") | (Stop, "shutoff") | (Pause, "paused") => {
            return Ok(unchanged(vm));
        }
        (Pause | Resume | Reboot | Reset, "shutoff") => {
            return Err(ToolError::invalid(
                "operation",
                "needs a VM that is on, and this one is off.",
                "Use start.",
            ));
        }
        (Start, "paused") | (Resume, _) => {
            ("resume", Tier::Write, "running", format!("Resume {name}."))
        }
        (Start, _) => ("start", Tier::Write, "running", format!("Start {name}.")),
        (Pause, _) => ("pause", Tier::Write, "paused", format!("Freeze {name}.")),
        (Stop, _) => (
            "stop",
            Tier::Destructive,
            "shutoff",
            format!("Shut {name} down. If it takes long, Unraid cuts its power. {LOSES_WORK}"),
        ),
        (Reboot, _) => (
            "reboot",
            Tier::Destructive,
            "running",
            format!("Shut {name} down and start it again. {LOSES_WORK}"),
        ),
        (Reset, _) => (
            "reset",
            Tier::Destructive,
            "running",
            format!("Cut the power of {name} and start it again. {LOSES_WORK}"),
        ),
    };
    Ok(planned(vm, field, tier, ends_as, summary))
}

async fn plan_force_stop(
    instance: Arc<Instance>,
    which: Which,
) -> Result<Planned<Order, Controlled>> {
    let vm = find(&instance, &which.vm).await?;
    let summary = format!(
        "Cut the power of the VM {}. {LOSES_WORK} Its disks may be damaged.",
        text::quoted(&vm.name)
    );
    Ok(if vm.is_off() {
        unchanged(vm)
    } else {
        planned(vm, "forceStop", Tier::Destructive, "shutoff", summary)
    })
}

fn unchanged(Vm { name, state, .. }: Vm) -> Planned<Order, Controlled> {
    Planned::AlreadyDone(Controlled { vm: name, state, changed: false })
}

fn planned(
    Vm { vm_id, name, .. }: Vm,
    field: &str,
    tier: Tier,
    ends_as: &'static str,
    summary: String,
) -> Planned<Order, Controlled> {
    let mutation = format!("mutation ControlVm($id: PrefixedID!) {{ vm {{ {field}(id: $id) }} }}");
    let change = Change { tier, mutation, variables: json!({ "id": vm_id }) };
    let plan = Plan::many(tier, summary, vec![Target::new(&json!([field, vm_id, name]))]);
    Planned::Change(plan, Order { vm_id, ends_as, change })
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    Order { vm_id, ends_as, change }: Order,
) -> Result<Controlled> {
    change.send(&instance, &writer).await?;
    match find(&instance, &vm_id).await.map_err(ToolError::unchecked)? {
        Vm { name, state, .. } if state.as_deref() == Some(ends_as) => {
            Ok(Controlled { vm: name, state, changed: true })
        }
        _ => Err(instance.did_not_comply()),
    }
}
