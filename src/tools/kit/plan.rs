//! A change as data: what policy judges and what a confirmation is for.

use std::sync::Arc;

use arrstack::Tier;
use futures_util::future::BoxFuture;
use serde_json::Value;

use super::{Instance, Stack, Writers};
use crate::digest::digest;
use crate::error::Result;

pub enum Planned<C, R> {
    AlreadyDone(R),
    Change(Plan, C),
}

pub struct Plan {
    pub tier: Tier,
    /// For a person to approve. The pipeline adds the instance and the arguments.
    pub summary: String,
    pub targets: Vec<Target>,
    pub reversible: bool,
    /// A reference into the instance's stash, which must last as long as the plan is parked.
    pub relies_on: Option<String>,
}

impl Plan {
    pub fn write(summary: String, target: Target) -> Self {
        Self::many(Tier::Write, summary, vec![target])
    }

    pub fn destructive(summary: String, target: Target) -> Self {
        Self::many(Tier::Destructive, summary, vec![target])
    }

    /// When it is confirmed, some of the targets may have gone, and no other may have come.
    pub fn many(tier: Tier, summary: String, targets: Vec<Target>) -> Self {
        Self { tier, summary, targets, reversible: false, relies_on: None }
    }

    /// Says that applying it will leave a `Reversal`.
    pub fn reversible(self) -> Self {
        Self { reversible: true, ..self }
    }

    pub fn relying_on(self, reference: &str) -> Self {
        Self { relies_on: Some(reference.to_owned()), ..self }
    }
}

/// One thing that a plan acts on.
pub struct Target {
    pub fingerprint: String,
    pub deletes_title: bool,
    pub erased_bytes: u64,
    /// In the plan of a `stack.*` tool, the identity of the instance that is written to.
    pub instance: Option<String>,
    /// How a result names it if it has gone or recovered by the time the plan is confirmed.
    pub name: Option<String>,
}

impl Target {
    /// `identity` is all that must still hold when the plan is confirmed: external ids, paths and
    /// files, but never progress or statistics.
    pub fn new(identity: &Value) -> Self {
        let fingerprint = digest(&identity.to_string());
        Self { fingerprint, deletes_title: false, erased_bytes: 0, instance: None, name: None }
    }

    /// A `stack.*` tool gets a writer only for the instances that its targets are on.
    pub fn on(self, instance: &Instance) -> Self {
        let fingerprint = digest(&format!("{} {}", instance.identity, self.fingerprint));
        Self { fingerprint, instance: Some(instance.identity.clone()), ..self }
    }

    pub fn called(self, name: String) -> Self {
        Self { name: Some(name), ..self }
    }

    /// A title that is deleted, and the bytes that go with it.
    pub fn deleted_with(self, bytes: u64) -> Self {
        Self { deletes_title: true, ..self.erasing(bytes) }
    }

    /// Files that go while their title stays.
    pub fn erasing(self, bytes: u64) -> Self {
        Self { erased_bytes: bytes, ..self }
    }
}

/// [`Planned`] with its types erased.
pub enum Step {
    AlreadyDone(Value),
    Change { plan: Plan, apply: Apply },
}

pub type Apply =
    Box<dyn FnOnce(Arc<Stack>, Writers) -> BoxFuture<'static, Result<Applied>> + Send + Sync>;

pub struct Applied {
    pub result: Value,
    pub reversal: Option<Value>,
}
