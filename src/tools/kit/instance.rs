//! One configured server, as tools see it: readable, and without its secrets.

use std::convert::identity;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use arrstack::{Read, Rows};
use serde::de::DeserializeOwned;

use super::Zone;
use super::cache::Cache;
use super::offers::Offers;
use crate::config::{Defaults, InstanceConfig, Mode, Permissions};
use crate::digest::digest;
use crate::error::{Code, Result, ToolError};
use crate::media::{Labelled, Searchable, ServerItem, Shelf, Title};
use crate::service::Service;
use crate::state::{Stash, State};
use crate::text;
use crate::transport::Reader;
use crate::transport::paging::Slice;

pub struct Instance {
    pub service: Service,
    pub name: String,
    /// `radarr`, or `radarr/4k` when there are several.
    pub source: String,
    /// Names this server in stored records, so that none acts on another of the same name.
    pub identity: String,
    pub host: String,
    pub defaults: Defaults,
    pub permissions: Permissions,
    pub allows_raw_mutations: bool,
    /// For a host: the other instances, any of which may run on it.
    pub tenants: Vec<Tenant>,
    pub zone: Arc<Zone>,
    pub stash: Stash,
    pub offers: Offers,
    pub titles: Cache<Shelf<Title>>,
    pub server_items: Cache<Shelf<ServerItem>>,
    pub(super) reader: Reader,
    pub(super) app_confirmed: AtomicBool,
}

/// What tells which container an instance runs in.
pub struct Tenant {
    pub service: Service,
    pub source: String,
    pub container: Option<String>,
    pub host: String,
    pub port: Option<u16>,
}

impl Tenant {
    pub fn new(config: &InstanceConfig, source: String) -> Self {
        let url = &config.endpoint.url;
        let (host, port) =
            (url.host_str().unwrap_or_default().to_owned(), url.port_or_known_default());
        Self { service: config.service, source, container: config.container.clone(), host, port }
    }
}

impl Instance {
    pub fn new(
        config: &InstanceConfig,
        source: String,
        reader: Reader,
        zone: Arc<Zone>,
        state: Arc<State>,
        index_max_age: Duration,
    ) -> Self {
        let InstanceConfig { service, name, endpoint, defaults, permissions, .. } = config;
        let identity = format!("{}/{name}@{}", service.key(), digest(endpoint.url.as_str()));
        Self {
            service: *service,
            name: name.clone(),
            source,
            stash: Stash::new(state, identity.clone()),
            offers: Offers::default(),
            identity,
            permissions: *permissions,
            allows_raw_mutations: config.allows_raw_mutations,
            tenants: Vec::new(),
            host: endpoint.url.host_str().unwrap_or_default().to_owned(),
            defaults: defaults.clone(),
            zone,
            titles: Cache::new(index_max_age),
            server_items: Cache::new(index_max_age),
            reader,
            app_confirmed: AtomicBool::new(false),
        }
    }

    /// For a `stack.*` plan, which leaves out what the pipeline would refuse the whole of it for.
    pub fn is_read_only(&self) -> bool {
        self.permissions.mode == Mode::ReadOnly
    }

    pub async fn get<O: Read>(&self, operation: O) -> Result<O::Reply> {
        self.find(operation).await?.ok_or_else(|| self.lacks::<O>())
    }

    /// For an operation that names something: `None` if the service has no such thing.
    pub async fn find<O: Read>(&self, operation: O) -> Result<Option<O::Reply>> {
        self.vouch_for(self.reader.get(&operation).await).await
    }

    /// A list, with each row converted.
    pub async fn list<O, T, U>(
        &self,
        operation: O,
        convert: impl FnMut(T) -> Option<U>,
    ) -> Result<Rows<U>>
    where
        O: Read<Reply = Rows<T>>,
    {
        self.readable(self.get(operation).await?.convert(convert))
    }

    /// A whole library, indexed as it streams in.
    pub async fn shelf<O, T, U>(
        &self,
        operation: O,
        label: fn(T) -> Option<Labelled<U>>,
    ) -> Result<Shelf<U>>
    where
        O: Read<Reply = Rows<T>>,
        T: DeserializeOwned + 'static,
        U: Searchable + Send + 'static,
    {
        let outcome = self.vouch_for(self.reader.fold(&operation, label, Shelf::put).await).await?;
        let (mut shelf, undecodable) = outcome.ok_or_else(|| self.lacks::<O>())?;
        shelf.skipped += undecodable;
        Ok(shelf)
    }

    /// A list of any size, folded as it streams in, and how many of its rows were undecodable.
    pub async fn fold<O, T, C>(&self, operation: O, add: impl Fn(&mut C, T)) -> Result<(C, usize)>
    where
        O: Read<Reply = Rows<T>>,
        T: DeserializeOwned + Send + 'static,
        C: Default,
    {
        let outcome = self.vouch_for(self.reader.fold(&operation, identity, add).await).await?;
        outcome.ok_or_else(|| self.lacks::<O>())
    }

    /// Refuses a list of which no row could be read, since that must not pass for an empty one.
    pub fn readable<T>(&self, list: Rows<T>) -> Result<Rows<T>> {
        match (list.rows.len(), list.skipped) {
            (0, skipped @ 1..) => Err(self.unreadable(&text::counted(skipped, "row"))),
            _ => Ok(list),
        }
    }

    /// The rows of one owner, if one is wanted. A row that names none may be its, so is unreadable.
    pub fn owned_by<T>(
        &self,
        wanted: Option<i64>,
        list: Rows<T>,
        owner: impl Fn(&T) -> Option<i64>,
    ) -> Result<Rows<T>> {
        if wanted.is_none() {
            return Ok(list);
        }
        let mut list = self.readable(list.convert(|row| owner(&row).map(|_| row)))?;
        list.rows.retain(|row| owner(row) == wanted);
        Ok(list)
    }

    /// One page. Without a believable total it would pass for the whole list, or overflow a count.
    pub fn slice<T>(&self, rows: Rows<T>, total: Option<i64>) -> Result<Slice<T>> {
        let total = total.and_then(|total| u32::try_from(total).ok());
        let total = total.ok_or_else(|| self.unreadable("a page with a total"))?;
        Ok(Slice { rows, total: total as usize })
    }

    /// Refuses a list of which any row could not be read, for a plan that must not understate.
    pub fn whole<T>(&self, list: Rows<T>) -> Result<Vec<T>> {
        match list.skipped {
            0 => Ok(list.rows),
            skipped => Err(self.unreadable(&text::counted(skipped, "row"))),
        }
    }

    /// For a write that was read back, and had no effect.
    pub fn did_not_comply(&self) -> ToolError {
        let message = format!("{} accepted the request and did not carry it out.", self.source);
        ToolError::new(Code::UpstreamUnexpected, message, "Its log may have the cause.")
    }

    pub fn unreadable(&self, what: &str) -> ToolError {
        self.reader.wrong_address(&format!("sent {what} that could not be read"))
    }

    /// The apps share many routes, so Radarr's queue would pass for Sonarr's, and another app's 404
    /// for "no such series". Until the app has given its name, an answer is checked by asking for it.
    async fn vouch_for<T>(&self, answer: Result<T>) -> Result<Option<T>> {
        let answer = missing_as_none(answer)?;
        if !self.app_confirmed.load(Ordering::Relaxed) {
            self.greet().await?;
        }
        Ok(answer)
    }

    fn lacks<O: Read>(&self) -> ToolError {
        ToolError::new(
            Code::UpstreamUnexpected,
            format!("{} answered {} with 404 Not Found.", self.source, O::ROUTE.name),
            format!("Update {}: this version may lack that route.", self.service),
        )
    }
}

pub(super) fn missing_as_none<T>(answer: Result<T>) -> Result<Option<T>> {
    match answer {
        Err(error) if error.code == Code::NotFound => Ok(None),
        answer => answer.map(Some),
    }
}
