//! What decides on a release besides its quality profile: size limits, delays and terms.

use arrstack::servarr::{ListDelayProfiles, ListQualityDefinitions, ListReleaseProfiles};

use crate::tools::kit::prelude::*;
use crate::tools::library::names::Names;

pub fn tools(service: Service) -> Vec<Tool> {
    let app = service.key();
    let tools = vec![
        Tool::read(service, "quality_definitions", definitions)
            .describe(format!(
                "The smallest and largest release that {service} accepts in each quality. For \
                 required and banned words use {app}.release_profiles."
            ))
            .also("size limits minimum maximum too big too small bitrate megabytes per minute"),
        Tool::read(service, "delay_profiles", delays)
            .describe(format!(
                "How long {service} waits before grabbing, and which protocol it prefers; the \
                 first that matches applies. For what is held now use {app}.queue."
            ))
            .also("wait pending held prefer usenet or torrent"),
        Tool::read(service, "release_profiles", terms)
            .describe(format!(
                "Words that a release's name must or must not contain for {service} to grab it. \
                 For size limits use {app}.quality_definitions."
            ))
            .also("restrictions required ignored banned terms keywords filter"),
    ];
    under(Topic::Quality, tools)
}

#[derive(Serialize, JsonSchema)]
struct Definition {
    quality: String,
    min_size: Option<f64>,
    preferred_size: Option<f64>,
    /// Absent if there is no limit.
    max_size: Option<f64>,
    unit: &'static str,
}

async fn definitions(instance: Arc<Instance>, page: Page) -> Result<List<Definition>> {
    let unit = match instance.service {
        Service::Lidarr | Service::Chaptarr => "kbit/s",
        _ => "MiB/min",
    };
    let definitions = instance.list(ListQualityDefinitions, |definition| {
        Some(Definition {
            quality: definition.quality.and_then(|quality| quality.name).or(definition.title)?,
            min_size: definition.min_size,
            preferred_size: definition.preferred_size,
            max_size: definition.max_size.filter(|size| *size > 0.0),
            unit,
        })
    });
    Ok(page.of(definitions.await?))
}

#[derive(Serialize, JsonSchema)]
struct Delay {
    delay_profile_id: i64,
    /// It applies to titles with one of these; with none, to all the rest.
    tags: Vec<String>,
    preferred_protocol: Option<String>,
    usenet_enabled: Option<bool>,
    usenet_delay_minutes: Option<i64>,
    torrent_enabled: Option<bool>,
    torrent_delay_minutes: Option<i64>,
    bypass_if_highest_quality: Option<bool>,
    /// A release with this custom format score does not wait.
    bypass_from_score: Option<i64>,
}

async fn delays(instance: Arc<Instance>, page: Page) -> Result<List<Delay>> {
    let tags = Names::tags(&instance).await?;
    let mut profiles = instance.get(ListDelayProfiles).await?;
    profiles.rows.sort_by_key(|profile| profile.order);
    let delays = profiles.convert(|profile| {
        let bypassed = profile.bypass_if_above_custom_format_score == Some(true);
        Some(Delay {
            delay_profile_id: profile.id?,
            tags: tags.all(&profile.tags),
            preferred_protocol: profile.preferred_protocol.map(|protocol| protocol.to_string()),
            usenet_enabled: profile.enable_usenet,
            usenet_delay_minutes: profile.usenet_delay,
            torrent_enabled: profile.enable_torrent,
            torrent_delay_minutes: profile.torrent_delay,
            bypass_if_highest_quality: profile.bypass_if_highest_quality,
            bypass_from_score: profile.minimum_custom_format_score.filter(|_| bypassed),
        })
    });
    Ok(page.of(instance.readable(delays)?))
}

#[derive(Serialize, JsonSchema)]
struct Terms {
    release_profile_id: i64,
    name: Option<String>,
    enabled: Option<bool>,
    /// At least one of these.
    must_contain: Vec<String>,
    must_not_contain: Vec<String>,
    /// Absent if it applies to every indexer.
    indexer_id: Option<i64>,
    tags: Vec<String>,
}

async fn terms(instance: Arc<Instance>, page: Page) -> Result<List<Terms>> {
    let tags = Names::tags(&instance).await?;
    let profiles = instance.list(ListReleaseProfiles, |profile| {
        Some(Terms {
            release_profile_id: profile.id?,
            name: present(profile.name),
            enabled: profile.enabled,
            must_contain: profile.required,
            must_not_contain: profile.ignored,
            indexer_id: profile.indexer_id.filter(|id| *id > 0),
            tags: tags.all(&profile.tags),
        })
    });
    Ok(page.of(profiles.await?))
}
