//! Instances that are made from variables alone.

use super::credential::Credential;
use super::environment::Environment;
use super::error::Result;
use super::value::Value;
use super::{InstanceConfig, Permissions, instance, services};
use crate::service::Service;

/// Ours, then those of yarr. A URL is only ever paired with the key of the same prefix.
const PREFIXES: [&str; 2] = ["", YARR];
const YARR: &str = "YARR_";

/// The URL that the variables give a service.
pub(super) fn url(service: Service, environment: &Environment) -> Result<Option<Value>> {
    let url = |(prefix, alias)| {
        environment.secret(&url_name(prefix, service, alias, environment)).transpose()
    };
    spellings(service).find_map(url).transpose()
}

/// Each prefix with each of the service's keys. The first that has a whole pair counts.
fn spellings(service: Service) -> impl Iterator<Item = (&'static str, &'static str)> {
    PREFIXES.into_iter().flat_map(move |prefix| service.keys().map(move |alias| (prefix, alias)))
}

pub(super) fn instances(
    environment: &Environment,
    permissions: Permissions,
    warnings: &mut Vec<String>,
) -> Result<Vec<InstanceConfig>> {
    let yarr_services = yarr_services(environment, warnings)?;
    let mut instances = Vec::new();
    for service in Service::ALL {
        let is_listed = yarr_services.as_ref().map(|listed| listed.contains(&service));
        for (prefix, alias) in
            spellings(service).filter(|it| it.0 != YARR || is_listed != Some(false))
        {
            let name = |key: &str| name(prefix, service, alias, key);
            let url_name = url_name(prefix, service, alias, environment);
            let mut skip = |set: &str, unset: &str| {
                warnings.push(format!("{service} is skipped: {set} is set, but {unset} is not."));
            };
            match (
                environment.secret(&url_name)?,
                Credential::in_variables(service, environment, name)?,
            ) {
                (Some(url), Some(key)) => {
                    let setting = |key: &str| Ok(environment.get(&name(key)));
                    instances.push(instance::read(service, &url, &key, permissions, setting)?);
                    break;
                }
                (Some(url), None) => {
                    skip(&url.origin.setting, &Credential::lacking(service, environment, name))
                }
                (None, Some(key)) => skip(key.setting(), &url_name),
                (None, None)
                    if is_listed == Some(true)
                        && spellings(service).last() == Some((prefix, alias)) =>
                {
                    skip("YARR_SERVICES", &format!("{YARR}{}", service.variable("URL")));
                }
                (None, None) => {}
            }
        }
    }
    Ok(instances)
}

/// Other servers for Unraid call it `UNRAID_API_URL`.
fn url_name(prefix: &str, service: Service, alias: &str, environment: &Environment) -> String {
    let [usual, other] = ["url", "api_url"].map(|key| name(prefix, service, alias, key));
    let uses_other = service == Service::Unraid
        && !environment.has_secret(&usual)
        && environment.has_secret(&other);
    if uses_other { other } else { usual }
}

fn name(prefix: &str, service: Service, alias: &str, key: &str) -> String {
    format!("{prefix}{}", service.variable_under(alias, &key.to_ascii_uppercase()))
}

fn yarr_services(
    environment: &Environment,
    warnings: &mut Vec<String>,
) -> Result<Option<Vec<Service>>> {
    let Some(list) = environment.get("YARR_SERVICES") else { return Ok(None) };
    let mut listed = Vec::new();
    for name in list.words() {
        listed.extend(services::named(name, &list.origin, warnings)?);
    }
    Ok(Some(listed))
}
