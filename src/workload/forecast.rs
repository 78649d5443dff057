//! How much work a model holds, without running it.

use super::rhythm::RhythmClock;
use crate::model::{Catalog, Distribution, IdVec, Model, ShapeId, Time};

/// The size of one replication. Every node of a workflow counts, and updates on launch do not.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Forecast {
    /// Jobs expected from listed launches.
    pub listed_jobs: f64,
    /// Jobs expected from arrival streams.
    pub arriving_jobs: f64,
    /// Jobs expected from schedules, if no firing is skipped.
    pub scheduled_jobs: f64,
    /// Whether two replications can differ.
    pub is_random: bool,
}

impl Forecast {
    /// Works it out.
    pub fn of(model: &Model, catalog: &Catalog) -> Self {
        let mut jobs = IdVec::<ShapeId, f64>::new();
        for shape in &catalog.shapes {
            jobs.push(1.0 + shape.children.iter().map(|&child| jobs[child]).sum::<f64>());
        }
        let end = model.duration.unwrap_or(Time::ZERO);
        let arrivals = model.arrivals.iter().zip(&catalog.arrivals).map(|(stream, &shape)| {
            let rhythm = stream.rhythm.as_deref();
            let secs =
                rhythm.map_or(end.secs(), |by| RhythmClock::new(by, model.start, end).total());
            secs / Time::HOUR.secs() * stream.per_hour * f64::from(stream.burst) * jobs[shape]
        });
        let arriving_jobs = arrivals.sum();
        Self {
            listed_jobs: catalog.launches.iter().map(|&shape| jobs[shape]).sum(),
            arriving_jobs,
            scheduled_jobs: scheduled_jobs(model, |schedule| jobs[catalog.schedules[schedule]]),
            is_random: arriving_jobs > 0.0 || has_random_outcomes(model, catalog),
        }
    }

    /// Jobs expected from all sources.
    pub fn jobs(&self) -> f64 {
        self.listed_jobs + self.arriving_jobs + self.scheduled_jobs
    }
}

/// Counts the jobs of schedules in a scattered order, and past a budget assumes that the rest are
/// like them.
fn scheduled_jobs(model: &Model, jobs_of: impl Fn(usize) -> f64) -> f64 {
    const BUDGET: usize = 5_000_000;
    const SCATTER: u32 = 0x9E37_79B9;
    let end = model.duration.unwrap_or(Time::ZERO);
    let mut order = Vec::from_iter(0..model.schedules.len());
    order.sort_by_key(|&schedule| (schedule as u32).wrapping_mul(SCATTER));
    let (mut jobs, mut counted) = (0.0, 0);
    for (done, &schedule) in order.iter().enumerate() {
        if counted > BUDGET {
            return jobs * order.len() as f64 / done as f64;
        }
        let firings = model.schedules[schedule].rule.between(model.start, end.date(model.start));
        jobs += jobs_of(schedule) * extrapolate(&mut firings.inspect(|_| counted += 1), model, end);
    }
    jobs
}

/// Counts firings, and past a sample assumes that they keep their pace, so that a refusal is quick.
fn extrapolate(
    firings: &mut impl Iterator<Item = jiff::Timestamp>,
    model: &Model,
    end: Time,
) -> f64 {
    const SAMPLE: usize = 20_000;
    let Some(first) = firings.next() else { return 0.0 };
    let counted = 1.0 + firings.take(SAMPLE).count() as f64;
    let Some(next) = firings.next() else { return counted };
    let (first, next) = (Time::of(first, model.start), Time::of(next, model.start));
    counted * (end - first).secs() / (next - first).secs()
}

fn has_random_outcomes(model: &Model, catalog: &Catalog) -> bool {
    catalog.shapes.iter().any(|shape| {
        let behaviour = &model.templates[shape.template].behaviour;
        behaviour.base.is_random()
            || behaviour.per_batch.as_ref().is_some_and(Distribution::is_random)
            || behaviour.failure_rate > 0.0 && behaviour.failure_rate < 1.0
    })
}
