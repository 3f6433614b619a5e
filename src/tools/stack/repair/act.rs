//! Carries an approved repair out.

use arrstack::servarr::RemoveFromQueue;
use arrstack::servarr::types::QueueBulkResource;

use super::plan::Repair;
use super::step::{Action, Removal, Step};
use super::watch::{Record, Watch};
use super::{Report, Row};
use crate::digest::short_id;
use crate::media::trouble::{Outcome, Remedy};
use crate::tools::commands::{carry_out, request};
use crate::tools::kit::prelude::*;
use crate::tools::stack::triage::survey::{self, Download};

pub async fn act(stack: Arc<Stack>, writers: Writers, repair: Repair) -> Result<Report> {
    let Repair { steps, mut report, history_ends } = repair;
    let repair_id = short_id().map_err(ToolError::internal)?;
    let (mut watches, mut refusals, mut batches_sent) = (Vec::new(), Vec::new(), 0);

    for batch in batches(steps) {
        let batch = still_as_planned(batch, &mut report).await;
        let Some(first) = batch.first() else { continue };
        let instance = &first.trouble.instance;
        let history_end = history_ends.get(&instance.identity).copied().unwrap_or_default();
        let mut watched: Vec<_> =
            batch.iter().map(|step| Watch::new(instance, Record::new(step, history_end))).collect();
        // Before it is sent, so that it can be checked whatever becomes of this process.
        for watch in watched.iter_mut().filter(|_| !writers.are_withholding()) {
            watch
                .store(&stack, &repair_id)
                .await
                .map_err(|error| cut_short(error, &repair_id, batches_sent))?;
        }
        match send(writers.to(instance)?, &batch, first).await {
            Ok(()) => batches_sent += 1,
            Err(error) if error.code == Code::OutcomeUnknown => {
                return Err(cut_short(error, &repair_id, batches_sent + 1));
            }
            Err(error) => {
                watched
                    .iter_mut()
                    .for_each(|watch| watch.record.refusal = Some(error.message.clone()));
                refusals.push(error);
            }
        }
        watches.extend(watched);
    }

    if let (Some(refusal), 0) = (refusals.into_iter().next(), batches_sent) {
        // The apps remove one download after another, so a failure can come part of the way.
        let hint = format!("{} {}", refusal.hint, what_took_effect(&repair_id));
        return Err(if writers.are_withholding() {
            refusal
        } else {
            ToolError { hint, ..refusal }
        });
    }
    if watches.is_empty() {
        return Ok(Report { msg: report.tally(), ..report });
    }
    renew_queues(&stack, &writers, &mut watches).await?;
    Ok(report.with(&stack, repair_id, watches).await)
}

/// Removals with the same flags go to an instance in one request. Imports go last, being slow.
fn batches(mut steps: Vec<Step>) -> Vec<Vec<Step>> {
    steps.sort_by_key(|step| step.remedy == Remedy::Import);
    let mut batches: Vec<Vec<Step>> = Vec::new();
    for step in steps {
        let goes_with = |other: &Step| {
            Arc::ptr_eq(&step.trouble.instance, &other.trouble.instance)
                && matches!((&step.action, &other.action), (Action::Remove(a), Action::Remove(b)) if a == b)
        };
        match batches.iter_mut().find(|batch| batch.iter().all(goes_with)) {
            Some(batch) => batch.push(step),
            None => batches.push(vec![step]),
        }
    }
    batches
}

/// Reads the queue again, and reports the steps that no longer fit it instead of returning them.
async fn still_as_planned(batch: Vec<Step>, report: &mut Report) -> Vec<Step> {
    let Some(first) = batch.first() else { return batch };
    let queue = survey::downloads(&first.trouble.instance).await;
    let mut kept = Vec::new();
    for step in batch {
        let planned = &step.trouble.download;
        let (outcome, detail) = match &queue {
            Ok(queue) if queue.rows.iter().any(|now| is_unchanged(planned, now)) => {
                kept.push(step);
                continue;
            }
            Ok(_) => (Outcome::Skipped, "It has recovered, changed or gone since the plan."),
            Err(_) => {
                (Outcome::NotFixed, "The queue could not be read again, so nothing was sent.")
            }
        };
        report.items.push(step.trouble.sourced(Row {
            queue_id: planned.queue_id,
            title: Some(planned.name().to_owned()),
            remedy: Some(step.remedy),
            outcome,
            detail: detail.into(),
            error: queue.as_ref().err().map(|error| error.message.clone()),
        }));
    }
    kept
}

fn is_unchanged(planned: &Download, now: &Download) -> bool {
    let state = |it: &Download| {
        let problems =
            it.finding.as_ref().map(|finding| (finding.all.clone(), finding.rejected_files));
        (it.queue_id, it.record.download_id.clone(), it.part_ids.clone(), it.bytes_left(), problems)
    };
    state(planned) == state(now)
}

async fn send(writer: &Writer, batch: &[Step], first: &Step) -> Result<()> {
    match &first.action {
        Action::Import(request) => {
            carry_out(&first.trouble.instance, writer, request).await.map(drop)
        }
        Action::Remove(Removal { erase, blocklist, search, recategorise }) => {
            let ids = batch.iter().map(|step| step.trouble.download.queue_id).collect();
            // Every flag is sent: left out, `removeFromClient` is true and erases the data.
            let removal = RemoveFromQueue {
                remove_from_client: Some(*erase),
                blocklist: Some(*blocklist),
                skip_redownload: Some(!search),
                change_category: Some(*recategorise),
                body: &QueueBulkResource { ids },
            };
            writer.send(removal).await.map(drop)
        }
    }
}

/// The queue is a snapshot. Only a new one shows whether the download client let go of a download.
async fn renew_queues(stack: &Stack, writers: &Writers, watches: &mut [Watch]) -> Result<()> {
    for instance in &stack.instances {
        let is_due = |watch: &&mut Watch| {
            Arc::ptr_eq(&watch.instance, instance) && watch.record.remedy.removes()
        };
        let due: Vec<_> = watches.iter_mut().filter(is_due).collect();
        if !due.is_empty() {
            let renewal =
                carry_out(instance, writers.to(instance)?, &request("RefreshMonitoredDownloads"))
                    .await;
            let renewed = renewal.is_ok_and(|command| command.finished);
            due.into_iter().for_each(|watch| {
                // A client that refused may be down, and then its rows vanish before a health check fails.
                watch.record.queue_was_renewed = renewed && watch.record.refusal.is_none();
            });
        }
    }
    Ok(())
}

fn cut_short(error: ToolError, repair_id: &str, batches_sent: usize) -> ToolError {
    if batches_sent == 0 {
        return error;
    }
    let hint = format!("The rest of the repair was not sent. {}", what_took_effect(repair_id));
    ToolError { hint, retryable: false, ..error }
}

fn what_took_effect(repair_id: &str) -> String {
    format!("stack.repair_status with repair_id {repair_id} shows what took effect.")
}
