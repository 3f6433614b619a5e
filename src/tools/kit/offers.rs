//! Releases that were just listed, so that a grab need not ask the indexers again.
//!
//! They stay in memory: a guid can be a link with a passkey.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::lock::Lock;

/// The apps themselves forget a release after 30 minutes.
const LIFETIME: Duration = Duration::from_secs(25 * 60);
const MOST: usize = 2000;

#[derive(Clone)]
pub struct Offer {
    pub guid: String,
    pub indexer_id: i64,
    pub indexer: Option<String>,
    pub title: String,
    pub bytes: u64,
    pub rejections: Vec<String>,
}

/// By handle.
#[derive(Default)]
pub struct Offers(Mutex<HashMap<String, (Instant, Offer)>>);

impl Offers {
    /// For before a search, so that none of its own offers is dropped.
    pub fn make_room(&self) {
        let mut offers = self.lock();
        offers.retain(|_, (listed, _)| listed.elapsed() < LIFETIME);
        if offers.len() > MOST {
            offers.clear();
        }
    }

    pub fn remember(&self, handle: String, offer: Offer) {
        self.lock().insert(handle, (Instant::now(), offer));
    }

    pub fn recall(&self, handle: &str) -> Option<Offer> {
        let offers = self.lock();
        let (listed, offer) = offers.get(handle)?;
        (listed.elapsed() < LIFETIME).then(|| offer.clone())
    }

    pub fn forget(&self) {
        self.lock().clear();
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, (Instant, Offer)>> {
        self.0.locked()
    }
}
