//! Reading lists that a service hands out in numbered pages.

use std::collections::HashSet;
use std::hash::Hash;

use arrstack::Rows;

use crate::error::Result;

/// Which page to fetch.
#[derive(Clone, Copy)]
pub struct Numbered {
    /// From 1.
    pub number: i64,
    pub size: i64,
}

impl Numbered {
    pub fn first_row(self) -> i64 {
        (self.number - 1).saturating_mul(self.size)
    }
}

/// Some rows of a list, and the length of the whole.
pub struct Slice<T> {
    pub rows: Rows<T>,
    pub total: usize,
}

/// Every row, each once. Those that the service counts and never serves count as skipped.
pub async fn all<T, K, F>(
    size: i64,
    key: impl Fn(&T) -> K,
    fetch: impl Fn(Numbered) -> F,
) -> Result<Rows<T>>
where
    K: Eq + Hash,
    F: Future<Output = Result<Slice<T>>>,
{
    let (mut all, mut seen) = (Rows::default(), HashSet::new());
    for number in 1.. {
        let Slice { rows: mut page, total } = fetch(Numbered { number, size }).await?;
        // Past the end of a queue that has shrunk, the apps serve an earlier page again.
        page.rows.retain(|row| seen.insert(key(row)));
        let nothing_new = page.rows.is_empty();
        all.append(page);
        if nothing_new || all.received() >= total {
            all.skipped += total.saturating_sub(all.received());
            break;
        }
    }
    Ok(all)
}

/// The `limit` rows from `offset` on, which lie on two pages at most.
pub async fn window<T, F>(
    offset: usize,
    limit: usize,
    fetch: impl Fn(Numbered) -> F,
) -> Result<Slice<T>>
where
    F: Future<Output = Result<Slice<T>>>,
{
    let size = limit.max(1);
    let (index, lead) = (offset / size, offset % size);
    let page = |index: usize| Numbered { number: index as i64 + 1, size: size as i64 };

    let Slice { mut rows, total } = fetch(page(index)).await?;
    if offset >= total || limit == 0 {
        return Ok(Slice { rows: Rows::default(), total });
    }
    // Where an unreadable row stood is not known, so a neighbour is repeated rather than lost.
    let doubt = rows.skipped.min(lead);
    if lead > 0 && (index + 1) * size < total {
        rows.append(fetch(page(index + 1)).await?.rows);
    }
    rows.rows = rows.rows.into_iter().skip(lead - doubt).take(limit + doubt).collect();
    Ok(Slice { rows, total })
}
