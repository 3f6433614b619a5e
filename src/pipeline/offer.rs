//! Which tools a caller has: by the configuration, the policy, and the caller's own rights.

use arrstack::Tier;
use serde_json::{Map, Value};

use super::catalogue::Entry;
use super::{Pipeline, Schemas, policy, seat};
use crate::caller::Scope;
use crate::error::{Code, Result, ToolError};
use crate::service::Service;
use crate::tools::kit::{Body, Offered, Tool};

impl Pipeline {
    /// Of one of [`Offered::tools`], under this configuration.
    pub fn schemas(&self, tool: &Tool) -> Schemas {
        Schemas::listed(tool, &Vec::from_iter(self.shared.seats.for_tool(tool)))
    }

    /// Whether one of the tool's plans can destroy something, for this caller.
    pub fn may_destroy(&self, tool: &Tool) -> bool {
        tool.highest_tier == Tier::Destructive
            && !self.stack.policy.disable_destructive
            && matches!(self.caller().scope, Scope::Propose | Scope::Admin)
    }

    /// Any tool, whether or not it is offered.
    pub(super) fn find(&self, name: &str) -> Result<&Entry> {
        self.shared.catalogue.find(name).map(|entry| self.as_offered(entry))
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.shared.catalogue.entries().map(|entry| self.as_offered(entry))
    }

    /// Where nothing can be written a script still runs, and is a read.
    fn as_offered<'a>(&'a self, entry: &'a Entry) -> &'a Entry {
        match entry.tool.body {
            Body::Script if self.offer(&entry.tool).is_err() => &self.shared.scripts.read_only,
            _ => entry,
        }
    }

    pub(super) fn offer(&self, tool: &Tool) -> Result<()> {
        self.configured_for(tool)?;
        policy::within_scope(self.caller(), tool, tool.tier)
    }

    /// Whether the tool has an instance to act on, and the policy allows it there.
    pub(super) fn configured_for(&self, tool: &Tool) -> Result<()> {
        policy::permit_any(&self.stack.policy, self.seats.for_tool(tool), tool)
            .unwrap_or_else(|| tool.body.service().map_or(Ok(()), |service| self.reaches(service)))
    }

    pub(super) fn reaches(&self, service: Service) -> Result<()> {
        if !self.caller().covers(service) {
            let hint = "Tell the user. Only the owner can add it to the caller's services.";
            return Err(ToolError::new(
                Code::PolicyDenied,
                format!("This caller may not use {service}."),
                hint,
            ));
        }
        self.seats.of(service).next().map(drop).ok_or_else(|| seat::not_configured(service))
    }
}

impl Offered for Pipeline {
    /// In a stable order.
    fn tools(&self) -> Vec<&Tool> {
        self.entries().map(|entry| &entry.tool).filter(|tool| self.offer(tool).is_ok()).collect()
    }

    fn input_schema(&self, tool: &Tool) -> Value {
        let schema = |entry: &Entry| Map::clone(entry.input(&self.shared.seats));
        self.find(&tool.name).map(schema).unwrap_or_default().into()
    }
}
