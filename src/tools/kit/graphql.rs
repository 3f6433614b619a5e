//! Asking a GraphQL service, where a field that fails or is unknown costs only that field.

use arrstack::Rows;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Instance;
use super::instance::missing_as_none;
use crate::error::{Cause, Code, Result, ToolError};
use crate::graphql::{self, Unwanted};
use crate::text;
use crate::transport::graphql::{Error, Query, Request, Response};

/// A failure may be all that the server reports, and so hide the next.
const MOST_ROUNDS: usize = 5;

/// What came, and what did not.
#[derive(Serialize, JsonSchema)]
pub struct Partial<T> {
    #[serde(flatten)]
    pub data: T,
    /// What was asked for and did not come. It is unknown, not empty.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    pub missing: Vec<Missing>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct Missing {
    pub field: String,
    pub reason: String,
}

impl<T> Partial<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Partial<U> {
        Partial { data: convert(self.data), missing: self.missing }
    }
}

impl Missing {
    /// One part of an answer that is made of several requests.
    pub fn unless_read<T>(
        field: &str,
        part: Result<Partial<T>>,
        missing: &mut Vec<Self>,
    ) -> Option<T> {
        match part {
            Ok(part) => {
                missing.extend(part.missing);
                Some(part.data)
            }
            Err(error) => {
                missing.push(Self { field: field.into(), reason: error.message });
                None
            }
        }
    }

    pub fn new(field: String, error: &Error) -> Self {
        let reason = match error.unknown_field() {
            Some(_) => "This version of the API lacks it.".to_owned(),
            None if error.is_forbidden() => "The key may not read it.".to_owned(),
            None => error.message.clone(),
        };
        Self { field, reason }
    }
}

impl Instance {
    /// What one of our own queries has at `pointer`, such as `/docker/containers`.
    ///
    /// An unknown field has the whole query refused, and a failing one can null all the rest. So
    /// each is taken out, and the query sent again.
    pub async fn select<T: DeserializeOwned>(
        &self,
        query: &str,
        variables: Value,
        pointer: &str,
    ) -> Result<Partial<T>> {
        let (mut query, mut missing, mut errors) = (query.to_owned(), Vec::new(), Vec::new());
        let is_lost = |field: &String| {
            format!("{pointer}/").starts_with(&format!("/{}/", field.replace('.', "/")))
        };
        for _ in 0..MOST_ROUNDS {
            let response = self.send_query(&query, &variables).await?;
            let found = response.data.as_ref().and_then(|data| data.pointer(pointer));
            if let Some(found) = found.filter(|found| !found.is_null()) {
                missing.extend(
                    response.errors.iter().map(|error| Missing::new(error.path().join("."), error)),
                );
                missing.dedup_by(|a, b| a.field == b.field);
                // Through text, which is what a tolerant list of rows is read from.
                let data = serde_json::from_str(&found.to_string())
                    .map_err(|_| self.unreadable("an answer"))?;
                return Ok(Partial { data, missing });
            }
            errors = response.errors;
            let (left, removed) =
                graphql::without(&query, &Vec::from_iter(errors.iter().map(unwanted)));
            let Some(left) = left.filter(|_| {
                !removed.is_empty() && !removed.iter().any(|(field, _)| is_lost(field))
            }) else {
                break;
            };
            missing.extend(
                removed
                    .into_iter()
                    .filter_map(|(field, place)| Some(Missing::new(field, errors.get(place)?))),
            );
            query = left;
        }
        Err(self.refused(&errors))
    }

    /// A list, by a query without variables.
    pub async fn select_rows<T: DeserializeOwned>(
        &self,
        query: &str,
        pointer: &str,
    ) -> Result<Partial<Rows<T>>> {
        let Partial { data, missing } = self.select(query, json!({}), pointer).await?;
        Ok(Partial { data: self.readable(data)?, missing })
    }

    pub async fn send_query(&self, query: &str, variables: &Value) -> Result<Response> {
        let response = self.reader.get(&Query(Request { query, variables })).await;
        missing_as_none(response)?.ok_or_else(|| self.no_api())
    }

    /// For an answer that lacks what was wanted of it.
    pub fn refused(&self, errors: &[Error]) -> ToolError {
        let Self { source, service, .. } = self;
        if let Some(error) = errors.iter().find(|error| error.is_forbidden()) {
            let what = text::quoted(&error.path().join("."));
            let hint = format!(
                "Under {service}'s {}, give the key the role VIEWER to read or ADMIN to change things, or a permission for that resource.",
                service.api_key_page()
            );
            let error = ToolError::new(
                Code::UpstreamAuthFailed,
                format!("{source} accepts the key, which has no permission for {what}."),
                hint,
            );
            return ToolError { cause: Some(Cause::MissingPermission), ..error };
        }
        let told = |error: &Error| match error.path().join(".") {
            field if field.is_empty() => text::quoted(&error.message),
            field => format!("{} for {}", text::quoted(&error.message), text::quoted(&field)),
        };
        let said = errors.iter().take(5).map(told).collect::<Vec<_>>().join("; ");
        let hint = match errors.first() {
            None => return self.unreadable("an answer"),
            Some(error) if error.unknown_field().is_some() => {
                "This version of its API lacks that field. A newer one comes with Unraid, or with its Connect plugin."
            }
            Some(_) => {
                "Read the current state. Containers and VMs need the array started and their service enabled, and a UPS its daemon."
            }
        };
        ToolError::new(Code::UpstreamBadRequest, format!("{source} declined: {said}."), hint)
    }
}

fn unwanted(error: &Error) -> Unwanted<'_> {
    match error.unknown_field() {
        Some(name) => Unwanted::Named(name, error.location().map(|it| (it.line, it.column))),
        None => Unwanted::At(error.path()),
    }
}
