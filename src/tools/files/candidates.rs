//! `import_candidates`: the files of a download or a folder, and what the app takes each for.

use std::collections::BTreeMap;

use arrstack::servarr::ListImportCandidates;
use arrstack::servarr::types::ManualImportResource;

use super::{Files, MediaFile, all_files};
use crate::tools::kit::prelude::*;
use crate::tools::library::OwnId;
use crate::tools::servarr::queue;

pub fn tools<L: Files>() -> Vec<Tool> {
    vec![
        Tool::read(L::SERVICE, "import_candidates", list::<L>)
            .topic(Topic::Downloads)
            .also("finished completed stuck blocked not imported importable inside why")
            .describe(format!(
                "The files in a finished download or a folder: what {} takes each for, why it rejects \
                 it, and which files it would replace. To import them use {}.manual_import.",
                L::SERVICE,
                L::SERVICE.key()
            )),
    ]
}

// Where the files are. Not a doc comment, which would become its parent's.
#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Source {
    /// A download in the queue. Give this or folder
    pub queue_id: Option<i64>,
    /// A full path on the app's machine
    pub folder: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    #[serde(flatten)]
    source: Source,
    #[serde(flatten)]
    page: Page,
}

pub struct Candidate {
    pub id: i64,
    pub path: String,
    pub bytes: u64,
    pub matched: Option<Match>,
    pub rejections: Vec<String>,
    /// An import repeats its quality, languages and so on.
    pub resource: ManualImportResource,
}

/// What a file holds.
#[derive(Clone, Default, Serialize)]
pub struct Match {
    pub title_id: i64,
    /// In words, with the names quoted.
    pub label: String,
    /// Its episodes or tracks. A film has none.
    pub part_ids: Vec<i64>,
    pub album_id: Option<i64>,
    pub book_id: Option<i64>,
    /// The files that those have now, with 0 for none.
    pub file_ids: Vec<i64>,
}

/// The library's files, by the id of their title.
pub struct Existing(pub BTreeMap<i64, Vec<MediaFile>>);

#[derive(Serialize, JsonSchema)]
struct Row {
    candidate_id: i64,
    path: String,
    size: u64,
    quality: Option<String>,
    #[serde(flatten)]
    id: OwnId,
    /// Absent if the app cannot tell.
    matched_to: Option<String>,
    rejections: Option<Vec<String>>,
    /// The library's files that importing it would erase.
    replaces: Option<Vec<String>>,
}

async fn list<L: Files>(instance: Arc<Instance>, which: Which) -> Result<List<Row>> {
    let candidates = which.page.of(which.source.candidates(&instance, None).await?);
    let existing = Existing::read::<L>(&instance, &candidates.items).await?;
    let row = |candidate: Candidate| {
        let replaces = existing.replaced_by(&candidate).map(|file| file.path.clone()).collect();
        let Candidate { id, path, bytes, matched, rejections, resource } = candidate;
        Some(Row {
            candidate_id: id,
            path,
            size: bytes,
            quality: resource.quality.and_then(|model| model.quality?.name),
            id: OwnId::new(L::SERVICE, matched.as_ref().map(|matched| matched.title_id)),
            matched_to: matched.map(|matched| matched.label),
            rejections: unless_empty(rejections),
            replaces: unless_empty(replaces),
        })
    };
    Ok(candidates.filter_map(row).or_else(NO_FILES))
}

pub const NO_FILES: &str = "The app sees no media files there. The download may be unfinished or \
    packed, or the path may be another on the app's machine.";

impl Source {
    pub async fn candidates(
        &self,
        instance: &Instance,
        title_id: Option<i64>,
    ) -> Result<Rows<Candidate>> {
        let download_id = match (self.queue_id, self.folder.as_deref()) {
            (Some(queue_id), None) => Some(download_id(instance, queue_id).await?),
            (None, Some(folder)) if is_full_path(folder) => None,
            (None, Some(_)) => {
                let hint = "Give it as the app sees it, from the root and without `..`.";
                return Err(ToolError::invalid("folder", "is not a full path.", hint));
            }
            _ => {
                let hint = format!("{}.queue gives the queue_id.", instance.service.key());
                return Err(ToolError::invalid(
                    "queue_id",
                    "or `folder` is needed, not both.",
                    hint,
                ));
            }
        };
        // Never a series or film id: with one, the apps list that title's own folder instead.
        let search = ListImportCandidates {
            download_id: download_id.as_deref(),
            folder: self.folder.as_deref(),
            filter_existing_files: Some(true),
            artist_id: title_id.filter(|_| instance.service == Service::Lidarr),
            author_id: title_id.filter(|_| instance.service == Service::Chaptarr),
            replace_existing_files: replace_existing_files(instance.service),
        };
        let mut found = instance.list(search, Candidate::new).await?;
        found.rows.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(found)
    }
}

/// If true, Lidarr first erases the whole album, and Chaptarr the whole book.
pub fn replace_existing_files(service: Service) -> Option<bool> {
    matches!(service, Service::Lidarr | Service::Chaptarr).then_some(false)
}

/// On Unix or on Windows, whichever the app's machine is.
fn is_full_path(path: &str) -> bool {
    let rooted = matches!(path.as_bytes(), [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..]);
    rooted && !path.split(['/', '\\']).any(|step| step == "..")
}

async fn download_id(instance: &Instance, queue_id: i64) -> Result<String> {
    let packs = queue::packs(instance).await?;
    let record = packs.rows.into_iter().flatten().find(|record| record.id == Some(queue_id));
    record.and_then(|record| present(record.download_id)).ok_or_else(|| {
        let message =
            format!("{} has no download with queue_id {queue_id} in a client.", instance.source);
        let hint = format!("{}.queue gives the current ones.", instance.service.key());
        ToolError::new(Code::NotFound, message, hint).about("queue_id")
    })
}

impl Candidate {
    fn new(resource: ManualImportResource) -> Option<Self> {
        let reasons = resource.rejections.iter().map(|rejection| rejection.reason.clone());
        Some(Self {
            id: resource.id?,
            path: resource.path.clone()?,
            bytes: amount(resource.size),
            matched: Match::new(&resource),
            rejections: reasons.collect::<Option<_>>()?,
            resource,
        })
    }
}

impl Match {
    /// `None` unless the app says all that an import needs, the present files included.
    fn new(found: &ManualImportResource) -> Option<Self> {
        if let Some(movie) = &found.movie {
            return Some(Self {
                title_id: movie.id?,
                label: text::quoted(movie.title.as_deref()?),
                file_ids: vec![movie.movie_file_id?],
                ..Self::default()
            });
        }
        if let Some(author) = &found.author {
            // The import is refused without an edition. It leaves the book's present files alone.
            let book = found.edition_id.and(found.book.as_ref())?;
            let names = [author.author_name.as_deref()?, book.title.as_deref()?].map(text::quoted);
            let media_type = text::shorten(book.media_type.as_deref()?, 9);
            return Some(Self {
                title_id: author.id.filter(|id| *id > 0)?,
                label: format!("{} ({media_type})", names.join(", ")),
                book_id: Some(book.id.filter(|id| *id > 0)?),
                ..Self::default()
            });
        }
        let (title_id, name, parts): (_, _, Option<Vec<_>>) = match (&found.series, &found.artist) {
            (Some(series), _) => {
                let episodes = found.episodes.iter().map(|episode| {
                    let label = episode_label(episode.season_number?, episode.episode_number?);
                    Some((episode.id?, episode.episode_file_id?, label))
                });
                (series.id?, text::quoted(series.title.as_deref()?), episodes.collect())
            }
            (None, artist) => {
                let (artist, album) = (artist.as_ref()?, found.album.as_ref()?);
                let names = [artist.artist_name.as_deref()?, album.title.as_deref()?];
                let tracks = found.tracks.iter().map(|track| {
                    let number = text::shorten(track.track_number.as_deref().unwrap_or("?"), 8);
                    Some((track.id?, track.track_file_id?, format!("track {number}")))
                });
                (artist.id?, names.map(text::quoted).join(", "), tracks.collect())
            }
        };
        let parts = parts.filter(|parts| !parts.is_empty())?;
        let (part_ids, file_ids, labels): (_, _, Vec<_>) = parts.into_iter().collect();
        Some(Self {
            title_id,
            label: format!("{name} {}", labels.join(", ")),
            part_ids,
            album_id: found.album.as_ref().and_then(|album| album.id),
            book_id: None,
            file_ids,
        })
    }
}

pub fn episode_label(season: i64, number: i64) -> String {
    format!("S{season:02}E{number:02}")
}

impl Existing {
    /// Fails if a file that would be replaced is not among them, so that none goes unannounced.
    pub async fn read<L: Files>(instance: &Instance, candidates: &[Candidate]) -> Result<Self> {
        let mut existing = BTreeMap::<_, Vec<MediaFile>>::new();
        for matched in candidates.iter().filter_map(|candidate| candidate.matched.as_ref()) {
            let files = match existing.remove(&matched.title_id) {
                Some(files) => files,
                None => all_files::<L>(instance, matched.title_id).await?,
            };
            let is_known = |id: &i64| *id == 0 || files.iter().any(|file| file.file_id == *id);
            if !matched.file_ids.iter().all(is_known) {
                return Err(instance.unreadable("a list of files"));
            }
            existing.insert(matched.title_id, files);
        }
        Ok(Self(existing))
    }

    pub fn replaced_by<'a>(&'a self, by: &'a Candidate) -> impl Iterator<Item = &'a MediaFile> {
        by.matched.iter().flat_map(|matched| {
            let files = self.0.get(&matched.title_id).into_iter().flatten();
            files.filter(|file| matched.file_ids.contains(&file.file_id))
        })
    }
}
