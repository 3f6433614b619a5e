//! Every instance at once, for the `stack.*` tools.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use url::Url;

use super::Instance;
use crate::caller::{Caller, Scope};
use crate::config::{Approvals, Limits, Policy};
use crate::error::{Code, Result, ToolError};
use crate::redact::Redactor;
use crate::service::Service;
use crate::state::{AuditEntry, AuditQuery, Proposal, ProposalQuery, State, WithheldWrite};
use crate::transport::webhook::{self, Notice};

/// As one caller sees it.
#[derive(Clone)]
pub struct Stack {
    pub caller: Caller,
    /// Those that the caller may use.
    pub instances: Vec<Arc<Instance>>,
    pub policy: Arc<Policy>,
    pub approvals: Arc<Approvals>,
    pub limits: Limits,
    pub issue_tracker_url: Option<Url>,
    pub redactor: Arc<Redactor>,
    /// How long one instance may hold up the answers of the others.
    pub patience: Duration,
    pub state: Arc<State>,
    pub started: Instant,
    pub calls: Arc<AtomicU64>,
    pub failed_calls: Arc<AtomicU64>,
}

impl Stack {
    /// Asks every instance of `services` at the same time.
    pub async fn ask<T, F>(
        &self,
        services: &[Service],
        question: impl Fn(Arc<Instance>) -> F,
    ) -> Vec<(&Arc<Instance>, Result<T>)>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let is_asked = |instance: &Instance| services.contains(&instance.service);
        self.ask_where(is_asked, question).await
    }

    /// Like `ask`, but only the instance that a `source` argument names, if it is given.
    pub async fn ask_some<T, F>(
        &self,
        services: &[Service],
        source: Option<&str>,
        question: impl Fn(Arc<Instance>) -> F,
    ) -> Result<Vec<(&Arc<Instance>, Result<T>)>>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let Some(source) = source else { return Ok(self.ask(services, question).await) };
        let only = self.by_source(services, source)?;
        Ok(self.ask_where(|instance| instance.identity == only.identity, question).await)
    }

    async fn ask_where<T, F>(
        &self,
        is_asked: impl Fn(&Instance) -> bool,
        question: impl Fn(Arc<Instance>) -> F,
    ) -> Vec<(&Arc<Instance>, Result<T>)>
    where
        T: Send + 'static,
        F: Future<Output = Result<T>> + Send + 'static,
    {
        let instances = self.instances.iter().filter(|instance| is_asked(instance));
        join_all(instances.map(|instance| {
            // A task of its own, so that a slow library still loads for the next call.
            let answer = tokio::spawn(question(Arc::clone(instance)));
            async move {
                let answer = match tokio::time::timeout(self.patience, answer).await {
                    Ok(answer) => answer.unwrap_or_else(|panic| Err(ToolError::internal(panic))),
                    Err(_) => Err(self.too_slow(instance)),
                };
                (instance, answer)
            }
        }))
        .await
    }

    /// The instance that a `source` argument names, among those of `services`.
    pub fn by_source(&self, services: &[Service], source: &str) -> Result<&Arc<Instance>> {
        self.named_by("source", services, source)
    }

    /// Like `by_source`, but `source` can be left out where there is no choice.
    pub fn named_or_only(
        &self,
        services: &[Service],
        source: Option<&str>,
    ) -> Result<&Arc<Instance>> {
        let all: Vec<_> =
            self.instances.iter().filter(|it| services.contains(&it.service)).collect();
        match (source, all.as_slice()) {
            (Some(source), _) => self.by_source(services, source),
            (None, [only]) => Ok(only),
            (None, []) => Err(ToolError::new(
                Code::NotConfigured,
                "You have no instance of the service that this needs.",
                "stack.health lists the instances that you have.",
            )),
            (None, several) => {
                Err(ToolError::invalid("source", "is required.", "Choose one of the candidates.")
                    .choose_from(several.iter().map(|it| it.source.as_str())))
            }
        }
    }

    pub fn named_by(
        &self,
        argument: &str,
        services: &[Service],
        source: &str,
    ) -> Result<&Arc<Instance>> {
        let all = || self.instances.iter().filter(|instance| services.contains(&instance.service));
        all().find(|instance| instance.source.eq_ignore_ascii_case(source)).ok_or_else(|| {
            ToolError::invalid(
                argument,
                "names no instance that this tool covers.",
                "Choose one of the candidates.",
            )
            .choose_from(all().map(|instance| instance.source.as_str()))
        })
    }

    /// What dry runs withheld from these instances, newest first.
    pub async fn withheld(&self) -> Result<Vec<(jiff::Timestamp, WithheldWrite)>> {
        let mut withheld = self.state.withheld().await?;
        withheld.retain(|(_, write)| {
            self.instances.iter().any(|instance| instance.identity == write.instance)
                && self.caller.confined_to().is_none_or(|caller| caller == write.caller)
        });
        Ok(withheld)
    }

    /// The writes attempted on these instances, newest first, and how many there are in all.
    pub async fn audit(
        &self,
        change_id: Option<String>,
        tool: Option<String>,
        offset: usize,
        limit: usize,
    ) -> Result<(Vec<AuditEntry>, usize)> {
        let (instances, caller) = (self.identities(), self.caller.confined_to());
        let hidden = Service::ALL
            .into_iter()
            .filter(|it| !self.caller.covers(*it))
            .map(Service::key)
            .collect();
        self.state
            .audit(AuditQuery { instances, hidden, caller, change_id, tool, offset, limit })
            .await
    }

    /// The proposals that act on these instances alone, newest first, and how many there are in all.
    pub async fn proposals(&self, query: ProposalQuery) -> Result<(Vec<Proposal>, usize)> {
        // A thread is shared work, so whoever may work on it sees what was tried.
        let is_shared = query.issue_id.is_some() && self.caller.scope >= Scope::Propose;
        let caller = self.caller.confined_to().filter(|_| !is_shared);
        self.state.proposals(self.identities(), caller, query).await
    }

    pub async fn proposal(&self, id: &str) -> Result<Proposal> {
        let query = ProposalQuery { id: Some(id.trim().to_owned()), ..ProposalQuery::default() };
        self.proposals(query).await?.0.pop().ok_or_else(|| {
            let message =
                "There is no proposal with that id, of this caller and for these servers.";
            let hint = match self.caller.is_owner {
                true => {
                    "`arrstack proposals list` lists them. It needs the server's own configuration."
                }
                false => "stack.proposals lists them.",
            };
            ToolError::new(Code::NotFound, message, hint)
        })
    }

    /// How many proposals wait for servers that the owner's own configuration lacks.
    pub async fn waiting_elsewhere(&self) -> Result<usize> {
        if !self.caller.is_owner {
            return Ok(0);
        }
        let query = ProposalQuery { only_pending: true, limit: 0, ..ProposalQuery::default() };
        let (all, here) = (self.state.waiting().await?, self.proposals(query).await?.1);
        Ok(all.saturating_sub(here))
    }

    /// Whether the webhook took it. `None` if there is no webhook.
    pub async fn tell_owner(&self, notice: Notice) -> Option<bool> {
        let sent = webhook::send(&self.approvals, notice, &self.redactor).await?;
        Some(sent.inspect_err(|cause| tracing::warn!("the webhook failed: {cause}")).is_ok())
    }

    pub fn identities(&self) -> Vec<String> {
        self.instances.iter().map(|instance| instance.identity.clone()).collect()
    }

    fn too_slow(&self, instance: &Instance) -> ToolError {
        let message = format!(
            "{} timed out: no answer in {} s.",
            instance.source,
            self.patience.as_secs_f32()
        );
        ToolError::new(Code::UpstreamUnavailable, message, "Call again in a moment.").retryable()
    }
}
