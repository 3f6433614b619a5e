//! Which tools are listed. Having a tool and advertising it are separate choices: what is allowed
//! and not listed can still be found and called.

use std::str::FromStr;

use crate::caller::Scope;
use crate::service::Service;
use crate::suggest;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Library,
    Downloads,
    Quality,
    Indexers,
    System,
    Playback,
    Subtitles,
    Issues,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Toolset {
    Core,
    All,
    Minimal,
    Code,
    Service(Service),
    Topic(Topic),
}

const NAMED: [(&str, Toolset); 12] = [
    ("core", Toolset::Core),
    ("all", Toolset::All),
    ("minimal", Toolset::Minimal),
    ("code", Toolset::Code),
    ("library", Toolset::Topic(Topic::Library)),
    ("downloads", Toolset::Topic(Topic::Downloads)),
    ("quality", Toolset::Topic(Topic::Quality)),
    ("indexers", Toolset::Topic(Topic::Indexers)),
    ("system", Toolset::Topic(Topic::System)),
    ("playback", Toolset::Topic(Topic::Playback)),
    ("subtitles", Toolset::Topic(Topic::Subtitles)),
    ("issue", Toolset::Topic(Topic::Issues)),
];

/// Listed in every toolset but `code`, since they lead to all the rest.
const DISCOVERY: [&str; 3] = ["stack.find_tools", "stack.call_read", "stack.call_write"];

/// The default list: what people ask for most, within a budget that a test holds.
const CORE: [(&str, &str); 14] = [
    (
        "stack",
        "health diagnose triage repair find_anywhere queue_status_all dryrun_log report_issue undo",
    ),
    (
        "sonarr",
        "system_status series_search series_lookup series_status queue calendar missing series_add series_delete \
         series_list series_edit season_monitor episodes search_trigger",
    ),
    (
        "radarr",
        "system_status movie_search movie_lookup queue calendar missing movie_add movie_delete \
         movie_list movie_edit search_trigger disk_space",
    ),
    (
        "lidarr",
        "system_status artist_search artist_lookup artist_albums queue artist_add artist_delete album_lookup album_add",
    ),
    (
        "prowlarr",
        "system_status health indexer_list indexer_stats indexer_status search indexer_test_all",
    ),
    ("jellyfin", "system_info library_search recent_additions users_list now_playing scan_library"),
    ("bazarr", "wanted_episodes wanted_movies episode_subtitle_search movie_subtitle_search"),
    ("chaptarr", "author_search book_lookup book_add"),
    ("seerr", "search requests request_create request_approve"),
    ("qbittorrent", "downloads"),
    ("sabnzbd", "downloads"),
    ("plex", "library_search recent_additions now_playing scan_library"),
    ("tautulli", "history stats"),
    ("unraid", "containers"),
];

/// What leaves the default list of a caller who applies nothing, for the tools of reported problems.
const MAKES_ROOM: [&str; 9] = [
    "stack.undo",
    "radarr.disk_space",
    "sonarr.series_edit",
    "sonarr.season_monitor",
    "sonarr.search_trigger",
    "radarr.movie_edit",
    "radarr.search_trigger",
    "lidarr.album_lookup",
    "lidarr.album_add",
];

#[derive(Clone, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub struct Toolsets(Vec<Toolset>);

impl Default for Toolsets {
    fn default() -> Self {
        Self(vec![Toolset::Core])
    }
}

impl Toolsets {
    pub fn include(&self, name: &str, topic: Topic, scope: Scope) -> bool {
        let (group, verb) = name.split_once('.').unwrap_or_default();
        let is_core = CORE
            .iter()
            .any(|(of, verbs)| *of == group && verbs.split(' ').any(|core| core == verb));
        let includes = |set: &Toolset| match set {
            Toolset::Code => name == "stack.run_script",
            _ if DISCOVERY.contains(&name) => true,
            Toolset::All => true,
            Toolset::Minimal => group == "stack",
            Toolset::Service(service) => group == service.key(),
            Toolset::Topic(wanted) => topic == *wanted,
            Toolset::Core if scope >= Scope::Write => is_core,
            Toolset::Core => {
                let is_for_proposing = scope == Scope::Propose && name == "stack.proposal_status";
                (is_core && !MAKES_ROOM.contains(&name)) || group == "issue" || is_for_proposing
            }
        };
        self.0.iter().any(includes)
    }
}

impl FromStr for Toolsets {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let known = || {
            NAMED
                .into_iter()
                .chain(Service::ALL.map(|service| (service.key(), Toolset::Service(service))))
        };
        let names = || known().map(|(name, _)| name);
        let set = |word: &str| {
            known()
                .find(|(name, _)| name.eq_ignore_ascii_case(word.trim()))
                .map(|(_, set)| set)
                .ok_or_else(|| {
                    let guess = suggest::nearest(word, names())
                        .map(|name| format!(" Did you mean {name}?"));
                    format!(
                        "must be a comma list of: {}.{}",
                        names().collect::<Vec<_>>().join(", "),
                        guess.unwrap_or_default()
                    )
                })
        };
        list.split(',').map(set).collect::<Result<_, _>>().map(Self)
    }
}

impl TryFrom<String> for Toolsets {
    type Error = String;

    fn try_from(list: String) -> Result<Self, String> {
        list.parse()
    }
}
