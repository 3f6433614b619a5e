//! One setting's text, from a flag, a variable or a file, and the types it can be read as.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use super::error::{ConfigError, Origin, Result};
use super::text;

/// Any value may be a secret, so this type has no `Debug` and its errors never quote it.
#[derive(Clone)]
pub(super) struct Value {
    pub text: String,
    pub origin: Origin,
    /// Whether some of the text came from a variable.
    pub uses_environment: bool,
}

impl Value {
    pub fn new(text: &str, origin: Origin) -> Self {
        Self { text: unwrapped(text).to_owned(), origin, uses_environment: false }
    }

    pub fn from_flag(flag: &str, text: Option<&str>) -> Option<Self> {
        text.map(|text| Self::new(text, Origin::named(flag)))
    }

    pub fn error(&self, problem: impl std::fmt::Display) -> ConfigError {
        self.origin.error(problem)
    }

    pub fn non_empty(self) -> Option<Self> {
        (!self.text.is_empty()).then_some(self)
    }

    pub fn boolean(&self) -> Result<bool> {
        match self.text.to_ascii_lowercase().as_str() {
            "true" | "1" | "yes" | "on" => Ok(true),
            "false" | "0" | "no" | "off" => Ok(false),
            _ => Err(self.error("must be true or false (or 1/0, yes/no, on/off).")),
        }
    }

    pub fn count<T: FromStr>(&self) -> Result<T> {
        self.text.parse().map_err(|_| self.error("must be a whole number, such as 25."))
    }

    pub fn number(&self, unit: &str, range: RangeInclusive<f64>) -> Result<f64> {
        self.text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
            let (least, most) = range.into_inner();
            self.error(format!("must be a plain number of {unit} from {least} to {most}."))
        })
    }

    /// A time above zero.
    pub fn seconds(&self) -> Result<Duration> {
        self.seconds_from(0.001)
    }

    pub fn seconds_from(&self, least: f64) -> Result<Duration> {
        // Bounded, so that adding it to a clock cannot overflow.
        const YEAR: f64 = 365.0 * 24.0 * 3600.0;
        self.number("seconds", least..=YEAR).map(Duration::from_secs_f64)
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let chosen = choices.iter().find(|(name, _)| same_name(name, &self.text));
        chosen.map(|(_, choice)| *choice).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            self.error(format!("must be one of: {}.", names.join(", ")))
        })
    }

    /// The entries of a list that is separated by commas or spaces.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split([',', ' ']).map(unwrapped).filter(|word| !word.is_empty())
    }

    /// A path, which is relative to the file that gives it.
    pub fn web_url(&self) -> Result<url::Url> {
        let url =
            url::Url::parse(&self.text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.ok_or_else(|| self.error("must be a URL that starts with https:// or http://."))
    }

    pub fn path(&self) -> PathBuf {
        let folder = self.origin.place.as_ref().and_then(|place| place.file.parent());
        folder.unwrap_or(Path::new("")).join(expand_home(Path::new(&self.text)))
    }

    /// The secret in the file that this value names.
    pub fn secret_in_file(&self) -> Result<Self> {
        let text = text::read(&self.path()).map_err(|cause| {
            self.error(format!("names a file that cannot be read: {cause}. Check the path."))
        })?;
        let secret = Self { uses_environment: true, ..Self::new(&text, self.origin.clone()) };
        secret.non_empty().ok_or_else(|| self.error("names an empty file. Put the secret in it."))
    }
}

/// Reading a setting that may be absent.
pub(super) trait Optional {
    fn read<T>(self, read: impl FnOnce(&Value) -> Result<T>) -> Result<Option<T>>;
}

impl Optional for Option<Value> {
    fn read<T>(self, read: impl FnOnce(&Value) -> Result<T>) -> Result<Option<T>> {
        self.as_ref().map(read).transpose()
    }
}

/// Clients start us without a shell, so nothing else would expand `~`.
pub(super) fn expand_home(path: &Path) -> PathBuf {
    let below_home = path.strip_prefix("~").ok();
    below_home
        .and_then(|below| Some(etcetera::home_dir().ok()?.join(below)))
        .unwrap_or_else(|| path.to_owned())
}

/// What `api_key`, `apiKey` and `API-Key` have in common.
pub(super) fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !matches!(c, '_' | '-' | '.' | ' ')).map(|c| c.to_ascii_lowercase())
}

pub(super) fn same_name(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

/// Drops the spaces and quotes that pasting, and `docker run --env-file`, leave around a value.
fn unwrapped(text: &str) -> &str {
    let text = text.trim();
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')]
        .into_iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
        .filter(|inside| !inside.contains(['"', '\'']))
        .map_or(text, str::trim)
}
