//! Which candidates came from a torrent that may still hold their data.

use std::collections::{HashMap, HashSet};

use arrstack::servarr::types::HistoryResource;

use crate::tools::downloads;
use crate::tools::kit::prelude::*;
use crate::tools::servarr::events::{self, Event, Which};

const IS_SEEDING: &str = "Its torrent is still in the download client. If the files are hard links, nothing is freed until that goes too.";
const MAY_BE_SEEDING: &str = "It may have come from a torrent that is still seeding. If the files are hard links, nothing is freed until that goes too.";

/// The hashes in the torrent clients. `None` if there is no client to ask, or one did not answer.
pub struct Seeded(Option<HashSet<String>>);

impl Seeded {
    pub async fn read(stack: &Stack) -> Self {
        let read = |it: Arc<Instance>| async move { it.whole(downloads::transfers(&it).await?) };
        let answers = stack.ask(&[Service::Qbittorrent], read).await;
        let lists: Option<Vec<_>> = answers.into_iter().map(|(_, answer)| answer.ok()).collect();
        let lists = lists.and_then(unless_empty);
        Self(
            lists.map(|lists| lists.into_iter().flatten().map(|it| it.id.to_lowercase()).collect()),
        )
    }

    /// The warning for each of these titles that needs one.
    pub async fn warnings(
        &self,
        instance: &Instance,
        title_ids: &[i64],
    ) -> HashMap<i64, &'static str> {
        let imports = Which { among: title_ids, event: Some(Event::Imported), ..Which::default() };
        let Ok(imports) = imports.all(instance).await else {
            return title_ids.iter().map(|id| (*id, MAY_BE_SEEDING)).collect();
        };
        let warning = |record: &HistoryResource| {
            let hash = record.download_id.as_ref().filter(|id| is_hash(id))?.to_lowercase();
            let warning = match &self.0 {
                Some(held) => held.contains(&hash).then_some(IS_SEEDING)?,
                None => MAY_BE_SEEDING,
            };
            Some((events::title_id(record)?, warning))
        };
        imports.iter().filter_map(warning).collect()
    }
}

fn is_hash(download_id: &str) -> bool {
    matches!(download_id.len(), 40 | 64) && download_id.bytes().all(|byte| byte.is_ascii_hexdigit())
}
