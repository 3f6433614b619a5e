//! How things stood when a download was found stuck, to prove later that it is not any more,
//! whoever has done whatever to it since.

use jiff::Timestamp;
use serde_json::json;

use super::facts::{self, HISTORY_DEPTH};
use super::verify::Scene;
use super::watch::Record;
use crate::media::trouble::{Holdings, Outcome, Remedy, judge, judge_recovery};
use crate::tools::kit::prelude::*;
use crate::tools::servarr::events::{self, Event, Which};
use crate::tools::servarr::queue;
use crate::tools::stack::triage::survey::Download;

#[derive(Deserialize, Serialize)]
pub struct Baseline(Record);

impl Baseline {
    pub async fn take(instance: &Instance, download: &Download) -> Result<Self> {
        let title_id = queue::title_id(&download.record);
        Ok(Self(Record {
            queue_id: download.queue_id,
            title: download.name().to_owned(),
            download_id: download.record.download_id.clone(),
            title_id,
            // The one whose proof reads the most.
            remedy: Remedy::Replace,
            sent_at: Timestamp::now(),
            history_end: facts::history_end(instance).await?,
            files_before: facts::holdings(instance, title_id, &download.part_ids).await?,
            queue_was_renewed: false,
            refusal: None,
            proof: None,
        }))
    }

    /// What proves it fixed, or else what is still seen. Nothing is taken from an earlier check.
    pub async fn check(self, stack: &Stack, instance: &Instance) -> Result<(Outcome, String)> {
        let Self(mut found) = self;
        let scene = Scene::read(instance).await?;
        let problem = scene.download(&found).and_then(Download::problem);
        if let Some(problem) = problem.filter(|problem| problem.is_stuck()) {
            let seen = format!("It is still in the queue, with the problem {}.", json!(problem));
            return Ok((Outcome::NotFixed, seen));
        }
        if found.title_id.is_none() {
            identify(instance, &mut found).await?;
        }
        let repair = latest_repair(stack, instance, &found).await?;
        found.queue_was_renewed = repair.as_ref().is_some_and(|it| it.queue_was_renewed);
        let mut verdict = judge_recovery(&scene.aftermath(instance, &found).await?);
        // Only a repair's record tells a download that was meant to go from one that vanished.
        if let Some(repair) = repair.filter(|_| verdict.0 != Outcome::Fixed) {
            verdict = judge(repair.remedy, &scene.aftermath(instance, &repair).await?);
        }
        Ok((verdict.0, verdict.1.to_owned()))
    }
}

/// For a download that the app could not match: it is whatever it has been imported as since.
async fn identify(instance: &Instance, found: &mut Record) -> Result<()> {
    let Some(id) = found.download_id.as_deref() else { return Ok(()) };
    let which = Which { download_id: Some(id), ..Which::default() };
    let mut imports = instance.whole(which.newest(instance, HISTORY_DEPTH).await?)?;
    imports.retain(|it| {
        it.id > Some(found.history_end) && Event::of(instance.service, it) == Some(Event::Imported)
    });
    found.title_id = imports.first().and_then(events::title_id);
    let parts = imports.iter().map(|it| events::part_id(it).unwrap_or_default());
    found.files_before = Holdings::from_iter(parts.map(|part| (part, [].into())));
    Ok(())
}

async fn latest_repair(
    stack: &Stack,
    instance: &Instance,
    found: &Record,
) -> Result<Option<Record>> {
    let Some(download_id) = found.download_id.clone() else { return Ok(None) };
    let stored = stack.state.latest_repair_of(instance.identity.clone(), download_id).await?;
    let record = stored.map(|it| serde_json::from_str::<Record>(&it)).transpose();
    let record = record.map_err(ToolError::internal)?;
    Ok(record.filter(|it| it.sent_at >= found.sent_at && it.refusal.is_none()))
}
