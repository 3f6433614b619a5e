//! MCP over streamable HTTP. Nothing is kept per session, so a client that opens one for each call
//! and never closes it costs nothing.

use std::io;
use std::net::{SocketAddr, ToSocketAddrs};
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use futures_util::future::join_all;
use http::header::{ACCEPT, CONTENT_LENGTH, WWW_AUTHENTICATE};
use http::request::Parts;
use http::{HeaderValue, Method, Request, StatusCode};
use rmcp::model::ErrorCode;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::frame::{self, Entry, Frame, LARGEST_FRAME};
use super::guard::{self, Guard};
use super::handler::Handler;
use super::session::{self, SESSION_ID};
use super::shutdown::serve_until_done;
use super::{challenge, connections};
use crate::config::{ConfigError, Server};
use crate::pipeline::Pipeline;
use crate::spelling::ToolNames;

type Mcp = StreamableHttpService<Handler, NeverSessionManager>;

#[derive(Debug, thiserror::Error)]
pub enum ListenError {
    #[error(transparent)]
    Access(ConfigError),
    #[error(
        "{addr} can be reached from other machines, so it needs a bearer token. Set {variable} to a long \
         random value, configure `callers`, or listen on 127.0.0.1."
    )]
    Unprotected { addr: String, variable: String },
    #[error("cannot listen on {addr}: {cause}. Choose another address with --addr.")]
    Unavailable { addr: String, cause: io::Error },
}

pub async fn serve(pipeline: Arc<Pipeline>, settings: &Server) -> Result<(), ListenError> {
    let (listener, address) = listen(settings).await?;

    let (routes, stop) = (routes(&pipeline, settings), CancellationToken::new());
    let connections = connections::serve(listener, routes, stop.clone());
    let server = async {
        tracing::info!("listening on http://{address}/mcp");
        connections.await;
    };
    serve_until_done(server, stop, &pipeline).await;
    Ok(())
}

async fn listen(settings: &Server) -> Result<(TcpListener, SocketAddr), ListenError> {
    if let Some(fault) = &settings.access.fault {
        return Err(ListenError::Access(fault.clone()));
    }
    let unavailable = |cause| ListenError::Unavailable { addr: settings.addr.clone(), cause };
    let addresses: Vec<_> = settings.addr.to_socket_addrs().map_err(unavailable)?.collect();
    if !settings.authenticates() && !addresses.iter().all(|address| address.ip().is_loopback()) {
        return Err(ListenError::Unprotected {
            addr: settings.addr.clone(),
            variable: settings.bearer_token_env.clone(),
        });
    }
    let listener = TcpListener::bind(addresses.as_slice()).await.map_err(unavailable)?;
    let address = listener.local_addr().map_err(unavailable)?;
    Ok((listener, address))
}

fn routes(pipeline: &Arc<Pipeline>, settings: &Server) -> Router {
    let (handler, guard) = (Handler::new(Arc::clone(pipeline), settings), Guard::new(settings));
    let page = crate::web::routes(Arc::clone(pipeline), Arc::clone(&guard.authenticator))
        .route_layer(middleware::from_fn_with_state(Arc::clone(&guard), guard::check_site));
    // The guard checks `Host` and `Origin`, and can say how to fix a refusal.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    let mcp = Mcp::new(move || Ok(handler.clone()), Arc::default(), config);

    let listed = Arc::clone(&guard);
    let origins = AllowOrigin::predicate(move |origin, _| {
        origin.to_str().is_ok_and(|origin| listed.lists_origin(origin))
    });
    Router::new()
        .route("/mcp", post(receive))
        .route("/mcp/", post(receive))
        .layer(DefaultBodyLimit::max(LARGEST_FRAME))
        .layer(middleware::from_fn_with_state(Arc::clone(&guard), guard::admit))
        .layer(middleware::from_fn_with_state(Arc::clone(&guard), guard::check_site))
        .layer(
            CorsLayer::new()
                .allow_origin(origins)
                .allow_methods(Method::POST)
                .expose_headers([SESSION_ID, WWW_AUTHENTICATE])
                .allow_headers(AllowHeaders::mirror_request()),
        )
        // The layers above do not apply from here on.
        .route("/health", get(async || Json(json!({ "status": "ok" }))))
        .fallback(async || (StatusCode::NOT_FOUND, "MCP is at /mcp, over streamable HTTP."))
        .with_state((mcp, settings.tool_names))
        .merge(challenge::metadata(settings.access.oauth.as_ref()))
        .merge(page)
}

async fn receive(
    State((mcp, tool_names)): State<(Mcp, ToolNames)>,
    mut head: Parts,
    body: Result<Bytes, BytesRejection>,
) -> Response {
    let body = match body {
        Ok(body) => body,
        Err(rejection) if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE => {
            return (rejection.status(), Json(frame::too_large())).into_response();
        }
        Err(rejection) => return rejection.into_response(),
    };
    let frame = Frame::parse(&body);
    match session::preferences(&head, tool_names, &frame) {
        Ok(chosen) => head.extensions.insert(chosen),
        Err(rejection) => return rejection.into_response(),
    };
    // rmcp demands both. A client that takes no events is sent no progress, and so gets plain JSON.
    head.headers.insert(ACCEPT, HeaderValue::from_static("application/json, text/event-stream"));
    head.headers.remove(CONTENT_LENGTH);

    let session = session::open(&frame).map(|id| [(SESSION_ID, id)]);
    match frame {
        Frame::Single(entry) => (session, forward(&mcp, head, entry).await).into_response(),
        Frame::Batch(entries) => {
            let answers = join_all(
                entries.into_iter().map(|entry| answer_in_batch(&mcp, head.clone(), entry)),
            )
            .await;
            match Vec::from_iter(answers.into_iter().flatten()) {
                answers if answers.is_empty() => StatusCode::ACCEPTED.into_response(),
                answers => Json(answers).into_response(),
            }
        }
    }
}

async fn forward(mcp: &Mcp, head: Parts, entry: Entry) -> Response {
    match entry {
        Ok(message) => mcp
            .handle(Request::from_parts(head, Body::from(message.json.to_string())))
            .await
            .into_response(),
        Err(refusal) => (StatusCode::BAD_REQUEST, Json(refusal)).into_response(),
    }
}

async fn answer_in_batch(mcp: &Mcp, head: Parts, entry: Entry) -> Option<Value> {
    let id = entry.as_ref().ok().and_then(|message| message.json.get("id").cloned());
    let body =
        axum::body::to_bytes(forward(mcp, head, entry).await.into_body(), usize::MAX).await.ok()?;
    // rmcp refuses some requests in plain text.
    let refusal = |_| {
        frame::refusal(ErrorCode::INVALID_REQUEST, id.as_ref(), &String::from_utf8_lossy(&body))
    };
    (!body.is_empty()).then(|| serde_json::from_slice(&body).unwrap_or_else(refusal))
}
