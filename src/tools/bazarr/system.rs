//! Bazarr itself: its version, its problems and its providers.

use arrstack::bazarr::{GetBadges, ListHealthIssues, ListProviders};
use jiff::Timestamp;

use crate::tools::kit::prelude::*;
use crate::tools::servarr::system::Check;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Bazarr, "system_status", status)
            .also("version uptime running")
            .describe(
                "Bazarr's version and uptime; proves the key. For problems use bazarr.health.",
            ),
        Tool::read(Service::Bazarr, "health", health)
            .describe(
                "Bazarr's own problems, such as a folder that it cannot reach or a missing \
                 language profile. For throttled sites use bazarr.providers.",
            )
            .also("subtitles broken wrong warnings errors path mapping"),
        Tool::read(Service::Bazarr, "badges", badges)
            .describe(
                "How many subtitles are missing, and how many providers and checks are in trouble. \
                 For the titles use bazarr.wanted_movies or bazarr.wanted_episodes.",
            )
            .also("subs count number summary overview backlog"),
        Tool::read(Service::Bazarr, "providers", providers)
            .describe(
                "The sites that subtitles come from, and which are throttled. Use it when \
                 bazarr.movie_subtitle_search finds nothing.",
            )
            .also("subs sources opensubtitles rate limit quota banned blocked"),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Status {
    version: Option<String>,
    /// Absent if Bazarr is not connected to it.
    sonarr_version: Option<String>,
    radarr_version: Option<String>,
    start_time: Option<String>,
    uptime_seconds: Option<i64>,
    os: Option<String>,
}

async fn status(instance: Arc<Instance>, _: NoArguments) -> Result<Status> {
    let status = instance.bazarr_status().await?;
    let started = status.start_time.and_then(|time| Timestamp::from_second(time as i64).ok());
    Ok(Status {
        version: status.bazarr_version,
        sonarr_version: present(status.sonarr_version),
        radarr_version: present(status.radarr_version),
        start_time: started.map(|time| time.to_string()),
        uptime_seconds: started.map(|time| Timestamp::now().duration_since(time).as_secs().max(0)),
        os: status.operating_system,
    })
}

async fn health(instance: Arc<Instance>, page: Page) -> Result<List<Check>> {
    Ok(page.of(issues(&instance).await?))
}

/// Bazarr does not grade its issues, so each is a warning.
pub async fn issues(instance: &Instance) -> Result<Rows<Check>> {
    instance.readable(
        instance
            .get(ListHealthIssues)
            .await?
            .data
            .convert(|found| Some(Check::warning(found.object, found.issue?))),
    )
}

#[derive(Serialize, JsonSchema)]
struct Badges {
    /// Subtitles, not episodes: one that lacks two languages counts twice.
    missing_episode_subtitles: i64,
    missing_movie_subtitles: i64,
    throttled_providers: Option<i64>,
    health_issues: Option<i64>,
    /// LIVE while Sonarr tells Bazarr of changes.
    sonarr_feed: Option<String>,
    radarr_feed: Option<String>,
}

async fn badges(instance: Arc<Instance>, _: NoArguments) -> Result<Badges> {
    let badges = instance.get(GetBadges).await?;
    let (episodes, movies) =
        badges.episodes.zip(badges.movies).ok_or_else(|| instance.unreadable("counts"))?;
    Ok(Badges {
        missing_episode_subtitles: episodes,
        missing_movie_subtitles: movies,
        throttled_providers: badges.providers,
        health_issues: badges.status,
        sonarr_feed: present(badges.sonarr_signalr),
        radarr_feed: present(badges.radarr_signalr),
    })
}

#[derive(Serialize, JsonSchema)]
struct Provider {
    name: String,
    working: bool,
    /// Why it is throttled.
    problem: Option<String>,
    /// When Bazarr will use it again.
    retry: Option<String>,
}

async fn providers(instance: Arc<Instance>, page: Page) -> Result<List<Provider>> {
    let providers = instance.get(ListProviders).await?.data.convert(|found| {
        let problem = Some(found.status?).filter(|status| status != "Good");
        let retry = found.retry.filter(|retry| retry != "-");
        Some(Provider { name: found.name?, working: problem.is_none(), problem, retry })
    });
    Ok(page
        .of(instance.readable(providers)?)
        .or_else("No search can find anything until one is added under Settings > Providers."))
}
