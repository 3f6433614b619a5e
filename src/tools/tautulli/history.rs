//! `tautulli.history`

use arrstack::tautulli::ListHistory;
use arrstack::tautulli::types::Viewing;
use jiff::ToSpan;

use super::reply::{ask, table};
use super::system::Recorded;
use super::users;
use crate::tools::kit::prelude::*;
use crate::tools::plex::names::without_address;
use crate::transport::paging::Slice;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Tautulli, "history", history)
            .describe(
                "Who watched what on Plex, when, and whether they finished; latest first. For totals \
                 use tautulli.stats.",
            )
            .also("plays played viewed viewing seen anyone ever"),
    ]
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MediaType {
    Movie,
    Episode,
    Track,
}

impl MediaType {
    pub const fn name(self) -> &'static str {
        match self {
            Self::Movie => "movie",
            Self::Episode => "episode",
            Self::Track => "track",
        }
    }
}

#[derive(Deserialize, JsonSchema)]
struct Filter {
    /// Exact text in the title, user or device
    query: Option<String>,
    /// Id or name
    user_id: Option<String>,
    media_type: Option<MediaType>,
    /// 0 is today (default all)
    #[schemars(range(max = 36_500))]
    days_back: Option<u16>,
    #[serde(flatten)]
    page: Page,
}

// What is played.
#[derive(Serialize, JsonSchema)]
pub struct Subject {
    /// Plex's.
    pub item_id: Option<String>,
    pub media_type: Option<String>,
    pub title: Option<String>,
    pub year: Option<i64>,
    pub series_title: Option<String>,
    pub season: Option<i64>,
    pub episode: Option<i64>,
    pub artist: Option<String>,
}

impl Subject {
    /// `within` is an episode's series or a track's artist.
    pub fn new(
        media_type: Option<String>,
        title: Option<String>,
        within: Option<String>,
        place: Option<(i64, i64)>,
    ) -> Self {
        let is = |kind: MediaType| media_type.as_deref() == Some(kind.name());
        let (season, episode) = place.filter(|_| is(MediaType::Episode)).unzip();
        let within = present(within);
        let (artist, series_title) =
            if is(MediaType::Track) { (within, None) } else { (None, within) };
        Self { item_id: None, media_type, title, year: None, series_title, season, episode, artist }
    }
}

#[derive(Serialize, JsonSchema)]
struct Row {
    user: Option<String>,
    user_id: Option<i64>,
    #[serde(flatten)]
    subject: Subject,
    started: String,
    /// Without pauses.
    played_seconds: Option<i64>,
    progress_pct: Option<i64>,
    finished: bool,
    playing_now: Option<bool>,
    /// direct play, copy or transcode.
    play_method: Option<String>,
    client: Option<String>,
    device: Option<String>,
}

async fn history(instance: Arc<Instance>, filter: Filter) -> Result<Recorded<Row>> {
    let user_id = match &filter.user_id {
        Some(given) => Some(users::id(&instance, given).await?),
        None => None,
    };
    let first_day = |days| instance.zone.today().saturating_sub(i64::from(days).days()).to_string();
    let after = filter.days_back.map(first_day);
    let list = ListHistory {
        user_id,
        search: filter.query.as_deref(),
        media_type: filter.media_type.map(MediaType::name),
        after: after.as_deref(),
        order_dir: Some("desc"),
        start: Some(filter.page.offset() as i64),
        length: Some(filter.page.limit() as i64),
        ..ListHistory::default()
    };
    let list = filter.page.at(read(&instance, list, row).await?);
    let hint = "Tautulli has only the plays since it was set up, of users whose history it keeps: \
                see tautulli.users.";
    Recorded::new(&instance, list.or_else(hint)).await
}

/// By date, with what plays now, and with a play that was resumed as one row.
pub async fn read<T>(
    instance: &Instance,
    list: ListHistory<'_>,
    convert: fn(Viewing) -> Option<T>,
) -> Result<Slice<T>> {
    // Each would otherwise follow a setting of Tautulli's own pages.
    let (grouping, include_activity) = (Some(1), Some(1));
    let list = ListHistory { grouping, include_activity, order_column: Some("date"), ..list };
    let page = ask(instance, list).await?;
    table(instance, page.draw, page.data.convert(convert), page.records_filtered)
}

pub fn is_playing(viewing: &Viewing) -> bool {
    viewing.state.as_ref().is_some_and(|state| !state.is_empty())
}

/// By the share that Tautulli is set to count as watched.
pub fn is_finished(viewing: &Viewing) -> bool {
    !is_playing(viewing) && viewing.watched_status.is_some_and(|status| status >= 1.0)
}

fn row(viewing: Viewing) -> Option<Row> {
    let (finished, playing_now) = (is_finished(&viewing), is_playing(&viewing).then_some(true));
    let place = viewing.parent_media_index.zip(viewing.media_index);
    let subject = Subject {
        item_id: viewing.rating_key.map(|key| key.to_string()),
        year: viewing.year,
        ..Subject::new(viewing.media_type, viewing.title, viewing.grandparent_title, place)
    };
    Some(Row {
        user: without_address(viewing.friendly_name),
        user_id: viewing.user_id,
        subject,
        started: epoch(viewing.started)?.to_string(),
        played_seconds: viewing.duration,
        progress_pct: viewing.percent_complete,
        finished,
        playing_now,
        play_method: present(viewing.transcode_decision),
        client: present(viewing.product),
        device: without_address(viewing.player),
    })
}
