//! GraphQL over the shared transport: one route, whose document says what a request does.

use arrstack::{Operation, Read, Route, Target, Tier, Write};
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Serialize)]
pub struct Request<'a> {
    pub query: &'a str,
    pub variables: &'a Value,
}

/// Whoever makes one has seen to it that the document holds no mutation.
pub struct Query<'a>(pub Request<'a>);
pub struct Mutation<'a, const IS_DESTRUCTIVE: bool>(pub Request<'a>);

/// Errors come under 200, often beside data. It has at least one of the two.
#[derive(Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Response {
    pub data: Option<Value>,
    pub errors: Vec<Error>,
}

#[derive(Deserialize)]
struct Unchecked {
    data: Option<serde_json::Map<String, Value>>,
    errors: Option<Vec<Error>>,
}

impl TryFrom<Unchecked> for Response {
    type Error = &'static str;

    fn try_from(Unchecked { data, errors }: Unchecked) -> Result<Self, Self::Error> {
        let response = Self { data: data.map(Value::Object), errors: errors.unwrap_or_default() };
        let is_empty = response.data.is_none() && response.errors.is_empty();
        if is_empty { Err("neither data nor errors") } else { Ok(response) }
    }
}

#[derive(Clone, Deserialize)]
pub struct Error {
    pub message: String,
    /// Names and list indexes. Absent if the document was refused before anything ran.
    path: Option<Vec<Value>>,
    locations: Option<Vec<Location>>,
    #[serde(default)]
    extensions: Value,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
pub struct Location {
    pub line: usize,
    pub column: usize,
}

impl Error {
    /// The fields that lead to what failed.
    pub fn path(&self) -> Vec<&str> {
        self.path.iter().flatten().filter_map(Value::as_str).collect()
    }

    pub fn location(&self) -> Option<Location> {
        self.locations.as_ref()?.first().copied()
    }

    /// The field that the server's schema lacks, if that is the complaint.
    pub fn unknown_field(&self) -> Option<&str> {
        self.message.strip_prefix("Cannot query field \"")?.split('"').next()
    }

    pub fn is_forbidden(&self) -> bool {
        self.is("FORBIDDEN", 403)
    }

    fn is(&self, code: &str, status: u16) -> bool {
        self.extensions.get("code").is_some_and(|it| it == code)
            || self.extensions.pointer("/originalError/statusCode").is_some_and(|it| it == status)
    }
}

pub(super) fn refuses_key(body: &[u8]) -> bool {
    serde_json::from_slice(body).is_ok_and(|Response { data, errors }| {
        data.is_none() && errors.iter().any(|error| error.is("UNAUTHENTICATED", 401))
    })
}

/// A document that does not fit the schema is answered with 400, and says why.
const fn route(name: &'static str, tier: Tier, slow: bool) -> Route {
    Route { name, tier, slow, also_answers: &[400] }
}

impl Read for Query<'_> {}
impl Operation for Query<'_> {
    type Reply = Response;
    const ROUTE: Route = route("a query", Tier::Read, false);

    fn request(&self, target: &Target) -> reqwest::Result<reqwest::Request> {
        target.client.post(&target.baseurl).json(&self.0).build()
    }
}

impl<const IS_DESTRUCTIVE: bool> Write for Mutation<'_, IS_DESTRUCTIVE> {}
impl<const IS_DESTRUCTIVE: bool> Operation for Mutation<'_, IS_DESTRUCTIVE> {
    type Reply = Response;
    // The answer comes only when a container, a VM or the array has stopped.
    const ROUTE: Route =
        route("a mutation", if IS_DESTRUCTIVE { Tier::Destructive } else { Tier::Write }, true);

    fn request(&self, target: &Target) -> reqwest::Result<reqwest::Request> {
        target.client.post(&target.baseurl).json(&self.0).build()
    }
}
