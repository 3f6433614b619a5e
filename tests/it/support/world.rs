//! A demo stack, and a home folder and variables for the arrstack processes that use it.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use tempfile::TempDir;

use super::{Client, Demo, Process, Value};

pub struct World {
    pub demo: Demo,
    pub variables: BTreeMap<String, String>,
    home: TempDir,
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"))
    }
}

impl World {
    /// A newcomer's: the demo runs, and nothing points at it.
    pub fn unconfigured() -> Self {
        let mut world = Self::new();
        world.variables.retain(|name, _| name == "HOME");
        world
    }

    pub fn new() -> Self {
        Self::with_demo(&[])
    }

    pub fn with_demo(options: &[&str]) -> Self {
        let demo = Demo::start(options);
        let mut world =
            Self { variables: demo.variables.clone(), demo, home: TempDir::new().unwrap() };
        let home = world.home.path().display().to_string();
        // The loudest level, since every log is searched for secrets.
        world.set("HOME", &home).set("ARRSTACK_LOG_LEVEL", "trace").set("ARRSTACK_TIMEZONE", "UTC");
        world.set("UNRAID_ALLOW_RAW_MUTATIONS", "true");
        world
    }

    pub fn configured(yaml: &str) -> Self {
        let mut world = Self::new();
        world.configure(yaml);
        world
    }

    pub fn set(&mut self, variable: &str, value: &str) -> &mut Self {
        self.variables.insert(variable.to_owned(), value.to_owned());
        self
    }

    pub fn configure(&mut self, yaml: &str) -> &mut Self {
        let path = self.write("config.yaml", yaml);
        self.set("ARRSTACK_CONFIG", &path)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), content).unwrap();
        self.path(name).display().to_string()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_arrstack"));
        command.args(arguments).env_clear().envs(&self.variables).current_dir(self.home.path());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        for secret in self.secrets() {
            assert!(
                !stdout.contains(&secret) && !stderr.contains(&secret),
                "{secret} got out: {stdout}{stderr}"
            );
        }
        Run { code: status.code().unwrap(), stdout, stderr }
    }

    /// One call in a process of its own.
    pub fn call(&self, tool: &str, arguments: &Value, flags: &[&str]) -> Value {
        let run = self.run(&[&["call", tool, &arguments.to_string()], flags].concat());
        let envelope = run.json();
        assert_eq!(run.code, if envelope["ok"] == true { 0 } else { 1 });
        envelope
    }

    pub fn spawn(&self, arguments: &[&str]) -> Process {
        Process::spawn(self.command(arguments), self.secrets())
    }

    fn secrets(&self) -> Vec<String> {
        let is_secret = |name: &str| {
            ["_KEY", "_TOKEN", "_SECRET", "_PASSWORD"].iter().any(|end| name.ends_with(end))
        };
        self.variables
            .iter()
            .filter(|(name, _)| is_secret(name))
            .map(|(_, value)| value.clone())
            .collect()
    }

    pub fn stdio(&self, flags: &[&str]) -> Client {
        Client::over_stdio(self.spawn(&[&["serve"], flags].concat()), "2025-11-25")
    }

    /// The server, listening on a port of its own.
    pub fn listen(&self, flags: &[&str]) -> Process {
        self.spawn(
            &[&["serve", "--transport", "streamable-http", "--addr", "127.0.0.1:0"], flags]
                .concat(),
        )
    }

    pub fn http(&self, revision: &'static str) -> Client {
        Client::over_http(
            self.listen(&[]),
            revision,
            self.variables.get("ARR_STACK_MCP_BEARER_TOKEN").cloned(),
        )
    }
}
