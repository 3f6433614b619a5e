//! The hardware: physical disks and the UPS.

use super::UNRAID;
use super::fields::{ByName, lower_case, whole};
use crate::tools::kit::graphql::Partial;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(UNRAID, "disks", disks).also("smart drives hdd ssd model serial unassigned").describe(
            "Every physical disk, in the array or not, with its model, serial number and SMART status. \
             This can wake sleeping disks: for status, space and temperature use unraid.array, which does not.",
        ),
        Tool::read(UNRAID, "ups", ups).also("battery power outage runtime charge").describe(
            "The UPS: whether it is on battery, its charge, runtime and load. For everything at once use stack.health.",
        ),
    ]
}

const DISKS: &str = "query Disks { disks {
    device name serialNum type interfaceType size smartStatus temperature isSpinning
} }";

#[derive(Deserialize, Serialize, JsonSchema)]
struct Disk {
    device: Option<String>,
    name: String,
    #[serde(alias = "serialNum")]
    serial: Option<String>,
    #[serde(alias = "type")]
    kind: Option<String>,
    #[serde(alias = "interfaceType")]
    interface: Option<String>,
    #[serde(default, deserialize_with = "whole")]
    size: Option<u64>,
    /// ok or unknown. A failing disk shows in unraid.array.
    #[serde(default, alias = "smartStatus", deserialize_with = "lower_case")]
    smart_status: Option<String>,
    #[serde(alias = "temperature")]
    celsius: Option<f64>,
    #[serde(alias = "isSpinning")]
    spinning: Option<bool>,
}

async fn disks(instance: Arc<Instance>, filter: ByName) -> Result<Partial<List<Disk>>> {
    Ok(instance
        .select_rows(DISKS, "/disks")
        .await?
        .map(|all| filter.list(all, |it: &Disk| &it.name)))
}

const UPS: &str = "query Ups { upsDevices {
    name status battery { chargeLevel estimatedRuntime } power { loadPercentage }
} }";
/// What the API calls a UPS that has told it nothing. It then makes every reading up.
const PLACEHOLDER: &str = "My UPS";

#[derive(Deserialize)]
struct Reported {
    name: String,
    status: Option<String>,
    battery: Option<Battery>,
    power: Option<Power>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Battery {
    charge_level: Option<i64>,
    estimated_runtime: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Power {
    load_percentage: Option<i64>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Ups {
    pub name: String,
    /// As apcupsd gives it, such as ONLINE or ONBATT.
    pub status: Option<String>,
    pub charge_pct: Option<i64>,
    runtime_seconds: Option<i64>,
    load_pct: Option<i64>,
    note: Option<&'static str>,
}

impl From<Reported> for Ups {
    fn from(Reported { name, status, battery, power }: Reported) -> Self {
        if name == PLACEHOLDER {
            let note = Some(
                "It has not named itself. Unraid fills in made-up readings for such a UPS, so they are left out.",
            );
            return Self {
                name,
                status: status.filter(|it| it != "Online"),
                note,
                ..Self::default()
            };
        }
        Self {
            name,
            status,
            charge_pct: battery.as_ref().and_then(|it| it.charge_level),
            runtime_seconds: battery.and_then(|it| it.estimated_runtime),
            load_pct: power.and_then(|it| it.load_percentage),
            note: None,
        }
    }
}

pub async fn read_ups(instance: &Instance) -> Result<Partial<Rows<Ups>>> {
    Ok(instance
        .select_rows(UPS, "/upsDevices")
        .await?
        .map(|all| all.convert(|it: Reported| Some(it.into()))))
}

async fn ups(instance: Arc<Instance>, _: NoArguments) -> Result<Partial<List<Ups>>> {
    Ok(read_ups(&instance).await?.map(List::unpaged))
}
