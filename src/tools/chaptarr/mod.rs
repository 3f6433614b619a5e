//! Chaptarr: authors and their books. A work's ebook and its audiobook are separate records.

mod arrival;
mod author_add;
mod book_add;
mod books;
mod commands;
mod dates;
mod files;
mod format;
mod lookup;
mod monitor;
mod placement;

use arrstack::chaptarr::types::AuthorResource;
use arrstack::{Read, Write, chaptarr as api};
use serde_json::Value;

use super::files::Files;
use super::kit::prelude::*;
use super::library::{self, Blurb, File, Library};
use super::servarr::{queue, system};
use crate::media::{ExternalId, ExternalIds, Facets, OnDisk, Title, Work};

pub fn tools() -> Vec<Tool> {
    gather([
        library::search::tools::<Chaptarr>(),
        vec![library::list::tool::<Chaptarr, NoArguments>()],
        books::tools(),
        lookup::tools(),
        vec![queue::tool(Service::Chaptarr)],
        author_add::tools(),
        book_add::tools(),
        monitor::tools(),
        vec![
            library::delete::irreversible_tool::<Chaptarr>(),
            system::status_tool(Service::Chaptarr),
        ],
        library::tags::tools::<Chaptarr>(),
        super::servarr::operating_tools::<Chaptarr>(),
        dates::tools(),
        super::quality::tools::<Chaptarr>(),
        super::commands::tools::<Chaptarr>(),
        super::releases::tools::<Chaptarr>(),
        super::files::tools::<Chaptarr>(),
    ])
}

pub struct Chaptarr;

impl Library for Chaptarr {
    const SERVICE: Service = Service::Chaptarr;
    const NOUN: &str = "author";
    const EXTERNAL_ID: &str = "foreign_author_id";

    type Resource = AuthorResource;

    /// It has no filter.
    fn list(_: Option<&ExternalId>) -> impl Read<Reply = Rows<AuthorResource>> {
        api::ListAuthors
    }

    fn get(id: i64) -> impl Read<Reply = AuthorResource> {
        api::GetAuthor { id }
    }

    fn look_up(term: &str) -> impl Read<Reply = Rows<AuthorResource>> {
        api::LookUpAuthors { term: Some(term) }
    }

    fn add(body: &AuthorResource) -> impl Write<Reply = AuthorResource> {
        api::AddAuthor { body }
    }

    fn delete(id: i64, files_too: bool, exclude: bool) -> impl Write {
        api::DeleteAuthor {
            id,
            delete_files: Some(files_too),
            add_import_list_exclusion: Some(exclude),
        }
    }

    fn title(author: &AuthorResource) -> Option<Title> {
        let literary = Some(author.foreign_author_id.as_deref()?.into());
        let ids = ExternalIds { literary, ..ExternalIds::default() };
        let on_disk = author.statistics.as_ref().map(|statistics| OnDisk {
            present: amount(statistics.available_book_count),
            wanted: amount(statistics.book_count),
            bytes: amount(statistics.size_on_disk),
            quality: None,
        });
        let out_of_five = author.ratings.as_ref().and_then(|ratings| ratings.value);
        let rating = out_of_five.map(|stars| stars * 2.0);
        let facets = Facets::new(&genres(author), &author.tags, rating, instant(&author.added));
        Some(Title {
            id: author.id.filter(|id| *id > 0),
            work: Work::new(author.author_name.as_deref()?, None, ids),
            status: author.status.as_deref().map(Into::into),
            monitored: author.monitored == Some(true),
            path: author.path.as_deref().unwrap_or_default().into(),
            quality_profile_id: author
                .ebook_quality_profile_id
                .or(author.audiobook_quality_profile_id),
            metadata_profile_id: author
                .ebook_metadata_profile_id
                .or(author.audiobook_metadata_profile_id),
            facets: facets.with_second_profile(author.audiobook_quality_profile_id),
            on_disk: on_disk.unwrap_or_default(),
        })
    }

    fn other_names(author: &AuthorResource) -> impl Iterator<Item = &str> {
        author.pseudonyms.iter().map(String::as_str)
    }

    fn blurb(author: AuthorResource) -> Blurb {
        Blurb { note: author.disambiguation, overview: author.overview }
    }

    async fn files(instance: &Instance, id: i64, author: AuthorResource) -> Result<Rows<File>> {
        let files = Self::on_disk(instance, id).await?;
        files::refuse_unsure_erasure(instance, &author, &files.rows).await?;
        Ok(files.convert(|file| {
            Some(File { id: file.file_id, path: Some(file.path), bytes: file.size })
        }))
    }
}

/// A list, or one text with commas.
fn genres(author: &AuthorResource) -> Vec<String> {
    match &author.genres {
        Some(Value::Array(all)) => all.iter().filter_map(Value::as_str).map(String::from).collect(),
        Some(Value::String(all)) => all.split(',').map(|genre| genre.trim().to_owned()).collect(),
        _ => Vec::new(),
    }
}

/// Refuses an argument that is not an id of the form that `finder` gives.
fn foreign_id(argument: &str, given: &str, finder: &str) -> Result<ExternalId> {
    ExternalId::parse(given).filter(|id| matches!(id, ExternalId::Literary(_))).ok_or_else(|| {
        ToolError::invalid(argument, "is not an id such as gr:1265.", format!("{finder} gives it."))
    })
}
