//! The apps' wanted lists, a page at a time.

use arrstack::{lidarr, radarr, sonarr};

use crate::media::backlog::{Need, Wanted};
use crate::tools::files::episode_label;
use crate::tools::kit::prelude::*;
use crate::tools::radarr::is_released;
use crate::tools::sonarr::has_aired;
use crate::tools::stack::not_covered;
use crate::transport::paging::{Numbered, Slice};

/// Asks for the least recently searched first where the app can sort so. Nothing relies on it: an
/// older app ignores the key, and one on PostgreSQL puts the never searched last.
pub async fn page(instance: &Instance, need: Need, page: Numbered) -> Result<Slice<Wanted>> {
    let Slice { rows, total } = match instance.service {
        Service::Sonarr => episodes(instance, need, page).await?,
        Service::Radarr => films(instance, need, page).await?,
        Service::Lidarr => albums(instance, need, page).await?,
        other => return Err(not_covered(other)),
    };
    Ok(Slice { rows: instance.readable(rows)?, total })
}

async fn episodes(instance: &Instance, need: Need, page: Numbered) -> Result<Slice<Wanted>> {
    let (page, page_size, monitored) = (Some(page.number), Some(page.size), Some(true));
    let sort_key = Some("episodes.lastSearchTime");
    let sort_direction = Some(sonarr::types::SortDirection::Ascending);
    // Without their series, which would make each row many times longer.
    let found = match need {
        Need::Missing => {
            let list = sonarr::ListMissing {
                page,
                page_size,
                monitored,
                sort_key,
                sort_direction,
                ..Default::default()
            };
            instance.get(list).await?
        }
        Need::BelowCutoff => {
            let list = sonarr::ListCutoffUnmet {
                page,
                page_size,
                monitored,
                sort_key,
                sort_direction,
                ..Default::default()
            };
            instance.get(list).await?
        }
    };
    let rows = found.records.convert(|episode| {
        Some(Wanted {
            id: episode.id?,
            title_id: episode.series_id?,
            part: Some(episode_label(episode.season_number?, episode.episode_number?)),
            need,
            is_monitored: episode.monitored == Some(true),
            is_released: has_aired(&episode),
            released_at: instant(&episode.air_date_utc),
            last_searched: instant(&episode.last_search_time),
        })
    });
    instance.slice(rows, found.total_records)
}

async fn films(instance: &Instance, need: Need, page: Numbered) -> Result<Slice<Wanted>> {
    let (page, page_size, monitored) = (Some(page.number), Some(page.size), Some(true));
    let sort_key = Some("movies.lastSearchTime");
    let sort_direction = Some(radarr::types::SortDirection::Ascending);
    let found = match need {
        Need::Missing => {
            let list = radarr::ListMissing { page, page_size, monitored, sort_key, sort_direction };
            instance.get(list).await?
        }
        Need::BelowCutoff => {
            let list =
                radarr::ListCutoffUnmet { page, page_size, monitored, sort_key, sort_direction };
            instance.get(list).await?
        }
    };
    let today = instance.zone.today();
    let rows = found.records.convert(|movie| {
        let dates = [&movie.digital_release, &movie.physical_release, &movie.in_cinemas];
        Some(Wanted {
            id: movie.id?,
            title_id: movie.id?,
            part: None,
            need,
            is_monitored: movie.monitored == Some(true),
            // Our search would override the delay that the owner set after a release.
            is_released: is_released(&movie, today) && movie.is_available != Some(false),
            released_at: dates.into_iter().find_map(instant),
            last_searched: instant(&movie.last_search_time),
        })
    });
    instance.slice(rows, found.total_records)
}

async fn albums(instance: &Instance, need: Need, page: Numbered) -> Result<Slice<Wanted>> {
    let (page, page_size, monitored) = (Some(page.number), Some(page.size), Some(true));
    // Lidarr puts a sort key straight into its SQL, so only its default is safe.
    let sort_key = Some("releaseDate");
    let sort_direction = Some(lidarr::types::SortDirection::Descending);
    let found = match need {
        Need::Missing => {
            let list = lidarr::ListMissing {
                page,
                page_size,
                monitored,
                sort_key,
                sort_direction,
                ..Default::default()
            };
            instance.get(list).await?
        }
        Need::BelowCutoff => {
            let list = lidarr::ListCutoffUnmet { page, page_size, monitored, ..Default::default() };
            instance.get(list).await?
        }
    };
    let today = instance.zone.today();
    let rows = found.records.convert(|album| {
        Some(Wanted {
            id: album.id?,
            title_id: album.artist_id?,
            need,
            is_monitored: album.monitored == Some(true),
            is_released: date(&album.release_date).is_some_and(|day| day <= today),
            released_at: instant(&album.release_date),
            last_searched: instant(&album.last_search_time),
            part: album.title,
        })
    });
    instance.slice(rows, found.total_records)
}
