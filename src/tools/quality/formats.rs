//! `custom_formats`

use arrstack::servarr::ListCustomFormats;
use arrstack::servarr::types::{CustomFormatResource, CustomFormatSpecificationSchema};

use super::profile::{self, Profile};
use crate::tools::kit::prelude::*;

pub fn tools(service: Service) -> Vec<Tool> {
    let app = service.key();
    vec![
        Tool::read(service, "custom_formats", list)
            .also("trash guides scoring rules preferred words codec x265 hdr")
            .describe(format!(
                "The custom formats that score releases: their conditions, and their score in each \
                 profile. To change a score use {app}.profile_preview."
            )),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Format {
    custom_format_id: i64,
    name: String,
    conditions: Vec<Condition>,
    /// In the profiles where it is not 0.
    scores: Vec<Score>,
}

#[derive(Serialize, JsonSchema)]
struct Condition {
    name: Option<String>,
    /// What it looks at, such as the release's title or source.
    kind: Option<String>,
    negated: Option<bool>,
    required: Option<bool>,
}

#[derive(Serialize, JsonSchema)]
struct Score {
    profile: String,
    score: i64,
}

async fn list(instance: Arc<Instance>, page: Page) -> Result<List<Format>> {
    let profiles = instance.whole(profile::all(&instance).await?)?;
    let formats = instance.list(ListCustomFormats, |format| row(format, &profiles)).await?;
    Ok(page.of(formats))
}

fn row(format: CustomFormatResource, profiles: &[Profile]) -> Option<Format> {
    let score = |profile: &Profile| {
        let item = profile.format_items.iter().find(|item| item.format == format.id)?;
        let score = item.score.filter(|score| *score != 0)?;
        Some(Score { profile: profile::name(profile).to_owned(), score })
    };
    Some(Format {
        custom_format_id: format.id?,
        scores: profiles.iter().filter_map(score).collect(),
        name: format.name?,
        conditions: format.specifications.into_iter().map(condition).collect(),
    })
}

fn condition(found: CustomFormatSpecificationSchema) -> Condition {
    let (name, kind) = (found.name, found.implementation_name);
    Condition { name, kind, negated: found.negate, required: found.required }
}
