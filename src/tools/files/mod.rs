//! A title's files: listing, deleting, renaming and importing them.

mod candidates;
mod delete;
mod import;
mod rename;
mod selection;

use std::collections::BTreeSet;

use arrstack::Write;
use arrstack::servarr::types::CommandRequest;
use serde::de::DeserializeOwned;

pub use self::candidates::{Candidate, Match, episode_label};
pub use self::delete::erase;
pub use self::import::{DownloadImport, plan_download_import};
pub use self::rename::Rename;
use super::kit::prelude::*;
use super::library::{Library, LibraryId, by_id, named};
use crate::media::Title;

/// How many files a summary names.
const MOST_NAMED: usize = 25;

pub fn tools<L: Files>() -> Vec<Tool> {
    let (app, key) = (L::SERVICE.key(), LibraryId::<L>::key());
    let list = Tool::read(L::SERVICE, "files", files::<L>)
        .also("on disk path location codec audio language release group how big")
        .describe(format!(
            "One {}'s files, with path, size, quality and codecs, and the file_id for \
             {app}.files_delete. Get the {key} from {}.",
            L::NOUN,
            L::tool("search")
        ));
    gather([
        vec![list],
        delete::tools::<L>(),
        rename::tools::<L>(),
        candidates::tools::<L>(),
        import::tools::<L>(),
    ])
}

/// How one app reaches its files.
pub trait Files: Library {
    /// The arguments that narrow a list to a season, an album or a book.
    type Part: DeserializeOwned + Serialize + JsonSchema + Send + Sync + 'static;
    /// The arguments that say what a file to import holds, where the app cannot tell.
    type Assignment: DeserializeOwned + Serialize + JsonSchema + Send + Sync + 'static;

    /// The season's number, or the album's or book's id.
    fn part(part: &Self::Part) -> Option<i64>;

    fn on_disk(
        instance: &Instance,
        id: i64,
    ) -> impl Future<Output = Result<Rows<MediaFile>>> + Send;

    fn renames(instance: &Instance, id: i64) -> impl Future<Output = Result<Rows<Rename>>> + Send;

    /// `request`, for this title.
    fn addressed(request: CommandRequest, id: i64) -> CommandRequest;

    /// The body of a bulk delete, and the operation that sends it.
    type FileList: Send + Sync;
    fn file_list(file_ids: Vec<i64>) -> Self::FileList;
    fn delete_files(body: &Self::FileList) -> impl Write;

    /// Lidarr and Chaptarr do the matching themselves, once they are told the artist or author.
    fn assigned_title(_: &Self::Assignment) -> Option<i64> {
        None
    }

    /// What the caller says that one file holds, if anything.
    fn assigned(
        instance: &Instance,
        assignment: &Self::Assignment,
    ) -> impl Future<Output = Result<Option<Match>>> + Send;
}

#[derive(Default, Serialize, JsonSchema)]
pub struct MediaFile {
    pub file_id: i64,
    pub path: String,
    pub size: u64,
    pub season: Option<i64>,
    pub album_id: Option<i64>,
    pub book_id: Option<i64>,
    pub quality: Option<String>,
    /// The app still wants a better one.
    pub below_cutoff: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub languages: Vec<String>,
    pub video_codec: Option<String>,
    pub audio_codec: Option<String>,
    pub subtitles: Option<String>,
    pub release_group: Option<String>,
    pub added: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(bound = "")]
#[schemars(bound = "")]
struct Which<L: Files> {
    #[serde(flatten)]
    id: LibraryId<L>,
    #[serde(flatten)]
    part: L::Part,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Listing {
    title: Box<str>,
    /// Of all the files that match, and not only this page.
    total_size: u64,
    #[serde(flatten)]
    files: List<MediaFile>,
}

async fn files<L: Files>(instance: Arc<Instance>, which: Which<L>) -> Result<Listing> {
    // First, because a title that does not exist has an empty list of files.
    let (title, _) = by_id::<L>(&instance, which.id.0).await?;
    let files = L::on_disk(&instance, which.id.0).await?;
    let part = |file: &MediaFile| file.season.or(file.album_id).or(file.book_id);
    let mut files = instance.owned_by(L::part(&which.part), files, part)?;
    files.rows.sort_by(|a, b| (a.season, &a.path).cmp(&(b.season, &b.path)));
    Ok(Listing {
        title: title.work.name,
        total_size: total_size(&files.rows),
        files: which.page.of(files),
    })
}

fn total_size<'a>(files: impl IntoIterator<Item = &'a MediaFile>) -> u64 {
    files.into_iter().map(|file| file.size).fold(0, u64::saturating_add)
}

/// Every file of the title, for a plan that must not understate.
pub async fn all_files<L: Files>(instance: &Instance, id: i64) -> Result<Vec<MediaFile>> {
    instance.whole(L::on_disk(instance, id).await?)
}

/// The title's files among `file_ids`, and the ids that are not its files, or no longer are.
async fn chosen<L: Files>(
    instance: &Instance,
    (id, title): (i64, &Title),
    file_ids: &[i64],
) -> Result<(Vec<MediaFile>, Vec<i64>)> {
    let mut others = BTreeSet::from_iter(file_ids.iter().copied());
    let mut files = all_files::<L>(instance, id).await?;
    files.retain(|file| others.remove(&file.file_id));
    if files.is_empty() {
        let message = format!("{} has none of these files.", named(title));
        let hint = format!("{}.files gives each file's file_id.", L::SERVICE.key());
        return Err(ToolError::new(Code::NotFound, message, hint).about("file_ids"));
    }
    Ok((files, others.into_iter().collect()))
}

/// One line for each of the first entries, and the count and size of the rest.
fn itemised(entries: impl IntoIterator<Item = (String, u64)>) -> String {
    let mut entries = entries.into_iter();
    let mut lines: String =
        entries.by_ref().take(MOST_NAMED).map(|(line, _)| format!("\n- {line}")).collect();
    let rest: Vec<u64> = entries.map(|(_, bytes)| bytes).collect();
    if !rest.is_empty() {
        lines += &format!("\n- and {} more", rest.len());
        if let bytes @ 1.. = rest.into_iter().fold(0, u64::saturating_add) {
            lines += &format!(" ({})", text::bytes(bytes));
        }
    }
    lines + "\n"
}
