//! What a reversible write leaves behind, and how it is reversed.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Instance;
use super::erase::{self, Run};
use super::plan::{Planned, Step};
use crate::error::{Code, Result, ToolError};
use crate::transport::Writer;

/// The fields that a change wrote. It is kept in the audit log, so it holds no secret.
#[derive(Deserialize, Serialize)]
pub struct Reversal<B, A = B> {
    pub before: B,
    pub after: A,
}

/// The two steps of a write, with a [`Reversal`] for arguments.
pub struct Undo<R> {
    pub(super) body: UndoBody,
    reversal: std::marker::PhantomData<R>,
}

pub struct UndoBody {
    /// The verb of the tool whose hourly cap the undo counts against.
    pub capped_as: String,
    pub plan: Run<Instance, Step>,
}

impl<R: DeserializeOwned + Send + 'static> Undo<R> {
    /// `plan` compares fresh data with `after`, and restores only what is still as the change left it.
    pub fn new<C: Send + Sync + 'static, P, F>(
        capped_as: impl Into<String>,
        plan: fn(Arc<Instance>, R) -> P,
        apply: fn(Arc<Instance>, Writer, C) -> F,
    ) -> Self
    where
        P: Future<Output = Result<Planned<C, Undone>>> + Send + 'static,
        F: Future<Output = Result<Undone>> + Send + 'static,
    {
        let plan = erase::steps(plan, apply, erase::final_result);
        Self {
            body: UndoBody { capped_as: capped_as.into(), plan },
            reversal: std::marker::PhantomData,
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Undone {
    /// The ids that are back as they were.
    pub restored: Vec<i64>,
    pub refused: Vec<Refused>,
    /// Why a later step of the undo failed.
    pub failed: Option<String>,
    pub msg: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Refused {
    pub id: i64,
    pub reason: String,
}

impl Undone {
    pub fn new(restored: Vec<i64>, msg: String) -> Self {
        Self { restored, refused: Vec::new(), failed: None, msg }
    }

    /// For a plan that finds nothing still as the change left it.
    pub fn too_late(reason: &str) -> ToolError {
        let hint = "Read the current state, and make the change that is wanted directly.";
        ToolError::new(Code::StalePlan, format!("Nothing was undone: {reason}"), hint)
    }
}
