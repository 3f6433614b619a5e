//! The apps' background commands: starting them, and following them.
//!
//! Most commands act on the whole library when their id is absent, so every id here is first
//! looked up, and an order for titles cannot be made without one.

pub mod allowed;
mod order;
pub mod status;
mod titles;

use arrstack::servarr::types::CommandRequest;

use self::allowed::Allowed;
pub use self::order::{Order, carry_out, request, search_for, start};
pub use self::status::Command;
pub use self::titles::{Ids, Titles, known_parts};
use super::kit::prelude::*;
use super::library::Library;
use crate::media::Title;

pub fn tools<L: Commands>() -> Vec<Tool> {
    let app = L::SERVICE.key();
    vec![
        Tool::write(L::SERVICE, "search_trigger", plan_search::<L>, order::apply)
            .open_world()
            .not_idempotent()
            .topic(Topic::Downloads)
            .also("automatic search find get download now again retry missing upgrade better copy")
            .describe(format!(
                "Search the indexers now for {} and download the best release. To choose one \
                 yourself use {app}.releases.",
                L::SEARCHES_FOR
            )),
        Tool::write(L::SERVICE, "refresh", plan_refresh::<L>, order::apply)
            .open_world()
            .also("update reload metadata info poster artwork outdated stale rescan")
            .describe(format!(
                "Fetch fresh metadata for titles in the library, and rescan their folders. To \
                 download what is missing use {app}.search_trigger."
            )),
        allowed::tool::<L>(),
        status::tool(L::SERVICE),
    ]
}

/// How one library app spells its commands.
pub trait Commands: Library {
    /// What `search_trigger` can be asked for, in words.
    const SEARCHES_FOR: &str;
    /// What `command_run` can do for one title.
    const FOR_ONE_TITLE: &[Allowed];

    /// The arguments of `search_trigger`.
    type Search: serde::de::DeserializeOwned + Serialize + JsonSchema + Send + 'static;

    /// The command, and what it searches for in words.
    fn search(
        instance: &Instance,
        search: Self::Search,
    ) -> impl Future<Output = Result<(CommandRequest, String)>> + Send;

    fn refresh(titles: &Titles) -> CommandRequest;

    /// The command `name`, held to one title.
    fn for_title(name: &str, id: i64, title: &Title) -> CommandRequest;
}

async fn plan_search<L: Commands>(
    instance: Arc<Instance>,
    search: L::Search,
) -> Result<Planned<Order, Command>> {
    let (request, subject) = L::search(&instance, search).await?;
    Ok(Order::plan(
        format!("Search the indexers for {subject}, and download the best acceptable release."),
        request,
    ))
}

async fn plan_refresh<L: Commands>(
    instance: Arc<Instance>,
    ids: Ids<L>,
) -> Result<Planned<Order, Command>> {
    let titles = ids.look_up(&instance).await?;
    let widens = (L::SERVICE == Service::Lidarr).then_some(" Lidarr may rescan every root folder, and follows MusicBrainz in merging or removing an artist.");
    let summary = format!(
        "Refresh the metadata of {titles}, and rescan the disk for its files.{}",
        widens.unwrap_or_default()
    );
    Ok(Order::plan(summary, L::refresh(&titles)))
}
