//! `chaptarr.book_monitor`

use arrstack::chaptarr::types::{BookResource, BooksMonitoredResource};
use arrstack::chaptarr::{GetBook, ListBooks, MonitorBooks};

use super::Chaptarr;
use super::format::Format;
use crate::tools::kit::prelude::*;
use crate::tools::library::monitor::{self, Owner, Part, Parts, Switch};

pub fn tools() -> Vec<Tool> {
    vec![
        monitor::tool::<Books>("book_monitor")
            .also("unmonitor skip ignore stop wanting ebook audiobook")
            .describe(
                "Monitor or unmonitor ebooks and audiobooks, by book_id from chaptarr.author_books. \
                 Starts no search and deletes nothing. For one that is not listed use chaptarr.book_add.",
            ),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Books {
    #[schemars(length(min = 1))]
    book_ids: Vec<i64>,
    monitored: bool,
}

impl Parts for Books {
    type App = Chaptarr;
    const NOUN: &str = "book";
    const LISTED_BY: &str = "chaptarr.author_books";

    fn asked(self) -> Switch {
        Switch { ids: self.book_ids, monitored: self.monitored }
    }

    async fn one(instance: &Instance, id: i64) -> Result<Option<(Part, Owner)>> {
        let read = |mut book: BookResource| {
            let author = book.author.take().unwrap_or_default();
            let monitored = Format::of(&book)?.is_followed(&author);
            let owner = Owner {
                id: book.author_id?,
                name: author.author_name.unwrap_or_default(),
                monitored,
            };
            Some((part(book).filter(|part| part.id == id)?, owner))
        };
        let found = instance.find(GetBook { id }).await?;
        found.map(|book| read(book).ok_or_else(|| instance.unreadable("a book"))).transpose()
    }

    async fn of_title(instance: &Instance, id: i64) -> Result<Rows<Part>> {
        instance.list(ListBooks { author_id: Some(id) }, part).await
    }

    async fn send(writer: &Writer, switch: &Switch) -> Result<Rows<Part>> {
        let body = &BooksMonitoredResource {
            book_ids: switch.ids.clone(),
            monitored: Some(switch.monitored),
        };
        Ok(writer.send(MonitorBooks { body }).await?.convert(part))
    }
}

fn part(book: BookResource) -> Option<Part> {
    let format = Format::of(&book)?;
    Some(Part {
        id: book.id?,
        name: format!("{} ({format})", book.title?),
        monitored: book.monitored?,
    })
}
