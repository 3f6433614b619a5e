//! As much of a GraphQL server as the demo needs. It knows no schema: a field exists if it has a value.

use graphql_parser::query::{
    Definition, Document, Field, OperationDefinition, Selection, SelectionSet, Value as Literal,
};
use serde_json::{Map, Value, json};

type Set<'a> = SelectionSet<'a, String>;

pub enum Failure {
    Forbidden,
    Error(String),
}

/// Gives the field at a path such as `docker.logs` from its arguments. `None` leaves it to its parent.
pub type Resolver<'a> = &'a mut dyn FnMut(&str, &Value) -> Option<Result<Value, Failure>>;

/// `Ok` holds data. An error nulls all of it, as Unraid's do: nearly none of its fields may be null.
pub fn execute(request: &Value, lacking: &[String], resolve: Resolver) -> Result<Value, Value> {
    let text = request.get("query").and_then(Value::as_str).unwrap_or_default();
    let document = graphql_parser::parse_query::<String>(text).map_err(
        |_| json!({ "message": "Syntax Error", "extensions": { "code": "GRAPHQL_PARSE_FAILED" } }),
    )?;
    let (is_mutation, root) =
        operation(&document).ok_or(json!({ "message": "Must provide an operation." }))?;
    let variables = request.get("variables").unwrap_or(&Value::Null);
    let mut run = Run {
        document: &document,
        variables,
        lacking,
        resolve,
        prefix: if is_mutation { "mutation." } else { "" },
    };
    run.select(&Value::Null, root, &[])
}

pub fn is_mutation(request: &Value) -> bool {
    let text = request.get("query").and_then(Value::as_str).unwrap_or_default();
    graphql_parser::parse_query(text)
        .is_ok_and(|document| operation(&document).is_some_and(|it| it.0))
}

fn operation<'d, 'a>(document: &'d Document<'a, String>) -> Option<(bool, &'d Set<'a>)> {
    document.definitions.iter().find_map(|definition| match definition {
        Definition::Operation(OperationDefinition::SelectionSet(bare)) => Some((false, bare)),
        Definition::Operation(OperationDefinition::Query(query)) => {
            Some((false, &query.selection_set))
        }
        Definition::Operation(OperationDefinition::Mutation(it)) => Some((true, &it.selection_set)),
        _ => None,
    })
}

struct Run<'r, 'a> {
    document: &'r Document<'a, String>,
    variables: &'r Value,
    lacking: &'r [String],
    resolve: Resolver<'r>,
    prefix: &'static str,
}

impl<'r, 'a> Run<'r, 'a> {
    fn select(&mut self, parent: &Value, set: &'r Set<'a>, path: &[&str]) -> Result<Value, Value> {
        if let Value::Array(rows) = parent {
            return rows.iter().map(|row| self.select(row, set, path)).collect();
        }
        let mut answer = Map::new();
        for field in self.fields(set, 8) {
            let path = [path, &[field.name.as_str()]].concat();
            let mut value = self.value(parent, field, &path)?;
            if !field.selection_set.items.is_empty() && !value.is_null() {
                value = self.select(&value, &field.selection_set, &path)?;
            }
            answer.insert(field.alias.as_ref().unwrap_or(&field.name).clone(), value);
        }
        Ok(answer.into())
    }

    fn value(
        &mut self,
        parent: &Value,
        field: &Field<'a, String>,
        path: &[&str],
    ) -> Result<Value, Value> {
        let name = format!("{}{}", self.prefix, path.join("."));
        let unknown = || {
            let message = format!("Cannot query field \"{}\" on its type.", field.name);
            let location = json!({ "line": field.position.line, "column": field.position.column });
            json!({ "message": message, "locations": [location], "extensions": { "code": "GRAPHQL_VALIDATION_FAILED" } })
        };
        if self.lacking.contains(&name) {
            return Err(unknown());
        }
        let arguments =
            field.arguments.iter().map(|(name, it)| (name.clone(), self.json(it))).collect();
        let (message, code) = match (self.resolve)(&name, &arguments) {
            None => return parent.get(&field.name).cloned().ok_or_else(unknown),
            Some(Ok(value)) => return Ok(value),
            Some(Err(Failure::Forbidden)) => ("Forbidden resource".to_owned(), "FORBIDDEN"),
            Some(Err(Failure::Error(message))) => (message, "INTERNAL_SERVER_ERROR"),
        };
        Err(json!({ "message": message, "path": path, "extensions": { "code": code } }))
    }

    fn fields(&self, set: &'r Set<'a>, depth: u8) -> Vec<&'r Field<'a, String>> {
        let Some(depth) = depth.checked_sub(1) else { return Vec::new() };
        let body = |name: &str| {
            self.document.definitions.iter().find_map(|definition| match definition {
                Definition::Fragment(fragment) if fragment.name == name => {
                    Some(&fragment.selection_set)
                }
                _ => None,
            })
        };
        let spread = |selection: &'r Selection<'a, String>| match selection {
            Selection::Field(field) => vec![field],
            Selection::InlineFragment(inline) => self.fields(&inline.selection_set, depth),
            Selection::FragmentSpread(it) => {
                body(&it.fragment_name).map(|set| self.fields(set, depth)).unwrap_or_default()
            }
        };
        set.items.iter().flat_map(spread).collect()
    }

    fn json(&self, literal: &Literal<'a, String>) -> Value {
        match literal {
            Literal::Variable(name) => self.variables.get(name).cloned().unwrap_or_default(),
            Literal::Int(number) => number.as_i64().into(),
            Literal::Float(number) => (*number).into(),
            Literal::String(text) | Literal::Enum(text) => text.as_str().into(),
            Literal::Boolean(switch) => (*switch).into(),
            Literal::Null => Value::Null,
            Literal::List(items) => items.iter().map(|it| self.json(it)).collect(),
            Literal::Object(fields) => {
                fields.iter().map(|(name, it)| (name.clone(), self.json(it))).collect()
            }
        }
    }
}
