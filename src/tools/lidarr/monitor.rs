//! `lidarr.album_monitor`

use arrstack::lidarr::types::{AlbumResource, AlbumsMonitoredResource};
use arrstack::lidarr::{GetAlbum, ListAlbums, MonitorAlbums};

use super::Lidarr;
use crate::tools::kit::prelude::*;
use crate::tools::library::monitor::{self, Owner, Part, Parts, Switch};

pub fn tools() -> Vec<Tool> {
    vec![
        monitor::tool::<Albums>("album_monitor")
            .also("unmonitor skip ignore stop wanting record")
            .describe(
                "Monitor or unmonitor albums, by album_id from lidarr.artist_albums. Starts no search \
                 and deletes nothing. For an album that is not listed use lidarr.album_add.",
            ),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Albums {
    #[schemars(length(min = 1))]
    album_ids: Vec<i64>,
    monitored: bool,
}

impl Parts for Albums {
    type App = Lidarr;
    const NOUN: &str = "album";
    const LISTED_BY: &str = "lidarr.artist_albums";

    fn asked(self) -> Switch {
        Switch { ids: self.album_ids, monitored: self.monitored }
    }

    async fn one(instance: &Instance, id: i64) -> Result<Option<(Part, Owner)>> {
        let read = |mut album: AlbumResource| {
            let artist = album.artist.take().unwrap_or_default();
            let (name, monitored) =
                (artist.artist_name.unwrap_or_default(), artist.monitored != Some(false));
            let owner = Owner { id: album.artist_id?, name, monitored };
            Some((part(album).filter(|part| part.id == id)?, owner))
        };
        let found = instance.find(GetAlbum { id }).await?;
        found.map(|album| read(album).ok_or_else(|| instance.unreadable("an album"))).transpose()
    }

    async fn of_title(instance: &Instance, id: i64) -> Result<Rows<Part>> {
        instance.list(ListAlbums { artist_id: Some(id), ..ListAlbums::default() }, part).await
    }

    async fn send(writer: &Writer, switch: &Switch) -> Result<Rows<Part>> {
        let (album_ids, monitored) = (switch.ids.clone(), Some(switch.monitored));
        let body = &AlbumsMonitoredResource { album_ids, monitored };
        Ok(writer.send(MonitorAlbums { body }).await?.convert(part))
    }
}

fn part(album: AlbumResource) -> Option<Part> {
    Some(Part { id: album.id?, name: album.title?, monitored: album.monitored? })
}
