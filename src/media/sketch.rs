//! Sixteen bytes per name that rule out nearly all of a library before any text is read.

use super::finder::Finder;
use super::fold::is_separator;
use super::words::Word;
use super::{acronym, typo};

/// Small hashed sets that describe a folded text. They may claim too much, never too little.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sketch {
    /// Neighbouring bytes, also across the gaps between words.
    pairs: u64,
    letters: u32,
    initials: u32,
}

impl Sketch {
    pub fn of(folded: &str) -> Self {
        let mut sketch = Self::default();
        let mut previous = None;
        let mut at_word_start = true;
        for byte in folded.bytes() {
            if !is_separator(byte) {
                let letter = letter_bit(byte);
                sketch.letters |= letter;
                sketch.initials |= if at_word_start { letter } else { 0 };
                sketch.pairs |= previous.map_or(0, |previous| pair_bit(previous, byte));
                previous = Some(byte);
            }
            at_word_start = is_separator(byte);
        }
        sketch
    }

    fn covers(self, other: Self) -> bool {
        other.pairs & !self.pairs == 0
            && (other.letters & !self.letters) | (other.initials & !self.initials) == 0
    }

    fn shared_with(self, other: Self) -> Self {
        Self {
            pairs: self.pairs & other.pairs,
            letters: self.letters & other.letters,
            initials: self.initials & other.initials,
        }
    }
}

/// The first sieve, which every name meets, so it is small enough to stay in registers.
/// The default lets every name through.
#[derive(Clone, Copy, Default)]
pub struct Gate {
    written: Sketch,
    otherwise: Sketch,
}

impl Gate {
    #[inline]
    pub fn lets_through(self, name: Sketch) -> bool {
        name.covers(self.written) || name.covers(self.otherwise)
    }
}

fn letter_bit(byte: u8) -> u32 {
    match byte {
        b'a'..=b'z' => 1 << (byte - b'a'),
        b'0'..=b'9' => 1 << (26 + byte % 5),
        _ => 1 << 31,
    }
}

fn pair_bit(first: u8, second: u8) -> u64 {
    1 << (u32::from_le_bytes([first, second, 0, 0]).wrapping_mul(0x9E37_79B1) >> 26)
}

/// What a name must hold to have one word of the query.
#[derive(Debug)]
pub struct Need {
    written: Sketch,
    /// The word as a synonym or as initials.
    alternatives: Vec<Sketch>,
    /// One of these starts a word, even after a typo.
    likely_initials: u32,
    allowed_edits: u32,
    allows_wrong_letter: bool,
    finder: Finder,
}

impl Need {
    /// Only a query's first word is sure to start a word: "spider man" also fits Spiderman.
    pub fn new(word: &Word, is_first: bool, has_context: bool) -> Self {
        let opening =
            |count| word.text.bytes().take(count).fold(0, |bits, byte| bits | letter_bit(byte));
        let starts_word = is_first && word.text.is_ascii();
        let written =
            Sketch { initials: if starts_word { opening(1) } else { 0 }, ..Sketch::of(word.text) };
        let mut alternatives: Vec<_> =
            word.synonyms().iter().map(|text| Sketch::of(text)).collect();
        if acronym::is_plausible(word) {
            alternatives.push(Sketch { initials: written.letters, ..Sketch::default() });
        }
        let keeps_initial = starts_word && word.text.len() < typo::LENGTH_FOR_WRONG_INITIAL;
        Self {
            written,
            alternatives,
            likely_initials: if keeps_initial { opening(2) } else { u32::MAX },
            allowed_edits: if word.is_number() {
                0
            } else {
                typo::allowance(word.text, has_context)
            },
            allows_wrong_letter: has_context || word.text.len() >= typo::LENGTH_FOR_ANY_EDIT,
            finder: Finder::new(word.text),
        }
    }

    /// Needs that rule out more names should be checked first.
    pub fn selectivity(&self) -> u32 {
        self.written.pairs.count_ones()
    }

    pub fn allows_typos(&self) -> bool {
        self.allowed_edits > 0
    }

    /// Stops no name that meets the need with no typo.
    pub fn gate(&self) -> Gate {
        let shared = self.alternatives.iter().copied().reduce(Sketch::shared_with);
        Gate { written: self.written, otherwise: shared.unwrap_or(self.written) }
    }

    pub fn is_met_by(&self, name: Sketch) -> bool {
        name.covers(self.written) || self.has_alternative_in(name)
    }

    pub fn is_nearly_met_by(&self, name: Sketch) -> bool {
        let letters = (self.written.letters & !name.letters).count_ones();
        let pairs = (self.written.pairs & !name.pairs).count_ones();
        // An edit brings in one letter and two pairs. A swap brings in no letter and three pairs.
        let edits = letters.max((pairs + letters).div_ceil(3));
        // No pair is missing where only the first letter was left out: "night" for "knight".
        let is_near = (edits <= self.allowed_edits)
            & (self.allows_wrong_letter | (letters == 0))
            & ((self.likely_initials & name.initials != 0) | (pairs == 0));
        is_near || self.has_alternative_in(name)
    }

    /// A second sieve, which reads the text but is still far cheaper than comparing words.
    pub fn may_be_in(&self, name: Sketch, text: &str, allow_typos: bool) -> bool {
        let edits = if allow_typos { self.allowed_edits } else { 0 };
        self.has_alternative_in(name) || self.finder.occurs_in(text, edits)
    }

    fn has_alternative_in(&self, name: Sketch) -> bool {
        self.alternatives.iter().any(|&other| name.covers(other))
    }
}
