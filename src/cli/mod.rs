//! The command line.

mod call;
mod client_config;
mod demo;
mod doctor;
mod health_check;
mod init;
mod list_tools;
mod proposals;
mod script;
mod serve;
mod setup;
mod show;
mod tool;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::show::print;
use crate::config::Flags;
use crate::pipeline::RUN_SCRIPT;

/// An MCP server and CLI for Sonarr, Radarr, Lidarr, Chaptarr, Prowlarr, Bazarr, Seerr,
/// qBittorrent, SABnzbd, Jellyfin, Plex, Tautulli and Unraid.
#[derive(Parser)]
#[command(version, after_help = "Try it with no stack: arrstack --demo stack health")]
struct Cli {
    /// The same as the doctor command
    #[arg(long)]
    check: bool,
    /// Print JSON instead of a table
    #[arg(long, global = true)]
    json: bool,
    #[command(flatten, next_help_heading = "Settings")]
    flags: Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Run the MCP server
    #[command(alias = "mcp")]
    Serve,
    /// Write a starter configuration file
    Init(init::Arguments),
    /// Check each instance, and say how to fix one that fails
    Doctor,
    /// Print the settings that connect an MCP client
    ClientConfig { client: client_config::Client },
    /// List every tool
    Tools,
    /// Call a tool by name, and print its answer as JSON
    Call(call::Arguments),
    /// Run a script, and print its answer as JSON
    Run(script::Arguments),
    /// The same as call stack.run_script
    Yarr(call::Given),
    /// List, show, approve or deny the changes that wait for the owner
    #[command(subcommand)]
    Proposals(proposals::Command),
    /// Run the simulated stack by itself, and print the variables that point at it
    Demo(crate::demo::Options),
    /// Exit 0 if an arrstack answers over HTTP at --addr, for a container's health check
    HealthCheck,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the version
    Version,
}

/// Wrong usage or configuration, which ends the program with status 2.
struct Misuse(String);

impl<E: Display> From<E> for Misuse {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

/// Whether the call or check succeeded.
type Outcome = Result<bool, Misuse>;

pub fn main() -> ExitCode {
    match run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(Misuse(message)) => {
            let _ = writeln!(io::stderr(), "arrstack: {message}");
            ExitCode::from(2)
        }
    }
}

fn interface() -> clap::Command {
    Command::augment_subcommands(Cli::command()).subcommands(tool::groups())
}

fn run() -> Outcome {
    let matches = interface().get_matches();
    let Cli { check, json, flags } = Cli::from_arg_matches(&matches)?;
    let command = match matches.subcommand() {
        Some(_) if check => return Err(Misuse("--check takes no command.".into())),
        Some((name, _)) if Command::has_subcommand(name) => Command::from_arg_matches(&matches)?,
        Some((group, matches)) => return tool::run(&flags, group, matches, json),
        None if check => Command::Doctor,
        None if flags.transport.is_some() => Command::Serve,
        None => {
            return Err(Misuse(format!("a command is needed.\n\n{}", interface().render_help())));
        }
    };
    match command {
        Command::Serve => serve::run(&flags),
        Command::Init(arguments) => init::run(&flags, &arguments),
        Command::Doctor => doctor::run(&flags, json),
        Command::ClientConfig { client } => client_config::run(&flags, client),
        Command::Tools => list_tools::run(json),
        Command::Call(call::Arguments { name, given }) => call::run(&flags, name, given),
        Command::Run(arguments) => script::run(&flags, arguments),
        Command::Yarr(given) => call::run(&flags, RUN_SCRIPT.into(), given),
        Command::Proposals(command) => proposals::run(&flags, command, json),
        Command::Demo(options) => demo::run(&options),
        Command::HealthCheck => health_check::run(&flags),
        Command::Completions { shell } => completions(shell),
        Command::Version => print(interface().render_version().trim_end()),
    }
}

fn completions(shell: clap_complete::Shell) -> Outcome {
    // Through a buffer, since the generator panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut interface(), "arrstack", &mut script);
    print(String::from_utf8_lossy(&script).trim_end())
}
