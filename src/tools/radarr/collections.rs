//! `radarr.collections`

use arrstack::radarr::ListCollections;
use arrstack::radarr::types::{CollectionMovieResource, CollectionResource};

use crate::media::{ExternalIds, Index, Work};
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Radarr, "collections", list)
            .also("franchise saga trilogy sequels prequels box set rest of the films complete")
            .describe(
                "Film franchises that the library has a part of, and which of their movies are not in \
                 it. Add one with radarr.movie_add. For library movies with no file use radarr.missing.",
            ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Which {
    /// The name of a collection, or of a movie in it
    query: Option<String>,
    /// Only those with a movie that is not in the library
    #[serde(default)]
    incomplete_only: bool,
    #[serde(flatten)]
    page: Page,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Collection {
    collection_id: i64,
    title: String,
    /// Whether Radarr adds its new movies by itself.
    monitored: bool,
    movies: Vec<Movie>,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Movie {
    tmdb_id: Option<i64>,
    title: Option<String>,
    year: Option<i64>,
    /// Absent where this Radarr does not say.
    in_library: Option<bool>,
    /// On the list of movies never to add.
    excluded: Option<bool>,
}

struct Entry(Work, Collection);

impl AsRef<Work> for Entry {
    fn as_ref(&self) -> &Work {
        &self.0
    }
}

async fn list(instance: Arc<Instance>, which: Which) -> Result<List<Collection>> {
    let mut all = instance.list(ListCollections, collection).await?;
    if which.incomplete_only {
        all.rows.retain(|found| found.movies.iter().any(|movie| movie.in_library != Some(true)));
    }
    all.rows.sort_by(|one, other| one.title.cmp(&other.title));
    let Some(query) = which.query else { return Ok(which.page.of(all)) };

    let mut index = Index::default();
    for found in &all.rows {
        let entry = Entry(Work::new(&found.title, None, ExternalIds::default()), found.clone());
        index.insert(entry, found.movies.iter().filter_map(|movie| movie.title.as_deref()));
    }
    all.rows = index.search(&query, None).iter().map(|found| found.item.1.clone()).collect();
    let hint = "Radarr knows a collection only once one of its movies is in the library.";
    Ok(which.page.of(all).for_query(query).or_else(hint))
}

fn collection(found: CollectionResource) -> Option<Collection> {
    let mut movies: Vec<_> = found.movies.into_iter().map(movie).collect();
    movies.sort_by_key(|movie| (movie.year.is_none(), movie.year));
    let monitored = found.monitored == Some(true);
    Some(Collection { collection_id: found.id?, title: found.title?, monitored, movies })
}

fn movie(found: CollectionMovieResource) -> Movie {
    Movie {
        tmdb_id: found.tmdb_id,
        title: found.title,
        year: found.year.filter(|year| *year > 0),
        in_library: found.is_existing,
        excluded: found.is_excluded.filter(|excluded| *excluded),
    }
}
