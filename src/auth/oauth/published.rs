//! What the provider publishes: its endpoints, found by discovery, and its keys.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;
use url::Url;

use super::signed::Key;
use crate::auth::Refusal;
use crate::config::{OAuth, is_confidential};
use crate::lock::Lock;
use crate::text;
use crate::transport::{Object, Provider};

/// Anyone can send a token with an unknown key, and must not be able to flood the provider so.
const PAUSE: Duration = Duration::from_secs(10);

pub struct Published {
    pub keys: Vec<Key>,
    pub introspection: Option<Url>,
}

type Outcome = Result<Arc<Published>, Refusal>;

pub struct Directory {
    settings: Arc<OAuth>,
    provider: Arc<Provider>,
    latest: Mutex<Option<(Instant, Arc<Published>)>>,
    /// Locked for the length of a fetch. Holds the last that failed or came ahead of its time.
    pause: Arc<tokio::sync::Mutex<Option<(Instant, Outcome)>>>,
}

impl Directory {
    pub fn new(settings: Arc<OAuth>, provider: Arc<Provider>) -> Self {
        Self { settings, provider, latest: Mutex::default(), pause: Arc::default() }
    }

    /// Fetches anew if what is held is old or lacks what is `wanted`, which the result may still lack.
    pub async fn having(self: &Arc<Self>, wanted: impl Fn(&Published) -> bool) -> Outcome {
        let held = || self.fresh().filter(|published| wanted(published));
        if let Some(published) = held() {
            return Ok(published);
        }
        let mut pause = Arc::clone(&self.pause).lock_owned().await;
        if let Some(published) = held() {
            return Ok(published);
        }
        if let Some((_, outcome)) = pause.as_ref().filter(|(since, _)| since.elapsed() < PAUSE) {
            return outcome.clone();
        }
        // A task of its own, so that a caller who hangs up neither ends it nor escapes the pause.
        let this = Arc::clone(self);
        let fetching = tokio::spawn(async move {
            let is_early = this.fresh().is_some();
            let outcome = this.fetch().await.map(Arc::new).map_err(Refusal::Unavailable);
            if let Ok(published) = &outcome {
                *this.latest.locked() = Some((Instant::now(), Arc::clone(published)));
            }
            *pause = (is_early || outcome.is_err()).then(|| (Instant::now(), outcome.clone()));
            outcome
        });
        fetching.await.unwrap_or_else(|error| Err(Refusal::Unavailable(error.to_string())))
    }

    fn fresh(&self) -> Option<Arc<Published>> {
        let (since, published) = self.latest.locked().clone()?;
        (since.elapsed() < self.settings.keys_max_age).then_some(published)
    }

    async fn fetch(&self) -> Result<Published, String> {
        let document = self.discover().await?;
        let mut keys = Vec::new();
        if let Some(url) = self.endpoint(&document, "jwks_uri")? {
            let set = self.provider.get(&url).await?.json()?;
            let listed = set.get("keys").and_then(Value::as_array);
            let listed = listed.ok_or_else(|| format!("{url} lists no keys"))?;
            keys.extend(listed.iter().filter_map(Key::from_jwk));
        }
        Ok(Published { keys, introspection: self.endpoint(&document, "introspection_endpoint")? })
    }

    async fn discover(&self) -> Result<Object, String> {
        let mut failures = Vec::new();
        for url in discovery_urls(&self.settings.issuer_url) {
            match self.provider.get(&url).await?.json() {
                Ok(document) => match document.get("issuer").and_then(Value::as_str) {
                    Some(issuer) if issuer == self.settings.issuer => return Ok(document),
                    issuer => failures.push(format!(
                        "{url} gives the issuer as {}, and oauth.issuer must be exactly that",
                        text::quoted(issuer.unwrap_or_default())
                    )),
                },
                Err(failure) => failures.push(failure),
            }
        }
        Err(failures.join("; "))
    }

    fn endpoint(&self, document: &Object, name: &str) -> Result<Option<Url>, String> {
        let Some(written) = document.get(name).and_then(Value::as_str) else { return Ok(None) };
        let is_no_weaker = |url: &Url| {
            is_confidential(url)
                && ["https", self.settings.issuer_url.scheme()].contains(&url.scheme())
        };
        let url = Url::parse(written).ok().filter(is_no_weaker);
        url.map(Some).ok_or_else(|| format!("its {name}, {}, is not https", text::quoted(written)))
    }
}

/// OpenID Connect puts its name after the issuer's path, and RFC 8414 before it.
fn discovery_urls(issuer: &Url) -> Vec<Url> {
    let path = issuer.path().trim_end_matches('/');
    let mut paths = vec![
        format!("{path}/.well-known/openid-configuration"),
        format!("/.well-known/oauth-authorization-server{path}"),
    ];
    if !path.is_empty() {
        paths.push(format!("/.well-known/openid-configuration{path}"));
    }
    let at = |path: String| {
        let mut url = issuer.clone();
        url.set_path(&path);
        url
    };
    paths.into_iter().map(at).collect()
}
