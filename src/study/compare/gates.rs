//! Whether the evidence shows that a change stays within a limit.

use rayon::prelude::*;

use super::pair::{Figures, Pair};
use super::{Difference, Mark, RoutingChanges};
use crate::model::{Figure, Gate, Goal, Measure, Relation, Subject, Threshold, Trigger, Unit};
use crate::stats::{Basis, CONFIDENCE, Estimate, Interval, Row, Sample};
use crate::study::goals::{Caveat, Verdict, for_each_of, grows_with_the_queue, telling, weigh};

/// What one row says of a gate.
#[derive(Clone, Debug, PartialEq)]
pub struct GateRow {
    /// None for all jobs.
    pub name: Option<String>,
    /// How its figure changed.
    pub difference: Difference,
    /// [`Verdict::Met`] if it stays within the limit.
    pub verdict: Verdict,
    /// What else bears on the verdict.
    pub caveat: Option<Caveat>,
}

/// What a comparison says of a gate.
#[derive(Clone, Debug, PartialEq)]
pub struct GateResult {
    /// What counts as a failure.
    pub text: String,
    /// [`Verdict::Met`] if the evidence shows that there is none.
    pub verdict: Verdict,
    /// The worst verdict first, and within it the worst change. None for `routing.changed`.
    pub rows: Vec<GateRow>,
}

impl GateResult {
    pub(super) fn of(gate: &Gate, base: &Sample, other: &Sample, routing: &RoutingChanges) -> Self {
        let text = gate.text.clone();
        let Trigger::Passes { measure, relation, thresholds } = &gate.trigger else {
            let is_changed = routing.rerouted().next().is_some();
            let verdict = if is_changed { Verdict::Missed } else { Verdict::Met };
            return Self { text, verdict, rows: vec![] };
        };
        let pairs = Pair::all(&measure.subject, base, other);
        let to_miss = for_each_of(pairs.len(), CONFIDENCE);
        let limit = Limit { measure, fails: *relation, thresholds, to_miss };
        let rows = pairs.par_iter().map(|pair| {
            let (verdict, caveat) = limit.judge(pair);
            let difference = Difference::of(pair, measure.figure, CONFIDENCE);
            let name = (measure.subject != Subject::Overall).then(|| pair.name.into());
            GateRow { name, difference, verdict, caveat }
        });
        Self::of_rows(text, rows.collect(), is_rise(*relation))
    }

    /// The rows that do not pass, or else the closest.
    pub fn telling_rows(&self) -> &[GateRow] {
        telling(&self.rows, |row| row.verdict)
    }

    /// With no rows, neither side has the jobs that the gate is about.
    pub(super) fn of_rows(text: String, mut rows: Vec<GateRow>, fails_on_rise: bool) -> Self {
        let sign = if fails_on_rise { -1.0 } else { 1.0 };
        let fit = |row: &GateRow| sign * row.difference.change().unwrap_or(0.0);
        rows.sort_by(|one, next| {
            next.verdict.cmp(&one.verdict).then(fit(one).total_cmp(&fit(next)))
        });
        Self { text, verdict: rows.first().map_or(Verdict::Met, |row| row.verdict), rows }
    }
}

pub(super) fn is_rise(relation: Relation) -> bool {
    matches!(relation, Relation::Above | Relation::AtLeast)
}

struct Limit<'g> {
    measure: &'g Measure,
    fails: Relation,
    thresholds: &'g [Threshold],
    /// One row of many is enough to fail, so a failure has to allow for their number.
    to_miss: f64,
}

type Finding = (Verdict, Option<Caveat>);

impl Limit<'_> {
    /// A failure has to pass every threshold, so the best of their verdicts counts.
    fn judge(&self, pair: &Pair) -> Finding {
        let each = self.thresholds.iter().map(|&threshold| match (threshold, &pair.other) {
            (Threshold::Level(limit), Some(row)) => self.judge_level(limit, row),
            _ => self.judge_change(threshold, pair),
        });
        each.min_by_key(|&(verdict, _)| verdict).unwrap_or((Verdict::Unclear, None))
    }

    fn holds(&self) -> Relation {
        match self.fails {
            Relation::Above => Relation::AtMost,
            Relation::AtLeast => Relation::Below,
            Relation::Below => Relation::AtLeast,
            Relation::AtMost | Relation::Equal => Relation::Above,
        }
    }

    /// Jobs that are not there pass a gate on `*`, but a gate that names them has lost its object.
    fn without_jobs(&self, caveat: Caveat) -> Finding {
        let is_each = matches!(self.measure.subject, Subject::Each(_));
        (if is_each { Verdict::Met } else { Verdict::Unclear }, Some(caveat))
    }

    fn judge_level(&self, limit: f64, row: &Row) -> Finding {
        let measure = self.measure.clone();
        let goal = Goal { text: String::new(), measure, relation: self.holds(), limit };
        match weigh(&goal, row, CONFIDENCE, self.to_miss) {
            found if found.caveat == Some(Caveat::NothingMeasured) => {
                self.without_jobs(Caveat::NothingMeasured)
            }
            found => (found.verdict, found.caveat),
        }
    }

    fn judge_change(&self, threshold: Threshold, pair: &Pair) -> Finding {
        let figure = self.measure.figure;
        let is_stranded =
            || Difference::of(pair, Figure::NeverStarted, CONFIDENCE).change() > Some(0.0);
        let finding = match pair.estimates(figure) {
            [_, None] if figure.unit() == Unit::Seconds && is_stranded() => {
                return (Verdict::Missed, Some(Caveat::NeverStart));
            }
            [None, None] => return (Verdict::Met, Some(Caveat::NothingMeasured)),
            [Some(_), None] => return self.without_jobs(Caveat::OneSided),
            // What stays within the limit even from a base of zero stays within it from any.
            [None, Some(other)] => {
                let from_zero = pair.join(figure, Estimate::zero(), other);
                let is_met =
                    is_rise(self.fails) && self.verdict(threshold, &from_zero) == Verdict::Met;
                (if is_met { Verdict::Met } else { Verdict::Unclear }, Some(Caveat::OneSided))
            }
            [Some(base), Some(other)] => {
                self.judge_figures(threshold, pair, &pair.join(figure, base, other))
            }
        };
        match finding {
            (Verdict::Met, _) if pair.other.is_none() => self.without_jobs(Caveat::OneSided),
            (Verdict::Met, _) if self.is_flattered_by_a_short_run(pair) => {
                (Verdict::Unclear, Some(Caveat::Overloaded))
            }
            finding => finding,
        }
    }

    /// A maximum has no interval, so it must agree with that of a typical replication, which has.
    fn judge_figures(&self, threshold: Threshold, pair: &Pair, figures: &Figures) -> Finding {
        if figures.is_same {
            return (self.verdict(threshold, figures), None);
        }
        if figures.basis() != Basis::Extreme {
            return (self.verdict(threshold, figures), Caveat::of(figures.basis()));
        }
        let (base, other) = (figures.base.value, figures.other.value);
        let holds_as_seen = match threshold {
            Threshold::Relative(share) => self.holds().holds(other, base * (1.0 + share)),
            Threshold::Absolute(amount) => self.holds().holds(other, base + amount),
            Threshold::Level(limit) => self.holds().holds(other, limit),
        };
        let as_seen = Verdict::as_seen(holds_as_seen);
        let steady = pair.steady_figures(self.measure.figure);
        let agrees = steady.is_some_and(|steady| self.verdict(threshold, &steady) == as_seen);
        (if agrees { as_seen } else { Verdict::Unclear }, Some(Caveat::Extreme))
    }

    fn verdict(&self, threshold: Threshold, figures: &Figures) -> Verdict {
        let at = |confidence| {
            let (interval, limit) = match threshold {
                // No change is a change of 0%, even from a base of zero.
                Threshold::Relative(share) if figures.is_same => {
                    (figures.change(confidence)?, share)
                }
                Threshold::Relative(share) => (figures.beyond(share, confidence)?, 0.0),
                Threshold::Absolute(amount) => (figures.change(confidence)?, amount),
                Threshold::Level(limit) => (figures.other.interval_at(confidence)?, limit),
            };
            // 110 is not more than 10% above 100, whatever floating point makes of it.
            let snap =
                |end: f64| if (end - limit).abs() < 1e-12 * figures.size() { limit } else { end };
            let interval = Interval { low: snap(interval.low), high: snap(interval.high) };
            Some(Verdict::of(interval, self.holds(), limit))
        };
        let verdict = at(CONFIDENCE);
        if verdict == Some(Verdict::Missed) { at(self.to_miss) } else { verdict }
            .unwrap_or(Verdict::Unclear)
    }

    /// A queue that keeps growing passes any limit in the end, unless the base's grows as fast.
    fn is_flattered_by_a_short_run(&self, pair: &Pair) -> bool {
        let is_overloaded = |row: &Option<Row>| row.as_ref().is_some_and(Row::is_overloaded);
        let is_exact =
            || pair.figures(Figure::Created).is_some_and(|it| it.basis() == Basis::Exact);
        let keeps_up = || {
            let queue = Difference::of(pair, Figure::QueueMean, CONFIDENCE);
            is_overloaded(&pair.base) && matches!(queue.mark, Mark::Same | Mark::Better)
        };
        is_rise(self.fails)
            && grows_with_the_queue(self.measure.figure)
            && is_overloaded(&pair.other)
            && !is_exact()
            && !keeps_up()
    }
}
