//! What a script can find out about its own globals: `help`, `codemode.search` and `codemode.describe`.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::typings::signature;
use crate::error::{Code, Result, ToolError};
use crate::pipeline::Pipeline;
use crate::tools::kit::Offered;
use crate::transport::routes;
use crate::{suggest, text};

const MOST_FOUND: usize = 25;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    Help {},
    Search { query: String },
    Describe { path: String },
}

#[rustfmt::skip]
const VERBS: [(&str, &str); 6] = [
    ("get", "(path): a raw GET. It only reads if its route is on the service's list of reads."),
    ("post", "(path, body): a raw POST. It is destructive, and held for confirmation."),
    ("put", "(path, body): a raw PUT. It is destructive, and held for confirmation."),
    ("delete", "(path, body): a raw DELETE. It is destructive, and held for confirmation."),
    ("status", "(): {service, ok, status}, or {service, ok: false, error}."),
    ("instance", "(name): the same functions, for a named instance."),
];

#[rustfmt::skip]
const ACTIONS: [(&str, &str); 12] = [
    ("service_status", "{service?}: whether a service answers, or each of them."),
    ("api_get", "{service, path}: a raw GET."),
    ("api_post", "{service, path, body?}: a raw POST."),
    ("api_put", "{service, path, body?}: a raw PUT."),
    ("api_delete", "{service, path, body?}: a raw DELETE."),
    ("help", "The services, actions and helpers."),
    ("codemode", "{code, input?}: runs nested code. Without code, the same as help."),
    ("op", "{path} describes, {name, input?} runs a snippet, and {code, input?} runs code."),
    ("snippet_list", "Your saved snippets."),
    ("snippet_save", "{name, code}: saves a function as a snippet, or replaces it."),
    ("snippet_run", "{name, input?}: runs a snippet."),
    ("snippet_delete", "{name}: deletes a snippet."),
];

#[rustfmt::skip]
const HELPERS: [(&str, &str); 7] = [
    ("callTool", "(name, parameters): any tool or action. A failure throws an error with its code and hint."),
    ("codemode.search", "(words): finds services, routes, tools, actions and helpers."),
    ("codemode.describe", "(path): one of those, and for a tool its types."),
    ("codemode.snippets", "(): your saved snippets."),
    ("codemode.run", "(name, input): runs a snippet."),
    ("writeArtifact", "(name, content): adds a named text to the reply's artifacts."),
    ("console.log", "(...values): adds a line to the reply's logs, as do info, warn and error."),
];

#[derive(Serialize)]
struct Topic {
    kind: &'static str,
    path: String,
    description: String,
    /// More words that it is found by.
    #[serde(skip)]
    also: String,
}

impl Topic {
    fn new(kind: &'static str, path: impl Into<String>, description: impl Into<String>) -> Self {
        Self { kind, path: path.into(), description: description.into(), also: String::new() }
    }

    fn score(&self, words: &[String]) -> usize {
        let (path, prose) = (
            self.path.to_lowercase(),
            format!("{} {}", self.description, self.also).to_lowercase(),
        );
        let score = |word: &String| {
            3 * usize::from(path.contains(word)) + usize::from(prose.contains(word))
        };
        words.iter().map(score).sum()
    }
}

impl Pipeline {
    pub(super) fn look_up(&self, question: Question) -> Result<Value> {
        match question {
            Question::Help {} => {
                let table = |all: &[(&str, &str)]| all.iter().copied().collect::<Value>();
                Ok(json!({
                    "services": self.services().map(|it| it.key()).collect::<Value>(),
                    "each_service": table(&VERBS),
                    "tools": "tools.<service>.<tool>(parameters) for every tool, which codemode.search finds.",
                    "actions": table(&ACTIONS),
                    "helpers": table(&HELPERS),
                }))
            }
            Question::Search { query } => {
                let words =
                    query.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 1);
                let words: Vec<_> = words.take(20).map(str::to_lowercase).collect();
                let mut found: Vec<_> =
                    self.topics().into_iter().map(|it| (it.score(&words), it)).collect();
                found.retain(|(score, _)| *score > 0 || words.is_empty());
                found.sort_by_key(|(score, topic)| (Reverse(*score), topic.kind == "route"));
                Ok(found.iter().take(MOST_FOUND).map(|(_, topic)| json!(topic)).collect())
            }
            Question::Describe { path } => self.describe(&path),
        }
    }

    fn describe(&self, path: &str) -> Result<Value> {
        let (topics, wanted) = (self.topics(), path.replace("overseerr", "seerr"));
        let is_it = |topic: &&Topic| {
            ["", "api.", "tools.", "actions."]
                .iter()
                .any(|start| topic.path == format!("{start}{wanted}"))
        };
        let topic = topics.iter().find(is_it).ok_or_else(|| {
            let guess = suggest::nearest(path, topics.iter().map(|topic| topic.path.as_str()));
            let hint = guess.map_or("codemode.search finds the names.".into(), |path| {
                format!("Did you mean \"{path}\"?")
            });
            ToolError::new(Code::NotFound, format!("There is no {}.", text::quoted(path)), hint)
        })?;
        let mut described = json!(topic);
        if let (Some(name), Value::Object(fields)) =
            (topic.path.strip_prefix("tools."), &mut described)
        {
            let tool = &self.find(name)?.tool;
            fields.insert("tier".into(), tool.tier.name().into());
            fields.insert("input_schema".into(), self.input_schema(tool));
            fields.insert("signature".into(), signature(self, tool).into());
        }
        Ok(described)
    }

    fn topics(&self) -> Vec<Topic> {
        let mut topics = Vec::new();
        for service in self.services() {
            let key = service.key();
            topics.push(Topic::new(
                "service",
                format!("api.{key}"),
                format!("{service}. {key}(path) is {key}.get(path)."),
            ));
            topics.extend(
                VERBS.map(|(verb, what)| Topic::new("service", format!("api.{key}.{verb}"), what)),
            );
            topics.extend(routes(service).map(|(route, parameters)| {
                Topic::new("route", format!("{key} {route}"), parameters)
            }));
        }
        for tool in self.allowed() {
            topics.push(Topic {
                also: tool.also.clone(),
                ..Topic::new("tool", format!("tools.{}", tool.name), &tool.description)
            });
        }
        topics.extend(
            ACTIONS.map(|(name, what)| Topic::new("action", format!("actions.{name}"), what)),
        );
        topics.extend(HELPERS.map(|(name, what)| Topic::new("helper", name, what)));
        topics
    }
}
