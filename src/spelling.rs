//! How tools' names are spelt for a caller. Calls accept the dotted and the underscore spelling alike.

use std::borrow::Cow;

use crate::service::Service;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spelling {
    /// `sonarr.series_search`
    Dotted,
    /// `sonarr_series_search`
    Underscore,
    /// `arrstack sonarr series-search`
    Command,
}

/// The setting that chooses an MCP client's spelling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolNames {
    #[default]
    Auto,
    Dotted,
    Underscore,
}

impl ToolNames {
    /// `client` is its `clientInfo.name`.
    pub fn for_client(self, client: &str) -> Spelling {
        // Claude Desktop and Cursor refuse a dot, and n8n's agent hands it on to model APIs that do.
        let fails_on_dots = || {
            client == "claude-ai"
                || client.to_lowercase().starts_with("cursor")
                || client.ends_with("mcpClientTool")
        };
        match self {
            Self::Underscore => Spelling::Underscore,
            Self::Auto if fails_on_dots() => Spelling::Underscore,
            Self::Auto | Self::Dotted => Spelling::Dotted,
        }
    }
}

impl Spelling {
    /// Respells each dotted name in our own `prose`.
    pub fn apply(self, prose: &str) -> Cow<'_, str> {
        if self == Self::Dotted {
            return prose.into();
        }
        prose.split_inclusive(' ').map(|word| self.word(word)).collect()
    }

    fn word(self, word: &str) -> String {
        let name = word.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let after = word.strip_prefix(name).unwrap_or_default();
        match name.split_once('.').filter(|(group, _)| {
            ["stack", "issue"].contains(group) || Service::from_key(group).is_some()
        }) {
            Some((group, verb)) if self == Self::Command => {
                format!("`arrstack {group} {}`{after}", verb.replace('_', "-"))
            }
            Some((group, verb)) => format!("{group}_{verb}{after}"),
            None => word.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tools_are_respelt() {
        let prose = "Set services.sonarr.url, restart sonarr. Then try sonarr.series_search; or stack.health.";
        assert_eq!(
            Spelling::Underscore.apply(prose),
            "Set services.sonarr.url, restart sonarr. Then try sonarr_series_search; or stack_health."
        );
        assert_eq!(
            Spelling::Command.apply("Use radarr.movie_lookup."),
            "Use `arrstack radarr movie-lookup`."
        );
    }
}
