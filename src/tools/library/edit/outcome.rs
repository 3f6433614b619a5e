//! What became of each id, in a form that fits for a thousand of them.

use crate::tools::kit::prelude::*;

pub const GONE: &str = "It is not in the library.";

#[derive(Serialize, JsonSchema)]
pub struct Edited {
    changed_ids: Vec<i64>,
    /// They were as asked already.
    unchanged_ids: Vec<i64>,
    failed: Vec<Failure>,
    msg: String,
}

#[derive(Serialize, JsonSchema)]
struct Failure {
    ids: Vec<i64>,
    reason: String,
}

impl Edited {
    pub fn new(changed_ids: Vec<i64>, unchanged_ids: Vec<i64>, failures: Failures) -> Self {
        let msg = format!(
            "{} changed, {} already as asked, {} failed.",
            changed_ids.len(),
            unchanged_ids.len(),
            failures.count()
        );
        Self { changed_ids, unchanged_ids, failed: failures.0, msg }
    }

    pub fn still_moving(self) -> Self {
        Self { msg: format!("{} The app moves the files in the background.", self.msg), ..self }
    }
}

impl From<Edited> for Undone {
    fn from(Edited { changed_ids: restored, failed, .. }: Edited) -> Self {
        let each = |Failure { ids, reason }| {
            ids.into_iter().map(move |id| Refused { id, reason: reason.clone() })
        };
        let refused: Vec<_> = failed.into_iter().flat_map(each).collect();
        let msg = format!("{} restored, {} refused.", restored.len(), refused.len());
        Self { refused, ..Self::new(restored, msg) }
    }
}

/// Ids, grouped by why they were not changed.
#[derive(Default)]
pub struct Failures(Vec<Failure>);

impl Failures {
    pub fn add(&mut self, id: i64, reason: &str) {
        match self.0.iter_mut().find(|failure| failure.reason == reason) {
            Some(failure) => failure.ids.push(id),
            None => self.0.push(Failure { ids: vec![id], reason: reason.to_owned() }),
        }
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|failure| failure.ids.len()).sum()
    }

    /// Sentences to end a summary with.
    pub fn note(&self) -> String {
        let sentence = |Failure { ids, reason }: &Failure| {
            format!(" Left out, {}: {reason}", text::counted(ids.len(), "title"))
        };
        self.0.iter().map(sentence).collect()
    }
}
