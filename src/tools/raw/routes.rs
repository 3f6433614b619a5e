//! Which raw requests only read, and which are never sent. The verb cannot tell: some plain GETs
//! grab a release or switch libraries off.
//!
//! A pattern's `#` is an id, and `*` any ending of a segment. A read must match whole, and a refusal
//! only at the start.

use http::Method;

use super::request::Request;
use crate::service::Api;
use crate::tools::kit::prelude::*;

struct Rules {
    reads: &'static str,
    /// They read the host's files, or hand out backups or keys.
    never: &'static str,
    /// Host settings and providers, which could send a stored key elsewhere or run a program.
    never_written: &'static str,
}

const SERVARR: Rules = Rules {
    reads: "album album/# album/lookup alttitle alttitle/# applications applications/# appprofile appprofile/# artist artist/# \
            artist/lookup author author/# author/lookup autotagging autotagging/# blocklist blocklist/movie book book/# book/lookup \
            bookfile bookfile/# calendar calendar/# collection collection/# command command/# config/downloadclient config/importlist \
            config/indexer config/mediamanagement config/naming config/ui credit credit/# customfilter customformat customformat/# \
            delayprofile delayprofile/# diskspace downloadclient downloadclient/# edition episode episode/# episodefile episodefile/# \
            exclusions exclusions/# exclusions/paged extrafile health history history/artist history/author history/indexer history/movie \
            history/series history/since importlist importlist/# importlistexclusion importlistexclusion/# importlistexclusion/paged \
            indexer indexer/# indexerstats indexerstatus language language/# log metadata metadataprofile metadataprofile/# movie movie/# \
            movie/lookup movie/lookup/imdb movie/lookup/tmdb moviefile moviefile/# notification notification/# parse qualitydefinition \
            qualitydefinition/# qualityprofile qualityprofile/# qualityprofile/schema queue queue/details queue/status release \
            releaseprofile releaseprofile/# remotepathmapping rename rootfolder rootfolder/# search series series/# series/lookup \
            system/status system/task system/task/# tag tag/# tag/detail tag/detail/# track track/# trackfile trackfile/# update \
            wanted/cutoff wanted/cutoff/# wanted/missing wanted/missing/#",
    never: "config/host config/development config/metadataprovider filesystem log/file mediacover system/backup",
    never_written: "applications command/* config downloadclient importlist indexer indexerproxy manualimport metadata \
                    notification remotepathmapping system update",
};

const JELLYFIN: Rules = Rules {
    reads: "artists artists/albumartists genres items items/# items/counts items/filters items/latest items/#/similar \
            library/mediafolders library/virtualfolders persons scheduledtasks scheduledtasks/# search/hints sessions shows/nextup \
            shows/upcoming shows/#/episodes shows/#/seasons studios system/activitylog/entries system/info system/info/public \
            system/ping useritems/resume useritems/#/userdata users users/# users/#/items users/#/items/# users/#/items/latest \
            users/#/items/resume users/#/views userviews",
    never: "audio auth backup clientlog emby environment fallbackfont items/*/download items/*/file items/*/playbackinfo livetv \
            mediabrowser packages plugins quickconnect repositories startup system/configuration system/logs videos web",
    never_written: "branding devices items/*/images items/*/remoteimages library/virtualfolders system users",
};

const BAZARR: Rules = Rules {
    reads: "badges episodes episodes/blacklist episodes/history episodes/wanted history/stats movies movies/blacklist \
            movies/history movies/wanted providers series system/health system/languages system/languages/profiles \
            system/status system/tasks",
    never: "files plex subtitles system/account system/backups system/logs system/settings",
    // Bazarr unpickles the `subtitle` that is sent to its providers.
    never_written: "episodes/subtitles movies/subtitles providers system webhooks",
};

const SEERR: Rules = Rules {
    reads: "auth/me collection/# discover/movies discover/movies/upcoming discover/trending discover/tv discover/tv/upcoming issue \
            issue/# issue/count issuecomment/# media movie/# person/# request request/# request/count search settings/about \
            settings/public status tv/# tv/#/season/# user user/# user/#/quota user/#/requests",
    never: "auth settings user/*/settings user/*/pushsubscription*",
    never_written: "user",
};

const QBITTORRENT: Rules = Rules {
    reads: "app/buildinfo app/version app/webapiversion torrents/categories torrents/count torrents/files torrents/info \
            torrents/properties torrents/tags transfer/downloadlimit transfer/info transfer/speedlimitsmode transfer/uploadlimit",
    never: "app auth clientdata log rss search sync torrentcreator torrents/addtrackers torrents/addwebseeds torrents/edittracker \
            torrents/export torrents/savemetadata torrents/ssl* torrents/trackers torrents/webseeds",
    // Each of these can write a file anywhere on the host.
    never_written: "torrents/add torrents/createcategory torrents/editcategory torrents/rename* torrents/setdownloadpath \
                    torrents/setlocation torrents/setsavepath",
};

const SABNZBD: Rules = Rules {
    reads: "api/get_cats api/get_files api/history api/queue api/server_stats api/version api/warnings",
    never: "api/add* api/browse api/change_script api/config api/del_config api/eval_sort api/fullstatus api/get_config api/gc_stats \
            api/queue/change_complete_action api/queue/purge api/restart* api/set_* api/showlog api/shutdown api/status api/test_*",
    never_written: "",
};

const PLEX: Rules = Rules {
    reads: "accounts activities hubs hubs/continuewatching hubs/search identity library library/collections/#/children \
            library/metadata/# library/metadata/#/allleaves library/metadata/#/children library/ondeck library/recentlyadded \
            library/sections library/sections/# library/sections/#/all library/sections/#/collections library/sections/#/ondeck \
            library/sections/#/recentlyadded playlists playlists/# playlists/#/items status/sessions status/sessions/history/all",
    never: ":/prefs :/plugins audio diagnostics download* library/file library/parts library/streams livetv log media music myplex photo \
            playlists/upload security services servers subtitles system updater video",
    never_written: "library/sections",
};

const TAUTULLI: Rules = Rules {
    reads: "v2/get_activity v2/get_children_metadata v2/get_history v2/get_home_stats v2/get_item_user_stats \
            v2/get_item_watch_time_stats v2/get_libraries v2/get_libraries_table v2/get_library v2/get_library_names \
            v2/get_library_user_stats v2/get_library_watch_time_stats v2/get_metadata v2/get_plays_by_* v2/get_plays_per_month \
            v2/get_recently_added v2/get_server_info v2/get_tautulli_info v2/get_user v2/get_user_names v2/get_user_player_stats \
            v2/get_user_watch_time_stats v2/get_users v2/get_users_table v2/search v2/server_status v2/status",
    never: "v2/add_* v2/backup_* v2/download_* v2/export_* v2/get_apikey v2/get_logs v2/get_newsletter* v2/get_notif* v2/get_plex_log \
            v2/get_pms_token v2/get_server_pref v2/get_settings v2/get_user_ips v2/get_user_logins v2/import_* v2/notify* \
            v2/pms_image_proxy v2/register_device v2/restart v2/set_* v2/sql v2/update*",
    never_written: "",
};

/// Deletes of SABnzbd's and Seerr's whose plan could not say what goes.
const BLIND_DELETES: &str = "api/history/delete* api/queue/delete* media/*/file";

fn rules(api: Api) -> Result<&'static Rules> {
    Ok(match api {
        Api::Servarr => &SERVARR,
        Api::Jellyfin => &JELLYFIN,
        Api::Bazarr => &BAZARR,
        Api::Seerr => &SEERR,
        Api::Qbittorrent => &QBITTORRENT,
        Api::Sabnzbd => &SABNZBD,
        Api::Plex => &PLEX,
        Api::Tautulli => &TAUTULLI,
        Api::Unraid => {
            let hint = "Use unraid.query or unraid.mutate.";
            return Err(ToolError::new(Code::PolicyDenied, "Unraid takes no raw requests.", hint));
        }
    })
}

/// Never [`Tier::Write`]: what a raw request changes is not known.
pub fn tier(request: &Request) -> Result<Tier> {
    let (api, route) = (request.service.api(), request.route());
    let Rules { reads, never, never_written } = rules(api)?;
    let lengths = |patterns: &str| {
        patterns.split(' ').filter_map(|pattern| matched(pattern, &route)).collect::<Vec<_>>()
    };
    if request.method == Method::GET && lengths(reads).contains(&route.len()) {
        return Ok(Tier::Read);
    }
    // Their web pages are under the same root.
    let is_outside_api = match api {
        Api::Sabnzbd => request.segments != ["api"] || request.parameter("script").is_some(),
        Api::Tautulli => request.segments != ["v2"],
        _ => false,
    };
    let lists_files =
        api == Api::Servarr && route.first().is_some_and(|first| first == "manualimport");
    let means_all = ["hashes", "value"]
        .iter()
        .filter_map(|name| request.parameter(name))
        .flat_map(|ids| ids.split(['|', ',']));
    let means_all = means_all
        .map(|id| id.trim().to_lowercase())
        .any(|id| ["all", "failed", "completed"].contains(&id.as_str()));
    let reason = match () {
        _ if is_outside_api || lists_files || !lengths(never).is_empty() => {
            "It could reach the host's files, settings, backups or keys"
        }
        _ if !lengths(never_written).is_empty() => {
            "It could change the host's settings or a provider, and so send a key elsewhere or run a program"
        }
        _ if !lengths(BLIND_DELETES).is_empty() => "Its plan could not say what it erases",
        _ if means_all => "It names every download at once",
        _ => return Ok(Tier::Destructive),
    };
    let hint = "Use a tool if there is one: codemode.search finds them. Otherwise the user does it in the service's own pages.";
    Err(ToolError::new(
        Code::PolicyDenied,
        format!("Scripts may not send that request. {reason}."),
        hint,
    ))
}

/// How many segments the pattern has, if the route starts with it.
fn matched(pattern: &str, route: &[String]) -> Option<usize> {
    let fits = |(part, segment): (&str, &String)| match part.strip_suffix('*') {
        Some(start) => segment.starts_with(start),
        None if part == "#" => is_id(segment),
        None => part == segment,
    };
    let length = pattern.split('/').count();
    (length <= route.len() && pattern.split('/').zip(route).all(fits)).then_some(length)
}

/// A number or a GUID.
pub fn is_id(segment: &str) -> bool {
    let is_guid = segment.len() >= 32 && segment.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    is_guid || segment.parse::<u64>().is_ok()
}
