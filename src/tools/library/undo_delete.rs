//! Undoing a delete that kept its files: the title is added again as it was.

use serde_json::json;

use super::add::create;
use super::manage::Managed;
use super::names::Names;
use super::{Library, LibraryId, by_external_id, identity, named, shelf};
use crate::media::{ExternalId, Title, folder};
use crate::tools::kit::prelude::*;

#[derive(Deserialize, Serialize)]
pub struct After {
    /// An exclusion that was there before the delete is not ours to lift.
    added_exclusion: bool,
}

/// `before` is the body of the add that brings it back.
pub type Record<L> = Reversal<<L as Library>::Resource, After>;

pub fn undo<L: Managed>() -> Undo<Record<L>> {
    Undo::new(format!("{}_add", L::NOUN), plan::<L>, apply::<L>)
}

/// Made before the delete, while there is still something to read.
pub async fn reversal<L: Managed>(
    instance: &Instance,
    title: &Title,
    resource: &L::Resource,
    excludes: bool,
) -> Result<Record<L>> {
    let added_exclusion = excludes && exclusion::<L>(instance, title).await?.is_none();
    let before = L::comeback(instance, resource).await?;
    Ok(Reversal { before, after: After { added_exclusion } })
}

async fn exclusion<L: Managed>(instance: &Instance, title: &Title) -> Result<Option<i64>> {
    let Some(id) = title.work.ids.primary() else { return Ok(None) };
    let exclusions = instance.whole(L::exclusions(instance).await?)?;
    Ok(exclusions.into_iter().find(|(_, excluded)| excluded.contains(&id)).map(|(id, _)| id))
}

struct Comeback<L: Managed> {
    body: L::Resource,
    exclusion: Option<i64>,
}

async fn plan<L: Managed>(
    instance: Arc<Instance>,
    Reversal { before: mut body, after }: Record<L>,
) -> Result<Planned<Comeback<L>, Undone>> {
    let known = L::title(&body).and_then(|title| Some((title.work.ids.primary()?, title)));
    let (id, title) =
        known.ok_or_else(|| Undone::too_late("the record does not say what was deleted."))?;
    refuse_rivals::<L>(&instance, &id, &title).await?;

    let mut summary = format!(
        "Add {} again in {} with its old settings, and start no search. Its history is lost, and single episodes \
         that were unmonitored follow their season again.",
        named(&title),
        text::quoted(&title.path)
    );
    let (known, tags) = (Names::tags(&instance).await?, L::tags_mut(&mut body));
    let gone = tags.extract_if(.., |id| known.name(*id).is_none()).count();
    if gone > 0 {
        summary += &format!(" It loses {}, deleted since.", text::counted(gone, "tag"));
    }
    let exclusion =
        if after.added_exclusion { exclusion::<L>(&instance, &title).await? } else { None };
    if exclusion.is_some() {
        summary += " Lift the import list exclusion that the delete added.";
    }
    let target = Target::new(&json!([identity(&title), title.path, exclusion]));
    Ok(Planned::Change(Plan::write(summary, target), Comeback { body, exclusion }))
}

/// Refuses if the title is back already, or another has taken its folder.
async fn refuse_rivals<L: Managed>(
    instance: &Instance,
    id: &ExternalId,
    title: &Title,
) -> Result<()> {
    if by_external_id::<L>(instance, id).await?.is_some() {
        return Err(Undone::too_late(&format!("{} has been added again since.", named(title))));
    }
    let shelf = shelf::<L>(instance, true).await?;
    match shelf.index.iter().find(|other| folder::is_same(&other.path, &title.path)) {
        Some(other) => {
            Err(Undone::too_late(&format!("its folder now belongs to {}.", named(other))))
        }
        None => Ok(()),
    }
}

async fn apply<L: Managed>(
    instance: Arc<Instance>,
    writer: Writer,
    Comeback { body, exclusion }: Comeback<L>,
) -> Result<Undone> {
    let title = create::<L>(&instance, &writer, &body).await?;
    let (key, id) = (LibraryId::<L>::key(), title.id.unwrap_or_default());
    let mut msg = format!("Added {} again, with the new {key} {id}.", named(&title));
    // The title is back, so a failure from here on is only news.
    let mut failed = None;
    if let Some(exclusion) = exclusion {
        failed = writer.send(L::lift_exclusion(exclusion)).await.err().map(|error| error.message);
        msg += match failed {
            None => " Its exclusion is lifted.",
            Some(_) => " Its exclusion may still be there.",
        };
    }
    Ok(Undone { failed, ..Undone::new(vec![id], msg) })
}
