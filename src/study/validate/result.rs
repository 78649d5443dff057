//! What a validation finds.

use jiff::Timestamp;
use serde::Serialize;

/// How well a replay matches its history. Times are in seconds.
#[derive(Clone, Debug, Serialize)]
pub struct Validation {
    /// Over all jobs.
    #[serde(flatten)]
    pub overall: Agreement,
    /// The share of recorded jobs that start within 1 s of the record, wherever they run.
    pub same_start: Option<f64>,
    /// The share that run on the same group, of those whose group is recorded.
    pub same_group: Option<f64>,
    /// The share that run on the same node, of those whose node is recorded.
    pub same_node: Option<f64>,
    /// Jobs that started in the record only.
    pub missing: usize,
    /// Jobs that the replay generated and the record lacks.
    pub extra: usize,
    /// Those whose total waits differ most come first.
    pub groups: Vec<Part>,
    /// Likewise.
    pub templates: Vec<Part>,
    /// The earliest job that starts otherwise than recorded. Later differences often follow from it.
    pub first_difference: Option<Difference>,
    /// The jobs whose starts are furthest from the record.
    pub largest_differences: Vec<Difference>,
    /// Recorded, then simulated: each share from 1% to 99%, with the wait that it stays within.
    #[serde(skip)]
    pub percentiles: [Vec<(f64, f64)>; 2],
    /// Recorded, then simulated: the middle of each stretch of time, with its jobs' mean wait.
    #[serde(skip)]
    pub timeline: [Vec<(f64, f64)>; 2],
}

/// Some jobs, as recorded and as simulated.
#[derive(Clone, Debug, Serialize)]
pub struct Agreement {
    /// The share of recorded jobs that start within 1 s of the record, on the same group.
    pub matched: Option<f64>,
    /// In the history.
    pub recorded: Side,
    /// In the replay.
    pub simulated: Side,
}

/// The jobs of one group or template.
#[derive(Clone, Debug, Serialize)]
pub struct Part {
    /// The group's or template's.
    pub name: String,
    /// How they agree.
    #[serde(flatten)]
    pub agreement: Agreement,
}

/// Jobs that started, other than workflows and approvals.
#[derive(Clone, Debug, Serialize)]
pub struct Side {
    /// How many.
    pub jobs: usize,
    /// From created to started.
    pub wait: Option<Waits>,
}

/// Exact figures of some waits.
#[derive(Clone, Copy, Debug, Serialize)]
#[allow(missing_docs, reason = "they are named as in a run's summary")]
pub struct Waits {
    pub mean: f64,
    pub p50: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
}

/// A recorded job that is not matched.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    /// Its id in the history.
    pub id: u64,
    /// Its template.
    pub template: String,
    /// When it was created, in the history.
    pub created: Timestamp,
    /// In the history.
    pub recorded: Start,
    /// In the replay.
    pub simulated: Start,
}

/// When and where a job started.
#[derive(Clone, Debug, Serialize)]
pub struct Start {
    /// After its recorded creation. A generated job can start before that.
    pub after: f64,
    /// The group that ran it, if known.
    pub group: Option<String>,
}
