//! How MCP is served: the `transport` block, or the `server` block of camelCase files.

use std::net::Ipv6Addr;

use secrecy::SecretString;
use url::Host;

use super::environment::{Environment, is_variable_name};
use super::error::{Result, shown};
use super::file::Trust;
use super::section::Section;
use super::value::{Optional, Value};
use super::{Access, Flags, Server, Transport, found};
use crate::spelling::ToolNames;

const KEYS: [&str; 6] =
    ["stdio", "http_enabled", "http_host", "http_port", "allowed_hosts", "allowed_origins"];
const TRANSPORTS: [(&str, Transport); 3] = [
    ("stdio", Transport::Stdio),
    ("streamable-http", Transport::StreamableHttp),
    ("http", Transport::StreamableHttp),
];
const TOOL_NAMES: [(&str, ToolNames); 3] = [
    ("auto", ToolNames::Auto),
    ("dotted", ToolNames::Dotted),
    ("underscore", ToolNames::Underscore),
];
const TRANSPORT_VARIABLE: &str = "ARRSTACK_TRANSPORT";
const ORIGINS_VARIABLE: &str = "ARRSTACK_ALLOWED_ORIGINS";
const DEFAULT_HOST: &str = "127.0.0.1";
const DEFAULT_PORT: u16 = 8080;
const DEFAULT_TOKEN_VARIABLE: &str = "ARR_STACK_MCP_BEARER_TOKEN";

pub(super) fn read(
    root: &Section,
    trust: Trust,
    flags: &Flags,
    environment: &Environment,
    warnings: &mut Vec<String>,
) -> Result<Server> {
    let block = root.section("transport")?.allowing(&KEYS)?;
    let camel_block = root.section("server")?.allowing(&["transport", "addr", "log_level"])?;

    let named = camel_block.value_under(environment.get(TRANSPORT_VARIABLE), "transport")?;
    let is_files_choice =
        flags.transport.is_none() && environment.get(TRANSPORT_VARIABLE).is_none();
    let transport = match flags.transport.or(named.read(|name| name.choice(&TRANSPORTS))?) {
        Some(transport) => transport,
        None => enabled_transport(&block, warnings)?,
    };

    let addr = Value::from_flag("--addr", flags.addr.as_deref());
    let addr = camel_block.value_under(addr.or(environment.get("ARRSTACK_ADDR")), "addr")?;
    let addr = match addr {
        Some(addr) => whole_addr(&addr)?,
        None => addr_in_parts(&block)?,
    };

    let variable = Value::from_flag("--bearer-token-env", flags.bearer_token_env.as_deref())
        .or(environment.get("ARRSTACK_BEARER_TOKEN_ENV"))
        .read(variable_name)?;
    let bearer_token_env = variable.unwrap_or_else(|| DEFAULT_TOKEN_VARIABLE.to_owned());
    let bearer_token = match (bearer_token(&bearer_token_env, environment), transport) {
        (Err(_), Transport::Stdio) => None,
        (Ok(None), Transport::StreamableHttp) if bearer_token_env != DEFAULT_TOKEN_VARIABLE => {
            let name = shown(&bearer_token_env);
            warnings.push(format!("{name} is not set, so there is no bearer token."));
            None
        }
        (token, _) => token?,
    };

    let list = |variable, key| -> Result<Vec<String>> {
        let values = environment.get(variable).map_or_else(|| block.list(key), |v| Ok(vec![v]))?;
        Ok(values.iter().flat_map(Value::words).map(|w| w.trim_end_matches('/').into()).collect())
    };
    let allowed_origins = list(ORIGINS_VARIABLE, "allowed_origins")?;

    let mut about_access = Vec::new();
    let mut access = Access::read(root, trust, bearer_token.as_ref(), &mut about_access);
    if trust == Trust::Found && transport == Transport::StreamableHttp && bearer_token.is_none() {
        let has_files_origins =
            !allowed_origins.is_empty() && environment.get(ORIGINS_VARIABLE).is_none();
        let origins = block.field("allowed_origins").filter(|_| has_files_origins);
        access.fault = access.fault.or(found::opening(root, origins, is_files_choice));
    }
    if transport == Transport::StreamableHttp {
        warnings.append(&mut about_access);
    }

    let tool_names =
        environment.get("ARRSTACK_TOOL_NAMES").read(|name| name.choice(&TOOL_NAMES))?;
    let toolsets = Value::from_flag("--toolsets", flags.toolsets.as_deref())
        .or(environment.get("ARRSTACK_TOOLSETS"));
    let toolsets =
        toolsets.read(|list| list.text.parse().map_err(|problem: String| list.error(problem)))?;
    Ok(Server {
        transport,
        toolsets: toolsets.unwrap_or_default(),
        tool_names: flags.tool_names.or(tool_names).unwrap_or_default(),
        addr,
        bearer_token,
        bearer_token_env,
        access,
        allowed_hosts: list("ARRSTACK_ALLOWED_HOSTS", "allowed_hosts")?,
        allowed_origins,
    })
}

fn enabled_transport(block: &Section, warnings: &mut Vec<String>) -> Result<Transport> {
    match (block.switch("stdio")?, block.switch("http_enabled")?) {
        (stdio, Some(true)) => {
            if stdio == Some(true) {
                let problem = "enables both stdio and HTTP, so HTTP is served.";
                warnings.push(block.origin.warning(format!("{problem} --transport chooses.")));
            }
            Ok(Transport::StreamableHttp)
        }
        (Some(false), _) => {
            Err(block.origin.error("enables nothing. Set stdio or http_enabled to true."))
        }
        _ => Ok(Transport::Stdio),
    }
}

/// `HOST:PORT`, `PORT` for the default host, or `:PORT` for every interface.
fn whole_addr(value: &Value) -> Result<String> {
    let (host, port) = match value.text.rsplit_once(':') {
        Some(("", port)) => ("0.0.0.0", port),
        Some(both) => both,
        None => (DEFAULT_HOST, value.text.as_str()),
    };
    match (Host::parse(host), port.parse::<u16>()) {
        (Ok(host), Ok(port)) => Ok(format!("{host}:{port}")),
        _ => Err(value.error("must be HOST:PORT, such as 127.0.0.1:8080 or [::1]:8080.")),
    }
}

fn addr_in_parts(block: &Section) -> Result<String> {
    let host = block.value("http_host")?.read(|host| {
        let parsed = host.text.parse::<Ipv6Addr>().map(Host::Ipv6).or(Host::parse(&host.text));
        parsed.map_err(|_| host.error("must be a host name or an IP address, with no port."))
    })?;
    let port = block.value("http_port")?.read(|port| {
        port.count::<u16>().map_err(|_| port.error("must be a port number up to 65535."))
    })?;
    let host = host.map_or_else(|| DEFAULT_HOST.to_owned(), |host| host.to_string());
    Ok(format!("{host}:{}", port.unwrap_or(DEFAULT_PORT)))
}

fn variable_name(value: &Value) -> Result<String> {
    if is_variable_name(&value.text) && shown(&value.text) == value.text {
        return Ok(value.text.clone());
    }
    Err(value.error("must be the name of the variable that holds the token, not the token."))
}

fn bearer_token(variable: &str, environment: &Environment) -> Result<Option<SecretString>> {
    if let Some(token) = environment.secret(variable)? {
        return Ok(Some(token.text.into()));
    }
    // Somebody meant to require a token, so serving without one would be a surprise.
    match environment.layers(variable).chain(environment.layers(&format!("{variable}_FILE"))).next()
    {
        Some(empty) => Err(empty.error("is set but empty. Give it a value, or unset it.")),
        None => Ok(None),
    }
}
