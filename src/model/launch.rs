//! The sources of jobs: listed launches, arrival streams and schedules.

use std::sync::Arc;

use jiff::tz::TimeZone;

use super::{GroupId, InventoryId, Recurrence, ScriptId, TemplateId, Time, WEEK_HOURS};

/// A template, with the values given at launch.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    /// What to launch.
    pub template: TemplateId,
    /// Boxed, since most of a million launches have none.
    pub prompts: Option<Box<Prompts>>,
}

impl From<TemplateId> for Request {
    fn from(template: TemplateId) -> Self {
        Self { template, prompts: None }
    }
}

/// Values given at launch, each in place of the template's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Prompts {
    /// Decides hosts, groups, sources and locks too.
    pub inventory: Option<InventoryId>,
    /// Zero means the default.
    pub forks: Option<u32>,
    /// If not empty, the job's whole list.
    pub instance_groups: Vec<GroupId>,
    /// At least 1.
    pub job_slice_count: Option<u32>,
    /// How many hosts its `limit` matches.
    pub limit_hosts: Option<u32>,
    /// Counts under `queue_order: priority`.
    pub priority: Option<i16>,
    /// A provisioning callback runs on one host, counts as two, and is never sliced.
    pub callback: bool,
}

/// One launch at a known time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launch {
    /// When.
    pub at: Time,
    /// What.
    pub request: Request,
    /// Its own id, duration, result or recorded children, if it has any.
    pub script: Option<ScriptId>,
}

/// What is known beforehand about one job. What is not known is drawn from its template.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// The job's id in the history that it was recorded in.
    pub record_id: Option<u64>,
    /// How long it runs.
    pub duration: Option<Time>,
    /// Whether it fails.
    pub fails: Option<bool>,
    /// What a workflow node launched that time, if not what the node says.
    pub request: Option<Request>,
    /// The scripts of its workflow nodes or slices, sorted by their position from 0.
    /// A slice without one takes the duration and result of its launch.
    pub children: Vec<(u32, ScriptId)>,
}

/// A Poisson stream of launches.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrivals {
    /// What each launches.
    pub request: Request,
    /// Arrivals an hour, where the rhythm's weight is 1.
    pub per_hour: f64,
    /// Launches in each arrival; at least 1.
    pub burst: u32,
    /// How the rate follows the clock, if it does.
    pub rhythm: Option<Arc<Rhythm>>,
}

impl Arrivals {
    /// The launches that are expected in its busiest hour.
    pub fn most_an_hour(&self) -> f64 {
        let weights = self.rhythm.as_ref().map_or(&[1.0][..], |rhythm| &rhythm.weights);
        self.per_hour * f64::from(self.burst) * weights.iter().copied().fold(0.0, f64::max)
    }
}

/// A factor on a rate for each hour of the local week.
#[derive(Clone, Debug, PartialEq)]
pub struct Rhythm {
    /// Whose clock it follows.
    pub time_zone: TimeZone,
    /// From Monday 00:00. Each is finite and not negative.
    pub weights: [f64; WEEK_HOURS],
}

/// Launches at the times of a recurrence rule.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// Unique among schedules.
    pub name: String,
    /// What each firing launches.
    pub request: Request,
    /// When it fires.
    pub rule: Recurrence,
}
