//! What is remembered about a browser: in memory, for a while, and under a hash of its cookie.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::digest::digest;
use crate::lock::Lock;

pub const SESSION_LIFETIME: Duration = Duration::from_secs(24 * 3600);
pub const NOTICE_LIFETIME: Duration = Duration::from_secs(600);
/// Beyond it the oldest goes.
const MOST_BROWSERS: usize = 64;

pub struct Expiring<T> {
    lifetime: Duration,
    /// Oldest first.
    entries: Mutex<VecDeque<Entry<T>>>,
}

struct Entry<T> {
    cookie_digest: String,
    since: Instant,
    value: T,
}

impl<T: Clone> Expiring<T> {
    pub fn new(lifetime: Duration) -> Self {
        Self { lifetime, entries: Mutex::default() }
    }

    pub fn insert(&self, cookie: &str, value: T) {
        self.take(cookie);
        let mut entries = self.live();
        if entries.len() >= MOST_BROWSERS {
            entries.pop_front();
        }
        entries.push_back(Entry { cookie_digest: digest(cookie), since: Instant::now(), value });
    }

    pub fn get(&self, cookie: &str) -> Option<T> {
        let wanted = digest(cookie);
        self.live().iter().find(|it| it.cookie_digest == wanted).map(|it| it.value.clone())
    }

    pub fn take(&self, cookie: &str) -> Option<T> {
        let (wanted, mut entries) = (digest(cookie), self.live());
        let index = entries.iter().position(|it| it.cookie_digest == wanted)?;
        entries.remove(index).map(|it| it.value)
    }

    fn live(&self) -> MutexGuard<'_, VecDeque<Entry<T>>> {
        let mut entries = self.entries.locked();
        entries.retain(|it| it.since.elapsed() < self.lifetime);
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_goes_when_it_expires_or_is_crowded_out() {
        let fleeting = Expiring::new(Duration::ZERO);
        fleeting.insert("cookie", ());
        assert_eq!(fleeting.get("cookie"), None);

        let lasting = Expiring::new(SESSION_LIFETIME);
        (0..=MOST_BROWSERS).for_each(|n| lasting.insert(&n.to_string(), n));
        assert_eq!((lasting.get("0"), lasting.get("1")), (None, Some(1)));
    }
}
