//! `stack.health`

use futures_util::future::{join, try_join};

use super::answers::Failure;
use super::triage::survey::{self, Download};
use crate::media::trouble::Problem;
use crate::service::Api;
use crate::tools::kit::prelude::*;
use crate::tools::prowlarr::indexers;
use crate::tools::servarr::disks::{self, Disk};
use crate::tools::servarr::system::{Check, failing_checks};
use crate::tools::unraid::{self, HostSummary, Outage};
use crate::tools::{bazarr, plex, qbittorrent, sabnzbd, seerr, tautulli};

/// Per instance, so that every instance has room in an answer that is never paged.
const MOST_WARNINGS: usize = 8;
const MOST_NAMES: usize = 30;
const WARNING_LENGTH: usize = 300;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::across("health", health).topic(Topic::System).also("down broken problems overview checkup").describe(
            "Is everything working? Every app's reachability and warnings, full disks, failing indexers \
             and stuck downloads. For why those are stuck use stack.triage.",
        ),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Health {
    /// Every instance answers, and none reports an error. Warnings do not count.
    overall_ok: bool,
    #[serde(flatten)]
    instances: List<Row>,
}

#[derive(Serialize, JsonSchema)]
struct Row {
    source: String,
    /// It answers as the right app, and accepts the key.
    reachable: bool,
    version: Option<String>,
    warnings: Option<Vec<Check>>,
    more_warnings: Option<usize>,
    /// Warnings that could not be read. Any of them may be an error.
    skipped: Option<usize>,
    #[serde(flatten)]
    strain: Strain,
    /// Why it, or something about it, could not be read.
    error: Option<Failure>,
    /// What its host says, if it does not answer.
    container: Option<Outage>,
    next: Option<Vec<Next>>,
}

/// What an app's own checks do not report.
#[derive(Default, Serialize, JsonSchema)]
struct Strain {
    nearly_full_disks: Option<Vec<Disk>>,
    stuck_downloads: Option<usize>,
    /// Those that Prowlarr has backed off.
    failing_indexers: Option<Vec<String>>,
    /// For Unraid.
    host: Option<HostSummary>,
}

struct Reading {
    version: Option<String>,
    checks: Result<Rows<Check>>,
    strain: Result<Strain>,
}

impl Reading {
    fn new(version: Option<String>, checks: Result<Rows<Check>>) -> Self {
        Self { version, checks, strain: Ok(Strain::default()) }
    }
}

async fn health(stack: Arc<Stack>, _: NoArguments) -> Result<Health> {
    let readings = stack.ask(&Service::ALL, read).await;
    let failures = readings
        .iter()
        .filter_map(|(it, reading)| Some((it.source.as_str(), reading.as_ref().err()?)));
    let outages = unraid::outages(&stack, failures).await;
    let rows = readings.into_iter().map(|(instance, reading)| {
        let container = outages.get(&instance.source).cloned();
        let next = container.as_ref().and_then(|outage| Some(vec![outage.fix.clone()?]));
        Row { container, next, ..row(instance, reading) }
    });
    let rows = Vec::from_iter(rows);
    let is_well = |row: &Row| {
        row.error.is_none()
            && row.skipped.is_none()
            && !row.warnings.iter().flatten().any(Check::is_error)
    };
    Ok(Health { overall_ok: rows.iter().all(is_well), instances: List::unpaged(rows) })
}

async fn read(instance: Arc<Instance>) -> Result<Reading> {
    let instance = &*instance;
    if instance.service == Service::Jellyfin {
        return read_jellyfin(instance).await;
    }
    let version = instance.greet().await?.version;
    let checks = match instance.service.api() {
        Api::Servarr => {
            let (checks, strain) = join(failing_checks(instance), strain(instance)).await;
            return Ok(Reading { version, checks, strain });
        }
        Api::Jellyfin => Ok(Rows::default()),
        Api::Bazarr => bazarr::issues(instance).await,
        Api::Seerr => seerr::health(instance).await,
        Api::Qbittorrent => qbittorrent::health(instance).await,
        Api::Sabnzbd => sabnzbd::health(instance).await,
        Api::Plex => plex::health(instance).await,
        Api::Tautulli => tautulli::health(instance).await,
        Api::Unraid => match unraid::health(instance).await {
            Ok((checks, host)) => {
                let strain = Ok(Strain { host: Some(host), ..Strain::default() });
                return Ok(Reading { version, checks: Ok(checks), strain });
            }
            Err(error) => Err(error),
        },
    };
    Ok(Reading::new(version, checks))
}

async fn strain(instance: &Instance) -> Result<Strain> {
    if instance.service == Service::Prowlarr {
        let blocked = instance.whole(indexers::blocked(instance).await?)?;
        let names = blocked.into_iter().map(|it| it.name.unwrap_or(it.indexer_id.to_string()));
        return Ok(Strain {
            failing_indexers: unless_empty(names.take(MOST_NAMES).collect()),
            ..Strain::default()
        });
    }
    let (disks, downloads) = try_join(disks::read(instance), survey::downloads(instance)).await?;
    let full = disks.rows.into_iter().filter(Disk::is_nearly_full).take(MOST_WARNINGS);
    // Every torrent starts out without its metadata.
    let is_stuck = |problem: &Problem| problem.is_stuck() && *problem != Problem::NoMetadata;
    Ok(Strain {
        nearly_full_disks: unless_empty(full.collect()),
        stuck_downloads: Some(
            downloads.rows.iter().filter_map(Download::problem).filter(is_stuck).count(),
        ),
        ..Strain::default()
    })
}

async fn read_jellyfin(instance: &Instance) -> Result<Reading> {
    let info = instance.jellyfin_status().await?;
    let restart = (info.has_pending_restart == Some(true)).then(|| Check {
        level: "notice".into(),
        check: None,
        ailment: None,
        message: "A restart is pending.".into(),
    });
    Ok(Reading::new(info.version, Ok(Vec::from_iter(restart).into())))
}

fn row(instance: &Instance, reading: Result<Reading>) -> Row {
    let (reachable, source) = (reading.is_ok(), instance.source.clone());
    let Reading { version, checks, strain } =
        reading.unwrap_or_else(|error| Reading::new(None, Err(error)));
    let error = strain.as_ref().err().cloned().map(Failure::from);
    let row = Row {
        source,
        reachable,
        version,
        warnings: None,
        more_warnings: None,
        skipped: None,
        strain: strain.unwrap_or_default(),
        error,
        container: None,
        next: None,
    };
    match checks {
        Err(error) => Row { error: Some(error.into()), ..row },
        Ok(checks) => {
            let (all, skipped) =
                (checks.rows.len(), Some(checks.skipped).filter(|skipped| *skipped > 0));
            let shortened = |check: Check| Check {
                message: text::shorten(&check.message, WARNING_LENGTH).into(),
                ..check
            };
            let shown: Vec<_> =
                checks.rows.into_iter().take(MOST_WARNINGS).map(shortened).collect();
            Row {
                more_warnings: Some(all - shown.len()).filter(|more| *more > 0),
                warnings: Some(shown),
                skipped,
                ..row
            }
        }
    }
}
