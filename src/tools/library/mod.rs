//! What Sonarr, Radarr, Lidarr and Chaptarr do alike with their libraries, written once.

pub mod add;
pub mod delete;
pub mod edit;
mod id;
pub mod list;
pub mod manage;
pub mod monitor;
pub mod names;
pub mod placement;
mod recycle_bin;
mod row;
pub mod search;
pub mod tags;
pub mod undo_add;
mod undo_delete;

use arrstack::{Read, Write};
use serde::de::DeserializeOwned;

pub use self::id::LibraryId;
pub use self::recycle_bin::RecycleBin;
pub use self::row::{OwnId, TitleRow};
use crate::media::{ExternalId, Labelled, Shelf, Title};
use crate::tools::kit::prelude::*;

/// How one app names and reaches its titles.
pub trait Library: Send + Sync + 'static {
    const SERVICE: Service;
    /// `series`, `movie`, `artist` or `author`, as in the tools' names.
    const NOUN: &str;
    /// The argument by which a title is added, such as `tvdb_id`.
    const EXTERNAL_ID: &str;

    type Resource: DeserializeOwned + Serialize + Send + Sync + 'static;

    /// The whole library, or the title with one external id.
    fn list(only: Option<&ExternalId>) -> impl Read<Reply = Rows<Self::Resource>>;
    fn get(id: i64) -> impl Read<Reply = Self::Resource>;
    fn look_up(term: &str) -> impl Read<Reply = Rows<Self::Resource>>;
    fn add(body: &Self::Resource) -> impl Write<Reply = Self::Resource>;
    fn delete(id: i64, files_too: bool, exclude: bool) -> impl Write;

    fn title(resource: &Self::Resource) -> Option<Title>;
    fn other_names(resource: &Self::Resource) -> impl Iterator<Item = &str>;
    fn blurb(resource: Self::Resource) -> Blurb;
    fn files(
        instance: &Instance,
        id: i64,
        resource: Self::Resource,
    ) -> impl Future<Output = Result<Rows<File>>> + Send;

    /// Such as `sonarr.series_search`.
    fn tool(verb: &str) -> String {
        format!("{}.{}_{verb}", Self::SERVICE.key(), Self::NOUN)
    }
}

/// What tells look-alikes in the outside catalogue apart.
pub struct Blurb {
    /// The network, the studio, or MusicBrainz's disambiguation.
    pub note: Option<String>,
    pub overview: Option<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct File {
    pub id: i64,
    pub path: Option<String>,
    pub bytes: u64,
}

/// The instance's index, which may be a little old. A plan never takes its target from it.
pub async fn shelf<L: Library>(instance: &Instance, refresh: bool) -> Result<Arc<Shelf<Title>>> {
    let fetch = async {
        let shelf = instance.shelf(L::list(None), |resource| label::<L>(&resource)).await?;
        let nothing_readable = shelf.skipped > 0 && shelf.index.iter().next().is_none();
        if nothing_readable { Err(instance.unreadable("a library")) } else { Ok(shelf) }
    };
    instance.titles.get(refresh, fetch).await
}

fn label<L: Library>(resource: &L::Resource) -> Option<Labelled<Title>> {
    let item = L::title(resource).filter(|title| title.id.is_some())?;
    Some(Labelled { item, other_names: L::other_names(resource).map(str::to_owned).collect() })
}

pub async fn unshelve(instance: &Instance, id: i64) {
    instance.titles.update(|shelf| shelf.index.remove_where(|title| title.id == Some(id))).await;
}

/// The title with this id, fresh from the app.
pub async fn by_id<L: Library>(instance: &Instance, id: i64) -> Result<(Title, L::Resource)> {
    let Some(resource) = instance.find(L::get(id)).await? else {
        let key = LibraryId::<L>::key();
        let message = format!("{} has no {} with {key} {id}.", instance.source, L::NOUN);
        let hint =
            format!("{} gives the {key}, which is not the {}.", L::tool("search"), L::EXTERNAL_ID);
        return Err(ToolError::new(Code::NotFound, message, hint));
    };
    let title = L::title(&resource).filter(|title| title.id == Some(id));
    Ok((title.ok_or_else(|| instance.unreadable("a title"))?, resource))
}

/// The library's title with this external id, fresh from the app.
pub async fn by_external_id<L: Library>(
    instance: &Instance,
    id: &ExternalId,
) -> Result<Option<(Title, L::Resource)>> {
    pick::<L>(instance, L::list(Some(id)), id).await
}

/// Checks the id itself, since the apps ignore a filter that they do not understand.
pub async fn pick<L: Library>(
    instance: &Instance,
    operation: impl Read<Reply = Rows<L::Resource>>,
    id: &ExternalId,
) -> Result<Option<(Title, L::Resource)>> {
    let found = instance.list(operation, |resource| Some((L::title(&resource)?, resource))).await?;
    Ok(found.rows.into_iter().find(|(title, _)| title.work.ids.contains(id)))
}

/// The id as the apps' lookups take it.
fn lookup_term(id: &ExternalId) -> String {
    match id {
        ExternalId::Tvdb(id) => format!("tvdb:{id}"),
        ExternalId::Tmdb(id) => format!("tmdb:{id}"),
        ExternalId::Imdb(id) => format!("imdb:{id}"),
        ExternalId::MusicBrainz(id) => format!("lidarr:{id}"),
        ExternalId::Literary(id) => id.clone(),
    }
}

/// Which work a title is, such as `tmdb:603`. Its id alone could come to mean another.
fn identity(title: &Title) -> String {
    title.work.ids.primary().as_ref().map(lookup_term).unwrap_or_default()
}

/// Such as `"Dune" (2021)`, for a summary.
pub fn named(title: &Title) -> String {
    let year = title
        .work
        .year
        .map(|year| format!(" ({year})"))
        .filter(|year| !title.work.name.ends_with(year));
    format!("{}{}", text::quoted(&title.work.name), year.unwrap_or_default())
}
