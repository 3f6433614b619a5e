//! `prowlarr.indexer_test_all`

use arrstack::prowlarr::TestAllIndexers;
use serde_json::json;

use super::indexers::{Indexer, indexers, name_of};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write(Service::Prowlarr, "indexer_test_all", plan, apply)
            .open_world()
            .not_idempotent()
            .topic(Topic::Indexers)
            .also("trackers check connection working")
            .describe(
                "Test every enabled indexer now: pass or fail for each. Can start or lift a block. To \
             only look use prowlarr.indexer_status.",
            ),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Tests {
    all_passed: bool,
    #[serde(flatten)]
    tests: List<Test>,
}

#[derive(Serialize, JsonSchema)]
struct Test {
    indexer_id: i64,
    name: Option<String>,
    passed: bool,
    reason: Option<String>,
}

async fn plan(instance: Arc<Instance>, _: NoArguments) -> Result<Planned<Vec<Indexer>, Tests>> {
    let mut enabled = indexers(&instance).await?.rows;
    enabled.retain(|indexer| indexer.enabled);
    let ids: Vec<_> = enabled.iter().map(|indexer| indexer.indexer_id).collect();
    let summary = format!(
        "Test {}. Prowlarr blocks one that fails for a while.",
        text::counted(ids.len(), "indexer")
    );
    Ok(Planned::Change(Plan::write(summary, Target::new(&json!(ids))), enabled))
}

async fn apply(instance: Arc<Instance>, writer: Writer, enabled: Vec<Indexer>) -> Result<Tests> {
    let results = writer.send(TestAllIndexers).await?.convert(|result| {
        let reasons: Vec<_> = result
            .validation_failures
            .into_iter()
            .filter_map(|failure| failure.error_message)
            .collect();
        let indexer_id = result.id?;
        let (name, reason) = (name_of(&enabled, indexer_id), present(Some(reasons.join("; "))));
        Some(Test { indexer_id, name, passed: result.is_valid?, reason })
    });
    let mut tests = instance.readable(results)?;

    for Indexer { indexer_id, name, .. } in enabled {
        if tests.rows.iter().all(|test| test.indexer_id != indexer_id) {
            let reason = Some(
                "Prowlarr gave no result for it, as it does when its settings are invalid.".into(),
            );
            tests.rows.push(Test { indexer_id, name: Some(name), passed: false, reason });
        }
    }
    tests.rows.sort_by_key(|test| test.passed);
    Ok(Tests { all_passed: tests.rows.iter().all(|test| test.passed), tests: List::unpaged(tests) })
}
