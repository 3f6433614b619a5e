//! One copy's diagnosis, as the result shows it.

use serde_json::json;

use super::failures::its;
use super::next::{approval, check_health};
use super::question::Question;
use crate::media::diagnosis::{
    Absence, Candidate, Focus, Gap, Kind, Place, Report, Requests, Verdict, awaiting, unmanaged,
};
use crate::media::trouble::Problem;
use crate::media::{Rank, Title, Work};
use crate::tools::kit::prelude::*;
use crate::tools::library::OwnId;
use crate::tools::unraid::Outage;

#[derive(Serialize, JsonSchema)]
pub struct Row {
    /// The app that manages this copy, else the media server that has it, else the Seerr in which
    /// it awaits approval, else `stack`.
    source: String,
    verdict: Verdict,
    /// If false, the evidence says why.
    pub certain: bool,
    #[serde(flatten)]
    subject: Subject,
    /// What is wrong with its download, as stack.triage names it.
    problem: Option<Problem>,
    evidence: Vec<String>,
    gaps: Option<Vec<Gap>>,
    /// What was needed and could not be read.
    unread: Option<Vec<String>>,
    next: Vec<Next>,
}

#[derive(Default, Serialize, JsonSchema)]
struct Subject {
    kind: Option<Kind>,
    title: Option<Box<str>>,
    year: Option<u16>,
    season: Option<i64>,
    episode: Option<i64>,
    album: Option<Box<str>>,
    /// id, exact, partial, acronym or typo.
    r#match: Option<&'static str>,
    #[serde(flatten)]
    id: OwnId,
    tvdb_id: Option<i64>,
    tmdb_id: Option<i64>,
    imdb_id: Option<Box<str>>,
    musicbrainz_id: Option<Box<str>>,
    quality: Option<Box<str>>,
    /// How well `album` fits what was asked.
    #[serde(skip)]
    album_rank: Option<Rank>,
}

impl Subject {
    fn of(kind: Kind, work: &Work) -> Self {
        let Work { name, year, ids } = work.clone();
        Self {
            kind: Some(kind),
            title: Some(name),
            year,
            tvdb_id: ids.tvdb,
            tmdb_id: ids.tmdb,
            imdb_id: ids.imdb,
            musicbrainz_id: ids.musicbrainz,
            ..Self::default()
        }
    }

    fn managed(instance: &Instance, kind: Kind, title: &Title) -> Self {
        let (id, quality) = (OwnId::new(instance.service, title.id), title.on_disk.quality.clone());
        Self { id, quality, ..Self::of(kind, &title.work) }
    }
}

impl Row {
    pub fn new(
        instance: &Instance,
        kind: Kind,
        title: &Title,
        album: Option<(Work, Rank)>,
        focus: &Focus,
        report: Report,
        next: Vec<Next>,
    ) -> Self {
        let (season, episode) = match focus {
            Focus::Season(season) => (Some(*season), None),
            Focus::One(Place::Episode { season, number }) => (Some(*season), Some(*number)),
            _ => (None, None),
        };
        let kind = if album.is_some() { Kind::Album } else { kind };
        let (album, album_rank) = album.map(|(work, rank)| (work.name, rank)).unzip();
        let whole = Subject::managed(instance, kind, title);
        let subject = Subject { season, episode, album, album_rank, ..whole };
        Self::of_report(&instance.source, subject, report, next)
    }

    /// `lookups` are offered unless something has it, or has been asked for it.
    pub fn unmanaged(
        stack: &Stack,
        work: Option<&Candidate>,
        absence: &Absence,
        lookups: Vec<Next>,
    ) -> Self {
        let (report, source) = unmanaged(absence);
        let mut next = approvals(stack, &report);
        if source.is_none() {
            next.extend((!report.unread.is_empty()).then(check_health));
            next.extend(lookups);
        }
        let subject = work.map(|it| Subject::of(it.kind, &it.work)).unwrap_or_default();
        Self::of_report(source.unwrap_or("stack"), subject, report, next)
    }

    /// For a copy that is only requested, beside those that exist.
    pub fn awaiting(
        stack: &Stack,
        work: &Candidate,
        requests: &Requests,
        focus: &Focus,
    ) -> Option<Self> {
        let (report, source) = awaiting(requests, focus)?;
        let next = approvals(stack, &report);
        Some(Self::of_report(source, Subject::of(work.kind, &work.work), report, next))
    }

    pub fn unlisted_album(instance: &Instance, artist: &Title, question: &Question) -> Self {
        let why =
            "The app lists no such album for this artist. Its metadata profile may leave it out.";
        let report = Report::only(Verdict::NotManaged, why);
        let next = Next::on(instance, "album_lookup", json!({ "query": question.album }));
        let subject = Subject::managed(instance, Kind::Artist, artist);
        Self::of_report(&instance.source, subject, report, vec![next])
    }

    /// For a copy that the index has, in an app that does not answer now.
    pub fn unknown(instance: &Instance, work: &Candidate) -> Self {
        let what = its(instance, "library");
        let report = Report::only(Verdict::Unknown, &format!("Could not read {what}."));
        let (subject, report) =
            (Subject::of(work.kind, &work.work), Report { unread: vec![what], ..report });
        Self::of_report(&instance.source, subject, report, vec![check_health()])
    }

    /// For when nothing that could have it answers.
    pub fn blind(unread: &[String]) -> Self {
        let report =
            Report::only(Verdict::Unknown, &format!("Could not read {}.", unread.join(", ")));
        let report = Report { unread: unread.to_vec(), ..report };
        Self::of_report("stack", Subject::default(), report, vec![check_health()])
    }

    fn of_report(source: &str, subject: Subject, report: Report, next: Vec<Next>) -> Self {
        let Report { verdict, certain, problem, evidence, .. } = report;
        let (gaps, unread) = (unless_empty(report.gaps), unless_empty(report.unread));
        let source = source.to_owned();
        Self { source, verdict, certain, subject, problem, evidence, gaps, unread, next }
    }

    /// Adds why `source` does not answer, and puts the fix first, if this row needed it.
    pub fn explain(&mut self, source: &str, outage: &Outage) {
        let owner = format!("{source}'s ");
        if self
            .unread
            .iter()
            .flatten()
            .any(|what| what.trim_start_matches("all of ").starts_with(&owner))
        {
            self.evidence.push(outage.finding.clone());
            self.next.splice(..0, outage.fix.clone());
        }
    }

    /// Says so if this may not be the work that was meant. `unread` could hold a better match.
    pub fn qualify(&mut self, rank: Rank, unread: &[String]) {
        let rank = self.subject.album_rank.map_or(rank, |album| album.max(rank));
        self.subject.r#match = Some(rank.label());
        if rank.is_exact() {
            return;
        }
        let name = self.subject.album.as_ref().or(self.subject.title.as_ref());
        let name = text::quoted(name.map_or("", |name| name));
        let line = if rank.is_guess() {
            format!("Nothing has that name. This is about {name}, in case it was a typo.")
        } else {
            format!("Nothing has exactly that name. This is about {name}, the nearest.")
        };
        self.evidence.insert(0, line);
        self.certain = false;
        for what in unread {
            let known = self.unread.get_or_insert_default();
            if !known.contains(what) {
                known.push(what.clone());
                self.evidence
                    .push(format!("Could not read {what}, which may have a better match."));
            }
        }
    }
}

fn approvals(stack: &Stack, report: &Report) -> Vec<Next> {
    report.steps.iter().filter_map(|step| approval(stack, step)).collect()
}
