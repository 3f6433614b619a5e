//! Undoing `lidarr.album_add`. It takes away what the add brought, and never a file.

use arrstack::lidarr::DeleteAlbum;
use arrstack::lidarr::types::{AlbumResource, ArtistResource};
use serde_json::json;

use super::Lidarr;
use super::monitor::Albums;
use crate::tools::kit::prelude::*;
use crate::tools::library::monitor::{Parts, Switch, flip};
use crate::tools::library::{Library, by_id};

/// What the library lacked before the add.
#[derive(Clone, Copy, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Lacked {
    Artist,
    Album,
    Monitoring,
}

#[derive(Deserialize, Serialize)]
pub struct Admitted {
    pub album_id: i64,
    pub lidarr_id: i64,
    artist: ArtistSettings,
}

#[derive(PartialEq, Deserialize, Serialize)]
struct ArtistSettings {
    foreign_artist_id: Option<String>,
    path: Option<String>,
    quality_profile_id: Option<i64>,
    metadata_profile_id: Option<i64>,
    monitored: Option<bool>,
}

impl From<ArtistResource> for ArtistSettings {
    fn from(artist: ArtistResource) -> Self {
        let ArtistResource {
            foreign_artist_id,
            path,
            quality_profile_id,
            metadata_profile_id,
            monitored,
            ..
        } = artist;
        Self { foreign_artist_id, path, quality_profile_id, metadata_profile_id, monitored }
    }
}

impl Admitted {
    pub fn new(album: &AlbumResource) -> Option<Self> {
        let artist = album.artist.clone().unwrap_or_default();
        Some(Self {
            album_id: album.id?,
            lidarr_id: album.artist_id.or(artist.id)?,
            artist: artist.into(),
        })
    }
}

type Record = Reversal<Lacked, Admitted>;

pub fn undo() -> Undo<Record> {
    Undo::new("artist_delete", plan, apply)
}

async fn plan(instance: Arc<Instance>, record: Record) -> Result<Planned<Record, Undone>> {
    let Admitted { album_id, lidarr_id, .. } = record.after;
    let found =
        Albums::one(&instance, album_id).await?.filter(|(_, artist)| artist.id == lidarr_id);
    let (album, artist) =
        found.ok_or_else(|| Undone::too_late("the album is no longer in the library."))?;
    if !album.monitored {
        return Err(Undone::too_late("the album has been unmonitored since."));
    }

    let (album, artist) = (text::quoted(&album.name), text::quoted(&artist.name));
    let target = Target::new(&json!([record.after.artist.foreign_artist_id, album_id]));
    let plan = match record.before {
        Lacked::Monitoring => {
            Plan::write(format!("Stop monitoring the album {album} by {artist}."), target)
        }
        Lacked::Album => {
            let summary =
                format!("Remove the album {album} by {artist} from the library. Its files stay.");
            Plan::destructive(summary, target.deleted_with(0))
        }
        Lacked::Artist => {
            refuse_if_adopted(&instance, &record.after).await?;
            let summary = format!(
                "Remove the album {album} and its artist {artist} from the library. Their files stay."
            );
            Plan::destructive(summary, target.deleted_with(0))
        }
    };
    Ok(Planned::Change(plan, record))
}

/// Removing the artist would also take away whatever has been done with it since.
async fn refuse_if_adopted(instance: &Instance, admitted: &Admitted) -> Result<()> {
    let (_, artist) = by_id::<Lidarr>(instance, admitted.lidarr_id).await?;
    if ArtistSettings::from(artist) != admitted.artist {
        return Err(Undone::too_late("the artist's settings have changed since."));
    }
    let albums = instance.whole(Albums::of_title(instance, admitted.lidarr_id).await?)?;
    if albums.iter().any(|album| album.monitored && album.id != admitted.album_id) {
        return Err(Undone::too_late("another of the artist's albums has been monitored since."));
    }
    Ok(())
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    Reversal { before, after }: Record,
) -> Result<Undone> {
    let id = after.album_id;
    let msg = match before {
        Lacked::Monitoring => {
            flip::<Albums>(&instance, &writer, &Switch { ids: vec![id], monitored: false }).await?;
            "The album is unmonitored again."
        }
        Lacked::Album => {
            writer
                .send(DeleteAlbum {
                    id,
                    delete_files: Some(false),
                    add_import_list_exclusion: Some(false),
                })
                .await?;
            "Removed the album. Any files stay on disk."
        }
        Lacked::Artist => {
            writer.send(Lidarr::delete(after.lidarr_id, false, false)).await?;
            "Removed the album and its artist. Any files stay on disk."
        }
    };
    instance.titles.forget().await;
    Ok(Undone::new(vec![id], msg.to_owned()))
}
