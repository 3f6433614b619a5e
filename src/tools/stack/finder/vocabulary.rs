//! What people say when they mean a verb, in whichever app. A tool's own `also` holds single words;
//! this table also holds phrases, which can be made of words that say nothing alone ("do i have").

/// Tools, then phrases in lower case without punctuation. A tool is a verb or a full name, and `*`
/// stands for the start or the end of a verb.
#[rustfmt::skip]
const PHRASES: &[(&str, &str)] = &[
    // Titles
    ("movie_* wanted_movies", "film"),
    ("series_*", "show"),
    ("artist_*", "band, singer"),
    ("album_*", "record, lp"),
    ("author_*", "writer, novelist"),
    ("author_books", "which books, what books, books by, written, on disk"),
    ("episode* wanted_episodes", "ep"),
    ("*_add *_search *_lookup *_edit *_monitor series_delete movie_delete artist_delete find_anywhere series_status episodes artist_albums files files_delete history queue queue_remove search_trigger releases refresh item_* mark_played episode_subtitles *_subtitle_delete", "<title>"),
    ("*_add", "add, get, grab, download, fetch, want, get me, grab me, can you get, follow, \
        start following, subscribe, request, put, track, start tracking, new, id like, need, snag, \
        obtain, could you get, get it, pick up, queue up, heard, keep an eye"),
    ("series_delete movie_delete artist_delete author_delete", "remove, drop, ditch, dump, bin, trash, nuke, \
        yeet, purge, erase, wipe, axe, get rid, rid of, take out, out of, done with, anymore, \
        sick of, files too, files and all"),
    ("series_search movie_search artist_search album_search author_search library_search find_anywhere", "do i have, \
        do we have, have i got, have we got, got any, own, already, already have, is it in, \
        my library, the library, is there, one of my, find, check if, on disk"),
    ("find_anywhere", "anywhere, everywhere, any form, any app, across, somewhere, all libraries, \
        search everything"),
    ("library_search", "available, on jellyfin, in jellyfin, can i watch, ready to watch, \
        on the server, in the name"),
    ("*_lookup", "look up, tvdb, tmdb, imdb, musicbrainz, id, called, named, exist, out there, \
        remake, which one, before adding, online"),
    ("series_list movie_list artist_list author_list", "list, how many, count, all my, all the, biggest, \
        largest, smallest, most space, taking up, hogging, rated, rating, genre, unmonitored, \
        ended, cancelled, continuing, tagged, oldest, sorted, by size, do i have, whole library"),
    ("browse movie_list", "comedy, horror, scifi, sci fi, action, drama, thriller, romance, \
        romcom, documentary, animated, western, fantasy, 70s, 80s, 90s, decade, best, top rated"),
    ("browse", "unwatched, unseen, havent seen, havent watched, never watched, not watched, \
        recommend, suggest, something, tonight, to watch, random, favourite, favorite, rated, \
        genre, mood"),
    ("*_edit", "change, switch, set, move, tag, untag, retag, tag all, tag the, tag my, monitor, \
        unmonitor, stop monitoring, stop following, stop tracking, profile, to 4k, to 1080p, \
        lossless, root folder, availability, bump, series type"),
    ("*_monitor", "unmonitor, stop following, unmonitored, monitored, stop monitoring, skip, \
        ignore, dont bother, dont want, dont need, dont care, stop looking, stop tracking, \
        stop downloading"),
    ("series_status", "complete, gaps, all of, how much of, how many episodes, how many seasons, \
        which seasons, whole, every episode, full, caught up, up to date"),
    ("episodes", "episode list, list episodes, list the episodes, episodes in, episodes of, \
        episode titles, episode names, season, air date, called, guide"),
    ("artist_albums", "discography, which albums, what albums, albums by, records, on disk"),
    ("collections", "franchise, saga, trilogy, sequel, prequel, box set, rest of"),
    ("calendar", "upcoming, coming, come out, coming up, air, airing, airs, premiere, drop, due, \
        schedule, release date, when, whens, when does, when is, next episode, soon, tonight, \
        today, tomorrow, this week, next week, weekend, this month, next month, friday, whats on, \
        digital"),
    ("missing wanted_*", "missing, wanted, lack, gaps, without, still need, still waiting, never, \
        not downloaded, havent downloaded, no file, dont have, outstanding, backlog"),
    // Files
    ("files", "file, on disk, codec, bitrate, resolution, audio, how big, file size, path, \
        what quality, which quality, media info, hdr, copy"),
    ("files_delete", "remove, wipe, erase, delete the file, but keep, keep the show, \
        keep the movie, corrupt, only the file, just the file"),
    ("rename_preview", "renamed, would, filenames, misnamed, look like, dont do it"),
    ("rename_apply", "go ahead, filenames, fix the names, tidy, organize, organise, do the rename"),
    ("naming_config", "naming, name format, scheme, pattern, template, convention, named, \
        filename, folder format"),
    ("import_candidates", "importable, could import, can be imported, downloads folder, \
        waiting to import, sitting, unimported, leftover"),
    ("manual_import", "force, by hand, manually, anyway, match"),
    ("root_folders", "folder, directory, path, stored, where, kept, saved, live, location"),
    ("disk_space", "disk, drive, storage, free, full, room, space left, gigs, gb, tb, terabyte, \
        nas, capacity, running out, running low, ate, eating"),
    // Downloads
    ("queue queue_status_all", "downloading, download, stuck, stalled, progress, eta, how far, \
        how long until, percent, pending, coming in, done yet, finished, almost done, importing, \
        in flight, left"),
    ("queue_status_all", "everything, all the queues, all apps, across, overall, \
        whats downloading, anything downloading"),
    ("queue_status", "count, how many, summary, errors, warnings, number"),
    ("queue_remove", "cancel, kill, abort, stop, clear, delete, drop, get rid, download, stuck, \
        stalled, dead, blocklist it, blacklist it, fake, torrent"),
    ("blocklist", "blacklist, blocked, banned, blocklisted, bad releases"),
    ("blocklist_remove", "unblock, unban, unblocklist, blacklist, clear, allow again, take off, \
        empty, another chance"),
    ("history", "grabbed, imported, get imported, got imported, get grabbed, got grabbed, fail, \
        downloaded, failed, happened, recently, lately, yesterday, last night, overnight, \
        last week, today, when did, when was, activity, upgraded, deleted, went through, came in, \
        events, past"),
    ("prowlarr.command_run", "indexers, resync, sync, push"),
    ("prowlarr.history", "searches, queries"),
    ("search_trigger", "hunt, look for, go look, go find, go get, find, try again, retry, \
        kick off, start a search, search for, search again, force, missing, better, upgrade, \
        redownload, find a download"),
    ("releases", "reject, rejected, rejection, interactive, manual search, available, options, \
        pick, choose, candidates, why wont, not grabbing, versions, seeders"),
    ("release_grab", "grab, download, that one, that release, this release, first one, second one, \
        third one, top one, pick, take, send, result, torrent, nzb, anyway, remux"),
    ("prowlarr.search", "torrent, nzb, usenet, seeds, seeders, trackers, indexers, iso, ebook, \
        audiobook, find, look for, release"),
    ("download_clients", "qbit, qbittorrent, sab, sabnzbd, nzbget, deluge, transmission, \
        downloader, torrent client, hooked up, connected"),
    ("qbittorrent.downloads", "qbit, qb, torrents, seeding, ratio, torrent client"),
    ("sabnzbd.downloads", "sab, usenet queue, nzbs"),
    ("qbittorrent.download_delete", "delete, remove, torrent, stop seeding, and its files, and its data"),
    ("sabnzbd.download_delete sabnzbd.retry", "nzb, sab"),
    ("speed_limit", "throttle, bandwidth, slow down, speed limit, cap, mb s, hogging the internet"),
    // Quality
    ("cutoff_unmet", "cutoff, below, upgrade, upgradable, better quality, low quality, \
        better copy, low res, 720p, waiting on, not good enough"),
    ("quality_profiles", "profile, qualities, resolution, allowed, 4k, 1080p"),
    ("quality_definitions", "size limit, max size, min size, maximum, minimum, per minute, \
        per hour, mb, bitrate, too big"),
    ("custom_formats", "cf, score, scoring, dolby vision, hdr, atmos, x265, hevc"),
    ("delay_profiles", "delay, wait, hold off, before grabbing, prefer, usenet, protocol"),
    ("release_profiles", "must contain, must not contain, required, ignored, words, terms, \
        keywords, restrictions, filter"),
    ("metadata_profiles", "singles, live albums, compilations, release types, album types, studio, \
        include"),
    ("profile_preview", "would change, what if, diff, trash guides, recyclarr, cutoff, score, \
        edit, allow"),
    ("profile_apply", "applied, go ahead, looks good, save, commit, preview"),
    // Indexers
    ("indexer_list indexers", "tracker, indexers, set up, configured, enabled, sources, sites, \
        using"),
    ("indexer_stats", "slow, slowest, fastest, most, best, worst, grabs, response time, \
        performance, statistics, useless, failure rate, queries, tracker, hits"),
    ("indexer_status", "down, failing, broken, disabled, blocked, dead, offline, backoff, \
        rate limited, tracker"),
    ("indexer_test_all", "test, check, retest, verify, working, still work, tracker"),
    ("applications", "apps, sync, connected, linked, hooked up"),
    // System
    ("health", "wrong, problem, issue, warning, complaining, ok, okay, healthy, broken, error, \
        red, unhappy, trouble, alright"),
    ("stack.health", "down, anything down, anything broken, came back, come back, everything, \
        all good, working, alive, online, offline, reachable, back up, up and running, \
        all the apps, services, stack, outage, status"),
    ("system_status system_info", "version, uptime, been up, running, branch, build, nightly, os, \
        docker, restarted, alive, reachable, still up, sonarr up, radarr up, lidarr up, \
        prowlarr up, jellyfin up, bazarr up, responding, api key, server name"),
    ("updates", "upgrade, newer, new version, latest version, up to date, outdated, out of date, \
        changelog"),
    ("logs", "log, error, exception, crash, trace, debug, warnings"),
    ("tasks", "scheduled, job, cron, background, last run, next run, last ran, how often, \
        interval, next, rss sync, backup"),
    ("command_run", "run, backup, back up, rss, sync, push, trigger, housekeeping, clean up, \
        recycle bin, force, kick off"),
    ("command_status", "finish, done yet, is it done, still running, still going, complete, \
        kicked off, you started, job"),
    ("refresh item_refresh", "rescan, reload, update, metadata, stale, outdated, tba, redo, info, \
        repull"),
    ("notifications", "notify, alert, webhook, discord, telegram, slack, email, pushover, ntfy, \
        gotify, ping, connections"),
    ("import_lists", "trakt, watchlist, letterboxd, spotify, imdb list, lists, feed, auto add, \
        automatically, keeps adding"),
    ("tags tag_*", "label"),
    ("tags", "list, what tags, which tags, my tags"),
    ("tag_details", "using, uses, used, tagged, attached, has the"),
    ("tag_create", "make, new, add, new tag, a tag"),
    ("tag_delete", "remove, unused, get rid, drop"),
    // Playback
    ("now_playing", "watching, streaming, stream, who, whos, anyone, anybody, someone, right now, \
        transcoding, buffering, lag, laggy, slow, sessions, listening, active"),
    ("playback_control", "pause, unpause, resume, stop, play, skip, seek, rewind, fast forward, \
        mute, volume, stream, living room, bedroom, tv, device, kick, message"),
    ("continue_watching", "resume, middle of, halfway, half watched, partway, left off, leave off, \
        unfinished, started, never finished, didnt finish, in progress, was i watching, pick up"),
    ("next_up", "up next, i up to, we up to, next episode, watch next, up to, am i on, next"),
    ("mark_played", "mark, watched, unwatched, seen, unseen, unplayed, as seen, as unwatched, \
        to unseen, to unwatched, finished watching, already saw, as watched"),
    ("recent_additions", "new, whats new, anything new, newest, latest, recently, added, \
        just added, lately, arrived, fresh"),
    ("item_details", "cast, actor, stars, whos in, director, directed, plot, synopsis, overview, \
        runtime, how long is, tell me about, info, rating, audio tracks, age rating"),
    ("item_refresh", "poster, artwork, cover, thumbnail, image, wrong, description"),
    ("scan_library", "rescan, refresh, reindex, not showing, doesnt show, isnt showing, pick up, \
        new files, update"),
    ("libraries", "folders, sections, what libraries, which libraries"),
    ("plex.library_search", "on plex, in plex"),
    ("tautulli.history", "who watched, has anyone watched, last watched, watch history"),
    ("tautulli.stats", "most watched, most played, watches the most, most popular, watch time"),
    ("users_list", "account, people, who has, access, login, logged in, admin, members, last seen, \
        family"),
    // Subtitles
    ("*_subtitle_search *_subtitle_delete episode_subtitles wanted_* badges", "subs, subtitles, \
        srt, captions"),
    ("*_subtitle_search", "get, find, fetch, download, grab, need, want, look for, add"),
    ("*_subtitle_delete", "remove, get rid, wrong, bad, out of sync, erase, bin"),
    ("episode_subtitles", "do i have, what subs, which subs, which subtitles, languages"),
    ("bazarr.series_list bazarr.movie_list", "shows, subs, subtitles, language profile, track"),
    ("badges", "count, how many, total, summary, number, overview"),
    ("providers", "opensubtitles, addic7ed, throttled, sources, sites"),
    ("languages", "language profile, enabled, set up, configured"),
    // Requests
    ("seerr.requests", "who asked, asked for, who requested, requested, pending, awaiting approval, \
        waiting for approval, need approval, wishlist"),
    ("request_create", "request, put in a request, ask for, on behalf"),
    ("request_approve", "approve, say yes, let them have, sign off"),
    ("request_decline", "decline, say no, turn down"),
    ("request_delete", "cancel the request, cancel my request, remove the request"),
    ("seerr.discover", "trending, popular, everyone watching"),
    ("seerr.issues", "reported, complained, complaint, open issues"),
    // Reported problems
    ("issue.report", "report a problem, open a thread, open a ticket, tell the owner, let the owner know, take up"),
    ("issue.list", "my reports, reported problems, open threads, open tickets"),
    ("issue.get", "my report, my ticket, any news, the thread"),
    ("issue.reply", "answer the question, add to my report"),
    ("issue.post_message", "tell the reporter, update the thread"),
    ("issue.propose_action", "propose, ask the owner, for approval"),
    ("issue.conclude", "close the thread, close the ticket, wont fix"),
    // This server
    ("audit_log", "did you, have you, you change, you do, you delete, told you, who deleted, \
        who added, who changed, your changes, trail"),
    ("undo", "revert, reverse, roll back, rollback, put it back, put back, take back, \
        change it back, restore, oops, mistake, didnt mean, never mind"),
    ("dryrun_log", "dry run, would you have, would have, held back, withheld, simulated, pretend, \
        writes"),
    ("report_issue", "bug, devs, developers, maintainer, github, feedback, ticket, this tool, \
        file a"),
    ("server_status", "mcp, arrstack, read only, are you, allowed to, permissions, mode, policy, \
        this server, cache, your version"),
];

pub fn of(app: &str, verb: &str) -> impl Iterator<Item = &'static str> {
    let fits = move |pattern: &str| match (pattern.split_once('.'), pattern.split_once('*')) {
        (Some(name), _) => name == (app, verb),
        (_, Some((start, end))) => verb.starts_with(start) && verb.ends_with(end),
        _ => pattern == verb,
    };
    PHRASES
        .iter()
        .filter(move |(tools, _)| tools.split(' ').any(fits))
        .flat_map(|(_, phrases)| phrases.split(", "))
}
