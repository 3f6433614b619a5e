//! Reading the body of an answer, within limits.

use std::time::Duration;

use bytes::Bytes;
use http::header::{CONTENT_TYPE, HeaderName, RETRY_AFTER, SET_COOKIE, WWW_AUTHENTICATE};
use jiff::Timestamp;
use reqwest::Response;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::{SemaphorePermit, mpsc};

use super::census::Census;
use super::dialect;
use super::fault::Fault;
use super::row_stream::RowStream;
use crate::service::Api;

const LARGEST_BODY: usize = 64 << 20;
const LARGEST_STREAM: usize = 1 << 30;
const CHUNKS_AHEAD: usize = 2;
const LARGEST_ERROR: usize = 64 << 10;

pub struct Reply<'a> {
    api: Api,
    response: Response,
    longest_pause: Duration,
    received: usize,
    _in_flight: SemaphorePermit<'a>,
}

impl<'a> Reply<'a> {
    pub fn new(
        api: Api,
        response: Response,
        longest_pause: Duration,
        permit: SemaphorePermit<'a>,
    ) -> Self {
        Self { api, response, longest_pause, received: 0, _in_flight: permit }
    }

    /// Whatever does not depend on `T` is in [`Self::text`], so that it is compiled once.
    pub async fn json<T: DeserializeOwned>(self) -> Result<T, Fault> {
        let Text { body, as_word } = self.text().await?;
        let word = as_word.and_then(|word| serde_json::from_str(&word).ok());
        word.map_or_else(
            || serde_json::from_str(&body).map_err(|error| unreadable(&body, &error)),
            Ok,
        )
    }

    async fn text(mut self) -> Result<Text, Fault> {
        // Plex answers a write with an empty body that it calls HTML.
        if self.api != Api::Plex {
            self.refuse_web_page()?;
        }
        let body = self.body(LARGEST_BODY).await?;
        // It reads as `null`, which suits only an operation that returns nothing.
        if body.trim_ascii().is_empty() {
            return Ok(Text { body: "null".into(), as_word: None });
        }
        self.refuse_web_page()?;
        if let Some(refusal) = dialect::refusal(self.api, &body) {
            return Err(refusal);
        }
        if body.trim_ascii().starts_with(b"<") {
            return Err(Fault::WebPage);
        }
        let word = dialect::plain_word(self.api, self.header(CONTENT_TYPE), &body);
        let as_word = word.map(|word| Value::from(word).to_string());
        let body = String::from_utf8(body)
            .unwrap_or_else(|not| String::from_utf8_lossy(not.as_bytes()).into());
        Ok(Text { body, as_word })
    }

    /// Each `name=value` that it sets.
    pub fn cookies(&self) -> impl Iterator<Item = &str> {
        let headers = self.response.headers().get_all(SET_COOKIE).into_iter();
        headers.filter_map(|header| header.to_str().ok()?.split(';').next())
    }

    /// Hands each row of a list to `each` as it arrives, and returns how many were unreadable.
    ///
    /// Decoding is more than half of the work, so it has a thread of its own. Meanwhile this one
    /// deals with the rows before, receives what comes after, and serves other calls.
    /// `trim` runs on that thread, since memory is far cheaper to free where it was just allocated.
    pub async fn rows<T: DeserializeOwned + 'static, U: Send + 'static>(
        mut self,
        trim: fn(T) -> U,
        mut each: impl FnMut(U),
    ) -> Result<usize, Fault> {
        self.refuse_web_page()?;
        let (chunks, mut arrived) = mpsc::channel::<Bytes>(CHUNKS_AHEAD);
        let (decoded, mut batches) = mpsc::channel(CHUNKS_AHEAD);
        let decoder = tokio::task::spawn_blocking(move || {
            let (mut stream, mut rows) = (RowStream::new(LARGEST_BODY), Vec::new());
            let mut census = Census::default();
            // If nobody listens any more, no further chunk comes either.
            let pass_on = |rows: &mut Vec<U>| drop(decoded.blocking_send(std::mem::take(rows)));
            while let Some(chunk) = arrived.blocking_recv() {
                stream.feed(&chunk, &mut |row| rows.push(trim(row)))?;
                census.pass(&chunk, rows.len())?;
                pass_on(&mut rows);
            }
            let skipped = stream.finish(&mut |row| rows.push(trim(row)));
            pass_on(&mut rows);
            skipped
        });
        let receive = async move {
            loop {
                let chunk = tokio::select! {
                    // The decoder has given up, and says why.
                    () = chunks.closed() => None,
                    chunk = self.chunk(LARGEST_STREAM) => chunk?,
                };
                let Some(chunk) = chunk else { return Ok(()) };
                drop(chunks.send(chunk).await);
            }
        };
        let hand_out = async {
            while let Some(rows) = batches.recv().await {
                rows.into_iter().for_each(&mut each);
            }
        };
        let (received, ()) = tokio::join!(receive, hand_out);
        let decoded =
            decoder.await.unwrap_or_else(|panic| Err(Fault::Unreadable(panic.to_string())));
        received.and(decoded)
    }

    pub async fn into_fault(mut self) -> Fault {
        let status = self.response.status();
        let asks_for_password = self.header(WWW_AUTHENTICATE).starts_with("Basic");
        let retry_after = retry_after(self.header(RETRY_AFTER));
        let body = self.body(LARGEST_ERROR).await.unwrap_or_default();
        let is_web_page = self.is_web_page() && !dialect::mislabels_text(self.api, &body);
        let detail = if is_web_page { String::new() } else { complaint(&body) };
        if !asks_for_password && dialect::refuses_key(self.api, status, &detail) {
            return Fault::WrongKey;
        }
        let asks_for_login = asks_for_password || is_web_page;
        if status == 407 || (matches!(status.as_u16(), 401 | 403) && asks_for_login) {
            return Fault::ProxyLogin;
        }
        Fault::Status { status, detail, retry_after }
    }

    fn header(&self, name: HeaderName) -> &str {
        self.response.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
    }

    fn is_web_page(&self) -> bool {
        self.header(CONTENT_TYPE).starts_with("text/html")
    }

    fn refuse_web_page(&self) -> Result<(), Fault> {
        if self.is_web_page() { Err(Fault::WebPage) } else { Ok(()) }
    }

    async fn body(&mut self, limit: usize) -> Result<Vec<u8>, Fault> {
        let (mut body, mut census) = (Vec::new(), Census::default());
        while let Some(chunk) = self.chunk(limit).await? {
            census.hold(&chunk)?;
            body.extend_from_slice(&chunk);
        }
        Ok(body)
    }

    /// The next piece of the body, decompressed.
    async fn chunk(&mut self, limit: usize) -> Result<Option<Bytes>, Fault> {
        // One read from the socket can unpack to hundreds of megabytes, and other calls share this thread.
        tokio::task::coop::consume_budget().await;
        let chunk = tokio::time::timeout(self.longest_pause, self.response.chunk()).await;
        let chunk =
            chunk.map_err(|_| Fault::Timeout(self.longest_pause))?.map_err(|_| Fault::CutOff)?;
        self.received += chunk.as_ref().map_or(0, Bytes::len);
        if self.received > limit { Err(Fault::TooLarge(limit)) } else { Ok(chunk) }
    }
}

struct Text {
    body: String,
    /// The body as a JSON string, where it may be a bare word.
    as_word: Option<String>,
}

/// serde's own text would quote values.
fn unreadable(json: &str, error: &serde_json::Error) -> Fault {
    if error.is_eof() {
        return Fault::CutOff;
    }
    Fault::Unreadable(match path_to(json, error).filter(|path| path != ".") {
        _ if !error.is_data() => "it is not JSON".into(),
        Some(path) => format!("`{path}` has another type"),
        None => "it has another shape".into(),
    })
}

/// Spoils the value at which `error` arose, and sees where plain JSON then fails. Tracking the path
/// in each type's own decoder would double their code.
fn path_to(json: &str, error: &serde_json::Error) -> Option<String> {
    let line_start: usize =
        json.split_inclusive('\n').take(error.line().checked_sub(1)?).map(str::len).sum();
    let before = json.get(..json.floor_char_boundary(line_start + error.column()))?;
    let before =
        before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "\".+-[{".contains(c));
    let spoilt = format!("{before}\u{1}");
    let again = serde_path_to_error::deserialize::<_, Value>(
        &mut serde_json::Deserializer::from_str(&spoilt),
    );
    Some(again.err()?.path().to_string())
}

/// What an error body says, in any of the services' shapes. Stack traces are left behind.
fn complaint(body: &[u8]) -> String {
    fn sentences(value: &Value) -> Vec<&str> {
        match value {
            Value::String(sentence) => vec![sentence],
            Value::Array(failures) => failures.iter().flat_map(sentences).collect(),
            Value::Object(failure) => match failure.get("errors").and_then(Value::as_object) {
                Some(by_field) => by_field.values().flat_map(sentences).collect(),
                None => {
                    let said = ["errorMessage", "message", "title", "error", "response"]
                        .iter()
                        .find_map(|key| failure.get(*key));
                    said.map(sentences).unwrap_or_default()
                }
            },
            _ => Vec::new(),
        }
    }
    match serde_json::from_slice(body) {
        Ok(json) => sentences(&json).join("; "),
        Err(_) => String::from_utf8_lossy(body).lines().next().unwrap_or_default().to_owned(),
    }
}

/// Seconds or an HTTP date.
fn retry_after(header: &str) -> Option<Duration> {
    header.trim().parse().ok().map(Duration::from_secs).or_else(|| {
        let at = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(header).ok()?;
        Some(Timestamp::now().duration_until(at).try_into().unwrap_or_default())
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn a_value_of_another_type_is_named_by_its_path() {
        for value in ["7", "-1.5e3", "\"x y\"", "\"\"", "\"é\"", "null", "[]", "{\"c\": 1}"] {
            let json = format!("{{\"a\": [{{\"z\": true}},\n {{\"b\":{value}, \"y\": true}}]}}");
            let error = serde_json::from_str::<HashMap<String, Vec<HashMap<String, bool>>>>(&json)
                .unwrap_err();
            assert_eq!(path_to(&json, &error).as_deref(), Some("a[1].b"), "{value}");
        }
    }
}
