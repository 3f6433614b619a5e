//! Albums across all artists: what is coming, what is lacking, and what could be better.

use arrstack::lidarr::types::{AlbumResource, SortDirection};
use arrstack::lidarr::{GetCalendar, ListCutoffUnmet, ListMissing};
use jiff::tz::TimeZone;

use super::Lidarr;
use super::albums::Credited;
use crate::tools::kit::prelude::*;
use crate::tools::servarr::wanted::{Calendar, Wanting, missing};
use crate::transport::paging::{Numbered, Slice};

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Lidarr, "calendar", calendar)
            .also("upcoming new music records coming out soon this week month")
            .describe(
                "Albums by the library's artists that come out in these days. For albums that we \
                 lack use lidarr.missing.",
            ),
        Tool::read(Service::Lidarr, "missing", missing::<Lidarr>)
            .also("wanted music records not downloaded incomplete gaps")
            .describe(
                "Released albums that lack tracks, across all artists, newest first. For one \
                 artist use lidarr.artist_albums; for downloads under way, lidarr.queue.",
            ),
    ]
}

async fn calendar(instance: Arc<Instance>, calendar: Calendar) -> Result<List<Credited>> {
    // Release dates are days, kept as midnight UTC: local bounds would shift them by one.
    let (start, end) = calendar.days(instance.zone.today()).bounds(&TimeZone::UTC)?;
    let albums = GetCalendar {
        start: Some(&start),
        end: Some(&end),
        unmonitored: Some(calendar.unmonitored),
        include_artist: Some(true),
    };
    let mut albums = instance.get(albums).await?;
    albums.rows.sort_by_cached_key(|album| date(&album.release_date));
    Ok(calendar.page.of(rows(&instance, albums)?))
}

impl Wanting for Lidarr {
    const ROWS: &str = "Albums";

    type Row = Credited;

    async fn missing(
        instance: &Instance,
        monitored: bool,
        page: Numbered,
    ) -> Result<Slice<Credited>> {
        let found = instance
            .get(ListMissing {
                page: Some(page.number),
                page_size: Some(page.size),
                sort_key: Some("releaseDate"),
                sort_direction: Some(SortDirection::Descending),
                include_artist: Some(true),
                monitored: Some(monitored),
            })
            .await?;
        instance.slice(rows(instance, found.records)?, found.total_records)
    }

    async fn below_cutoff(
        instance: &Instance,
        monitored: bool,
        page: Numbered,
    ) -> Result<Slice<Credited>> {
        let found = instance
            .get(ListCutoffUnmet {
                page: Some(page.number),
                page_size: Some(page.size),
                include_artist: Some(true),
                monitored: Some(monitored),
            })
            .await?;
        instance.slice(rows(instance, found.records)?, found.total_records)
    }
}

fn rows(instance: &Instance, albums: Rows<AlbumResource>) -> Result<Rows<Credited>> {
    instance.readable(albums.convert(Credited::new))
}
