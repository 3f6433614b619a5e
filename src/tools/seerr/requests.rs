//! `seerr.requests`

use super::title::{MOST_NAMED, MediaKind, Named, Names, TitleId};
use super::wishes::Query;
use super::{Wish, WishStatus, users};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Seerr, "requests", requests)
            .open_world()
            .also("overseerr jellyseerr asked requested pending approval declined")
            .describe(
                "Who asked for what, newest first, and what awaits approval. To decide use \
                 seerr.request_approve or seerr.request_decline.",
            ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Filter {
    status: Option<WishStatus>,
    media_type: Option<MediaKind>,
    /// Id or name of who asked
    user_id: Option<String>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
pub struct Row {
    request_id: i64,
    /// `failed` is approved, and Sonarr or Radarr did not take it.
    status: WishStatus,
    #[serde(flatten)]
    title: Named,
    tvdb_id: Option<i64>,
    seasons: Option<Vec<i64>>,
    is_4k: bool,
    requested_by: Option<String>,
    requested_at: Option<String>,
}

impl Row {
    pub fn new(wish: Wish, title: Named) -> Self {
        Self {
            request_id: wish.request_id,
            status: wish.status,
            title,
            tvdb_id: wish.ids.tvdb,
            seasons: unless_empty(wish.seasons),
            is_4k: wish.is_4k,
            requested_by: wish.requested_by,
            requested_at: wish.created.map(|time| time.to_string()),
        }
    }
}

async fn requests(instance: Arc<Instance>, given: Filter) -> Result<List<Row>> {
    let Filter { status, media_type, user_id, page } = given;
    let page = page.at_most(MOST_NAMED);
    let requested_by = match user_id {
        Some(user) => Some(users::named(&instance, &user).await?.id),
        None => None,
    };
    // The filters that all of the family have. For any other the whole list is read.
    let filter = match status {
        None => Some("all"),
        Some(it @ (WishStatus::Pending | WishStatus::Approved | WishStatus::Failed)) => {
            Some(it.name())
        }
        Some(WishStatus::Declined | WishStatus::Completed | WishStatus::Unknown) => None,
    };
    let query = Query { instance: &instance, filter: filter.unwrap_or("all"), requested_by };
    let list = if filter.is_some() && media_type.is_none() {
        page.at(query.window(page).await?)
    } else {
        let mut all = query.all().await?;
        all.rows.retain(|wish| {
            status.is_none_or(|status| status == wish.status)
                && media_type.is_none_or(|kind| kind == TitleId::of(wish).media_type)
        });
        page.of(all)
    };
    let names = Names::of(&instance, Vec::from_iter(list.items.iter().map(TitleId::of))).await;
    Ok(list.filter_map(|wish| {
        let title = names.get(TitleId::of(&wish));
        Some(Row::new(wish, title))
    }))
}
