//! What a tool does when it is called, with its types erased.

use serde_json::Value;

use super::erase::Run;
use super::plan::Step;
use super::undo::UndoBody;
use super::{Draft, Instance, Stack, Tool};
use crate::error::Result;
use crate::service::Service;

pub enum Body {
    /// Reads every instance. As a write, it changes the state file and no service.
    Across(Run<Stack, Value>),
    Read(Service, Run<Instance, Value>),
    Write(Service, WriteBody<Instance>),
    /// Writes to the instances that its plan names.
    WriteAcross(WriteBody<Stack>),
    /// Names another tool's call, which is planned and parked for the owner.
    Proposing(Run<Stack, Draft>),
    /// Reads the catalogue.
    Finder(Finder),
    /// Carries another tool's call.
    Relay,
    /// Runs the undo of whichever tool made a change.
    Undo,
    /// Runs a script, which calls other tools.
    Script,
}

pub type Finder = Box<dyn Fn(&dyn Offered, Value) -> Result<Value> + Send + Sync>;

/// The tools that the configuration allows, listed or not.
pub trait Offered {
    fn tools(&self) -> Vec<&Tool>;
    fn input_schema(&self, tool: &Tool) -> Value;
}

pub struct WriteBody<On> {
    /// The arguments with their defaults filled in.
    pub effective_arguments: fn(Value) -> Result<Value>,
    pub plan: Run<On, Step>,
    pub undo: Option<UndoBody>,
}

impl Body {
    /// Whether it changes a service, by a plan of its own.
    pub fn has_plan(&self) -> bool {
        matches!(self, Self::Write(..) | Self::WriteAcross(_) | Self::Undo)
    }

    /// As a write, it reaches no further than the state file.
    pub fn is_never_confirmed(&self) -> bool {
        matches!(self, Self::Across(_) | Self::Proposing(_))
    }

    pub fn service(&self) -> Option<Service> {
        match self {
            Self::Read(service, _) | Self::Write(service, _) => Some(*service),
            _ => None,
        }
    }
}
