//! `chaptarr.author_books`

use arrstack::chaptarr::ListBooks;
use arrstack::chaptarr::types::BookResource;

use super::Chaptarr;
use super::format::Format;
use crate::tools::kit::prelude::*;
use crate::tools::library;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Chaptarr, "author_books", books)
            .also("bibliography novels ebooks audiobooks written by")
            .describe(
                "One author's books, oldest first, with what is on disk. An ebook and its audiobook \
                 are two rows. Get the chaptarr_id from chaptarr.author_search.",
            ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    chaptarr_id: i64,
    /// Default both
    media_type: Option<Format>,
    #[serde(default)]
    monitored_only: bool,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Bibliography {
    name: Box<str>,
    #[serde(flatten)]
    books: List<Book>,
}

#[derive(Serialize, JsonSchema)]
pub struct Book {
    book_id: i64,
    title: String,
    media_type: Format,
    series: Option<String>,
    narrator: Option<String>,
    release_date: Option<String>,
    monitored: bool,
    files: u64,
    size_on_disk: u64,
    foreign_book_id: Option<String>,
}

impl Book {
    fn new(book: BookResource) -> Option<Self> {
        let media_type = Format::of(&book)?;
        let statistics = book.statistics.unwrap_or_default();
        Some(Self {
            book_id: book.id?,
            title: book.title?,
            media_type,
            series: present(book.series_title),
            narrator: present(book.narrator),
            release_date: date(&book.release_date).map(|day| day.to_string()),
            monitored: book.monitored == Some(true),
            files: amount(statistics.book_file_count),
            size_on_disk: amount(statistics.size_on_disk),
            foreign_book_id: present(book.foreign_book_id),
        })
    }
}

/// A book among those of several authors.
#[derive(Serialize, JsonSchema)]
pub struct Credited {
    chaptarr_id: Option<i64>,
    author: Option<String>,
    #[serde(flatten)]
    book: Book,
    /// While this is false, Chaptarr fetches none of the author's books of this format by itself.
    author_monitored: Option<bool>,
}

impl Credited {
    pub fn new(mut resource: BookResource) -> Option<Self> {
        let (author, chaptarr_id) = (resource.author.take(), resource.author_id);
        let book = Book::new(resource)?;
        Some(Self {
            chaptarr_id,
            author_monitored: author.as_ref().map(|author| book.media_type.is_followed(author)),
            author: author.and_then(|author| author.author_name),
            book,
        })
    }
}

async fn books(instance: Arc<Instance>, which: Which) -> Result<Bibliography> {
    let (author, _) = library::by_id::<Chaptarr>(&instance, which.chaptarr_id).await?;
    let mut books = instance.list(ListBooks { author_id: author.id }, Book::new).await?;
    books.rows.retain(|book| {
        (book.monitored || !which.monitored_only)
            && which.media_type.is_none_or(|format| format == book.media_type)
    });
    books.rows.sort_by_cached_key(|book| {
        (book.release_date.is_none(), book.release_date.clone(), book.book_id)
    });
    Ok(Bibliography { name: author.work.name, books: which.page.of(books) })
}
