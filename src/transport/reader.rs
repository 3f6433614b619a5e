//! Reads, which are retried.

use std::sync::Arc;
use std::time::Duration;

use arrstack::{Read, Route, Rows};
use backon::{ExponentialBuilder, Retryable};
use serde::de::DeserializeOwned;

use super::exchange::Link;
use super::fault::Fault;
use crate::config::Endpoint;
use crate::error::{Result, ToolError};
use crate::service::Service;

const RETRIES: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(100))
    .with_factor(3.0)
    .with_max_times(2);

/// A longer `Retry-After` is passed on to the caller.
const LONGEST_WAIT: Duration = Duration::from_secs(5);

/// A client that cannot write.
pub struct Reader(pub(super) Arc<Link>);

impl Reader {
    /// One with no [`Connection`](super::Connection) behind it, for trying an address out.
    pub fn new(service: Service, label: String, endpoint: Endpoint) -> Self {
        Self(Arc::new(Link::new(service, label, endpoint)))
    }

    pub async fn get<O: Read>(&self, operation: &O) -> Result<O::Reply> {
        let attempt =
            || async { self.0.exchange(self.0.prepare(operation)?, &O::ROUTE).await?.json().await };
        self.retrying(&O::ROUTE, attempt).await
    }

    /// Folds a list of any size into a `C` as it arrives. Also returns how many rows were unreadable.
    pub async fn fold<O, T, U, C>(
        &self,
        operation: &O,
        trim: fn(T) -> U,
        add: impl Fn(&mut C, U),
    ) -> Result<(C, usize)>
    where
        O: Read<Reply = Rows<T>>,
        T: DeserializeOwned + 'static,
        U: Send + 'static,
        C: Default,
    {
        let attempt = || async {
            let mut collected = C::default();
            let reply = self.0.exchange(self.0.prepare(operation)?, &O::ROUTE).await?;
            let skipped = reply.rows(trim, |row| add(&mut collected, row)).await?;
            Ok((collected, skipped))
        };
        self.retrying(&O::ROUTE, attempt).await
    }

    /// The error for a well-formed answer that shows the address to be wrong.
    pub fn wrong_address(&self, evidence: &str) -> ToolError {
        self.0.wrong_address(evidence)
    }

    async fn retrying<T, F>(&self, route: &Route, attempt: impl FnMut() -> F) -> Result<T>
    where
        F: Future<Output = Result<T, Fault>>,
    {
        attempt
            .retry(RETRIES)
            .sleep(tokio::time::sleep)
            .when(|fault| fault.is_passing() && !route.slow)
            .adjust(|fault, backoff| {
                Some(backoff?.max(fault.retry_after().unwrap_or_default()))
                    .filter(|wait| *wait <= LONGEST_WAIT)
            })
            .await
            .map_err(|fault| self.0.explain(fault, route))
    }
}
