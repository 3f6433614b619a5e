//! The one error that tools, the transport and the pipeline return.

use serde::Serialize;
use serde_json::Value;

pub type Result<T, E = ToolError> = std::result::Result<T, E>;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize, Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidArguments,
    NotFound,
    Ambiguous,
    NotConfigured,
    PolicyDenied,
    ConfirmRequired,
    StalePlan,
    RateLimited,
    UpstreamUnavailable,
    UpstreamAuthFailed,
    UpstreamBadRequest,
    UpstreamUnexpected,
    OutcomeUnknown,
    Internal,
}

/// Why an instance cannot be used, more finely than [`Code`]. `docs/troubleshooting.md` has each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Settings,
    Dns,
    Refused,
    LocalhostInContainer,
    Unreachable,
    Tls,
    Timeout,
    WrongKey,
    WrongPassword,
    MissingPermission,
    Banned,
    BasePath,
    LoginPage,
    Redirect,
    OtherApp,
    BadAnswer,
}

#[derive(Clone, Debug, Serialize)]
pub struct ToolError {
    pub code: Code,
    #[serde(skip)]
    pub cause: Option<Cause>,
    /// What happened. It may quote a service.
    pub message: String,
    /// The next call, or the setting to change. Always our own words: a model acts on it.
    pub hint: String,
    /// Whether the same call may succeed later.
    pub retryable: bool,
    pub argument: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Value>,
    /// More fields for the envelope: what a failed script had logged and written.
    #[serde(skip)]
    pub beside: Option<Box<Value>>,
}

impl ToolError {
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<String>) -> Self {
        let (message, hint) = (message.into(), hint.into());
        Self {
            code,
            cause: None,
            message,
            hint,
            retryable: false,
            argument: None,
            candidates: Vec::new(),
            beside: None,
        }
    }

    pub fn invalid(argument: &str, problem: impl AsRef<str>, hint: impl Into<String>) -> Self {
        let message = format!("`{argument}` {}", problem.as_ref());
        Self::new(Code::InvalidArguments, message, hint).about(argument)
    }

    pub fn internal(cause: impl std::fmt::Display) -> Self {
        let hint = "This is a fault in arrstack. stack.report_issue prepares a report.";
        Self::new(Code::Internal, cause.to_string(), hint)
    }

    /// For a failure to read back a write that was accepted.
    pub fn unchecked(self) -> Self {
        let message = format!(
            "The request was accepted, and its effect could not be checked. {}",
            self.message
        );
        Self::new(Code::OutcomeUnknown, message, self.hint)
    }

    pub fn retryable(self) -> Self {
        Self { retryable: true, ..self }
    }

    pub fn about(self, argument: &str) -> Self {
        Self { argument: Some(argument.to_owned()), ..self }
    }

    /// Adds the values that would have been accepted.
    pub fn choose_from(self, candidates: impl IntoIterator<Item = impl Into<Value>>) -> Self {
        Self { candidates: candidates.into_iter().map(Into::into).collect(), ..self }
    }
}
