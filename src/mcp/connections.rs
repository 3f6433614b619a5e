//! Accepts HTTP connections, and closes those that only wait. `axum::serve` would keep each one for
//! as long as its client does, and n8n leaves one behind with every call.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::{Arc, Mutex, Weak};
use std::task::Poll;
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::{ConnectInfo, Request};
use axum::response::Response;
use axum::serve::Listener;
use futures_util::{StreamExt, stream};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::lock::Lock;

const MOST_CONNECTIONS: usize = 512;
/// For a request's head, and again for its body. Most clients and proxies hang up sooner.
const LONGEST_WAIT: Duration = Duration::from_secs(75);
/// A connection that has waited less may have a request on its way, so it never makes room.
const SHORTEST_WAIT: Duration = Duration::from_secs(1);
const LOOK_FOR_ROOM_EVERY: Duration = Duration::from_millis(20);
const LARGEST_HEAD: usize = 64 << 10;

/// Until `stop`, and then until the answers under way are sent.
pub async fn serve(mut listener: TcpListener, routes: Router, stop: CancellationToken) {
    let (tasks, mut open, most) = (TaskTracker::new(), Vec::new(), most_connections());
    let accept = async {
        loop {
            // axum's `accept` waits and tries again where the system's fails.
            let (socket, peer) = Listener::accept(&mut listener).await;
            make_room(&mut open, most).await;
            let connection = Accepted::new(peer, routes.clone());
            open.push(Arc::downgrade(&connection));
            tasks.spawn(connection.serve(socket, stop.clone()));
        }
    };
    stop.run_until_cancelled(accept).await;
    drop(listener);
    tasks.close();
    tasks.wait().await;
}

/// No more than half of the limit on open files, which leaves room for the services and the state file.
fn most_connections() -> usize {
    #[cfg(unix)]
    if let Some(files) = rustix::process::getrlimit(rustix::process::Resource::Nofile).current {
        return MOST_CONNECTIONS.min((files / 2).try_into().unwrap_or(usize::MAX));
    }
    MOST_CONNECTIONS
}

/// Closes the connection that has waited longest. While all are in use, newcomers wait.
async fn make_room(open: &mut Vec<Weak<Accepted>>, most: usize) {
    loop {
        open.retain(|connection| connection.upgrade().is_some_and(|it| !it.close.is_cancelled()));
        if open.len() < most {
            return;
        }
        let idlest = open.iter().filter_map(Weak::upgrade).max_by_key(|it| it.waited());
        match idlest.filter(|it| it.waited() >= SHORTEST_WAIT) {
            Some(idlest) => {
                idlest.close.cancel();
                // So that its socket is closed before the next one is accepted.
                tokio::task::yield_now().await;
            }
            None => sleep(LOOK_FOR_ROOM_EVERY).await,
        }
    }
}

struct Accepted {
    peer: SocketAddr,
    routes: TowerToHyperService<Router>,
    /// `None` from the end of a request to the end of its answer, when the client waits for us.
    waiting_since: Mutex<Option<Instant>>,
    close: CancellationToken,
}

impl Accepted {
    fn new(peer: SocketAddr, routes: Router) -> Arc<Self> {
        Arc::new(Self {
            peer,
            routes: TowerToHyperService::new(routes),
            waiting_since: Mutex::new(Some(Instant::now())),
            close: CancellationToken::new(),
        })
    }

    async fn serve(self: Arc<Self>, socket: TcpStream, stop: CancellationToken) {
        // Only latency is at stake if this fails.
        let _ = socket.set_nodelay(true);
        let service = service_fn(|request| Arc::clone(&self).answer(request));
        let mut http = http1::Builder::new();
        http.max_buf_size(LARGEST_HEAD);
        let mut http = pin!(http.serve_connection(TokioIo::new(socket), service));
        let served = async {
            if stop.run_until_cancelled(http.as_mut()).await.is_none() {
                http.as_mut().graceful_shutdown();
                let _ = http.await;
            }
        };
        tokio::select! {
            () = served => {}
            () = self.close.cancelled() => {}
            () = self.waited_too_long() => {}
        }
    }

    async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<Response, Infallible> {
        let (mut head, body) = request.into_parts();
        // A gateway is known by its address.
        head.extensions.insert(ConnectInfo(self.peer));
        let body = if body.is_end_stream() {
            self.stop_waiting();
            Body::empty()
        } else {
            self.start_waiting();
            self.at_end_of(Body::new(body), Self::stop_waiting)
        };
        let response = self.routes.call(Request::from_parts(head, body)).await?;
        if response.body().size_hint().exact().is_some() {
            self.start_waiting();
            return Ok(response);
        }
        Ok(response.map(|events| self.at_end_of(events, Self::start_waiting)))
    }

    fn at_end_of(self: &Arc<Self>, body: Body, then: fn(&Self)) -> Body {
        let connection = Arc::clone(self);
        let end = stream::poll_fn(move |_| {
            then(&connection);
            Poll::Ready(None)
        });
        Body::from_stream(body.into_data_stream().chain(end).fuse())
    }

    fn start_waiting(&self) {
        *self.waiting_since.locked() = Some(Instant::now());
    }

    fn stop_waiting(&self) {
        *self.waiting_since.locked() = None;
    }

    fn waited(&self) -> Duration {
        let since = *self.waiting_since.locked();
        since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    async fn waited_too_long(&self) {
        while let Some(left) = LONGEST_WAIT.checked_sub(self.waited()) {
            sleep(left).await;
        }
    }
}
