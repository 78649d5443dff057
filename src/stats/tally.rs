//! What one replication found for one set of jobs.

use super::gauge::Area;
use super::meters::Usage;
use super::queues::QueueTally;
use super::waits::{Grain, WaitDistribution, WaitLog};
use super::window::Window;
use crate::engine::{Cause, Record, Status};
use crate::model::Time;

/// Over the whole run.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Counts {
    pub created: u32,
    pub failed: u32,
    pub never_started: u32,
    pub skipped: u32,
    pub overfilled: u32,
}

/// Within the window.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(super) struct Sums {
    pub running: Area,
    pub started: u64,
    pub ended: u64,
    pub wait: Area,
    pub waited: u64,
    pub longest_wait: Time,
    pub cause_secs: [f64; Cause::ALL.len()],
}

impl Sums {
    fn add(&mut self, other: &Self) {
        self.started += other.started;
        self.waited += other.waited;
        self.wait += other.wait;
        self.longest_wait = self.longest_wait.max(other.longest_wait);
        self.ended += other.ended;
        self.running += other.running;
        self.cause_secs.iter_mut().zip(other.cause_secs).for_each(|(sum, part)| *sum += part);
    }
}

/// Takes the records of a run in progress. No job is in two accounts of one kind, and one that
/// did not wait touches only the first cache line.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Account {
    pub counts: Counts,
    sums: Sums,
    waits: WaitLog,
}

impl Account {
    pub fn new(grain: Grain) -> Self {
        Self { counts: Counts::default(), sums: Sums::default(), waits: WaitLog::new(grain) }
    }

    #[inline(always)]
    pub fn add(&mut self, record: &Record, window: &Window) {
        let Self { counts, sums, waits } = self;
        counts.created += 1;
        counts.failed += u32::from(record.status == Status::Failed);
        counts.overfilled += u32::from(record.spot.is_some_and(|spot| spot.overfills));
        let Some(started) = record.started else {
            counts.never_started += u32::from(record.status == Status::Pending);
            return;
        };
        let finished = record.finished.unwrap_or(Time::NEVER);
        sums.ended += u64::from((window.from..=window.until).contains(&finished));
        sums.running += Area::from(window.overlap(started, finished).micros());
        if !window.covers_creation(record.job.created) {
            return;
        }
        sums.started += 1;
        let wait = started - record.job.created;
        if wait > Time::ZERO {
            sums.waited += 1;
            sums.wait += Area::from(wait.micros());
            sums.longest_wait = sums.longest_wait.max(wait);
            waits.add(wait);
            if let Some(waited) = record.waited {
                let parts = sums.cause_secs.iter_mut().zip(waited.parts());
                parts.for_each(|(sum, part)| *sum += part.micros() as i64 as f64 * 1e-6);
            }
        }
    }

    pub fn close(self) -> Closed {
        let waits = self.waits.finish(self.sums.started - self.sums.waited, self.sums.longest_wait);
        Closed { counts: self.counts, sums: self.sums, waits }
    }
}

pub(super) struct Closed {
    counts: Counts,
    sums: Sums,
    waits: WaitDistribution,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Tally {
    pub counts: Counts,
    pub sums: Sums,
    pub waits: WaitDistribution,
    /// The workflow jobs that `sums` leaves out: how many started, and their waits together.
    pub workflows: (u64, Area),
    pub queue: QueueTally,
    pub usage: Usage,
    pub window: Time,
}

impl Tally {
    /// The jobs of `measured` count in every figure, and those of `counted` in `jobs.*` alone.
    pub fn of(measured: &[&Closed], counted: &[&Closed]) -> Self {
        let waits = WaitDistribution::pooled(measured.iter().map(|account| &account.waits));
        let mut tally = Self { waits, ..Self::default() };
        for Closed { counts, .. } in measured.iter().chain(counted) {
            tally.counts.created += counts.created;
            tally.counts.failed += counts.failed;
            tally.counts.never_started += counts.never_started;
            tally.counts.skipped = tally.counts.skipped.saturating_add(counts.skipped);
            tally.counts.overfilled += counts.overfilled;
        }
        measured.iter().for_each(|account| tally.sums.add(&account.sums));
        for Closed { sums, .. } in counted {
            tally.workflows = (tally.workflows.0 + sums.started, tally.workflows.1 + sums.wait);
        }
        tally
    }
}
