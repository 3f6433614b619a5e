//! What became of a library's downloads, and clearing them away.

pub mod blocklist;
mod history;
mod queue_remove;
mod queue_status;
mod selection;
mod subject;

use crate::tools::kit::prelude::*;
use crate::tools::library::Library;

pub fn tools<L: Library>() -> Vec<Tool> {
    let tools = gather([
        queue_status::tools(L::SERVICE),
        queue_remove::tools(L::SERVICE),
        history::tools::<L>(),
        vec![blocklist::list_tool::<L>(), blocklist::remove_tool(L::SERVICE)],
    ]);
    under(Topic::Downloads, tools)
}
