//! Whether a sample shows that a goal is met.

use std::fmt;

use serde::Serialize;

use crate::model::{Breakdown, Figure, Goal, Measure, Relation, Subject, Unit, quoted};
use crate::scenario::spelling::nearest;
use crate::stats::{Basis, Detail, Estimate, Interval, Row, Sample};

/// Fewer give intervals too wide to judge much by.
pub const FEWEST_REPLICATIONS: usize = 5;

/// What the evidence says of a limit. The worst of several verdicts is their maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It holds.
    Met,
    /// It may or may not hold.
    Unclear,
    /// It does not hold.
    Missed,
}

impl Verdict {
    /// Whether a command that checks the limit exits with 0.
    pub fn passes(self, allows_unclear: bool) -> bool {
        self == Self::Met || self == Self::Unclear && allows_unclear
    }

    pub(super) fn as_seen(holds: bool) -> Self {
        if holds { Self::Met } else { Self::Missed }
    }

    /// Of the claim that a figure within `interval` stands so to `limit`.
    pub fn of(interval: Interval, relation: Relation, limit: f64) -> Self {
        let [low, high] = [interval.low, interval.high].map(|end| relation.holds(end, limit));
        match (low, high) {
            (true, true) => Self::Met,
            (false, false) if !(interval.low < limit && limit < interval.high) => Self::Missed,
            _ => Self::Unclear,
        }
    }
}

/// Why a verdict does not simply follow from an interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Caveat {
    /// There are no such jobs, or there is no capacity to use.
    NothingMeasured,
    /// Jobs that never start count as waiting for ever.
    NeverStart,
    /// The queue keeps growing, so a longer run would give a higher figure.
    Overloaded,
    /// Too few jobs for an interval.
    TooFewJobs,
    /// One replication gives no interval.
    OneSample,
    /// A maximum is judged as it was seen, and more replications may raise it.
    Extreme,
    /// Only one side of a comparison has such jobs.
    OneSided,
    /// Waits fell, but they leave out the work that the other side of a comparison no longer does.
    LostWork,
}

impl Caveat {
    pub(super) fn of(basis: Basis) -> Option<Self> {
        match basis {
            Basis::Exact | Basis::Replications => None,
            Basis::TooFewJobs => Some(Self::TooFewJobs),
            Basis::OneSample => Some(Self::OneSample),
            Basis::Extreme => Some(Self::Extreme),
        }
    }
}

impl fmt::Display for Caveat {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::NothingMeasured => "there is nothing to measure",
            Self::NeverStart => "some jobs never start",
            Self::Overloaded => "the queue keeps growing",
            Self::TooFewJobs => "too few jobs for an interval",
            Self::OneSample => "one replication gives no interval",
            Self::Extreme => "more replications may raise a maximum",
            Self::OneSided => "only one side has such jobs",
            Self::LostWork => "less work is done",
        })
    }
}

/// What one row says of a goal.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// The row's name.
    pub name: String,
    /// Its figure.
    pub estimate: Option<Estimate>,
    /// The figure's interval at the confidence asked for.
    pub interval: Option<Interval>,
    /// For this row alone.
    pub verdict: Verdict,
    /// What else bears on the verdict.
    pub caveat: Option<Caveat>,
}

/// What a sample says of a goal.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// What was asked.
    pub goal: Goal,
    /// The worst of the rows' verdicts.
    pub verdict: Verdict,
    /// Never empty. The worst verdict comes first, and within it the figure that fits least.
    pub rows: Vec<Evidence>,
}

impl Judgement {
    fn of(goal: Goal, mut rows: Vec<Evidence>) -> Self {
        let sign = if is_ceiling(goal.relation) { -1.0 } else { 1.0 };
        let fit = |row: &Evidence| row.estimate.as_ref().map_or(f64::MIN, |it| sign * it.value);
        rows.sort_by(|one, next| {
            next.verdict.cmp(&one.verdict).then(fit(one).total_cmp(&fit(next)))
        });
        Self { goal, verdict: rows.first().map_or(Verdict::Unclear, |row| row.verdict), rows }
    }

    /// The rows that do not meet the goal, or else the closest.
    pub fn telling_rows(&self) -> &[Evidence] {
        telling(&self.rows, |row| row.verdict)
    }

    /// Takes figures without an interval as they are, for one who asks about a single replication.
    pub fn as_seen(mut self) -> Self {
        for row in &mut self.rows {
            if let (Some(estimate), Some(Caveat::OneSample | Caveat::TooFewJobs)) =
                (&row.estimate, row.caveat)
            {
                row.verdict =
                    Verdict::as_seen(self.goal.relation.holds(estimate.value, self.goal.limit));
            }
        }
        Self::of(self.goal, self.rows)
    }

    /// The same without the rows that do not decide it, for a study that keeps thousands.
    pub(super) fn worst_alone(self) -> Self {
        Self { rows: self.rows[..1].into(), ..self }
    }
}

/// Of rows with the worst first, those that are not met, or else the first.
pub(super) fn telling<R>(rows: &[R], verdict: fn(&R) -> Verdict) -> &[R] {
    let doubtful = rows.partition_point(|row| verdict(row) != Verdict::Met);
    &rows[..doubtful.max(1).min(rows.len())]
}

/// A measure is about jobs that a scenario does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UnknownSubject(String);

/// The least detail that yields all of these measures.
pub fn detail_for<'m>(measures: impl IntoIterator<Item = &'m Measure>) -> Detail {
    let needs_tables = |measure: &Measure| match measure.subject {
        Subject::Overall => false,
        Subject::Named(by, _) | Subject::Each(by) => by != Breakdown::Groups,
    };
    if measures.into_iter().any(needs_tables) { Detail::Tables } else { Detail::Brief }
}

/// Refuses a measure that none of the samples has a row for. They may still be empty, but need the
/// detail that [`detail_for`] gives.
pub fn check_subject(measure: &Measure, samples: &[&Sample]) -> Result<(), UnknownSubject> {
    let (Subject::Named(by, _) | Subject::Each(by)) = measure.subject else { return Ok(()) };
    if samples.iter().any(|sample| !sample.rows_of(&measure.subject).is_empty()) {
        return Ok(());
    }
    let kind = by.name().trim_end_matches('s').replace('_', " ");
    let in_use = if by == Breakdown::Groups { "" } else { " with jobs" };
    let problem = match &measure.subject {
        Subject::Named(_, name) => {
            let known = samples.iter().flat_map(|sample| sample.table(by)).map(|row| row.name);
            let remedy = match nearest(name, known) {
                Some(near) => format!("did you mean {}?", quoted(near)),
                None => format!("name one that there is, or write `{}.*`", by.name()),
            };
            format!("there is no {kind} {}{in_use}; {remedy}", quoted(name))
        }
        _ => format!("there is no {kind}{in_use}; use the overall `{}`", measure.figure.name()),
    };
    Err(UnknownSubject(format!("{}: {problem}", quoted(&measure.to_string()))))
}

/// The confidence for each of `count` intervals at which all of them hold with `confidence`.
pub(super) fn for_each_of(count: usize, confidence: f64) -> f64 {
    1.0 - (1.0 - confidence) / count.max(1) as f64
}

/// Judges by two-sided intervals at `confidence`.
///
/// Under `*`, one row is enough to miss the goal, so a miss must survive an allowance for the
/// number of rows. All of them are needed to meet it, which chance does not make easier.
pub fn judge(goal: &Goal, sample: &Sample, confidence: f64) -> Result<Judgement, UnknownSubject> {
    check_subject(&goal.measure, &[sample])?;
    let rows = sample.rows_of(&goal.measure.subject);
    let to_miss = for_each_of(rows.len(), confidence);
    let mut rows: Vec<_> = rows.iter().map(|row| weigh(goal, row, confidence, to_miss)).collect();
    let is_measured = |row: &Evidence| row.caveat != Some(Caveat::NothingMeasured);
    if rows.iter().any(is_measured) {
        rows.retain(is_measured);
    }
    Ok(Judgement::of(goal.clone(), rows))
}

/// What one row says, with a confidence for meeting the goal and another for missing it.
pub(super) fn weigh(goal: &Goal, row: &Row, to_meet: f64, to_miss: f64) -> Evidence {
    let (figure, relation, limit) = (goal.measure.figure, goal.relation, goal.limit);
    let estimate = row.figure(figure);
    let (mut verdict, mut caveat) = (Verdict::Unclear, Some(Caveat::NothingMeasured));
    if let Some(estimate) = &estimate {
        let at = |confidence| Some(Verdict::of(estimate.interval_at(confidence)?, relation, limit));
        let holds_as_seen = relation.holds(estimate.value, limit);
        // A mean of amounts that cannot be negative is above zero once one of them is.
        let is_refuted = limit == 0.0 && estimate.value > 0.0 && percentile_of(figure).is_none();
        caveat = Caveat::of(estimate.basis);
        verdict = match at(to_meet) {
            _ if is_refuted || estimate.basis == Basis::Extreme => Verdict::as_seen(holds_as_seen),
            Some(Verdict::Missed) => at(to_miss).unwrap_or(Verdict::Unclear),
            verdict => verdict.unwrap_or(Verdict::Unclear),
        };
    }
    if is_ceiling(relation) && verdict != Verdict::Missed {
        let is_exact = estimate.as_ref().is_some_and(|it| it.basis == Basis::Exact);
        if figure.unit() == Unit::Seconds && is_missed_by_endless_waits(goal, row) {
            (verdict, caveat) = (Verdict::Missed, Some(Caveat::NeverStart));
        } else if grows_with_the_queue(figure) && !is_exact && row.is_overloaded() {
            (verdict, caveat) = (Verdict::Unclear, Some(Caveat::Overloaded));
        }
    }
    let interval = estimate.as_ref().and_then(|it| it.interval_at(to_meet));
    Evidence { name: row.name.into(), estimate, interval, verdict, caveat }
}

pub(super) fn is_ceiling(relation: Relation) -> bool {
    matches!(relation, Relation::Below | Relation::AtMost | Relation::Equal)
}

/// Whether a queue that keeps growing makes the figure depend on the length of the run.
pub(super) fn grows_with_the_queue(figure: Figure) -> bool {
    figure.unit() == Unit::Seconds || matches!(figure, Figure::QueueMean | Figure::QueuePeak)
}

pub(super) fn percentile_of(figure: Figure) -> Option<f64> {
    match figure {
        Figure::WaitP50 => Some(0.5),
        Figure::WaitP95 => Some(0.95),
        Figure::WaitP99 => Some(0.99),
        _ => None,
    }
}

/// A row's waits leave out the jobs that never start, which would otherwise flatter it.
fn is_missed_by_endless_waits(goal: &Goal, row: &Row) -> bool {
    let count = |figure| row.value(figure).unwrap_or(0.0);
    let stranded = count(Figure::NeverStarted);
    let is_past_limit = |share: f64| {
        // A group creates no jobs: its count is of those that ran there.
        let is_group = row.id.breakdown() == Some(Breakdown::Groups);
        let jobs = count(Figure::Created) + if is_group { stranded } else { 0.0 };
        let of_started = share * jobs / (jobs - stranded);
        let wait = row.waits().quantile(of_started).filter(|_| of_started <= 1.0);
        wait.is_none_or(|wait| !goal.relation.holds(wait.secs(), goal.limit))
    };
    stranded > 0.0 && percentile_of(goal.measure.figure).is_none_or(is_past_limit)
}
