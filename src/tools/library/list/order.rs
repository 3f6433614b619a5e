//! The order of a list of titles.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;

use crate::media::Title;
use crate::tools::kit::prelude::*;

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    #[default]
    Title,
    Year,
    Added,
    Rating,
    Size,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Ascending,
    Descending,
}

impl Sort {
    /// Puts the right titles at the places in `shown`, and the rest anywhere. Equals stay in order
    /// of title, and a title that lacks the value comes last either way.
    pub fn arrange(self, titles: &mut [&Title], order: Option<Order>, shown: Range<usize>) {
        let key = |title: &Title| (self.value(title), opening(&title.work.name));
        let mut keyed = Vec::from_iter(titles.iter().map(|title| (key(title), *title)));
        let is_from_z = self == Self::Title && order == Some(Order::Descending);
        let in_full = |title: &Title| (title.work.name.to_lowercase(), title.id);
        sort_within(&mut keyed, shown, |a, b| {
            let by_value = match (a.0.0, b.0.0) {
                (Some(a), Some(b)) if order == Some(Order::Ascending) => a.cmp(&b),
                (a, b) => b.cmp(&a),
            };
            let (((_, opens_a), a), ((_, opens_b), b)) = if is_from_z { (b, a) } else { (a, b) };
            by_value.then(opens_a.cmp(opens_b)).then_with(|| in_full(a).cmp(&in_full(b)))
        });
        titles.iter_mut().zip(keyed).for_each(|(place, (_, title))| *place = title);
    }

    fn value(self, title: &Title) -> Option<i64> {
        match self {
            Self::Title => None,
            Self::Year => title.work.year.map(i64::from),
            Self::Added => title.facets.added().map(|added| added.as_second()),
            Self::Rating => title.facets.rating().map(|rating| (rating * 10.0).round() as i64),
            Self::Size => title.on_disk.bytes.try_into().ok(),
        }
    }
}

/// The first bytes in lower case, which decide most comparisons without a copy of the name.
fn opening(name: &str) -> [u8; 16] {
    let name = if name.is_ascii() { Cow::Borrowed(name) } else { name.to_lowercase().into() };
    let mut bytes = name.bytes();
    [0; 16].map(|padding| bytes.next().map_or(padding, |byte| byte.to_ascii_lowercase()))
}

/// Sorting a whole library for one page would take time that grows faster than the library.
fn sort_within<T>(mut rows: &mut [T], places: Range<usize>, compare: impl Fn(&T, &T) -> Ordering) {
    if places.end < rows.len() {
        rows = rows.select_nth_unstable_by(places.end, &compare).0;
    }
    if places.start < rows.len() {
        rows.select_nth_unstable_by(places.start, &compare).2.sort_unstable_by(&compare);
    }
}

#[cfg(test)]
mod tests {
    use super::sort_within;

    #[test]
    fn any_stretch_is_as_in_the_whole_order() {
        for (start, end) in (0..45).flat_map(|start| (start..45).map(move |end| (start, end))) {
            let mut rows = Vec::from_iter((0..41).map(|n| n * 17 % 41));
            sort_within(&mut rows, start..end, usize::cmp);
            let stretch = rows.into_iter().take(end).skip(start);
            assert!(stretch.eq(start..end.min(41)), "{start}..{end}");
        }
    }
}
