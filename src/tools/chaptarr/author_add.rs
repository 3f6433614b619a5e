//! `chaptarr.author_add`

use arrstack::chaptarr::types::{AddAuthorOptions, AuthorResource};
use serde_json::json;

use super::arrival::{self, Arrival, Pending};
use super::format::Existing;
use super::placement::Placing;
use super::{Chaptarr, foreign_id};
use crate::media::Title;
use crate::tools::kit::prelude::*;
use crate::tools::library::add::yes;
use crate::tools::library::{Library, TitleRow, by_id, named, pick, undo_add};

const LOOKUP: &str = "chaptarr.author_lookup";
const PENDING: &str =
    "Chaptarr has queued the author, and adds it by itself once its metadata server is ready.";

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reversible(Service::Chaptarr, "author_add", plan, apply, undo_add::undo::<Chaptarr>())
            .open_world()
            .also("get want download follow new writer all books bibliography everything by")
            .describe(
                "Add an author with all their ebooks or audiobooks. Get the author's name and foreign_author_id \
                 from chaptarr.author_lookup; never guess them. Safe to repeat. For one book use \
                 chaptarr.book_add.",
            ),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Asked {
    foreign_author_id: String,
    /// Chaptarr cannot look an author up by id
    author_name: String,
    #[serde(flatten)]
    placing: Placing,
    /// Which books to get (default all)
    #[serde(default)]
    monitor: Monitor,
    /// Default true
    #[serde(default = "yes")]
    search_for_missing_books: bool,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Monitor {
    #[default]
    All,
    Future,
    None,
}

#[derive(Default, Serialize, JsonSchema)]
struct Added {
    #[serde(flatten)]
    author: TitleRow,
    already_added: bool,
    /// The author is not in the library yet.
    pending_import: Option<Pending>,
    quality_profile_id: Option<i64>,
    root_folder_path: Option<String>,
    search_started: bool,
    msg: &'static str,
}

fn row(author: &Title) -> TitleRow {
    TitleRow::new(Service::Chaptarr, author)
}

async fn plan(
    instance: Arc<Instance>,
    asked: Asked,
) -> Result<Planned<(AuthorResource, Added), Added>> {
    let id = foreign_id("foreign_author_id", &asked.foreign_author_id, LOOKUP)?;
    match arrival::of(&instance, asked.foreign_author_id.trim()).await? {
        Arrival::Arrived(id) => {
            let author = row(&by_id::<Chaptarr>(&instance, id).await?.0);
            let msg = "It was already in the library. Nothing was changed, and no other argument was applied.";
            return Ok(Planned::AlreadyDone(Added {
                author,
                already_added: true,
                msg,
                ..Added::default()
            }));
        }
        Arrival::Pending(pending) => {
            return Ok(Planned::AlreadyDone(Added {
                pending_import: Some(pending),
                msg: PENDING,
                ..Added::default()
            }));
        }
        Arrival::Absent => {}
    }
    let (title, entry) = pick::<Chaptarr>(&instance, Chaptarr::look_up(&asked.author_name), &id)
        .await?
        .ok_or_else(|| {
            let message =
                "The outside catalogue has no author of that name with that foreign_author_id.";
            ToolError::new(Code::NotFound, message, format!("Take both from {LOOKUP}."))
                .about("foreign_author_id")
        })?;

    let format = asked.placing.media_type;
    let (settings, place) = asked.placing.settle(&instance).await?;
    let (existing, future, which) = match asked.monitor {
        Monitor::All => (Existing::All, true, "all"),
        Monitor::Future => (Existing::None, true, "future"),
        Monitor::None => (Existing::None, false, "no"),
    };
    let search = asked.search_for_missing_books && matches!(existing, Existing::All);
    let body = AuthorResource {
        add_options: Some(AddAuthorOptions {
            search_for_missing_books: Some(search),
            ..AddAuthorOptions::default()
        }),
        ..format.author(&entry, &settings, existing, future)
    };
    let summary = format!(
        "Add {} {place}, monitor {which} {format}s, and {}.",
        named(&title),
        if search { "search for them now" } else { "start no search" }
    );
    let target = Target::new(&json!([
        entry.foreign_author_id,
        format,
        settings.root_folder,
        settings.quality_profile_id
    ]));
    let added = Added {
        author: TitleRow::identity(Service::Chaptarr, &title),
        quality_profile_id: Some(settings.quality_profile_id),
        root_folder_path: Some(settings.root_folder),
        search_started: search,
        msg: "Added. Its details fill in over the next minute.",
        ..Added::default()
    };
    Ok(Planned::Change(Plan::write(summary, target).reversible(), (body, added)))
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    (body, added): (AuthorResource, Added),
) -> Result<(Added, Option<undo_add::Record>)> {
    let created = writer.send(Chaptarr::add(&body)).await;
    instance.titles.forget().await;
    let created = created?;
    if created.pending_id.is_some() {
        let pending = arrival::queued(&instance, &body.foreign_author_id.unwrap_or_default()).await;
        let pending_import = Some(pending.unwrap_or_default());
        return Ok((Added { pending_import, search_started: false, msg: PENDING, ..added }, None));
    }
    let author = Chaptarr::title(&created).filter(|author| author.id.is_some());
    let author =
        author.ok_or_else(|| arrival::not_shown(&instance, "author", "chaptarr.author_search"))?;
    Ok((Added { author: row(&author), ..added }, undo_add::reversal(&author)))
}
