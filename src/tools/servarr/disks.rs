//! The disks that an app sees.

use std::fmt;

use arrstack::servarr::ListDiskSpace;

use crate::tools::kit::prelude::*;

const NEARLY_FULL_PCT: f64 = 95.0;
/// A large array has room for many downloads in its last few percent.
const PLENTY: u64 = 500_000_000_000;

#[derive(Serialize, JsonSchema)]
pub struct Disk {
    path: String,
    label: Option<String>,
    pub free_space: Option<i64>,
    total_space: Option<i64>,
    used_pct: Option<f64>,
}

pub async fn read(instance: &Instance) -> Result<Rows<Disk>> {
    let disks = instance.list(ListDiskSpace, |disk| {
        let space = disk.free_space.zip(disk.total_space);
        Some(Disk {
            path: disk.path?,
            label: present(disk.label),
            free_space: disk.free_space,
            total_space: disk.total_space,
            used_pct: space
                .and_then(|(free, total)| percent_of(total as f64 - free as f64, total as f64)),
        })
    });
    disks.await
}

impl Disk {
    pub fn is_nearly_full(&self) -> bool {
        self.free_space.is_some()
            && is_nearly_full(amount(self.free_space), amount(self.total_space))
    }
}

pub fn is_nearly_full(free: u64, total: u64) -> bool {
    free < PLENTY
        && percent_of(total.saturating_sub(free) as f64, total as f64)
            .is_some_and(|used| used >= NEARLY_FULL_PCT)
}

/// Such as `/data has 2.0 GB free of 12.0 TB`.
impl fmt::Display for Disk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [free, total] = [self.free_space, self.total_space].map(|it| text::bytes(amount(it)));
        write!(f, "{} has {free} free of {total}", self.path)
    }
}
