//! The host's hardware and settings, as its API gives them.

use serde_json::{Value, json};

use crate::demo::clock::{self, DAY, HOUR};
use crate::demo::reply::merged;

/// Stands for each of the host's own secrets. It is the demo's passkey, which must never be shown.
pub const SECRET: &str = "5ec2e75ec2e75ec2e75ec2e75ec2e700";
/// In the API's kilobytes.
const TERABYTE: u64 = 1_000_000_000;

pub fn id(own: &str) -> String {
    format!("demo:{own}")
}

pub fn slots() -> Vec<Value> {
    let slot = |(name, device, kind, size, free, is_spinning): (
        &str,
        &str,
        &str,
        u64,
        u64,
        bool,
    )| {
        let holds_files = kind != "PARITY";
        json!({
            "id": id(name), "name": name, "device": device, "type": kind, "status": "DISK_OK",
            "size": size * 1000 / 1024, "temp": is_spinning.then_some(36), "numErrors": 0, "isSpinning": is_spinning,
            "fsType": holds_files.then_some("xfs"), "fsSize": holds_files.then_some(size), "fsFree": holds_files.then_some(free),
        })
    };
    let all = [
        ("parity", "sdb", "PARITY", 8 * TERABYTE, 0, false),
        ("disk1", "sdc", "DATA", 8 * TERABYTE, 3 * TERABYTE, true),
        ("disk2", "sdd", "DATA", 4 * TERABYTE, TERABYTE, false),
        ("cache", "nvme0n1", "CACHE", TERABYTE, TERABYTE / 2, true),
        ("anime", "sde", "CACHE", 2 * TERABYTE, TERABYTE / 1000, true),
    ];
    all.map(slot).into()
}

pub fn disk(slot: &Value) -> Value {
    let field = |name| slot.get(name).cloned().unwrap_or_default();
    let device = field("device");
    let device = device.as_str().unwrap_or_default();
    json!({
        "device": format!("/dev/{device}"), "name": "Demo Disk", "serialNum": format!("DEMO-{device}"), "type": "HD",
        "interfaceType": "SATA", "size": field("size").as_u64().map(|it| it * 1024), "smartStatus": "OK",
        "temperature": field("temp"), "isSpinning": field("isSpinning"),
    })
}

pub fn ups() -> Value {
    json!({ "name": "Demo UPS 900", "status": "ONLINE", "battery": { "chargeLevel": 100, "estimatedRuntime": 2400 }, "power": { "loadPercentage": 18 } })
}

pub fn notifications() -> Vec<Value> {
    let notification = |(name, importance, subject, hours): (&str, &str, &str, i64)| {
        json!({
            "id": id(&format!("{name}.notify")), "type": "UNREAD", "importance": importance, "title": "Unraid",
            "subject": subject, "description": "", "timestamp": clock::from_now(-hours * HOUR),
        })
    };
    [
        ("parity", "INFO", "Parity check finished with 0 errors", 550),
        ("anime", "ALERT", "The pool anime is low on space", 5),
    ]
    .map(notification)
    .into()
}

/// A root field that never changes.
pub fn constant(field: &str, version: &str) -> Option<Value> {
    let share = |name: &str, free: u64, used: u64| json!({ "id": id(name), "name": name, "comment": "", "free": free, "used": used, "size": 0, "include": [], "exclude": [] });
    let check = |days, errors| json!({ "status": "COMPLETED", "date": clock::midnight(days), "duration": 19 * HOUR, "errors": errors });
    Some(match field {
        "online" => json!(true),
        "info" => json!({
            "id": id("info"),
            "os": { "hostname": "Tower", "uptime": clock::from_now(-3 * DAY) },
            "cpu": { "brand": "Demo CPU", "cores": 6, "threads": 12 },
            "versions": { "core": { "unraid": version, "api": "4.37.2", "kernel": "6.18.0" } },
            "networkInterfaces": [{
                "name": "eth0", "operstate": "up", "speed": 2500, "mtu": 1500, "ipAddress": "192.0.2.10",
                "gateway": "192.0.2.1", "ipv6Address": null, "useDhcp": true,
            }],
        }),
        "metrics" => json!({
            "cpu": { "percentTotal": 7.25 },
            "memory": { "total": 32_000_000_000_u64, "available": 24_000_000_000_u64, "percentTotal": 25.0, "swapTotal": 0, "swapUsed": 0 },
            "network": [{ "name": "eth0", "rxSec": 5_120_000.5, "txSec": 64_000.0 }],
        }),
        "shares" => json!([
            share("appdata", TERABYTE / 2, TERABYTE / 2),
            share("media", 4 * TERABYTE, 8 * TERABYTE),
            merged(
                share("anime", TERABYTE / 1000, 2 * TERABYTE - TERABYTE / 1000),
                json!({ "comment": "On its own pool" })
            ),
        ]),
        "parityHistory" => json!([check(-54, 3), check(-24, 0)]),
        "services" => json!([{ "name": "unraid-api", "online": true, "version": "4.37.2" }]),
        "plugins" => json!([{ "name": "unraid-api-plugin-connect", "version": "1.0.0" }]),
        "installedUnraidPlugins" => json!(["community.applications.plg"]),
        "logFiles" => {
            json!([{ "name": "syslog", "size": 4096, "modifiedAt": clock::from_now(-HOUR) }])
        }
        "vars" => json!({
            "name": "Tower", "timeZone": "UTC", "useSsl": false, "useSsh": true, "useTelnet": false, "startArray": true,
            "spindownDelay": "30", "shareMoverSchedule": "40 3 * * *", "shareMoverActive": false, "safeMode": false,
            "configValid": true, "csrfToken": SECRET,
        }),
        "registration" => {
            json!({ "type": "LIFETIME", "state": "LIFETIME", "expiration": null, "updateExpiration": null, "keyFile": { "contents": SECRET } })
        }
        "flash" => json!({ "vendor": "Demo", "product": "Flash Drive", "guid": SECRET }),
        "rclone" => {
            json!({ "remotes": [{ "name": "offsite", "type": "b2", "parameters": { "account": SECRET }, "config": { "account": SECRET } }] })
        }
        "remoteAccess" => json!({ "accessType": "DISABLED", "forwardType": null, "port": null }),
        "apiKeys" => json!([{ "name": "dashboard", "key": SECRET }]),
        "server" => json!({ "name": "Tower", "apikey": SECRET }),
        "settings" => {
            json!({ "unified": { "values": { "sso": { "providers": [{ "clientId": "tower", "clientSecret": SECRET }] } } } })
        }
        _ => return None,
    })
}
