//! What the owner allows, by tier. A tool's tier is judged first, and then its plan's.

use arrstack::Tier;

use super::seat::Seat;
use crate::caller::{Caller, Scope};
use crate::config::{ConfirmScope, Fallback, Mode, Permissions, Policy};
use crate::error::{Code, Result, ToolError};
use crate::tools::kit::Tool;

pub fn permit(policy: &Policy, seat: &Seat, tier: Tier) -> Result<()> {
    let (message, setting) = match tier {
        Tier::Read => return Ok(()),
        _ if policy.read_only => (
            "This server is read-only.".into(),
            "--read-only (ARRSTACK_READ_ONLY, policy.read_only)",
        ),
        _ if seat.permissions.mode == Mode::ReadOnly => {
            (format!("{} is read-only.", seat.instance.source), "permissions.mode: readonly")
        }
        Tier::Destructive if policy.disable_destructive => (
            "Destructive changes are turned off on this server.".into(),
            "--disable-destructive (ARRSTACK_DISABLE_DESTRUCTIVE, policy.disable_destructive)",
        ),
        _ => return Ok(()),
    };
    Err(ToolError::new(
        Code::PolicyDenied,
        message,
        format!("Tell the user. Only the owner can lift {setting}."),
    ))
}

/// Whether any of `seats` allows the tool, and if none does, why not. `None` if there is no seat.
pub fn permit_any<'a>(
    policy: &Policy,
    seats: impl Iterator<Item = &'a Seat>,
    tool: &Tool,
) -> Option<Result<()>> {
    let is_on = |seat: &Seat| tool.handling.opt_in.map_or(Ok(()), |is_on| is_on(&seat.instance));
    seats.map(|seat| permit(policy, seat, tool.tier).and_then(|()| is_on(seat))).reduce(Result::or)
}

/// Whether the caller's scope reaches a call of `tool`, or a plan of its, of `tier`.
pub fn within_scope(caller: &Caller, tool: &Tool, tier: Tier) -> Result<()> {
    let needed = tool.scope_for(tier);
    if caller.scope >= needed || (caller.scope == Scope::Propose && tool.body.has_plan()) {
        return Ok(());
    }
    let what = if tier > tool.tier { "This plan is destructive, so it" } else { &tool.name };
    let message = format!(
        "{what} needs the scope {}, and this caller has {}.",
        needed.name(),
        caller.scope.name()
    );
    let hint = match caller.scope {
        Scope::Read => "Tell the user. If something is wrong, issue.report passes it on.",
        _ => "Tell the user that the owner has to do this.",
    };
    Err(ToolError::new(Code::PolicyDenied, message, hint))
}

pub fn needs_confirmation(permissions: Permissions, tier: Tier) -> bool {
    let confirmed_from = match permissions.confirm_scope {
        ConfirmScope::Destructive => Tier::Destructive,
        ConfirmScope::Write => Tier::Write,
    };
    permissions.mode != Mode::Full && tier >= confirmed_from
}

/// What stands between a permitted plan and its application when nobody can be asked, the
/// strictest last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gate {
    Open,
    Token,
    Closed,
    /// No prompt opens it but the owner's own.
    Approval,
}

pub fn gate(permissions: Permissions, tier: Tier) -> Gate {
    match permissions.fallback {
        _ if !needs_confirmation(permissions, tier) => Gate::Open,
        Fallback::Allow => Gate::Open,
        Fallback::Token => Gate::Token,
        Fallback::Deny => Gate::Closed,
        Fallback::Approval => Gate::Approval,
    }
}
