//! Whether a torrent can be erased without a cost on its tracker. The queue does not say.

use std::collections::{HashMap, HashSet};

use arrstack::servarr::types::DownloadProtocol;

use super::survey::Download;
use crate::media::folder;
use crate::media::trouble::{Problem, Seeding};
use crate::tools::downloads::{self, Transfer};
use crate::tools::kit::prelude::*;
use crate::tools::stack::trackers::Trackers;

/// qBittorrent 4 must be asked about each torrent by itself.
const MOST_SETTLED: usize = 25;

#[derive(Default)]
pub struct Obligations {
    trackers: Trackers,
    /// What the torrent clients say, by hash in lower case.
    held: HashMap<String, Seeding>,
}

impl Obligations {
    /// Asks only if one of `downloads` is a troubled torrent. What cannot be read stays unknown.
    pub async fn read<'a>(stack: &Stack, downloads: impl Iterator<Item = &'a Download>) -> Self {
        let troubled =
            downloads.filter(|it| !is_usenet(it)).filter_map(|it| Some((hash(it)?, it.problem()?)));
        let troubled: Arc<HashMap<_, _>> = Arc::new(troubled.collect());
        if troubled.is_empty() {
            return Self::default();
        }
        let (trackers, held) = tokio::join!(
            Trackers::read(stack),
            stack.ask(&[Service::Qbittorrent], |client| held(client, Arc::clone(&troubled))),
        );
        let mut held: Vec<_> =
            held.into_iter().flat_map(|(_, it)| it.unwrap_or_default()).collect();
        // Of two clients with the same torrent, the one that objects counts.
        held.sort_by_key(|(_, seeding)| *seeding != Seeding::Free);
        Self { trackers, held: held.into_iter().collect() }
    }

    pub fn seeding(&self, download: &Download) -> Seeding {
        if is_usenet(download) {
            return Seeding::NotATorrent;
        }
        let is_private = self.trackers.is_private(download.record.indexer.as_deref());
        // A torrent comes to owe seeding when it completes.
        let never_completed = download.problem().is_some_and(|it| it.needs_two_readings());
        match (hash(download).and_then(|hash| self.held.get(&hash)), is_private) {
            (_, Some(true)) => Seeding::Private,
            (Some(known), _) if *known != Seeding::Unknown => *known,
            (_, Some(false)) if never_completed => Seeding::Free,
            _ => Seeding::Unknown,
        }
    }
}

async fn held(
    client: Arc<Instance>,
    troubled: Arc<HashMap<String, Problem>>,
) -> Result<Vec<(String, Seeding)>> {
    let all = client.whole(downloads::transfers(&client).await?)?;
    let mut own: Vec<_> = all.iter().filter(|it| troubled.contains_key(&it.id)).cloned().collect();
    let may_be_erased =
        |it: &Transfer| troubled.get(&it.id).is_some_and(|it| it.remedy().erases_data());
    own.sort_by_key(|it| !may_be_erased(it));
    let settled = own.partition_point(may_be_erased).min(MOST_SETTLED);
    downloads::settle(&client, own.get_mut(..settled).unwrap_or_default()).await;

    let paths = all.iter().filter_map(|it| Some((&it.id, it.content_path.as_deref()?)));
    let cross_seeded = HashSet::<_>::from_iter(folder::overlapping(paths));
    let seeding = |it: Transfer| {
        let seeding = if it.seeding == Seeding::Free && cross_seeded.contains(&it.id) {
            Seeding::Owed
        } else {
            it.seeding
        };
        (it.id, seeding)
    };
    Ok(own.into_iter().map(seeding).collect())
}

fn hash(download: &Download) -> Option<String> {
    download.record.download_id.as_deref().map(str::to_lowercase)
}

/// Lidarr's plugin builds name the protocol after its class.
fn is_usenet(download: &Download) -> bool {
    download.record.protocol.as_ref().is_some_and(|protocol| {
        matches!(protocol, DownloadProtocol::Usenet)
            || protocol.as_str() == "UsenetDownloadProtocol"
    })
}
