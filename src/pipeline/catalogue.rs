//! The tools by name.

use std::sync::OnceLock;

use super::schemas;
use super::seat::Seats;
use crate::error::{Code, Result, ToolError};
use crate::tools::kit::Tool;
use crate::tools::kit::schema::Schema;
use crate::{suggest, text};

pub const RUN_SCRIPT: &str = "stack.run_script";
/// Its name in mediafleet, whose scripts run here too.
const YARR: &str = "yarr";

pub struct Catalogue {
    entries: Vec<Entry>,
}

pub struct Entry {
    pub tool: Tool,
    input: OnceLock<Schema>,
}

impl Catalogue {
    pub fn new(tools: Vec<Tool>) -> Self {
        Self { entries: tools.into_iter().map(Entry::new).collect() }
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter()
    }

    /// By its dotted name, or with an underscore for the dot.
    pub fn find(&self, name: &str) -> Result<&Entry> {
        let wanted = if name == YARR { RUN_SCRIPT } else { name }.split_once(['.', '_']);
        self.entries().find(|entry| entry.tool.name.split_once('.') == wanted).ok_or_else(|| {
            let nearest =
                suggest::nearest(name, self.entries().map(|entry| entry.tool.name.as_str()));
            let hint = nearest.map_or("Use a name from the list of tools.".into(), |name| {
                format!("Did you mean {name}?")
            });
            ToolError::new(
                Code::NotFound,
                format!("There is no tool {}.", text::quoted(name)),
                hint,
            )
        })
    }
}

impl Entry {
    pub fn new(tool: Tool) -> Self {
        Self { tool, input: OnceLock::new() }
    }

    pub fn input(&self, seats: &Seats) -> &Schema {
        self.input.get_or_init(|| {
            schemas::input(&self.tool, &seats.for_tool(&self.tool).collect::<Vec<_>>())
        })
    }
}
