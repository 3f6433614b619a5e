//! Tags: what there are, what uses each, and making and deleting them.

use arrstack::servarr::types::{TagDetailsResource, TagResource};
use arrstack::servarr::{CreateTag, DeleteTag, ListTagDetails};
use serde_json::json;

use super::Library;
use super::names::Names;
use crate::tools::kit::prelude::*;

const MOST_TITLE_IDS: usize = 1000;

pub fn tools<L: Library>() -> Vec<Tool> {
    let (service, key) = (L::SERVICE, L::SERVICE.key());
    // Chaptarr's authors have no editor here.
    let tagger = match service {
        Service::Chaptarr => format!("{service}'s own pages, and {key}.tags to check"),
        _ => L::tool("edit"),
    };
    let undo_create = Undo::new("tag_delete", plan_undo_create, undo_create);
    let undo_delete = Undo::new("tag_create", plan_undo_delete, undo_delete);
    vec![
        Tool::read(service, "tags", list).also("labels unused").describe(format!(
            "List the tags, and how much uses each. For what uses one, see {key}.tag_details."
        )),
        Tool::read(service, "tag_details", details).also("label where used").describe(format!(
            "What uses one tag: the ids of its titles, indexers, lists and so on. For the titles \
             by name use {} with `tag`.",
            L::tool("list")
        )),
        Tool::reversible(service, "tag_create", plan_create, create, undo_create)
            .also("new label make add")
            .describe(format!("Create a tag. Safe to repeat. To put it on titles use {tagger}.")),
        Tool::reversible(service, "tag_delete", plan_delete, delete, undo_delete)
            .destructive()
            .also("remove label unused clean up")
            .describe(format!(
                "Delete a tag that nothing uses. To take a tag off titles use {tagger}."
            )),
    ]
}

#[derive(Clone, PartialEq, Deserialize, Serialize, JsonSchema)]
struct Tag {
    tag_id: i64,
    label: String,
}

#[derive(Serialize, JsonSchema)]
struct Usage {
    #[serde(flatten)]
    tag: Tag,
    title_count: usize,
    /// The first 1000.
    title_ids: Vec<i64>,
    settings: Vec<Users>,
}

/// The indexers, or the import lists, and so on, that have a tag.
#[derive(Serialize, JsonSchema)]
struct Users {
    kind: &'static str,
    ids: Vec<i64>,
}

impl Usage {
    fn new(tag: TagDetailsResource) -> Option<Self> {
        let mut title_ids =
            [tag.series_ids, tag.movie_ids, tag.artist_ids, tag.author_ids].concat();
        let title_count = title_ids.len();
        title_ids.truncate(MOST_TITLE_IDS);
        let settings = [
            ("indexer", tag.indexer_ids),
            ("download client", tag.download_client_ids),
            ("import list", tag.import_list_ids),
            ("notification", tag.notification_ids),
            ("delay profile", tag.delay_profile_ids),
            ("release profile", [tag.restriction_ids, tag.release_profile_ids].concat()),
            ("auto-tagging rule", tag.auto_tag_ids),
        ];
        let settings = settings.into_iter().filter(|(_, ids)| !ids.is_empty());
        let settings = settings.map(|(kind, ids)| Users { kind, ids }).collect();
        let tag = Tag { tag_id: tag.id?, label: tag.label? };
        Some(Self { tag, title_count, title_ids, settings })
    }

    async fn all(instance: &Instance) -> Result<Vec<Self>> {
        instance.whole(instance.list(ListTagDetails, Self::new).await?)
    }

    async fn of(instance: &Instance, given: &str) -> Result<Self> {
        let all = Self::all(instance).await?;
        let labels: Vec<_> = all.iter().map(|it| (it.tag.tag_id, it.tag.label.clone())).collect();
        let id = Names::new(instance, labels.into())?.resolve("tag", given)?;
        let found = all.into_iter().find(|usage| usage.tag.tag_id == id);
        found.ok_or_else(|| instance.unreadable("a tag"))
    }

    /// The apps refuse to delete a tag that is in use, without saying by what.
    fn deletion(self, instance: &Instance) -> Result<(Plan, Tag)> {
        let label = text::quoted(&self.tag.label);
        let settings = self.settings.iter().map(|users| (users.ids.len(), users.kind));
        let users = [(self.title_count, "title")].into_iter().chain(settings);
        let users: Vec<_> = users
            .filter(|(count, _)| *count > 0)
            .map(|(count, kind)| text::counted(count, kind))
            .collect();
        if !users.is_empty() {
            let message = format!("The tag {label} is in use by {}.", users.join(", "));
            let hint = format!(
                "Take it off them first. {}.tag_details lists them.",
                instance.service.key()
            );
            return Err(ToolError::new(Code::InvalidArguments, message, hint));
        }
        let summary = format!("Delete the tag {label}, which nothing uses.");
        Ok((Plan::destructive(summary, Target::new(&json!(self.tag))), self.tag))
    }
}

#[derive(Serialize, JsonSchema)]
struct Row {
    #[serde(flatten)]
    tag: Tag,
    title_count: usize,
    /// Indexers, import lists and other settings that have it.
    setting_count: usize,
}

async fn list(instance: Arc<Instance>, page: Page) -> Result<List<Row>> {
    let row = |Usage { tag, title_count, settings, .. }| Row {
        tag,
        title_count,
        setting_count: settings.iter().map(|users| users.ids.len()).sum(),
    };
    let mut tags = instance.list(ListTagDetails, |tag| Usage::new(tag).map(row)).await?;
    tags.rows.sort_by(|a, b| a.tag.label.cmp(&b.tag.label));
    Ok(page.of(tags))
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Which {
    /// Label or id
    tag: String,
}

async fn details(instance: Arc<Instance>, which: Which) -> Result<Usage> {
    Usage::of(&instance, &which.tag).await
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct New {
    /// Letters, digits and hyphens; stored in lower case
    #[schemars(length(max = 100))]
    label: String,
}

#[derive(Serialize, JsonSchema)]
struct Created {
    #[serde(flatten)]
    tag: Tag,
    already_existed: bool,
}

async fn plan_create(instance: Arc<Instance>, new: New) -> Result<Planned<String, Created>> {
    // The apps look for a twin before they lower the case, and then trip over it.
    let label = new.label.to_lowercase();
    Ok(match Names::tags(&instance).await?.called(&label) {
        Some(tag_id) => {
            Planned::AlreadyDone(Created { tag: Tag { tag_id, label }, already_existed: true })
        }
        None => Planned::Change(creation(&label).reversible(), label),
    })
}

fn creation(label: &str) -> Plan {
    Plan::write(format!("Create the tag {}.", text::quoted(label)), Target::new(&json!(label)))
}

async fn create(
    instance: Arc<Instance>,
    writer: Writer,
    label: String,
) -> Result<(Created, Option<Reversal<(), Tag>>)> {
    let body = TagResource { id: None, label: Some(label) };
    let created = writer.send(CreateTag { body: &body }).await?;
    let (tag_id, label) = created.id.zip(created.label).ok_or_else(|| {
        let message =
            format!("{} accepted the tag, but its answer does not show it.", instance.source);
        let hint = format!("Check with {}.tags.", instance.service.key());
        ToolError::new(Code::OutcomeUnknown, message, hint)
    })?;
    let tag = Tag { tag_id, label };
    let reversal = Reversal { before: (), after: tag.clone() };
    Ok((Created { tag, already_existed: false }, Some(reversal)))
}

async fn plan_undo_create(
    instance: Arc<Instance>,
    Reversal { after: made, .. }: Reversal<(), Tag>,
) -> Result<Planned<Tag, Undone>> {
    let all = Usage::all(&instance).await?;
    let found = all.into_iter().find(|it| it.tag == made);
    let usage =
        found.ok_or_else(|| Undone::too_late("the tag has since been renamed or deleted."))?;
    let (plan, tag) = usage
        .deletion(&instance)
        .map_err(|in_use| ToolError { code: Code::StalePlan, ..in_use })?;
    Ok(Planned::Change(plan, tag))
}

async fn undo_create(instance: Arc<Instance>, writer: Writer, tag: Tag) -> Result<Undone> {
    let (deleted, _) = delete(instance, writer, tag).await?;
    let msg = format!("Deleted the tag {}.", text::quoted(&deleted.label));
    Ok(Undone::new(vec![deleted.deleted_tag_id], msg))
}

#[derive(Serialize, JsonSchema)]
struct Deleted {
    deleted_tag_id: i64,
    label: String,
}

async fn plan_delete(instance: Arc<Instance>, which: Which) -> Result<Planned<Tag, Deleted>> {
    let (plan, tag) = Usage::of(&instance, &which.tag).await?.deletion(&instance)?;
    Ok(Planned::Change(plan.reversible(), tag))
}

async fn delete(
    _: Arc<Instance>,
    writer: Writer,
    tag: Tag,
) -> Result<(Deleted, Option<Reversal<Tag, ()>>)> {
    writer.send(DeleteTag { id: tag.tag_id }).await?;
    let reversal = Reversal { before: tag.clone(), after: () };
    Ok((Deleted { deleted_tag_id: tag.tag_id, label: tag.label }, Some(reversal)))
}

async fn plan_undo_delete(
    instance: Arc<Instance>,
    Reversal { before: Tag { label, .. }, .. }: Reversal<Tag, ()>,
) -> Result<Planned<String, Undone>> {
    match Names::tags(&instance).await?.called(&label) {
        Some(_) => Err(Undone::too_late("a tag with that label exists again.")),
        None => Ok(Planned::Change(creation(&label), label)),
    }
}

async fn undo_delete(instance: Arc<Instance>, writer: Writer, label: String) -> Result<Undone> {
    let (Created { tag, .. }, _) = create(instance, writer, label).await?;
    let label = text::quoted(&tag.label);
    let msg = format!("Created the tag {label} again, with the new tag_id {}.", tag.tag_id);
    Ok(Undone::new(vec![tag.tag_id], msg))
}
