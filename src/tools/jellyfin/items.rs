//! `/Items`, as one user or as none.

use arrstack::Read;
use arrstack::jellyfin::ListItems;
use arrstack::jellyfin::types::{BaseItemDto, BaseItemDtoQueryResult, ItemFields, LocationType};

use super::names;
use crate::tools::kit::prelude::*;
use crate::transport::paging::Slice;

/// What an `Item` needs beyond the members that are always sent.
pub const FIELDS: [ItemFields; 3] =
    [ItemFields::ProviderIds, ItemFields::OriginalTitle, ItemFields::DateCreated];

pub struct Items<'a> {
    pub instance: &'a Instance,
    pub user: Option<&'a str>,
}

impl Items<'_> {
    pub async fn get<T>(
        &self,
        list: ListItems<'_>,
        convert: fn(BaseItemDto) -> Option<T>,
    ) -> Result<Slice<T>> {
        let fields = FIELDS.iter().chain(list.fields.into_iter().flatten()).cloned().collect();
        let list = ListItems {
            user_id: self.user,
            // Without it, every filter is ignored.
            recursive: Some(true),
            // Placeholders for episodes that are missing or unaired.
            exclude_location_types: Some(&vec![LocationType::Virtual]),
            collapse_box_set_items: Some(false),
            fields: Some(&fields),
            enable_images: Some(false),
            ..list
        };
        self.query(list, convert).await
    }

    /// Any route that answers with a page of items.
    pub async fn query<T>(
        &self,
        list: impl Read<Reply = BaseItemDtoQueryResult>,
        convert: fn(BaseItemDto) -> Option<T>,
    ) -> Result<Slice<T>> {
        let found = match self.user {
            None => self.instance.get(list).await?,
            Some(_) => self.instance.find(list).await?.ok_or_else(|| {
                let hint = "jellyfin.users_list gives the ids, for `user_id` or the setting default_user_id.";
                ToolError::new(Code::NotFound, "Jellyfin has no user with that id.", hint).about("user_id")
            })?,
        };
        let rows = self.instance.readable(found.items.convert(convert))?;
        self.instance.slice(rows, found.total_record_count)
    }

    /// Those of the items that Jellyfin still has.
    pub async fn by_ids<T>(
        &self,
        ids: Vec<String>,
        convert: fn(BaseItemDto) -> Option<T>,
    ) -> Result<Rows<T>> {
        Ok(self.get(ListItems { ids: Some(&ids), ..ListItems::default() }, convert).await?.rows)
    }

    /// The item that `item_id` names. Not `/Items/{id}`, which needs a user.
    pub async fn one(&self, given: &str, fields: &[ItemFields]) -> Result<(String, BaseItemDto)> {
        let hint = "jellyfin.library_search gives the item_id.";
        let id = names::guid(given)
            .ok_or_else(|| ToolError::invalid("item_id", "is not a Jellyfin id.", hint))?;
        let (ids, fields) = (vec![id.clone()], fields.to_vec());
        let list = ListItems { ids: Some(&ids), fields: Some(&fields), ..ListItems::default() };
        let mut found = self.get(list, Some).await?.rows.rows.into_iter();
        let item = found.find(|item| item.id.as_ref() == Some(&id)).ok_or_else(|| {
            ToolError::new(Code::NotFound, "Jellyfin has no item with that id.", hint)
                .about("item_id")
        })?;
        Ok((id, item))
    }
}

/// A page as `startIndex` and `limit`.
pub fn window(page: Page) -> (Option<i64>, Option<i64>) {
    (Some(page.offset().min(i32::MAX as usize) as i64), Some(page.limit() as i64))
}
