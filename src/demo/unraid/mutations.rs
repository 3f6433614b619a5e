//! The mutations that have tools, and a few that only `unraid.mutate` reaches.

use serde_json::{Value, json};

use super::fixtures::SECRET;
use super::machine::{Machine, Run, names};
use super::queries::vm_id;
use crate::demo::reply::merged;

impl Machine {
    pub fn mutate(&mut self, field: &str, arguments: &Value) -> Option<Result<Value, String>> {
        Some(match field.split('.').collect::<Vec<_>>().as_slice() {
            ["array" | "docker" | "vm" | "parityCheck" | "apiKey" | "rclone"] => Ok(json!({})),
            ["array", "setState"] => {
                self.set_array(arguments.pointer("/input/desiredState")? == "START")
            }
            ["docker", "removeContainer"] => self.remove_container(arguments),
            ["docker", verb] => {
                let state = match *verb {
                    "start" | "restart" | "unpause" | "updateContainer" => Run::Running,
                    "pause" => Run::Paused,
                    "stop" => Run::Exited,
                    _ => return None,
                };
                self.container(arguments).map(|container| {
                    container.set(state);
                    container.resource()
                })
            }
            ["vm", verb] => {
                let state = match *verb {
                    "start" | "resume" | "reboot" | "reset" => "RUNNING",
                    "pause" => "PAUSED",
                    "stop" | "forceStop" => "SHUTOFF",
                    _ => return None,
                };
                let vm = self.vms.iter_mut().find(|(name, _)| names(arguments, &vm_id(name)));
                vm.map(|vm| vm.1 = state).map(|()| json!(true)).ok_or("Domain not found".into())
            }
            ["parityCheck", verb] => {
                self.parity = match *verb {
                    "start" | "resume" => "RUNNING",
                    "pause" => "PAUSED",
                    "cancel" => "CANCELLED",
                    _ => return None,
                };
                Ok(json!([]))
            }
            ["archiveNotifications" | "recalculateOverview"] => {
                Ok(self.archive(arguments.get("ids").and_then(Value::as_array)))
            }
            ["apiKey", "create"] => {
                Ok(json!({ "name": arguments.pointer("/input/name"), "key": SECRET }))
            }
            ["rclone", "createRCloneRemote"] => Ok(arguments.get("input")?.clone()),
            _ => return None,
        })
    }

    fn set_array(&mut self, start: bool) -> Result<Value, String> {
        if self.is_started == start {
            return Err("The array is already in that state".into());
        }
        self.is_started = start;
        for container in &mut self.containers {
            container.set(if start && container.name != "tdarr" {
                Run::Running
            } else {
                Run::Exited
            });
        }
        self.vms.iter_mut().for_each(|vm| vm.1 = "SHUTOFF");
        Ok(self.array())
    }

    fn remove_container(&mut self, arguments: &Value) -> Result<Value, String> {
        self.container(arguments)?.set(Run::Exited);
        self.containers.retain(|container| !names(arguments, &container.id()));
        Ok(json!(true))
    }

    fn archive(&mut self, ids: Option<&Vec<Value>>) -> Value {
        let is_named =
            |it: &&mut Value| ids.zip(it.get("id")).is_some_and(|(ids, id)| ids.contains(id));
        for notification in self.notifications.iter_mut().filter(is_named) {
            *notification = merged(notification.take(), json!({ "type": "ARCHIVE" }));
        }
        let unread = self
            .notifications
            .iter()
            .filter(|it| it.get("type").is_some_and(|kind| kind == "UNREAD"));
        json!({ "unread": { "total": unread.count() } })
    }
}
