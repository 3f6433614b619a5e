//! `chaptarr.book_lookup`

use std::collections::HashSet;

use arrstack::chaptarr::LookUpBooks;
use arrstack::chaptarr::types::BookResource;

use super::format::Format;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Chaptarr, "book_lookup", lookup)
            .open_world()
            .also("find novel ebook audiobook isbn goodreads hardcover do i have own")
            .describe(
                "Find a book in the outside catalogue, to get the foreign_book_id for \
                 chaptarr.book_add. Says whether we have its ebook and its audiobook.",
            ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Lookup {
    /// Title and author, or isbn:9780441013593
    query: String,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Candidate {
    foreign_book_id: String,
    title: String,
    author: Option<String>,
    series: Option<String>,
    release_date: Option<String>,
    /// Absent unless the library lists it.
    ebook: Option<Listed>,
    audiobook: Option<Listed>,
}

#[derive(Serialize, JsonSchema)]
pub struct Listed {
    pub book_id: i64,
    monitored: bool,
    on_disk: Option<bool>,
}

async fn lookup(
    instance: Arc<Instance>,
    Lookup { query, page }: Lookup,
) -> Result<List<Candidate>> {
    let mut works =
        instance.list(LookUpBooks { term: Some(&query), media_type: None }, candidate).await?;
    // A work can come once for each format.
    let mut seen = HashSet::new();
    works.rows.retain(|work| seen.insert(work.foreign_book_id.clone()));
    Ok(page.of(works).for_query(query).or_else("Try the book's title alone, or fewer words."))
}

fn candidate(book: BookResource) -> Option<Candidate> {
    Some(Candidate {
        ebook: in_library(&book, Format::Ebook),
        audiobook: in_library(&book, Format::Audiobook),
        foreign_book_id: present(book.foreign_book_id)?,
        title: book.title?,
        author: book.author.and_then(|author| author.author_name),
        series: present(book.series_title),
        release_date: date(&book.release_date).map(|day| day.to_string()),
    })
}

/// The library's record of a lookup's work. There is one for each copy, and the most wanted counts.
pub fn in_library(entry: &BookResource, format: Format) -> Option<Listed> {
    let copies = format.choose(&entry.local_ebook_books, &entry.local_audiobook_books).iter();
    let copies = copies.map(|copy| (copy.monitored, copy.has_files, copy.id));
    let itself = (Format::of(entry) == Some(format)).then_some((entry.monitored, None, entry.id));
    let (monitored, on_disk, id) = copies.chain(itself).filter(|(.., id)| *id > Some(0)).max()?;
    Some(Listed { book_id: id?, monitored: monitored == Some(true), on_disk })
}
