//! Unraid, the host underneath, over its GraphQL API. Each query stands beside the type that it
//! fills, and a field's `alias` is its name there.

mod array;
mod containers;
mod control;
mod devices;
mod fields;
mod health;
mod logs;
mod notifications;
mod parity;
mod raw;
mod settings;
mod shares;
mod system;
mod tenancy;
mod vms;

use serde_json::Value;

pub use self::health::{HostSummary, denied_reads, full_storage, health};
pub use self::tenancy::{Outage, outages};
use super::kit::prelude::*;
use crate::transport::graphql::{Mutation, Request, Response};

const UNRAID: Service = Service::Unraid;

pub fn tools() -> Vec<Tool> {
    let tools = gather([
        system::tools(),
        array::tools(),
        devices::tools(),
        parity::tools(),
        shares::tools(),
        containers::tools(),
        control::tools(),
        vms::tools(),
        notifications::tools(),
        logs::tools(),
        settings::tools(),
        raw::tools(),
    ]);
    under(Topic::System, tools)
}

/// One of our own mutations, as a plan hands it to its `apply`.
struct Change {
    tier: Tier,
    mutation: String,
    variables: Value,
}

impl Change {
    async fn send(&self, instance: &Instance, writer: &Writer) -> Result<()> {
        let request = Request { query: &self.mutation, variables: &self.variables };
        let Response { errors, .. } = match self.tier {
            Tier::Destructive => writer.send(Mutation::<true>(request)).await?,
            _ => writer.send(Mutation::<false>(request)).await?,
        };
        if errors.is_empty() { Ok(()) } else { Err(instance.refused(&errors)) }
    }
}

/// The answer to a change that Unraid makes in its own time.
#[derive(Serialize, JsonSchema)]
struct Progress {
    /// As read afterwards.
    state: String,
    /// Whether that differs from before.
    changed: bool,
    hint: Option<String>,
}

impl Progress {
    fn unchanged(state: String) -> Self {
        Self { state, changed: false, hint: None }
    }

    fn new(before: &str, state: String, reader: &str) -> Self {
        let hint = format!(
            "Unraid accepted the request, and is not there yet. It can take minutes: check with {reader}."
        );
        let changed = state != before;
        Self { state, changed, hint: (!changed).then_some(hint) }
    }
}
