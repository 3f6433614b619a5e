//! The facts behind a verdict as sentences, and whether any of them leaves a doubt.

use super::chain::Cause;
use super::facts::{Download, Facts, Focus, Part, Reading, Stock};
use super::report::Lacks;
use super::verdict::Verdict;
use crate::media::wish::{Wish, WishStatus};
use crate::text::{counted, quoted};

/// How many parts of one gap are explained. The rest are only counted.
const MOST_EXPLAINED: usize = 3;
pub const MOST_REASONS: usize = 3;

#[derive(Default)]
pub struct Evidence {
    pub lines: Vec<String>,
    pub unread: Vec<String>,
    pub is_doubtful: bool,
}

impl Evidence {
    pub fn gather(facts: &Facts, lacks: &Lacks, verdict: Verdict) -> Self {
        let mut evidence = Self::default();
        evidence.needs(&facts.parts);
        evidence.stock(facts);
        evidence.mounts(facts);
        evidence.servers(facts, lacks);
        for (gap, parts) in lacks {
            // Beside anything else, what is not out yet needs only the date of the next.
            let is_aside = *gap == Verdict::NotReleased && verdict != *gap;
            let mut explained = 0;
            for (part, cause) in parts {
                let before = evidence.lines.len();
                if is_aside {
                    evidence.say(not_out(part));
                    break;
                }
                evidence.explain(facts, part, *cause);
                explained += usize::from(evidence.lines.len() > before);
                if explained == MOST_EXPLAINED {
                    break;
                }
            }
        }
        evidence.requests(facts);
        evidence
    }

    pub fn say(&mut self, line: impl Into<String>) {
        let line = line.into();
        if !self.lines.contains(&line) {
            self.lines.push(line);
        }
    }

    pub fn doubt(&mut self, line: impl Into<String>) {
        self.is_doubtful = true;
        self.say(line);
    }

    pub fn needs<T>(&mut self, reading: &Reading<T>) {
        reading.unread.iter().for_each(|what| self.lacks(what));
    }

    pub fn lacks(&mut self, what: &str) {
        if !self.unread.iter().any(|known| known == what) {
            self.unread.push(what.to_owned());
            self.doubt(format!("Could not read {what}."));
        }
    }

    fn stock(&mut self, facts: &Facts) {
        let parts: Vec<_> = facts.in_focus().collect();
        match parts.as_slice() {
            [] => self.say("The app lists no episode or album for it yet."),
            [part] => self.say(match part.stock {
                Stock::Nothing => format!("{} is not on disk.", part.label),
                Stock::Tracks { present, of } => {
                    format!("{} has {present} of {of} tracks on disk.", part.label)
                }
                Stock::Whole => format!("{} is on disk.", part.label),
            }),
            [first, ..] => {
                let noun = if first.place.season().is_some() { "episodes" } else { "albums" };
                let whole = parts.iter().filter(|part| part.stock == Stock::Whole).count();
                let out = parts.iter().filter(|it| it.is_out || it.stock == Stock::Whole).count();
                self.say(format!("On disk: {whole} of the {out} {noun} that are out."));
            }
        }
    }

    fn mounts(&mut self, facts: &Facts) {
        if facts.in_focus().any(|part| part.stock != Stock::Nothing) {
            for message in
                facts.activity.health.value.root_folder_missing.iter().map(|it| quoted(it))
            {
                self.doubt(format!(
                    "The app goes on listing files that it cannot reach: {message}"
                ));
            }
        }
    }

    fn servers(&mut self, facts: &Facts, lacks: &Lacks) {
        let (on_disk, absent): (Vec<_>, Vec<_>) =
            facts.in_focus().partition(|part| part.stock != Stock::Nothing);
        let is_shown = |part: &&Part| facts.servers.iter().any(|it| facts.shows(it, part));
        for server in &facts.servers {
            let source = &server.source;
            let shown = |parts: &[&Part]| parts.iter().filter(|it| facts.shows(server, it)).count();
            match shown(&on_disk) {
                _ if on_disk.is_empty() => {}
                all if all == on_disk.len() => self.say(format!("{source} has what is on disk.")),
                _ if server.places.unread.is_some() => {}
                0 => self.say(format!("{source} does not have what is on disk.")),
                some => self.say(format!("{source} has {some} of {} on disk.", on_disk.len())),
            }
            match (shown(&absent), on_disk.len() + absent.len()) {
                (0, _) => {}
                (_, 1) => self.say(format!("{source} lists it, from another copy or an old scan.")),
                (some, _) => self.say(format!(
                    "{source} lists {some} that this copy lacks, from another copy or an old scan."
                )),
            }
            if !on_disk.iter().all(is_shown) {
                self.needs(&server.places);
            }
            if lacks.contains_key(&Verdict::NotInMediaServer) {
                let is_stray = |place| {
                    Focus::Everything.covers(place)
                        && !facts.parts.value.iter().any(|part| part.place == *place)
                };
                if server.has_namesake {
                    self.doubt(format!("{source} has an unidentified item of the same name."));
                } else if server.places.value.iter().any(is_stray) {
                    self.doubt(format!("{source} numbers some episodes differently."));
                }
            }
        }
    }

    fn explain(&mut self, facts: &Facts, part: &Part, cause: Cause) {
        let (label, activity) = (&part.label, &facts.activity);
        match cause {
            Cause::NotInServer => return,
            Cause::Queued(download) => {
                self.download(download);
                if !part.is_out {
                    self.say(format!("{} Its download may be a fake.", not_out(part)));
                }
                return;
            }
            Cause::OutOfSight(grab) | Cause::JustGrabbed(grab) => {
                let (release, at) = (quoted(&grab.release), grab.at);
                self.doubt(format!("{release} was grabbed at {at} and is not in the queue."));
            }
            Cause::NotReleased => {
                self.say(not_out(part));
                self.monitoring(facts, part);
            }
            Cause::Requested(_) => self.monitoring(facts, part),
            Cause::Unmonitored => {
                self.monitoring(facts, part);
                self.needs_requests(&facts.requests);
            }
            Cause::QueueUnread => {}
            Cause::NoIndexers | Cause::AllRejected | Cause::Missing => {
                self.past(facts, part);
                self.indexers(facts, part, cause);
                if activity.unmatched > 0 {
                    let some = counted(activity.unmatched, "download");
                    self.say(format!("The queue has {some} that the app matches to no title."));
                }
            }
        }
        if let Some(remark) = &part.remark {
            self.say(format!("{label} {remark}."));
        }
        self.needs(&activity.queue);
        if !matches!(cause, Cause::NotReleased | Cause::Requested(_) | Cause::Unmonitored) {
            self.blind_spots(facts);
        }
    }

    /// Those that have brought nothing, for what this copy lacks or for another quality.
    fn requests(&mut self, facts: &Facts) {
        use WishStatus::{Declined, Failed, Pending};
        let is_lacking = |wish: &Wish| {
            facts.in_focus().any(|it| it.stock != Stock::Whole && wish.covers(it.place.season()))
        };
        self.cite(facts.requests.current(&facts.focus).into_iter().filter(|it| {
            matches!(it.wish.status, Pending | Declined | Failed)
                && (it.wish.is_4k != facts.is_4k || is_lacking(&it.wish))
        }));
    }

    /// What keeps downloads out of the queue.
    fn blind_spots(&mut self, facts: &Facts) {
        let health = &facts.activity.health;
        self.needs(health);
        for message in health.value.client_down.iter().map(|it| quoted(it)) {
            self.doubt(format!(
                "A download client is down, so the queue lacks its rows: {message}"
            ));
        }
        for message in health.value.imports_off.iter().map(|it| quoted(it)) {
            self.doubt(format!("Finished downloads may be neither listed nor imported: {message}"));
        }
    }

    fn download(&mut self, download: &Download) {
        let Download { queue_id, progress_pct, .. } = download;
        let due = download.due.map(|at| format!(", due at {at}")).unwrap_or_default();
        let release = quoted(&download.release);
        let mut line = format!("{release} (queue_id {queue_id}) is at {progress_pct}%{due}.");
        if let Some(finding) = &download.finding {
            for reason in finding.reasons.iter().take(MOST_REASONS) {
                line += &format!(" The app says {}.", quoted(reason));
            }
            line += &format!(" {}", finding.problem.advice());
        }
        self.say(line);
    }

    fn monitoring(&mut self, facts: &Facts, part: &Part) {
        if !facts.monitored {
            self.say("The title is not monitored, so the app fetches nothing for it.");
        }
        match part.place.season() {
            _ if part.monitored => {}
            Some(season) if !part.season_monitored => {
                self.say(format!("Season {season} is not monitored."));
            }
            _ => self.say(format!("{} is not monitored.", part.label)),
        }
    }
}

fn not_out(part: &Part) -> String {
    match &part.date {
        Some(date) => format!("{} is not out until {date}.", part.label),
        None => format!("{} is not out, and has no date yet.", part.label),
    }
}
