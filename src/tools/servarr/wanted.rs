//! What `calendar`, `missing` and `cutoff_unmet` share: their arguments, and the lists behind them.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, ToSpan};

use crate::tools::kit::prelude::*;
use crate::tools::library::Library;
use crate::transport::paging::{self, Numbered, Slice};

const DEFAULT_DAYS_FORWARD: u16 = 7;

#[derive(Deserialize, JsonSchema)]
pub struct Calendar {
    /// Default 0: from today
    #[schemars(range(max = 3660))]
    days_back: Option<u16>,
    /// Default 7
    #[schemars(range(max = 3660))]
    days_forward: Option<u16>,
    /// Include unmonitored ones
    #[serde(default)]
    pub unmonitored: bool,
    #[serde(flatten)]
    pub page: Page,
}

pub struct Days {
    pub first: Date,
    pub last: Date,
}

impl Calendar {
    pub fn days(&self, today: Date) -> Days {
        let days = |count: u16| i32::from(count).days();
        Days {
            first: today.saturating_sub(days(self.days_back.unwrap_or_default())),
            last: today.saturating_add(days(self.days_forward.unwrap_or(DEFAULT_DAYS_FORWARD))),
        }
    }
}

impl Days {
    /// The first and last second of these days in `zone`. The apps' bounds are inclusive.
    pub fn bounds(&self, zone: &TimeZone) -> Result<(String, String)> {
        let midnight = |day: Date| zone.to_timestamp(day.into()).map_err(ToolError::internal);
        let end = midnight(self.last.saturating_add(1.day()))? - SignedDuration::from_secs(1);
        Ok((midnight(self.first)?.to_string(), end.to_string()))
    }
}

/// An app's two lists of what it still wants, a page at a time.
pub trait Wanting: Library {
    /// `Episodes`, `Movies`, `Albums` or `Books`.
    const ROWS: &str;

    type Row: Serialize + JsonSchema + Send + 'static;

    /// With no file.
    fn missing(
        instance: &Instance,
        monitored: bool,
        page: Numbered,
    ) -> impl Future<Output = Result<Slice<Self::Row>>> + Send;

    /// On disk, in a lower quality than the profile aims for.
    fn below_cutoff(
        instance: &Instance,
        monitored: bool,
        page: Numbered,
    ) -> impl Future<Output = Result<Slice<Self::Row>>> + Send;
}

pub async fn missing<L: Wanting>(instance: Arc<Instance>, which: Which) -> Result<List<L::Row>> {
    which.list(|monitored, page| L::missing(&instance, monitored, page)).await
}

pub async fn below_cutoff<L: Wanting>(
    instance: Arc<Instance>,
    which: Which,
) -> Result<List<L::Row>> {
    which.list(|monitored, page| L::below_cutoff(&instance, monitored, page)).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Which {
    /// Default true
    monitored_only: Option<bool>,
    #[serde(flatten)]
    page: Page,
}

impl Which {
    /// To the apps, `monitored=false` means "only unmonitored", so "all" is one list after the other.
    async fn list<T, F>(&self, fetch: impl Fn(bool, Numbered) -> F) -> Result<List<T>>
    where
        F: Future<Output = Result<Slice<T>>>,
    {
        let (offset, limit) = (self.page.offset(), self.page.limit());
        let mut all = paging::window(offset, limit, |page| fetch(true, page)).await?;
        if self.monitored_only == Some(false) {
            let room = limit.saturating_sub(all.total.saturating_sub(offset));
            let rest =
                paging::window(offset.saturating_sub(all.total), room, |page| fetch(false, page))
                    .await?;
            all.rows.append(rest.rows);
            all.total = all.total.saturating_add(rest.total);
        }
        Ok(self.page.at(all))
    }
}
