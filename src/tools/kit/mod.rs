//! What tools are made with. A tool's file starts with `use crate::tools::kit::prelude::*`.

mod body;
mod cache;
mod declare;
mod draft;
mod erase;
mod figures;
pub mod graphql;
mod greeting;
mod instance;
mod list;
mod next;
mod offers;
mod plan;
pub mod progress;
pub mod schema;
mod stack;
mod tool;
mod undo;
mod writers;

pub use self::body::{Body, Offered, WriteBody};
pub use self::draft::{Draft, Proposed};
pub use self::erase::from_json;
pub use self::figures::Zone;
pub use self::greeting::Greeting;
pub use self::instance::{Instance, Tenant};
pub use self::list::without_ceiling;
pub use self::next::Next;
pub use self::offers::Offer;
pub use self::plan::{Applied, Apply, Plan, Step, Target};
pub use self::stack::Stack;
pub use self::tool::{Tool, gather};
pub use self::writers::Writers;

pub mod prelude {
    pub use std::sync::Arc;

    pub use arrstack::{Rows, Tier};
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};

    pub use super::declare::NoArguments;
    pub use super::figures::{
        amount, date, epoch, instant, percent, percent_of, present, unless_empty,
    };
    pub use super::list::{List, Page};
    pub use super::next::Next;
    pub use super::plan::{Plan, Planned, Target};
    pub use super::progress::progress;
    pub use super::tool::{Tool, gather, under};
    pub use super::undo::{Refused, Reversal, Undo, Undone};
    pub use super::{Instance, Stack, Writers};
    pub use crate::caller::Scope;
    pub use crate::error::{Code, Result, ToolError};
    pub use crate::service::Service;
    pub(crate) use crate::text;
    pub use crate::toolsets::Topic;
    pub use crate::transport::Writer;
}
