//! The ways in which an exchange with a service fails. `explain` puts them into words.

use std::error::Error;
use std::io;
use std::time::Duration;

use http::StatusCode;

use crate::error::Cause;

#[derive(Debug)]
pub enum Fault {
    /// The instance's settings do not make a client.
    Setup(String),
    Dns,
    Refused,
    Tls(String),
    Unreachable(String),
    /// The request never went out, since earlier ones held every turn for this long.
    NoTurn(Duration),
    /// The request went out, and nothing came back in this time.
    Timeout(Duration),
    /// The request went out, and the connection closed with no answer.
    Closed,
    /// The answer began and did not end.
    CutOff,
    /// To another origin or with another method. Holds where to, without the query.
    Redirect(String),
    /// Jellyfin sent us to its web client, which is under this base path.
    MissingBasePath(String),
    WebPage,
    /// A proxy wants credentials of its own.
    ProxyLogin,
    /// Said in some other way than by the status.
    WrongKey,
    /// The sign-in was rejected, now or earlier.
    WrongPassword,
    /// qBittorrent answered 401 to a request with a proxy's login, now or earlier.
    ForwardedLogin,
    /// Too many sign-ins from our address have failed.
    Banned,
    /// The sign-in failed otherwise, so the request that needed it was not carried out.
    SigningIn(Box<Fault>),
    /// A refusal inside a success, with its reason if it gave one.
    Declined(String),
    TooLarge(usize),
    /// More than this many of these, in few enough bytes.
    TooMany(usize, &'static str),
    Unreadable(String),
    Status {
        status: StatusCode,
        detail: String,
        retry_after: Option<Duration>,
    },
}

impl Fault {
    pub fn setup(error: reqwest::Error) -> Self {
        Self::Setup(root_cause(&error.without_url()))
    }

    pub fn sending(error: reqwest::Error, patience: Duration) -> Self {
        let error = error.without_url();
        if !error.is_connect() {
            return if error.is_timeout() { Self::Timeout(patience) } else { Self::Closed };
        }
        let kind =
            |cause: &(dyn Error + 'static)| cause.downcast_ref::<io::Error>().map(io::Error::kind);
        if let Some(tls) = causes(&error).find_map(|cause| cause.downcast_ref::<rustls::Error>()) {
            Self::Tls(tls.to_string())
        } else if causes(&error).any(|cause| kind(cause) == Some(io::ErrorKind::ConnectionRefused))
        {
            Self::Refused
        } else if causes(&error).any(|cause| cause.to_string().starts_with("dns error")) {
            Self::Dns
        } else {
            Self::Unreachable(root_cause(&error))
        }
    }

    pub fn cause(&self) -> Cause {
        match self {
            Self::Setup(_) => Cause::Settings,
            Self::Dns => Cause::Dns,
            Self::Refused => Cause::Refused,
            Self::Tls(_) => Cause::Tls,
            Self::Unreachable(_) => Cause::Unreachable,
            Self::NoTurn(_) | Self::Timeout(_) => Cause::Timeout,
            Self::Redirect(_) => Cause::Redirect,
            Self::MissingBasePath(_) => Cause::BasePath,
            Self::WebPage | Self::ProxyLogin | Self::ForwardedLogin => Cause::LoginPage,
            Self::Unreadable(_) => Cause::OtherApp,
            Self::Status { status, .. } if matches!(status.as_u16(), 401 | 403) => Cause::WrongKey,
            Self::WrongKey => Cause::WrongKey,
            Self::WrongPassword => Cause::WrongPassword,
            Self::Banned => Cause::Banned,
            Self::SigningIn(fault) => fault.cause(),
            Self::Closed
            | Self::CutOff
            | Self::Declined(_)
            | Self::TooLarge(_)
            | Self::TooMany(..)
            | Self::Status { .. } => Cause::BadAnswer,
        }
    }

    /// Whether trying a read again at once could help.
    pub fn is_passing(&self) -> bool {
        match self {
            Self::Refused | Self::Closed | Self::CutOff => true,
            Self::Status { status, .. } => matches!(status.as_u16(), 429 | 502..=504),
            _ => false,
        }
    }

    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::Status { retry_after, .. } => *retry_after,
            _ => None,
        }
    }

    /// Whether the service may have acted on the request all the same.
    pub fn leaves_outcome_unknown(&self) -> bool {
        match self {
            Self::Timeout(_)
            | Self::Closed
            | Self::CutOff
            | Self::TooLarge(_)
            | Self::TooMany(..)
            | Self::Unreadable(_) => true,
            // A gateway that gave up waiting; 520 and above are Cloudflare's.
            Self::Status { status, .. } => matches!(status.as_u16(), 502 | 504 | 520..),
            _ => false,
        }
    }
}

/// `io::Error::source` skips the error that it wraps, which is where rustls puts its own.
fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&cause| {
        match cause.downcast_ref::<io::Error>().and_then(io::Error::get_ref) {
            Some(wrapped) => Some(wrapped as &(dyn Error + 'static)),
            None => cause.source(),
        }
    })
}

pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    causes(error).last().map(ToString::to_string).unwrap_or_default()
}
