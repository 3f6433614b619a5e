//! Sends an approved write, between its two entries in the audit log, or withholds it in a dry run.

use std::sync::Arc;

use serde_json::{Value, json};

use super::seat::sources;
use super::write::Attempt;
use crate::digest::short_id;
use crate::error::{Code, Result, ToolError};
use crate::state::{Attempted, Ended, WithheldWrite};
use crate::tools::kit::{Applied, Apply, Instance, Writers};
use crate::transport::Writer;

type Approved = Vec<(Arc<Instance>, Writer)>;

impl Attempt<'_> {
    pub(super) async fn send(
        &self,
        apply: Apply,
        writers: Approved,
        summary: &str,
    ) -> Result<Value> {
        let state = &self.stack.state;
        let instances: Vec<_> = writers.iter().map(|(instance, _)| Arc::clone(instance)).collect();
        let change_id = short_id().map_err(ToolError::internal)?;
        let attempted = Attempted {
            change_id: change_id.clone(),
            caller: self.stack.caller.name.to_string(),
            approved_by: self.approved_by.clone(),
            // A change to several instances is one entry, filed under the first.
            instance: instances.first().map(|first| first.identity.clone()).unwrap_or_default(),
            source: sources(instances.iter().map(|instance| &**instance)),
            tool: self.tool.name.clone(),
            summary: self.scrub(summary),
            undoes: self.undoes.clone(),
        };
        if !state.record_attempt(attempted, self.stack.policy.audit_retention).await? {
            return Err(super::undo::refusal("it has been undone already"));
        }
        tracing::info!("{} by {}. {summary}", self.tool.name, self.stack.caller.name);

        let outcome = apply(Arc::clone(self.stack), Writers::new(writers)).await;
        if outcome.is_err() {
            // It may have been made in part, or in whole.
            for instance in &instances {
                instance.titles.forget().await;
            }
        }
        let ended = self.ended(&outcome);
        let can_be_undone = ended.reversal.is_some() && !ended.redacted;
        // The write has happened, and its caller must hear so whatever becomes of the log.
        let recorded = state.record_end(change_id.clone(), ended).await;
        let recorded = recorded.inspect_err(|error| {
            tracing::error!("{change_id} stays unknown in the audit log. {}", error.message)
        });

        let mut result = outcome?.result;
        if let (Value::Object(fields), true) = (&mut result, can_be_undone && recorded.is_ok()) {
            fields.insert("change_id".into(), change_id.into());
        }
        Ok(result)
    }

    fn ended(&self, outcome: &Result<Applied>) -> Ended {
        let (outcome, detail, reversal) = match outcome {
            Ok(Applied { result, reversal }) => ("applied", result.clone(), reversal.as_ref()),
            Err(error) if error.code == Code::OutcomeUnknown => ("unknown", json!(error), None),
            Err(error) => ("failed", json!(error), None),
        };
        let stored = reversal.map(|reversal| self.stack.redactor.scrub_json(reversal.clone()));
        Ended {
            outcome: outcome.into(),
            detail: Some(self.stack.redactor.scrub_json(detail).to_string()),
            redacted: stored.as_ref() != reversal,
            reversal: stored.map(|reversal| reversal.to_string()),
        }
    }

    /// Runs `apply` with writers that send nothing, and records what they would have sent.
    pub(super) async fn rehearse(
        &self,
        apply: Apply,
        writers: Approved,
        summary: &str,
    ) -> Result<Value> {
        let withholding = |(instance, writer): (Arc<Instance>, Writer)| {
            let (writer, withheld) = writer.withholding();
            ((Arc::clone(&instance), writer), (instance, withheld))
        };
        let (writers, withheld): (_, Vec<_>) = writers.into_iter().map(withholding).unzip();
        let outcome = apply(Arc::clone(self.stack), Writers::new(writers)).await;
        let requests: Vec<_> = withheld
            .into_iter()
            .flat_map(|(instance, requests)| {
                requests
                    .try_iter()
                    .map(|request| (Arc::clone(&instance), request))
                    .collect::<Vec<_>>()
            })
            .collect();
        if requests.is_empty() {
            return Err(outcome
                .err()
                .unwrap_or_else(|| ToolError::internal("The plan made no request.")));
        }
        for (instance, request) in requests {
            let write = WithheldWrite {
                caller: self.stack.caller.name.to_string(),
                instance: instance.identity.clone(),
                source: instance.source.clone(),
                tool: self.tool.name.clone(),
                summary: self.scrub(summary),
                method: request.method,
                path: self.scrub(&request.path),
                body: request.body.map(|body| self.scrub(&body)),
            };
            self.stack.state.record_withheld(write).await?;
        }
        Ok(json!({ "dry_run": true, "summary": summary }))
    }

    fn scrub(&self, text: &str) -> String {
        self.stack.redactor.scrub(text).into_owned()
    }
}
