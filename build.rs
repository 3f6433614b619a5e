//! Compiles the documents in `openapi/` into typed clients. The passes are in `build/`.

#[path = "build/mod.rs"]
mod generator;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use generator::schema::operations;
use generator::{Sources, render};
use serde_json::Value;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=openapi");
    println!("cargo::rerun-if-changed=build");
    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);

    link_for_a_small_start()?;

    let sources = Sources::read(Path::new("openapi"))?;
    for client in sources.clients()? {
        // Left out rather than refused, so that the compiler points at each line that used it.
        for missing in &client.missing {
            println!("cargo::warning=openapi/{}.toml: {missing}", client.name);
        }
        let code = render(&client).with_context(|| format!("generating {}", client.name))?;
        fs::write(out.join(format!("{}.rs", client.name)), code)?;
    }

    let mut routes = String::new();
    for service in sources.services() {
        let document = sources.corrected(service)?;
        routes += &list_routes(service, &document);
        // The tests hold every request and every reply of the demo against it.
        fs::write(out.join(format!("{service}.json")), document.to_string())?;
    }
    Ok(fs::write(out.join("routes.tsv"), routes)?)
}

/// For a script's `codemode.search`: the service, a route and its parameters on each line.
fn list_routes(service: &str, document: &Value) -> String {
    let line = |route: &str, parameters: &Value| {
        let parameters = parameters.as_array().into_iter().flatten();
        let names = parameters.filter_map(|it| it.as_str().or(it["name"].as_str()));
        format!("{service}\t{route}\t{}\n", names.collect::<Vec<_>>().join(", "))
    };
    let used = operations(document).map(|(route, it)| line(&route.to_string(), &it["parameters"]));
    let others = document["x-other-routes"].as_object().into_iter().flatten();
    used.chain(others.map(|(route, parameters)| line(route, parameters))).collect()
}

/// `scripts/order_startup.py` says why. Some linkers read no scripts, so a chosen one gets none.
fn link_for_a_small_start() -> Result<()> {
    let variable = |name| env::var(name).unwrap_or_default();
    let has_own_linker = env::var_os("RUSTC_LINKER").is_some()
        || variable("CARGO_ENCODED_RUSTFLAGS").contains("link");
    let target = variable("TARGET");
    if variable("PROFILE") != "release" || target != "x86_64-unknown-linux-gnu" || has_own_linker {
        return Ok(());
    }
    let script = env::current_dir()?.join("build/startup.ld");
    println!("cargo::rustc-link-arg-bins=-T{}", script.display());
    // Older loaders cannot read the packed form, which saves reading 0.6 MB at each start.
    if variable("HOST") == target && glibc_minor_version() >= Some(36) {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
    }
    Ok(())
}

fn glibc_minor_version() -> Option<u32> {
    let answer = Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?.stdout;
    str::from_utf8(&answer).ok()?.trim().strip_prefix("glibc 2.")?.parse().ok()
}
