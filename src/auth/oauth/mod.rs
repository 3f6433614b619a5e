//! Access tokens of the household's identity provider. arrstack issues none itself.

mod claims;
mod opaque;
mod published;
mod signed;

use std::sync::Arc;

use self::claims::Claims;
use self::opaque::Inquirer;
use self::published::Directory;
use super::{Identity, Refusal};
use crate::config::{OAuth, Opaque};
use crate::transport::Provider;

const LONGEST_TOKEN: usize = 16 << 10;

pub struct Verifier {
    settings: Arc<OAuth>,
    directory: Arc<Directory>,
    inquirer: Inquirer,
}

impl Verifier {
    pub fn new(settings: OAuth) -> Self {
        let provider = Arc::new(Provider::new(settings.ca_file.clone()));
        let settings = Arc::new(settings);
        let directory = Arc::new(Directory::new(Arc::clone(&settings), Arc::clone(&provider)));
        let inquirer = Inquirer::new(provider, Arc::clone(&directory), settings.cache_for);
        Self { settings, directory, inquirer }
    }

    pub async fn verify(&self, token: &str) -> Result<Identity, Refusal> {
        let claims = self.claims(token).await?;
        // Each time, so that no cache outlives a token.
        claims.check(&self.settings)?;
        claims.identity(&self.settings)
    }

    /// What the provider says of the token, whomever it is for.
    async fn claims(&self, token: &str) -> Result<Arc<Claims>, Refusal> {
        if !is_well_formed(token) {
            return Err(Refusal::UNKNOWN);
        }
        match &self.settings.opaque {
            // Google signs only ID tokens, which are not for calling anything.
            Some(Opaque::TokenInfo(_)) if signed::is_jwt(token) => Err(claims::NOT_FOR_ACCESS),
            _ if signed::is_jwt(token) => {
                let claims = signed::verify(token, &self.settings.algorithms, &self.directory);
                claims.await.map(Arc::new)
            }
            Some(method) => self.inquirer.ask(token, method).await,
            None => Err(Refusal::UNKNOWN),
        }
    }
}

/// By RFC 6750. It also keeps a named token that was pasted with its quotes from the provider.
fn is_well_formed(token: &str) -> bool {
    (1..=LONGEST_TOKEN).contains(&token.len())
        && token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~+/=".contains(&byte))
}
