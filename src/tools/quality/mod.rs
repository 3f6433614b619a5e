//! Quality profiles and custom formats, which the library apps have alike.

mod apply;
mod cutoff;
mod formats;
mod preview;
mod profile;
mod profiles;
mod setting;
mod wish;

use super::kit::prelude::*;
use super::servarr::wanted::Wanting;

pub fn tools<L: Wanting>() -> Vec<Tool> {
    let tools = gather([
        profiles::tools(L::SERVICE),
        formats::tools(L::SERVICE),
        cutoff::tools::<L>(),
        preview::tools::<L>(),
        apply::tools(L::SERVICE),
    ]);
    under(Topic::Quality, tools)
}
