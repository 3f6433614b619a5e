//! The only code that speaks HTTP to a service.
//!
//! Tools get a [`Reader`]. A [`Writer`] comes only from a [`Connection`], which only the pipeline
//! holds.

mod census;
mod client;
mod dialect;
mod exchange;
mod explain;
mod fault;
pub mod graphql;
pub mod paging;
mod provider;
mod raw;
mod reader;
mod reply;
mod row_stream;
mod sign_in;
pub mod webhook;
mod writer;

use std::sync::Arc;

use arrstack::Tier;

pub use self::client::{api_root, vendored_version};
use self::exchange::Link;
pub use self::provider::{Answer, Object, Provider};
pub use self::raw::{RawRead, RawRequest, RawWrite, routes};
pub use self::reader::Reader;
pub use self::writer::Writer;
use crate::config::Endpoint;
use crate::service::Service;

pub struct Connection(Arc<Link>);

impl Connection {
    /// Does no I/O: the HTTP client is built on first use. `label` names the instance in errors.
    pub fn new(service: Service, label: String, endpoint: Endpoint) -> Self {
        Self(Arc::new(Link::new(service, label, endpoint)))
    }

    pub fn reader(&self) -> Reader {
        Reader(Arc::clone(&self.0))
    }

    /// A writer for one approved plan, which refuses operations above that plan's tier.
    pub fn writer(&self, approved: Tier) -> Writer {
        Writer { link: Arc::clone(&self.0), approved, withheld: None }
    }
}
