//! Getting at the data in Tautulli's envelope, which says "success" of some failures too.

use arrstack::Read;
use arrstack::tautulli::types;

use crate::tools::kit::prelude::*;
use crate::transport::paging::Slice;

/// Enough for a table of users or libraries to come whole.
pub const WHOLE_TABLE: Option<i64> = Some(10_000);

pub trait Envelope {
    type Data;

    fn data(self) -> Option<Self::Data>;
}

macro_rules! envelopes {
    ($($reply:ident: $data:ty),*) => {$(
        impl Envelope for types::$reply {
            type Data = $data;

            fn data(self) -> Option<$data> {
                self.response?.data.into()
            }
        }
    )*};
}

envelopes!(
    ActivityReply: types::Activity,
    ConnectionReply: types::Connection,
    HistoryReply: types::History,
    LibrariesReply: types::Libraries,
    RankingReply: types::Ranking,
    ServerReply: types::Server,
    UsersReply: Rows<types::User>,
    ViewersReply: types::Viewers
);

pub async fn ask<R: Envelope>(
    instance: &Instance,
    command: impl Read<Reply = R>,
) -> Result<R::Data> {
    instance.get(command).await?.data().ok_or_else(|| instance.unreadable("an answer"))
}

/// One page of a table. A query that failed comes back as an empty table whose `draw` is 0.
pub fn table<T>(
    instance: &Instance,
    draw: Option<i64>,
    rows: Rows<T>,
    total: Option<i64>,
) -> Result<Slice<T>> {
    if draw == Some(0) && rows.received() == 0 {
        let message = format!("{} could not read its own database.", instance.source);
        return Err(ToolError::new(Code::UpstreamUnavailable, message, "Look in Tautulli's log."));
    }
    instance.slice(instance.readable(rows)?, total)
}
