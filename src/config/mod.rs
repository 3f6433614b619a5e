//! Configuration: flags beat variables, which beat the file.
//!
//! Every source yields a [`Value`], which is text that knows where it was set. A setting is
//! therefore checked in one place whatever its source, and an error can point at it unquoted.

mod access;
mod address;
mod approvals;
mod credential;
mod env_file;
mod environment;
mod error;
mod expand;
mod file;
mod flags;
mod found;
mod instance;
mod permissions;
mod policy;
mod portable;
mod section;
mod server;
mod services;
mod settings;
#[cfg(test)]
mod tests;
mod text;
mod value;
mod variables;
mod yaml;

use jiff::tz::TimeZone;
use tracing::level_filters::LevelFilter;
use url::Url;

pub use self::access::{Access, Gateway, OAuth, Opaque, Rights, Rule, is_confidential};
pub use self::approvals::{Approvals, Webhook, WebhookFormat};
pub use self::environment::Environment;
pub use self::error::ConfigError;
use self::error::Result;
use self::file::{File, Trust};
pub use self::flags::Flags;
pub use self::portable::Portable;
use self::section::Section;
pub use self::settings::*;
pub use self::text::read as read_text;
use self::value::{Optional, Value};
use crate::service::Service;

pub fn wants_demo(flags: &Flags, environment: &Environment) -> Result<bool> {
    let variable = environment.get("ARRSTACK_DEMO").read(Value::boolean)?;
    Ok(flags.demo || variable == Some(true))
}

/// How MCP is served, whatever is wrong with the services.
pub fn server(flags: &Flags, environment: &Environment) -> Result<Server> {
    let file = File::open(flags, environment, wants_demo(flags, environment)?)?;
    server::read(&file.root(environment)?, file.trust, flags, environment, &mut Vec::new())
}

/// Loads and checks everything.
///
/// `demo` holds the simulated stack's URLs and keys, which replace every configured service.
/// `tool_names` are the dotted names that `hourly_caps` may use.
pub fn load(
    flags: &Flags,
    environment: &Environment,
    demo: Option<&[(Service, Url, String)]>,
    tool_names: &[&str],
) -> Result<Config> {
    let file = File::open(flags, environment, demo.is_some())?;
    let root = file.root(environment)?;
    let mut warnings = Vec::new();
    let server = server::read(&root, file.trust, flags, environment, &mut warnings)?;
    warnings.extend(environment.misspellings(&server.bearer_token_env));

    let permissions = permissions::read(&root, permissions::defaults(file.is_camel_case()))?;
    let timezone = root.value_under(environment.get("ARRSTACK_TIMEZONE"), "timezone")?;
    let tracker = root.value("issue_tracker_url")?;
    let mut config = Config {
        file: file.path.clone(),
        log_level: log_level(&root, flags, environment)?,
        timezone: timezone.read(time_zone)?,
        issue_tracker_url: tracker.read(|url| issue_tracker_url(url, file.trust))?,
        server,
        policy: policy::read(&root, flags, environment, demo.is_some(), tool_names, &mut warnings)?,
        approvals: approvals::read(&root, file.trust)?,
        limits: policy::limits(&root)?,
        instances: match demo {
            Some(stack) => stack
                .iter()
                .map(|(service, url, key)| instance::plain(*service, url.clone(), key, permissions))
                .collect(),
            None => instances(&root, file.trust, environment, permissions, &mut warnings)?,
        },
        warnings,
    };
    config.instances.sort_by_key(|instance| instance.service);
    Ok(config)
}

fn instances(
    root: &Section,
    trust: Trust,
    environment: &Environment,
    permissions: Permissions,
    warnings: &mut Vec<String>,
) -> Result<Vec<InstanceConfig>> {
    let block = root.section("services")?;
    let instances = if block.is_empty() {
        variables::instances(environment, permissions, warnings)?
    } else {
        let instances =
            services::Reader { environment, trust, permissions }.read(&block, warnings)?;
        let is_left_out = |service: &Service| {
            environment.get(&service.variable("URL")).is_some()
                && instances.iter().all(|instance| instance.service != *service)
        };
        warnings.extend(Service::ALL.iter().filter(|service| is_left_out(service)).map(
            |service| {
                block.origin.warning(format!(
                    "does not enable {service}, so {} is ignored.",
                    service.variable("URL")
                ))
            },
        ));
        instances
    };
    if instances.is_empty() { Err(no_service(&block, warnings)) } else { Ok(instances) }
}

fn no_service(block: &Section, warnings: &[String]) -> ConfigError {
    let mut lines = vec![if block.is_empty() {
        "No service is configured. Set at least one of these pairs:".to_owned()
    } else {
        block.origin.warning("enables no service. Enable one, or remove it and set one pair of:")
    }];
    lines.extend(Service::ALL.map(|service| {
        let [url, key, username, password] =
            ["URL", "API_KEY", "USERNAME", "PASSWORD"].map(|it| service.variable(it));
        let or = if service.takes_login() {
            format!(" (or {username} and {password})")
        } else {
            String::new()
        };
        format!("  {url} and {key}{or}")
    }));
    lines.push("Or name a file with --config, or try a simulated stack with --demo.".to_owned());
    // They often hold the cause, and nothing else will get to show them.
    lines.extend_from_slice(warnings);
    ConfigError(lines.join("\n"))
}

fn log_level(root: &Section, flags: &Flags, environment: &Environment) -> Result<LevelFilter> {
    const LEVELS: [(&str, LevelFilter); 8] = [
        ("off", LevelFilter::OFF),
        ("critical", LevelFilter::ERROR),
        ("error", LevelFilter::ERROR),
        ("warn", LevelFilter::WARN),
        ("warning", LevelFilter::WARN),
        ("info", LevelFilter::INFO),
        ("debug", LevelFilter::DEBUG),
        ("trace", LevelFilter::TRACE),
    ];
    let level = Value::from_flag("--log-level", flags.log_level.as_deref());
    let level = root.value_under(level.or(environment.get("ARRSTACK_LOG_LEVEL")), "log_level")?;
    let level = root.section("server")?.value_under(level, "log_level")?;
    Ok(level.read(|level| level.choice(&LEVELS))?.unwrap_or(LevelFilter::INFO))
}

fn time_zone(name: &Value) -> Result<TimeZone> {
    TimeZone::get(&name.text).map_err(|_| {
        name.error("is not in this system's time zones. Use a name like Europe/Amsterdam or UTC.")
    })
}

fn issue_tracker_url(value: &Value, trust: Trust) -> Result<Url> {
    if trust == Trust::Found && value.uses_environment {
        return Err(found::refusal(&value.origin, "would put a variable into a link"));
    }
    value.web_url()
}
