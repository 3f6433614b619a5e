//! The `permissions` block, at the top of the file or in an instance.

use super::error::Result;
use super::section::Section;
use super::value::Optional;
use super::{ConfirmScope, Fallback, Mode, Permissions};

const MODES: [(&str, Mode); 3] =
    [("readonly", Mode::ReadOnly), ("confirm", Mode::Confirm), ("full", Mode::Full)];
const SCOPES: [(&str, ConfirmScope); 2] =
    [("destructive", ConfirmScope::Destructive), ("write", ConfirmScope::Write)];
const FALLBACKS: [(&str, Fallback); 4] = [
    ("token", Fallback::Token),
    ("deny", Fallback::Deny),
    ("allow", Fallback::Allow),
    ("approval", Fallback::Approval),
];

pub(super) fn defaults(is_camel_case: bool) -> Permissions {
    let (confirm_scope, fallback) = if is_camel_case {
        (ConfirmScope::Write, Fallback::Deny)
    } else {
        (ConfirmScope::Destructive, Fallback::Token)
    };
    Permissions { mode: Mode::Confirm, confirm_scope, fallback, elicitation: true }
}

/// The block in `parent`, laid over `base`.
pub(super) fn read(parent: &Section, base: Permissions) -> Result<Permissions> {
    let keys = ["mode", "confirm_scope", "fallback", "elicitation"];
    let block = parent.section("permissions")?.allowing(&keys)?;
    let scope = block.value("confirm_scope")?.read(|scope| scope.choice(&SCOPES))?;
    Ok(Permissions {
        mode: block.value("mode")?.read(|mode| mode.choice(&MODES))?.unwrap_or(base.mode),
        confirm_scope: scope.unwrap_or(base.confirm_scope),
        fallback: block
            .value("fallback")?
            .read(|it| it.choice(&FALLBACKS))?
            .unwrap_or(base.fallback),
        elicitation: block.switch("elicitation")?.unwrap_or(base.elicitation),
    })
}
