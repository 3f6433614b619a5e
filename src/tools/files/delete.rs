//! `files_delete`. It takes one title, since the apps resolve a whole request against the first
//! file's folder, and would drop the others' records and leave their files behind.

use std::cmp::Reverse;

use serde_json::json;

use super::{Files, MediaFile, all_files, chosen, itemised, total_size};
use crate::tools::kit::prelude::*;
use crate::tools::library::{LibraryId, RecycleBin, by_id, named};

pub fn tools<L: Files>() -> Vec<Tool> {
    vec![
        Tool::write(L::SERVICE, "files_delete", plan::<L>, apply::<L>)
            .destructive()
            .also("remove erase bad corrupt broken wrong copy episode season track free space keep")
            .describe(format!(
                "Erase files of one {0} from disk, by their file_ids from {1}.files. The {0} stays in \
                 the library: to remove it use {2}.",
                L::NOUN,
                L::SERVICE.key(),
                L::tool("delete")
            )),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(bound = "")]
#[schemars(bound = "")]
struct Delete<L: Files> {
    #[serde(flatten)]
    id: LibraryId<L>,
    #[schemars(length(min = 1))]
    file_ids: Vec<i64>,
}

struct Deletion {
    id: i64,
    title: Box<str>,
    files: Vec<MediaFile>,
    skipped: Vec<i64>,
}

#[derive(Serialize, JsonSchema)]
struct Deleted {
    title: Box<str>,
    deleted_file_ids: Vec<i64>,
    size: u64,
    /// Not this title's files, or gone already.
    skipped_file_ids: Option<Vec<i64>>,
    /// Still there afterwards.
    failed_file_ids: Option<Vec<i64>>,
    /// Whether the files could be listed again, to check.
    verified: bool,
}

async fn plan<L: Files>(
    instance: Arc<Instance>,
    Delete { id, file_ids }: Delete<L>,
) -> Result<Planned<Deletion, Deleted>> {
    let id = id.0;
    let (title, _) = by_id::<L>(&instance, id).await?;
    let (mut files, skipped) = chosen::<L>(&instance, (id, &title), &file_ids).await?;
    files.sort_by_key(|file| Reverse(file.size));
    let bin = RecycleBin::read(&instance).await?;

    let line = |file: &MediaFile| {
        (format!("{} ({})", text::quoted(&file.path), text::bytes(file.size)), file.size)
    };
    let bytes = total_size(&files);
    let mut summary = format!(
        "Erase {} of {}, {} ({bytes} bytes):{}{bin} What stays monitored may be downloaded again.",
        text::counted(files.len(), "file"),
        named(&title),
        text::bytes(bytes),
        itemised(files.iter().map(line)),
    );
    if !skipped.is_empty() {
        summary += &format!(" Skipped, since they are not its files: {skipped:?}.");
    }
    let target = |file: &MediaFile| {
        Target::new(&json!([file.file_id, file.path, file.size, bin.path])).erasing(file.size)
    };
    let plan = Plan::many(Tier::Destructive, summary, files.iter().map(target).collect());
    Ok(Planned::Change(plan, Deletion { id, title: title.work.name, files, skipped }))
}

async fn apply<L: Files>(
    instance: Arc<Instance>,
    writer: Writer,
    Deletion { id, title, files, skipped }: Deletion,
) -> Result<Deleted> {
    let ids = |files: &[MediaFile]| files.iter().map(|file| file.file_id).collect::<Vec<_>>();
    erase::<L>(&instance, &writer, ids(&files)).await?;

    let left = all_files::<L>(&instance, id).await.ok().map(|left| ids(&left));
    let (failed, deleted): (Vec<_>, Vec<_>) = files
        .into_iter()
        .partition(|file| left.as_ref().is_some_and(|left| left.contains(&file.file_id)));
    Ok(Deleted {
        title,
        deleted_file_ids: ids(&deleted),
        size: total_size(&deleted),
        skipped_file_ids: unless_empty(skipped),
        failed_file_ids: unless_empty(ids(&failed)),
        verified: left.is_some(),
    })
}

/// The files must all be one title's.
pub async fn erase<L: Files>(
    instance: &Instance,
    writer: &Writer,
    file_ids: Vec<i64>,
) -> Result<()> {
    let body = L::file_list(file_ids);
    writer.send(L::delete_files(&body)).await?;
    instance.titles.forget().await;
    Ok(())
}
