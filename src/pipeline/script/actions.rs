//! What each of a script's calls means, and its answer with no secret in it.

use http::Method;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::held::Ledger;
use super::reference::Question;
use super::snippets::Chore;
use crate::error::{Code, Result, ToolError};
use crate::pipeline::confirm::CONFIRM_TOKEN;
use crate::pipeline::order::{self, Order};
use crate::pipeline::seat::INSTANCE;
use crate::pipeline::{Call, Consent, Pipeline, RUN_SCRIPT, envelope, writes};
use crate::service::Service;
use crate::tools::kit::{Body, from_json, without_ceiling};
use crate::tools::raw;
use crate::{suggest, text};

pub enum Action {
    Read(Order),
    Reference(Question),
    InTurn(Change),
}

/// A snippet takes its turn too, so that one that is saved can be run without awaiting that.
pub enum Change {
    Write(Order),
    Snippet(Chore),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Addressed {
    service: String,
    instance: Option<String>,
    path: Option<String>,
    body: Option<Value>,
}

impl Pipeline {
    pub(super) async fn interpret(
        &self,
        action: &str,
        parameters: Map<String, Value>,
    ) -> Result<Action> {
        let tagged = || json!({ action: parameters });
        let order = match action {
            "api_get" => self.raw(Method::GET, parameters)?,
            "api_post" => self.raw(Method::POST, parameters)?,
            "api_put" => self.raw(Method::PUT, parameters)?,
            "api_delete" => self.raw(Method::DELETE, parameters)?,
            "service_status" => {
                let (service, arguments) = self.addressed(&from_json(parameters.into())?)?;
                let verb =
                    if service == Service::Jellyfin { "system_info" } else { "system_status" };
                Order::curated(format!("{}.{verb}", service.key()), arguments)
            }
            "help" | "search" | "describe" => return from_json(tagged()).map(Action::Reference),
            "snippet_list" | "snippet_get" | "snippet_save" | "snippet_delete" => {
                return from_json(tagged()).map(Change::Snippet).map(Action::InTurn);
            }
            _ => self.curated(action, parameters).await?,
        };
        Ok(if writes(&self.entry(&order)?.tool) {
            Action::InTurn(Change::Write(order))
        } else {
            Action::Read(order)
        })
    }

    async fn curated(&self, name: &str, arguments: Map<String, Value>) -> Result<Order> {
        let call = Call::new(name, arguments, Consent::ByToken);
        let (tool, Call { arguments, .. }) = self.resolve(call).await?;
        if matches!(tool.body, Body::Script) {
            return Err(ToolError::invalid(
                "action",
                "cannot start another run.",
                "Use callTool(\"codemode\", {code}).",
            ));
        }
        if arguments.contains_key(CONFIRM_TOKEN) {
            return Err(order::cannot_confirm());
        }
        Ok(Order::curated(tool.name.clone(), arguments))
    }

    fn raw(&self, method: Method, parameters: Map<String, Value>) -> Result<Order> {
        let request: Addressed = from_json(parameters.into())?;
        let (service, instance) = self.addressed(&request)?;
        let path = request.path.ok_or_else(|| {
            ToolError::invalid("path", "is required.", "codemode.search finds routes.")
        })?;
        let mut routed = raw::route(service, method, &path, request.body.as_ref())?;
        routed.arguments.extend(instance);
        Ok(Order::raw(routed))
    }

    /// The service, and the argument that names its instance.
    fn addressed(
        &self,
        Addressed { service, instance, .. }: &Addressed,
    ) -> Result<(Service, Map<String, Value>)> {
        let (key, named) = service
            .split_once('/')
            .map_or((service.as_str(), None), |(key, name)| (key, Some(name.to_owned())));
        let known = || self.services().map(Service::key);
        let service = Service::from_key(if key == "overseerr" { "seerr" } else { key })
            .ok_or_else(|| {
                let guess =
                    suggest::nearest(key, known()).map(|key| format!("Did you mean {key}?"));
                let message = format!("There is no service {}.", text::quoted(key));
                ToolError::new(
                    Code::NotFound,
                    message,
                    guess.unwrap_or("Choose from the candidates.".into()),
                )
                .choose_from(known())
            })?;
        self.reaches(service)?;
        let instance = instance.clone().or(named).map(|name| (INSTANCE.to_owned(), name.into()));
        Ok((service, instance.into_iter().collect()))
    }

    pub(super) async fn read(&self, order: &Order) -> Result<Value> {
        let result = without_ceiling(self.at_once(order)).await;
        result.map(|it| self.shown(order, it)).map_err(|error| self.scrubbed(error))
    }

    pub(super) async fn change(&self, change: Change, ledger: &mut Ledger) -> Result<Value> {
        let answer = match change {
            Change::Snippet(chore) => self.tend_snippets(chore).await,
            Change::Write(order) => {
                self.write(&order, ledger).await.map(|it| self.shown(&order, it))
            }
        };
        answer.map_err(|error| self.scrubbed(error))
    }

    async fn write(&self, order: &Order, ledger: &mut Ledger) -> Result<Value> {
        let tool = &self.entry(order)?.tool;
        if tool.body.has_plan() {
            return self.write_or_hold(order, ledger).await;
        }
        self.offer(tool)?;
        if !writes(&self.find(RUN_SCRIPT)?.tool) {
            let hint = format!("Call {} by itself.", tool.name);
            return Err(ToolError::new(
                Code::PolicyDenied,
                "This caller's scripts only read.",
                hint,
            ));
        }
        self.at_once(order).await
    }

    fn shown(&self, order: &Order, mut result: Value) -> Value {
        match result.get_mut("reply").filter(|_| order.is_raw()) {
            Some(reply) => {
                self.stack
                    .redactor
                    .mask_reply(reply, order.tool.split('.').next().and_then(Service::from_key));
                reply.take()
            }
            None => {
                envelope::clean(&mut result, &self.stack.redactor);
                result
                    .as_object_mut()
                    .map(|fields| fields.shift_insert(0, "ok".into(), true.into()));
                result
            }
        }
    }

    pub(super) fn scrubbed(&self, error: ToolError) -> ToolError {
        let mut shown = json!([error.message, error.hint, error.candidates]);
        envelope::clean(&mut shown, &self.stack.redactor);
        let (message, hint, candidates) = serde_json::from_value(shown).unwrap_or_default();
        ToolError { message, hint, candidates, ..error }
    }
}
