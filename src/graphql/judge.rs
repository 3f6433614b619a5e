//! Decides what a document from a caller does. What is sent is printed from what was judged, so
//! the server cannot read it in another way.

use std::collections::{BTreeSet, HashMap};

use graphql_parser::query::{Definition, OperationDefinition, Selection};

use super::{Document, Selections, parse, selections};

const DEEPEST: usize = 10;
/// With every fragment spread out.
const MOST_FIELDS: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Query,
    Mutation,
    Subscription,
}

pub enum Refusal {
    /// It holds an operation of another kind, chosen or not.
    Holds(Kind),
    /// With the argument at fault, and what is wrong with it.
    Invalid(&'static str, String),
}

/// One operation, and the fragments that it uses.
pub struct Judged {
    pub(super) document: Document,
    /// The fields, with every fragment spread out.
    pub(super) fields: Vec<Node>,
}

pub(super) struct Node {
    pub name: String,
    /// What the answer calls it.
    pub key: String,
    pub children: Vec<Node>,
}

impl Judged {
    pub fn text(&self) -> String {
        self.document.to_string()
    }
}

pub fn judge(text: &str, operation_name: Option<&str>, wanted: Kind) -> Result<Judged, Refusal> {
    let invalid = |problem: String| Refusal::Invalid("document", problem);
    // The printer garbles these or changes their white space, and the parser can panic on a block string.
    let is_fragile = ["\"\"\"", "\\n", "\\u", "\\b", "\\f"].iter().any(|part| text.contains(part));
    let is_garbled = |c: char| c > '\u{ffff}' || (c < ' ' && !matches!(c, '\t' | '\n' | '\r'));
    if is_fragile || text.contains(is_garbled) {
        return Err(invalid("holds a block string, an emoji, or a control or escaped character. Pass such text in `variables`.".into()));
    }
    let document = parse(text).map_err(|error| invalid(format!("is not GraphQL: {error}.")))?;
    let (mut operations, mut fragments) = (Vec::new(), HashMap::new());
    for definition in document.definitions {
        match definition {
            Definition::Operation(operation) if kind(&operation) == wanted => {
                operations.push(operation)
            }
            Definition::Operation(other) => return Err(Refusal::Holds(kind(&other))),
            Definition::Fragment(fragment) => {
                drop(fragments.insert(fragment.name.clone(), fragment))
            }
        }
    }
    operations
        .retain(|operation| operation_name.is_none_or(|wanted| name(operation) == Some(wanted)));
    let Ok([operation]) = <[_; 1]>::try_from(operations) else {
        return Err(Refusal::Invalid(
            "operation_name",
            "must name exactly one of the document's operations.".into(),
        ));
    };

    let mut operation = Definition::Operation(operation);
    let bodies = fragments.iter().map(|(name, it)| (name.as_str(), &it.selection_set)).collect();
    let mut spreading = Spreading { bodies, used: BTreeSet::new(), room: MOST_FIELDS };
    let fields = spreading.spread(selections(&mut operation), DEEPEST).map_err(invalid)?;
    let used = spreading.used.iter().filter_map(|name| fragments.get(name)).cloned();
    let definitions = [operation].into_iter().chain(used.map(Definition::Fragment)).collect();
    Ok(Judged { document: Document { definitions }, fields })
}

struct Spreading<'a> {
    bodies: HashMap<&'a str, &'a Selections>,
    used: BTreeSet<String>,
    room: usize,
}

impl Spreading<'_> {
    /// A fragment counts as a field, so that one which spreads itself runs out of room.
    fn spread(&mut self, selections: &Selections, depth: usize) -> Result<Vec<Node>, String> {
        let mut nodes = Vec::new();
        for selection in &selections.items {
            self.room = self.room.checked_sub(1).ok_or(format!(
                "has more than {MOST_FIELDS} fields, counting those of its fragments."
            ))?;
            match selection {
                Selection::Field(field) => {
                    let below = depth
                        .checked_sub(1)
                        .ok_or(format!("is more than {DEEPEST} fields deep."))?;
                    let children = self.spread(&field.selection_set, below)?;
                    let key = field.alias.as_ref().unwrap_or(&field.name).clone();
                    nodes.push(Node { name: field.name.clone(), key, children });
                }
                Selection::InlineFragment(inline) => {
                    nodes.extend(self.spread(&inline.selection_set, depth)?)
                }
                Selection::FragmentSpread(spread) => {
                    let body = self
                        .bodies
                        .get(spread.fragment_name.as_str())
                        .ok_or("spreads a fragment that it does not define.")?;
                    self.used.insert(spread.fragment_name.clone());
                    nodes.extend(self.spread(body, depth)?);
                }
            }
        }
        Ok(nodes)
    }
}

fn kind(operation: &OperationDefinition<String>) -> Kind {
    match operation {
        OperationDefinition::SelectionSet(_) | OperationDefinition::Query(_) => Kind::Query,
        OperationDefinition::Mutation(_) => Kind::Mutation,
        OperationDefinition::Subscription(_) => Kind::Subscription,
    }
}

fn name<'a>(operation: &'a OperationDefinition<String>) -> Option<&'a str> {
    match operation {
        OperationDefinition::SelectionSet(_) => None,
        OperationDefinition::Query(query) => query.name.as_deref(),
        OperationDefinition::Mutation(mutation) => mutation.name.as_deref(),
        OperationDefinition::Subscription(subscription) => subscription.name.as_deref(),
    }
}
