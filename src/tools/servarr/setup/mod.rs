//! How a library app is set up. Nothing here changes it.

mod notifications;
mod providers;
mod rules;
mod storage;

use crate::tools::kit::prelude::*;

pub fn tools(service: Service) -> Vec<Tool> {
    gather([
        storage::tools(service),
        rules::tools(service),
        providers::tools(service),
        notifications::tools(service),
    ])
}
