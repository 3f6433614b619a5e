//! Reading requests.

use arrstack::seerr::types::{Media, MediaType, PageInfo, Request};
use arrstack::seerr::{GetRequest, ListRequests};

use super::{Wish, WishStatus, users};
use crate::media::ExternalIds;
use crate::tools::kit::prelude::*;
use crate::transport::paging::{self, Numbered, Slice};

/// A request is about 2.5 KB, and each page makes Seerr ask every Sonarr and Radarr for its profiles.
pub const PAGE_SIZE: i64 = 1000;

/// Every request, newest first. Seerr leaves out those for a title on its blocklist.
pub async fn all_requests(instance: &Instance) -> Result<Rows<Wish>> {
    Query { instance, filter: "all", requested_by: None }.all().await
}

#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub instance: &'a Instance,
    pub filter: &'static str,
    pub requested_by: Option<i64>,
}

impl Query<'_> {
    pub async fn all(self) -> Result<Rows<Wish>> {
        let wishes = paging::all(PAGE_SIZE, |wish: &Wish| wish.request_id, |page| self.page(page));
        self.instance.readable(wishes.await?)
    }

    pub async fn window(self, page: Page) -> Result<Slice<Wish>> {
        let Slice { rows, total } =
            paging::window(page.offset(), page.limit(), |page| self.page(page)).await?;
        Ok(Slice { rows: self.instance.readable(rows)?, total })
    }

    async fn page(self, page: Numbered) -> Result<Slice<Wish>> {
        let list = ListRequests {
            filter: Some(self.filter),
            requested_by: self.requested_by,
            skip: Some(page.first_row()),
            take: Some(page.size),
        };
        let found = self.instance.get(list).await?;
        slice(self.instance, found.results.convert(wish), found.page_info)
    }
}

pub fn slice<T>(instance: &Instance, rows: Rows<T>, info: Option<PageInfo>) -> Result<Slice<T>> {
    instance.slice(rows, info.and_then(|info| info.results))
}

/// `None` if there is no such request.
pub async fn by_id(instance: &Instance, id: i64) -> Result<Option<Wish>> {
    let found = instance.find(GetRequest { id }).await?;
    found.map(|found| wish(found).ok_or_else(|| instance.unreadable("a request"))).transpose()
}

pub fn wish(mut request: Request) -> Option<Wish> {
    let media = request.media.take()?;
    wish_for(&media, request)
}

pub fn wish_for(media: &Media, request: Request) -> Option<Wish> {
    let seasons = request.seasons.iter().map(|season| season.season_number);
    let mut seasons = seasons.collect::<Option<Vec<_>>>()?;
    seasons.sort_unstable();
    Some(Wish {
        request_id: request.id?,
        media_id: media.id?,
        is_series: *media.media_type.as_ref()? == MediaType::Tv,
        ids: ExternalIds { tmdb: Some(media.tmdb_id?), ..ids_of(media) },
        is_4k: request.is4k.unwrap_or(false),
        status: status_of(request.status?),
        seasons,
        requested_by: request.requested_by.as_ref().and_then(users::name_of),
        created: instant(&request.created_at),
    })
}

pub fn ids_of(media: &Media) -> ExternalIds {
    ExternalIds {
        tvdb: media.tvdb_id.filter(|id| *id > 0),
        tmdb: media.tmdb_id,
        imdb: present(media.imdb_id.clone()).map(Into::into),
        ..ExternalIds::default()
    }
}

pub fn status_of(code: i64) -> WishStatus {
    match code {
        1 => WishStatus::Pending,
        2 => WishStatus::Approved,
        3 => WishStatus::Declined,
        4 => WishStatus::Failed,
        5 => WishStatus::Completed,
        _ => WishStatus::Unknown,
    }
}
