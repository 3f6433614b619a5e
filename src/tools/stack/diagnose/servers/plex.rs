//! Asking Plex what it has.

use std::collections::BTreeSet;

use arrstack::plex::{ListChildren, ListLeaves};

use super::{Holdings, MOST_UNINDEXED, album_place, episode_place, holding, shelf};
use crate::media::diagnosis::{Place, Server, is_namesake, is_same};
use crate::media::{Index, ServerItem, Work};
use crate::tools::kit::prelude::*;
use crate::tools::media_server::Kind;
use crate::tools::plex::item::{place, server_item};
use crate::tools::plex::{libraries, search};

pub struct Plex<'a>(pub &'a Instance);

impl Holdings for Plex<'_> {
    async fn by_ids(&self, ids: &[String]) -> Result<Rows<ServerItem>> {
        libraries::by_keys(self.0, ids, |item| server_item(&item)).await
    }

    async fn unindexed(&self, kind: Kind, name: &str) -> Result<Rows<ServerItem>> {
        let (libraries, kinds) = (libraries::chosen(self.0, None).await?, [kind]);
        let (mut found, newest) = tokio::try_join!(
            search::titled(self.0, &libraries, &kinds, name),
            search::newest(self.0, &libraries, &kinds, MOST_UNINDEXED),
        )?;
        found.append(newest.rows);
        Ok(found.convert(|item| server_item(&item)))
    }

    async fn episodes(&self, key: &str) -> Result<Rows<Place>> {
        let place = |item| Some(episode_place(place(&item)));
        Ok(libraries::get(self.0, ListLeaves { key }, place).await?.rows)
    }
}

impl Plex<'_> {
    /// By their artist and their titles, since Plex and Lidarr have no album's id in common.
    pub async fn albums(&self, artist: &Work, albums: &[Work]) -> Result<Server> {
        let is_theirs = |item: &&ServerItem| {
            Kind::MusicArtist.is_of(item)
                && (is_same(&item.work, artist) || is_namesake(&item.work, artist))
        };
        let recent = self.unindexed(Kind::MusicArtist, &artist.name).await?;
        let shelf = shelf(self.0).await?;
        let known = shelf.index.iter().chain(&recent.rows).filter(is_theirs);
        let keys: BTreeSet<_> = known.map(|item| item.id.clone()).collect();
        let mut skipped = if keys.is_empty() { shelf.skipped + recent.skipped } else { 0 };
        drop(shelf);

        let mut held = Index::default();
        for key in &keys {
            let Some(reply) = self.0.find(ListChildren { key }).await? else { continue };
            let found = libraries::unpack(self.0, reply, |album| server_item(&album))?.rows;
            skipped += found.skipped;
            found.rows.into_iter().for_each(|album| held.insert(album, None));
        }
        let is_held =
            |album: &&Work| held.search(&album.name, None).iter().any(|it| it.rank.is_exact());
        Ok(holding(self.0, albums.iter().filter(is_held).map(album_place).collect(), skipped))
    }
}
