//! Adding a title. Each app supplies its arguments and the body to send; the rest is here.

use serde::de::DeserializeOwned;
use serde_json::json;

use super::placement::{Placement, Wishes};
use super::{Library, TitleRow, by_external_id, label, lookup_term, named, pick, undo_add};
use crate::media::{ExternalId, Title, folder};
use crate::tools::kit::prelude::*;

/// The arguments of one app's add tool.
pub trait AddArguments: DeserializeOwned + Serialize + JsonSchema + Send + Sync + 'static {
    type App: Library;

    /// Also the place to refuse arguments that contradict each other.
    fn external_id(&self) -> Result<ExternalId>;
    fn wishes(&self) -> &Wishes;
    /// What will be monitored, for the summary.
    fn monitors(&self) -> String;
    fn starts_search(&self) -> bool;

    /// What to send, given the outside catalogue's entry.
    fn body(
        &self,
        instance: &Instance,
        entry: Resource<Self>,
        placement: &Placement,
    ) -> impl Future<Output = Result<Resource<Self>>> + Send;
}

type Resource<A> = <<A as AddArguments>::App as Library>::Resource;

pub fn tool<A: AddArguments>() -> Tool {
    let (noun, external_id) = (A::App::NOUN, A::App::EXTERNAL_ID);
    let (verb, undo) = (format!("{noun}_add"), undo_add::undo::<A::App>());
    Tool::reversible(A::App::SERVICE, &verb, plan::<A>, apply::<A::App>, undo).open_world().also("get want download request follow new").describe(format!(
        "Add one {noun} to the library, monitored, and start its download. Get the {external_id} from \
         {}; never guess it. Safe to repeat: one that is there already is left as it is.",
        A::App::tool("lookup")
    ))
}

struct Addition<L: Library> {
    id: ExternalId,
    body: L::Resource,
    placement: Placement,
    starts_search: bool,
}

#[derive(Serialize, JsonSchema)]
struct Added {
    #[serde(flatten)]
    row: TitleRow,
    already_added: bool,
    quality_profile_id: Option<i64>,
    quality_profile: Option<String>,
    metadata_profile_id: Option<i64>,
    root_folder_path: Option<String>,
    search_started: bool,
    msg: &'static str,
}

impl Added {
    fn already<L: Library>(title: &Title) -> Self {
        let mut row = TitleRow::new(L::SERVICE, title);
        row.title = Some(title.work.name.clone());
        Self {
            row,
            already_added: true,
            quality_profile_id: title.quality_profile_id,
            quality_profile: None,
            metadata_profile_id: title.metadata_profile_id,
            root_folder_path: folder::parent(&title.path).map(String::from),
            search_started: false,
            msg: "It was already in the library. Nothing was changed, and no other argument was applied.",
        }
    }
}

async fn plan<A: AddArguments>(
    instance: Arc<Instance>,
    arguments: A,
) -> Result<Planned<Addition<A::App>, Added>> {
    let id = arguments.external_id()?;
    if let Some((title, _)) = by_external_id::<A::App>(&instance, &id).await? {
        return Ok(Planned::AlreadyDone(Added::already::<A::App>(&title)));
    }
    let term = lookup_term(&id);
    let Some((title, entry)) = pick::<A::App>(&instance, A::App::look_up(&term), &id).await? else {
        let (noun, external_id) = (A::App::NOUN, A::App::EXTERNAL_ID);
        let message = format!("The outside catalogue has no {noun} with that {external_id}.");
        let hint = format!("Find it by name with {}.", A::App::tool("lookup"));
        return Err(ToolError::new(Code::NotFound, message, hint).about(external_id));
    };

    let placement = arguments.wishes().settle::<A::App>(&instance).await?;
    let body = arguments.body(&instance, entry, &placement).await?;
    let Placement { profile, root_folder } = &placement;
    let summary = format!(
        "Add {} under {} with the profile {}, monitor {}, and {}.",
        named(&title),
        text::quoted(root_folder),
        text::quoted(&profile.name),
        arguments.monitors(),
        if arguments.starts_search() { "search for it now" } else { "start no search" },
    );
    let plan = Plan::write(summary, Target::new(&json!([term, root_folder, profile.id])));
    Ok(Planned::Change(
        plan.reversible(),
        Addition { id, body, placement, starts_search: arguments.starts_search() },
    ))
}

async fn apply<L: Library>(
    instance: Arc<Instance>,
    writer: Writer,
    addition: Addition<L>,
) -> Result<(Added, Option<undo_add::Record>)> {
    let title = match create::<L>(&instance, &writer, &addition.body).await {
        // Someone else may have added it since the plan was made.
        Err(refusal) if refusal.code == Code::UpstreamBadRequest => {
            let rival = by_external_id::<L>(&instance, &addition.id).await.ok().flatten();
            return rival.map(|(title, _)| (Added::already::<L>(&title), None)).ok_or(refusal);
        }
        created => created?,
    };
    let added = Added {
        already_added: false,
        quality_profile: Some(addition.placement.profile.name),
        root_folder_path: Some(addition.placement.root_folder),
        search_started: addition.starts_search,
        msg: "Added. Its details fill in over the next minute.",
        ..Added::already::<L>(&title)
    };
    Ok((added, undo_add::reversal(&title)))
}

/// Sends an add, and puts the new title in the index.
pub async fn create<L: Library>(
    instance: &Instance,
    writer: &Writer,
    body: &L::Resource,
) -> Result<Title> {
    let created = writer.send(L::add(body)).await?;
    let title = L::title(&created).filter(|title| title.id.is_some()).ok_or_else(|| {
        let message = format!(
            "{} accepted the {}, but its answer does not show it.",
            instance.source,
            L::NOUN
        );
        ToolError::new(Code::OutcomeUnknown, message, format!("Check with {}.", L::tool("search")))
    })?;

    instance
        .titles
        .update(|shelf| {
            shelf.index.remove_where(|shelved| shelved.id == title.id);
            shelf.put(label::<L>(&created));
        })
        .await;
    Ok(title)
}

/// For `#[serde(default = "yes")]`.
pub fn yes() -> bool {
    true
}
