//! `warmup: auto`: how long a site that starts empty takes to settle, by MSER-5.
//!
//! The series is the number of pending and running jobs, averaged over pilot runs. The marginal
//! standard error rule (White, 1997) drops the first batches that leave the mean of the rest with
//! the smallest standard error.

use std::fmt;

use rayon::prelude::*;

use super::{Progress, Simulation};
use crate::engine::{Halt, Job, Observer, Record};
use crate::model::{Model, Time};

/// Pilots have replication numbers of their own, so that no result rests on the runs that chose it.
const FIRST_PILOT: u64 = 1 << 48;
const PILOTS: usize = 5;
/// Each is the mean of five of a thousand steps.
const BATCHES: u64 = 200;
const FEWEST_BATCHES: u64 = 4;
/// From the third quarter of a run to the last, a steadily growing queue rises by 1.4.
const RISE: f64 = 1.1;

/// The warm-up that was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Warmup {
    /// None, since the run is too short to tell the start from the load's own rhythm.
    TooShort,
    /// None, since the queue is still growing halfway through.
    NeverSettles,
    /// This long.
    Settles(Time),
}

impl Warmup {
    /// When statistics begin.
    pub fn time(self) -> Time {
        match self {
            Self::Settles(time) => time,
            Self::TooShort | Self::NeverSettles => Time::ZERO,
        }
    }
}

impl fmt::Display for Warmup {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Settles(time) => write!(out, "The warm-up is {time}, chosen by MSER-5."),
            Self::NeverSettles => {
                out.write_str("There is no warm-up: by MSER-5 the site does not settle in time.")
            }
            Self::TooShort => write!(
                out,
                "There is no warm-up: MSER-5 needs a `duration` in which the load repeats \
                 {FEWEST_BATCHES} times."
            ),
        }
    }
}

/// If any side says `warmup: auto`, gives them all the warm-up of the slowest to settle.
pub fn settle(sides: &mut [&mut Simulation], progress: &Progress) -> Result<Option<Warmup>, Halt> {
    if !sides.iter().any(|side| side.model.auto_warmup) {
        return Ok(None);
    }
    let shortest = sides.iter().filter_map(|side| side.model.duration).min().unwrap_or_default();
    let each = sides.par_iter().map(|side| choose(side, shortest, progress));
    let warmup = each.collect::<Result<Vec<_>, _>>()?.into_iter().max();
    for side in sides {
        side.model.warmup = warmup.map_or(Time::ZERO, Warmup::time);
        side.model.auto_warmup = false;
    }
    Ok(warmup)
}

fn choose(side: &Simulation, until: Time, progress: &Progress) -> Result<Warmup, Halt> {
    let cycle = cycle(&side.model, until);
    let batch = Time::from_micros(until.micros() / BATCHES).max(cycle).next_tick(cycle, Time::ZERO);
    let batches = (until.micros() / batch.micros()) as usize;
    if batches < FEWEST_BATCHES as usize || side.model.duration.is_none() {
        return Ok(Warmup::TooShort);
    }
    let pilots = (0..side.default_replications().min(PILOTS) as u64).into_par_iter().map(|pilot| {
        let mut census = Census { batch, areas: vec![0.0; batches], alive: 0, now: Time::ZERO };
        side.observe(FIRST_PILOT + pilot, &mut (progress, &mut census))?;
        census.advanced(until);
        Ok(census.areas)
    });
    let pilots: Vec<_> = match pilots.collect() {
        Ok(pilots) => pilots,
        Err(Halt::Interrupted) => return Err(Halt::Interrupted),
        // Only a far overloaded site passes the engine's limits.
        Err(_) => return Ok(Warmup::NeverSettles),
    };
    let total = |at: usize| pilots.iter().map(|areas: &Vec<f64>| areas[at]).sum();
    let dropped = truncation(&(0..batches).map(total).collect::<Vec<_>>());
    Ok(dropped.map_or(Warmup::NeverSettles, |count| Warmup::Settles(batch.times(count as u64))))
}

/// The time in which the load repeats. Batches are whole cycles, so that a nightly peak at the
/// start of a run is not cut off as a transient.
fn cycle(model: &Model, until: Time) -> Time {
    let rhythms = || model.arrivals.iter().filter_map(|stream| stream.rhythm.as_deref());
    if model.schedules.is_empty() && model.launches.is_empty() && rhythms().next().is_none() {
        return if until < Time::MINUTE.times(BATCHES) { Time::SECOND } else { Time::MINUTE };
    }
    let repeats_every = |cycle: &Time| {
        let hours = (cycle.micros() / Time::HOUR.micros()) as usize;
        let span = until.min(Time::WEEK.times(2));
        rhythms().all(|rhythm| rhythm.weights.starts_with(&rhythm.weights[hours..]))
            && is_even(model.launches.iter().map(|launch| launch.at), *cycle, until)
            && model.schedules.iter().all(|schedule| {
                let firings = schedule.rule.between(model.start, span.date(model.start));
                is_even(firings.map(|date| Time::of(date, model.start)), *cycle, span)
            })
    };
    [Time::HOUR, Time::DAY].into_iter().find(repeats_every).unwrap_or(Time::WEEK)
}

/// Whether each whole cycle holds about as many of these times as any other.
fn is_even(times: impl Iterator<Item = Time>, cycle: Time, until: Time) -> bool {
    let mut counts = vec![0_u64; (until.micros() / cycle.micros()) as usize];
    for time in times {
        if let Some(count) = counts.get_mut((time.micros() / cycle.micros()) as usize) {
            *count += 1;
        }
    }
    let fewest = counts.iter().min().copied().unwrap_or(0);
    counts.iter().all(|&count| count <= fewest + fewest / 4)
}

/// How many batches to drop, up to half; none if the series is still rising after that.
fn truncation(series: &[f64]) -> Option<usize> {
    let squared_error = |&dropped: &usize| {
        let (rest, count) = (&series[dropped..], (series.len() - dropped) as f64);
        let mean = rest.iter().sum::<f64>() / count;
        rest.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count * count)
    };
    let half = series.len() / 2;
    let best = (0..=half).min_by(|one, other| squared_error(one).total_cmp(&squared_error(other)));
    let quarter = half / 2;
    let sum = |from_end: usize| series.iter().rev().skip(from_end).take(quarter).sum::<f64>();
    best.filter(|&dropped| dropped < half || sum(0) <= RISE * sum(quarter))
}

/// Sums the jobs alive over the time of each batch.
struct Census {
    batch: Time,
    areas: Vec<f64>,
    alive: u64,
    now: Time,
}

impl Observer for Census {
    fn advanced(&mut self, now: Time) {
        while self.now < now {
            let position = self.now.micros() / self.batch.micros();
            let Some(area) = self.areas.get_mut(position as usize) else { return };
            let until = now.min(self.batch.times(position + 1));
            *area += self.alive as f64 * (until - self.now).secs();
            self.now = until;
        }
    }

    fn created(&mut self, _: &Job) {
        self.alive += 1;
    }

    fn finished(&mut self, record: &Record) {
        self.alive -= u64::from(record.finished.is_some());
    }
}
