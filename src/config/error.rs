//! Errors that say where a setting is and how to fix it, and never what it holds.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::suggest::nearest;

pub(super) type Result<T> = std::result::Result<T, ConfigError>;

/// Why the configuration cannot be used: the place, the cause and the fix.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(pub(super) String);

/// A line of a file.
#[derive(Clone)]
pub(super) struct Place {
    pub file: Arc<Path>,
    pub line: usize,
}

impl Place {
    pub fn error(&self, problem: impl fmt::Display) -> ConfigError {
        ConfigError(format!("{}, line {}: {problem}", self.file.display(), self.line))
    }
}

/// Where a setting was made.
#[derive(Clone)]
pub(super) struct Origin {
    /// A flag, a variable or a dotted key.
    pub setting: String,
    pub place: Option<Place>,
}

impl Origin {
    pub fn named(setting: impl Into<String>) -> Self {
        Self { setting: setting.into(), place: None }
    }

    /// `problem` continues a sentence that starts with the setting's name.
    pub fn error(&self, problem: impl fmt::Display) -> ConfigError {
        let sentence = format!("{} {problem}", self.setting);
        match &self.place {
            Some(place) => place.error(sentence),
            None => ConfigError(sentence),
        }
    }

    pub fn warning(&self, problem: impl fmt::Display) -> String {
        self.error(problem).0
    }
}

/// `name` if it is made of words, since a misplaced secret can turn up where a name belongs.
pub(super) fn shown(name: &str) -> &str {
    let is_word = |word: &str| {
        word.len() <= 24
            && word.chars().all(char::is_alphanumeric)
            && word.chars().filter(char::is_ascii_digit).count() <= 3
    };
    let is_name = name.len() <= 64 && name.split(['_', '-', '.', ' ']).all(is_word);
    if is_name { name } else { "(not shown)" }
}

/// The fix for a name that is none of `choices`.
pub(super) fn advice(given: &str, choices: &[&str]) -> String {
    match nearest(given, choices.iter().copied()) {
        Some(choice) => format!("Did you mean `{choice}`?"),
        None => format!("Use one of: {}.", choices.join(", ")),
    }
}
