//! The fields that are computed.

use serde_json::{Value, json};

use super::fixtures::{self, id};
use super::machine::{Container, Machine};

const SYSLOG: &str = "Tower emhttpd: Starting services\nTower kernel: mdcmd: spindown 0\nTower kernel: Out of memory: Killed process (tdarr)\n";

impl Machine {
    pub fn query(
        &mut self,
        field: &str,
        arguments: &Value,
        version: &str,
    ) -> Option<Result<Value, String>> {
        Some(Ok(match field {
            "array" => self.array(),
            "vars.mdNumDisabled" => json!(
                1 + self
                    .slots
                    .iter()
                    .filter(|it| it.get("status").is_some_and(|it| it.to_string().contains("DSBL")))
                    .count()
            ),
            "vars.mdNumMissing" => json!(0),
            "disks" => self.slots.iter().map(fixtures::disk).collect(),
            "upsDevices" => json!([self.ups]),
            "docker.containers" | "vms.domains" if !self.is_started => {
                return Some(Err("The service is not running".into()));
            }
            "docker" | "vms" | "notifications" => json!({ "id": id(field) }),
            "docker.containers" => self.containers.iter().map(Container::resource).collect(),
            "docker.logs" => {
                return Some(self.container(arguments).map(|it| json!({ "lines": it.log() })));
            }
            "vms.domains" => self
                .vms
                .iter()
                .map(|(name, state)| json!({ "id": vm_id(name), "name": name, "state": state }))
                .collect(),
            "notifications.list" => self
                .notifications
                .iter()
                .filter(|it| it.get("type") == arguments.pointer("/filter/type"))
                .cloned()
                .collect(),
            "logFile" => json!({ "content": SYSLOG }),
            _ => fixtures::constant(field, version)?,
        }))
    }
}

pub fn vm_id(name: &str) -> String {
    id(&format!("00000000-0000-4000-8000-{:012}", name.len()))
}
