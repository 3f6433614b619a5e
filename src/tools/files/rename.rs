//! `rename_preview` and `rename_apply`

use arrstack::servarr::types::CommandRequest;
use serde_json::json;

use super::{Files, Which, chosen, itemised};
use crate::tools::commands::{Command, carry_out, request};
use crate::tools::kit::prelude::*;
use crate::tools::library::{LibraryId, by_id, named};

const NOTHING_TO_RENAME: &str =
    "The names fit the naming format already, or renaming is turned off in the app's settings.";

pub fn tools<L: Files>() -> Vec<Tool> {
    let (app, noun) = (L::SERVICE.key(), L::NOUN);
    vec![
        Tool::read(L::SERVICE, "rename_preview", preview::<L>)
            .also("filenames names messy misnamed organize would change")
            .describe(format!(
                "Which files of one {noun} do not fit the naming format, and what would each be \
                 called? Changes nothing: for that use {app}.rename_apply."
            )),
        Tool::write(L::SERVICE, "rename_apply", plan::<L>, apply::<L>)
            .sometimes_destructive()
            .also("fix tidy clean up organize filenames names")
            .describe(format!(
                "Rename one {noun}'s files on disk to fit the naming format. To only look use \
                 {app}.rename_preview."
            )),
    ]
}

#[derive(Serialize, JsonSchema)]
pub struct Rename {
    pub file_id: i64,
    pub existing_path: String,
    pub new_path: String,
    /// The season's number, or the album's or book's id.
    #[serde(skip)]
    pub part: Option<i64>,
}

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(bound = "")]
#[schemars(bound = "")]
struct Apply<L: Files> {
    #[serde(flatten)]
    id: LibraryId<L>,
    #[serde(flatten)]
    part: L::Part,
    /// Only these (default all that the preview lists)
    #[schemars(length(min = 1))]
    file_ids: Option<Vec<i64>>,
}

struct Renaming {
    id: i64,
    file_ids: Vec<i64>,
    skipped: Vec<i64>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Renamed {
    /// Absent while the command runs, or if its work could not be checked.
    renamed_file_ids: Option<Vec<i64>>,
    /// Still under their old names afterwards.
    failed_file_ids: Option<Vec<i64>>,
    /// Not this title's files, or in no need of a new name.
    skipped_file_ids: Option<Vec<i64>>,
    command: Option<Command>,
    msg: Option<&'static str>,
}

async fn renames_in<L: Files>(
    instance: &Instance,
    id: i64,
    part: &L::Part,
) -> Result<Rows<Rename>> {
    instance.owned_by(L::part(part), L::renames(instance, id).await?, |rename| rename.part)
}

async fn preview<L: Files>(instance: Arc<Instance>, which: Which<L>) -> Result<List<Rename>> {
    by_id::<L>(&instance, which.id.0).await?;
    let mut renames = renames_in::<L>(&instance, which.id.0, &which.part).await?;
    renames.rows.sort_by(|a, b| a.new_path.cmp(&b.new_path));
    Ok(which.page.of(renames).or_else(NOTHING_TO_RENAME))
}

async fn plan<L: Files>(
    instance: Arc<Instance>,
    Apply { id, part, file_ids: asked }: Apply<L>,
) -> Result<Planned<Renaming, Renamed>> {
    let id = id.0;
    let (title, _) = by_id::<L>(&instance, id).await?;
    let mut renames = instance.whole(renames_in::<L>(&instance, id, &part).await?)?;
    if let Some(asked) = &asked {
        // So that ids which are all wrong do not read as "nothing to do".
        chosen::<L>(&instance, (id, &title), asked).await?;
        renames.retain(|rename| asked.contains(&rename.file_id));
    }
    let file_ids: Vec<_> = renames.iter().map(|rename| rename.file_id).collect();
    let skipped = asked.into_iter().flatten().filter(|id| !file_ids.contains(id)).collect();
    if renames.is_empty() {
        return Ok(Planned::AlreadyDone(Renamed {
            renamed_file_ids: Some(Vec::new()),
            skipped_file_ids: unless_empty(skipped),
            msg: Some(NOTHING_TO_RENAME),
            ..Renamed::default()
        }));
    }

    let line = |Rename { existing_path, new_path, .. }: &Rename| {
        (format!("{} to {}", text::quoted(existing_path), text::quoted(new_path)), 0)
    };
    let summary = format!(
        "Rename {} of {} in {}:{}This cannot be undone.",
        text::counted(renames.len(), "file"),
        named(&title),
        text::quoted(&title.path),
        itemised(renames.iter().map(line))
    );
    let targets = renames.iter().map(|rename| Target::new(&json!([title.path, rename]))).collect();
    let plan = Plan::many(Tier::Destructive, summary, targets);
    Ok(Planned::Change(plan, Renaming { id, file_ids, skipped }))
}

async fn apply<L: Files>(
    instance: Arc<Instance>,
    writer: Writer,
    Renaming { id, file_ids, skipped }: Renaming,
) -> Result<Renamed> {
    let files = file_ids.iter().map(|id| json!(id)).collect();
    let request = L::addressed(CommandRequest { files, ..request("RenameFiles") }, id);
    let command = carry_out(&instance, &writer, &request).await?;

    let mut result = Renamed { skipped_file_ids: unless_empty(skipped), ..Renamed::default() };
    // The command completes even if it could rename nothing.
    if command.finished
        && let Ok(Rows { rows: left, skipped: 0 }) = L::renames(&instance, id).await
    {
        let (failed, renamed) =
            file_ids.into_iter().partition(|id| left.iter().any(|left| left.file_id == *id));
        result.renamed_file_ids = Some(renamed);
        result.failed_file_ids = unless_empty(failed);
    }
    Ok(Renamed { command: Some(command), ..result })
}
