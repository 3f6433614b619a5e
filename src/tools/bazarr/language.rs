//! Languages, by name or code, and the profiles that want them.

use arrstack::bazarr::{ListLanguages, ListProfiles};
use serde_json::json;

use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Bazarr, "languages", languages)
            .describe(
                "The subtitle languages that are enabled, with their codes and the profiles that want \
                 them. For what lacks one use bazarr.wanted_movies.",
            )
            .also("subs language profiles configured set up"),
    ]
}

#[derive(Serialize, JsonSchema)]
pub struct Language {
    pub name: String,
    pub code: String,
    code3: Option<String>,
    enabled: bool,
}

async fn all(instance: &Instance) -> Result<Rows<Language>> {
    let languages = instance.list(ListLanguages, |found| {
        let enabled = found.enabled == Some(true);
        Some(Language { name: found.name?, code: found.code2?, code3: found.code3, enabled })
    });
    languages.await
}

/// Any language that Bazarr knows, enabled or not.
pub async fn named(instance: &Instance, given: &str) -> Result<Language> {
    let (mut all, given) = (all(instance).await?.rows, given.trim().to_lowercase());
    let exact = |language: &Language| {
        language.name.to_lowercase() == given
            || language.code == given
            || language.code3.as_ref() == Some(&given)
    };
    if let Some(position) = all.iter().position(exact) {
        return Ok(all.swap_remove(position));
    }
    let is_near = |name: &str| given.len() > 2 && name.to_lowercase().contains(&given);
    all.retain(|language| language.enabled || is_near(&language.name));
    let hint =
        "Give its English name or its code. bazarr.languages with include_disabled lists all.";
    Err(ToolError::invalid("language", "is no language that Bazarr knows.", hint)
        .choose_from(all.iter().map(|near| json!({ "language": near.code, "name": near.name }))))
}

pub struct Profile {
    pub id: i64,
    pub name: String,
    codes: Vec<String>,
}

pub async fn profiles(instance: &Instance) -> Result<Vec<Profile>> {
    let profiles = instance.list(ListProfiles, |found| {
        let codes = found.items.into_iter().filter_map(|item| item.language).collect();
        Some(Profile { id: found.profile_id?, name: found.name?, codes })
    });
    instance.whole(profiles.await?)
}

#[derive(Deserialize, JsonSchema)]
struct Filter {
    /// Every language that Bazarr knows (default false)
    #[serde(default)]
    include_disabled: bool,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    #[serde(flatten)]
    language: Language,
    profiles: Vec<String>,
}

async fn languages(instance: Arc<Instance>, filter: Filter) -> Result<List<Row>> {
    let (mut languages, profiles) = tokio::try_join!(all(&instance), profiles(&instance))?;
    languages.rows.retain(|language| language.enabled || filter.include_disabled);
    let row = |language: Language| {
        let wanting = profiles.iter().filter(|profile| profile.codes.contains(&language.code));
        Some(Row { profiles: wanting.map(|profile| profile.name.clone()).collect(), language })
    };
    Ok(filter
        .page
        .of(languages.convert(row))
        .or_else("None is enabled under Bazarr's Settings > Languages."))
}
