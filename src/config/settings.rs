//! The configuration once it is loaded and checked.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use jiff::tz::TimeZone;
use secrecy::SecretString;
use url::{Host, Url};

use crate::service::Service;
use crate::spelling::ToolNames;
use crate::toolsets::Toolsets;

#[derive(Debug)]
pub struct Config {
    /// The file that was read, if any.
    pub file: Option<PathBuf>,
    pub log_level: tracing::level_filters::LevelFilter,
    /// `None` means the system's zone, which is looked up on first use.
    pub timezone: Option<TimeZone>,
    /// Where `stack.report_issue` points its pre-filled link.
    pub issue_tracker_url: Option<Url>,
    pub server: Server,
    pub policy: Policy,
    pub approvals: super::Approvals,
    pub limits: Limits,
    /// In the order of [`Service::ALL`], then of the file.
    pub instances: Vec<InstanceConfig>,
    /// What to tell the person at start-up, once logging is set up.
    pub warnings: Vec<String>,
}

impl Config {
    /// What results call an instance: `radarr`, or `radarr/4k` when there are several.
    pub fn source(&self, instance: &InstanceConfig) -> String {
        let service = instance.service;
        match self.instances.iter().filter(|other| other.service == service).count() {
            1 => service.key().to_owned(),
            _ => format!("{}/{}", service.key(), instance.name),
        }
    }
}

#[derive(Debug)]
pub struct Server {
    pub transport: Transport,
    pub tool_names: ToolNames,
    pub toolsets: Toolsets,
    /// `HOST:PORT`; the host may be a name.
    pub addr: String,
    pub bearer_token: Option<SecretString>,
    /// The variable that the bearer token is read from.
    pub bearer_token_env: String,
    pub access: super::Access,
    pub allowed_hosts: Vec<String>,
    pub allowed_origins: Vec<String>,
}

impl Server {
    /// Whether a caller over HTTP must say who they are.
    pub fn authenticates(&self) -> bool {
        self.bearer_token.is_some() || self.access.is_configured()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Transport {
    Stdio,
    #[value(alias = "http")]
    StreamableHttp,
}

#[derive(Clone, Debug)]
pub struct Policy {
    pub read_only: bool,
    pub disable_destructive: bool,
    pub dry_run: bool,
    pub confirm_token_ttl: Duration,
    pub audit_retention: Duration,
    pub state: StateLocation,
    /// By dotted tool name.
    pub hourly_caps: BTreeMap<String, u32>,
    pub token_delete_limit: DeleteLimit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StateLocation {
    Memory,
    /// The user's state folder. Memory stands in where it cannot be written.
    Default(PathBuf),
    /// A path that the user chose. Writes are refused where it cannot be written.
    Configured(PathBuf),
}

#[derive(Clone, Copy, Debug)]
pub struct DeleteLimit {
    pub titles: u64,
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// How long an MCP call may take before it is answered with "still running".
    pub answer_within: Duration,
    /// How old a library index may get.
    pub index_max_age: Duration,
    /// How long a torrent must stand still before it counts as stalled.
    pub stalled_after: Duration,
    pub backlog: BacklogBudget,
    pub scripts: ScriptLimits,
}

/// What one run of `stack.run_script` may use.
#[derive(Clone, Copy, Debug)]
pub struct ScriptLimits {
    pub time: Duration,
    pub memory_bytes: usize,
    pub stack_bytes: usize,
    pub calls: u32,
    /// How deep scripts and snippets may run one another.
    pub nesting: usize,
    /// How many runs there may be in the whole server.
    pub at_once: usize,
    pub result_chars: usize,
    pub log_chars: usize,
    pub artifact_chars: usize,
}

/// How many films, episodes and albums `stack.backlog_search` may search for.
#[derive(Clone, Copy, Debug)]
pub struct BacklogBudget {
    pub per_call: usize,
    pub per_day: usize,
    /// How long one is left alone after a search.
    pub rest: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Permissions {
    pub mode: Mode,
    pub confirm_scope: ConfirmScope,
    pub fallback: Fallback,
    /// Whether a client that can prompt its user is asked to.
    pub elicitation: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    ReadOnly,
    Confirm,
    Full,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ConfirmScope {
    Destructive,
    Write,
}

/// What happens to a plan that needs confirmation when nobody can be prompted. `Approval` prompts nobody.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Fallback {
    Token,
    Deny,
    Allow,

    Approval,
}

#[derive(Clone, Debug)]
pub struct InstanceConfig {
    pub service: Service,
    pub name: String,
    /// Whether a call without `instance` means this one. Always true for a service's only instance.
    pub is_default: bool,
    pub endpoint: Endpoint,
    pub defaults: Defaults,
    /// The name of the container that it runs in, on an Unraid host.
    pub container: Option<String>,
    /// For Unraid: whether any mutation may be sent.
    pub allows_raw_mutations: bool,
    /// The instance's own settings laid over the global ones.
    pub permissions: Permissions,
}

/// How to reach an instance.
#[derive(Clone, Debug)]
pub struct Endpoint {
    /// Scheme, host, port and base path. No credentials, query or pasted `/api/v3`.
    pub url: Url,
    /// Empty if there is a login.
    pub api_key: SecretString,
    pub login: Option<Login>,
    /// The `user:password` that the URL held, percent-decoded.
    pub basic_auth: Option<(String, SecretString)>,
    /// Names and values are valid in HTTP.
    pub headers: Vec<(http::HeaderName, SecretString)>,
    pub verify_tls: bool,
    pub ca_file: Option<PathBuf>,
    pub timeout: Duration,
    /// What to change to fix the URL, for hints: `SONARR_URL`, or `services.sonarr.url` in a file.
    pub url_setting: String,
    /// The same for the key or the password.
    pub key_setting: String,
}

/// For a service that [takes one](Service::takes_login).
#[derive(Clone, Debug)]
pub struct Login {
    pub username: String,
    pub password: SecretString,
}

impl Endpoint {
    pub fn is_loopback(&self) -> bool {
        is_loopback(&self.url)
    }
}

pub fn is_loopback(url: &Url) -> bool {
    url.host().is_some_and(|host| match host {
        Host::Ipv4(address) => address.is_loopback(),
        Host::Ipv6(address) => address.is_loopback(),
        Host::Domain(name) => name == "localhost",
    })
}

/// What tools assume when a call leaves it out.
#[derive(Clone, Debug, Default)]
pub struct Defaults {
    /// A name or an id.
    pub quality_profile: Option<String>,
    /// A name or an id.
    pub metadata_profile: Option<String>,
    pub root_folder: Option<String>,
    pub user_id: Option<String>,
}
