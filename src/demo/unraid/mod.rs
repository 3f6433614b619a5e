//! Unraid: the host of the other services. Stopping one's container takes it down.

mod execute;
mod fixtures;
mod machine;
mod mutations;
mod queries;

use axum::extract::{Path, State};
use axum::response::{IntoResponse, Response};
use axum::routing::{patch, post};
use axum::{Json, Router};
use http::{HeaderMap, StatusCode};
use serde::Deserialize;
use serde_json::{Value, json};

use self::execute::Failure;
use self::machine::Machine;
use super::host::Host;
use super::reply::merged;
use super::server::Routes;
use super::shared::Shared;

#[derive(Clone)]
struct Unraid {
    host: Host,
    machine: Shared<Machine>,
    settings: Shared<Settings>,
}

/// Each a list of fields, such as `docker.logs` or `mutation.docker`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    /// As in an older API.
    lacking: Vec<String>,
    failing: Vec<String>,
    forbidden: Vec<String>,
}

pub fn routes(host: &Host, services: &[Host]) -> Routes {
    let machine = Shared::new(Machine::new(services));
    let state = Unraid { host: host.clone(), machine, settings: Shared::default() };
    let app = Router::new().route(&format!("{}/graphql", host.url_base), post(answer));
    let controls = Router::new()
        .route(
            "/settings",
            patch(async |State(it): State<Unraid>, Json(settings)| *it.settings.lock() = settings),
        )
        .route("/containers/{name}", patch(change_container))
        .route("/hardware/{name}", patch(change_hardware));
    Routes { app: app.with_state(state.clone()), controls: controls.with_state(state) }
}

pub fn is_write(body: &[u8]) -> bool {
    serde_json::from_slice(body).is_ok_and(|request| execute::is_mutation(&request))
}

async fn answer(
    State(unraid): State<Unraid>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response {
    if headers.get("x-api-key").is_none_or(|key| key != unraid.host.api_key()) {
        let error = json!({ "message": "API key validation failed", "extensions": { "code": "UNAUTHENTICATED" } });
        return Json(json!({ "errors": [error], "data": null })).into_response();
    }
    let (settings, mut machine) = (unraid.settings.lock(), unraid.machine.lock());
    let mut resolve = |field: &str, arguments: &Value| {
        let is_among = |fields: &[String]| fields.iter().any(|it| it == field);
        match field.strip_prefix("mutation.") {
            _ if is_among(&settings.forbidden) => Some(Err(Failure::Forbidden)),
            _ if is_among(&settings.failing) => {
                Some(Err(Failure::Error(format!("Failed to retrieve {field}"))))
            }
            Some(field) => machine.mutate(field, arguments).map(|it| it.map_err(Failure::Error)),
            None => machine
                .query(field, arguments, unraid.host.version())
                .map(|it| it.map_err(Failure::Error)),
        }
    };
    match execute::execute(&request, &settings.lacking, &mut resolve) {
        Ok(data) => Json(json!({ "data": data })).into_response(),
        Err(error) if error.get("path").is_some() => {
            Json(json!({ "errors": [error], "data": null })).into_response()
        }
        Err(error) => (StatusCode::BAD_REQUEST, Json(json!({ "errors": [error] }))).into_response(),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ContainerChange {
    state: machine::Run,
}

async fn change_container(
    State(unraid): State<Unraid>,
    Path(name): Path<String>,
    Json(change): Json<ContainerChange>,
) -> StatusCode {
    let mut machine = unraid.machine.lock();
    let found = machine.containers.iter_mut().find(|container| container.name == name);
    found
        .map(|container| container.set(change.state))
        .map_or(StatusCode::NOT_FOUND, |()| StatusCode::OK)
}

/// Lays fields, as the API names them, over a disk, a pool or the UPS.
async fn change_hardware(
    State(unraid): State<Unraid>,
    Path(name): Path<String>,
    Json(fields): Json<Value>,
) -> StatusCode {
    let machine = &mut *unraid.machine.lock();
    let is_named = |it: &&mut Value| it.get("name").is_some_and(|own| *own == name);
    let found = if name == "ups" {
        Some(&mut machine.ups)
    } else {
        machine.slots.iter_mut().find(is_named)
    };
    found
        .map(|it| *it = merged(it.take(), fields))
        .map_or(StatusCode::NOT_FOUND, |()| StatusCode::OK)
}
