//! Takes a field out of one of our own queries, which have no aliases and no fragments.

use graphql_parser::query::{Field, Selection};

use super::{Selections, parse, selections};

pub enum Unwanted<'a> {
    /// By the names that lead to it.
    At(Vec<&'a str>),
    /// By its name, and if it is known, its line and column.
    Named(&'a str, Option<(usize, usize)>),
}

/// The query that is left, if any is, and the path of each field that went with its place in `unwanted`.
pub fn without(query: &str, unwanted: &[Unwanted]) -> (Option<String>, Vec<(String, usize)>) {
    let mut removed = Vec::new();
    let left = parse(query).ok().and_then(|mut document| {
        let root = selections(document.definitions.first_mut()?);
        prune(root, &mut Vec::new(), unwanted, &mut removed);
        (!root.items.is_empty()).then(|| document.to_string())
    });
    (left, removed)
}

fn prune(
    set: &mut Selections,
    path: &mut Vec<String>,
    unwanted: &[Unwanted],
    removed: &mut Vec<(String, usize)>,
) {
    set.items.retain_mut(|selection| {
        let Selection::Field(field) = selection else { return true };
        path.push(field.name.clone());
        let stays = match unwanted.iter().position(|it| it.is(field, path)) {
            Some(place) => {
                removed.push((path.join("."), place));
                false
            }
            None if field.selection_set.items.is_empty() => true,
            None => {
                prune(&mut field.selection_set, path, unwanted, removed);
                !field.selection_set.items.is_empty()
            }
        };
        path.pop();
        stays
    });
}

impl Unwanted<'_> {
    fn is(&self, field: &Field<String>, path: &[String]) -> bool {
        match self {
            Self::At(names) => names == path,
            Self::Named(name, place) => {
                field.name == *name
                    && place.is_none_or(|it| it == (field.position.line, field.position.column))
            }
        }
    }
}
