//! Bazarr: subtitles for what Sonarr and Radarr have on disk. It goes by their ids.

mod delete;
mod episodes;
mod language;
mod search;
mod subtitle;
mod system;
mod titles;
mod video;
mod wanted;

pub use self::system::issues;
use super::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    under(
        Topic::Subtitles,
        gather([
            system::tools(),
            wanted::tools(),
            titles::tools(),
            episodes::tools(),
            language::tools(),
            search::tools(),
            delete::tools(),
        ]),
    )
}
