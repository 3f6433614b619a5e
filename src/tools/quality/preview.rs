//! `profile_preview`: what a change would do, and a reference with which to make it.

use std::time::Duration;

use super::profile;
use super::setting::{self, Difference, Setting};
use super::wish::{self, Wish};
use crate::tools::kit::prelude::*;
use crate::tools::library::{Library, shelf};

const LIFETIME: Duration = Duration::from_secs(15 * 60);

pub fn tools<L: Library>() -> Vec<Tool> {
    let (service, verb) = (L::SERVICE, "profile_preview");
    let tool = match service {
        Service::Radarr => Tool::read(service, verb, with_language::<L>),
        _ => Tool::read(service, verb, without_language::<L>),
    };
    let app = service.key();
    vec![tool.previews("profile_apply").also("edit change modify quality profile allow block stop upgrading raise lower cutoff set custom format score prefer").describe(format!(
        "First step to edit a quality profile: its qualities, cutoff, upgrades or format scores. \
         Changes nothing; shows the difference, how many titles use the profile, and a reference \
         for {app}.profile_apply. {app}.quality_profiles has the names."
    ))]
}

#[derive(Deserialize, JsonSchema)]
struct WishWithLanguage {
    #[serde(flatten)]
    wish: Wish,
    /// Such as English, Original or Any
    language: Option<String>,
}

/// What a reference stands for.
#[derive(Deserialize, Serialize)]
pub struct Proposal {
    pub profile_id: i64,
    pub fingerprint: String,
    pub settings: Vec<Setting>,
}

#[derive(Serialize, JsonSchema)]
struct Preview {
    quality_profile_id: i64,
    profile: String,
    changes: Vec<Difference>,
    /// How many titles in the library have this profile.
    titles_using: usize,
    /// Titles that could not be read, and so are not counted.
    skipped: Option<usize>,
    /// Works once. Absent when there is nothing to change.
    reference: Option<String>,
    expires_in_seconds: Option<u64>,
    msg: String,
}

async fn without_language<L: Library>(instance: Arc<Instance>, wish: Wish) -> Result<Preview> {
    with_language::<L>(instance, WishWithLanguage { wish, language: None }).await
}

async fn with_language<L: Library>(
    instance: Arc<Instance>,
    WishWithLanguage { wish, language }: WishWithLanguage,
) -> Result<Preview> {
    let profile = profile::called(&instance, &wish.profile).await?;
    let profile_id = profile.id.unwrap_or_default();
    let mut settings = wish.settings(&profile)?;
    if let Some(name) = language {
        settings.push(wish::language(&instance, &name).await?);
    }
    if settings.is_empty() {
        let hint = "Pass at least one change, such as `cutoff` or `upgrade_allowed`.";
        return Err(ToolError::new(Code::InvalidArguments, "No change was asked for.", hint));
    }
    settings.retain(|setting| !setting.holds_in(&profile));
    if let Some((argument, flaw)) = profile::flaw(&setting::written(&settings, &profile)) {
        let message = format!("{} would refuse this: {flaw}.", instance.source);
        let hint = format!("Set `{argument}` to suit, in the same call.");
        return Err(ToolError::new(Code::InvalidArguments, message, hint).about(argument));
    }

    let shelf = shelf::<L>(&instance, false).await?;
    let users = shelf.index.iter().filter(|title| title.has_quality_profile(profile_id));
    let preview = Preview {
        quality_profile_id: profile_id,
        profile: profile::name(&profile).to_owned(),
        changes: setting::differences(&settings, &profile),
        titles_using: users.count(),
        skipped: Some(shelf.skipped).filter(|skipped| *skipped > 0),
        reference: None,
        expires_in_seconds: None,
        msg: "The profile is like that already.".to_owned(),
    };
    if settings.is_empty() {
        return Ok(preview);
    }
    let fingerprint = profile::fingerprint(&instance, &profile).await?;
    let proposal = Proposal { profile_id, fingerprint, settings };
    Ok(Preview {
        reference: Some(instance.stash.put(&proposal, LIFETIME).await?),
        expires_in_seconds: Some(LIFETIME.as_secs()),
        msg: format!(
            "Nothing has changed yet. Pass the reference to {}.profile_apply.",
            L::SERVICE.key()
        ),
        ..preview
    })
}
