//! Which app a request points to, and whether it wants to read or to change.

use arrstack::Tier;

use super::words::{Word, is_among, stem};

/// Each app, with the words that point to it without naming it.
const APPS: [(&str, &str); 10] = [
    ("sonarr", "show series tv episode ep season anime sitcom aired airing"),
    ("radarr", "movie film flick cinema theater theatre"),
    ("lidarr", "music album artist band song singer discography lossless flac mp3"),
    ("chaptarr", "book ebook audiobook author novel epub kindle narrator readarr"),
    ("prowlarr", "indexer tracker"),
    ("jellyfin", "jelly jf"),
    ("bazarr", "subtitle sub srt caption"),
    ("plex", "pms"),
    ("tautulli", "plexpy"),
    ("unraid", "nas docker container parity vm ups"),
];
/// A title is in only one of these, so that pointing to one points away from the others.
const LIBRARIES: &str = "sonarr radarr lidarr chaptarr";

const ASKING: &str = "any anything are did does has have how hows is list preview show was were \
    what whats when whens where wheres which who whos why";

pub struct Leaning {
    named: Vec<&'static str>,
    implied: Vec<&'static str>,
    is_question: bool,
}

impl Leaning {
    pub fn of(words: &[Word]) -> Self {
        let is_named = |app: &str| {
            let app = stem(app);
            words.iter().any(|word| word.stem == app)
        };
        let is_implied = |cues: &str| {
            let cues: Vec<_> = cues.split(' ').map(stem).collect();
            words.iter().enumerate().any(|(place, word)| {
                cues.contains(&word.stem) && !is_show_as_a_verb(word, place, words.get(place + 1))
            })
        };
        let is_question = match words {
            [first, second, ..] if first.text == "do" => is_among(&second.text, "i we you"),
            [first, ..] => is_among(&first.text, ASKING),
            [] => false,
        };
        Self {
            named: apps().filter(|app| is_named(app)).collect(),
            implied: APPS
                .iter()
                .filter(|(_, cues)| is_implied(cues))
                .map(|(app, _)| *app)
                .collect(),
            is_question,
        }
    }

    /// What to multiply a tool's score by.
    pub fn towards(&self, app: &str, tier: Tier) -> f32 {
        let intent = if self.is_question && tier != Tier::Read { 0.5 } else { 1.0 };
        intent * self.towards_app(app)
    }

    fn towards_app(&self, app: &str) -> f32 {
        let is_library = |app: &&str| is_among(app, LIBRARIES);
        if self.named.contains(&app) {
            1.5
        } else if self.implied.contains(&app) {
            match app {
                // Subtitles are always of a movie or an episode, so they say more than those.
                "bazarr" => 2.0,
                _ if self.named.is_empty() => 1.25,
                _ => 0.9,
            }
        } else if is_library(&app) && self.named.iter().chain(&self.implied).any(is_library) {
            0.35
        } else if app == "bazarr" {
            0.4
        } else if self.named.is_empty() {
            1.0
        } else {
            0.6
        }
    }
}

pub fn apps<'a>() -> impl Iterator<Item = &'a str> {
    APPS.into_iter().map(|(app, _)| app)
}

pub fn is_app(term: &str) -> bool {
    apps().any(|app| term == app || app.strip_suffix('r') == Some(term))
}

fn is_show_as_a_verb(word: &Word, place: usize, next: Option<&Word>) -> bool {
    word.stem == "show"
        && (place == 0 && word.text == "show"
            || next.is_some_and(|next| is_among(&next.text, "me us up")))
}
