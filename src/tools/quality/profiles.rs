//! `quality_profiles`

use super::profile::{self, Profile, Rung, is_allowed, rung_name};
use crate::tools::kit::prelude::*;

pub fn tools(service: Service) -> Vec<Tool> {
    let app = service.key();
    vec![
        Tool::read(service, "quality_profiles", list)
            .also("which qualities resolutions are allowed accepted cutoff upgrade settings list profiles")
            .describe(format!(
                "The quality profiles: allowed qualities, cutoff, upgrades and format scores. To change \
                 one use {app}.profile_preview."
            )),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    /// Only this one, by name or id
    profile: Option<String>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    quality_profile_id: Option<i64>,
    name: String,
    /// Qualities and groups of them, best first.
    allowed: Vec<String>,
    /// Given when one profile is asked for.
    not_allowed: Option<Vec<String>>,
    upgrade_allowed: Option<bool>,
    cutoff: Option<String>,
    min_format_score: Option<i64>,
    cutoff_format_score: Option<i64>,
    /// As name=score, leaving out those of 0.
    format_scores: Vec<String>,
    language: Option<String>,
}

async fn list(instance: Arc<Instance>, which: Which) -> Result<List<Row>> {
    let profiles = match &which.profile {
        Some(name) => vec![profile::called(&instance, name).await?].into(),
        None => profile::all(&instance).await?,
    };
    Ok(which.page.of(profiles).filter_map(|profile| Some(row(&profile, which.profile.is_some()))))
}

fn row(profile: &Profile, in_full: bool) -> Row {
    let names = |allowed| {
        let rungs = profile.items.iter().rev().filter(|rung| is_allowed(rung) == allowed);
        rungs.map(owned_name).collect()
    };
    let scores = profile.format_items.iter().filter_map(|item| {
        Some(format!("{}={}", item.name.as_ref()?, item.score.filter(|score| *score != 0)?))
    });
    Row {
        quality_profile_id: profile.id,
        name: profile::name(profile).to_owned(),
        allowed: names(true),
        not_allowed: in_full.then(|| names(false)),
        upgrade_allowed: profile.upgrade_allowed,
        cutoff: profile::cutoff(profile).map(owned_name),
        min_format_score: profile.min_format_score,
        cutoff_format_score: profile.cutoff_format_score,
        format_scores: scores.collect(),
        language: profile.language.as_ref().and_then(|language| language.name.clone()),
    }
}

fn owned_name(rung: &Rung) -> String {
    rung_name(rung).to_owned()
}
