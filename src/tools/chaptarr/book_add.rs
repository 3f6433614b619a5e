//! `chaptarr.book_add`

use arrstack::chaptarr::types::{AddAuthorOptions, AuthorResource, BookResource};
use arrstack::chaptarr::{AddBook, LookUpBooks};
use serde_json::json;

use super::arrival::{self, Arrival, Pending};
use super::format::{Existing, Format};
use super::monitor::Books;
use super::placement::Placing;
use super::{Chaptarr, foreign_id, lookup};
use crate::tools::commands::{search_for, start};
use crate::tools::kit::prelude::*;
use crate::tools::library::add::yes;
use crate::tools::library::by_id;
use crate::tools::library::monitor::{Parts, Switch, flip, flip_back, unmonitored_warning};

const LOOKUP: &str = "chaptarr.book_lookup";
const PENDING: &str = "The book is not there yet: Chaptarr has queued its author, and keeps trying \
    by itself. Call again in a few minutes, which sends nothing while the author is queued.";

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reversible(Service::Chaptarr, "book_add", plan, apply, flip_back::<Books>("book_monitor"))
            .open_world()
            .also("get want download read listen novel ebook audiobook just only one")
            .describe(
                "Get one ebook or audiobook, without its author's other books. Take the \
                 foreign_book_id from chaptarr.book_lookup; never guess it. Safe to repeat. For all \
                 of an author's use chaptarr.author_add.",
            ),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Asked {
    foreign_book_id: String,
    #[serde(flatten)]
    placing: Placing,
    /// Default true
    #[serde(default = "yes")]
    search_for_book: bool,
}

struct Addition {
    /// `None` if the book is listed, and lacks only monitoring.
    body: Option<Box<BookResource>>,
    search: bool,
    added: Added,
}

#[derive(Serialize, JsonSchema)]
struct Added {
    book_id: Option<i64>,
    title: String,
    media_type: Format,
    chaptarr_id: Option<i64>,
    author: String,
    already_added: bool,
    author_added: bool,
    /// The author's import, which the book waits for.
    pending_import: Option<Pending>,
    quality_profile_id: Option<i64>,
    root_folder_path: Option<String>,
    search_started: bool,
    msg: &'static str,
    warning: Option<String>,
}

impl Added {
    fn new(book: &BookResource, author: &AuthorResource, media_type: Format) -> Self {
        Self {
            book_id: None,
            title: book.title.clone().unwrap_or_default(),
            media_type,
            chaptarr_id: None,
            author: author.author_name.clone().unwrap_or_default(),
            already_added: false,
            author_added: false,
            pending_import: None,
            quality_profile_id: None,
            root_folder_path: None,
            search_started: false,
            msg: "Added and monitored.",
            warning: None,
        }
    }

    fn waiting(self, pending: Pending) -> Self {
        Self { pending_import: Some(pending), author_added: false, msg: PENDING, ..self }
    }

    fn named(&self) -> String {
        format!(
            "the {} {} by {}",
            self.media_type,
            text::quoted(&self.title),
            text::quoted(&self.author)
        )
    }

    fn in_vain(&self) -> String {
        unmonitored_warning::<Chaptarr>(&text::quoted(&self.author))
    }
}

impl Asked {
    /// The catalogue's entry for the work, in the format that is asked for.
    async fn entry(&self, instance: &Instance) -> Result<BookResource> {
        foreign_id("foreign_book_id", &self.foreign_book_id, LOOKUP)?;
        let (id, format) = (self.foreign_book_id.trim(), self.placing.media_type);
        let lookup = LookUpBooks { term: Some(id), media_type: Some(format.as_str()) };
        let is_it = |book: &BookResource| {
            Format::of(book) == Some(format)
                && book.foreign_book_id.as_ref().is_some_and(|its| its.eq_ignore_ascii_case(id))
        };
        instance.list(lookup, Some).await?.rows.into_iter().find(is_it).ok_or_else(|| {
            let message =
                format!("The outside catalogue has no {format} with that foreign_book_id.");
            ToolError::new(Code::NotFound, message, format!("Find it by name with {LOOKUP}."))
                .about("foreign_book_id")
        })
    }

    fn change(
        &self,
        summary: &str,
        body: Option<BookResource>,
        added: Added,
    ) -> Planned<Addition, Added> {
        let search = if self.search_for_book { "Search for it now" } else { "Start no search" };
        let summary = format!("{summary} {search}. An undo only stops monitoring the book.");
        let target = json!([
            self.foreign_book_id,
            added.media_type,
            added.root_folder_path,
            added.quality_profile_id
        ]);
        let addition = Addition { body: body.map(Box::new), search: self.search_for_book, added };
        Planned::Change(Plan::write(summary, Target::new(&target)).reversible(), addition)
    }
}

async fn plan(instance: Arc<Instance>, asked: Asked) -> Result<Planned<Addition, Added>> {
    let (mut entry, format) = (asked.entry(&instance).await?, asked.placing.media_type);
    let credited = entry.author.take().unwrap_or_default();
    let added = Added::new(&entry, &credited, format);
    if let Some(listed) = lookup::in_library(&entry, format) {
        return plan_monitoring(&instance, &asked, listed.book_id, added).await;
    }

    let author_id = present(credited.foreign_author_id.clone())
        .ok_or_else(|| instance.unreadable("a book's author"))?;
    let known = match arrival::of(&instance, &author_id).await? {
        Arrival::Arrived(id) => Some(by_id::<Chaptarr>(&instance, id).await?.1),
        Arrival::Pending(pending) => return Ok(Planned::AlreadyDone(added.waiting(pending))),
        Arrival::Absent => None,
    };
    let its_own = known.as_ref().and_then(|author| format.settings(author));
    let is_idle =
        its_own.is_some() && known.as_ref().is_some_and(|author| !format.is_followed(author));
    let (settings, place) = match its_own {
        Some(settings) => (settings, format!("with the author's other {format}s")),
        None => asked.placing.settle(&instance).await?,
    };

    let add_options = AddAuthorOptions {
        monitor: Some("specificBook".to_owned()),
        books_to_monitor: entry.foreign_book_id.iter().cloned().collect(),
        search_for_missing_books: Some(false),
    };
    let author =
        format.author(known.as_ref().unwrap_or(&credited), &settings, Existing::Selected, false);
    // The rest goes back as it came: without its editions the book is refused.
    let body = BookResource {
        author: Some(AuthorResource { add_options: Some(add_options), ..author }),
        monitored: Some(true),
        any_edition_ok: Some(true),
        ..entry
    };
    let newcomer = known.is_none().then_some(" The author is new, and no other book is monitored.");
    let summary = format!(
        "Add {} {place}.{} Chaptarr lifts any import list exclusion of the book or its author, for good.",
        added.named(),
        newcomer.unwrap_or_default()
    );
    let added = Added {
        author_added: known.is_none(),
        quality_profile_id: Some(settings.quality_profile_id),
        root_folder_path: Some(settings.root_folder),
        warning: is_idle.then(|| added.in_vain()),
        ..added
    };
    Ok(asked.change(&summary, Some(body), added))
}

/// Chaptarr lists all of an author's books, so one that is "not there" is often just unmonitored.
async fn plan_monitoring(
    instance: &Instance,
    asked: &Asked,
    id: i64,
    added: Added,
) -> Result<Planned<Addition, Added>> {
    let (book, author) =
        Books::one(instance, id).await?.ok_or_else(|| instance.unreadable("a book"))?;
    let added = Added {
        book_id: Some(id),
        chaptarr_id: Some(author.id),
        already_added: true,
        warning: (!author.monitored).then(|| added.in_vain()),
        ..added
    };
    if book.monitored {
        let msg = "It was already monitored, so nothing was changed. chaptarr.search_trigger searches for it now.";
        return Ok(Planned::AlreadyDone(Added { msg, ..added }));
    }
    let summary = format!("Monitor {}, which is listed already.", added.named());
    Ok(asked.change(
        &summary,
        None,
        Added { msg: "It was listed already, and is now monitored.", ..added },
    ))
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    Addition { body, search, mut added }: Addition,
) -> Result<(Added, Option<Reversal<Switch>>)> {
    let mut is_monitored = false;
    if let Some(body) = body {
        match post(&instance, &writer, &body).await? {
            Posted::Queued(pending) => return Ok((added.waiting(pending), None)),
            Posted::Created(book) => {
                (added.book_id, added.chaptarr_id) = (book.id, book.author_id);
                is_monitored = book.monitored == Some(true);
            }
        }
    }
    let id = added
        .book_id
        .filter(|id| *id > 0)
        .ok_or_else(|| arrival::not_shown(&instance, "book", LOOKUP))?;
    let after = Switch { ids: vec![id], monitored: true };
    // A book that its author's metadata profile leaves out can arrive unmonitored.
    if !is_monitored {
        flip::<Books>(&instance, &writer, &after).await?;
    }

    // The book is there, so a failure from here on is only news.
    if let Some(request) = search_for(Service::Chaptarr, vec![id]).filter(|_| search) {
        match start(&instance, &writer, &request).await {
            Ok(_) => added.search_started = true,
            Err(error) => {
                added.warning = Some(format!("Its search may not have started. {}", error.message))
            }
        }
    }
    Ok((added, Some(Reversal { before: after.opposite(), after })))
}

enum Posted {
    Created(Box<BookResource>),
    Queued(Pending),
}

/// When it queues the author instead, Chaptarr answers 400, or in newer releases 202.
async fn post(instance: &Instance, writer: &Writer, body: &BookResource) -> Result<Posted> {
    let answer = writer.send(AddBook { body }).await;
    instance.titles.forget().await;
    let author = body.author.as_ref().and_then(|author| author.foreign_author_id.as_deref());
    let queued = arrival::queued(instance, author.unwrap_or_default());
    match answer {
        Ok(book) if book.pending_id.is_some() => {
            Ok(Posted::Queued(queued.await.unwrap_or_default()))
        }
        Ok(book) => Ok(Posted::Created(Box::new(book))),
        Err(refusal) if refusal.code == Code::UpstreamBadRequest => {
            queued.await.map(Posted::Queued).ok_or(refusal)
        }
        Err(error) => Err(error),
    }
}
