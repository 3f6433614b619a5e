//! The one mapping from an upstream failure to a code, a cause and a fix.

use arrstack::{Route, Tier};
use http::StatusCode;

use super::exchange::Link;
use super::fault::Fault;
use super::sign_in;
use crate::config::Endpoint;
use crate::error::{Cause, Code, ToolError};
use crate::service::Service;
use crate::text;

impl Link {
    pub fn explain(&self, fault: Fault, route: &Route) -> ToolError {
        let error = ToolError { cause: Some(fault.cause()), ..self.cause_and_fix(&fault, route) };
        let look_first = "Do not repeat it blindly: first read the current state, passing refresh=true to a search.";
        // Plex calls its answer to a write HTML, so a page may be its own as well as a proxy's.
        let may_be_plexs_own = self.service == Service::Plex && matches!(fault, Fault::WebPage);
        match fault {
            _ if route.tier == Tier::Read => error,
            _ if may_be_plexs_own || fault.leaves_outcome_unknown() => {
                let message = format!(
                    "The change was sent, and may or may not have been made. {}",
                    error.message
                );
                ToolError::new(Code::OutcomeUnknown, message, look_first)
            }
            Fault::Status { status, .. } if status.is_server_error() => {
                let hint = format!("The change may have been made in part. {look_first}");
                ToolError { hint, retryable: false, ..error }
            }
            _ => error,
        }
    }

    /// For an address where something answers, but not this service's API.
    pub fn wrong_address(&self, evidence: &str) -> ToolError {
        let (service, url_setting) = (self.service, &self.endpoint.url_setting);
        let port = service.default_port();
        let hint = format!(
            "Point {url_setting} at {service} itself (usually port {port}), with its base path if it has one."
        );
        let error = ToolError::new(
            Code::UpstreamUnexpected,
            format!("{} {evidence}.", self.subject()),
            hint,
        );
        ToolError { cause: Some(Cause::OtherApp), ..error }
    }

    fn subject(&self) -> String {
        format!("{} at {}", self.label, self.endpoint.url.as_str().trim_end_matches('/'))
    }

    fn cause_and_fix(&self, fault: &Fault, route: &Route) -> ToolError {
        use Code::{NotConfigured, UpstreamAuthFailed, UpstreamUnavailable, UpstreamUnexpected};
        let (service, url_setting) = (self.service, &self.endpoint.url_setting);
        let error = |code, cause: &str, fix: &str| {
            ToolError::new(code, format!("{} {cause}.", self.subject()), fix)
        };
        let too_much = |limit: usize, unit: &str| {
            let fix = format!("Ask for less, and check that {url_setting} points at {service}.");
            error(UpstreamUnexpected, &format!("sent more than the limit of {limit} {unit}"), &fix)
        };
        let past_the_proxy = format!(
            "If a proxy guards {service}, give its credentials under `headers` or as user:password in the URL, \
             or use the direct address. Otherwise correct the port and base path in {url_setting}."
        );

        match fault {
            Fault::Setup(why) => error(NotConfigured, &format!("cannot be used: {why}"), "Correct that setting and restart arrstack."),
            Fault::Dns => error(
                UpstreamUnavailable,
                "has a host name that does not resolve",
                &format!("Correct the host in {url_setting}. A container's name resolves only inside its own network."),
            ),
            Fault::Refused => error(
                UpstreamUnavailable,
                "refused the connection",
                &format!("Start {service}, or correct the port in {url_setting} (usually {}).", service.default_port()),
            )
            .retryable(),
            Fault::Tls(why) if service == Service::Unraid => error(
                UpstreamUnavailable,
                &format!("failed the TLS handshake: {why}"),
                &format!(
                    "Unraid's own certificate is self-signed. Put its myunraid.net address in {url_setting}, or set `verify_tls: false` \
                     (UNRAID_API_SKIP_TLS_VERIFY=true). For your own authority set `ca_file`."
                ),
            ),
            Fault::Tls(why) => error(
                UpstreamUnavailable,
                &format!("failed the TLS handshake: {why}"),
                &format!(
                    "For a private certificate set `ca_file`, or `verify_tls: false`. If that port speaks plain HTTP, use http:// in {url_setting}."
                ),
            ),
            Fault::Unreachable(why) => error(
                UpstreamUnavailable,
                &format!("cannot be reached: {why}"),
                &format!("Check that its machine is up, and the address in {url_setting}."),
            )
            .retryable(),
            Fault::NoTurn(waited) => error(
                UpstreamUnavailable,
                &format!("was busy with earlier requests for {} s, so this one was not sent", waited.as_secs_f32()),
                &format!("Check that {service} is not stuck, and try again."),
            )
            .retryable(),
            Fault::Timeout(patience) => error(
                UpstreamUnavailable,
                &format!("timed out: no answer in {} s", patience.as_secs_f32()),
                "Try again. If it is always this slow, raise `timeout_seconds`.",
            )
            .retryable(),
            Fault::Closed => error(
                UpstreamUnavailable,
                "closed the connection without answering",
                &format!("It may be restarting: try again. If that port speaks TLS, use https:// in {url_setting}."),
            )
            .retryable(),
            Fault::CutOff => error(
                UpstreamUnexpected,
                "sent an answer that was cut off",
                &format!("Try again. If it keeps happening, look for a size or time limit in a proxy before {service}."),
            )
            .retryable(),
            Fault::Redirect(to) => error(
                UpstreamUnexpected,
                &format!("redirected to {}, where the request and its key are not sent", text::quoted(to)),
                &format!("If that is {service}'s own address, put it in {url_setting}. If it is a login page: {past_the_proxy}"),
            ),
            Fault::MissingBasePath(base) => error(
                UpstreamUnexpected,
                &format!("has the base path {}", text::quoted(base)),
                &format!("Put that base path in {url_setting}."),
            ),
            Fault::WebPage => error(UpstreamUnexpected, "answered with a web page, such as a login page, not with its API", &past_the_proxy),
            Fault::ProxyLogin => error(UpstreamAuthFailed, "is behind a proxy that asks for a login", &past_the_proxy),
            Fault::WrongKey => error(UpstreamAuthFailed, "refused the key", &self.fix_for_status(StatusCode::UNAUTHORIZED, None).1),
            Fault::WrongPassword => error(
                UpstreamAuthFailed,
                "rejected the username or the password",
                &format!(
                    "Correct {} and the username, and restart arrstack. Until then they are not tried again, since five failures ban this address.",
                    self.endpoint.key_setting
                ),
            ),
            Fault::ForwardedLogin => error(
                UpstreamAuthFailed,
                "answered 401 to a request that carried a proxy's login",
                &format!(
                    "Since 5.2 qBittorrent takes that login for its own, so the proxy must strip the Authorization header. If it does, allow the host of {url_setting} under Options > WebUI. \
                     Then restart arrstack. Until then nothing more is sent, since five failures ban this address."
                ),
            ),
            Fault::Banned => error(
                UpstreamAuthFailed,
                "has banned this address after too many failed sign-ins, and did not look at the password",
                &format!("Wait for the ban to end, by default after an hour, or restart {service}. Look for another app on this machine that has a wrong password."),
            )
            .retryable(),
            Fault::SigningIn(fault) => self.cause_and_fix(fault, &sign_in::ROUTE),
            Fault::Declined(why) => error(
                Code::UpstreamBadRequest,
                &format!("declined {}{}", route.name, said(why)),
                &format!("Read the current state, and look in {service}'s log if the message gives no cause."),
            ),
            Fault::TooLarge(limit) => too_much(limit >> 20, "MiB"),
            Fault::TooMany(limit, what) => too_much(*limit, what),
            Fault::Unreadable(why) => self.wrong_address(&format!("answered {} with something unreadable: {why}", route.name)),
            Fault::Status { status, detail, retry_after } => {
                let (code, fix) = self.fix_for_status(*status, retry_after.map(|wait| wait.as_secs()));
                let error = error(code, &format!("answered {} with {status}{}", route.name, said(detail)), &fix);
                ToolError { retryable: fault.is_passing(), ..error }
            }
        }
    }

    /// The download clients also refuse a request for its address.
    fn fix_for_refusal(&self, status: StatusCode) -> Option<String> {
        let Endpoint { url_setting, key_setting, login, .. } = &self.endpoint;
        Some(match (self.service, status.as_u16()) {
            (Service::Qbittorrent, 401) => format!(
                "qBittorrent answers so to a host or port that is not its own. Publish its port under the same number, or allow the host of {url_setting} under Options > WebUI."
            ),
            (Service::Qbittorrent, 403) if login.is_some() => format!(
                "Check that {url_setting} is qBittorrent's address, and that no proxy drops its cookie."
            ),
            (Service::Qbittorrent, 403) => format!(
                "Set {key_setting} to the API key from Options > WebUI. Before 5.2 there is none: give a username and a password in its place."
            ),
            (Service::Sabnzbd, 403) => format!(
                "Check {key_setting}. If {url_setting} has a host name, add it to host_whitelist under SABnzbd's Config > Special. From another network, allow API access under Config > General."
            ),
            _ => return None,
        })
    }

    fn fix_for_status(&self, status: StatusCode, wait: Option<u64>) -> (Code, String) {
        if let Some(fix) = self.fix_for_refusal(status) {
            return (Code::UpstreamAuthFailed, fix);
        }
        let (service, endpoint) = (self.service, &self.endpoint);
        let later = wait.map_or("in a minute".into(), |seconds| format!("in {seconds} s"));
        match status.as_u16() {
            401 | 403 => (
                Code::UpstreamAuthFailed,
                format!(
                    "Set {} to the API key from {service}'s {}, and check that {} is not another app's address.",
                    endpoint.key_setting,
                    service.api_key_page(),
                    endpoint.url_setting
                ),
            ),
            404 => (
                Code::NotFound,
                format!("Check the id, and the base path in {}.", endpoint.url_setting),
            ),
            429 => (Code::RateLimited, format!("Try again {later}.")),
            400..500 => (
                Code::UpstreamBadRequest,
                format!("Change what {service} objects to in the message, then call again."),
            ),
            503 if service == Service::Jellyfin && wait.is_none() => (
                Code::UpstreamUnavailable,
                format!(
                    "If Jellyfin is starting, try again {later}. Otherwise its remote access rules refuse this address: allow it under Dashboard > Networking."
                ),
            ),
            502..=504 => (
                Code::UpstreamUnavailable,
                format!(
                    "{service} is starting, or it or something that it needs is down. Try again {later}."
                ),
            ),
            _ => (
                Code::UpstreamUnavailable,
                format!("Look in {service}'s log for the cause before calling again."),
            ),
        }
    }
}

fn said(detail: &str) -> String {
    if detail.is_empty() { String::new() } else { format!(": {}", text::quoted(detail)) }
}
