//! A map in the configuration file. Values are expanded only when they are asked for, so an unset
//! variable in a disabled service does no harm.

use std::collections::HashMap;

use super::environment::Environment;
use super::error::{Origin, Place, Result, advice, shown};
use super::expand::expand;
use super::value::{Optional, Value, folded, same_name};
use super::yaml::{Entry, Node};

/// A node of the file that has not been read as anything yet.
pub(super) struct Field<'a> {
    pub origin: Origin,
    node: &'a Node,
    environment: &'a Environment,
}

impl<'a> Field<'a> {
    pub fn value(&self) -> Result<Value> {
        match self.node {
            Node::Null => Ok(Value::new("", self.origin.clone())),
            Node::Text(text) => expand(text, self.origin.clone(), self.environment),
            Node::List(_) | Node::Map(_) => Err(self.origin.error(
                "must be a single value. Check the indentation below it, or put it in quotes.",
            )),
        }
    }

    /// The items of a list. Anything else is a list of one.
    pub fn items(self) -> Vec<Self> {
        let Node::List(items) = self.node else { return vec![self] };
        let item = |(index, (place, node)): (usize, &'a (Place, Node))| {
            let setting = format!("{}[{index}]", self.origin.setting);
            Self { origin: Origin { setting, place: Some(place.clone()) }, node, ..self }
        };
        items.iter().enumerate().map(item).collect()
    }

    pub fn section(self) -> Result<Section<'a>> {
        let prefix = format!("{}.", self.origin.setting);
        Section::new(self, prefix)
    }
}

pub(super) struct Section<'a> {
    pub origin: Origin,
    /// What precedes a key in its setting's name.
    prefix: String,
    entries: &'a [Entry],
    environment: &'a Environment,
}

impl<'a> Section<'a> {
    pub fn root(
        node: &'a Node,
        start: Option<Place>,
        environment: &'a Environment,
    ) -> Result<Self> {
        let origin = Origin { setting: "the file".to_owned(), place: start };
        Self::new(Field { origin, node, environment }, String::new())
    }

    fn new(Field { origin, node, environment }: Field<'a>, prefix: String) -> Result<Self> {
        let entries = match node {
            Node::Null => [].as_slice(),
            Node::Map(entries) => entries,
            Node::Text(_) | Node::List(_) => {
                return Err(origin.error("must hold `key: value` lines, with a space after the :."));
            }
        };
        let section = Self { origin, prefix, entries, environment };
        let mut lines = HashMap::new();
        for entry in entries {
            if let Some(first) = lines.insert(String::from_iter(folded(&entry.key)), &entry.place) {
                let problem = format!("is already set on line {}. Keep one.", first.line);
                return Err(section.field_of(entry).origin.error(problem));
            }
        }
        Ok(section)
    }

    /// Refuses any other key, except those that start with `x-`, where people keep anchors.
    pub fn allowing(self, keys: &[&str]) -> Result<Self> {
        let is_allowed =
            |key: &str| key.starts_with("x-") || keys.iter().any(|k| same_name(k, key));
        let Some((key, field)) = self.fields().find(|(key, _)| !is_allowed(key)) else {
            return Ok(self);
        };
        Err(field.origin.error(format!("is not a known key. {}", advice(key, keys))))
    }

    pub fn fields(&self) -> impl Iterator<Item = (&'a str, Field<'a>)> {
        self.entries.iter().map(|entry| (entry.key.trim(), self.field_of(entry)))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The map under `key`, which is empty if there is none.
    pub fn section(&self, key: &str) -> Result<Self> {
        let absent = || {
            let origin = Origin::named(format!("{}{key}", self.prefix));
            Field { origin, node: &Node::Null, environment: self.environment }
        };
        self.field(key).unwrap_or_else(absent).section()
    }

    /// The value of `key`, unless it is absent or empty.
    pub fn value(&self, key: &str) -> Result<Option<Value>> {
        Ok(self.written(key)?.and_then(Value::non_empty))
    }

    /// `stronger`, which is from a flag or a variable, or else the value of `key`.
    pub fn value_under(&self, stronger: Option<Value>, key: &str) -> Result<Option<Value>> {
        if stronger.is_some() { Ok(stronger) } else { self.value(key) }
    }

    /// Unlike other values, an empty switch is an error: it must not pass for "off".
    pub fn switch(&self, key: &str) -> Result<Option<bool>> {
        self.written(key)?.read(Value::boolean)
    }

    pub fn list(&self, key: &str) -> Result<Vec<Value>> {
        self.field(key).into_iter().flat_map(Field::items).map(|item| item.value()).collect()
    }

    fn written(&self, key: &str) -> Result<Option<Value>> {
        self.field(key).map(|field| field.value()).transpose()
    }

    pub fn field(&self, key: &str) -> Option<Field<'a>> {
        self.fields().find(|(written, _)| same_name(written, key)).map(|(_, field)| field)
    }

    fn field_of(&self, entry: &'a Entry) -> Field<'a> {
        let setting = format!("{}{}", self.prefix, shown(entry.key.trim()));
        let origin = Origin { setting, place: Some(entry.place.clone()) };
        Field { origin, node: &entry.node, environment: self.environment }
    }
}
