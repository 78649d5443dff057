//! Reads a controller's REST API, with GET requests only.

mod client;
mod error;
mod lists;
mod snapshot;
pub(super) mod types;

use std::path::PathBuf;
use std::time::Duration;

pub use error::{ApiError, Fault};
pub(super) use snapshot::{Owner, Snapshot, find};

use crate::model::Time;

/// Few enough not to crowd out the controller's users.
const REQUESTS_AT_ONCE: usize = 4;

/// How to reach a controller.
pub struct Connection {
    /// Its address; `https://` may be left out.
    pub url: String,
    /// Sent to that origin and no other.
    pub credentials: Credentials,
    /// Certificates to trust in place of the system's.
    pub ca_file: Option<PathBuf>,
    /// The longest that one request may take.
    pub timeout: Duration,
    /// How often a request is repeated after a fault that may pass.
    pub retries: u32,
}

/// Who asks. It has no `Debug`, so that it cannot reach a message.
#[allow(missing_docs, reason = "the names say it")]
pub enum Credentials {
    Token(String),
    Password { username: String, password: String },
}

/// Where the imported history begins.
#[derive(Clone, Copy, Debug)]
pub enum Since {
    /// This long before the newest job.
    Last(Time),
    /// At this date.
    Date(jiff::Timestamp),
}

impl Since {
    pub(super) fn start(self, newest: jiff::Timestamp) -> jiff::Timestamp {
        match self {
            Self::Date(date) => date,
            Self::Last(span) => (newest.checked_sub(Duration::from_micros(span.micros())))
                .unwrap_or_default()
                .max(jiff::Timestamp::UNIX_EPOCH),
        }
    }
}

/// Hears how far an import has come.
pub trait Progress: Sync {
    /// Reading `total` entries of `what` begins.
    fn begin(&self, what: &str, total: u64);
    /// `count` more have been read.
    fn advance(&self, count: u64);
}
