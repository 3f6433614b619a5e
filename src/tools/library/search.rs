//! Finding a title: in the library (`search`), or in the outside catalogue (`lookup`).

use super::{Library, LibraryId, TitleRow, lookup_term, shelf};
use crate::media::ExternalId;
use crate::tools::kit::prelude::*;

const OVERVIEW_LENGTH: usize = 160;

pub fn tools<L: Library>() -> Vec<Tool> {
    let (noun, id, external_id) = (L::NOUN, LibraryId::<L>::key(), L::EXTERNAL_ID);
    vec![
        Tool::read(L::SERVICE, &format!("{noun}_search"), search::<L>).also("own already find title").describe(format!(
            "Do we have this {noun}? Searches the library, best match first, and gives its {id} and \
             what is on disk. Starts no download. For one that is not in the library use {}.",
            L::tool("lookup")
        )),
        Tool::read(L::SERVICE, &format!("{noun}_lookup"), lookup::<L>).open_world().also("online catalogue identify remake").describe(format!(
            "Find a new {noun} in the outside catalogue, to get the {external_id} for {}. Marks \
             those already in_library. For what we have use {}.",
            L::tool("add"),
            L::tool("search")
        )),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// Name as remembered (partial, acronym, typos, any language), or an id like imdb:tt0133093
    query: String,
    year: Option<u16>,
    /// Reload the library first
    #[serde(default)]
    refresh: bool,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Found {
    #[serde(flatten)]
    title: TitleRow,
    /// id, exact, partial, acronym or typo.
    r#match: &'static str,
}

async fn search<L: Library>(instance: Arc<Instance>, search: Search) -> Result<List<Found>> {
    let shelf = shelf::<L>(&instance, search.refresh).await?;
    let matches =
        Rows { rows: shelf.index.search(&search.query, search.year), skipped: shelf.skipped };
    Ok(search
        .page
        .of(matches)
        .filter_map(|found| {
            Some(Found {
                title: TitleRow::new(L::SERVICE, found.item),
                r#match: found.rank.label(),
            })
        })
        .for_query(search.query)
        .or_else(format!(
            "Not in this library. {} searches the outside catalogue.",
            L::tool("lookup")
        )))
}

#[derive(Deserialize, JsonSchema)]
struct Lookup {
    /// Name or external id
    query: String,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Candidate {
    #[serde(flatten)]
    title: TitleRow,
    in_library: bool,
    /// The network, the studio, or what tells this artist from namesakes.
    note: Option<String>,
    overview: Option<String>,
}

async fn lookup<L: Library>(
    instance: Arc<Instance>,
    Lookup { query, page }: Lookup,
) -> Result<List<Candidate>> {
    let term = ExternalId::parse(&query).map_or_else(|| query.clone(), |id| lookup_term(&id));
    let candidates = instance.list(L::look_up(&term), |resource| {
        let title = L::title(&resource)?;
        let blurb = L::blurb(resource);
        Some(Candidate {
            title: TitleRow::identity(L::SERVICE, &title),
            in_library: title.id.is_some(),
            note: present(blurb.note),
            overview: present(blurb.overview)
                .map(|all| text::shorten(&all, OVERVIEW_LENGTH).into()),
        })
    });
    Ok(page
        .of(candidates.await?)
        .for_query(query)
        .or_else("Try fewer words, the original name, or an external id."))
}
