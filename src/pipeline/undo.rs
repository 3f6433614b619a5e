//! `stack.undo`: a stored reversal, planned by the tool that left it, under the policy of any write.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::write::Attempt;
use super::{Job, Pipeline};
use crate::error::{Code, Result, ToolError};
use crate::tools::kit::{Body, Tool, WriteBody};

impl Pipeline {
    pub(super) async fn undo<'a>(
        &'a self,
        tool: &'a Tool,
        arguments: Map<String, Value>,
    ) -> Result<Job<'a>> {
        let change_id =
            arguments.get("change_id").and_then(Value::as_str).unwrap_or_default().to_owned();
        let unknown = || {
            ToolError::new(
                Code::NotFound,
                "There is no change with that change_id.",
                "stack.audit_log lists the changes.",
            )
        };
        let entry = self
            .stack
            .audit(Some(change_id.clone()), None, 0, 1)
            .await?
            .0
            .pop()
            .ok_or_else(unknown)?;
        let reversal = serde_json::from_str(entry.reversal().map_err(refusal)?)
            .map_err(ToolError::internal)?;

        let seat = self.seats.with_identity(&entry.attempted.instance).ok_or_else(unknown)?;
        let judged_as = &self.find(&entry.attempted.tool)?.tool;
        let Body::Write(service, WriteBody { undo: Some(undo), .. }) = &judged_as.body else {
            return Err(refusal("this version cannot reverse it"));
        };
        let capped_as = vec![tool.name.clone(), format!("{}.{}", service.key(), undo.capped_as)];
        let attempt = self.attempt(tool, vec![seat], arguments.into());
        let plan = (undo.plan)(Arc::clone(&seat.instance), reversal);
        Ok(Job::Write(Attempt { judged_as, capped_as, undoes: Some(change_id), ..attempt }, plan))
    }
}

pub fn refusal(reason: &str) -> ToolError {
    let hint = "Read the current state, and make the change that is wanted directly.";
    ToolError::new(Code::PolicyDenied, format!("That change cannot be undone: {reason}."), hint)
}
