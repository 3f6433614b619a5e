//! `manual_import`. The app's command skips every check and replaces what is there, so the checks
//! are here.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use arrstack::servarr::types::CommandRequest;
use serde_json::{Value, json};

use super::candidates::{Existing, Source, replace_existing_files};
use super::selection::{choose, refuse_library_files};
use super::{Candidate, Files, Match, MediaFile, all_files, itemised, total_size};
use crate::media::trouble::of_rejection;
use crate::tools::commands::{Command, carry_out, request};
use crate::tools::kit::prelude::*;
use crate::tools::library::RecycleBin;

pub fn tools<L: Files>() -> Vec<Tool> {
    let present_files = match L::SERVICE {
        Service::Chaptarr => "beside any that the book has",
        _ => "replacing the library's own for the same content",
    };
    vec![
        Tool::write(L::SERVICE, "manual_import", plan::<L>, apply::<L>)
            .destructive()
            .not_idempotent()
            .topic(Topic::Downloads)
            .also("force import anyway by hand stuck blocked finished download move into library")
            .describe(format!(
                "Import files from a finished download or a folder, {present_files}. Look first with \
                 {}.import_candidates.",
                L::SERVICE.key()
            )),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(bound = "")]
#[schemars(bound = "")]
struct Import<L: Files> {
    #[serde(flatten)]
    source: Source,
    /// Import these even if rejected (default all that are matched and not rejected)
    #[schemars(length(min = 1))]
    candidate_ids: Option<Vec<i64>>,
    #[serde(flatten)]
    assignment: L::Assignment,
    /// Default: copy from a folder; a download is moved unless it is seeding
    import_mode: Option<Mode>,
}

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Copy,
    Move,
}

struct Importing {
    request: CommandRequest,
    before: Existing,
    skipped: Vec<i64>,
}

#[derive(Serialize, JsonSchema)]
struct Imported {
    files_sent: usize,
    /// New in the library. Absent while the command runs, or if its work could not be checked.
    imported: Option<Vec<String>>,
    /// Gone from the library.
    replaced: Option<Vec<String>>,
    /// Rejected, unmatched or no longer there.
    skipped_candidate_ids: Option<Vec<i64>>,
    command: Command,
    hint: Option<String>,
}

async fn plan<L: Files>(
    instance: Arc<Instance>,
    import: Import<L>,
) -> Result<Planned<Importing, Imported>> {
    let Import { source, candidate_ids, assignment, import_mode } = import;
    let assigned = L::assigned(&instance, &assignment).await?;
    let all =
        instance.whole(source.candidates(&instance, L::assigned_title(&assignment)).await?)?;
    let (chosen, skipped) = choose(all, candidate_ids, assigned)?;
    let (plan, request, before) = plan_files::<L>(&instance, chosen, &source, import_mode).await?;
    Ok(Planned::Change(plan, Importing { request, before, skipped }))
}

/// The import of a queued download, for a caller that sends and verifies it by itself.
pub struct DownloadImport {
    pub plan: Plan,
    pub request: CommandRequest,
    pub title_id: i64,
    /// Its episodes, albums or books.
    pub part_ids: Vec<i64>,
}

/// Takes the files that are not rejected. If there are none, it overrules the rejections that are
/// matters of judgement.
pub async fn plan_download_import<L: Files>(
    instance: &Instance,
    queue_id: i64,
) -> Result<DownloadImport> {
    let source = Source { queue_id: Some(queue_id), folder: None };
    let all = instance.whole(source.candidates(instance, None).await?)?;
    let ids_if = |allowed: fn(&String) -> bool| {
        let fit = all.iter().filter(|it| it.matched.is_some() && it.rejections.iter().all(allowed));
        unless_empty(fit.map(|file| file.id).collect())
    };
    let ids = ids_if(|_| false).or_else(|| ids_if(|why| of_rejection(why).can_be_overruled()));
    let by_hand = format!("Choose and map its files with {}.manual_import.", L::SERVICE.key());
    let unfit = |why: &str| {
        ToolError::invalid("remedies", format!("cannot import {queue_id}: {why}."), &by_hand)
    };
    let ids = ids.ok_or_else(|| unfit("it has no file that is matched and fit to import"))?;
    let (chosen, _) =
        choose(all, Some(ids), None).map_err(|_| unfit("several files are for the same thing"))?;

    let matches = || chosen.iter().filter_map(|file| file.matched.as_ref());
    let titles: BTreeSet<_> = matches().map(|matched| matched.title_id).collect();
    let (Some(&title_id), 1) = (titles.first(), titles.len()) else {
        return Err(unfit("its files are for several titles"));
    };
    let parts =
        |it: &Match| it.album_id.or(it.book_id).map_or(it.part_ids.clone(), |whole| vec![whole]);
    let part_ids = matches().flat_map(parts).collect();
    let (plan, request, _) = plan_files::<L>(instance, chosen, &source, None).await?;
    Ok(DownloadImport { plan, request, title_id, part_ids })
}

async fn plan_files<L: Files>(
    instance: &Instance,
    mut chosen: Vec<Candidate>,
    source: &Source,
    import_mode: Option<Mode>,
) -> Result<(Plan, CommandRequest, Existing)> {
    // A download can be seeding from a title's own folder.
    if source.folder.is_some() || !matches!(import_mode, Some(Mode::Copy)) {
        refuse_library_files(instance, &chosen).await?;
    }
    let before = Existing::read::<L>(instance, &chosen).await?;
    let bin = RecycleBin::read(instance).await?;
    chosen.sort_by_cached_key(|file| Reverse((total_size(before.replaced_by(file)), file.bytes)));

    // With no download to say otherwise `auto` moves, which would break a torrent that seeds.
    let (mode, means) = match (import_mode, source.queue_id) {
        (Some(Mode::Move), _) => ("move", "They are moved, which breaks any seeding."),
        (Some(Mode::Copy), _) | (None, None) => ("copy", "They are copied or linked."),
        (None, Some(_)) => ("auto", "They are moved, unless the download is seeding."),
    };
    let mut replaced: Vec<&MediaFile> = Vec::new();
    let mut targets = Vec::new();
    for file in &chosen {
        let old: Vec<_> = before.replaced_by(file).collect();
        let places: Vec<_> = old.iter().map(|old| (&old.path, old.size)).collect();
        let identity = json!([file.path, file.bytes, file.matched, places, bin.path]);
        // One file can hold several episodes, and is erased once.
        let mut first_seen = old;
        first_seen.retain(|old| replaced.iter().all(|seen| seen.file_id != old.file_id));
        targets.push(Target::new(&identity).erasing(total_size(first_seen.iter().copied())));
        replaced.extend(first_seen);
    }
    let losses = match (replaced.len(), total_size(replaced)) {
        (0, _) => "No existing file is replaced.".to_owned(),
        (count, bytes) => format!(
            "This erases {}, {} ({bytes} bytes). {bin}",
            text::counted(count, "existing file"),
            text::bytes(bytes)
        ),
    };
    let cleanup = source.queue_id.map(|_| " The app may then remove the rest of the download.");
    let edition = match L::SERVICE {
        Service::Lidarr => {
            " Each album switches to these files' edition, which can unlink its present files."
        }
        Service::Chaptarr => " A book that has files already gets these as well.",
        _ => "",
    };
    let summary = format!(
        "Import {}:{}{losses} {means}{}{edition}",
        text::counted(chosen.len(), "file"),
        itemised(chosen.iter().map(|file| (line(file, &before), file.bytes))),
        cleanup.unwrap_or_default(),
    );

    let request = CommandRequest {
        files: chosen.iter().filter_map(|file| entry(L::SERVICE, file)).collect(),
        import_mode: Some(mode.to_owned()),
        replace_existing_files: replace_existing_files(L::SERVICE),
        ..request("ManualImport")
    };
    Ok((Plan::many(Tier::Destructive, summary, targets), request, before))
}

async fn apply<L: Files>(
    instance: Arc<Instance>,
    writer: Writer,
    Importing { request, before, skipped }: Importing,
) -> Result<Imported> {
    let command = carry_out(&instance, &writer, &request).await?;
    // The command completes even if it could import nothing.
    let changes = if command.finished { changes::<L>(&instance, &before).await.ok() } else { None };
    let (imported, replaced) = changes.unzip();
    let files_sent = request.files.len();
    let fell_short = imported.as_ref().is_some_and(|imported| imported.len() < files_sent);
    Ok(Imported {
        files_sent,
        imported,
        replaced,
        skipped_candidate_ids: unless_empty(skipped),
        command,
        hint: fell_short.then(|| format!("Not every file arrived. {}'s log says why.", L::SERVICE)),
    })
}

/// The paths that have come, and those that have gone.
async fn changes<L: Files>(
    instance: &Instance,
    before: &Existing,
) -> Result<(Vec<String>, Vec<String>)> {
    fn only_in(these: &[MediaFile], those: &[MediaFile]) -> impl Iterator<Item = String> {
        let key = |file: &MediaFile| (file.file_id, file.size);
        let those: BTreeSet<_> = those.iter().map(key).collect();
        these.iter().filter(move |file| !those.contains(&key(file))).map(|file| file.path.clone())
    }
    let (mut come, mut gone) = (Vec::new(), Vec::new());
    for (&id, before) in &before.0 {
        let after = all_files::<L>(instance, id).await?;
        come.extend(only_in(&after, before));
        gone.extend(only_in(before, &after));
    }
    Ok((come, gone))
}

fn line(file: &Candidate, existing: &Existing) -> String {
    let sized = |path, bytes| format!("{} ({})", text::quoted(path), text::bytes(bytes));
    let mut line = sized(&file.path, file.bytes);
    line.extend(file.matched.iter().map(|matched| format!(" as {}", matched.label)));
    line.extend(
        existing.replaced_by(file).map(|old| format!(", replacing {}", sized(&old.path, old.size))),
    );
    line.extend(file.rejections.iter().map(|why| format!(", despite {}", text::quoted(why))));
    line
}

/// A file as the command takes it: what the listing nests, flattened to ids.
fn entry(service: Service, file: &Candidate) -> Option<Value> {
    let (Match { title_id, part_ids, album_id, book_id, .. }, found) =
        (file.matched.as_ref()?, &file.resource);
    let common = json!({
        "path": file.path,
        "downloadId": found.download_id,
        "quality": found.quality,
        "releaseGroup": found.release_group,
        "indexerFlags": found.indexer_flags,
        "folderName": found.folder_name,
    });
    let own = match service {
        Service::Sonarr => json!({
            "seriesId": title_id,
            "episodeIds": part_ids,
            "languages": found.languages,
            "releaseType": found.release_type,
        }),
        Service::Radarr => json!({ "movieId": title_id, "languages": found.languages }),
        Service::Lidarr => json!({
            "artistId": title_id,
            "albumId": album_id,
            "albumReleaseId": found.album_release_id,
            "trackIds": part_ids,
        }),
        Service::Chaptarr => {
            json!({ "authorId": title_id, "bookId": book_id, "editionId": found.edition_id })
        }
        _ => return None,
    };
    // The apps refuse a null where they expect a number.
    let members = common.as_object()?.iter().chain(own.as_object()?);
    let present = members.filter(|(_, value)| !value.is_null());
    Some(present.map(|(name, value)| (name.clone(), value.clone())).collect())
}
