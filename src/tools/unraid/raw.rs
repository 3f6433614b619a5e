//! `unraid.query` and `unraid.mutate`: the rest of the API, by the caller's own documents.

use serde_json::{Map, Value, json};

use super::UNRAID;
use crate::graphql::{self, Judged, Kind, Masked, Refusal};

use crate::tools::kit::graphql::{Missing, Partial};
use crate::tools::kit::prelude::*;
use crate::transport::graphql::{Mutation, Request, Response};

/// With its `missing`, an answer must stay within the limit on results.
const LONGEST_ANSWER: usize = 20_000;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(UNRAID, "query", query).also("graphql api custom raw").describe(
            "Run a GraphQL query of your own, for what no other tool gives. Keys and passwords are masked. \
             `disks` and `metrics.temperature` can wake sleeping disks. To change something use unraid.mutate.",
        ),
        Tool::write(UNRAID, "mutate", plan, apply)
            .destructive()
            .not_idempotent()
            .open_world()
            .only_where(is_turned_on)
            .showing_own_arguments()
            .also("graphql mutation api key install plugin rclone change settings")
            .describe(
                "Run a GraphQL mutation of your own: plugins, keys, rclone, settings, remote access. Its effect is not known \
                 beforehand, and keys in its answer are masked. For containers use unraid.container_control.",
            ),
    ]
}

fn is_turned_on(instance: &Instance) -> Result<()> {
    if instance.allows_raw_mutations {
        return Ok(());
    }
    let message = format!(
        "Raw mutations are off for {}, since they can install plugins and make keys.",
        instance.source
    );
    let hint = "Tell the user. Only the owner can set allow_raw_mutations: true for that instance.";
    Err(ToolError::new(Code::PolicyDenied, message, hint))
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Arguments {
    /// GraphQL
    #[schemars(length(max = 10_000))]
    document: String,
    /// JSON object
    #[schemars(length(max = 10_000))]
    variables: Option<String>,
    /// Which one, if the document has several
    operation_name: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct Answer {
    #[schemars(with = "NoArguments")]
    data: Value,
}

struct Operation {
    judged: Judged,
    variables: Value,
    shown: Masked,
}

impl Operation {
    fn new(
        Arguments { document, variables, operation_name }: Arguments,
        kind: Kind,
    ) -> Result<Self> {
        let judged = graphql::judge(&document, operation_name.as_deref(), kind).map_err(refusal)?;
        let variables = serde_json::from_str::<Map<_, _>>(variables.as_deref().unwrap_or("{}"))
            .map_err(|_| {
                ToolError::invalid(
                    "variables",
                    "must be a JSON object.",
                    r#"Write it like {"id":"…"}."#,
                )
            })?
            .into();
        Ok(Self { shown: judged.masked(&variables), judged, variables })
    }

    fn answer(
        &self,
        instance: &Instance,
        Response { data, mut errors }: Response,
    ) -> Result<Partial<Answer>> {
        errors.iter_mut().for_each(|error| error.message = self.shown.scrub(&error.message));
        let mut data = data.ok_or_else(|| match instance.refused(&errors) {
            error if error.code != Code::UpstreamBadRequest => error,
            error => ToolError { hint: "Correct the document. One field that fails nulls the rest, so ask for each by itself.".into(), ..error },
        })?;
        self.judged.mask_answer(&mut data);
        let missing = errors
            .iter()
            .take(10)
            .map(|error| Missing::new(error.path().join("."), error))
            .collect();
        Ok(Partial { data: Answer { data }, missing })
    }
}

fn refusal(refusal: Refusal) -> ToolError {
    match refusal {
        Refusal::Invalid(argument, problem) => {
            ToolError::invalid(argument, problem, "Correct it, or ask for less.")
        }
        Refusal::Holds(Kind::Query) => {
            ToolError::invalid("document", "holds a query.", "Use unraid.query.")
        }
        Refusal::Holds(Kind::Subscription) => ToolError::invalid(
            "document",
            "holds a subscription, which never ends.",
            "Use a query.",
        ),
        Refusal::Holds(Kind::Mutation) => {
            let message =
                "The document holds a mutation, and this tool only reads. Nothing was sent.";
            ToolError::new(
                Code::PolicyDenied,
                message,
                "Use a tool that changes things, such as unraid.container_control or unraid.mutate.",
            )
        }
    }
}

async fn query(instance: Arc<Instance>, arguments: Arguments) -> Result<Partial<Answer>> {
    let operation = Operation::new(arguments, Kind::Query)?;
    let response = instance.send_query(&operation.judged.text(), &operation.variables).await?;
    let answer = operation.answer(&instance, response)?;
    if answer.data.data.to_string().len() > LONGEST_ANSWER {
        let problem = format!("has an answer of more than {LONGEST_ANSWER} characters.");
        return Err(ToolError::invalid("document", problem, "Select fewer fields."));
    }
    Ok(answer)
}

async fn plan(
    instance: Arc<Instance>,
    arguments: Arguments,
) -> Result<Planned<Operation, Partial<Answer>>> {
    let operation = Operation::new(arguments, Kind::Mutation)?;
    // Nothing else would show that the address is another app's.
    instance.greet().await?;
    let Masked { text, variables, .. } = &operation.shown;
    // Marked, so that no line of the caller's passes for one of ours.
    let lines: String = text.trim().lines().map(|line| format!("| {line}\n")).collect();
    let summary = format!(
        "Send this mutation. What it changes is not known.\n{lines}Variables: {variables}."
    );
    let target = Target::new(&json!([operation.judged.text(), operation.variables]));
    Ok(Planned::Change(Plan::destructive(summary, target), operation))
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    operation: Operation,
) -> Result<Partial<Answer>> {
    let text = operation.judged.text();
    // A dry run's log keeps the request.
    let request = match writer.is_withholding() {
        true => Request { query: &operation.shown.text, variables: &operation.shown.variables },
        false => Request { query: &text, variables: &operation.variables },
    };
    let response = writer.send(Mutation::<true>(request)).await?;
    // One field that fails nulls the answers of those that ran before it.
    let may_have_run = response.data.is_none()
        && response.errors.iter().any(|error| !error.path().is_empty() && !error.is_forbidden());
    let mut answer = operation.answer(&instance, response).map_err(|error| match may_have_run {
        true => ToolError::new(
            Code::OutcomeUnknown,
            format!("It failed, perhaps after part of it was made. {}", error.message),
            "Read the current state with unraid.query.",
        ),
        false => error,
    })?;
    if answer.data.data.to_string().len() > LONGEST_ANSWER {
        answer.data.data = json!({});
        answer.missing.push(Missing {
            field: "data".into(),
            reason: "It was made, and its answer is too long to show.".into(),
        });
    }
    Ok(answer)
}
