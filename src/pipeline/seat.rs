//! The configured instances, with what only the pipeline may hold: the way to write to them.

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::caller::Caller;
use crate::config::{Config, Mode, Permissions};
use crate::error::{Code, Result, ToolError};
use crate::service::Service;
use crate::state::State;
use crate::tools::kit::{Instance, Tenant, Tool, Zone};
use crate::transport::Connection;

pub const INSTANCE: &str = "instance";

pub struct Seat {
    pub instance: Arc<Instance>,
    pub connection: Connection,
    pub permissions: Permissions,
    pub is_default: bool,
}

pub struct Seats(Vec<Arc<Seat>>);

impl Seats {
    pub fn new(config: &Config, state: &Arc<State>) -> Self {
        let zone = Arc::new(Zone::new(config.timezone.clone()));
        let seats = config.instances.iter().map(|settings| {
            let source = config.source(settings);
            let connection =
                Connection::new(settings.service, source.clone(), settings.endpoint.clone());
            let mut instance = Instance::new(
                settings,
                source,
                connection.reader(),
                Arc::clone(&zone),
                Arc::clone(state),
                config.limits.index_max_age,
            );
            if settings.service == Service::Unraid {
                let others = config.instances.iter().filter(|it| it.service != Service::Unraid);
                instance.tenants = others.map(|it| Tenant::new(it, config.source(it))).collect();
            }
            if config.policy.read_only {
                instance.permissions.mode = Mode::ReadOnly;
            }
            Seat {
                instance: Arc::new(instance),
                connection,
                permissions: settings.permissions,
                is_default: settings.is_default,
            }
        });
        Self(seats.map(Arc::new).collect())
    }

    pub fn covered_by(&self, caller: &Caller) -> Self {
        Self(self.0.iter().filter(|seat| caller.covers(seat.instance.service)).cloned().collect())
    }

    fn all(&self) -> impl Iterator<Item = &Seat> {
        self.0.iter().map(Arc::as_ref)
    }

    pub fn instances(&self) -> impl Iterator<Item = Arc<Instance>> {
        self.0.iter().map(|seat| Arc::clone(&seat.instance))
    }

    pub fn of(&self, service: Service) -> impl Iterator<Item = &Seat> {
        self.all().filter(move |seat| seat.instance.service == service)
    }

    /// Those that `tool` can act on.
    pub fn for_tool(&self, tool: &Tool) -> impl Iterator<Item = &Seat> {
        self.all().filter(move |seat| {
            tool.body.service().is_none_or(|service| seat.instance.service == service)
        })
    }

    pub fn with_identity(&self, identity: &str) -> Option<&Seat> {
        self.all().find(|seat| seat.instance.identity == identity)
    }

    /// A service's only instance is not in the schema, and may still be named.
    pub fn drop_needless_name(&self, service: Service, arguments: &mut Map<String, Value>) {
        if let [only] = self.of(service).collect::<Vec<_>>().as_slice() {
            arguments.retain(|name, value| name != INSTANCE || *value != only.instance.name);
        }
    }

    /// Takes `instance` out of arguments that the schema has passed, and returns its seat.
    pub fn take(&self, service: Service, arguments: &mut Map<String, Value>) -> Result<&Seat> {
        let name = arguments.shift_remove(INSTANCE);
        let is_meant = |seat: &&Seat| {
            name.as_ref().map_or(seat.is_default, |name| *name == seat.instance.name)
        };
        self.of(service).find(is_meant).ok_or_else(|| not_configured(service))
    }
}

pub fn not_configured(service: Service) -> ToolError {
    let hint = format!(
        "Set {} and {}, or enable it in the configuration file if there is one. Then restart arrstack.",
        service.variable("URL"),
        service.variable("API_KEY")
    );
    ToolError::new(Code::NotConfigured, format!("{service} is not configured."), hint)
}

/// Such as `sonarr, radarr/4k`.
pub fn sources<'a>(instances: impl Iterator<Item = &'a Instance>) -> String {
    instances.map(|instance| instance.source.as_str()).collect::<Vec<_>>().join(", ")
}
