//! The host's part in `stack.health`, `stack.triage` and `doctor`. None of it wakes a disk.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::array::{Array, Slot, Space};
use super::devices::{Ups, read_ups};
use super::{UNRAID, shares};
use crate::error::Cause;
use crate::tools::kit::graphql::Partial;
use crate::tools::kit::prelude::*;
use crate::tools::servarr::disks::is_nearly_full;
use crate::tools::servarr::system::Check;

const MOST_NAMED: usize = 8;
/// Unraid's own default for "critical". Solid-state disks run hotter, so pools are not judged.
const TOO_HOT: i64 = 55;

#[derive(Serialize, JsonSchema)]
pub struct HostSummary {
    array_state: Option<String>,
    #[serde(flatten)]
    space: Space,
    disks: usize,
    faulty_disks: usize,
    pools: Vec<Pool>,
    /// Absent if there is none, or it cannot be read.
    ups: Option<Vec<Ups>>,
}

#[derive(Serialize, JsonSchema)]
struct Pool {
    name: String,
    #[serde(flatten)]
    space: Space,
}

/// The API leaves a slot whose disk has gone out of the array's lists.
const COUNTS: &str = "query DiskCounts { vars { mdNumMissing mdNumDisabled } }";

#[derive(Deserialize)]
struct Counts {
    #[serde(rename = "mdNumMissing")]
    missing: usize,
    #[serde(rename = "mdNumDisabled")]
    disabled: usize,
}

impl Counts {
    /// Either parity slot counts as disabled while it is empty, so a parity disk that has gone is not noticed.
    fn beyond(&self, listed: &[Slot]) -> usize {
        let parities = listed.iter().filter(|slot| slot.kind.as_deref() == Some("parity")).count();
        let disabled =
            listed.iter().filter_map(Slot::fault).filter(|fault| fault.contains("dsbl")).count();
        self.missing + self.disabled.saturating_sub(2_usize.saturating_sub(parities) + disabled)
    }
}

pub async fn health(instance: &Instance) -> Result<(Rows<Check>, HostSummary)> {
    let counts = instance.select::<Counts>(COUNTS, json!({}), "/vars");
    let (array, ups, counts) = tokio::join!(Array::read(instance), read_ups(instance), counts);
    let Partial { data: array, missing } = array?;
    let (array_state, space) = (array.state.clone(), array.space());
    let Rows { rows: slots, skipped } = array.slots();
    // Without a UPS the field simply fails.
    let ups_is_forbidden =
        ups.as_ref().is_err_and(|error| error.cause == Some(Cause::MissingPermission));
    let unlisted = counts.map(|counts| counts.data.beyond(&slots));
    let ups = ups.ok().and_then(|ups| unless_empty(ups.data.rows));

    let check = |level: &str, what: &str, message| Check {
        level: level.into(),
        ..Check::warning(Some(what.into()), message)
    };
    let mut checks = Vec::new();
    if let Some(state) = array_state.as_ref().filter(|state| *state != "started") {
        checks.push(check(
            "error",
            "array",
            format!("The array is not started: its state is {}.", text::quoted(state)),
        ));
    }
    match &unlisted {
        Ok(0) => {}
        Ok(count) => checks.push(check(
            "error",
            "disk",
            format!("{} dropped out of the array.", text::counted(*count, "disk")),
        )),
        Err(error) => checks.push(check(
            "warning",
            "unknown",
            format!("Whether a disk has dropped out is not known. {}", error.message),
        )),
    }
    checks.extend(
        ups_is_forbidden
            .then(|| check("warning", "unknown", "The key may not read the UPS.".into())),
    );
    for slot in &slots {
        let name = text::quoted(&slot.name);
        checks.extend(
            slot.status
                .is_none()
                .then(|| check("warning", "unknown", format!("The disk {name} has no status."))),
        );
        checks.extend(
            slot.fault().map(|fault| {
                check("error", "disk", format!("The disk {name} {}.", in_words(fault)))
            }),
        );
        let errors = slot.errors.filter(|errors| *errors > 0);
        checks.extend(errors.map(|errors| {
            check(
                "warning",
                "disk",
                format!("The disk {name} has had {}.", text::counted(errors as usize, "error")),
            )
        }));
        let heat = slot.celsius.filter(|celsius| *celsius >= TOO_HOT && !is_pool(slot));
        checks.extend(heat.map(|celsius| {
            check("warning", "disk", format!("The disk {name} is at {celsius} °C."))
        }));
    }
    checks.extend(
        full_volumes(space, &slots)
            .into_iter()
            .map(|it| check("warning", "space", format!("Nearly full: {it}."))),
    );
    for Ups { name, status, .. } in ups.iter().flatten() {
        let status = status.as_deref().filter(|status| !status.eq_ignore_ascii_case("online"));
        let level = |status: &str| if status.contains("ONBATT") { "error" } else { "warning" };
        checks.extend(status.map(|it| {
            check(
                level(it),
                "ups",
                format!("The UPS {} reports {}.", text::quoted(name), text::quoted(it)),
            )
        }));
    }
    // Without these nothing can be said to be well.
    let is_vital = |field: &str| {
        field.ends_with("state") || field.ends_with("status") || field.matches('.').count() < 2
    };
    let unknown = missing.iter().filter(|it| is_vital(&it.field));
    checks.extend(unknown.map(|it| {
        check("error", "unknown", format!("{} could not be read. {}", it.field, it.reason))
    }));
    checks.sort_by_key(|check| !check.is_error());

    let pools = slots
        .iter()
        .filter(|slot| is_pool(slot) && slot.space.total_space.is_some_and(|it| it > 0));
    let summary = HostSummary {
        array_state,
        space,
        disks: slots.len(),
        faulty_disks: slots.iter().filter_map(Slot::fault).count() + unlisted.unwrap_or_default(),
        pools: pools
            .take(MOST_NAMED)
            .map(|slot| Pool { name: slot.name.clone(), space: slot.space })
            .collect(),
        ups,
    };
    Ok((Rows { rows: checks, skipped }, summary))
}

fn is_pool(slot: &Slot) -> bool {
    slot.kind.as_deref() == Some("cache")
}

fn in_words(fault: &str) -> String {
    match fault {
        "disk_dsbl" | "disk_np_dsbl" | "disk_dsbl_new" => "is disabled".into(),
        "disk_np_missing" => "is missing".into(),
        "disk_invalid" => "is invalid, as during a rebuild".into(),
        other => format!("has the status {}", text::quoted(other)),
    }
}

/// Such as `the pool "cache" has 1.0 GB free of 500.0 GB`, if that is nearly full.
fn if_full(what: String, Space { free_space, total_space }: Space) -> Option<String> {
    let (free, total) =
        free_space.zip(total_space).filter(|(free, total)| is_nearly_full(*free, *total))?;
    Some(format!("{what} has {} free of {}", text::bytes(free), text::bytes(total)))
}

/// A data disk that is full is no trouble while the array has room.
fn full_volumes(array: Space, slots: &[Slot]) -> Vec<String> {
    let pools = slots.iter().filter(|slot| is_pool(slot));
    let pools = pools
        .filter_map(|slot| if_full(format!("the pool {}", text::quoted(&slot.name)), slot.space));
    if_full("the array".into(), array).into_iter().chain(pools).collect()
}

/// The pools and shares that are nearly full, on every host that can be read.
pub async fn full_storage(stack: &Stack) -> Vec<String> {
    let on_host = async |host: Arc<Instance>| {
        let (array, shares) = tokio::join!(Array::read(&host), shares::read(&host));
        let volumes = array.map(|array| full_volumes(array.data.space(), &array.data.slots().rows));
        let shares = shares.into_iter().flat_map(|shares| shares.data.rows).filter_map(|share| {
            let total_space = share
                .free_space
                .zip(share.used_space)
                .map(|(free, used)| free.saturating_add(used));
            if_full(
                format!("the share {}", text::quoted(&share.name)),
                Space { free_space: share.free_space, total_space },
            )
        });
        let full = volumes.unwrap_or_default().into_iter().chain(shares);
        Ok(Vec::from_iter(full.map(|full| format!("On {}, {full}.", host.source))))
    };
    let answers = stack.ask(&[UNRAID], on_host).await;
    answers.into_iter().flat_map(|(_, full)| full.unwrap_or_default()).take(MOST_NAMED).collect()
}

/// The resources that the key may not read, by Unraid's names for them.
pub async fn denied_reads(instance: &Instance) -> Vec<&'static str> {
    const PROBES: [(&str, &str); 6] = [
        ("ARRAY", "query MayReadArray { array { id } }"),
        ("SHARE", "query MayReadShares { shares { id } }"),
        ("DOCKER", "query MayReadDocker { docker { id } }"),
        ("VMS", "query MayReadVms { vms { id } }"),
        ("NOTIFICATIONS", "query MayReadNotifications { notifications { id } }"),
        ("LOGS", "query MayReadLogs { logFiles { name } }"),
    ];
    let probes = PROBES.map(async |(resource, query)| {
        let refusal = instance.select::<Value>(query, json!({}), "").await.err()?;
        (refusal.cause == Some(Cause::MissingPermission)).then_some(resource)
    });
    join_all(probes).await.into_iter().flatten().collect()
}
