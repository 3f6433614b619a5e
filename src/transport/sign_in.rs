//! qBittorrent's sign-in: a password buys a cookie, which lapses when idle or at a restart.
//!
//! Five wrong passwords ban our address for an hour, and with it every app on the same machine. So
//! the password is sent only once a request has been refused, and never again once it is rejected.

use arrstack::qbittorrent::SignIn;
use arrstack::{Operation, Route};
use http::header::COOKIE;
use http::{HeaderValue, StatusCode};
use reqwest::Request;
use secrecy::ExposeSecret;
use tokio::sync::Mutex;

use super::exchange::Link;
use super::fault::Fault;
use super::reply::Reply;
use crate::config::Login;

pub const ROUTE: Route = SignIn::ROUTE;

pub struct Session {
    login: Login,
    /// Held while signing in, so that concurrent calls share one attempt.
    standing: Mutex<Standing>,
    /// Whether a request with a proxy's login got 401. Held while one is sent, so only one does.
    refuses_proxy_login: Mutex<bool>,
}

#[derive(Clone, Default)]
struct Standing {
    cookie: Option<HeaderValue>,
    sign_ins: u64,
    is_rejected: bool,
}

impl Session {
    pub fn new(login: Login) -> Self {
        Self { login, standing: Mutex::default(), refuses_proxy_login: Mutex::default() }
    }

    /// A request that gets 403 was not carried out, so even a write can be sent again.
    pub async fn exchange<'a>(
        &self,
        link: &'a Link,
        request: Request,
        route: &Route,
    ) -> Result<Reply<'a>, Fault> {
        let (again, used) = (request.try_clone(), link.turn(self.standing.lock()).await?.clone());
        match (self.send(link, carrying(request, used.cookie), route).await, again) {
            (Err(Fault::Status { status: StatusCode::FORBIDDEN, .. }), Some(again)) => {
                let cookie = self.renew(link, used.sign_ins).await?;
                self.send(link, carrying(again, cookie), route).await
            }
            (outcome, _) => outcome,
        }
    }

    /// Since 5.2 it takes a login that a proxy passes on for its own, and each 401 nears the ban.
    async fn send<'a>(
        &self,
        link: &'a Link,
        request: Request,
        route: &Route,
    ) -> Result<Reply<'a>, Fault> {
        if link.endpoint.basic_auth.is_none() {
            return link.send(request, route).await;
        }
        let mut is_refused = link.turn(self.refuses_proxy_login.lock()).await?;
        if *is_refused {
            return Err(Fault::ForwardedLogin);
        }
        match link.send(request, route).await {
            Err(Fault::Status { status: StatusCode::UNAUTHORIZED, .. }) => {
                *is_refused = true;
                Err(Fault::ForwardedLogin)
            }
            outcome => outcome,
        }
    }

    /// A cookie that is newer than that of sign-in number `stale`.
    async fn renew(&self, link: &Link, stale: u64) -> Result<Option<HeaderValue>, Fault> {
        let mut standing = link.turn(self.standing.lock()).await?;
        if standing.is_rejected {
            return Err(Fault::WrongPassword);
        }
        if standing.sign_ins == stale {
            let outcome = self.sign_in(link).await;
            standing.is_rejected = matches!(outcome, Err(Fault::WrongPassword));
            standing.cookie = outcome?;
            standing.sign_ins += 1;
        }
        Ok(standing.cookie.clone())
    }

    async fn sign_in(&self, link: &Link) -> Result<Option<HeaderValue>, Fault> {
        let Login { username, password } = &self.login;
        let form = SignIn { username: Some(username), password: Some(password.expose_secret()) };
        let attempt = async {
            let reply = link.send(link.prepare(&form)?, &ROUTE).await?;
            let cookie = cookie(link, &reply);
            // Since 5.2 success is an empty 204, and a wrong password a 401.
            match reply.json::<Option<String>>().await?.as_deref() {
                None | Some("Ok.") => Ok(cookie),
                Some("Fails.") => Err(Fault::WrongPassword),
                Some(_) => Err(Fault::Unreadable("it is neither a yes nor a no".into())),
            }
        };
        attempt.await.map_err(|fault| match fault {
            Fault::WrongPassword | Fault::Status { status: StatusCode::UNAUTHORIZED, .. } => {
                Fault::WrongPassword
            }
            // The notice of a ban is translated, so it is known by what it is not.
            Fault::Status { status: StatusCode::FORBIDDEN, detail, .. }
                if !["", "Forbidden"].contains(&detail.as_str()) =>
            {
                Fault::Banned
            }
            other => Fault::SigningIn(Box::new(other)),
        })
    }
}

/// Whatever was set, since its name can be configured, after any cookie that a proxy needs.
fn cookie(link: &Link, reply: &Reply) -> Option<HeaderValue> {
    let configured = link.endpoint.headers.iter().filter(|(name, _)| name == COOKIE);
    let pairs = configured.map(|(_, value)| value.expose_secret()).chain(reply.cookies());
    let mut header = HeaderValue::from_str(&Vec::from_iter(pairs).join("; ")).ok()?;
    header.set_sensitive(true);
    Some(header).filter(|header| !header.is_empty())
}

fn carrying(mut request: Request, cookie: Option<HeaderValue>) -> Request {
    if let Some(cookie) = cookie {
        request.headers_mut().insert(COOKIE, cookie);
    }
    request
}
