//! `profile_apply`: makes the change that a preview showed.

use arrstack::servarr::UpdateQualityProfile;
use serde_json::json;

use super::preview::Proposal;
use super::profile::{self, Profile};
use super::setting::{self, Difference, Setting};
use crate::tools::kit::prelude::*;

pub fn tools(service: Service) -> Vec<Tool> {
    let (verb, app) = ("profile_apply", service.key());
    vec![
        Tool::reversible(service, verb, plan, apply, Undo::new(verb, plan_undo, undo))
            .needs(Scope::Admin)
            .not_idempotent()
            .also("save commit previewed quality profile change")
            .describe(format!(
                "Make the change to a quality profile that {app}.profile_preview showed, once the user \
                 has seen it. Refuses if the profile has changed since. Starts no search."
            )),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Apply {
    /// From the preview; works once
    reference: String,
}

/// Some of one profile's settings.
#[derive(Deserialize, Serialize)]
struct Settings {
    quality_profile_id: i64,
    settings: Vec<Setting>,
}

/// A profile as it is, and what to write to it.
struct Edit {
    id: i64,
    profile: Profile,
    settings: Vec<Setting>,
}

#[derive(Serialize, JsonSchema)]
struct Applied {
    quality_profile_id: i64,
    profile: String,
    /// As read back.
    changes: Vec<Difference>,
    /// Sent, and not there when the profile was read back.
    not_applied: Option<Vec<Difference>>,
}

impl Edit {
    fn plan(&self) -> Plan {
        let target = Target::new(&json!([self.profile, self.settings]));
        Plan::write(setting::summary(&self.settings, &self.profile), target)
    }

    /// Puts the whole profile. Gives the settings that then hold, and those that do not.
    async fn write(
        &self,
        instance: &Instance,
        writer: &Writer,
    ) -> Result<(Vec<Setting>, Vec<Setting>)> {
        let body = &setting::written(&self.settings, &self.profile);
        writer.send(UpdateQualityProfile { id: &self.id.to_string(), body }).await?;

        let saved = profile::by_id(instance, self.id).await.ok().flatten().unwrap_or_default();
        let (held, lost): (Vec<_>, _) =
            self.settings.iter().cloned().partition(|new| new.holds_in(&saved));
        if held.is_empty() {
            let message = format!(
                "{} accepted the profile, but reading it back did not show the change.",
                instance.source
            );
            let hint = format!("Check with {}.quality_profiles.", instance.service.key());
            return Err(ToolError::new(Code::OutcomeUnknown, message, hint));
        }
        Ok((held, lost))
    }
}

fn preview_again(instance: &Instance, message: &str) -> ToolError {
    let hint = format!(
        "Call {}.profile_preview again, and show the user its answer.",
        instance.service.key()
    );
    ToolError::new(Code::StalePlan, message, hint).about("reference")
}

fn spent(instance: &Instance) -> ToolError {
    preview_again(instance, "That reference is used, has expired, or is not from this instance.")
}

async fn plan(
    instance: Arc<Instance>,
    Apply { reference }: Apply,
) -> Result<Planned<(String, Edit), Applied>> {
    let profiles = instance.whole(profile::all(&instance).await?)?;
    let proposal = instance.stash.get::<Proposal>(&reference).await?;
    let Proposal { profile_id: id, fingerprint, settings } =
        proposal.ok_or_else(|| spent(&instance))?;

    let profile = profiles.into_iter().find(|profile| profile.id == Some(id));
    let profile =
        profile.ok_or_else(|| preview_again(&instance, "The profile has been deleted."))?;
    if profile::fingerprint(&instance, &profile).await? != fingerprint {
        return Err(preview_again(
            &instance,
            "The profile or a custom format has changed since the preview.",
        ));
    }
    let edit = Edit { id, profile, settings };
    Ok(Planned::Change(edit.plan().reversible().relying_on(&reference), (reference, edit)))
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    (reference, edit): (String, Edit),
) -> Result<(Applied, Option<Reversal<Settings>>)> {
    // Taken before the write, so that only one of two calls at once gets to make it.
    if !writer.is_withholding() {
        instance.stash.take::<Proposal>(&reference).await?.ok_or_else(|| spent(&instance))?;
    }
    let (held, lost) = edit.write(&instance, &writer).await?;
    let Edit { id: quality_profile_id, profile, .. } = edit;
    let applied = Applied {
        quality_profile_id,
        profile: profile::name(&profile).to_owned(),
        changes: setting::differences(&held, &profile),
        not_applied: (!lost.is_empty()).then(|| setting::differences(&lost, &profile)),
    };
    let earlier = held.iter().filter_map(|setting| setting.as_in(&profile)).collect();
    let before = Settings { quality_profile_id, settings: earlier };
    Ok((applied, Some(Reversal { before, after: Settings { quality_profile_id, settings: held } })))
}

async fn plan_undo(
    instance: Arc<Instance>,
    Reversal { before, after }: Reversal<Settings>,
) -> Result<Planned<Edit, Undone>> {
    let id = after.quality_profile_id;
    let profile = profile::by_id(&instance, id).await?;
    let profile = profile.ok_or_else(|| Undone::too_late("the profile has been deleted."))?;
    if !after.settings.iter().all(|setting| setting.holds_in(&profile)) {
        return Err(Undone::too_late("a setting that the change wrote has changed since."));
    }
    if let Some((_, flaw)) = profile::flaw(&setting::written(&before.settings, &profile)) {
        return Err(Undone::too_late(&format!("after later changes to the profile, {flaw}.")));
    }
    let edit = Edit { id, profile, settings: before.settings };
    Ok(Planned::Change(edit.plan(), edit))
}

async fn undo(instance: Arc<Instance>, writer: Writer, edit: Edit) -> Result<Undone> {
    let (held, lost) = edit.write(&instance, &writer).await?;
    let name = text::quoted(profile::name(&edit.profile));
    let msg = format!("Restored {} of the profile {name}.", text::counted(held.len(), "setting"));
    Ok(if lost.is_empty() {
        Undone::new(vec![edit.id], msg)
    } else {
        let reason = format!("The app did not take {}.", text::counted(lost.len(), "setting"));
        Undone { refused: vec![Refused { id: edit.id, reason }], ..Undone::new(Vec::new(), msg) }
    })
}
