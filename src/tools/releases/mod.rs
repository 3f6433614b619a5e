//! Choosing a release by hand: `releases` and `release_grab`.

pub mod grab;
pub mod handle;

use arrstack::servarr::types::ReleaseResource;
use arrstack::servarr::{ListBookReleases, ListReleases};

use super::kit::Offer;
use super::kit::prelude::*;
use super::library::Library;

pub fn tools<L: Releases>() -> Vec<Tool> {
    let app = L::SERVICE.key();
    let list = Tool::read(L::SERVICE, "releases", releases::<L>)
        .open_world()
        .topic(Topic::Downloads)
        .also("interactive manual search torrents nzbs versions available options rejected why not grabbed")
        .describe(format!(
            "Which releases do the indexers have for {}, and why would {} reject each? Best \
             first. Slow, spends quota, downloads nothing: for that use {app}.release_grab.",
            L::RELEASES_OF,
            L::SERVICE
        ));
    gather([vec![list], grab::tools::<L>()])
}

/// How one app is asked for releases.
pub trait Releases: Library {
    /// What `releases` can be asked about, in words.
    const RELEASES_OF: &str;

    /// The arguments of `releases`.
    type Wanted: serde::de::DeserializeOwned + JsonSchema + Send + 'static;

    /// Proves that what is wanted exists.
    fn scope(
        instance: &Instance,
        wanted: Self::Wanted,
    ) -> impl Future<Output = Result<Scope>> + Send;
}

/// What a search is for. Each is complete: an app that is told less reads its RSS feeds instead.
///
/// The short names keep handles short.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub enum Scope {
    #[serde(rename = "s")]
    Season(i64, i64),
    #[serde(rename = "e")]
    Episode(i64),
    #[serde(rename = "m")]
    Movie(i64),
    #[serde(rename = "a")]
    Artist(i64),
    #[serde(rename = "b")]
    Album(i64),
    #[serde(rename = "w")]
    Author(i64),
    #[serde(rename = "k")]
    Book(i64),
}

impl Scope {
    fn service(self) -> Service {
        match self {
            Self::Season(..) | Self::Episode(_) => Service::Sonarr,
            Self::Movie(_) => Service::Radarr,
            Self::Artist(_) | Self::Album(_) => Service::Lidarr,
            Self::Author(_) | Self::Book(_) => Service::Chaptarr,
        }
    }

    /// The ids that say what is wanted, as a grab takes them.
    fn ids(self) -> ReleaseResource {
        let none = ReleaseResource::default();
        match self {
            Self::Season(id, _) => ReleaseResource { series_id: Some(id), ..none },
            Self::Episode(id) => ReleaseResource { episode_id: Some(id), ..none },
            Self::Movie(id) => ReleaseResource { movie_id: Some(id), ..none },
            Self::Artist(id) => ReleaseResource { artist_id: Some(id), ..none },
            Self::Album(id) => ReleaseResource { album_id: Some(id), ..none },
            Self::Author(id) => ReleaseResource { author_id: Some(id), ..none },
            Self::Book(id) => ReleaseResource { book_id: Some(id), ..none },
        }
    }

    /// Asks the indexers.
    pub async fn search(self, instance: &Instance) -> Result<Rows<ReleaseResource>> {
        let ReleaseResource {
            series_id,
            episode_id,
            movie_id,
            artist_id,
            album_id,
            author_id,
            book_id,
            ..
        } = self.ids();
        if self.service() == Service::Chaptarr {
            // It keeps some of those that it rejects in a list of their own.
            let mut found = instance.get(ListBookReleases { author_id, book_id }).await?;
            found.releases.append(found.hidden_releases.into());
            return Ok(found.releases);
        }
        let season_number = if let Self::Season(_, season) = self { Some(season) } else { None };
        instance
            .get(ListReleases {
                series_id,
                season_number,
                episode_id,
                movie_id,
                artist_id,
                album_id,
            })
            .await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(bound = "")]
#[schemars(bound = "W: JsonSchema")]
struct Which<W: serde::de::DeserializeOwned> {
    #[serde(flatten)]
    wanted: W,
    /// Leave out what the app would reject (default false)
    #[serde(default)]
    approved_only: bool,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Release {
    title: String,
    /// Whether the app would take it by itself.
    approved: bool,
    rejections: Option<Vec<String>>,
    quality: Option<String>,
    custom_format_score: Option<i64>,
    languages: Option<Vec<String>>,
    size: u64,
    age_days: Option<i64>,
    seeders: Option<i64>,
    protocol: Option<String>,
    indexer: Option<String>,
    handle: String,
}

async fn releases<L: Releases>(
    instance: Arc<Instance>,
    which: Which<L::Wanted>,
) -> Result<List<Release>> {
    let scope = L::scope(&instance, which.wanted).await?;
    progress("Asking the indexers");
    let mut releases = search(&instance, scope).await?;
    let hint = match releases.rows.len() {
        0 => {
            "Indexers that fail are left out silently. Check stack.health before concluding that there is none."
        }
        _ => "Every release was rejected. Without approved_only each says why.",
    };
    releases.rows.retain(|release| release.approved || !which.approved_only);
    Ok(which.page.of(releases).or_else(hint))
}

/// The approved ones first, and otherwise in the app's own order of preference.
async fn search(instance: &Instance, scope: Scope) -> Result<Rows<Release>> {
    instance.offers.make_room();
    let found = scope.search(instance).await?;
    let mut found = instance.readable(found.convert(|found| release(instance, scope, found)))?;
    found.rows.sort_by_key(|release| !release.approved);
    Ok(found)
}

/// Why the app would not take it by itself. Empty if it would.
pub fn rejections(release: &ReleaseResource) -> Vec<String> {
    if release.rejections.is_empty() && release.approved != Some(true) {
        return vec!["Not approved, with no reason given".to_owned()];
    }
    release.rejections.clone()
}

fn release(instance: &Instance, scope: Scope, release: ReleaseResource) -> Option<Release> {
    let rejections = rejections(&release);
    let offer = Offer {
        guid: release.guid?,
        indexer_id: release.indexer_id?,
        indexer: release.indexer.clone(),
        title: release.title?,
        bytes: amount(release.size),
        rejections: rejections.clone(),
    };
    let languages: Vec<_> = release.languages.into_iter().filter_map(|found| found.name).collect();
    Some(Release {
        title: offer.title.clone(),
        approved: rejections.is_empty(),
        rejections: Some(rejections).filter(|all| !all.is_empty()),
        quality: release.quality.and_then(|model| model.quality?.name),
        custom_format_score: release.custom_format_score,
        languages: Some(languages).filter(|all| !all.is_empty()),
        size: offer.bytes,
        age_days: release.age,
        seeders: release.seeders,
        protocol: release.protocol.map(|protocol| protocol.to_string()),
        indexer: release.indexer,
        handle: handle::issue(instance, &scope, offer),
    })
}
