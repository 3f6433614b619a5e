//! GraphQL documents: what one does, what in it is secret, and how to ask for less. No I/O.

mod judge;
mod prune;
mod secrets;

use graphql_parser::query::{Definition, OperationDefinition, SelectionSet};

pub use self::judge::{Judged, Kind, Refusal, judge};
pub use self::prune::{Unwanted, without};
pub use self::secrets::Masked;

type Document = graphql_parser::query::Document<'static, String>;
type Selections = SelectionSet<'static, String>;

fn parse(text: &str) -> Result<Document, String> {
    let parsed = graphql_parser::parse_query::<String>(text).map(|document| document.into_static());
    // Its other lines quote the document, which may hold a password.
    parsed.map_err(|error| {
        error.to_string().lines().next().unwrap_or_default().replace("query parse error: ", "")
    })
}

fn selections<'a>(definition: &'a mut Definition<'static, String>) -> &'a mut Selections {
    match definition {
        Definition::Fragment(fragment) => &mut fragment.selection_set,
        Definition::Operation(OperationDefinition::SelectionSet(bare)) => bare,
        Definition::Operation(OperationDefinition::Query(query)) => &mut query.selection_set,
        Definition::Operation(OperationDefinition::Mutation(it)) => &mut it.selection_set,
        Definition::Operation(OperationDefinition::Subscription(it)) => &mut it.selection_set,
    }
}
