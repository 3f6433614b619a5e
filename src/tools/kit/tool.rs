//! A tool's declaration: made by a constructor in `declare`, and refined by the methods here.

use arrstack::Tier;
use serde_json::Value;

use super::schema::Schema;
use super::{Body, Instance};
use crate::caller::Scope;
use crate::error::Result;
use crate::toolsets::Topic;

pub struct Tool {
    /// `<service>.<verb_object>`
    pub name: String,
    pub title: String,
    pub description: String,
    /// Other words that people use for it, for `stack.find_tools`.
    pub also: String,
    pub topic: Topic,
    /// Decides where it is listed.
    pub tier: Tier,
    /// The highest tier that one of its plans can have.
    pub highest_tier: Tier,
    pub handling: Handling,
    /// Whether a second identical call changes nothing more.
    pub idempotent: bool,
    /// Whether it reaches past the user's own stack, to indexers or metadata services.
    pub open_world: bool,
    pub arguments: fn() -> Schema,
    pub result: fn() -> Schema,
    pub body: Body,
}

/// Where the pipeline treats a tool unlike others of its tier. Most tools set none of these.
#[derive(Default)]
pub struct Handling {
    /// The lowest scope that may call it, where its tier does not say.
    pub needs: Option<Scope>,
    /// The verb of the tool that applies the `reference` in its result.
    pub previews: Option<&'static str>,
    /// For a write that checks its own effect: what its result says of that, if it can tell.
    pub proof: Option<fn(&Value) -> Option<bool>>,
    /// What an instance must have turned on, or the refusal that says how.
    pub opt_in: Option<fn(&Instance) -> Result<()>>,
    /// Its plans give the arguments in their own way, so the pipeline does not add them.
    pub shows_own_arguments: bool,
    /// Fields of its result that have limits of their own, and keep their nulls, lines and names.
    pub verbatim: &'static [&'static str],
    /// It has the name of a write tool, and not its schemas.
    pub is_demoted: bool,
}

impl Tool {
    /// Say when to use the tool, and which look-alike to use otherwise.
    pub fn describe(self, description: impl Into<String>) -> Self {
        Self { description: description.into(), ..self }
    }

    /// The description's opening, for a list of commands.
    pub fn gist(&self) -> &str {
        self.description
            .split_once(". ")
            .map_or(self.description.trim_end_matches('.'), |(opening, _)| opening)
    }

    pub fn destructive(self) -> Self {
        Self { tier: Tier::Destructive, ..self.sometimes_destructive() }
    }

    /// For a write tool some of whose plans are destructive.
    pub fn sometimes_destructive(self) -> Self {
        Self { highest_tier: Tier::Destructive, ..self }
    }

    pub fn needs(mut self, scope: Scope) -> Self {
        self.handling.needs = Some(scope);
        self
    }

    /// The lowest scope that may call it, and have a plan of `tier` applied.
    pub fn scope_for(&self, tier: Tier) -> Scope {
        match self.handling.needs {
            Some(scope) if !self.body.has_plan() => scope,
            needs => Scope::for_tier(tier).max(needs.unwrap_or(Scope::Read)),
        }
    }

    /// For a caller who can only propose, the call of `verb` is parked at once.
    pub fn previews(mut self, verb: &'static str) -> Self {
        self.handling.previews = Some(verb);
        self
    }

    /// Moves a `stack.*` tool to another group.
    pub fn in_group(self, group: &str) -> Self {
        let mut letters = group.chars();
        let heading: String =
            letters.next().map(|it| it.to_ascii_uppercase()).into_iter().chain(letters).collect();
        Self {
            name: self.name.replacen("stack", group, 1),
            title: self.title.replacen("Stack", &heading, 1),
            ..self
        }
    }

    pub fn only_where(mut self, is_turned_on: fn(&Instance) -> Result<()>) -> Self {
        self.handling.opt_in = Some(is_turned_on);
        self
    }

    pub fn showing_own_arguments(mut self) -> Self {
        self.handling.shows_own_arguments = true;
        self
    }

    pub fn verbatim(mut self, fields: &'static [&'static str]) -> Self {
        self.handling.verbatim = fields;
        self
    }

    /// The same tool as a read, for a caller who can change nothing.
    pub fn demoted(self) -> Self {
        let handling = Handling { needs: None, is_demoted: true, ..self.handling };
        Self { tier: Tier::Read, highest_tier: Tier::Read, handling, ..self }
    }

    pub fn topic(self, topic: Topic) -> Self {
        Self { topic, ..self }
    }

    pub fn also(self, everyday_words: impl Into<String>) -> Self {
        Self { also: everyday_words.into(), ..self }
    }

    pub fn proved_by(mut self, proof: fn(&Value) -> Option<bool>) -> Self {
        self.handling.proof = Some(proof);
        self
    }

    pub fn not_idempotent(self) -> Self {
        Self { idempotent: false, ..self }
    }

    pub fn open_world(self) -> Self {
        Self { open_world: true, ..self }
    }
}

/// The tools of several files, in the order in which they are listed.
pub fn gather(lists: impl IntoIterator<Item = Vec<Tool>>) -> Vec<Tool> {
    lists.into_iter().flatten().collect()
}

pub fn under(topic: Topic, tools: Vec<Tool>) -> Vec<Tool> {
    tools.into_iter().map(|tool| tool.topic(topic)).collect()
}
