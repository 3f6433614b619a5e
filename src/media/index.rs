//! A library's titles, kept in the form in which they are searched.

use std::cmp::Reverse;
use std::iter;
use std::ops::Range;

use super::external_id::{ExternalId, ExternalIds};
use super::fold::{fold, respell};
use super::query::{Pattern, Reading, readings};
use super::rank::{Fit, Rank};
use super::sketch::Sketch;
use super::words::Word;

pub trait Searchable {
    fn title(&self) -> &str;
    fn year(&self) -> Option<u16>;
    fn external_ids(&self) -> &ExternalIds;
}

#[derive(Debug)]
pub struct Match<'a, T> {
    pub item: &'a T,
    pub rank: Rank,
}

#[derive(Clone, Debug)]
pub struct Index<T> {
    items: Vec<T>,
    /// Each item's place among `names`. Apart from the items, so that a search need not read those.
    spans: Vec<Range<usize>>,
    names: Names,
}

/// Every item's names in one place, so that a search reads memory in order. Those of a removed
/// item stay until the index is replaced.
#[derive(Clone, Debug, Default)]
struct Names {
    /// The folded names, end to end.
    text: String,
    all: Vec<Name>,
}

/// One spelling of one of an item's titles.
#[derive(Clone, Copy, Debug)]
struct Name {
    sketch: Sketch,
    start: u32,
    length: u16,
    is_other_title: bool,
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self { items: Vec::new(), spans: Vec::new(), names: Names::default() }
    }
}

impl<T: Searchable> Index<T> {
    pub fn insert<'a>(&mut self, item: T, other_titles: impl IntoIterator<Item = &'a str>) {
        let first = self.names.all.len();
        self.names.add_title(item.title(), false);
        // A title is mostly its own original title too.
        let others = other_titles.into_iter().filter(|title| *title != item.title());
        others.for_each(|title| self.names.add_title(title, true));
        self.spans.push(first..self.names.all.len());
        self.items.push(item);
    }

    pub fn remove_where(&mut self, gone: impl Fn(&T) -> bool) {
        let mut items = self.items.iter();
        self.spans.retain(|_| !items.next().is_some_and(&gone));
        self.items.retain(|item| !gone(item));
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.items.iter()
    }

    /// For changing anything but an item's names, which are not read again.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.items.iter_mut()
    }

    /// Best first; among equals the newest, then the first inserted. `year` is a filter that works
    /// like a year at the end of the query.
    pub fn search(&self, query: &str, year: Option<u16>) -> Vec<Match<'_, T>> {
        let mut matches = match ExternalId::parse(query) {
            Some(id) => self.with_id(&[id], year),
            None => self.with_text(query.trim(), year),
        };
        // A neighbouring year counts only when the right year has nothing as good.
        let on_time = matches.iter().filter(|found| !found.rank.year_is_off);
        if let Some(best) = on_time.map(|found| found.rank.fit).min() {
            matches.retain(|found| !found.rank.year_is_off || found.rank.fit < best);
        }
        matches.sort_by_key(|found| (found.rank, Reverse(found.item.year())));
        matches
    }

    /// Each guess is made only when the surer ones found nothing.
    fn with_text(&self, query: &str, year: Option<u16>) -> Vec<Match<'_, T>> {
        let readings = readings(query);
        let mut matches = self.with_title(&readings, year, false);
        for found in matches.iter_mut().filter(|found| found.rank.fit == Fit::Exact) {
            if lower_case(found.item.title()).eq(lower_case(query)) {
                found.rank.distance = 0;
            }
        }
        if !matches.is_empty() {
            matches
        } else if let Some(ids) = ExternalId::guesses(query) {
            self.with_id(&ids, year)
        } else {
            self.with_title(&readings, year, true)
        }
    }

    fn with_id(&self, ids: &[ExternalId], year: Option<u16>) -> Vec<Match<'_, T>> {
        let matching =
            self.iter().filter(|item| ids.iter().any(|id| item.external_ids().contains(id)));
        let ranked = matching.filter_map(|item| {
            let year_is_off = is_year_off(item.year(), year)?;
            Some(Match { item, rank: Rank { year_is_off, ..Rank::new(Fit::Id, 0) } })
        });
        ranked.collect()
    }

    fn with_title(
        &self,
        readings: &[Reading],
        year: Option<u16>,
        allow_typos: bool,
    ) -> Vec<Match<'_, T>> {
        let (mut ranked, mut buffer) = (Vec::new(), Vec::new());
        for reading in readings {
            let Some(pattern) = Pattern::new(reading, allow_typos) else { continue };
            ranked.extend(self.names.admitted_by(&pattern).filter_map(|(place, name)| {
                let (position, item) = self.owner(place)?;
                let year_is_off =
                    is_year_off(item.year(), year)? | is_year_off(item.year(), reading.year)?;
                let rank = Rank { year_is_off, ..self.names.rank(name, &pattern, &mut buffer)? };
                Some((position, Match { item, rank }))
            }));
        }
        // Each item stays once, with its best name and reading.
        ranked.sort_by_key(|(position, found)| (*position, found.rank));
        ranked.dedup_by_key(|(position, _)| *position);
        ranked.into_iter().map(|(_, found)| found).collect()
    }

    /// The item whose name is at `place`, with its position. A removed item's names have none.
    fn owner(&self, place: usize) -> Option<(usize, &T)> {
        let position = self.spans.partition_point(|span| span.end <= place);
        self.spans.get(position).filter(|span| span.contains(&place))?;
        Some((position, self.items.get(position)?))
    }
}

impl Names {
    /// Those whose sketches do not rule them out, with their places.
    fn admitted_by(&self, pattern: &Pattern) -> impl Iterator<Item = (usize, &Name)> {
        let (gate, mut names) = (pattern.gate(), self.all.iter().enumerate());
        // With `filter`, the loop would be each caller's, and make a call for every name.
        iter::from_fn(move || {
            names.find(|(_, name)| gate.lets_through(name.sketch) && pattern.admits(name.sketch))
        })
    }

    fn rank<'a>(
        &'a self,
        name: &Name,
        pattern: &Pattern,
        buffer: &mut Vec<Word<'a>>,
    ) -> Option<Rank> {
        let text = self.text.get(name.start as usize..)?.get(..name.length.into())?;
        let rank = pattern.rank(name.sketch, text, buffer)?;
        Some(if name.is_other_title { rank.for_other_title() } else { rank })
    }

    fn add_title(&mut self, title: &str, is_other_title: bool) {
        for title in [Some(title), without_qualifier(title)].into_iter().flatten() {
            self.add_name(title, is_other_title);
            if let Some(respelled) = respell(title) {
                self.add_name(&respelled, is_other_title);
            }
        }
    }

    fn add_name(&mut self, spelling: &str, is_other_title: bool) {
        let start = self.text.len();
        fold(spelling, &mut self.text);
        let folded = self.text.get(start..).unwrap_or_default();
        if let (Ok(start), Ok(length @ 1..)) = (start.try_into(), folded.len().try_into()) {
            self.all.push(Name { sketch: Sketch::of(folded), start, length, is_other_title });
        }
    }
}

/// `None` rules the item out. Being one year off does not: premieres and releases often differ.
fn is_year_off(actual: Option<u16>, wanted: Option<u16>) -> Option<bool> {
    let Some(wanted) = wanted else { return Some(false) };
    let gap = actual?.abs_diff(wanted);
    (gap <= 1).then_some(gap == 1)
}

fn lower_case(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}

/// Sonarr tells namesakes apart as "Taboo (2017)" and "The Office (US)".
pub(super) fn without_qualifier(title: &str) -> Option<&str> {
    let (bare, qualifier) = title.strip_suffix(')')?.rsplit_once(" (")?;
    let is_year = qualifier.len() == 4 && qualifier.bytes().all(|byte| byte.is_ascii_digit());
    let is_country =
        qualifier.len() == 2 && qualifier.bytes().all(|byte| byte.is_ascii_uppercase());
    (is_year || is_country).then_some(bare)
}
