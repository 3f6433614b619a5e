//! The product's I/O-free modules, mounted at the paths by which they name one another.
//!
//! What they need of the rest is stood in for here, so that no HTTP client has to be built.

#![allow(dead_code, unused_imports)]

extern crate self as arrstack;

#[path = "../../src/pipeline/arguments.rs"]
pub mod arguments;
#[path = "../../src/caller.rs"]
mod caller;
#[path = "../../src/config/mod.rs"]
pub mod config;
#[path = "../../src/error.rs"]
pub mod error;
#[path = "../../src/media/fold.rs"]
pub mod fold;
#[path = "../../src/graphql/mod.rs"]
pub mod graphql;
#[path = "../../src/media/mod.rs"]
pub mod media;
#[path = "../../src/redact/mod.rs"]
pub mod redact;
#[path = "../../src/service.rs"]
pub mod service;
#[path = "../../src/spelling.rs"]
mod spelling;
#[path = "../../src/suggest.rs"]
mod suggest;
#[path = "../../src/text.rs"]
pub mod text;
pub mod tools;
#[path = "../../src/toolsets.rs"]
mod toolsets;
pub mod transport;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tier {
    Read,
    Write,
    Destructive,
}
