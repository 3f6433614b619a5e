//! Quality profiles and custom formats, which the library apps have alike.

mod apply;
pub mod cutoff;
mod formats;
mod preview;
mod profile;
mod profiles;
mod setting;
mod wish;

use super::kit::prelude::*;

pub fn tools<L: cutoff::Upgradable>() -> Vec<Tool> {
    let tools = gather([
        profiles::tools(L::SERVICE),
        formats::tools(L::SERVICE),
        cutoff::tools::<L>(),
        preview::tools::<L>(),
        apply::tools(L::SERVICE),
    ]);
    under(Topic::Quality, tools)
}
