//! Tokens that carry their claims under the provider's signature.

use std::sync::Arc;

use jsonwebtoken::jwk::{Jwk, KeyAlgorithm, PublicKeyUse};
use jsonwebtoken::{Algorithm, DecodingKey, Header, Validation};
use serde::Deserialize;
use serde_json::Value;

use super::claims::{Claims, NOT_FOR_ACCESS, OTHER_ISSUER};
use super::published::Directory;
use crate::auth::Refusal;

/// Any other `typ` is a token for something else, such as a logout.
const TYPES: [&str; 4] = ["jwt", "at+jwt", "application/jwt", "application/at+jwt"];

pub struct Key {
    id: Option<String>,
    algorithm: Option<KeyAlgorithm>,
    public: DecodingKey,
}

impl Key {
    /// `None` for a key that is not for signatures, or of a kind that we cannot use.
    pub fn from_jwk(jwk: &Value) -> Option<Self> {
        let jwk = Jwk::deserialize(jwk).ok()?;
        let public = DecodingKey::from_jwk(&jwk).ok()?;
        let signs = matches!(jwk.common.public_key_use, None | Some(PublicKeyUse::Signature));
        signs.then_some(Self { id: jwk.common.key_id, algorithm: jwk.common.key_algorithm, public })
    }

    fn fits(&self, header: &Header) -> bool {
        (header.kid.is_none() || header.kid == self.id)
            && self.public.family() == header.alg.family()
            && self.algorithm.is_none_or(|only| only == KeyAlgorithm::from(header.alg))
    }
}

/// Three parts, of which the first is an encoded JSON object.
pub fn is_jwt(token: &str) -> bool {
    token.starts_with("eyJ") && token.split('.').count() == 3
}

/// Only keys that the issuer publishes count, never one that the token brings or points to.
pub async fn verify(
    token: &str,
    allowed: &[Algorithm],
    directory: &Arc<Directory>,
) -> Result<Claims, Refusal> {
    let header = jsonwebtoken::decode_header(token).ok().filter(|it| allowed.contains(&it.alg));
    let header = header.ok_or(Refusal::Invalid("is not signed with an allowed algorithm"))?;
    let is_access = |kind: &String| TYPES.iter().any(|it| it.eq_ignore_ascii_case(kind));
    if !header.typ.as_ref().is_none_or(is_access) {
        return Err(NOT_FOR_ACCESS);
    }

    let published = directory.having(|it| it.keys.iter().any(|key| key.fits(&header))).await?;
    // `Claims::check` does the rest, as it does for opaque tokens.
    let mut signature_only = Validation::new(header.alg);
    signature_only.required_spec_claims.clear();
    signature_only.validate_exp = false;
    signature_only.validate_aud = false;
    let mut keys = published.keys.iter().filter(|key| key.fits(&header));
    let verified = keys
        .find_map(|key| jsonwebtoken::decode::<Claims>(token, &key.public, &signature_only).ok());
    let claims = verified.ok_or(Refusal::Invalid("is not signed by a key of the issuer"))?.claims;
    if claims.get("iss").is_some() { Ok(claims) } else { Err(OTHER_ISSUER) }
}
