//! The figures of one set of jobs, pooled over replications.

use std::sync::OnceLock;

use super::queues::keeps_growing;
use super::tally::Tally;
use super::waits::Grain;
use super::{Basis, Estimate, RowId, Utilization, WaitDistribution};
use crate::engine::Cause;
use crate::model::{Figure, Time};

/// One line of a table. Figures are worked out when they are asked for.
#[derive(Debug)]
pub struct Row<'s> {
    /// Which jobs.
    pub id: RowId,
    /// What users call them.
    pub name: &'s str,
    pub(super) tallies: &'s [Tally],
    pub(super) is_random: bool,
    pub(super) pooled: OnceLock<WaitDistribution>,
}

/// A row's mean wait by cause. All zero unless the detail is full.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CauseSplit([f64; Cause::ALL.len()]);

impl CauseSplit {
    /// Seconds a job.
    pub fn secs(&self, causes: &[Cause]) -> f64 {
        causes.iter().fold(0.0, |sum, &cause| sum + self.0[cause as usize])
    }

    /// From 0 to 1; zero where nothing waits.
    pub fn share(&self, causes: &[Cause]) -> f64 {
        self.secs(causes) / self.secs(&Cause::ALL).max(f64::MIN_POSITIVE)
    }

    /// The cause of the most waiting, if anything waits.
    pub fn main(&self) -> Option<Cause> {
        let secs = |&cause: &Cause| self.0[cause as usize];
        let present = Cause::ALL.into_iter().filter(|cause| secs(cause) > 0.0);
        present.max_by(|one, other| secs(one).total_cmp(&secs(other)))
    }
}

impl Row<'_> {
    /// None for waits where no job started, and for utilization where there is no capacity.
    pub fn figure(&self, figure: Figure) -> Option<Estimate> {
        let per_job = |part: fn(&Tally) -> f64| self.ratio(|it| (part(it), it.sums.started as f64));
        let per_run = |count: fn(&Tally) -> u32| self.ratio(|tally| (count(tally).into(), 1.0));
        let extreme = |value: f64| Estimate::bare(value, Basis::Extreme, self.is_random);
        match figure {
            Figure::WaitMean => per_job(|tally| tally.sums.wait as f64 / 1e6),
            Figure::WaitP50 => self.percentile(0.5),
            Figure::WaitP95 => self.percentile(0.95),
            Figure::WaitP99 => self.percentile(0.99),
            Figure::WaitMax => {
                let started = self.tallies.iter().filter(|tally| tally.sums.started > 0);
                started.map(|tally| tally.sums.longest_wait).max().map(Time::secs).map(extreme)
            }
            Figure::WaitShare => Some(per_job(|tally| tally.sums.waited as f64)?.at_most(1.0)),
            Figure::QueueMean => self.over_time(|tally| tally.queue.area as f64),
            Figure::QueuePeak => {
                Some(extreme(self.tallies.iter().map(|tally| tally.queue.peak).max()? as f64))
            }
            Figure::Throughput => {
                self.over_time(|tally| tally.sums.ended as f64 * Time::HOUR.micros() as f64)
            }
            Figure::Created => per_run(|tally| tally.counts.created),
            Figure::Failed => per_run(|tally| tally.counts.failed),
            Figure::NeverStarted => per_run(|tally| tally.counts.never_started),
            Figure::Skipped => per_run(|tally| tally.counts.skipped),
            Figure::Overfilled => per_run(|tally| tally.counts.overfilled),
            Figure::Utilization => Some(self.utilization()?.mean),
            Figure::PeakUtilization => Some(self.utilization()?.peak),
        }
    }

    /// The figure without its interval.
    pub fn value(&self, figure: Figure) -> Option<f64> {
        Some(self.figure(figure)?.value)
    }

    /// The jobs that its waits are about, in all replications together.
    pub fn measured_jobs(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.sums.started).sum()
    }

    /// The waits of those jobs.
    pub fn waits(&self) -> &WaitDistribution {
        let each = self.tallies.iter().map(|tally| &tally.waits);
        self.pooled.get_or_init(|| WaitDistribution::pooled(each))
    }

    /// What those jobs waited for.
    pub fn causes(&self) -> CauseSplit {
        let jobs = self.measured_jobs().max(1) as f64;
        let total =
            |cause: usize| self.tallies.iter().map(|it| it.sums.cause_secs[cause]).sum::<f64>();
        CauseSplit(std::array::from_fn(|cause| total(cause) / jobs))
    }

    /// The mean wait of the workflow jobs and approvals that its waits leave out. For a sliced
    /// template, that is how long a launch waits before it is sliced.
    pub fn workflow_wait(&self) -> Option<Estimate> {
        self.ratio(|tally| (tally.workflows.1 as f64 / 1e6, tally.workflows.0 as f64))
    }

    /// The mean number of its jobs that are running.
    pub fn concurrent_jobs(&self) -> Option<Estimate> {
        self.over_time(|tally| tally.sums.running as f64)
    }

    /// The most pods at once in any replication, if it is a container group.
    pub fn peak_pods(&self) -> Option<u32> {
        self.tallies.iter().filter_map(|tally| tally.usage.peak_pods).max()
    }

    /// Whether its queue keeps growing, so that its waits depend on the length of the run.
    pub fn is_overloaded(&self) -> bool {
        keeps_growing(self.tallies.iter().map(|tally| &tally.queue))
    }

    /// The figure of each replication on its own.
    pub(crate) fn by_replication(
        &self,
        figure: Figure,
    ) -> impl Iterator<Item = Option<f64>> + Clone {
        let alone = |tallies| Row { tallies, pooled: OnceLock::new(), ..*self };
        self.tallies.chunks(1).map(move |tallies| alone(tallies).value(figure))
    }

    /// The share of itself by which a percentile may have been rounded.
    pub(crate) fn rounding(&self) -> f64 {
        match self.id {
            RowId::Overall | RowId::Group(_) => Grain::Fine.rounding(),
            _ => Grain::Coarse.rounding(),
        }
    }

    fn ratio(&self, parts: impl Fn(&Tally) -> (f64, f64)) -> Option<Estimate> {
        Estimate::ratio(self.tallies.iter().map(&parts), self.is_random)
    }

    fn over_time(&self, area: impl Fn(&Tally) -> f64) -> Option<Estimate> {
        self.ratio(|tally| (area(tally), tally.window.micros() as f64))
    }

    fn percentile(&self, share: f64) -> Option<Estimate> {
        let each = self.tallies.iter().map(|tally| &tally.waits);
        Estimate::percentile(share, self.waits(), each, self.is_random)
    }

    fn utilization(&self) -> Option<Utilization> {
        Utilization::of(self.tallies.iter().map(|tally| &tally.usage), self.is_random)
    }
}
