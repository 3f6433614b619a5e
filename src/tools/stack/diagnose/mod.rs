//! `stack.diagnose`: reads the facts that `media::diagnosis` reasons about.

mod activity;
mod copies;
mod failures;
mod find;
mod indexers;
mod next;
mod parts;
mod question;
mod requests;
mod row;
mod servers;

use futures_util::future::join_all;
use jiff::Timestamp;

use self::copies::Copy;
use self::failures::{Failures, its};
use self::question::{Arguments, Question};
use self::requests::Asked;
use self::row::Row;
use super::answers::{Sourced, Unavailable};
use crate::media::diagnosis::{
    self, Absence, Candidate, Facts, Kind, Pool, Reading, Requests, Server,
};
use crate::media::wish::WishStatus;
use crate::tools::kit::prelude::*;
use crate::tools::unraid::{self, Outage};

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::across("diagnose", diagnose)
            .open_world()
            .also("why can't watch play listen not there showing where is my missing episode arrived never downloaded explain")
            .describe(
                "Why can't I play this movie, series, episode or album? Gives each copy a verdict, \
                 evidence and next calls. For all stuck downloads use stack.triage.",
            ),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Diagnosis {
    #[serde(flatten)]
    list: List<Row>,
    /// False if a row is not, or if there may be a copy that has no row.
    certain: bool,
    /// What could not be read, and why.
    unavailable: Unavailable,
    /// What their host says of those that do not answer.
    containers: Option<Vec<Sourced<Outage>>>,
    /// What would bring those back.
    next: Option<Vec<Next>>,
}

fn manager(kind: Kind) -> Service {
    match kind {
        Kind::Movie => Service::Radarr,
        Kind::Series => Service::Sonarr,
        Kind::Artist | Kind::Album => Service::Lidarr,
    }
}

async fn diagnose(stack: Arc<Stack>, arguments: Arguments) -> Result<Diagnosis> {
    let question = Arc::new(Question::new(arguments)?);
    let mut case = Case { stack: &stack, question: &question, failures: Failures::default() };
    let found = find::work(&stack, &question, &mut case.failures).await?;
    let (mut rows, is_whole) = match &found.work {
        Some(work) => case.of_work(work, &found).await?,
        None if found.blind.is_some() => (vec![Row::blind(&found.unread)], false),
        None => {
            let requests = &Requests::default();
            let absence = Absence { unread: &found.unread, focus: None, servers: &[], requests };
            let next = next::look_up(&stack, &question, None);
            (vec![Row::unmanaged(&stack, None, &absence, next)], true)
        }
    };
    let failures = case.failures.0.iter().map(|it| (it.source.as_str(), &it.row));
    let mut outages = Vec::from_iter(unraid::outages(&stack, failures).await);
    outages.sort_by(|a, b| a.0.cmp(&b.0));
    if let (Some(error), true) = (found.blind, outages.is_empty()) {
        return Err(error);
    }
    for (source, outage) in &outages {
        rows.iter_mut().for_each(|row| row.explain(source, outage));
    }
    let failures = case.failures.0.into_iter();
    let failures = failures.map(|Sourced { source, row }| Sourced { source, row: row.into() });
    Ok(Diagnosis {
        certain: is_whole && rows.iter().all(|row| row.certain),
        list: List::unpaged(rows),
        unavailable: unless_empty(failures.collect()),
        next: unless_empty(outages.iter().filter_map(|(_, outage)| outage.fix.clone()).collect()),
        containers: unless_empty(
            outages.into_iter().map(|(source, row)| Sourced { source, row }).collect(),
        ),
    })
}

struct Case<'a> {
    stack: &'a Stack,
    question: &'a Arc<Question>,
    failures: Failures,
}

impl Case<'_> {
    /// The rows, and whether every library that could have a copy was read.
    async fn of_work(&mut self, work: &Candidate, found: &find::Found) -> Result<(Vec<Row>, bool)> {
        let copies::Copies { mut copies, failed } =
            copies::read(self.stack, self.question, work).await?;
        let mut unknown = Vec::new();
        let mut unread = Vec::new();
        for (instance, error) in failed {
            self.failures.add(instance, error);
            unread.push(its(instance, "library"));
            if found.listed_by.contains(&instance.source) {
                unknown.push(Row::unknown(instance, work));
            }
        }
        for (_, copy) in &mut copies {
            self.failures.0.append(&mut copy.failures.0);
        }

        let is_lacking = copies.iter().any(|(_, copy)| copy.is_lacking());
        let (servers, pools, asked) = tokio::join!(
            servers::ask(self.stack, work, &copies),
            indexers::ask_pools(self.stack, is_lacking),
            requests::ask(self.stack, work, &copies),
        );
        let servers = servers::settle(servers, &mut self.failures);
        let pools = indexers::settle(pools, &mut self.failures);
        let asked = requests::settle(asked, &mut self.failures);

        let mut rows = if copies.is_empty() && unknown.is_empty() {
            let focus = self.question.focus();
            let (focus, requests) = (focus.as_ref(), &asked.requests);
            let absence = Absence { unread: &unread, focus, servers: &servers, requests };
            let next = next::look_up(self.stack, self.question, Some(work));
            vec![Row::unmanaged(self.stack, Some(work), &absence, next)]
        } else {
            self.of_copies(work, copies, &servers, &pools, &asked).await
        };
        rows.append(&mut unknown);
        rows.iter_mut().for_each(|row| row.qualify(work.rank, &found.unread));
        Ok((rows, unread.is_empty()))
    }

    async fn of_copies(
        &mut self,
        work: &Candidate,
        copies: Vec<(&Arc<Instance>, Copy)>,
        servers: &[Server],
        pools: &[Reading<Pool>],
        asked: &Asked,
    ) -> Vec<Row> {
        let (stack, question) = (self.stack, self.question);
        let qualities: &Vec<_> =
            &copies.iter().map(|(instance, copy)| asked.is_4k(instance, copy.id)).collect();
        let rows = copies.into_iter().zip(qualities).map(|((instance, copy), &is_4k)| async move {
            let mut failures = Failures::default();
            let Copy { id, title, parts, album, activity, .. } = copy;
            let Some(focus) = copy.focus else {
                return (Row::unlisted_album(instance, &title, question), failures);
            };
            let mut facts = Facts {
                now: Timestamp::now(),
                monitored: title.monitored,
                parts,
                focus,
                activity,
                pools: pools.to_vec(),
                servers: servers.to_vec(),
                is_4k,
                // Another quality has its own row if it has a copy, or a pending request.
                requests: asked.requests.only(|wish| {
                    let has_own_row =
                        qualities.contains(&wish.is_4k) || wish.status == WishStatus::Pending;
                    wish.is_4k == is_4k || !has_own_row
                }),
                search: None.into(),
            };
            if question.search_indexers
                && let Some(wanted) = diagnosis::worth_searching(&facts)
            {
                facts.search = indexers::search(instance, id, wanted, &mut failures).await;
            }
            let report = diagnosis::diagnose(&facts);
            let next = next::calls(stack, instance, id, &report.steps);
            (Row::new(instance, work.kind, &title, album, &facts.focus, report, next), failures)
        });
        let (mut rows, failures): (Vec<_>, Vec<_>) = join_all(rows).await.into_iter().unzip();
        self.failures.0.extend(failures.into_iter().flat_map(|failures| failures.0));
        let uncopied = asked.requests.only(|wish| !qualities.contains(&wish.is_4k));
        rows.extend(question.focus().and_then(|it| Row::awaiting(stack, work, &uncopied, &it)));
        rows
    }
}
