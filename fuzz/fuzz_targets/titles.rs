//! Input: a query, and on each further line a title.

#![no_main]

use arrstack_fuzz::fold::{fold, is_separator};
use arrstack_fuzz::media::{ExternalId, ExternalIds, Index, Work};
use unicode_normalization::UnicodeNormalization;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((query, titles)) = input.split_once('\n') else { return };
    let titles = Vec::from_iter(titles.lines().take(4));
    let index = index_of(&titles);
    let found = |index: &Index<Work>| {
        Vec::from_iter(index.search(query, None).iter().map(|it| (it.item.name.clone(), it.rank)))
    };
    let matches = found(&index);
    assert!(matches.is_sorted_by_key(|(_, rank)| rank));
    // Results of several libraries are merged, so a rank must not depend on a title's neighbours.
    for (title, rank) in matches {
        assert_eq!(found(&index_of(&[&title])), [(title, rank)]);
    }

    for title in titles {
        let words = folded(title);
        let mut parts = words.as_bytes().split(|byte| is_separator(*byte));
        assert!(words.is_empty() || parts.all(|word| !word.is_empty()), "{words:?}");
        assert_eq!(folded(&title.to_ascii_uppercase()), words);
        // macOS names files in the one form, and everything else in the other.
        let [composed, decomposed]: [String; 2] = [title.nfc().collect(), title.nfd().collect()];
        if composed.len().max(decomposed.len()) <= 600 {
            assert_eq!(folded(&composed), folded(&decomposed), "{title:?}");
        }
        if !words.is_empty() && title == title.trim() && ExternalId::parse(title).is_none() {
            let matches = index.search(title, None);
            let own = matches.iter().find(|found| *found.item.name == *title);
            assert!(own.is_some_and(|found| found.rank.is_exact()), "{title:?} is not found");
        }
    }
});

fn folded(text: &str) -> String {
    let mut folded = String::new();
    fold(text, &mut folded);
    folded
}

fn index_of(titles: &[&str]) -> Index<Work> {
    let mut index = Index::default();
    for title in titles {
        index.insert(Work::new(title, Some(2021), ExternalIds::default()), []);
    }
    index
}
