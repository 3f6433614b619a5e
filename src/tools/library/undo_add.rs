//! Undoing an add: the title goes, and its files stay.

use serde_json::{Value, json};

use super::{Library, identity, named, unshelve};
use crate::media::Title;
use crate::tools::kit::prelude::*;

#[derive(Deserialize, Serialize)]
pub struct Added {
    id: i64,
    identity: String,
    settings: Value,
}

pub type Record = Reversal<(), Added>;

pub fn undo<L: Library>() -> Undo<Record> {
    Undo::new(format!("{}_delete", L::NOUN), plan::<L>, apply::<L>)
}

pub fn reversal(title: &Title) -> Option<Record> {
    let added = Added { id: title.id?, identity: identity(title), settings: settings(title) };
    Some(Reversal { before: (), after: added })
}

/// What the add chose. Monitoring is left out: the app settles that in the background.
fn settings(title: &Title) -> Value {
    json!({ "path": title.path, "quality_profile_id": title.quality_profile_id })
}

async fn plan<L: Library>(
    instance: Arc<Instance>,
    Reversal { after: added, .. }: Record,
) -> Result<Planned<(i64, Title), Undone>> {
    let stale = |what| Undone::too_late(&format!("the {} that was added {what}.", L::NOUN));
    let resource = instance.find(L::get(added.id)).await?;
    let resource = resource.ok_or_else(|| stale("has been deleted since"))?;
    let title = L::title(&resource).ok_or_else(|| instance.unreadable("a title"))?;
    if identity(&title) != added.identity {
        return Err(stale("no longer has that id: another title does"));
    }
    if settings(&title) != added.settings {
        return Err(stale("has been moved or given another profile since"));
    }
    let summary = format!(
        "Remove the {} {} again. Any files stay in {}, and downloads already started go on.",
        L::NOUN,
        named(&title),
        text::quoted(&title.path)
    );
    let target = Target::new(&json!([added, title.path])).deleted_with(0);
    Ok(Planned::Change(Plan::destructive(summary, target), (added.id, title)))
}

async fn apply<L: Library>(
    instance: Arc<Instance>,
    writer: Writer,
    (id, title): (i64, Title),
) -> Result<Undone> {
    writer.send(L::delete(id, false, false)).await?;
    unshelve(&instance, id).await;
    let msg = format!("Removed {}. Any files were kept.", named(&title));
    Ok(Undone::new(vec![id], msg))
}
