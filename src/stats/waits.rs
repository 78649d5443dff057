//! The distribution of waits: exact while there are few, and in a histogram from then on.

use hdrhistogram::Histogram;

use crate::model::Time;

/// How closely many waits are kept.
#[derive(Clone, Copy, Debug)]
pub(super) enum Grain {
    /// Within 0.1%.
    Fine,
    /// Within 0.8% or a millisecond, for the thousands of templates of a large site.
    Coarse,
}

impl Grain {
    pub fn rounding(self) -> f64 {
        match self {
            Self::Fine => 0.001,
            Self::Coarse => 0.008,
        }
    }

    fn exact_waits(self) -> usize {
        match self {
            Self::Fine => 4096,
            Self::Coarse => 128,
        }
    }

    fn histogram(self) -> Option<Histogram<u32>> {
        let (least_micros, digits) = match self {
            Self::Fine => (1, 3),
            Self::Coarse => (1024, 2),
        };
        let mut histogram =
            Histogram::new_with_bounds(least_micros, 2 * least_micros, digits).ok()?;
        histogram.auto(true);
        Some(histogram)
    }
}

/// The waits above zero of a run in progress.
#[derive(Clone, Debug)]
pub(super) struct WaitLog {
    grain: Grain,
    exact: Vec<Time>,
    histogram: Option<Histogram<u32>>,
}

impl WaitLog {
    pub fn new(grain: Grain) -> Self {
        Self { grain, exact: vec![], histogram: None }
    }

    #[inline]
    pub fn add(&mut self, wait: Time) {
        match &mut self.histogram {
            // It grows to hold any time that the clock can show.
            Some(histogram) => _ = histogram.record(wait.micros()),
            None => self.add_exact(wait),
        }
    }

    fn add_exact(&mut self, wait: Time) {
        self.exact.push(wait);
        if self.exact.len() == self.grain.exact_waits() {
            self.histogram = self.grain.histogram();
            std::mem::take(&mut self.exact).into_iter().for_each(|wait| self.add(wait));
        }
    }

    pub fn finish(self, zero_waits: u64, longest: Time) -> WaitDistribution {
        let mut counts = vec![(Time::ZERO, zero_waits)];
        counts.extend(self.exact.into_iter().map(|wait| (wait, 1)));
        if let Some(histogram) = self.histogram {
            counts.extend(histogram.iter_recorded().map(|bin| {
                let most = bin.value_iterated_to();
                let least = histogram.lowest_equivalent(most).max(1);
                (roundest(least, most).min(longest), bin.count_at_value().into())
            }));
        }
        WaitDistribution::of(counts)
    }
}

/// Fixed delays and users' limits are round numbers, so these stand for their bins and stay exact.
fn roundest(least_micros: u64, most_micros: u64) -> Time {
    let steps = std::iter::successors(Some(1_u64), |step| step.checked_mul(10));
    let rounded = steps.map_while(|step| least_micros.checked_next_multiple_of(step));
    Time::from_micros(rounded.take_while(|&it| it <= most_micros).last().unwrap_or(least_micros))
}

/// How many jobs waited how long.
#[derive(Clone, Debug, Default)]
pub struct WaitDistribution {
    /// Each distinct wait in rising order, with the jobs that waited no longer.
    steps: Box<[(Time, u64)]>,
}

impl WaitDistribution {
    /// From waits and the jobs that had each, in any order.
    pub fn of(mut counts: Vec<(Time, u64)>) -> Self {
        counts.retain(|&(_, jobs)| jobs > 0);
        counts.sort_by_key(|&(wait, _)| wait);
        let mut so_far = 0;
        let steps = counts.chunk_by(|one, other| one.0 == other.0).map(|alike| {
            so_far += alike.iter().map(|&(_, jobs)| jobs).sum::<u64>();
            (alike[0].0, so_far)
        });
        Self { steps: steps.collect() }
    }

    pub(super) fn pooled<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        Self::of(parts.into_iter().flat_map(Self::counts).collect())
    }

    /// Each distinct wait in rising order, with the jobs that had it.
    pub fn counts(&self) -> impl Iterator<Item = (Time, u64)> {
        let mut before = 0;
        (self.steps.iter())
            .map(move |&(wait, so_far)| (wait, so_far - std::mem::replace(&mut before, so_far)))
    }

    /// All of the jobs.
    pub fn jobs(&self) -> u64 {
        self.jobs_within(Time::NEVER)
    }

    /// The jobs that waited no longer than this.
    pub fn jobs_within(&self, limit: Time) -> u64 {
        let within = self.steps.partition_point(|&(wait, _)| wait <= limit);
        self.steps[..within].last().map_or(0, |&(_, so_far)| so_far)
    }

    /// The least wait that this share of the jobs stay within.
    pub fn quantile(&self, share: f64) -> Option<Time> {
        let jobs = self.jobs();
        // The product of a share and a count can come out just above the whole number that it is.
        let rank = (share * jobs as f64 * (1.0 - 1e-14)).ceil() as u64;
        let step = self.steps.partition_point(|&(_, so_far)| so_far < rank.min(jobs));
        self.steps.get(step).map(|&(wait, _)| wait)
    }
}
