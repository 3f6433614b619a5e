//! `sonarr.season_monitor`
//!
//! A season's flag and its episodes' flags are written separately. Putting the whole series would
//! do both at once, but would resend its every other setting, and could not restore single episodes.

use arrstack::sonarr::types::{
    SeasonPassResource, SeasonPassSeriesResource, SeasonResource, SeriesResource,
};
use arrstack::sonarr::{ListEpisodes, MonitorSeasons};
use serde_json::json;

use super::Sonarr;
use super::monitor::{Episodes, part};
use crate::media::Title;
use crate::tools::kit::prelude::*;
use crate::tools::library::by_id;
use crate::tools::library::monitor::{Part, Switch, flip, if_any, refusals, unmonitored_warning};

pub fn tools() -> Vec<Tool> {
    let verb = "season_monitor";
    vec![
        Tool::reversible(Service::Sonarr, verb, plan, apply, Undo::new(verb, plan_undo, undo))
            .also("unmonitor skip ignore stop downloading tracking old seasons specials of a show")
            .describe(
                "Monitor or unmonitor whole seasons of one series, with all their episodes. Starts no \
                 search and deletes nothing. For single episodes use sonarr.episodes_monitor.",
            ),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Asked {
    sonarr_id: i64,
    /// Their numbers; 0 holds the specials
    #[schemars(length(min = 1))]
    seasons: Vec<i64>,
    monitored: bool,
}

/// Flags of one series, all with one value.
#[derive(Clone, Deserialize, Serialize)]
pub struct Flags {
    sonarr_id: i64,
    seasons: Vec<i64>,
    episodes: Switch,
}

#[derive(Serialize, JsonSchema)]
struct Switched {
    sonarr_id: i64,
    title: Box<str>,
    monitored: bool,
    seasons_changed: Vec<i64>,
    episodes_changed: usize,
    failed_seasons: Option<Vec<i64>>,
    failed_episode_ids: Option<Vec<i64>>,
    warning: Option<String>,
}

/// The error for the first of `numbers` that the series lacks.
pub fn unknown_season(
    series: &SeriesResource,
    argument: &str,
    numbers: &[i64],
) -> Option<ToolError> {
    let known = || series.seasons.iter().filter_map(|season| season.season_number);
    let unknown = numbers.iter().find(|number| !known().any(|known| known == **number))?;
    let problem = format!("names season {unknown}, which this series does not have.");
    Some(
        ToolError::invalid(argument, problem, "Call again with one of the candidates.")
            .choose_from(known()),
    )
}

/// Those of `numbers` whose flag is `monitored`.
fn seasons_with(series: &SeriesResource, numbers: &[i64], monitored: bool) -> Vec<i64> {
    let alike = series.seasons.iter().filter(|season| season.monitored == Some(monitored));
    alike
        .filter_map(|season| season.season_number)
        .filter(|number| numbers.contains(number))
        .collect()
}

/// Each with its season's number.
async fn episodes(instance: &Instance, sonarr_id: i64) -> Result<Vec<(i64, Part)>> {
    let all = ListEpisodes { series_id: Some(sonarr_id), ..ListEpisodes::default() };
    instance.whole(instance.list(all, |episode| episode.season_number.zip(part(episode))).await?)
}

impl Flags {
    pub fn is_empty(&self) -> bool {
        self.seasons.is_empty() && self.episodes.ids.is_empty()
    }

    fn plan(&self, title: &Title, named_seasons: &[i64]) -> Plan {
        let numbers: Vec<_> = named_seasons.iter().map(i64::to_string).collect();
        let seasons = if numbers.is_empty() {
            String::new()
        } else {
            format!("season {} of ", numbers.join(", "))
        };
        let summary = format!(
            "{} {} in {seasons}{}, and set {} likewise.",
            self.episodes.verb(),
            text::counted(self.episodes.ids.len(), "episode"),
            text::quoted(&title.work.name),
            text::counted(self.seasons.len(), "season"),
        );
        let target = |kind, id| Target::new(&json!([title.work.ids.tvdb, kind, id]));
        let seasons = self.seasons.iter().map(|number| target("season", number));
        let episodes = self.episodes.ids.iter().map(|id| target("episode", id));
        Plan::many(Tier::Write, summary, seasons.chain(episodes).collect())
    }

    /// Gives the flags that were set, and why the seasons' were not if only the episodes' were.
    async fn write(&self, instance: &Instance, writer: &Writer) -> Result<(Self, Option<String>)> {
        let mut done = Self { seasons: Vec::new(), ..self.clone() };
        if !self.episodes.ids.is_empty() {
            (done.episodes, _) = flip::<Episodes>(instance, writer, &self.episodes).await?;
        }
        if !self.seasons.is_empty() {
            match self.write_seasons(instance, writer).await {
                Ok(seasons) => done.seasons = seasons,
                Err(error) if done.is_empty() || error.code == Code::OutcomeUnknown => {
                    return Err(error);
                }
                Err(error) => return Ok((done, Some(error.message))),
            }
        }
        Ok((done, None))
    }

    /// Whether every flag was set.
    pub async fn write_all(&self, instance: &Instance, writer: &Writer) -> Result<bool> {
        let (done, _) = self.write(instance, writer).await?;
        Ok(done.seasons.len() == self.seasons.len()
            && done.episodes.ids.len() == self.episodes.ids.len())
    }

    async fn write_seasons(&self, instance: &Instance, writer: &Writer) -> Result<Vec<i64>> {
        let monitored = self.episodes.monitored;
        let season = |number: &i64| SeasonResource {
            season_number: Some(*number),
            monitored: Some(monitored),
            ..SeasonResource::default()
        };
        let seasons = self.seasons.iter().map(season).collect();
        let series = vec![SeasonPassSeriesResource { id: Some(self.sonarr_id), seasons }];
        writer.send(MonitorSeasons { body: &SeasonPassResource { series } }).await?;

        let (_, series) = by_id::<Sonarr>(instance, self.sonarr_id).await.map_err(|error| {
            let message =
                format!("The change was sent, and could not be read back. {}", error.message);
            ToolError::new(Code::OutcomeUnknown, message, "Check with sonarr.series_status.")
        })?;
        Ok(seasons_with(&series, &self.seasons, monitored))
    }
}

fn without(all: &[i64], some: &[i64]) -> Vec<i64> {
    all.iter().copied().filter(|id| !some.contains(id)).collect()
}

/// Some seasons of a series.
pub struct Survey {
    pub title: Title,
    pub episode_ids: Vec<i64>,
    /// Those that differ from what is wanted.
    pub flags: Flags,
}

pub async fn survey(
    instance: &Instance,
    sonarr_id: i64,
    seasons: &[i64],
    monitored: bool,
) -> Result<Survey> {
    let (title, series) = by_id::<Sonarr>(instance, sonarr_id).await?;
    if let Some(error) = unknown_season(&series, "seasons", seasons) {
        return Err(error);
    }
    let mut own = episodes(instance, sonarr_id).await?;
    own.retain(|(season, _)| seasons.contains(season));
    let differing = own.iter().filter(|(_, episode)| episode.monitored != monitored);
    let episodes = Switch { ids: differing.map(|(_, episode)| episode.id).collect(), monitored };
    let flags = Flags { sonarr_id, seasons: seasons_with(&series, seasons, !monitored), episodes };
    Ok(Survey { title, episode_ids: own.iter().map(|(_, episode)| episode.id).collect(), flags })
}

async fn plan(
    instance: Arc<Instance>,
    asked: Asked,
) -> Result<Planned<(Flags, Switched), Switched>> {
    let Asked { sonarr_id, seasons, monitored } = asked;
    let Survey { title, flags, .. } = survey(&instance, sonarr_id, &seasons, monitored).await?;
    let in_vain = monitored && !title.monitored;
    let result = Switched {
        sonarr_id,
        title: title.work.name.clone(),
        monitored,
        seasons_changed: Vec::new(),
        episodes_changed: 0,
        failed_seasons: None,
        failed_episode_ids: None,
        warning: in_vain.then(|| unmonitored_warning::<Sonarr>(&text::quoted(&title.work.name))),
    };
    Ok(if flags.is_empty() {
        Planned::AlreadyDone(result)
    } else {
        Planned::Change(flags.plan(&title, &seasons).reversible(), (flags, result))
    })
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    (flags, result): (Flags, Switched),
) -> Result<(Switched, Option<Reversal<Flags>>)> {
    let (after, problem) = flags.write(&instance, &writer).await?;
    let result = Switched {
        seasons_changed: after.seasons.clone(),
        episodes_changed: after.episodes.ids.len(),
        failed_seasons: if_any(without(&flags.seasons, &after.seasons)),
        failed_episode_ids: if_any(without(&flags.episodes.ids, &after.episodes.ids)),
        warning: problem.or(result.warning),
        ..result
    };
    let before = Flags { episodes: after.episodes.opposite(), ..after.clone() };
    Ok((result, (!after.is_empty()).then_some(Reversal { before, after })))
}

/// Hands on all the flags that were changed, and those of them that can still be restored.
async fn plan_undo(
    instance: Arc<Instance>,
    Reversal { before, after }: Reversal<Flags>,
) -> Result<Planned<(Flags, Flags), Undone>> {
    let (title, series) = by_id::<Sonarr>(&instance, after.sonarr_id).await?;
    let mut intact = episodes(&instance, after.sonarr_id).await?;
    let Switch { ids, monitored } = &after.episodes;
    intact.retain(|(_, episode)| ids.contains(&episode.id) && episode.monitored == *monitored);
    let flags = Flags {
        sonarr_id: after.sonarr_id,
        seasons: seasons_with(&series, &after.seasons, *monitored),
        episodes: Switch {
            ids: intact.iter().map(|(_, episode)| episode.id).collect(),
            monitored: !monitored,
        },
    };
    if flags.is_empty() {
        return Err(Undone::too_late(
            "the monitoring of each season and episode has changed since.",
        ));
    }
    Ok(Planned::Change(flags.plan(&title, &[]), (before, flags)))
}

async fn undo(
    instance: Arc<Instance>,
    writer: Writer,
    (all, intact): (Flags, Flags),
) -> Result<Undone> {
    let (done, failure) = intact.write(&instance, &writer).await?;
    let changed = without(&all.episodes.ids, &intact.episodes.ids);
    let failed = without(&intact.episodes.ids, &done.episodes.ids);
    let refused = refusals(changed, "Its monitoring has changed since.")
        .chain(refusals(failed, "The app did not take the change."));
    let msg = format!(
        "Restored the monitoring of {}, and of {} of {}.",
        text::counted(done.episodes.ids.len(), "episode"),
        done.seasons.len(),
        text::counted(all.seasons.len(), "season"),
    );
    Ok(Undone { restored: done.episodes.ids, refused: refused.collect(), failed: failure, msg })
}
