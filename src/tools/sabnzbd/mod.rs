//! SABnzbd. A job is in its queue while it downloads, and in its history from then on.

mod job;

use std::collections::HashSet;

use arrstack::sabnzbd::types::Queue;
use arrstack::sabnzbd::{
    DeleteHistory, DeleteJobs, GetHistory, GetQueue, ListCategories, ListWarnings, PauseJobs,
    PauseQueue, ResumeJobs, ResumeQueue, RetryJob, SetSpeedLimit,
};
use futures_util::future::try_join;
use jiff::Timestamp;

use self::job::scaled;
use super::downloads::{
    self, Category, Client, Filter, Ids, KIB, Limits, State, Status, Transfer, without_addresses,
};
use super::kit::prelude::*;
use super::servarr::system::Check;
use crate::transport::paging::Slice;

/// Its warnings are a log that stays until someone clears it, so only the last day's count.
const RECENT_SECONDS: i64 = 24 * 3600;

pub fn tools() -> Vec<Tool> {
    downloads::tools::<Sabnzbd>()
}

/// For `stack.health`.
pub async fn health(instance: &Instance) -> Result<Rows<Check>> {
    let (queue, log) = try_join(queue(instance, Some(1)), instance.get(ListWarnings)).await?;
    let log = instance.readable(log.warnings.convert(|it| Some((it.time?, it.text?))))?;
    let paused = (queue.paused == Some(true))
        .then(|| Check::warning(Some("queue".into()), "The queue is paused.".into()));
    let (since, mut seen) = (Timestamp::now().as_second() - RECENT_SECONDS, HashSet::new());
    let recent = log.rows.iter().rev().filter(|(time, _)| *time >= since);
    let recent =
        recent.map(|(_, text)| without_addresses(text)).filter(|it| seen.insert(it.clone()));
    let warnings = recent.map(|message| Check::warning(Some("log".into()), message));
    Ok(Rows { rows: paused.into_iter().chain(warnings).collect(), skipped: log.skipped })
}

/// With no `limit`, every job.
async fn queue(instance: &Instance, limit: Option<i64>) -> Result<Queue> {
    instance.get(GetQueue { limit }).await?.queue.ok_or_else(|| instance.unreadable("a queue"))
}

async fn past(instance: &Instance, request: GetHistory<'_>) -> Result<Slice<Transfer>> {
    let history = instance.get(request).await?.history;
    let history = history.ok_or_else(|| instance.unreadable("a history"))?;
    instance.slice(instance.readable(history.slots.convert(job::past))?, history.noofslots)
}

pub struct Sabnzbd;

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Throttle {
    /// 0 is no limit
    download_bytes_per_second: u64,
}

impl From<Throttle> for Limits {
    fn from(throttle: Throttle) -> Self {
        Self {
            download_bytes_per_second: Some(throttle.download_bytes_per_second),
            ..Self::default()
        }
    }
}

impl Client for Sabnzbd {
    const SERVICE: Service = Service::Sabnzbd;
    const NOUN: &'static str = "usenet job";
    const RETRIES: (&'static [State], &'static str) =
        (&[State::Failed], "One that failed goes back into the queue, under a new id.");

    type Throttle = Throttle;

    async fn status(instance: &Instance) -> Result<Status> {
        let queue = queue(instance, Some(1)).await?;
        let limit = scaled(&queue.speedlimit_abs, 1).unwrap_or(0);
        Ok(Status {
            version: queue.version,
            paused: Some(queue.paused.ok_or_else(|| instance.unreadable("a queue"))?),
            download_speed: scaled(&queue.kbpersec, KIB).unwrap_or(0),
            speed_limits: Throttle { download_bytes_per_second: limit }.into(),
            free_space: scaled(&queue.diskspace1, KIB.pow(3)),
            ..Status::default()
        })
    }

    async fn transfers(instance: &Instance) -> Result<Rows<Transfer>> {
        let Queue { slots, paused, .. } = queue(instance, None).await?;
        instance.readable(slots.convert(|slot| job::queued(slot, paused == Some(true))))
    }

    async fn find(instance: &Instance, ids: &Ids) -> Result<Vec<Transfer>> {
        // The queue first, so that a job that moves on meanwhile is seen twice and not missed.
        let mut found = instance.whole(Self::transfers(instance).await?)?;
        let limit = ids.iter().len().try_into().ok();
        for batch in ids.batches(",") {
            let request = GetHistory { nzo_ids: Some(&batch), limit, ..GetHistory::default() };
            found.extend(instance.whole(past(instance, request).await?.rows)?);
        }
        let mut seen = HashSet::new();
        found.reverse();
        found.retain(|it| ids.contains(&it.id) && seen.insert(it.id.clone()));
        found.reverse();
        Ok(found)
    }

    async fn history(
        instance: &Instance,
        filter: &Filter,
        failed_only: bool,
    ) -> Result<List<Transfer>> {
        let search = present(Some(filter.words().join("*")));
        let request = GetHistory {
            start: filter.page.offset().try_into().ok(),
            limit: filter.page.limit().try_into().ok(),
            search: search.as_deref(),
            category: filter.category.as_deref(),
            failed_only: failed_only.then_some(1),
            nzo_ids: None,
        };
        Ok(filter.page.at(past(instance, request).await?))
    }

    async fn categories(instance: &Instance) -> Result<Rows<Category>> {
        let names = instance.get(ListCategories).await?.categories;
        instance.readable(names.convert(|name| Some(Category { name, save_path: None })))
    }

    async fn set_paused(_: &Instance, writer: &Writer, ids: &Ids, paused: bool) -> Result<()> {
        for batch in ids.batches(",") {
            let value = Some(batch.as_str());
            if paused {
                writer.send(PauseJobs { value }).await?;
            } else {
                writer.send(ResumeJobs { value }).await?;
            }
        }
        Ok(())
    }

    async fn set_all_paused(writer: &Writer, paused: bool) -> Result<()> {
        if paused {
            writer.send(PauseQueue).await?
        } else {
            writer.send(ResumeQueue).await?
        };
        Ok(())
    }

    async fn set_limits(writer: &Writer, limits: Limits) -> Result<()> {
        // It takes a number up to 100 for a percentage, and no limit of ours is so low.
        if let Some(limit) = limits.download_bytes_per_second {
            writer.send(SetSpeedLimit { value: Some(&limit.to_string()) }).await?;
        }
        Ok(())
    }

    async fn retry(_: &Instance, writer: &Writer, which: &[Transfer]) -> Result<Ids> {
        let (old, mut new) = (Ids::of(which)?, Vec::new());
        for id in Vec::from_iter(old.iter()) {
            let outcome =
                writer.send(RetryJob { value: Some(id) }).await.map_err(|mut error| {
                    if !new.is_empty() {
                        error.message += &format!(" Before that, {} had been retried.", new.len());
                    }
                    error
                })?;
            new.push(outcome.nzo_id.unwrap_or_else(|| id.to_owned()));
        }
        Ids::new(new)
    }

    async fn remove(writer: &Writer, which: &[Transfer], with_files: bool) -> Result<()> {
        let del_files = Some(with_files.into());
        let (queued, past): (Vec<_>, Vec<_>) = which.iter().partition(|it| it.is_paused.is_some());
        let batches = |jobs: Vec<&Transfer>| {
            unless_empty(jobs)
                .map_or(Ok(Vec::new()), |jobs| Ids::of(jobs).map(|it| it.batches(",")))
        };
        let (queued, past) = (batches(queued)?, batches(past)?);
        for batch in queued {
            writer.send(DeleteJobs { value: Some(&batch), del_files }).await?;
        }
        for batch in past {
            writer.send(DeleteHistory { value: Some(&batch), del_files }).await?;
        }
        Ok(())
    }
}
