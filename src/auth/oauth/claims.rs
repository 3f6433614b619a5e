//! What the provider says of a token. Signed or opaque, it is held to the same checks.

use jiff::Timestamp;
use serde_json::{Map, Value};

use crate::auth::rules::{Person, is_fit_name};
use crate::auth::{Identity, Refusal};
use crate::config::OAuth;

pub const NOT_FOR_ACCESS: Refusal = Refusal::Invalid("is not a bearer access token");
pub const OTHER_ISSUER: Refusal = Refusal::Invalid("is from another issuer");

/// How far the provider's clock may be ahead. Expiry gets no such grace: a client can renew.
const CLOCK_SKEW_SECONDS: f64 = 60.0;

/// Where providers say what kind of token it is, and what they call ours.
const KIND_CLAIMS: [&str; 3] = ["token_type", "token_use", "typ"];
const ACCESS_KINDS: [&str; 3] = ["bearer", "access_token", "access"];

#[derive(serde::Deserialize)]
pub struct Claims(pub Map<String, Value>);

impl Claims {
    pub fn check(&self, settings: &OAuth) -> Result<(), Refusal> {
        let now = Timestamp::now().as_duration().as_secs_f64();
        let is_ours = |audience: &str| settings.audiences.iter().any(|ours| ours == audience);
        let is_access = |kind: &str| ACCESS_KINDS.iter().any(|it| it.eq_ignore_ascii_case(kind));
        let mut kinds = KIND_CLAIMS.into_iter().filter_map(|claim| self.text(claim));

        // Introspection may leave it out, since the issuer is the one answering.
        if self.get("iss").is_some_and(|issuer| *issuer != settings.issuer) {
            Err(OTHER_ISSUER)
        } else if !texts(self.get("aud")).into_iter().any(is_ours) {
            Err(Refusal::Invalid("is for another audience"))
        } else if !self.get("exp").and_then(seconds).is_some_and(|end| now < end) {
            Err(Refusal::Invalid("has expired, or does not say when it will"))
        } else if !self.get("nbf").is_none_or(|start| has_begun(start, now)) {
            Err(Refusal::Invalid("is not valid yet"))
        // `cnf` binds a token to a key, of which a bearer gives no proof.
        } else if !kinds.all(is_access) || self.get("cnf").is_some() {
            Err(NOT_FOR_ACCESS)
        } else {
            Ok(())
        }
    }

    pub fn identity(&self, settings: &OAuth) -> Result<Identity, Refusal> {
        let scopes = texts(self.get("scope").or(self.get("scp")));
        let person = Person {
            user: self.text("sub"),
            groups: texts(self.at_path(&settings.groups_claim)),
            address: self.verified_address(),
            token_scopes: scopes.into_iter().flat_map(str::split_whitespace).collect(),
        };
        // An address has no colon, so no subject can pass for one.
        let name = match (&person.address, person.user, self.text("client_id")) {
            (Some(address), ..) => Some(address.clone()),
            (_, Some(subject), _) => is_fit_name(subject).then(|| format!("sub:{subject}")),
            (.., Some(client)) => is_fit_name(client).then(|| format!("client:{client}")),
            _ => None,
        };
        let name = name.ok_or(Refusal::Invalid("names nobody"))?;
        Ok(Identity::new(&format!("oauth:{name}"), person.rights(&settings.rules)))
    }

    pub fn verified_address(&self) -> Option<String> {
        // Google gives it as text.
        let is_verified = self.get("email_verified").is_some_and(|it| *it == true || *it == "true");
        let is_address =
            |text: &&str| is_fit_name(text) && text.contains('@') && !text.contains(':');
        self.text("email").filter(is_address).filter(|_| is_verified).map(str::to_ascii_lowercase)
    }

    pub fn get(&self, claim: &str) -> Option<&Value> {
        self.0.get(claim).filter(|value| !value.is_null())
    }

    fn text(&self, claim: &str) -> Option<&str> {
        self.get(claim)?.as_str()
    }

    /// A claim of that very name, such as a URL, or else one nested like `realm_access.roles`.
    fn at_path(&self, path: &str) -> Option<&Value> {
        self.get(path).or_else(|| {
            let mut steps = path.split('.');
            let first = self.get(steps.next()?)?;
            steps.try_fold(first, |value, step| value.get(step))
        })
    }
}

fn has_begun(start: &Value, now: f64) -> bool {
    seconds(start).is_some_and(|start| start <= now + CLOCK_SKEW_SECONDS)
}

/// Google gives numbers as text.
fn seconds(time: &Value) -> Option<f64> {
    time.as_f64().or_else(|| time.as_str()?.parse().ok().filter(|it: &f64| it.is_finite()))
}

/// A claim that is one text or a list of them.
fn texts(claim: Option<&Value>) -> Vec<&str> {
    match claim {
        Some(Value::Array(values)) => values.iter().filter_map(Value::as_str).collect(),
        single => single.and_then(Value::as_str).into_iter().collect(),
    }
}
