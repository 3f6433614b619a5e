//! Unraid's numbers and states as results give them, and finding a thing by its name.

use serde::Deserializer;
use serde_json::Value;

use crate::tools::kit::prelude::*;

/// It writes a large number as a number or as text.
fn number<'de, D: Deserializer<'de>>(from: D, unit: f64) -> Result<Option<u64>, D::Error> {
    let value = Value::deserialize(from)?;
    let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
    Ok(number.map(|number| (number * unit).round() as u64))
}

pub fn whole<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    number(from, 1.0)
}

/// The API converts the sizes of file systems and shares to units of 1,000 bytes.
pub fn kilobytes<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    number(from, 1000.0)
}

/// It leaves a slot's own size in units of 1,024, though its schema says KB of both.
pub fn kibibytes<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    number(from, 1024.0)
}

pub fn percentage<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    Ok(Option::deserialize(from)?.map(percent))
}

pub fn lower_case<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<String>::deserialize(from)?.map(|state| state.to_ascii_lowercase()))
}

#[derive(Deserialize, JsonSchema)]
pub struct ByName {
    /// Only those with this in their name
    name_contains: Option<String>,
    #[serde(flatten)]
    pub page: Page,
}

#[derive(Deserialize, JsonSchema)]
pub struct ByNameAndState<S> {
    /// Only those in this state
    pub state: Option<S>,
    #[serde(flatten)]
    pub by_name: ByName,
}

impl ByName {
    pub fn keeps(&self, name: &str) -> bool {
        contains(name, self.name_contains.as_deref())
    }

    pub fn list<T>(&self, mut all: Rows<T>, name: impl Fn(&T) -> &str) -> List<T> {
        all.rows.retain(|row| self.keeps(name(row)));
        self.page.of(all)
    }
}

/// Whatever the case. With no `part`, true.
pub fn contains(text: &str, part: Option<&str>) -> bool {
    part.is_none_or(|part| text.to_lowercase().contains(&part.to_lowercase()))
}

/// Unraid puts its own id and a colon before every other.
pub fn bare_id(id: &str) -> &str {
    id.rsplit(':').next().unwrap_or(id)
}

/// The one that `given` names, by its name or its id. Part of a name is not enough to stop something.
pub fn the_one<T>(
    all: Vec<T>,
    argument: &str,
    given: &str,
    name_and_id: fn(&T) -> (&str, &str),
) -> Result<T> {
    let names: Vec<_> = all.iter().map(|it| name_and_id(it).0.to_owned()).collect();
    let given = given.trim().trim_start_matches('/');
    let has_exact = names.iter().any(|name| name == given);
    let is_meant = |it: &T| match name_and_id(it) {
        (name, _) if has_exact => name == given,
        (name, id) => name.eq_ignore_ascii_case(given) || bare_id(id) == bare_id(given),
    };
    let (code, problem) = match <[T; 1]>::try_from(Vec::from_iter(all.into_iter().filter(is_meant)))
    {
        Ok([only]) => return Ok(only),
        Err(several) if several.len() > 1 => (Code::Ambiguous, "More than one is called"),
        Err(_) => (Code::NotFound, "None is called"),
    };
    let error = ToolError::new(
        code,
        format!("{problem} {}.", text::quoted(given)),
        "Choose one of the candidates.",
    );
    Err(error.about(argument).choose_from(names))
}
