//! The settings of one instance, which read the same from a file as from variables.

use std::time::Duration;

use http::{HeaderName, HeaderValue};
use secrecy::SecretString;
use url::Url;

use super::address::Address;
use super::credential::Credential;
use super::error::Result;
use super::section::Field;
use super::value::{Optional, Value};
use super::{Defaults, Endpoint, InstanceConfig, Permissions};
use crate::service::Service;

pub(super) const RAW_MUTATIONS: &str = "allow_raw_mutations";
const DEFAULT_NAME: &str = "default";
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

impl InstanceConfig {
    /// For trying an address out.
    pub fn plain(service: Service, url: Url, api_key: &str) -> Self {
        plain(service, url, api_key, super::permissions::defaults(false))
    }
}

/// An instance that has nothing but its URL and key.
pub(super) fn plain(
    service: Service,
    url: Url,
    api_key: &str,
    permissions: Permissions,
) -> InstanceConfig {
    InstanceConfig {
        service,
        name: DEFAULT_NAME.to_owned(),
        is_default: true,
        endpoint: Endpoint {
            url,
            api_key: api_key.into(),
            login: None,
            basic_auth: None,
            headers: Vec::new(),
            verify_tls: true,
            ca_file: None,
            timeout: DEFAULT_TIMEOUT,
            url_setting: service.variable("URL"),
            key_setting: service.variable("API_KEY"),
        },
        defaults: Defaults::default(),
        container: None,
        allows_raw_mutations: false,
        permissions,
    }
}

/// `setting` looks up the optional settings by their keys in a file.
pub(super) fn read(
    service: Service,
    url: &Value,
    credential: &Credential,
    permissions: Permissions,
    setting: impl Fn(&str) -> Result<Option<Value>>,
) -> Result<InstanceConfig> {
    let address = Address::parse(url, service)?;
    let (api_key, login) = credential.checked()?;
    let plain = plain(service, address.url, api_key, permissions);
    let text = |key| Ok(setting(key)?.map(|value| value.text));
    let switch = |key| setting(key)?.read(Value::boolean);
    // The variable of other servers for Unraid. No file has such a key.
    let skips_tls = service == Service::Unraid && switch("api_skip_tls_verify")? == Some(true);
    Ok(InstanceConfig {
        container: text("container")?,
        allows_raw_mutations: switch(RAW_MUTATIONS)?.unwrap_or(false),
        endpoint: Endpoint {
            login,
            basic_auth: address.basic_auth,
            verify_tls: switch("verify_tls")?.unwrap_or(!skips_tls),
            ca_file: setting("ca_file")?.map(|file| file.path()),
            timeout: setting("timeout_seconds")?.read(Value::seconds)?.unwrap_or(DEFAULT_TIMEOUT),
            url_setting: url.origin.setting.clone(),
            key_setting: credential.setting().to_owned(),
            ..plain.endpoint
        },
        defaults: Defaults {
            quality_profile: text("default_quality_profile")?,
            metadata_profile: text("default_metadata_profile")?,
            root_folder: text("default_root_folder")?,
            user_id: text("default_user_id")?,
        },
        ..plain
    })
}

pub(super) fn name(value: &Value) -> Result<String> {
    let is_allowed = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | ' ');
    if value.text.chars().count() > 40 || !value.text.chars().all(is_allowed) {
        return Err(value.error("must be at most 40 letters, digits, spaces and - _ . marks."));
    }
    Ok(value.text.clone())
}

pub(super) struct Header {
    pub name: HeaderName,
    pub value: SecretString,
    pub uses_environment: bool,
}

pub(super) fn header((name, field): (&str, Field)) -> Result<Header> {
    let value = field.value()?;
    let name = HeaderName::try_from(name)
        .map_err(|_| value.error("is not a header name. Use letters, digits and hyphens."))?;
    if value.text.is_empty() || HeaderValue::from_str(&value.text).is_err() {
        return Err(value.error("must be one line of text."));
    }
    Ok(Header { name, value: value.text.into(), uses_environment: value.uses_environment })
}
