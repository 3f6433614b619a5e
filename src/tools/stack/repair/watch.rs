//! What is kept of each step of a repair, to check it against later.

use jiff::Timestamp;
use serde_json::json;

use super::step::Step;
use crate::media::trouble::{Holdings, Outcome, Remedy};
use crate::tools::kit::prelude::*;

pub struct Watch {
    pub instance: Arc<Instance>,
    pub record: Record,
    stored_as: Option<i64>,
}

/// Stored as JSON, so a field that is added needs a default.
#[derive(Deserialize, Serialize)]
pub struct Record {
    pub queue_id: i64,
    /// The release's name.
    pub title: String,
    pub download_id: Option<String>,
    pub title_id: Option<i64>,
    pub remedy: Remedy,
    pub sent_at: Timestamp,
    /// The newest history record before it was sent.
    pub history_end: i64,
    pub files_before: Holdings,
    pub queue_was_renewed: bool,
    pub refusal: Option<String>,
    /// Once it is proved fixed, what happens to the title later does not count.
    pub proof: Option<String>,
}

impl Record {
    pub fn new(step: &Step, history_end: i64) -> Self {
        let download = &step.trouble.download;
        Self {
            queue_id: download.queue_id,
            title: download.name().to_owned(),
            download_id: download.record.download_id.clone(),
            title_id: step.title_id,
            remedy: step.remedy,
            sent_at: Timestamp::now(),
            history_end,
            files_before: step.holdings.clone(),
            queue_was_renewed: false,
            refusal: None,
            proof: None,
        }
    }

    pub fn parts(&self) -> Vec<i64> {
        self.files_before.keys().copied().collect()
    }

    pub fn is_download(&self, id: Option<&str>) -> bool {
        id.zip(self.download_id.as_deref()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b))
    }
}

impl Watch {
    pub fn new(instance: &Arc<Instance>, record: Record) -> Self {
        Self { instance: Arc::clone(instance), record, stored_as: None }
    }

    pub async fn store(&mut self, stack: &Stack, repair_id: &str) -> Result<()> {
        let (instance, json) = (self.instance.identity.clone(), self.json(stack));
        self.stored_as =
            Some(stack.state.record_repair(repair_id.to_owned(), instance, json).await?);
        Ok(())
    }

    /// A failure costs only a second look next time.
    pub async fn amend(&self, stack: &Stack) {
        if let Some(id) = self.stored_as
            && let Err(error) = stack.state.amend_repair(id, self.json(stack)).await
        {
            tracing::warn!("{}", error.message);
        }
    }

    fn json(&self, stack: &Stack) -> String {
        stack.redactor.scrub_json(json!(self.record)).to_string()
    }

    /// The call that would take an unfinished step further.
    pub fn follow_up(&self, outcome: Outcome) -> Option<Next> {
        let (instance, record) = (&*self.instance, &self.record);
        match (record.remedy, outcome) {
            (Remedy::Import, Outcome::NotFixed | Outcome::PartlyFixed) => Some(Next::on(
                instance,
                "import_candidates",
                json!({ "queue_id": record.queue_id }),
            )),
            (Remedy::Replace, Outcome::PartlyFixed) => {
                let id = format!("{}_id", instance.service.key());
                Some(Next::on(instance, "history", json!({ id: record.title_id? })))
            }
            _ => None,
        }
    }
}

/// The id and the steps of one repair, or of the latest.
pub async fn load(
    stack: &Stack,
    repair_id: Option<String>,
) -> Result<Option<(String, Vec<Watch>)>> {
    let identities = stack.instances.iter().map(|instance| instance.identity.clone()).collect();
    let stored = stack.state.repair(repair_id, identities).await?;
    let Some(repair_id) = stored.first().map(|first| first.repair_id.clone()) else {
        return Ok(None);
    };
    let mut watches = Vec::new();
    for stored in stored {
        let record = serde_json::from_str(&stored.record).map_err(ToolError::internal)?;
        let instance = stack.instances.iter().find(|instance| instance.identity == stored.instance);
        watches.extend(
            instance.map(|it| Watch { stored_as: Some(stored.id), ..Watch::new(it, record) }),
        );
    }
    Ok(Some((repair_id, watches)))
}
