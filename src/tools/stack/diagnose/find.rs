//! Finding the work that is meant. The indexes say no more than which work that is.

use std::sync::atomic::Ordering;

use serde_json::{Value, json};

use super::failures::{Failures, its};
use super::question::Question;
use super::{manager, requests, servers};
use crate::media::diagnosis::{Candidate, Kind, best, is_same};
use crate::media::{Shelf, Work};
use crate::tools::kit::prelude::*;
use crate::tools::library::{self, Library};
use crate::tools::lidarr::{Lidarr, album_search};
use crate::tools::seerr;
use crate::tools::stack::answers;
use crate::tools::{radarr::Radarr, sonarr::Sonarr};

pub struct Found {
    pub work: Option<Candidate>,
    /// The sources whose index has it.
    pub listed_by: Vec<String>,
    /// Where it, or a better match, could be.
    pub unread: Vec<String>,
    /// Why, if nothing at all could be read.
    pub blind: Option<ToolError>,
}

/// How hard to look.
#[derive(Clone, Copy, PartialEq)]
enum Effort {
    Indexes,
    /// Also Lidarr's albums and Seerr's titles, of which no index is kept.
    Albums,
    /// Also whatever was added since the indexes were made.
    Reload,
}

pub async fn work(
    stack: &Stack,
    question: &Arc<Question>,
    failures: &mut Failures,
) -> Result<Found> {
    let mut services = Vec::from_iter(question.kinds.iter().copied().map(manager));
    services.extend(servers::MEDIA_SERVERS);
    services
        .extend(question.kinds.iter().any(requests::can_be_requested).then_some(Service::Seerr));
    let loads = |instance: &Instance| instance.titles.fetches.load(Ordering::Relaxed);
    let before: Vec<_> = stack.instances.iter().map(|it| (&it.source, loads(it))).collect();
    let ask = |effort| {
        let before = &before;
        stack.ask(&services, move |instance| {
            // One that this call has loaded already is as new as it can be.
            let is_old = before.contains(&(&instance.source, loads(&instance)));
            let effort = if effort == Effort::Reload && !is_old { Effort::Albums } else { effort };
            candidates(instance, Arc::clone(question), effort)
        })
    };

    let mut answers = ask(Effort::Indexes).await;
    let works = best_of(&answers);
    if works.first().is_none_or(|first| first.rank.is_guess()) {
        answers = ask(Effort::Reload).await;
    } else if works.iter().any(|work| work.kind == Kind::Album || !work.rank.is_exact()) {
        answers = ask(Effort::Albums).await;
    }
    let works = best_of(&answers);
    if works.len() > 1 {
        return Err(ambiguous(&works));
    }

    let mut found =
        Found { work: works.into_iter().next(), listed_by: vec![], unread: vec![], blind: None };
    for (instance, answer) in &answers {
        let holdings =
            its(instance, if instance.service == Service::Seerr { "requests" } else { "library" });
        let is_it = |other: &Candidate| {
            found.work.iter().any(|it| it.kind == other.kind && is_same(&it.work, &other.work))
        };
        match answer {
            Ok(candidates) if candidates.rows.iter().any(is_it) => {
                found.listed_by.push(instance.source.clone());
            }
            Ok(Rows { skipped: 0, .. }) => {}
            Ok(_) => found.unread.push(format!("all of {holdings}")),
            Err(error) => {
                failures.add(instance, error.clone());
                found.unread.push(holdings);
            }
        }
    }
    Ok(Found { blind: answers::split(answers).err(), ..found })
}

fn best_of(answers: &[(&Arc<Instance>, Result<Rows<Candidate>>)]) -> Vec<Candidate> {
    let answered = answers.iter().filter_map(|(_, answer)| answer.as_ref().ok());
    best(&Vec::from_iter(answered.flat_map(|candidates| &candidates.rows).cloned()))
}

async fn candidates(
    instance: Arc<Instance>,
    question: Arc<Question>,
    effort: Effort,
) -> Result<Rows<Candidate>> {
    match instance.service {
        Service::Sonarr => titles::<Sonarr>(&instance, &question, Kind::Series, effort).await,
        Service::Radarr => titles::<Radarr>(&instance, &question, Kind::Movie, effort).await,
        Service::Lidarr => {
            let mut found = titles::<Lidarr>(&instance, &question, Kind::Artist, effort).await?;
            if effort != Effort::Indexes && question.kinds.contains(&Kind::Album) {
                let albums = album_search::shelf(&instance, None).await?;
                found.append(search(&albums, &question, true, |album| {
                    Some((Kind::Album, album.artist().map(Into::into)))
                }));
            }
            Ok(found)
        }
        Service::Jellyfin | Service::Plex => {
            let shelf = servers::shelf(&instance).await?;
            Ok(search(&shelf, &question, false, |item| Some((servers::kind_of(item)?, None))))
        }
        // Books have no media server, and no diagnosis.
        Service::Chaptarr => Ok(Rows::default()),
        Service::Prowlarr
        | Service::Bazarr
        | Service::Qbittorrent
        | Service::Sabnzbd
        | Service::Tautulli
        | Service::Unraid => Ok(Rows::default()),
        Service::Seerr if effort == Effort::Indexes => Ok(Rows::default()),
        Service::Seerr => {
            let shelf = seerr::known(&instance, &question.query).await?;
            Ok(search(&shelf, &question, false, |known| Some((requests::kind_of(known), None))))
        }
    }
}

async fn titles<L: Library>(
    instance: &Instance,
    question: &Question,
    kind: Kind,
    effort: Effort,
) -> Result<Rows<Candidate>> {
    let shelf = library::shelf::<L>(instance, effort == Effort::Reload).await?;
    Ok(search(&shelf, question, true, |_| Some((kind, None))))
}

fn search<T: AsRef<Work>>(
    shelf: &Shelf<T>,
    question: &Question,
    is_managed: bool,
    kind_and_artist: impl Fn(&T) -> Option<(Kind, Option<String>)>,
) -> Rows<Candidate> {
    // An artist has no year: beside `album` it is the album's.
    let year = question.year.filter(|_| question.album.is_none());
    let mut matches = shelf.index.search(&question.query, year);
    if matches.is_empty() && question.id.is_some() {
        // A wrong year only ranks an id's work lower.
        matches = shelf.index.search(&question.query, None);
        matches.iter_mut().for_each(|found| found.rank = found.rank.in_another_year());
    }
    let candidates = matches.into_iter().filter_map(|found| {
        let (kind, by) = kind_and_artist(found.item).filter(|it| question.kinds.contains(&it.0))?;
        Some(Candidate {
            kind,
            work: found.item.as_ref().clone(),
            by,
            rank: found.rank,
            is_managed,
        })
    });
    Rows { rows: candidates.take(MOST_CANDIDATES).collect(), skipped: shelf.skipped }
}

/// From one library, best first.
const MOST_CANDIDATES: usize = 50;

pub fn ambiguous(works: &[Candidate]) -> ToolError {
    let hint = "Ask which is meant, and call again with its id and year.";
    ToolError::new(Code::Ambiguous, "Several works fit equally well.", hint)
        .about("query")
        .choose_from(works.iter().map(choice))
}

fn choice(Candidate { kind, work, by, .. }: &Candidate) -> Value {
    json!({
        "kind": kind,
        "title": work.name,
        "artist": by,
        "year": work.year,
        "tvdb_id": work.ids.tvdb.filter(|_| *kind == Kind::Series),
        "tmdb_id": work.ids.tmdb,
        "imdb_id": work.ids.imdb,
        "musicbrainz_id": work.ids.musicbrainz,
    })
}
