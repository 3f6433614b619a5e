//! `cutoff_unmet`

use crate::tools::kit::prelude::*;
use crate::tools::library::Library;
use crate::tools::servarr::wanted::Missing;
use crate::transport::paging::{Numbered, Slice};

/// An app's list of what is on disk in a lower quality than its profile aims for.
pub trait Upgradable: Library {
    /// `Episodes`, `Movies` or `Albums`.
    const ROWS: &str;

    type Row: Serialize + JsonSchema + Send + 'static;

    fn below_cutoff(
        instance: &Instance,
        monitored: bool,
        page: Numbered,
    ) -> impl Future<Output = Result<Slice<Self::Row>>> + Send;
}

pub fn tools<L: Upgradable>() -> Vec<Tool> {
    let (rows, app) = (L::ROWS, L::SERVICE.key());
    vec![
        Tool::read(L::SERVICE, "cutoff_unmet", list::<L>)
            .also("low poor bad quality needs upgrade upgradable could be better version")
            .describe(format!(
                "{rows} on disk in a quality below their profile's cutoff, so still due an upgrade. \
                 For those with no file use {app}.missing."
            )),
    ]
}

async fn list<L: Upgradable>(instance: Arc<Instance>, which: Missing) -> Result<List<L::Row>> {
    which.list(|monitored, page| L::below_cutoff(&instance, monitored, page)).await
}
