//! The same jobs on two sides.

use indexmap::IndexMap;

use crate::model::{Figure, Subject, Unit};
use crate::stats::{Basis, Estimate, Interval, Row, Sample};
use crate::study::goals::percentile_of;

/// Rows go by name, since ids differ from one side to the next. At least one is there.
pub(super) struct Pair<'s> {
    pub name: &'s str,
    pub base: Option<Row<'s>>,
    pub other: Option<Row<'s>>,
}

impl<'s> Pair<'s> {
    pub fn overall(base: &'s Sample, other: &'s Sample) -> Self {
        Self { name: base.overall().name, base: Some(base.overall()), other: Some(other.overall()) }
    }

    /// Those of a subject, in the base's order and then the other's.
    pub fn all(subject: &Subject, base: &'s Sample, other: &'s Sample) -> Vec<Self> {
        let alone = |name| Self { name, base: None, other: None };
        let mut pairs = IndexMap::new();
        for row in base.rows_of(subject) {
            let pair = pairs.entry(row.name).or_insert(alone(row.name));
            pair.base = Some(row);
        }
        for row in other.rows_of(subject) {
            let pair = pairs.entry(row.name).or_insert(alone(row.name));
            pair.other = Some(row);
        }
        pairs.into_values().collect()
    }

    /// The base's figure and the other's. A side without the row counts no jobs in it.
    pub fn estimates(&self, figure: Figure) -> [Option<Estimate>; 2] {
        let is_count = matches!(figure.unit(), Unit::Jobs | Unit::JobsPerHour);
        [&self.base, &self.other].map(|row| match row {
            Some(row) => row.figure(figure),
            None => is_count.then(Estimate::zero),
        })
    }

    /// None unless both sides have the figure.
    pub fn figures(&self, figure: Figure) -> Option<Figures> {
        let [base, other] = self.estimates(figure);
        Some(self.join(figure, base?, other?))
    }

    /// For a maximum, the mean of each replication's own. Unlike the maximum of all, that settles
    /// as replications are added, and so has an interval.
    pub fn steady_figures(&self, figure: Figure) -> Option<Figures> {
        let [base, other] = self.estimates(figure);
        let steady = |row: &Option<Row>, estimate: Estimate| match row {
            Some(row) if estimate.basis == Basis::Extreme => {
                let each: Vec<_> = row.by_replication(figure).collect();
                Estimate::ratio(each.iter().map(|it| it.map_or((0.0, 0.0), |max| (max, 1.0))), true)
            }
            _ => Some(estimate),
        };
        Some(self.join(figure, steady(&self.base, base?)?, steady(&self.other, other?)?))
    }

    pub fn join(&self, figure: Figure, base: Estimate, other: Estimate) -> Figures {
        let is_same = base.value == other.value && self.agrees_in_every_replication(figure);
        let is_rounded =
            percentile_of(figure).is_some() && base.basis.max(other.basis) > Basis::Exact;
        let row = self.base.as_ref().filter(|_| is_rounded);
        let rounding = row.map_or(0.0, Row::rounding) * base.value.max(other.value);
        Figures { base, other, is_same, rounding }
    }

    fn agrees_in_every_replication(&self, figure: Figure) -> bool {
        let (Some(base), Some(other)) = (&self.base, &self.other) else { return true };
        let (base, other) = (base.by_replication(figure), other.by_replication(figure));
        // A side with nothing random has one replication, which stands for all.
        let count = base.size_hint().0.max(other.size_hint().0);
        base.cycle().take(count).eq(other.cycle().take(count))
    }
}

/// One figure on both sides.
pub(super) struct Figures {
    pub base: Estimate,
    pub other: Estimate,
    /// Whether the sides agree in every replication, which needs no interval to be believed.
    pub is_same: bool,
    /// Paired intervals can be narrower than the steps in which a percentile is kept.
    rounding: f64,
}

impl Figures {
    /// Where the other's figure less the base's lies.
    pub fn change(&self, confidence: f64) -> Option<Interval> {
        if self.is_same {
            Some(Interval { low: 0.0, high: 0.0 })
        } else {
            self.beyond(0.0, confidence)
        }
    }

    /// The same, less a further `share` of the base's figure.
    pub fn beyond(&self, share: f64, confidence: f64) -> Option<Interval> {
        let Interval { low, high } =
            self.other.minus(&self.base, 1.0 + share).skewed_interval_at(confidence)?;
        Some(Interval { low: low - self.rounding, high: high + self.rounding })
    }

    /// The larger of the two.
    pub fn size(&self) -> f64 {
        self.base.value.max(self.other.value)
    }

    /// The weaker of the two.
    pub fn basis(&self) -> Basis {
        self.base.basis.max(self.other.basis)
    }
}
