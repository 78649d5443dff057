//! What can go wrong between forkcast and a controller. No message holds a secret or a reply's body.

use std::io::ErrorKind;
use std::path::PathBuf;

use crate::import::MAX_JOBS;

/// Why a controller could not be read.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ApiError {
    #[error("the controller's address is not a web address; write it like https://awx.example.org")]
    BadAddress,
    #[error(
        "the controller's address holds a user name or password; \
         put them in CONTROLLER_USERNAME and CONTROLLER_PASSWORD instead"
    )]
    CredentialsInAddress,
    #[error("CONTROLLER_OAUTH_TOKEN holds a line break or another character that no token has")]
    BadToken,
    #[error("cannot use {} as a CA file: {cause}; give a file of PEM certificates", path.display())]
    CaFile { path: PathBuf, cause: String },
    #[error(
        "{0} has no controller API at api/v2/ or api/controller/v2/; \
         give the controller's address, or the gateway's, with no page after it"
    )]
    NoApi(String),
    #[error(
        "the controller at {ours} points to {theirs}, and credentials go to one origin only; \
         if that is the controller's true address give it as --url, and if it is a login service use a token"
    )]
    OtherOrigin { ours: String, theirs: String },
    #[error("the pages of {0} do not advance; check for a cache or proxy that drops the query")]
    EndlessList(String),
    #[error("{0} has more than {MAX_JOBS} entries, which is the limit; give a shorter --since")]
    TooMany(String),
    #[error("cannot start the threads that read the controller: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error("GET {url} failed{}: {fault}", if *tries > 1 { format!(" {tries} times") } else { String::new() })]
    Request { url: String, tries: u32, fault: Fault },
}

impl ApiError {
    pub(super) fn fault(&self) -> Option<&Fault> {
        match self {
            Self::Request { fault, .. } => Some(fault),
            _ => None,
        }
    }
}

/// Why one request failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Fault {
    #[error("HTTP {code}; {advice}", code = .0, advice = advice(*.0))]
    Status(u16),
    #[error(
        "the reply is not JSON, and may be a login page; \
         use a token, and an address that reaches the API without single sign-on"
    )]
    NotJson,
    #[error("the reply is not what AWX sends: {}", .0.escape_debug())]
    Unexpected(String),
    #[error("{0}; check the address, and that this machine can reach it")]
    Unreachable(String),
    #[error("{0}; check that the address speaks https, and give --ca-file for a private authority")]
    Tls(String),
    #[error("the connection broke ({0}); try again, with a longer --timeout or more --retries")]
    Connection(String),
}

fn advice(status: u16) -> &'static str {
    match status {
        300..=399 => "the controller redirects without end; check the proxy in front of it",
        401 => {
            "the controller refused the credentials; \
             check CONTROLLER_OAUTH_TOKEN, or CONTROLLER_USERNAME and CONTROLLER_PASSWORD"
        }
        403 => "this account may not read that; use a system auditor's or an administrator's",
        429 => "the controller limits its requests; try later, or with more --retries",
        500.. => "the controller is in trouble; try later, or with more --retries",
        _ => "the controller does not know this request; check that it is AWX, AAP or Astra",
    }
}

impl Fault {
    /// Whether the same request may succeed a little later.
    pub(super) fn may_pass(&self) -> bool {
        matches!(self, Self::Connection(_) | Self::Status(408 | 429 | 500 | 502..))
    }

    /// Whether the controller works, but does not show this account what was asked for.
    pub(super) fn is_withheld(&self) -> bool {
        matches!(self, Self::Status(403 | 404 | 501))
    }
}

impl From<ureq::Error> for Fault {
    fn from(error: ureq::Error) -> Self {
        use ureq::Error::{HostNotFound, Io, Protocol, Rustls, Timeout, Tls};
        let text = error.to_string();
        match error {
            Io(error) if error.get_ref().is_some_and(|it| it.is::<rustls::Error>()) => {
                Self::Tls(text)
            }
            Tls(_) | Rustls(_) => Self::Tls(text),
            Io(error) if error.kind() == ErrorKind::ConnectionRefused => Self::Unreachable(text),
            HostNotFound => Self::Unreachable(text),
            Io(_) | Timeout(_) | Protocol(_) | ureq::Error::Decompress(..) => {
                Self::Connection(text)
            }
            _ => Self::Unreachable(text),
        }
    }
}
