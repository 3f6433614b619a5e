//! The series and movies that Bazarr looks after.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use arrstack::bazarr::{ListMovies, ListSeries};

use super::language::{self, Profile};
use super::subtitle::{Subtitle, Variant};
use crate::media::{ExternalIds, Index, Searchable};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Bazarr, "series_list", series)
            .describe(
                "Series with their language profile and how many episodes lack subtitles. For one \
                 series' episodes use bazarr.episode_subtitles.",
            )
            .also("tv shows subs captions coverage"),
        Tool::read(Service::Bazarr, "movie_list", movies)
            .describe(
                "Movies with the subtitles that each has and lacks, and their paths. For only the \
                 gaps use bazarr.wanted_movies.",
            )
            .also("films does have subs captions srt embedded coverage"),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Filter {
    /// A title
    query: Option<String>,
    year: Option<u16>,
    monitored: Option<bool>,
    /// Whether a wanted subtitle is lacking
    missing: Option<bool>,
    /// A language profile's name
    profile: Option<String>,
    tag: Option<String>,
    /// Default title, or best match for a query. The others put the highest first
    sort: Option<Sort>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Sort {
    Title,
    Year,
    Missing,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Row<T> {
    title: String,
    year: Option<u16>,
    monitored: Option<bool>,
    /// Without a language profile, nothing is wanted.
    profile: Option<String>,
    tags: Vec<String>,
    #[serde(flatten)]
    own: T,
    #[serde(skip)]
    lacking: u64,
    #[serde(skip)]
    other_titles: Vec<String>,
    #[serde(skip)]
    ids: ExternalIds,
}

impl<T> Searchable for &Row<T> {
    fn title(&self) -> &str {
        &self.title
    }

    fn year(&self) -> Option<u16> {
        self.year
    }

    fn external_ids(&self) -> &ExternalIds {
        &self.ids
    }
}

#[derive(Serialize, JsonSchema)]
struct Titles<T> {
    /// How many of all that match lack a wanted subtitle.
    total_incomplete: usize,
    #[serde(flatten)]
    titles: List<Row<T>>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Series {
    sonarr_id: i64,
    tvdb_id: Option<i64>,
    imdb_id: Option<String>,
    episodes_on_disk: Option<i64>,
    episodes_missing_subtitles: Option<i64>,
}

async fn series(instance: Arc<Instance>, filter: Filter) -> Result<Titles<Series>> {
    let (found, profiles) =
        tokio::try_join!(instance.get(ListSeries::default()), language::profiles(&instance))?;
    let rows = found.data.convert(|series| {
        Some(Row {
            title: series.title?,
            year: series.year.and_then(|year| year.parse().ok()),
            monitored: series.monitored,
            profile: profile_name(&profiles, series.profile_id),
            tags: series.tags,
            lacking: amount(series.episode_missing_count),
            other_titles: series.alternative_titles,
            ids: ids(series.tvdb_id, &series.imdb_id),
            own: Series {
                sonarr_id: series.sonarr_series_id?,
                tvdb_id: series.tvdb_id,
                imdb_id: present(series.imdb_id),
                episodes_on_disk: series.episode_file_count,
                episodes_missing_subtitles: series.episode_missing_count,
            },
        })
    });
    filter.apply(instance.readable(rows)?, &profiles)
}

#[derive(Clone, Serialize, JsonSchema)]
struct Movie {
    radarr_id: i64,
    imdb_id: Option<String>,
    subtitles: Vec<Subtitle>,
    missing: Vec<Variant>,
}

async fn movies(instance: Arc<Instance>, filter: Filter) -> Result<Titles<Movie>> {
    let (found, profiles) =
        tokio::try_join!(instance.get(ListMovies::default()), language::profiles(&instance))?;
    let rows = found.data.convert(|movie| {
        Some(Row {
            title: movie.title?,
            year: movie.year.and_then(|year| year.parse().ok()),
            monitored: movie.monitored,
            profile: profile_name(&profiles, movie.profile_id),
            tags: movie.tags,
            lacking: movie.missing_subtitles.len() as u64,
            other_titles: movie.alternative_titles,
            ids: ids(None, &movie.imdb_id),
            own: Movie {
                radarr_id: movie.radarr_id?,
                imdb_id: present(movie.imdb_id),
                subtitles: Subtitle::all(&movie.subtitles)?,
                missing: Variant::all(&movie.missing_subtitles)?,
            },
        })
    });
    filter.apply(instance.readable(rows)?, &profiles)
}

fn ids(tvdb: Option<i64>, imdb: &Option<String>) -> ExternalIds {
    ExternalIds { tvdb, imdb: imdb.as_deref().map(Into::into), ..ExternalIds::default() }
}

fn profile_name(profiles: &[Profile], id: Option<i64>) -> Option<String> {
    profiles.iter().find(|profile| Some(profile.id) == id).map(|profile| profile.name.clone())
}

impl Filter {
    fn apply<T: Clone>(self, mut all: Rows<Row<T>>, profiles: &[Profile]) -> Result<Titles<T>> {
        let profile = one_of("profile", self.profile, profiles.iter().map(|known| &known.name))?;
        let tag = one_of("tag", self.tag, all.rows.iter().flat_map(|row| &row.tags))?;
        all.rows.retain(|row| {
            self.year.is_none_or(|year| row.year == Some(year))
                && self.monitored.is_none_or(|monitored| row.monitored == Some(monitored))
                && self.missing.is_none_or(|missing| missing == (row.lacking > 0))
                && (profile.is_none() || row.profile == profile)
                && tag.as_ref().is_none_or(|tag| row.tags.contains(tag))
        });
        if let Some(query) = &self.query {
            all.rows = matching(&all.rows, query);
        }
        match self.sort {
            None if self.query.is_some() => {}
            None | Some(Sort::Title) => all.rows.sort_by_cached_key(|row| row.title.to_lowercase()),
            Some(Sort::Year) => all.rows.sort_by_key(|row| Reverse(row.year)),
            Some(Sort::Missing) => all.rows.sort_by_key(|row| Reverse(row.lacking)),
        }
        Ok(Titles {
            total_incomplete: all.rows.iter().filter(|row| row.lacking > 0).count(),
            titles: self.page.of(all).or_else("Bazarr knows a movie only once it is on disk."),
        })
    }
}

/// The known spelling of what was given.
fn one_of<'a>(
    argument: &str,
    given: Option<String>,
    known: impl Iterator<Item = &'a String>,
) -> Result<Option<String>> {
    let Some(given) = given.map(|given| given.to_lowercase()) else { return Ok(None) };
    let known: BTreeSet<_> = known.map(String::as_str).collect();
    match known.iter().find(|name| name.to_lowercase() == given) {
        Some(&name) => Ok(Some(name.to_owned())),
        None => {
            Err(ToolError::invalid(argument, "is none of Bazarr's.", "Choose from the candidates.")
                .choose_from(known))
        }
    }
}

/// Best first, by the rules of every other search.
fn matching<T: Clone>(rows: &[Row<T>], query: &str) -> Vec<Row<T>> {
    let mut index = Index::default();
    for row in rows {
        index.insert(row, row.other_titles.iter().map(String::as_str));
    }
    index.search(query, None).into_iter().map(|found| Row::clone(found.item)).collect()
}
