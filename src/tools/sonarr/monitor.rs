//! `sonarr.episodes_monitor`

use arrstack::sonarr::types::{EpisodeResource, EpisodesMonitoredResource};
use arrstack::sonarr::{GetEpisode, ListEpisodes, MonitorEpisodes};

use super::Sonarr;
use crate::tools::kit::prelude::*;
use crate::tools::library::monitor::{self, Owner, Part, Parts, Switch};

pub fn tools() -> Vec<Tool> {
    vec![
        monitor::tool::<Episodes>("episodes_monitor")
            .also("unmonitor skip ignore stop wanting single episode special")
            .describe(
                "Monitor or unmonitor single episodes, by episode_id from sonarr.episodes. Starts no \
                 search and deletes nothing. For whole seasons use sonarr.season_monitor.",
            ),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Episodes {
    #[schemars(length(min = 1))]
    episode_ids: Vec<i64>,
    monitored: bool,
}

impl Parts for Episodes {
    type App = Sonarr;
    const NOUN: &str = "episode";
    const LISTED_BY: &str = "sonarr.episodes";

    fn asked(self) -> Switch {
        Switch { ids: self.episode_ids, monitored: self.monitored }
    }

    async fn one(instance: &Instance, id: i64) -> Result<Option<(Part, Owner)>> {
        let read = |mut episode: EpisodeResource| {
            let series = episode.series.take().unwrap_or_default();
            let (name, monitored) =
                (series.title.unwrap_or_default(), series.monitored != Some(false));
            let owner = Owner { id: episode.series_id?, name, monitored };
            Some((part(episode).filter(|part| part.id == id)?, owner))
        };
        let found = instance.find(GetEpisode { id }).await?;
        found
            .map(|episode| read(episode).ok_or_else(|| instance.unreadable("an episode")))
            .transpose()
    }

    async fn of_title(instance: &Instance, id: i64) -> Result<Rows<Part>> {
        instance.list(ListEpisodes { series_id: Some(id), ..ListEpisodes::default() }, part).await
    }

    async fn send(writer: &Writer, switch: &Switch) -> Result<Rows<Part>> {
        let (episode_ids, monitored) = (switch.ids.clone(), Some(switch.monitored));
        let body = &EpisodesMonitoredResource { episode_ids, monitored };
        Ok(writer.send(MonitorEpisodes { body }).await?.convert(part))
    }
}

pub fn part(episode: EpisodeResource) -> Option<Part> {
    let name = format!("S{:02}E{:02}", episode.season_number?, episode.episode_number?);
    Some(Part { id: episode.id?, name, monitored: episode.monitored? })
}
