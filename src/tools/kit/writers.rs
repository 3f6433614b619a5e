//! What the pipeline hands to an approved plan: a way to write to each instance that it named.

use std::sync::Arc;

use super::{Instance, Stack};
use crate::error::{Result, ToolError};
use crate::transport::Writer;

pub struct Writers(Vec<(Arc<Instance>, Writer)>);

impl Writers {
    pub fn new(approved: Vec<(Arc<Instance>, Writer)>) -> Self {
        Self(approved)
    }

    /// Fails for an instance on which the plan had no target.
    pub fn to(&self, instance: &Instance) -> Result<&Writer> {
        let approved = self.0.iter().find(|(it, _)| it.identity == instance.identity);
        approved.map(|(_, writer)| writer).ok_or_else(|| {
            ToolError::internal(format!("The plan did not cover {}.", instance.source))
        })
    }

    /// For a tool that must not use something up in a dry run.
    pub fn are_withholding(&self) -> bool {
        self.0.iter().any(|(_, writer)| writer.is_withholding())
    }
}

/// What a write tool acts on: one instance, or the stack.
pub trait Subject: Send + Sync + 'static {
    type Writer: Send;

    fn enter(stack: Arc<Stack>, writers: Writers) -> Result<(Arc<Self>, Self::Writer)>;
}

impl Subject for Instance {
    type Writer = Writer;

    fn enter(_: Arc<Stack>, mut writers: Writers) -> Result<(Arc<Self>, Writer)> {
        writers.0.pop().ok_or_else(|| ToolError::internal("The plan covered no instance."))
    }
}

impl Subject for Stack {
    type Writer = Writers;

    fn enter(stack: Arc<Stack>, writers: Writers) -> Result<(Arc<Self>, Writers)> {
        Ok((stack, writers))
    }
}
