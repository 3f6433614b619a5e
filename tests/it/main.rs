//! The real binary, driven as users drive it, against `arrstack demo` and small local servers.

// clippy.toml exempts only `#[test]` functions, and the helpers here are test code too.
#![allow(clippy::expect_used, clippy::indexing_slicing, clippy::panic, clippy::unwrap_used)]

mod activity;
mod adding;
mod albums;
mod approving;
mod arguments;
mod backlog;
mod bazarr;
mod callers;
mod catalogue;
mod chaptarr;
mod client_config;
mod command_line;
mod commands;
mod configuration;
mod confirming;
mod diagnose;
mod discovery;
mod doctor;
mod download_clients;
mod editing;
mod faults;
mod files;
mod finding;
mod http;
mod init;
mod instances;
mod jellyfin;
mod layers;
mod limits;
mod load;
mod loops;
mod monitoring;
mod page;
mod plex;
mod problems;
mod profiles;
mod prompting;
mod protocol;
mod reading;
mod reclaiming;
mod reference;
mod releases;
mod removing;
mod repairing;
mod replacing;
mod scopes;
mod scripts;
mod searching;
mod seerr;
mod seerr_in_stack;
mod setup;
mod signing_in;
#[cfg(unix)]
mod stored_data;
mod support;
mod tautulli;
mod terminal;
mod tool_names;
mod transport;
mod triage;
mod undoing;
mod unraid;
mod webhook;
