//! The ways to read what was typed, each ready to be tried against many names.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::compare::{self, TypoBudget};
use super::fold::{fold, is_separator, respell};
use super::rank::Rank;
use super::sketch::{Gate, Need, Sketch};
use super::words::{self, Word};

const YEARS: RangeInclusive<u16> = 1870..=2199;

/// One way to read a query. "Blade Runner 2049" is a title, or a shorter title and a year.
#[derive(Debug, PartialEq)]
pub struct Reading {
    folded: String,
    pub year: Option<u16>,
}

pub fn readings(query: &str) -> Vec<Reading> {
    let query = query.trim();
    let mut readings = Vec::new();
    let mut add = |title: &str, year| {
        for spelling in [Some(title), respell(title).as_deref()].into_iter().flatten() {
            let mut folded = String::new();
            fold(spelling, &mut folded);
            if !folded.is_empty() {
                readings.push(Reading { folded, year });
            }
        }
    };
    add(query, None);
    if let Some((title, year)) = split_year(query) {
        add(title, Some(year));
    }
    readings
}

fn split_year(query: &str) -> Option<(&str, u16)> {
    let query = query.trim_end_matches(|c: char| !c.is_alphanumeric());
    let title = query.trim_end_matches(char::is_numeric);
    let mut digits = String::new();
    fold(query.strip_prefix(title)?, &mut digits);
    let year = digits.parse().ok().filter(|year| YEARS.contains(year))?;
    Some((title.trim_end_matches([' ', '(', '[', '（']), year))
}

/// A reading, prepared for one pass over an index.
pub struct Pattern<'a> {
    words: Vec<Word<'a>>,
    needs: Vec<Need>,
    typo_budget: TypoBudget,
    /// One letter, or nothing but articles: a part of too many titles to mean any of them.
    is_vague: bool,
}

impl<'a> Pattern<'a> {
    /// `None` if typos are asked for and no word is long enough to have one.
    pub fn new(reading: &'a Reading, allow_typos: bool) -> Option<Self> {
        let mut words = Vec::new();
        words::read(&reading.folded, &mut words);
        let needs = needs(&words);
        let is_vague = reading.folded.len() == 1
            || words.iter().all(|word| matches!(word.text, "the" | "a" | "an" | "and" | "of"));
        if allow_typos && (is_vague || !needs.iter().any(Need::allows_typos)) {
            return None;
        }
        let typo_budget = if allow_typos { (1 + reading.folded.len() / 8).min(3) } else { 0 };
        Some(Self { words, needs, typo_budget, is_vague })
    }

    pub fn gate(&self) -> Gate {
        self.needs.first().filter(|_| self.typo_budget == 0).map(Need::gate).unwrap_or_default()
    }

    /// False only if a name with this sketch cannot fit.
    pub fn admits(&self, name: Sketch) -> bool {
        if self.typo_budget == 0 {
            self.needs.iter().all(|need| need.is_met_by(name))
        } else {
            self.needs.iter().all(|need| need.is_nearly_met_by(name))
        }
    }

    /// `buffer` is scratch space for the name's words.
    pub fn rank<'n>(
        &self,
        sketch: Sketch,
        name: &'n str,
        buffer: &mut Vec<Word<'n>>,
    ) -> Option<Rank> {
        let may_fit = self.needs.len() <= name.len()
            && (!self.is_vague || self.is_near(name))
            && self.needs.iter().all(|need| need.may_be_in(sketch, name, self.typo_budget > 0));
        if !may_fit {
            return None;
        }
        words::read(name, buffer);
        compare::whole(&self.words, buffer, self.typo_budget)
            .or_else(|| compare::part(&self.words, buffer, self.typo_budget))
    }

    /// A vague query finds only tiny names, and those that open with its letter: V for Vendetta.
    fn is_near(&self, name: &str) -> bool {
        let typed = words::span(&self.words);
        let opens = |rest: &str| rest.bytes().next().is_some_and(is_separator);
        name.len() <= typed.len() + "the ".len()
            || (typed.len() == 1 && typed != "a" && name.strip_prefix(typed).is_some_and(opens))
    }
}

/// One need for each required word, the most selective first.
fn needs(words: &[Word]) -> Vec<Need> {
    let words = match words {
        [first, rest @ ..] if first.text == "the" && !first.is_required() => rest,
        _ => words,
    };
    let has_context = words.len() > 1;
    // The letters of "S.W.A.T." say little apart and much together.
    let runs = words.chunk_by(|a, b| a.is_letter() && b.is_letter());
    let required = runs.filter_map(words::merge).enumerate().filter(|(_, word)| word.is_required());
    let mut needs: Vec<_> =
        required.map(|(at, word)| Need::new(&word, at == 0, has_context)).collect();
    needs.sort_by_key(|need| Reverse(need.selectivity()));
    needs
}
