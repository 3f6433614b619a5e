//! User shares.

use super::UNRAID;
use super::fields::{ByName, kilobytes};
use crate::tools::kit::graphql::Partial;
use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![Tool::read(UNRAID, "shares", shares).also("folders appdata smb full").describe(
        "The user shares, each with the free and used space of the disks that it may use. Wakes no disk. For one disk or pool use unraid.array.",
    )]
}

const SHARES: &str = "query Shares { shares { name comment free used include exclude } }";

#[derive(Deserialize, Serialize, JsonSchema)]
pub struct Share {
    pub name: String,
    comment: Option<String>,
    #[serde(default, alias = "free", deserialize_with = "kilobytes")]
    pub free_space: Option<u64>,
    /// By anything on those disks, not by this share alone.
    #[serde(default, alias = "used", deserialize_with = "kilobytes")]
    pub used_space: Option<u64>,
    #[serde(alias = "include")]
    included_disks: Option<Vec<String>>,
    #[serde(alias = "exclude")]
    excluded_disks: Option<Vec<String>>,
}

pub async fn read(instance: &Instance) -> Result<Partial<Rows<Share>>> {
    instance.select_rows(SHARES, "/shares").await
}

async fn shares(instance: Arc<Instance>, filter: ByName) -> Result<Partial<List<Share>>> {
    let tidy = |share: Share| Share {
        comment: present(share.comment),
        included_disks: share.included_disks.and_then(unless_empty),
        excluded_disks: share.excluded_disks.and_then(unless_empty),
        ..share
    };
    Ok(read(&instance)
        .await?
        .map(|all| filter.list(all.convert(|it| Some(tidy(it))), |it| &it.name)))
}
