//! An identity provider on loopback, which answers as a test tells it to.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::extract::State;
use axum::{Json, Router};
use http::request::Parts;
use http::{HeaderValue, StatusCode};
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, EncodingKey, Header, get_current_timestamp};

use super::*;

pub const RESOURCE: &str = "https://media.example/tools/mcp";
pub const DISCOVERY: &str = "/realm/.well-known/openid-configuration";

pub struct Key {
    id: &'static str,
    private: EncodingKey,
}

impl Key {
    pub fn new(id: &'static str) -> Self {
        let pair = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap();
        Self { id, private: EncodingKey::from_ec_der(&pair.serialize_der()) }
    }

    pub fn sign(&self, claims: &Value) -> String {
        self.sign_as("at+jwt", claims)
    }

    pub fn sign_as(&self, kind: &str, claims: &Value) -> String {
        let mut header = Header::new(Algorithm::ES256);
        (header.kid, header.typ) = (Some(self.id.into()), Some(kind.into()));
        jsonwebtoken::encode(&header, claims, &self.private).unwrap()
    }
}

pub struct Request {
    pub path: String,
    pub authorization: Option<HeaderValue>,
    pub body: String,
}

#[derive(Default)]
struct Script {
    /// By path, or for a form by the token in it. Anything else is not found.
    answers: HashMap<String, (u16, Value)>,
    requests: Vec<Request>,
}

pub struct Provider {
    pub origin: String,
    script: Arc<Mutex<Script>>,
}

impl Provider {
    pub fn start() -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let provider = Self { origin, script: Arc::default() };
        provider.answer(DISCOVERY, 200, provider.document());
        provider.publish(&[]);

        let routes = Router::new().fallback(respond).with_state(Arc::clone(&provider.script));
        std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime.unwrap().block_on(async {
                axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), routes).await
            })
        });
        provider
    }

    pub fn issuer(&self) -> String {
        format!("{}/realm", self.origin)
    }

    pub fn document(&self) -> Value {
        let [keys, introspect] = ["keys", "introspect"].map(|it| format!("{}/{it}", self.origin));
        json!({ "issuer": self.issuer(), "jwks_uri": keys, "introspection_endpoint": introspect })
    }

    pub fn answer(&self, to: &str, status: u16, body: Value) {
        self.script.lock().unwrap().answers.insert(to.to_owned(), (status, body));
    }

    /// Among keys that cannot be used, as real sets have.
    pub fn publish(&self, keys: &[&Key]) {
        let public = keys.iter().map(|key| {
            let jwk = Jwk::from_encoding_key(&key.private, Algorithm::ES256).unwrap();
            with(&json!(jwk), "kid", key.id)
        });
        let others = [json!({ "kty": "AKP" }), json!({ "kty": "oct", "k": "c2hhcmVk" }), json!(7)];
        self.answer(
            "/keys",
            200,
            json!({ "keys": Vec::from_iter(others.into_iter().chain(public)) }),
        );
    }

    /// Those of a good token for someone in the group `family`. In `changes`, `null` removes one.
    pub fn claims(&self, changes: Value) -> Value {
        let mut claims = json!({
            "iss": self.issuer(), "aud": RESOURCE, "exp": get_current_timestamp() + 3600,
            "sub": "someone", "groups": ["family"],
        });
        let fields = claims.as_object_mut().unwrap();
        fields.extend(changes.as_object().unwrap().clone());
        fields.retain(|_, value| !value.is_null());
        claims
    }

    /// One that trusts this provider. `more` is further lines of its `oauth` block.
    pub fn world(&self, more: &[&str]) -> World {
        let (issuer, more) = (self.issuer(), more.join("\n  "));
        World::configured(&format!(
            "callers: [{{name: agent, token: {FAMILY_TOKEN}, scope: read, services: [sonarr]}}]
oauth:
  issuer: {issuer}
  resource: {RESOURCE}
  {more}
  rules:
    - {{groups: [family], scope: read}}
    - {{groups: [family], token_scopes: [films], scope: write, services: [radarr]}}
    - {{addresses: [owner@example.com], scope: admin}}
    - {{users: [approver], token_scopes: [approve], approve: true}}"
        ))
    }

    pub fn count(&self, matches: impl Fn(&Request) -> bool) -> usize {
        self.script.lock().unwrap().requests.iter().filter(|request| matches(request)).count()
    }
}

async fn respond(
    State(script): State<Arc<Mutex<Script>>>,
    head: Parts,
    body: String,
) -> (StatusCode, Json<Value>) {
    let path = head.uri.to_string();
    let token = url::form_urlencoded::parse(body.as_bytes()).next().map(|(_, it)| it.into_owned());
    let mut script = script.lock().unwrap();
    let answer = script.answers.get(token.as_ref().unwrap_or(&path)).cloned();
    let authorization = head.headers.get("authorization").cloned();
    script.requests.push(Request { path, authorization, body });
    let (status, body) = answer.unwrap_or((404, Value::Null));
    (StatusCode::from_u16(status).unwrap(), Json(body))
}
