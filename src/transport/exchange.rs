//! One request and the head of its answer: the bound on concurrency, the timeout and redirects.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use arrstack::{Operation, Route, Target};
use http::StatusCode;
use http::header::LOCATION;
use reqwest::{Method, Request, Response};
use tokio::sync::Semaphore;
use url::Url;

use super::fault::Fault;
use super::reply::Reply;
use super::sign_in::Session;
use super::{client, dialect};
use crate::config::Endpoint;
use crate::service::Service;

const MOST_IN_FLIGHT: usize = 8;
const MOST_REDIRECTS: usize = 3;
/// How many timeouts a slow operation may take to start its answer.
const SLOW: u32 = 4;
/// How many timeouts an answer that keeps arriving may take in all.
const WHOLE_ANSWER: u32 = 10;

pub struct Link {
    pub service: Service,
    pub label: String,
    pub endpoint: Endpoint,
    target: OnceLock<Target>,
    in_flight: Semaphore,
    session: Option<Session>,
}

impl Link {
    pub fn new(service: Service, label: String, endpoint: Endpoint) -> Self {
        Self {
            service,
            label,
            session: endpoint.login.clone().map(Session::new),
            endpoint,
            target: OnceLock::new(),
            in_flight: Semaphore::new(MOST_IN_FLIGHT),
        }
    }

    fn target(&self) -> Result<&Target, Fault> {
        if let Some(target) = self.target.get() {
            return Ok(target);
        }
        let target = client::target(self.service, &self.endpoint)?;
        Ok(self.target.get_or_init(|| target))
    }

    pub fn prepare(&self, operation: &impl Operation) -> Result<Request, Fault> {
        operation.request(self.target()?).map_err(Fault::setup)
    }

    /// Sends `request` once, and again only if it was refused for want of a sign-in.
    pub async fn exchange(&self, request: Request, route: &Route) -> Result<Reply<'_>, Fault> {
        match &self.session {
            // Boxed, so that no other service's calls carry its weight.
            Some(session) => Box::pin(session.exchange(self, request, route)).await,
            None => self.send(request, route).await,
        }
    }

    /// Waits behind other requests, but not for ever. Or else calls to a stalled service pile up
    /// faster than they time out, and go out hours late.
    pub(super) async fn turn<T>(&self, queue: impl Future<Output = T>) -> Result<T, Fault> {
        let longest = self.longest_turn();
        tokio::time::timeout(longest, queue).await.map_err(|_| Fault::NoTurn(longest))
    }

    fn longest_turn(&self) -> Duration {
        self.endpoint.timeout.saturating_mul(WHOLE_ANSWER)
    }

    /// Any status but a success is a fault.
    pub(super) async fn send(
        &self,
        mut request: Request,
        route: &Route,
    ) -> Result<Reply<'_>, Fault> {
        let timeout = self.endpoint.timeout;
        let patience = if route.slow { timeout.saturating_mul(SLOW) } else { timeout };
        let permit = self.turn(self.in_flight.acquire()).await?.map_err(|_| Fault::Closed)?;
        dialect::adapt(&mut request, self.service, &self.endpoint);
        *request.timeout_mut() = Some(self.longest_turn());

        let started = Instant::now();
        let response = tokio::time::timeout(patience, self.follow(request, patience)).await;
        let response = response.map_err(|_| Fault::Timeout(patience))??;
        let (status, millis) = (response.status(), started.elapsed().as_millis());
        tracing::debug!("{}: {} answered {status} in {millis} ms", self.label, route.name);

        let reply = Reply::new(self.service.api(), response, timeout, permit);
        if status.is_success() || route.also_answers.contains(&status.as_u16()) {
            Ok(reply)
        } else {
            Err(reply.into_fault().await)
        }
    }

    async fn follow(&self, mut request: Request, patience: Duration) -> Result<Response, Fault> {
        let mut redirects = 0;
        loop {
            let again = request.try_clone();
            let response = self.target()?.client.execute(request).await;
            let response = response.map_err(|error| Fault::sending(error, patience))?;
            let Some(to) = redirect_target(&response) else { return Ok(response) };

            if let Some(base) = web_client_base(&to).filter(|_| self.service == Service::Jellyfin) {
                return Err(Fault::MissingBasePath(base.to_owned()));
            }
            redirects += 1;
            request = again
                .filter(|request| {
                    redirects <= MOST_REDIRECTS && may_follow(request, response.status(), &to)
                })
                .ok_or_else(|| {
                    Fault::Redirect(format!("{}{}", to.origin().ascii_serialization(), to.path()))
                })?;
            *request.url_mut() = to;
        }
    }
}

fn redirect_target(response: &Response) -> Option<Url> {
    let location =
        response.headers().get(LOCATION).filter(|_| response.status().is_redirection())?;
    response.url().join(location.to_str().ok()?).ok()
}

/// Jellyfin answers a path outside its base with a redirect to its web client.
fn web_client_base(to: &Url) -> Option<&str> {
    to.path().trim_end_matches("index.html").strip_suffix("/web/").filter(|base| !base.is_empty())
}

/// The key never leaves its origin, and a write never turns into a GET that reads as its success.
fn may_follow(request: &Request, status: StatusCode, to: &Url) -> bool {
    let keeps_method = request.method() == Method::GET || matches!(status.as_u16(), 307 | 308);
    keeps_method && to.origin() == request.url().origin()
}
