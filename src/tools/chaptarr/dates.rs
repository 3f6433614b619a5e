//! Books across all authors: what is coming, what is lacking, and what could be better.

use arrstack::chaptarr::types::BookResource;
use arrstack::chaptarr::{GetCalendar, ListCutoffUnmet, ListMissing};
use jiff::tz::TimeZone;

use super::Chaptarr;
use super::books::Credited;
use crate::tools::kit::prelude::*;
use crate::tools::servarr::wanted::{Calendar, Wanting, missing};
use crate::transport::paging::{Numbered, Slice};

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Chaptarr, "calendar", calendar)
            .also("upcoming new novels ebooks audiobooks coming out soon this week month")
            .describe(
                "Books by the library's authors that come out in these days. For books that we \
                 lack use chaptarr.missing.",
            ),
        Tool::read(Service::Chaptarr, "missing", missing::<Chaptarr>)
            .also("wanted ebooks audiobooks not downloaded gaps")
            .describe(
                "Released books that have no file, across all authors, newest first. For one \
                 author use chaptarr.author_books; for downloads under way, chaptarr.queue.",
            ),
    ]
}

async fn calendar(instance: Arc<Instance>, calendar: Calendar) -> Result<List<Credited>> {
    // Release dates are days, kept as midnight UTC: local bounds would shift them by one.
    let (start, end) = calendar.days(instance.zone.today()).bounds(&TimeZone::UTC)?;
    let books = GetCalendar {
        start: Some(&start),
        end: Some(&end),
        unmonitored: Some(calendar.unmonitored),
        include_author: Some(true),
    };
    let mut books = instance.get(books).await?;
    books.rows.sort_by_cached_key(|book| date(&book.release_date));
    Ok(calendar.page.of(rows(&instance, books)?))
}

impl Wanting for Chaptarr {
    const ROWS: &str = "Books";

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
                sort_direction: Some("descending"),
                include_author: Some(true),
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
                include_author: Some(true),
                monitored: Some(monitored),
            })
            .await?;
        instance.slice(rows(instance, found.records)?, found.total_records)
    }
}

fn rows(instance: &Instance, books: Rows<BookResource>) -> Result<Rows<Credited>> {
    instance.readable(books.convert(Credited::new))
}
