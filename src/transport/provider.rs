//! Requests to the identity provider. A failure is a sentence for the log, with no token in it.

use std::path::PathBuf;
use std::time::Duration;

use http::StatusCode;
use http::header::{ACCEPT, CONTENT_TYPE};
use reqwest::{Client, RequestBuilder};
use secrecy::{ExposeSecret, SecretString};
use tokio::sync::OnceCell;
use url::{Url, form_urlencoded};

use super::client;
use super::fault::root_cause;
use crate::config::is_loopback;

const PATIENCE: Duration = Duration::from_secs(10);
const LARGEST_ANSWER: usize = 256 << 10;

pub type Object = serde_json::Map<String, serde_json::Value>;

pub struct Provider {
    ca_file: Option<PathBuf>,
    /// Built on first use, one for each way in which [`client::builder`] treats an address.
    remote: OnceCell<Client>,
    local: OnceCell<Client>,
    local_plain: OnceCell<Client>,
}

pub struct Answer {
    pub status: StatusCode,
    url: Url,
    body: Vec<u8>,
}

impl Provider {
    pub fn new(ca_file: Option<PathBuf>) -> Self {
        let unbuilt = OnceCell::new;
        Self { ca_file, remote: unbuilt(), local: unbuilt(), local_plain: unbuilt() }
    }

    pub async fn get(&self, url: &Url) -> Result<Answer, String> {
        send(self.client(url).await?.get(url.clone()), url).await
    }

    /// Sends a form, as the OAuth client with this id and secret if there is one.
    pub async fn post(
        &self,
        url: &Url,
        form: &[(&str, &str)],
        login: Option<(&str, &SecretString)>,
    ) -> Result<Answer, String> {
        let form = form_urlencoded::Serializer::new(String::new()).extend_pairs(form).finish();
        let mut request = (self.client(url).await?.post(url.clone()))
            .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
            .body(form);
        if let Some((id, secret)) = login {
            // RFC 6749 has both form-encoded first.
            let encoded =
                |text: &str| String::from_iter(form_urlencoded::byte_serialize(text.as_bytes()));
            request = request.basic_auth(encoded(id), Some(encoded(secret.expose_secret())));
        }
        send(request, url).await
    }

    async fn client(&self, url: &Url) -> Result<&Client, String> {
        let cell = match (is_loopback(url), url.scheme()) {
            (true, "http") => &self.local_plain,
            (true, _) => &self.local,
            (false, _) => &self.remote,
        };
        cell.get_or_try_init(async || {
            let mut builder = client::builder(url).timeout(PATIENCE);
            if let Some(path) = &self.ca_file {
                builder = builder.tls_certs_only(client::roots_in(path)?);
            }
            builder.build().map_err(|error| root_cause(&error))
        })
        .await
    }
}

impl Answer {
    /// The body of a success.
    pub fn json(&self) -> Result<Object, String> {
        let Self { status, url, body } = self;
        if !status.is_success() {
            return Err(format!("{url} answered {status}"));
        }
        serde_json::from_slice(body).map_err(|_| format!("{url} gave no JSON object"))
    }
}

async fn send(request: RequestBuilder, url: &Url) -> Result<Answer, String> {
    let failure = |error: reqwest::Error| format!("{url}: {}", root_cause(&error.without_url()));
    let mut response = request.header(ACCEPT, "application/json").send().await.map_err(failure)?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(failure)? {
        body.extend_from_slice(&chunk);
        if body.len() > LARGEST_ANSWER {
            return Err(format!("{url} gave more than {} KiB", LARGEST_ANSWER >> 10));
        }
    }
    Ok(Answer { status: response.status(), url: url.clone(), body })
}
