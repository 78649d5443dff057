//! A figure, and how far it may be from the truth.
//!
//! Jobs of one run are correlated, so every interval comes from how whole replications differ. An
//! estimate keeps what each replication adds to its error, which is all that a difference between
//! two scenarios on the same random jobs needs.

use std::cell::Cell;

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::WaitDistribution;

/// The confidence of every interval that is shown.
pub const CONFIDENCE: f64 = 0.95;
/// A percentile needs this many jobs beyond it.
const FEWEST_JOBS_BEYOND: f64 = 10.0;

/// What a figure rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// Nothing in the scenario is random.
    Exact,
    /// Several replications.
    Replications,
    /// A percentile with too few jobs beyond it.
    TooFewJobs,
    /// One replication.
    OneSample,
    /// A maximum, which grows with the number of replications.
    Extreme,
}

/// Where the true figure lies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct Interval {
    /// Its lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// A figure pooled over replications.
#[derive(Clone, Debug, PartialEq)]
pub struct Estimate {
    /// In the figure's unit.
    pub value: f64,
    /// Only [`Basis::Exact`] and [`Basis::Replications`] give an interval.
    pub basis: Basis,
    /// To first order, the error is the mean of one such term from each replication.
    deviations: Vec<f64>,
    /// The share of the interval's width that lies above the value.
    share_above: f64,
    possible: Interval,
}

impl Estimate {
    pub(super) fn bare(value: f64, basis: Basis, is_random: bool) -> Self {
        let basis = if is_random { basis } else { Basis::Exact };
        let possible = Interval { low: 0.0, high: f64::INFINITY };
        Self { value, basis, deviations: vec![], share_above: 0.5, possible }
    }

    /// A figure that is known to be zero.
    pub(crate) fn zero() -> Self {
        Self::bare(0.0, Basis::Exact, false)
    }

    /// The sum of the first parts over that of the second, one pair for each replication.
    pub(crate) fn ratio(
        parts: impl Iterator<Item = (f64, f64)> + Clone,
        is_random: bool,
    ) -> Option<Self> {
        let add = |(count, over, under), (more, less)| (count + 1.0, over + more, under + less);
        let (count, over, under): (f64, f64, f64) = parts.clone().fold((0.0, 0.0, 0.0), add);
        let value = (under > 0.0).then(|| over / under)?;
        // A replication with no jobs says nothing about their mean.
        let telling = parts.clone().filter(|&(_, less)| less > 0.0).count();
        let basis = match (count > 1.0, telling > 1) {
            (false, _) => Basis::OneSample,
            (true, false) => Basis::TooFewJobs,
            (true, true) => Basis::Replications,
        };
        let deviations = parts.map(|(more, less)| (more - value * less) * count / under).collect();
        Some(Self { deviations, ..Self::bare(value, basis, is_random) })
    }

    /// Woodruff's method: the share of jobs within the percentile is a ratio like any other, and
    /// the pooled distribution turns its interval back into waits.
    pub(super) fn percentile<'a>(
        share: f64,
        pooled: &WaitDistribution,
        replications: impl Iterator<Item = &'a WaitDistribution> + Clone,
        is_random: bool,
    ) -> Option<Self> {
        let wait = pooled.quantile(share)?;
        let parts = replications.map(|each| (each.jobs_within(wait) as f64, each.jobs() as f64));
        let within = Self::ratio(parts, is_random)?;
        let is_thin = pooled.jobs() as f64 * (1.0 - share) < FEWEST_JOBS_BEYOND - 1e-9;
        let basis = if is_thin { Basis::TooFewJobs } else { within.basis };
        let mut estimate = Self::bare(wait.secs(), basis, is_random);
        if estimate.basis == Basis::Replications {
            let margin = within.margin(CONFIDENCE);
            let (low, high) = (pooled.quantile(share - margin)?, pooled.quantile(share + margin)?);
            let width = (high - low).secs();
            let secs_per_share = if width > 0.0 { width / (2.0 * margin) } else { 0.0 };
            estimate.deviations = within.deviations.iter().map(|it| -it * secs_per_share).collect();
            estimate.share_above = if width > 0.0 { (high - wait).secs() / width } else { 0.5 };
        }
        Some(estimate)
    }

    pub(super) fn at_most(mut self, most: f64) -> Self {
        self.possible.high = most;
        self
    }

    /// The interval at [`CONFIDENCE`].
    pub fn interval(&self) -> Option<Interval> {
        self.interval_at(CONFIDENCE)
    }

    /// The two-sided interval that holds the true figure with this chance.
    pub fn interval_at(&self, confidence: f64) -> Option<Interval> {
        let width = match self.basis {
            Basis::Exact => 0.0,
            Basis::Replications => 2.0 * self.margin(confidence),
            Basis::TooFewJobs | Basis::OneSample | Basis::Extreme => return None,
        };
        Some(Interval {
            low: (self.value - width * (1.0 - self.share_above)).max(self.possible.low),
            high: (self.value + width * self.share_above).min(self.possible.high),
        })
    }

    /// The standard deviation of the value, as far as the replications tell.
    pub fn standard_error(&self) -> f64 {
        let count = self.deviations.len() as f64;
        let squares: f64 = self.deviations.iter().map(|each| each * each).sum();
        if count > 1.0 { (squares / (count * (count - 1.0))).sqrt() } else { 0.0 }
    }

    /// The interval, lengthened on the side of the replications' long tail by Johnson's (1978)
    /// term for skewness. A plain interval falls short on that side more often than it says.
    pub(crate) fn skewed_interval_at(&self, confidence: f64) -> Option<Interval> {
        let (Interval { low, high }, error) =
            (self.interval_at(confidence)?, self.standard_error());
        if low == high {
            return Some(Interval { low, high });
        }
        let moment = |power| self.deviations.iter().map(|it| (it / error).powi(power)).sum::<f64>();
        let skew = moment(3) / (moment(2) * moment(2).sqrt());
        // The term is for a normal quantile. A few replications make Student's far larger.
        let reach = Normal::standard().inverse_cdf(0.5 + confidence / 2.0);
        let shift = error * skew * (2.0 * reach * reach + 1.0) / 6.0;
        Some(Interval { low: low + shift.min(0.0), high: high + shift.max(0.0) })
    }

    fn margin(&self, confidence: f64) -> f64 {
        let (error, freedom) = (self.standard_error(), self.deviations.len() as f64 - 1.0);
        if error > 0.0 { error * t_quantile(confidence, freedom) } else { 0.0 }
    }

    /// This less `factor` times `base`. Both must come from the same replications, which are then
    /// taken in pairs. A factor of 1.1 asks whether this is more than 10% above `base`.
    pub fn minus(&self, base: &Self, factor: f64) -> Self {
        let deviation = |of: &Self, at: usize| of.deviations.get(at).copied().unwrap_or(0.0);
        let pairs = 0..self.deviations.len().max(base.deviations.len());
        Self {
            value: self.value - factor * base.value,
            basis: self.basis.max(base.basis),
            deviations: pairs
                .map(|at| deviation(self, at) - factor * deviation(base, at))
                .collect(),
            share_above: 0.5,
            possible: Interval { low: f64::NEG_INFINITY, high: f64::INFINITY },
        }
    }
}

/// The last answer is kept: it is slow to find, and a large report asks for it 100,000 times.
fn t_quantile(confidence: f64, freedom: f64) -> f64 {
    thread_local!(static LAST: Cell<[f64; 3]> = const { Cell::new([f64::NAN; 3]) });
    if LAST.get()[..2] != [confidence, freedom] {
        let quantile = |law: StudentsT| law.inverse_cdf(0.5 + confidence.clamp(0.0, 1.0) / 2.0);
        LAST.set([confidence, freedom, StudentsT::new(0.0, 1.0, freedom).map_or(0.0, quantile)]);
    }
    LAST.get()[2]
}
