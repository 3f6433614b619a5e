//! Who is calling, and what they may do. The policy applies on top: no right loosens it.

use std::sync::Arc;

use arrstack::Tier;

use crate::service::Service;

/// Each includes the ones before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    /// Also reports problems, and answers in its own threads.
    Read,
    /// Works on every thread. Its writes to a service are parked for the owner.
    Propose,
    /// Applies write plans.
    Write,
    /// Applies destructive plans and profile changes, and sees what other callers did.
    Admin,
}

impl Scope {
    pub const NAMED: [(&str, Self); 4] = [
        ("read", Self::Read),
        ("propose", Self::Propose),
        ("write", Self::Write),
        ("admin", Self::Admin),
    ];

    /// The lowest that applies a plan of `tier` by itself.
    pub fn for_tier(tier: Tier) -> Self {
        match tier {
            Tier::Read => Self::Read,
            Tier::Write => Self::Write,
            Tier::Destructive => Self::Admin,
        }
    }

    pub fn name(self) -> &'static str {
        Self::NAMED.iter().find(|(_, scope)| *scope == self).map_or("", |(name, _)| name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Caller {
    /// What tokens, proposals, threads and audit rows belong to. Never a connection: clients open
    /// a new one for each call.
    pub name: Arc<str>,
    pub scope: Scope,
    /// `None` is all of them.
    pub services: Option<Arc<[Service]>>,
    /// A person who may approve, at the command line or signed in to the page. Never an MCP client.
    pub is_owner: bool,
}

impl Caller {
    /// Over stdio and on the command line.
    pub const LOCAL: &str = "local";
    /// The holder of the single bearer token.
    pub const BEARER: &str = "bearer";
    /// Over HTTP on loopback, with no authentication configured.
    pub const ANONYMOUS: &str = "anonymous";

    /// A model with every right but approving.
    pub fn admin(name: &str) -> Self {
        Self { name: name.into(), scope: Scope::Admin, services: None, is_owner: false }
    }

    pub fn owner(name: &str) -> Self {
        Self { is_owner: true, ..Self::admin(name) }
    }

    pub fn covers(&self, service: Service) -> bool {
        self.services.as_ref().is_none_or(|services| services.contains(&service))
    }

    pub fn service_keys(&self) -> Option<Vec<String>> {
        Some(self.services.as_ref()?.iter().map(|service| service.key().to_owned()).collect())
    }

    /// The caller whose records alone it may see, unless it may see everyone's.
    pub fn confined_to(&self) -> Option<String> {
        (self.scope < Scope::Admin).then(|| self.name.to_string())
    }
}
