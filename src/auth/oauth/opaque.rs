//! Tokens that only the provider can read: it is asked, and a yes is kept briefly.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use secrecy::SecretString;
use tokio::sync::Semaphore;
use url::Url;

use super::claims::Claims;
use super::published::Directory;
use crate::auth::Refusal;
use crate::config::Opaque;
use crate::digest::digest;
use crate::lock::Lock;
use crate::transport::{Answer, Provider};

const MOST_KEPT: usize = 1024;
const MOST_IN_FLIGHT: usize = 8;
const LONGEST_WAIT: Duration = Duration::from_secs(5);

const INACTIVE: Refusal = Refusal::Invalid("is unknown to the provider, expired or revoked");

/// By the token's digest, with the time of the answer. A no is not kept, so that strangers cannot
/// crowd it.
type Kept = HashMap<String, (Instant, Arc<Claims>)>;

pub struct Inquirer {
    provider: Arc<Provider>,
    directory: Arc<Directory>,
    keep_for: Duration,
    kept: Mutex<Kept>,
    in_flight: Semaphore,
}

impl Inquirer {
    pub fn new(provider: Arc<Provider>, directory: Arc<Directory>, keep_for: Duration) -> Self {
        let in_flight = Semaphore::new(MOST_IN_FLIGHT);
        Self { provider, directory, keep_for, kept: Mutex::default(), in_flight }
    }

    pub async fn ask(&self, token: &str, method: &Opaque) -> Result<Arc<Claims>, Refusal> {
        let key = digest(token);
        if let Some(claims) = self.recall(&key) {
            return Ok(claims);
        }
        let Ok(_turn) = tokio::time::timeout(LONGEST_WAIT, self.in_flight.acquire()).await else {
            return Err(Refusal::Unavailable("too many tokens are waiting for it".into()));
        };
        if let Some(claims) = self.recall(&key) {
            return Ok(claims);
        }
        let claims = Arc::new(match method {
            Opaque::Introspection { client_id, client_secret } => {
                self.introspect(token, (client_id, client_secret)).await?
            }
            Opaque::TokenInfo(url) => self.token_info(token, url).await?,
        });
        self.keep(key, Arc::clone(&claims));
        Ok(claims)
    }

    /// RFC 7662.
    async fn introspect(
        &self,
        token: &str,
        client: (&str, &SecretString),
    ) -> Result<Claims, Refusal> {
        let published = self.directory.having(|it| it.introspection.is_some()).await?;
        let url = published.introspection.as_ref().ok_or_else(|| {
            Refusal::Unavailable("it has no introspection_endpoint. Have it sign its tokens".into())
        })?;
        let form = [("token", token), ("token_type_hint", "access_token")];
        let answer = self.provider.post(url, &form, Some(client)).await;
        let answer = answer.map_err(Refusal::Unavailable)?;
        if matches!(answer.status.as_u16(), 401 | 403) {
            let cause = format!("{url} refused oauth.client_id and oauth.client_secret");
            return Err(Refusal::Unavailable(cause));
        }
        let claims = claims(&answer)?;
        if claims.get("active").is_some_and(|it| *it == true) { Ok(claims) } else { Err(INACTIVE) }
    }

    async fn token_info(&self, token: &str, url: &Url) -> Result<Claims, Refusal> {
        let answer = self.provider.post(url, &[("access_token", token)], None).await;
        let answer = answer.map_err(Refusal::Unavailable)?;
        if matches!(answer.status.as_u16(), 400 | 401) {
            return Err(INACTIVE);
        }
        let claims = claims(&answer)?;
        claims.verified_address().ok_or(Refusal::Invalid("has no verified email address"))?;
        Ok(claims)
    }

    fn recall(&self, key: &str) -> Option<Arc<Claims>> {
        let (since, claims) = self.kept().get(key)?.clone();
        (since.elapsed() < self.keep_for).then_some(claims)
    }

    fn keep(&self, key: String, claims: Arc<Claims>) {
        let mut kept = self.kept();
        kept.retain(|_, (since, _)| since.elapsed() < self.keep_for);
        if kept.len() < MOST_KEPT {
            kept.insert(key, (Instant::now(), claims));
        }
    }

    fn kept(&self) -> MutexGuard<'_, Kept> {
        self.kept.locked()
    }
}

fn claims(answer: &Answer) -> Result<Claims, Refusal> {
    answer.json().map(Claims).map_err(Refusal::Unavailable)
}
