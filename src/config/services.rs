//! The `services` block.

use super::credential::{Credential, LOGIN_KEYS};
use super::environment::Environment;
use super::error::{Origin, Result, advice, shown};
use super::file::Trust;
use super::section::{Field, Section};
use super::value::Optional;
use super::{InstanceConfig, Permissions, found, instance, permissions, variables};
use crate::service::Service;

/// Services of other servers' files, which should load all the same.
const UNSUPPORTED: [&str; 1] = ["readarr"];

const INSTANCE_KEYS: [&str; 17] = [
    "name",
    "enabled",
    "default",
    "url",
    "api_key",
    "api_key_file",
    "token",
    "headers",
    "verify_tls",
    "ca_file",
    "timeout_seconds",
    "default_quality_profile",
    "default_metadata_profile",
    "default_root_folder",
    "default_user_id",
    "container",
    "permissions",
];

pub(super) fn is_unsupported(name: &str) -> bool {
    UNSUPPORTED.iter().any(|service| service.eq_ignore_ascii_case(name))
}

/// The service called `name` in the list at `origin`; `None`, with a warning, for one that we lack.
pub(super) fn named(
    name: &str,
    origin: &Origin,
    warnings: &mut Vec<String>,
) -> Result<Option<Service>> {
    if is_unsupported(name) {
        warnings.push(origin.warning(format!("names {name}, which this version lacks: skipped.")));
        return Ok(None);
    }
    known(name, origin).map(Some)
}

pub(super) fn known(name: &str, origin: &Origin) -> Result<Service> {
    let is_meant = |service: &Service| service.keys().any(|key| key.eq_ignore_ascii_case(name));
    Service::ALL.into_iter().find(is_meant).ok_or_else(|| {
        let fix = advice(name, &Service::ALL.map(Service::key));
        origin.error(format!("names an unknown service, `{}`. {fix}", shown(name)))
    })
}

pub(super) struct Reader<'a> {
    pub environment: &'a Environment,
    pub trust: Trust,
    /// What an instance has unless it says otherwise.
    pub permissions: Permissions,
}

impl Reader<'_> {
    pub fn read(&self, block: &Section, warnings: &mut Vec<String>) -> Result<Vec<InstanceConfig>> {
        let mut instances: Vec<InstanceConfig> = Vec::new();
        let mut unmentioned = Service::ALL.to_vec();
        for (name, field) in block.fields() {
            let origin = Origin { place: field.origin.place.clone(), ..block.origin.clone() };
            if let Some(service) = named(name, &origin, warnings)? {
                unmentioned.retain(|other| *other != service);
                self.add(service, &name.to_ascii_lowercase(), field, &mut instances)?;
            }
        }
        for service in Service::ALL {
            let mut own = instances.iter_mut().filter(|instance| instance.service == service);
            if let (Some(only), None) = (own.next(), own.next()) {
                only.is_default = true;
            }
        }
        for service in unmentioned {
            if let Ok(Some(url)) = variables::url(service, self.environment) {
                let (variable, key) = (url.origin.setting, service.key());
                let problem = format!("replaces the variables, so {variable} is ignored.");
                warnings.push(block.origin.warning(format!("{problem} Add {key} to use it.")));
            }
        }
        Ok(instances)
    }

    /// `alias` is the block's name. Seerr can have a block under each of its own.
    fn add(
        &self,
        service: Service,
        alias: &str,
        field: Field,
        instances: &mut Vec<InstanceConfig>,
    ) -> Result<()> {
        let login_keys = LOGIN_KEYS.into_iter().filter(|_| service.takes_login());
        let host_keys = (service == Service::Unraid).then_some(instance::RAW_MUTATIONS);
        let keys = Vec::from_iter(INSTANCE_KEYS.into_iter().chain(login_keys).chain(host_keys));
        for item in field.items() {
            let entry = item.section()?.allowing(&keys)?;
            if entry.switch("enabled")? == Some(false) {
                continue;
            }
            let instance = self.instance(service, alias, &entry)?;
            let others = || instances.iter().filter(|other| other.service == service);
            if others().any(|other| other.name.eq_ignore_ascii_case(&instance.name)) {
                let name = shown(&instance.name);
                let problem = format!("repeats the name `{name}`. Give each instance its own.");
                return Err(entry.origin.error(problem));
            }
            if instance.is_default && others().any(|other| other.is_default) {
                return Err(entry.origin.error("is a second default. Keep one `default: true`."));
            }
            instances.push(instance);
        }
        Ok(())
    }

    fn instance(&self, service: Service, alias: &str, entry: &Section) -> Result<InstanceConfig> {
        let url = entry.value("url")?.ok_or_else(|| {
            let port = service.default_port();
            entry.origin.error(format!("has no url. Add one, like `url: http://localhost:{port}`."))
        })?;
        let headers: Vec<_> =
            entry.section("headers")?.fields().map(instance::header).collect::<Result<_>>()?;

        if self.trust == Trust::Found {
            // Not only the key is sent: so is a default user, profile or folder.
            let has_variable =
                entry.fields().any(|(_, it)| it.value().is_ok_and(|it| it.uses_environment));
            let sends_secret = has_variable
                || !Credential::is_spelled_out(entry)?
                || headers.iter().any(|header| header.uses_environment);
            found::check(service, &url, sends_secret, self.environment)?;
        }

        let credential = Credential::in_entry(service, alias, entry, self.environment)?;
        let permissions = permissions::read(entry, self.permissions)?;
        let mut instance =
            instance::read(service, &url, &credential, permissions, |k| entry.value(k))?;
        let unnamed = if alias == service.key() { instance.name } else { alias.to_owned() };
        instance.name = entry.value("name")?.read(instance::name)?.unwrap_or(unnamed);
        instance.is_default = entry.switch("default")?.unwrap_or(false);
        instance.endpoint.headers = headers.into_iter().map(|h| (h.name, h.value)).collect();
        Ok(instance)
    }
}
