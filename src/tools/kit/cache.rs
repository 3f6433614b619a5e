//! A value that is costly to fetch, kept for a while.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use tokio::sync::Mutex;

use crate::error::Result;

pub struct Cache<T> {
    pub hits: AtomicU64,
    pub fetches: AtomicU64,
    max_age: Duration,
    /// Locked for as long as a fetch runs, which is how concurrent callers come to share it.
    last: Mutex<Option<Fetch<T>>>,
}

struct Fetch<T> {
    started: Instant,
    ended: Instant,
    outcome: Result<Arc<T>>,
}

impl<T> Cache<T> {
    pub fn new(max_age: Duration) -> Self {
        Self { hits: 0.into(), fetches: 0.into(), max_age, last: Mutex::new(None) }
    }

    /// Callers who waited on a fetch share its outcome, a failure too. Later ones try again.
    ///
    /// Let go of the value before awaiting a request: while it is held, a refresh or an update
    /// makes a second one.
    pub async fn get(
        &self,
        refresh: bool,
        fetch: impl Future<Output = Result<T>>,
    ) -> Result<Arc<T>> {
        let asked = Instant::now();
        let mut last = self.last.lock().await;
        // One that is of no use is freed here, before its successor is built.
        let usable = last.take().filter(|last| {
            let fresh = !refresh && last.outcome.is_ok() && last.started.elapsed() < self.max_age;
            fresh || last.ended > asked
        });
        if usable.is_some() { &self.hits } else { &self.fetches }.fetch_add(1, Ordering::Relaxed);
        let current = match usable {
            Some(current) => current,
            None => {
                let started = Instant::now();
                let outcome = fetch.await.map(Arc::new);
                Fetch { started, ended: Instant::now(), outcome }
            }
        };
        last.insert(current).outcome.clone()
    }

    /// Records a change that we made ourselves. Whoever is still reading the value keeps the old one.
    pub async fn update(&self, change: impl FnOnce(&mut T))
    where
        T: Clone,
    {
        let mut last = self.last.lock().await;
        match last.as_mut().and_then(|last| last.outcome.as_mut().ok()) {
            Some(value) => change(Arc::make_mut(value)),
            None => *last = None,
        }
    }

    pub async fn forget(&self) {
        *self.last.lock().await = None;
    }
}
