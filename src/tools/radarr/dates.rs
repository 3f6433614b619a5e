//! Films by their release dates: what is coming, and what is lacking.

use arrstack::radarr::types::{MovieResource, MovieStatusType, SortDirection};
use arrstack::radarr::{GetCalendar, ListCutoffUnmet, ListMissing};
use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::Radarr;
use crate::tools::kit::prelude::*;
use crate::tools::library::{Library, TitleRow};
use crate::tools::servarr::wanted::{Calendar, Wanting, missing};
use crate::transport::paging::{Numbered, Slice};

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Radarr, "calendar", calendar).also("upcoming cinema theaters streaming bluray").describe(
            "The library's movies with a cinema, digital or disc release in these days. For movies \
             that we lack use radarr.missing.",
        ),
        Tool::read(Service::Radarr, "missing", missing::<Radarr>).also("wanted absent").describe(
            "The library's movies with no file; released=false marks those not out yet. For \
             downloads under way use radarr.queue.",
        ),
    ]
}

#[derive(Serialize, JsonSchema)]
pub struct Dated {
    #[serde(flatten)]
    movie: TitleRow,
    /// Out for home viewing. A film that is only in cinemas is not.
    released: bool,
    in_cinemas: Option<String>,
    digital_release: Option<String>,
    physical_release: Option<String>,
}

async fn calendar(instance: Arc<Instance>, calendar: Calendar) -> Result<List<Dated>> {
    let days = calendar.days(instance.zone.today());
    // Release dates are days, kept as midnight UTC: local bounds would shift them by one.
    let (start, end) = days.bounds(&TimeZone::UTC)?;
    let movies = GetCalendar {
        start: Some(&start),
        end: Some(&end),
        unmonitored: Some(calendar.unmonitored),
    };
    let mut movies = instance.get(movies).await?;
    movies.rows.sort_by_cached_key(|movie| {
        dates(movie).into_iter().flatten().filter(|day| *day >= days.first).min()
    });
    Ok(calendar.page.of(rows(&instance, movies)?))
}

impl Wanting for Radarr {
    const ROWS: &str = "Movies";

    type Row = Dated;

    async fn missing(instance: &Instance, monitored: bool, page: Numbered) -> Result<Slice<Dated>> {
        let found = instance
            .get(ListMissing {
                page: Some(page.number),
                page_size: Some(page.size),
                sort_key: Some("movieMetadata.sortTitle"),
                sort_direction: Some(SortDirection::Ascending),
                monitored: Some(monitored),
            })
            .await?;
        instance.slice(rows(instance, found.records)?, found.total_records)
    }

    async fn below_cutoff(
        instance: &Instance,
        monitored: bool,
        page: Numbered,
    ) -> Result<Slice<Dated>> {
        let found = instance
            .get(ListCutoffUnmet {
                page: Some(page.number),
                page_size: Some(page.size),
                sort_key: Some("movieMetadata.sortTitle"),
                sort_direction: Some(SortDirection::Ascending),
                monitored: Some(monitored),
            })
            .await?;
        instance.slice(rows(instance, found.records)?, found.total_records)
    }
}

fn rows(instance: &Instance, movies: Rows<MovieResource>) -> Result<Rows<Dated>> {
    let today = instance.zone.today();
    instance.readable(movies.convert(|movie| {
        let [in_cinemas, digital, physical] = dates(&movie);
        let released = is_released(&movie, today);
        let [in_cinemas, digital_release, physical_release] =
            [in_cinemas, digital, physical].map(|day| Some(day?.to_string()));
        let movie = TitleRow::new(Service::Radarr, &Radarr::title(&movie)?);
        Some(Dated { movie, released, in_cinemas, digital_release, physical_release })
    }))
}

/// Out for home viewing. Not `isAvailable`, which says only that Radarr is willing to search.
pub fn is_released(movie: &MovieResource, today: Date) -> bool {
    let [_, digital, physical] = dates(movie);
    movie.status == Some(MovieStatusType::Released)
        || [digital, physical].into_iter().flatten().any(|day| day <= today)
}

fn dates(movie: &MovieResource) -> [Option<Date>; 3] {
    [&movie.in_cinemas, &movie.digital_release, &movie.physical_release].map(date)
}
