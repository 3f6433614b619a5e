//! What qBittorrent and SABnzbd do alike, written once over [`Client`].

mod delete;
mod ids;
mod lists;
mod pause;
mod retry;
mod selection;
mod speed;
mod transfer;
mod wording;

use serde::de::DeserializeOwned;

pub use self::ids::Ids;
pub use self::lists::{Category, Filter, Status};
pub use self::speed::{KIB, Limits};
pub use self::transfer::{State, Transfer, moment};
pub use self::wording::{without_addresses, without_links};
use super::kit::prelude::*;
use super::qbittorrent::Qbittorrent;
use super::sabnzbd::Sabnzbd;

/// What an async method of [`Client`] returns.
pub trait Pending<T>: Future<Output = Result<T>> + Send {}
impl<T, F: Future<Output = Result<T>> + Send> Pending<T> for F {}

pub trait Client: 'static {
    const SERVICE: Service;
    /// Such as `torrent`.
    const NOUN: &'static str;
    /// Which downloads `retry` takes, and a sentence on what it does to them.
    const RETRIES: (&'static [State], &'static str);

    /// The arguments of `speed_limit`.
    type Throttle: Into<Limits> + DeserializeOwned + Serialize + JsonSchema + Send;

    fn status(instance: &Instance) -> impl Pending<Status>;

    /// All that it is working on or seeding, in the order in which to show it.
    fn transfers(instance: &Instance) -> impl Pending<Rows<Transfer>>;

    /// Those of `ids` that it has, also in its history.
    fn find(instance: &Instance, ids: &Ids) -> impl Pending<Vec<Transfer>>;

    /// What has finished or failed, the latest first.
    fn history(
        instance: &Instance,
        filter: &Filter,
        failed_only: bool,
    ) -> impl Pending<List<Transfer>>;

    fn categories(instance: &Instance) -> impl Pending<Rows<Category>>;

    fn set_paused(
        instance: &Instance,
        writer: &Writer,
        ids: &Ids,
        paused: bool,
    ) -> impl Pending<()>;

    /// For a client whose [`Status`] says whether it is paused as a whole.
    fn set_all_paused(_: &Writer, _paused: bool) -> impl Pending<()> {
        async { Err(ToolError::internal(format!("{} cannot pause as a whole.", Self::SERVICE))) }
    }

    /// Sets those that are given.
    fn set_limits(writer: &Writer, limits: Limits) -> impl Pending<()>;

    /// Returns the ids that the downloads have afterwards.
    fn retry(instance: &Instance, writer: &Writer, which: &[Transfer]) -> impl Pending<Ids>;

    fn remove(writer: &Writer, which: &[Transfer], with_files: bool) -> impl Pending<()>;
}

pub fn tools<C: Client>() -> Vec<Tool> {
    let tools = gather([
        lists::tools::<C>(),
        pause::tools::<C>(),
        speed::tools::<C>(),
        retry::tools::<C>(),
        delete::tools::<C>(),
    ]);
    under(Topic::Downloads, tools)
}

/// Everything that qBittorrent holds, or SABnzbd's queue, in one request.
pub async fn transfers(instance: &Instance) -> Result<Rows<Transfer>> {
    match instance.service {
        Service::Qbittorrent => Qbittorrent::transfers(instance).await,
        Service::Sabnzbd => Sabnzbd::transfers(instance).await,
        other => Err(no_client(other)),
    }
}

/// Finds out which of a few torrents are private, where the list did not say. That takes a request
/// for each, and one that fails leaves its torrent unknown.
pub async fn settle(instance: &Instance, transfers: &mut [Transfer]) {
    if instance.service == Service::Qbittorrent {
        Qbittorrent::settle(instance, transfers).await;
    }
}

/// Removes downloads with their data, and fails unless they are then gone. One that has gone
/// already is no error. SABnzbd leaves the files of a job that has finished.
pub async fn erase(instance: &Instance, writer: &Writer, ids: &[String]) -> Result<()> {
    let ids = Ids::new(ids)?;
    match instance.service {
        Service::Qbittorrent => delete::erase::<Qbittorrent>(instance, writer, &ids).await,
        Service::Sabnzbd => delete::erase::<Sabnzbd>(instance, writer, &ids).await,
        other => Err(no_client(other)),
    }
}

fn no_client(service: Service) -> ToolError {
    ToolError::internal(format!("{service} is no download client."))
}
