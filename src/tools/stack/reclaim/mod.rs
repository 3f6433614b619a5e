//! `stack.reclaim_space`

mod holdings;
mod household;
mod row;
mod seeding;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use self::holdings::Stock;
use self::row::{Candidate, Row};
use super::answers::{self, Sourced, Unavailable};
use crate::media::reclaim::{Hold, Rules, judge};
use crate::tools::kit::prelude::*;

const APPS: [Service; 2] = [Service::Sonarr, Service::Radarr];
const RECENT_DAYS: u16 = 30;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::across("reclaim_space", reclaim)
            .also("free up disk full what can I delete safely clean cleanup unwatched never watched nobody stale make room storage prune")
            .describe(
                "What can be deleted to free space, largest first, leaving out what anyone is watching, \
                 likes or lately asked for. To delete use stack.remove_everywhere.",
            ),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Arguments {
    /// Stop once this much is found
    #[schemars(range(min = 1))]
    gigabytes: Option<u32>,
    /// Only this Sonarr or Radarr
    source: Option<String>,
    /// True: only what was played. False: only what never was
    played: Option<bool>,
    /// Added or requested this lately stays (default 30)
    recent_days: Option<u16>,
    /// Begun and untouched this long is no longer in progress (default never)
    #[schemars(range(min = 30))]
    abandoned_after_days: Option<u16>,
    /// Tags that protect, besides keep and favourite
    keep_tags: Option<Vec<String>>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Reclaimable {
    /// Of all the candidates, on every page.
    size: u64,
    /// Whether that reaches `gigabytes`.
    enough: Option<bool>,
    #[serde(flatten)]
    list: List<Sourced<Row>>,
    /// How many titles stay whole, by reason.
    left_out: Option<Vec<LeftOut>>,
    notes: Option<Vec<String>>,
    unavailable: Unavailable,
    /// Plans the removal of this page, for the user to confirm.
    next: Option<Vec<Next>>,
}

#[derive(Serialize, JsonSchema)]
struct LeftOut {
    reason: Hold,
    titles: usize,
}

async fn reclaim(stack: Arc<Stack>, arguments: Arguments) -> Result<Reclaimable> {
    let Arguments { gigabytes, source, played, page, .. } = &arguments;
    let days_ago = |days: u16| Timestamp::now() - SignedDuration::from_hours(24 * i64::from(days));
    let rules = Rules {
        recent_since: days_ago(arguments.recent_days.unwrap_or(RECENT_DAYS)),
        abandoned_before: arguments.abandoned_after_days.map(days_ago),
    };
    let keep_tags: Vec<_> =
        arguments.keep_tags.iter().flatten().map(|tag| tag.to_lowercase()).collect();
    let read = |instance| holdings::read(instance, keep_tags.clone(), rules.recent_since);
    let (stocks, household) = tokio::try_join!(
        stack.ask_some(&APPS, source.as_deref(), read),
        household::read(&stack, rules.recent_since)
    )?;
    let (stocks, unavailable) = answers::split(stocks)?;
    refuse_unknown_tags(&keep_tags, stocks.iter().map(|(_, stock)| stock))?;

    let (mut candidates, mut left_out) = (Vec::new(), BTreeMap::<_, usize>::new());
    let is_heard = household.failures.is_empty();
    for (instance, stock) in &stocks {
        for holding in &stock.holdings {
            let verdict = match is_heard {
                true => judge(holding, &household.audiences, &household.wants(holding), rules),
                false => Err(Hold::WatchStateUnknown),
            };
            match verdict {
                Ok(offer) if *played == Some(offer.viewers.is_empty()) => {}
                Ok(offer) => candidates.push(Candidate { instance, holding, offer }),
                Err(hold) => *left_out.entry(hold).or_default() += 1,
            }
        }
    }
    candidates.sort_by_key(|it| (Reverse(it.offer.bytes), &it.instance.source, it.holding.id));
    let wanted = gigabytes.map(|gigabytes| u64::from(gigabytes) * 1_000_000_000);
    let mut size = 0_u64;
    candidates.retain(|candidate| {
        let is_needed = wanted.is_none_or(|wanted| size < wanted);
        size = size.saturating_add(if is_needed { candidate.offer.bytes } else { 0 });
        is_needed
    });

    let skipped = stocks.iter().map(|(_, stock)| stock.skipped).sum();
    let list = page.of(Rows { rows: candidates, skipped }).or_else(match is_heard {
        true => "Nothing can be offered. left_out says why.",
        false => "Nothing is offered, since what people watch or asked for could not be read. stack.health says why.",
    });
    let has_candidate =
        |instance: &Instance| list.items.iter().any(|it| it.instance.identity == instance.identity);
    let binned =
        stocks.iter().filter(|(instance, stock)| stock.has_recycle_bin && has_candidate(instance));
    let binned = binned.map(|(it, _)| {
        format!(
            "{} has a recycle bin, so its space comes free only when that is emptied.",
            it.source
        )
    });
    let notes = household.blind_spots.into_iter().chain(binned).collect();
    Ok(Reclaimable {
        size,
        enough: wanted.map(|wanted| size >= wanted),
        next: unless_empty(row::removals(&stack, &list.items)),
        list: row::rows(&stack, list).await,
        left_out: unless_empty(
            left_out.into_iter().map(|(reason, titles)| LeftOut { reason, titles }).collect(),
        ),
        notes: unless_empty(notes),
        unavailable: unless_empty(
            unavailable.into_iter().flatten().chain(household.failures).collect(),
        ),
    })
}

/// A misspelt tag would protect nothing.
fn refuse_unknown_tags<'a>(tags: &[String], stocks: impl Iterator<Item = &'a Stock>) -> Result<()> {
    let mut known: Vec<_> = stocks.flat_map(|stock| &stock.labels).map(String::as_str).collect();
    known.sort_unstable();
    known.dedup();
    let Some(unknown) = tags.iter().find(|tag| !known.contains(&tag.as_str())) else {
        return Ok(());
    };
    let problem = format!("names {}, which does not exist.", text::quoted(unknown));
    Err(ToolError::invalid("keep_tags", problem, "Choose from the candidates.").choose_from(known))
}
