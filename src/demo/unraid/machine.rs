//! What can change on the host.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fixtures::{self, id};
use crate::demo::clock::{self, HOUR};
use crate::demo::host::Host;
use crate::demo::shared::Shared;
use crate::service::Service;

pub struct Machine {
    pub is_started: bool,
    pub slots: Vec<Value>,
    pub ups: Value,
    pub parity: &'static str,
    pub containers: Vec<Container>,
    /// Each one's name and state.
    pub vms: Vec<(&'static str, &'static str)>,
    pub notifications: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all(deserialize = "lowercase", serialize = "UPPERCASE"))]
pub enum Run {
    Running,
    Paused,
    Exited,
}

pub struct Container {
    pub name: String,
    pub state: Run,
    /// Outside, and inside.
    ports: (u16, u16),
    is_off: Shared<bool>,
}

impl Machine {
    pub fn new(services: &[Host]) -> Self {
        let apps =
            services.iter().filter(|host| host.service != Service::Unraid).map(|host| Container {
                name: host.service.key().to_owned(),
                state: Run::Running,
                ports: (host.port(), host.service.default_port()),
                is_off: host.is_off.clone(),
            });
        let idle = Container {
            name: "tdarr".into(),
            state: Run::Exited,
            ports: (8265, 8265),
            is_off: Shared::default(),
        };
        Self {
            is_started: true,
            slots: fixtures::slots(),
            ups: fixtures::ups(),
            parity: "COMPLETED",
            containers: apps.chain([idle]).collect(),
            vms: vec![("Home Assistant", "RUNNING"), ("Windows", "SHUTOFF")],
            notifications: fixtures::notifications(),
        }
    }

    pub fn container(&mut self, arguments: &Value) -> Result<&mut Container, String> {
        let found = self.containers.iter_mut().find(|it| names(arguments, &it.id()));
        found.ok_or_else(|| "No such container".into())
    }

    pub fn array(&self) -> Value {
        // Like the API, it leaves out a slot whose device has gone.
        let present =
            || self.slots.iter().filter(|slot| slot.get("device").is_some_and(Value::is_string));
        let of = |kind: &str| {
            Vec::from_iter(present().filter(|slot| slot.get("type").is_some_and(|it| it == kind)))
        };
        let sum =
            |field| of("DATA").iter().filter_map(|slot| slot.get(field)?.as_u64()).sum::<u64>();
        let (free, total) = (sum("fsFree"), sum("fsSize"));
        let kilobytes = json!({ "free": free.to_string(), "used": total.saturating_sub(free).to_string(), "total": total.to_string() });
        let progress = if self.parity == "COMPLETED" { 0 } else { 12 };
        json!({
            "id": id("array"),
            "state": if self.is_started { "STARTED" } else { "STOPPED" },
            "capacity": { "kilobytes": kilobytes },
            "parities": of("PARITY"),
            "disks": of("DATA"),
            "caches": of("CACHE"),
            "parityCheckStatus": { "status": self.parity, "date": clock::midnight(-24), "duration": 19 * HOUR, "progress": progress },
        })
    }
}

/// Whether the `id` argument is `own`, which is taken with or without its prefix.
pub fn names(arguments: &Value, own: &str) -> bool {
    arguments
        .get("id")
        .and_then(Value::as_str)
        .is_some_and(|given| given == own || id(given) == own)
}

impl Container {
    pub fn id(&self) -> String {
        id(&format!(
            "{:0<64}",
            format!(
                "c0ffee{:04x}",
                self.name
                    .bytes()
                    .fold(0_u16, |sum, it| sum.wrapping_mul(31).wrapping_add(it.into()))
            )
        ))
    }

    pub fn set(&mut self, state: Run) {
        self.state = state;
        *self.is_off.lock() = state != Run::Running;
    }

    pub fn resource(&self) -> Value {
        let ports = json!([{ "publicPort": self.ports.0, "privatePort": self.ports.1 }]);
        json!({
            "id": self.id(),
            "names": [format!("/{}", self.name)],
            "image": format!("demo/{}:latest", self.name),
            "state": self.state,
            "status": match self.state {
                Run::Running => "Up 3 days",
                Run::Paused => "Up 3 days (Paused)",
                Run::Exited => "Exited (137) 2 hours ago",
            },
            "autoStart": self.name != "tdarr",
            "hostConfig": { "networkMode": "bridge" },
            "labels": { "maintainer": "demo", "app.token": fixtures::SECRET },
            // Docker knows none for a container that is down.
            "ports": if self.state == Run::Exited { json!([]) } else { ports.clone() },
            "templatePorts": ports,
        })
    }

    pub fn log(&self) -> Vec<Value> {
        let last = if self.state == Run::Exited { "Out of memory: killed" } else { "Listening" };
        let lines = [(72, "Starting"), (71, "Migrations are done"), (2, last)];
        let line = |(hours, message): (i64, _)| json!({ "timestamp": clock::from_now(-hours * HOUR), "message": message });
        lines.map(line).into()
    }
}
