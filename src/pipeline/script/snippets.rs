//! The snippet actions.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::{Code, Result, ToolError};
use crate::pipeline::{Pipeline, RUN_SCRIPT, writes};
use crate::text;

const MOST_SNIPPETS: u32 = 100;
const LONGEST_NAME: usize = 64;
const LONGEST_CODE: usize = 100_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Chore {
    #[serde(rename = "snippet_list")]
    List {},
    #[serde(rename = "snippet_get")]
    Get { name: String },
    #[serde(rename = "snippet_save")]
    Save { name: String, code: String },
    #[serde(rename = "snippet_delete")]
    Delete { name: String },
}

impl Pipeline {
    pub(super) async fn tend_snippets(&self, chore: Chore) -> Result<Value> {
        let (state, policy, caller) =
            (&self.stack.state, &self.stack.policy, self.caller().name.clone());
        match chore {
            Chore::List {} => {
                let row = |(name, characters)| json!({ "name": name, "characters": characters });
                Ok(state.snippets(caller).await?.into_iter().map(row).collect())
            }
            Chore::Get { name } => state
                .snippet(caller, name.clone())
                .await?
                .map(Value::from)
                .ok_or_else(|| unknown(&name)),
            _ if !writes(&self.find(RUN_SCRIPT)?.tool) => Err(ToolError::new(
                Code::PolicyDenied,
                "Scripts only read here, and so cannot change snippets.",
                "Tell the user. Only the owner can lift --read-only, permissions.mode: readonly or the scope read.",
            )),
            _ if policy.dry_run => Ok(json!({ "dry_run": true })),
            Chore::Save { name, code } => {
                check(&name, &code)?;
                match state.save_snippet(caller, name.clone(), code, MOST_SNIPPETS).await? {
                    true => Ok(json!({ "name": name, "saved": true })),
                    false => Err(ToolError::invalid(
                        "name",
                        format!("would be one more than {MOST_SNIPPETS} snippets."),
                        "Delete one first.",
                    )),
                }
            }
            Chore::Delete { name } => match state.delete_snippet(caller, name.clone()).await? {
                true => Ok(json!({ "name": name, "deleted": true })),
                false => Err(unknown(&name)),
            },
        }
    }
}

fn check(name: &str, code: &str) -> Result<()> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    if !is_plain || !(1..=LONGEST_NAME).contains(&name.len()) {
        let problem = format!("must be 1 to {LONGEST_NAME} letters, digits and - _ . marks.");
        return Err(ToolError::invalid("name", problem, "Choose another."));
    }
    if !(1..=LONGEST_CODE).contains(&code.chars().count()) {
        return Err(ToolError::invalid(
            "code",
            format!("must have 1 to {LONGEST_CODE} characters."),
            "Save a function.",
        ));
    }
    Ok(())
}

fn unknown(name: &str) -> ToolError {
    ToolError::new(
        Code::NotFound,
        format!("You have no snippet {}.", text::quoted(name)),
        "codemode.snippets() lists yours.",
    )
}
