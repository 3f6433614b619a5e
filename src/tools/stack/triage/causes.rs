//! What several downloads suffer from together, stated once.

use std::collections::BTreeMap;

use super::survey::Survey;
use crate::media::trouble::Problem;
use crate::tools::kit::prelude::*;
use crate::tools::servarr::disks;

const MOST_EVIDENCE: usize = 4;

#[derive(Serialize, JsonSchema)]
pub struct Cause {
    pub problem: Problem,
    sources: Vec<String>,
    /// How many rows have it. A download client that is down hides its own.
    downloads: usize,
    advice: &'static str,
    /// The apps' health checks, and their fullest disks.
    evidence: Option<Vec<String>>,
    /// The host's pools and shares that are nearly full.
    pub full_storage: Option<Vec<String>>,
}

/// Most dangerous first.
pub async fn causes(survey: &Survey) -> Vec<Cause> {
    let mut causes = Causes::default();
    for (instance, checks) in &survey.checks {
        for check in checks {
            if let Some(problem) = check.causes() {
                causes.of(problem, instance).show(check.message.clone());
            }
        }
    }
    for trouble in &survey.troubles {
        let problem = trouble.case.finding.problem.cause();
        if trouble.case.is_widespread || causes.0.contains_key(&problem) {
            causes.of(problem, &trouble.instance).downloads += 1;
        }
    }
    if let Some(cause) = causes.0.get_mut(&Problem::NoSpace) {
        let instances = survey.checks.iter().map(|(instance, _)| instance);
        for instance in
            instances.filter(|it| cause.sources.contains(&it.source)).collect::<Vec<_>>()
        {
            let disks = disks::read(instance).await.map(|disks| disks.rows).unwrap_or_default();
            if let Some(disk) = disks
                .into_iter()
                .filter(|it| it.free_space.is_some())
                .min_by_key(|it| it.free_space)
            {
                cause.show(disk.to_string());
            }
        }
    }
    causes.0.into_values().collect()
}

#[derive(Default)]
struct Causes(BTreeMap<Problem, Cause>);

impl Causes {
    fn of(&mut self, problem: Problem, instance: &Instance) -> &mut Cause {
        let advice = problem.shared_advice();
        let new = Cause {
            problem,
            sources: Vec::new(),
            downloads: 0,
            advice,
            evidence: None,
            full_storage: None,
        };
        let cause = self.0.entry(problem).or_insert(new);
        if !cause.sources.contains(&instance.source) {
            cause.sources.push(instance.source.clone());
        }
        cause
    }
}

impl Cause {
    fn show(&mut self, line: String) {
        let evidence = self.evidence.get_or_insert_default();
        if evidence.len() < MOST_EVIDENCE && !evidence.contains(&line) {
            evidence.push(line);
        }
    }
}
