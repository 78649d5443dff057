//! The few things about a run that are most worth acting on, each with the setting to change.
//!
//! Findings are read off a finished sample: nothing is simulated again. A template whose wait
//! matters is put down to its largest cause, and counts in one finding only.

mod collisions;
mod evidence;
mod growth;
mod locks;
mod never;
mod room;
mod settings;
mod wide;

use indexmap::IndexMap;

use super::Simulation;
use super::diagnosis::DeadEnd;
use crate::engine::Cause;
use crate::model::{GroupId, Level, Lock, Route, ShapeId, TemplateId, Time};
use crate::scenario::{Override, Source};
use crate::stats::Sample;
use evidence::{Evidence, Waiter};

/// What is wrong. Shares run from 0 to 1, and counts are for one run.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant documents its fields")]
pub enum Problem {
    /// Jobs stay pending for good.
    NeverStarts { dead_end: DeadEnd, cure: Cure },
    /// More work comes than the group can do, so it needs `added` nodes.
    Overload { group: GroupId, added: u32 },
    /// The group keeps up on the whole, but its jobs queue for a node. It is `busy` over the run,
    /// and may be `filled_by` another template, which does that share of its work.
    Capacity { group: GroupId, busy: Option<f64>, filled_by: Option<(TemplateId, f64)>, added: u32 },
    /// The group's caps hold jobs. Unless it is a container group, its nodes are `busy` meanwhile.
    GroupCap { group: GroupId, busy: Option<f64> },
    /// Jobs of this shape may not use the group `cut_off`, which is `busy` while they wait.
    Prohibition { shape: ShapeId, by: Level, cut_off: GroupId, busy: Option<f64> },
    /// Jobs of this shape wait for `group`, while narrower ones wait only `others_secs`. With
    /// fewer `forks`, and in `slices` if they can be sliced, they would be as narrow.
    Wide { shape: ShapeId, group: GroupId, others_secs: f64, forks: u32, slices: Option<u32> },
    /// The control nodes are full, and it takes `added` more.
    Control { added: u32 },
    /// A template runs one job at a time. `crowded` is its group, if that has no room for more.
    OneAtATime { crowded: Option<GroupId> },
    /// A template's or an organization's `max_concurrent_jobs` holds jobs.
    Limit(Lock),
    /// Most launches cause this update. None is `advised` if no timeout would span their gaps.
    CacheTimeout { update: TemplateId, updates: f64, advised: Option<Time> },
    /// Jobs wait while this sync or command runs, which it does for a `share` of the time.
    SyncLock { holder: TemplateId, share: f64 },
    /// These schedules all fire `at` one time. They fit `group` in `waves` that are `gap` apart.
    Collision { schedules: Vec<usize>, at: Time, group: GroupId, waves: u32, gap: Time },
    /// A schedule drops some of its `firings`, since its jobs pile up `behind` a cause or by
    /// simply running.
    DroppedFirings { schedule: usize, dropped: f64, firings: f64, behind: Option<Cause> },
}

/// What would let a job start that never does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cure {
    /// A higher `max_forks` on this group.
    MaxForks(GroupId),
    /// Falling back to this group.
    Fallback(GroupId),
    /// A working node in this group.
    Node(GroupId),
    /// A working control node that is large enough.
    Controller,
    /// Undoing the timed change that stranded it.
    Change,
}

impl Problem {
    /// What results call its kind.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::NeverStarts { .. } => "never_starts",
            Self::Overload { .. } => "overload",
            Self::Capacity { .. } => "capacity",
            Self::GroupCap { .. } => "group_cap",
            Self::Prohibition { .. } => "prohibition",
            Self::Wide { .. } => "wide_jobs",
            Self::Control { .. } => "control_plane",
            Self::OneAtATime { .. } => "one_at_a_time",
            Self::Limit(_) => "job_limit",
            Self::CacheTimeout { .. } => "cache_timeout",
            Self::SyncLock { .. } => "sync_lock",
            Self::Collision { .. } => "schedule_collision",
            Self::DroppedFirings { .. } => "dropped_firings",
        }
    }
}

/// One thing to act on.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What is wrong.
    pub problem: Problem,
    /// Whose jobs suffer, worst first.
    pub templates: Vec<TemplateId>,
    /// How many of their jobs there are in a run; or how many never start, or are dropped.
    pub jobs: f64,
    /// What each of those jobs waits for this reason, on average.
    pub wait_secs: f64,
    /// Whether one of their queues keeps growing.
    pub is_overloaded: bool,
    /// The changes to try together. There may be none.
    pub settings: Vec<Override>,
    /// The lesser findings of the same kind, worst first.
    pub similar: Vec<Finding>,
}

impl Finding {
    fn new(problem: Problem, mut victims: Vec<&Waiter>, settings: Vec<Override>) -> Self {
        let total = |victim: &Waiter| victim.jobs * victim.held_secs();
        victims.sort_by(|one, other| total(other).total_cmp(&total(one)));
        let jobs: f64 = victims.iter().map(|victim| victim.jobs).sum();
        let secs: f64 = victims.iter().map(|victim| total(victim)).sum();
        Self {
            problem,
            templates: victims.iter().map(|victim| victim.template).collect(),
            jobs,
            wait_secs: if jobs > 0.0 { secs / jobs } else { 0.0 },
            is_overloaded: victims.iter().any(|victim| victim.is_overloaded),
            settings,
            similar: vec![],
        }
    }

    /// Lost work comes first, then queues without end, then the most waiting.
    fn weight(&self) -> (u8, f64) {
        let (urgency, own) = match self.problem {
            Problem::NeverStarts { .. } => (3, self.jobs),
            Problem::DroppedFirings { .. } => (1, self.jobs),
            _ => (if self.is_overloaded { 2 } else { 0 }, self.jobs * self.wait_secs),
        };
        let similar = self.similar.iter().map(Self::weight).filter(|it| it.0 == urgency);
        (urgency, own + similar.map(|it| it.1).sum::<f64>())
    }
}

/// At most one finding of each kind, the most pressing first. `simulation` must come from `source`.
/// A sample without full detail has none.
pub fn find(source: &Source, simulation: &Simulation, sample: &Sample) -> Vec<Finding> {
    // A site keeps track only of the groups on some route, and the rules ask of the cut-off ones too.
    let mut catalog = simulation.catalog.clone();
    let choices = catalog.routes.iter().flat_map(|route| &route.cut_off).copied().collect();
    catalog.routes.push(Route { choices, ..Route::default() });
    let Some(evidence) = Evidence::new(source, &simulation.model, &catalog, sample) else {
        return vec![];
    };
    let mut unexplained = evidence.sufferers();
    let mut found = never::starts(&evidence);
    for rule in [
        locks::dropped_firings,
        locks::one_at_a_time,
        locks::limits,
        locks::cache_timeouts,
        locks::syncs,
        room::control,
        room::caps_on_nodes,
        room::prohibitions,
        collisions::find,
        wide::find,
        room::caps_on_pods,
        room::capacity,
    ] {
        found.extend(rule(&evidence, &mut unexplained));
    }
    sort(&mut found);
    let mut by_kind = IndexMap::<_, Finding>::new();
    for finding in found {
        match by_kind.get_mut(finding.problem.kind()) {
            Some(worst) => worst.similar.push(finding),
            None => _ = by_kind.insert(finding.problem.kind(), finding),
        }
    }
    let mut folded: Vec<_> = by_kind.into_values().collect();
    sort(&mut folded);
    folded
}

fn sort(findings: &mut [Finding]) {
    findings.sort_by(|one, other| {
        let (one, other) = (one.weight(), other.weight());
        other.0.cmp(&one.0).then(other.1.total_cmp(&one.1))
    });
}
