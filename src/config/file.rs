//! Finds and parses the configuration file.

use std::path::{Path, PathBuf};

use super::environment::Environment;
use super::error::{ConfigError, Place, Result};
use super::section::Section;
use super::yaml::{self, Node};
use super::{Flags, text};

/// Ours, then that of the server whose files we also read.
const PROGRAMS: [&str; 2] = ["arrstack", "arr-stack-mcp"];

const KEYS: &[&str] = &[
    "log_level",
    "timezone",
    "issue_tracker_url",
    "transport",
    "server",
    "callers",
    "oauth",
    "gateway",
    "policy",
    "permissions",
    "approvals",
    "limits",
    "services",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    /// The user named the file, or keeps it in their configuration folder.
    Chosen,
    /// The file happened to be in the working folder, so anybody may have written it.
    Found,
}

/// Where there is no file, this stands for an empty one.
pub(super) struct File {
    pub path: Option<PathBuf>,
    pub trust: Trust,
    root: Node,
}

impl File {
    pub fn open(flags: &Flags, environment: &Environment, is_demo: bool) -> Result<Self> {
        let Some((path, trust)) = locate(flags, environment, is_demo) else {
            return Ok(Self { path: None, trust: Trust::Chosen, root: Node::Null });
        };
        let text = text::read(&path).map_err(|cause| {
            let path = path.display();
            ConfigError(format!("{path} cannot be read: {cause}. Name a YAML file with --config."))
        })?;
        let root = yaml::parse(&text, &path.as_path().into())?;
        Ok(Self { path: Some(path), trust, root })
    }

    pub fn root<'a>(&'a self, environment: &'a Environment) -> Result<Section<'a>> {
        let start = self.path.as_deref().map(|path| Place { file: path.into(), line: 1 });
        Section::root(&self.root, start, environment)?.allowing(KEYS)
    }

    /// Whether the file was written for a server with camelCase keys, whose defaults are stricter.
    pub fn is_camel_case(&self) -> bool {
        has_camel_case_key(&self.root)
    }
}

pub(super) fn locate(
    flags: &Flags,
    environment: &Environment,
    is_demo: bool,
) -> Option<(PathBuf, Trust)> {
    let chosen = |path| (path, Trust::Chosen);
    let named = environment.path(flags.config.as_deref(), "ARRSTACK_CONFIG");
    if named.is_some() || is_demo {
        return named.map(chosen);
    }
    let folders = &environment.folders;
    let in_working_folder = || {
        let paths = PROGRAMS.map(|program| folders.working.join(format!("{program}.yaml")));
        paths.into_iter().find(|path| path.is_file()).map(|path| (path, Trust::Found))
    };
    let in_folder = |folder: &Path| {
        let paths = PROGRAMS.map(|program| folder.join(program).join("config.yaml"));
        paths.into_iter().find(|path| path.is_file()).map(chosen)
    };
    environment
        .path(None, "ARR_MCP_CONFIG")
        .map(chosen)
        .or_else(in_working_folder)
        .or_else(|| in_folder(folders.config.as_deref()?))
}

fn has_camel_case_key(node: &Node) -> bool {
    match node {
        Node::Null | Node::Text(_) => false,
        Node::List(items) => items.iter().any(|(_, item)| has_camel_case_key(item)),
        Node::Map(entries) => entries.iter().any(|entry| match &*entry.key {
            "server" => true,
            "headers" => false,
            key => {
                (key.starts_with(char::is_lowercase) && key.contains(char::is_uppercase))
                    || has_camel_case_key(&entry.node)
            }
        }),
    }
}
