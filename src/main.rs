//! An MCP server and CLI for the self-hosted media stack. `docs/architecture.md` is the map.

mod allocator;
mod auth;
mod caller;
mod cli;
mod config;
mod demo;
mod digest;
mod error;
mod graphql;
mod lock;
mod logging;
mod mcp;
mod media;
mod pipeline;
mod redact;
mod sandbox;
mod service;
mod spelling;
mod state;
mod suggest;
mod text;
mod tools;
mod toolsets;
mod transport;
mod web;

fn main() -> std::process::ExitCode {
    match std::env::args_os().nth(1) {
        Some(command) if command == sandbox::ENGINE_COMMAND => sandbox::engine::main(),
        _ => {
            allocator::return_large_blocks();
            cli::main()
        }
    }
}
