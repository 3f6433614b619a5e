//! `arrstack demo` as a process of its own, with its control routes.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use super::{Value, agent, contract, json, text};

pub const SERVICES: [&str; 13] = [
    "sonarr",
    "radarr",
    "lidarr",
    "prowlarr",
    "jellyfin",
    "bazarr",
    "chaptarr",
    "seerr",
    "qbittorrent",
    "sabnzbd",
    "plex",
    "tautulli",
    "unraid",
];

pub struct Demo {
    process: Child,
    pub variables: BTreeMap<String, String>,
    /// Services that a test passes off as another app, so that their requests are not their own.
    pub impostors: Vec<&'static str>,
}

impl Demo {
    pub fn start(options: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_arrstack"));
        let mut process = command
            .args(["demo", "--record"])
            .args(options)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines().take(2 * SERVICES.len());
        let variables = lines.map(|line| {
            let line = line.unwrap();
            let (name, value) = line.trim_start_matches("export ").split_once('=').unwrap();
            (name.to_owned(), value.to_owned())
        });
        Self { variables: variables.collect(), process, impostors: Vec::new() }
    }

    pub fn url(&self, service: &str) -> &str {
        &self.variables[&format!("{}_URL", service.to_uppercase())]
    }

    pub fn key(&self, service: &str) -> &str {
        let setting = if service == "plex" { "TOKEN" } else { "API_KEY" };
        &self.variables[&format!("{}_{setting}", service.to_uppercase())]
    }

    /// Without the base path.
    pub fn origin(&self, service: &str) -> String {
        url::Url::parse(self.url(service)).unwrap().origin().ascii_serialization()
    }

    pub fn requests(&self, service: &str) -> Vec<Value> {
        let mut reply =
            agent().get(format!("{}/_demo/requests", self.origin(service))).call().unwrap();
        serde_json::from_slice(
            &reply.body_mut().with_config().limit(u64::MAX).read_to_vec().unwrap(),
        )
        .unwrap()
    }

    /// How many requests came for a route such as `GET /api/v3/movie`.
    pub fn count(&self, service: &str, route: &str) -> usize {
        self.requests(service).iter().filter(|request| route_of(request) == route).count()
    }

    /// Every request that changes something, to any service.
    pub fn writes(&self) -> Vec<Value> {
        SERVICES
            .iter()
            .flat_map(|service| self.requests(service))
            .filter(|request| request["is_write"] == true)
            .collect()
    }

    /// Makes every request for `route` go wrong, or with `*` every request.
    pub fn fault(&self, service: &str, route: &str, fault: Value) {
        self.fault_times(service, route, None, fault);
    }

    pub fn fault_times(&self, service: &str, route: &str, times: Option<u32>, fault: Value) {
        let (method, path) = route.split_once(' ').unzip();
        self.control(
            "POST",
            service,
            "faults",
            json!({ "method": method, "path": path, "times": times, "fault": fault }),
        );
    }

    pub fn fault_method(&self, service: &str, method: &str, fault: Value) {
        self.control("POST", service, "faults", json!({ "method": method, "fault": fault }));
    }

    /// Answers `route` with this JSON instead.
    pub fn reply(&self, service: &str, route: &str, status: u16, body: &Value) {
        self.fault(
            service,
            route,
            json!({ "kind": "reply", "status": status, "body": body.to_string() }),
        );
    }

    pub fn heal(&self, service: &str) {
        self.control("DELETE", service, "faults", json!({}));
    }

    pub fn patch(&self, service: &str, what: &str, change: Value) {
        self.control("PATCH", service, what, change);
    }

    /// Adds `downloads` or `history`.
    pub fn stage(&self, service: &str, what: &str, list: Value) {
        self.control("POST", service, what, list);
    }

    pub fn empty_queues(&self) {
        for service in ["sonarr", "radarr", "lidarr", "chaptarr"] {
            self.control("DELETE", service, "downloads", json!({}));
        }
    }

    pub fn control(&self, method: &str, service: &str, what: &str, body: Value) {
        let request = http::Request::builder()
            .method(method)
            .uri(format!("{}/_demo/{what}", self.origin(service)));
        let request =
            request.header("content-type", "application/json").body(body.to_string()).unwrap();
        let mut reply = agent().run(request).unwrap();
        assert!(reply.status().is_success(), "{}", reply.body_mut().read_to_string().unwrap());
    }
}

fn route_of(request: &Value) -> String {
    format!("{} {}", text(&request["method"]), text(&request["path"]))
}

impl Drop for Demo {
    fn drop(&mut self) {
        let checked = SERVICES
            .into_iter()
            .filter(|service| !std::thread::panicking() && !self.impostors.contains(service));
        let log: Vec<_> = checked.map(|service| (service, self.requests(service))).collect();
        self.process.kill().unwrap();
        self.process.wait().unwrap();

        for (service, exchanges) in log {
            for exchange in &exchanges {
                if let Err(breach) = contract::check(service, exchange) {
                    panic!(
                        "{service}: {} does not fit the API document: {breach}",
                        route_of(exchange)
                    );
                }
            }
        }
    }
}
