//! Plex's libraries, and reading the items in them.

use arrstack::Read;
use arrstack::plex::types::{ItemsReply, Metadata};
use arrstack::plex::{GetItems, ListItems, ListSections};
use serde_json::json;

use super::item::type_number;
use crate::tools::kit::prelude::*;
use crate::tools::media_server::Kind;
use crate::transport::paging::{self, Numbered, Slice};

const PAGE_SIZE: i64 = 1000;

#[derive(Serialize, JsonSchema)]
pub struct Library {
    pub library_id: String,
    pub name: String,
    /// movie, show, artist or photo.
    kind: String,
    folders: Vec<String>,
    pub scanning: bool,
    last_scanned: Option<String>,
}

impl Library {
    pub fn holds(&self, kind: Kind) -> bool {
        use Kind::{Audio, BoxSet, Episode, Movie, MusicAlbum, MusicArtist, Season, Series};
        matches!(
            (self.kind.as_str(), kind),
            ("movie", Movie | BoxSet)
                | ("show", Series | Season | Episode | BoxSet)
                | ("artist", MusicArtist | MusicAlbum | Audio)
        )
    }

    /// A request for its items of one kind, to be narrowed and paged.
    fn items(&self, kind: Kind) -> ListItems<'_> {
        ListItems {
            section: &self.library_id,
            type_: type_number(kind),
            include_guids: Some(1),
            title: None,
            sort: None,
            unwatched: None,
            in_progress: None,
            x_plex_container_start: Some(0),
            x_plex_container_size: None,
        }
    }
}

pub async fn read(instance: &Instance) -> Result<Rows<Library>> {
    let sections = instance.get(ListSections).await?.media_container.unwrap_or_default();
    let libraries = contents(instance, sections.size, sections.directory)?.convert(|section| {
        Some(Library {
            library_id: section.key?,
            name: section.title?,
            kind: section.type_?,
            folders: section.location.into_iter().filter_map(|folder| folder.path).collect(),
            scanning: section.refreshing == Some(true),
            last_scanned: epoch(section.scanned_at).map(|time| time.to_string()),
        })
    });
    instance.readable(libraries)
}

/// Every one, or the one that `given` names. One that is unreadable would hide all that it holds.
pub async fn chosen(instance: &Instance, given: Option<&str>) -> Result<Vec<Library>> {
    let mut libraries = instance.whole(read(instance).await?)?;
    let Some(given) = given.map(str::to_lowercase) else { return Ok(libraries) };
    let by_id = libraries.iter().position(|library| library.library_id == given);
    match by_id.or_else(|| libraries.iter().position(|it| it.name.to_lowercase() == given)) {
        Some(place) => Ok(vec![libraries.swap_remove(place)]),
        None => {
            let choice = |it: &Library| json!({ "library_id": it.library_id, "name": it.name });
            let problem = "is no id or name that Plex has.";
            Err(ToolError::invalid("library_id", problem, "Choose from the candidates.")
                .choose_from(libraries.iter().map(choice)))
        }
    }
}

/// A request for each of the `kinds` in each library that holds it.
pub fn lists<'a>(libraries: &'a [Library], kinds: &[Kind]) -> Vec<ListItems<'a>> {
    let lists = libraries.iter().flat_map(|library| {
        kinds.iter().filter(|kind| library.holds(**kind)).map(|kind| library.items(*kind))
    });
    lists.collect()
}

/// Plex leaves out a list that is empty, so only `size` tells that from a reply of another shape.
pub fn contents<T>(instance: &Instance, size: Option<i64>, rows: Rows<T>) -> Result<Rows<T>> {
    match (size, rows.received()) {
        (Some(0), _) | (_, 1..) => Ok(rows),
        _ => Err(instance.unreadable("a list")),
    }
}

pub fn unpack<T>(
    instance: &Instance,
    reply: ItemsReply,
    convert: impl FnMut(Metadata) -> Option<T>,
) -> Result<Slice<T>> {
    let items = reply.media_container.unwrap_or_default();
    let mut rows = contents(instance, items.size, items.metadata)?;
    for item in &mut rows.rows {
        item.library_section_id = item.library_section_id.or(items.library_section_id);
    }
    // A list that is not paged has no total.
    let total = items.total_size.or(rows.received().try_into().ok());
    instance.slice(instance.readable(rows.convert(convert))?, total)
}

/// Any route that answers with items.
pub async fn get<T>(
    instance: &Instance,
    list: impl Read<Reply = ItemsReply>,
    convert: impl FnMut(Metadata) -> Option<T>,
) -> Result<Slice<T>> {
    unpack(instance, instance.get(list).await?, convert)
}

/// Every page of a route. `key` tells its items apart.
pub async fn every_page<T, O: Read<Reply = ItemsReply>>(
    instance: &Instance,
    request: impl Fn(Option<i64>, Option<i64>) -> O,
    key: fn(&Metadata) -> Option<String>,
    convert: impl Fn(Metadata) -> Option<T>,
) -> Result<Rows<T>> {
    let fetch = async |page: Numbered| {
        let list = request(Some(page.first_row()), Some(page.size));
        let reply = instance.get(list).await?;
        let is_counted = reply.media_container.as_ref().is_some_and(|it| it.total_size.is_some());
        let slice = unpack(instance, reply, |item| Some((key(&item)?, convert(item)?)))?;
        // A full page with no total may not be the last.
        if !is_counted && slice.rows.received() == PAGE_SIZE as usize {
            return Err(instance.unreadable("a page with no total"));
        }
        Ok(slice)
    };
    let all = paging::all(PAGE_SIZE, |(key, _): &(String, T)| key.clone(), fetch).await?;
    Ok(all.convert(|(_, row)| Some(row)))
}

/// All that the `lists` hold.
pub async fn all<T>(
    instance: &Instance,
    lists: Vec<ListItems<'_>>,
    convert: impl Fn(Metadata) -> Option<T>,
) -> Result<Rows<T>> {
    let mut all = Rows::default();
    for list in lists {
        let page = |x_plex_container_start, x_plex_container_size| ListItems {
            x_plex_container_start,
            x_plex_container_size,
            ..list.clone()
        };
        all.append(every_page(instance, page, |item| item.rating_key.clone(), &convert).await?);
    }
    Ok(all)
}

/// Those of the items that Plex still has.
pub async fn by_keys<T>(
    instance: &Instance,
    keys: &[String],
    convert: impl FnMut(Metadata) -> Option<T>,
) -> Result<Rows<T>> {
    match instance.find(GetItems { keys: &keys.join(","), include_guids: Some(1) }).await? {
        Some(reply) => Ok(unpack(instance, reply, convert)?.rows),
        None => Ok(Rows::default()),
    }
}

pub async fn one(instance: &Instance, key: &str) -> Result<Option<Metadata>> {
    // Anything but digits could name several items, or another route.
    if key.is_empty() || !key.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(ToolError::invalid("item_id", "is not a Plex id.", WHERE_IDS_ARE));
    }
    let found = instance.whole(by_keys(instance, &[key.to_owned()], Some).await?)?;
    Ok(found.into_iter().find(|item| item.rating_key.as_deref() == Some(key)))
}

pub const WHERE_IDS_ARE: &str = "plex.library_search gives the item_id.";
