//! What a library holds, in the few fields that are worth keeping for all of it.

use super::{ExternalIds, Facets, Index, Searchable};

/// A whole library, ready to search.
#[derive(Clone)]
pub struct Shelf<T> {
    pub index: Index<T>,
    /// How many of the service's rows could not be read.
    pub skipped: usize,
}

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self { index: Index::default(), skipped: 0 }
    }
}

/// An item on its way to a shelf.
pub struct Labelled<T> {
    pub item: T,
    pub other_names: Vec<String>,
}

impl<T: Searchable> Shelf<T> {
    /// `None` stands for a row that could not be read.
    pub fn put(&mut self, row: Option<Labelled<T>>) {
        match row {
            Some(row) => self.index.insert(row.item, row.other_names.iter().map(String::as_str)),
            None => self.skipped += 1,
        }
    }
}

/// What a work is called, wherever it is kept.
#[derive(Clone, Debug)]
pub struct Work {
    pub name: Box<str>,
    pub year: Option<u16>,
    pub ids: ExternalIds,
}

impl Work {
    /// The apps write 0 or an empty string for a year or an id that they lack.
    pub fn new(name: &str, year: Option<i64>, mut ids: ExternalIds) -> Self {
        ids.tvdb.take_if(|id| *id <= 0);
        ids.tmdb.take_if(|id| *id <= 0);
        ids.imdb.take_if(|id| id.is_empty());
        let year = year.and_then(|year| year.try_into().ok()).filter(|year| *year > 0);
        Self { name: name.into(), year, ids }
    }
}

/// A series, film, artist or author in one of the library apps.
#[derive(Clone, Debug)]
pub struct Title {
    /// `None` for one that is only in the outside catalogue.
    pub id: Option<i64>,
    pub work: Work,
    pub status: Option<Box<str>>,
    pub monitored: bool,
    pub path: Box<str>,
    pub quality_profile_id: Option<i64>,
    pub metadata_profile_id: Option<i64>,
    pub facets: Facets,
    pub on_disk: OnDisk,
}

impl Title {
    pub fn has_quality_profile(&self, id: i64) -> bool {
        [self.quality_profile_id, self.facets.second_profile()].contains(&Some(id))
    }
}

#[derive(Clone, Debug, Default)]
pub struct OnDisk {
    /// Episodes, films, tracks or books.
    pub present: u64,
    /// Those present, and those that are monitored and out.
    pub wanted: u64,
    pub bytes: u64,
    pub quality: Option<Box<str>>,
}

/// A film, series, artist, album or collection in a media server.
pub struct ServerItem {
    pub id: Box<str>,
    pub kind: Box<str>,
    pub work: Work,
}

impl AsRef<Work> for Work {
    fn as_ref(&self) -> &Work {
        self
    }
}

impl AsRef<Work> for Title {
    fn as_ref(&self) -> &Work {
        &self.work
    }
}

impl AsRef<Work> for ServerItem {
    fn as_ref(&self) -> &Work {
        &self.work
    }
}

impl<T: AsRef<Work>> Searchable for T {
    fn title(&self) -> &str {
        &self.as_ref().name
    }

    fn year(&self) -> Option<u16> {
        self.as_ref().year
    }

    fn external_ids(&self) -> &ExternalIds {
        &self.as_ref().ids
    }
}
