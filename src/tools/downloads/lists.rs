//! What can be read of a client.

use super::{Client, Limits, State, Transfer};
use crate::tools::kit::prelude::*;

pub fn tools<C: Client>() -> Vec<Tool> {
    let (service, key, noun) = (C::SERVICE, C::SERVICE.key(), C::NOUN);
    vec![
        Tool::read(service, "system_status", status::<C>)
            .describe(format!(
                "{service}'s version, and its speeds and speed limits right now; proves the \
                 credentials. For each {noun} use {key}.downloads."
            ))
            .also("how fast bandwidth throughput connection running"),
        Tool::read(service, "downloads", downloads::<C>)
            .describe(format!(
                "Each {noun} in {service}, with its progress, whoever added it. For what Sonarr \
                 or Radarr make of them use stack.queue_status_all."
            ))
            .also("download client list active stalled seeding ratio eta"),
        Tool::read(service, "history", history::<C>)
            .describe(format!(
                "Each {noun} that has finished or failed and that {service} still lists, the \
                 latest first. For those under way use {key}.downloads."
            ))
            .also("download client completed done errors"),
        Tool::read(service, "categories", categories::<C>)
            .describe(format!(
                "{service}'s categories, and how many downloads each has. To see those, pass \
                 one to {key}.downloads."
            ))
            .also("download client labels save path"),
    ]
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Status {
    pub version: Option<String>,
    /// SABnzbd's whole queue is on hold.
    pub paused: Option<bool>,
    /// connected, firewalled or disconnected.
    pub connection: Option<String>,
    /// Bytes per second.
    pub download_speed: u64,
    pub upload_speed: Option<u64>,
    pub speed_limits: Limits,
    /// Those are qBittorrent's alternative limits, not its usual ones.
    pub alternative_limits: Option<bool>,
    /// Where unfinished downloads are kept.
    pub free_space: Option<u64>,
}

async fn status<C: Client>(instance: Arc<Instance>, _: NoArguments) -> Result<Status> {
    C::status(&instance).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Filter {
    /// Words of the name
    query: Option<String>,
    pub category: Option<String>,
    #[serde(flatten)]
    pub page: Page,
}

impl Filter {
    /// In lower case. Release names have dots for spaces.
    pub fn words(&self) -> Vec<String> {
        let words = self.query.iter().flat_map(|query| query.split(|c: char| !c.is_alphanumeric()));
        words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    }

    pub fn narrow(&self, transfers: &mut Vec<Transfer>) {
        let words = self.words();
        transfers.retain(|transfer| {
            let (name, category) = (transfer.name.to_lowercase(), transfer.category.as_deref());
            let is_in = |wanted: &str| category.is_some_and(|own| own.eq_ignore_ascii_case(wanted));
            words.iter().all(|word| name.contains(word))
                && self.category.as_deref().is_none_or(is_in)
        });
    }
}

#[derive(Deserialize, JsonSchema)]
struct Current {
    status: Option<State>,
    #[serde(flatten)]
    filter: Filter,
}

#[derive(Serialize, JsonSchema)]
struct Downloads {
    /// Of all that match, not only this page.
    total_size: u64,
    total_size_left: u64,
    #[serde(flatten)]
    list: List<Transfer>,
}

async fn downloads<C: Client>(instance: Arc<Instance>, given: Current) -> Result<Downloads> {
    let mut all = C::transfers(&instance).await?;
    given.filter.narrow(&mut all.rows);
    all.rows.retain(|transfer| given.status.is_none_or(|wanted| transfer.status == wanted));
    let total = |of: fn(&Transfer) -> u64| all.rows.iter().map(of).fold(0, u64::saturating_add);
    let (total_size, total_size_left) = (total(|it| it.size), total(|it| it.size_left));
    let hint = format!("What has finished or failed is in {}.history.", C::SERVICE.key());
    Ok(Downloads { total_size, total_size_left, list: given.filter.page.of(all).or_else(hint) })
}

#[derive(Deserialize, JsonSchema)]
struct Past {
    #[serde(default)]
    failed_only: bool,
    #[serde(flatten)]
    filter: Filter,
}

async fn history<C: Client>(instance: Arc<Instance>, given: Past) -> Result<List<Transfer>> {
    let history = C::history(&instance, &given.filter, given.failed_only).await?;
    Ok(history.or_else("The apps can remove a download once they have imported it."))
}

#[derive(Serialize, JsonSchema)]
pub struct Category {
    pub name: String,
    pub save_path: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct InUse {
    #[serde(flatten)]
    category: Category,
    downloads: usize,
}

async fn categories<C: Client>(instance: Arc<Instance>, page: Page) -> Result<List<InUse>> {
    let mut categories = C::categories(&instance).await?;
    categories.rows.sort_by(|a, b| a.name.cmp(&b.name));
    let transfers = C::transfers(&instance).await?.rows;
    Ok(page.of(categories.convert(|category| {
        let own = transfers.iter().filter(|it| it.category.as_ref() == Some(&category.name));
        Some(InUse { downloads: own.count(), category })
    })))
}
