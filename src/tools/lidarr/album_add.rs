//! `lidarr.album_add`

use arrstack::Read;
use arrstack::lidarr::types::{
    AddAlbumOptions, AddArtistOptions, AlbumResource, ArtistResource, MonitorTypes,
    NewItemMonitorTypes,
};
use arrstack::lidarr::{AddAlbum, ListAlbums, LookUpAlbums};
use serde_json::json;

use super::Lidarr;
use super::add::metadata_profile;
use super::album_removal::{self, Admitted, Lacked};
use super::monitor::Albums;
use crate::media::{ExternalId, folder};
use crate::tools::kit::prelude::*;
use crate::tools::library::add::yes;
use crate::tools::library::by_external_id;
use crate::tools::library::monitor::{Switch, flip, unmonitored_warning};
use crate::tools::library::placement::{Placement, Wishes};

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::reversible(Service::Lidarr, "album_add", plan, apply, album_removal::undo())
            .open_world()
            .also("get download just only one single record lp without the discography")
            .describe(
                "Add one album, monitored, without its artist's other albums; a new artist is added \
                 with it. Get the foreign_album_id from lidarr.album_lookup; never guess it. The \
                 profiles and folder apply to a new artist only. For a discography use lidarr.artist_add.",
            ),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Asked {
    /// MusicBrainz id of the release group
    foreign_album_id: String,
    #[serde(flatten)]
    wishes: Wishes,
    metadata_profile_id: Option<i64>,
    /// Default true
    #[serde(default = "yes")]
    search_for_album: bool,
}

struct Addition {
    lacked: Lacked,
    /// What to send; or, if it lacked only monitoring, the album as it is.
    album: AlbumResource,
    added: Added,
}

#[derive(Serialize, JsonSchema)]
struct Added {
    album_id: Option<i64>,
    title: String,
    lidarr_id: Option<i64>,
    artist: String,
    already_added: bool,
    artist_added: bool,
    quality_profile_id: Option<i64>,
    root_folder_path: Option<String>,
    search_started: bool,
    msg: &'static str,
    warning: Option<String>,
}

impl Added {
    fn already(album: &AlbumResource, artist: &ArtistResource) -> Self {
        let name = artist.artist_name.clone().unwrap_or_default();
        let in_vain = artist.monitored == Some(false);
        Self {
            album_id: album.id,
            title: album.title.clone().unwrap_or_default(),
            lidarr_id: artist.id,
            warning: in_vain.then(|| unmonitored_warning::<Lidarr>(&text::quoted(&name))),
            artist: name,
            already_added: true,
            artist_added: false,
            quality_profile_id: artist.quality_profile_id,
            root_folder_path: root_folder(artist),
            search_started: false,
            msg: "It was already in the library and monitored. Nothing was changed.",
        }
    }

    fn named(&self) -> String {
        format!("{} by {}", text::quoted(&self.title), text::quoted(&self.artist))
    }
}

fn root_folder(artist: &ArtistResource) -> Option<String> {
    let above_it = || folder::parent(artist.path.as_deref()?).map(String::from);
    artist.root_folder_path.clone().or_else(above_it)
}

/// Checks the id itself, since the apps ignore a filter that they do not understand.
async fn pick(
    instance: &Instance,
    operation: impl Read<Reply = Rows<AlbumResource>>,
    id: &str,
) -> Result<Option<AlbumResource>> {
    let found = instance.list(operation, Some).await?.rows;
    Ok(found.into_iter().find(|album| album.foreign_album_id.as_deref() == Some(id)))
}

async fn plan(instance: Arc<Instance>, asked: Asked) -> Result<Planned<Addition, Added>> {
    let find_it = "lidarr.album_lookup finds it by name.";
    let Some(ExternalId::MusicBrainz(id)) = ExternalId::parse(&asked.foreign_album_id) else {
        return Err(ToolError::invalid("foreign_album_id", "is not a MusicBrainz id.", find_it));
    };
    let in_library = ListAlbums { foreign_album_id: Some(&id), ..ListAlbums::default() };
    if let Some(album) = pick(&instance, in_library, &id).await? {
        return Ok(plan_monitoring(album));
    }
    let term = format!("lidarr:{id}");
    let entry =
        pick(&instance, LookUpAlbums { term: Some(&term) }, &id).await?.ok_or_else(|| {
            let message = "The outside catalogue has no album with that foreign_album_id.";
            ToolError::new(Code::NotFound, message, find_it).about("foreign_album_id")
        })?;

    let credited = entry.artist.clone().unwrap_or_default();
    let artist_id = credited.foreign_artist_id.as_deref().and_then(ExternalId::parse);
    let artist_id = artist_id.ok_or_else(|| instance.unreadable("an album"))?;
    let (lacked, artist, about_artist) = match by_external_id::<Lidarr>(&instance, &artist_id)
        .await?
    {
        // Lidarr validates these settings even though it leaves a known artist as it is.
        Some((_, known)) => {
            let artist = ArtistResource { root_folder_path: root_folder(&known), ..known };
            (Lacked::Album, artist, String::new())
        }
        None => {
            let placement = asked.wishes.settle::<Lidarr>(&instance).await?;
            let metadata = metadata_profile(&instance, asked.metadata_profile_id).await?;
            let about = format!(
                " The artist is new: it goes under {} with the profile {}, and no other album is monitored.",
                text::quoted(&placement.root_folder),
                text::quoted(&placement.profile.name),
            );
            (Lacked::Artist, newcomer(credited, placement, metadata.id, &id), about)
        }
    };

    let added = Added {
        already_added: false,
        artist_added: lacked == Lacked::Artist,
        search_started: asked.search_for_album,
        msg: "Added. Its details fill in over the next minute.",
        ..Added::already(&entry, &artist)
    };
    let search = if asked.search_for_album { "search for it now" } else { "start no search" };
    let summary = format!(
        "Add the album {}, and {search}.{about_artist} Lidarr lifts any import list exclusion of the album \
 or its artist, for good.",
        added.named()
    );
    let target =
        Target::new(&json!([id, lacked, added.root_folder_path, added.quality_profile_id]));
    let album = AlbumResource {
        foreign_album_id: Some(id),
        title: entry.title,
        monitored: Some(true),
        any_release_ok: Some(true),
        artist: Some(artist),
        add_options: Some(AddAlbumOptions { search_for_new_album: Some(asked.search_for_album) }),
        ..AlbumResource::default()
    };
    Ok(Planned::Change(
        Plan::write(summary, target).reversible(),
        Addition { lacked, album, added },
    ))
}

/// Lidarr lists all of an artist's albums, so one that is "not there" is often just unmonitored.
fn plan_monitoring(album: AlbumResource) -> Planned<Addition, Added> {
    let added = Added::already(&album, &album.artist.clone().unwrap_or_default());
    if album.monitored == Some(true) {
        return Planned::AlreadyDone(added);
    }
    let summary = format!("Monitor the album {}, which is listed already.", added.named());
    let plan = Plan::write(summary, Target::new(&json!([album.foreign_album_id]))).reversible();
    let msg = "It was listed already, and is now monitored. No search was started.";
    Planned::Change(
        plan,
        Addition { lacked: Lacked::Monitoring, album, added: Added { msg, ..added } },
    )
}

/// An artist of whom one album is wanted, now and later.
fn newcomer(
    credited: ArtistResource,
    placement: Placement,
    metadata_profile_id: i64,
    album: &str,
) -> ArtistResource {
    ArtistResource {
        foreign_artist_id: credited.foreign_artist_id,
        artist_name: credited.artist_name,
        quality_profile_id: Some(placement.profile.id),
        metadata_profile_id: Some(metadata_profile_id),
        root_folder_path: Some(placement.root_folder),
        monitored: Some(true),
        monitor_new_items: Some(NewItemMonitorTypes::None),
        add_options: Some(AddArtistOptions {
            // `none` would unmonitor the artist too, and then the album is never fetched.
            monitor: Some(MonitorTypes::Unknown),
            albums_to_monitor: vec![album.to_owned()],
            search_for_missing_albums: Some(false),
        }),
        ..ArtistResource::default()
    }
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    Addition { lacked, album, added }: Addition,
) -> Result<(Added, Option<Reversal<Lacked, Admitted>>)> {
    let album = if lacked == Lacked::Monitoring {
        let switch = Switch { ids: album.id.into_iter().collect(), monitored: true };
        flip::<Albums>(&instance, &writer, &switch).await?;
        album
    } else {
        let created = writer.send(AddAlbum { body: &album }).await;
        instance.titles.forget().await;
        let created = created?;
        AlbumResource { artist: created.artist.or(album.artist), ..created }
    };
    let after = Admitted::new(&album).ok_or_else(|| {
        let message =
            format!("{} accepted the album, but its answer does not show it.", instance.source);
        ToolError::new(Code::OutcomeUnknown, message, "Check with lidarr.album_search.")
    })?;
    let added = Added { album_id: Some(after.album_id), lidarr_id: Some(after.lidarr_id), ..added };
    Ok((added, Some(Reversal { before: lacked, after })))
}
