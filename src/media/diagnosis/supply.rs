//! The evidence on why a wanted part has not come: its history, the indexers, and what a search found.

use std::collections::HashMap;

use super::chain::{self, Cause};
use super::evidence::{Evidence, MOST_REASONS};
use super::facts::{Facts, Happened, Part, Search};
use crate::text::{counted, quoted};

impl Evidence {
    pub fn past(&mut self, facts: &Facts, part: &Part) {
        let label = &part.label;
        self.needs(&facts.activity.history);
        self.say(match part.last_search {
            Some(at) => format!("{label} is wanted, and was last searched for at {at}."),
            None => format!("{label} is wanted, and no search for it is on record."),
        });
        let Some(latest) = facts.history_of(part).next() else { return };
        let (release, at) = (quoted(&latest.release), latest.at);
        let why =
            latest.reason.as_deref().map(|it| format!(": {}", quoted(it))).unwrap_or_default();
        self.say(match latest.what {
            Happened::Grabbed => format!("{release} was grabbed at {at} and is not in the queue."),
            Happened::Imported => format!("{release} was imported at {at}."),
            Happened::Ignored => format!("{release} was taken off the queue at {at}."),
            Happened::Deleted => format!("A file of {label} was deleted at {at}{why}."),
            Happened::Failed => {
                let failed = facts.history_of(part).filter(|it| it.what == Happened::Failed);
                let failed = counted(failed.count(), "download");
                format!("{failed} of {label} failed, the last being {release} at {at}{why}.")
            }
        });
    }

    pub fn indexers(&mut self, facts: &Facts, part: &Part, cause: Cause) {
        let health = &facts.activity.health.value;
        let warnings = || health.no_indexers.iter().chain(&health.some_indexers_failing);
        warnings().for_each(|message| self.say(format!("The app warns: {}", quoted(message))));
        for reading in &facts.pools {
            self.needs(reading);
            let pool = &reading.value;
            if !pool.blocked.is_empty() {
                let names: Vec<_> = pool.blocked.iter().take(5).map(|it| quoted(it)).collect();
                let (source, count, names) = (&pool.source, pool.blocked.len(), names.join(", "));
                let all = counted(pool.enabled, "indexer");
                self.say(format!("{source} has blocked {count} of {all} after failures: {names}."));
            }
        }
        if matches!(cause, Cause::NoIndexers) && health.no_indexers.is_empty() {
            self.doubt("The app has not noticed, or it has other indexers that work.");
        }
        self.needs(&facts.search);
        match facts.search_of(part) {
            Some(search) => self.offers(search),
            None if facts.search.value.is_none() => self.say("The indexers were not searched."),
            None => {}
        }
        if matches!(cause, Cause::AllRejected) && chain::some_indexers_fail(facts) {
            self.doubt("An indexer that is failing may have an acceptable release.");
        }
    }

    fn offers(&mut self, search: &Search) {
        let (found, acceptable) = (counted(search.releases.len(), "release"), search.acceptable());
        self.say(format!("A search found {found}, of which the app would take {acceptable}."));
        let mut tally = HashMap::<&str, usize>::new();
        for reason in search.releases.iter().flatten().filter(|_| acceptable == 0) {
            *tally.entry(reason).or_default() += 1;
        }
        let mut tally = Vec::from_iter(tally);
        tally.sort_by_key(|(reason, count)| (std::cmp::Reverse(*count), *reason));
        for (reason, count) in tally.into_iter().take(MOST_REASONS) {
            self.say(format!("{count} rejected with {}.", quoted(reason)));
        }
    }
}
