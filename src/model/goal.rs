//! The figures that a run yields, and the limits that users put on them.

use std::fmt;

use super::path_step;

/// What a figure is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Seconds.
    Seconds,
    /// From 0 to 1.
    Share,
    /// Jobs.
    Jobs,
    /// Jobs an hour.
    JobsPerHour,
}

macro_rules! figures {
    ($($(#[$doc:meta])* $figure:ident = $name:literal in $unit:ident,)*) => {
        /// A number that a run yields. Its name is also its path in `summary.json`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Figure { $($(#[$doc])* $figure,)* }

        impl Figure {
            /// Every figure.
            pub const ALL: &[Self] = &[$(Self::$figure,)*];

            /// What users call it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$figure => $name,)* }
            }

            /// What it is counted in.
            pub fn unit(self) -> Unit {
                match self { $(Self::$figure => Unit::$unit,)* }
            }
        }
    };
}

figures! {
    /// The mean wait.
    WaitMean = "wait.mean" in Seconds,
    /// The median wait.
    WaitP50 = "wait.p50" in Seconds,
    /// The wait that 95% of jobs stay within.
    WaitP95 = "wait.p95" in Seconds,
    /// The wait that 99% of jobs stay within.
    WaitP99 = "wait.p99" in Seconds,
    /// The longest wait in any replication.
    WaitMax = "wait.max" in Seconds,
    /// The share of jobs that waited at all.
    WaitShare = "wait.share" in Share,
    /// The mean number of waiting jobs.
    QueueMean = "queue.mean" in Jobs,
    /// The most jobs waiting at once in any replication.
    QueuePeak = "queue.peak" in Jobs,
    /// Jobs that ended, an hour.
    Throughput = "throughput" in JobsPerHour,
    /// Jobs created in a replication.
    Created = "jobs.created" in Jobs,
    /// Jobs that failed in a replication, started or not.
    Failed = "jobs.failed" in Jobs,
    /// Jobs still pending when nothing more could happen.
    NeverStarted = "jobs.never_started" in Jobs,
    /// Firings that a schedule dropped.
    Skipped = "jobs.skipped" in Jobs,
    /// Jobs that took an idle node too small for them.
    Overfilled = "jobs.overfilled" in Jobs,
    /// Capacity held over capacity available: a group's, or overall that of the execution nodes.
    Utilization = "utilization" in Share,
    /// The highest utilization in any replication.
    PeakUtilization = "peak_utilization" in Share,
}

/// A way to divide jobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Breakdown {
    /// By instance group.
    Groups,
    /// By template.
    Templates,
    /// By organization.
    Organizations,
    /// By job type.
    JobTypes,
}

impl Breakdown {
    /// Every breakdown.
    pub const ALL: [Self; 4] = [Self::Groups, Self::Templates, Self::Organizations, Self::JobTypes];

    /// What users call it, and its list in `summary.json`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Groups => "groups",
            Self::Templates => "templates",
            Self::Organizations => "organizations",
            Self::JobTypes => "job_types",
        }
    }
}

/// Which jobs a goal or a gate is about. It goes by name, so that it fits every side of a study.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// All of them.
    Overall,
    /// One group, template, organization or job type.
    Named(Breakdown, String),
    /// Each one in turn: `templates.*`.
    Each(Breakdown),
}

/// A figure of a subject: `groups.production.wait.p95`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Measure {
    /// Which jobs.
    pub subject: Subject,
    /// Which number.
    pub figure: Figure,
}

impl fmt::Display for Measure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.subject {
            Subject::Overall => {}
            Subject::Each(by) => write!(out, "{}.*.", by.name())?,
            Subject::Named(by, name) => write!(out, "{}.{}.", by.name(), path_step(name))?,
        }
        out.write_str(self.figure.name())
    }
}

/// How a figure is set against a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// `<`
    Below,
    /// `<=`
    AtMost,
    /// `==`
    Equal,
    /// `>=`
    AtLeast,
    /// `>`
    Above,
}

impl Relation {
    /// Whether `value` stands so to `limit`.
    pub fn holds(self, value: f64, limit: f64) -> bool {
        match self {
            Self::Below => value < limit,
            Self::AtMost => value <= limit,
            Self::Equal => value == limit,
            Self::AtLeast => value >= limit,
            Self::Above => value > limit,
        }
    }
}

/// What one scenario should achieve: `wait.p95 <= 60s`.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    /// As the user wrote it.
    pub text: String,
    /// What is limited.
    pub measure: Measure,
    /// From which side.
    pub relation: Relation,
    /// In the figure's unit.
    pub limit: f64,
}

/// A difference between two scenarios that counts as a failure.
#[derive(Clone, Debug, PartialEq)]
pub struct Gate {
    /// As the user wrote it.
    pub text: String,
    /// What trips it.
    pub trigger: Trigger,
}

impl Gate {
    /// Whether it is written like a goal, as in `wait.p95 < +10%`, and so passes a regression.
    pub fn favours_long_waits(&self) -> bool {
        matches!(&self.trigger, Trigger::Passes { measure, relation: Relation::Below | Relation::AtMost, .. }
            if measure.figure.unit() == Unit::Seconds)
    }
}

/// What trips a [`Gate`].
#[derive(Clone, Debug, PartialEq)]
pub enum Trigger {
    /// Some template's eligible groups differ.
    RoutingChanged,
    /// A figure passes every one of the thresholds: `wait.p95 > +10% and +5s`.
    Passes {
        /// What is watched.
        measure: Measure,
        /// In which direction.
        relation: Relation,
        /// Never empty.
        thresholds: Vec<Threshold>,
    },
}

/// One threshold of a [`Trigger`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Threshold {
    /// A signed change as a share of the base's figure: `+10%` is 0.1.
    Relative(f64),
    /// A signed change in the figure's unit: `+5s`.
    Absolute(f64),
    /// A value of the figure itself, written without a sign: `60s`.
    Level(f64),
}
