//! What the API does not give: the dispatch delay, the phase of the periodic passes, and the preset.
//!
//! The history suggests a few values for each, and a replay under each of them decides.

use super::validate::Pairing;
use super::{Progress, SimulationError as Error};
use crate::import::History;
use crate::model::{Catalog, GroupId, IdVec, Model, Policy, Preset, Time, Wake, quoted};

/// Each round starts from the best replay so far, which shows better which jobs did not queue.
const ROUNDS: usize = 3;
/// A group with fewer jobs to go by has the site's delay.
const FEWEST_JOBS: usize = 3;
/// Times this close count as the same: those of one pass, or two estimates of one delay.
const JITTER: Time = Time::from_micros(200_000);
/// One preset beats the other if its starts are off by less than this share as much.
const CLEARLY_NEARER: f64 = 0.8;
const PHASES_TRIED: usize = 3;

/// The values that are estimated.
#[derive(Clone, PartialEq)]
struct Timing {
    policy: Policy,
    phase: Time,
    startup: Time,
    startups: IdVec<GroupId, Option<Time>>,
}

#[derive(Clone, Copy, Default)]
struct Score {
    /// How far the starts are off, in all. This decides: where starts vary, matches are luck.
    error: Time,
    matched: usize,
}

impl Score {
    fn clearly_beats(self, rival: Self) -> bool {
        self.matched >= rival.matched && self.error < rival.error.scaled(CLEARLY_NEARER)
    }
}

struct Trial {
    timing: Timing,
    score: Score,
    /// The recorded waits of each group's jobs that met no queue in the replay.
    unqueued: IdVec<GroupId, Vec<Time>>,
    /// The delay that would have started each of a group's jobs on time.
    needed: IdVec<GroupId, Vec<Time>>,
    /// When each job started in the record, when it was created, and in which group.
    starts: Vec<(Time, Time, GroupId)>,
}

struct Search<'a> {
    model: &'a mut Model,
    catalog: Catalog,
    history: &'a History,
    progress: &'a Progress,
    tried: Vec<Timing>,
}

/// Gives `model`, a replay of `history`, the settings under which it matches best, and says what
/// was found. Its own settings stay where no others do better.
pub fn calibrate(
    model: &mut Model,
    history: &History,
    progress: &Progress,
) -> Result<Vec<String>, Error> {
    let given = Timing::of(model);
    let mut best_under = |preset: Preset| -> Result<_, Error> {
        let Policy { wake, global_groups, .. } =
            if preset == given.policy.preset { given.policy } else { preset.policy() };
        let policy = Policy { preset, wake, global_groups, ..given.policy };
        let timing = Timing { policy, ..given.clone() };
        timing.apply(model);
        let search =
            Search { catalog: Catalog::new(model)?, model, history, progress, tried: vec![] };
        search.run(timing).map(|best| (best.timing, best.score))
    };
    let other = if given.policy.preset == Preset::Awx { Preset::Astra } else { Preset::Awx };
    let mut results = [best_under(given.policy.preset)?, best_under(other)?];
    if results[1].1.clearly_beats(results[0].1) {
        results.reverse();
    }
    results[0].0.apply(model);
    let started = history.jobs.iter().filter(|job| job.wait().is_some()).count();
    Ok(findings(model, &results, started))
}

impl Timing {
    fn of(model: &Model) -> Self {
        Self {
            policy: model.policy,
            phase: model.settings.task_manager_phase,
            startup: model.settings.startup,
            startups: model.groups.iter().map(|group| group.startup).collect(),
        }
    }

    fn apply(&self, model: &mut Model) {
        model.policy = self.policy;
        model.settings.task_manager_phase = self.phase;
        model.settings.startup = self.startup;
        model.groups.iter_mut().zip(&self.startups).for_each(|(group, &own)| group.startup = own);
    }

    /// With the delays that `estimate` makes of each group's samples.
    fn delayed(&self, samples: &IdVec<GroupId, Vec<Time>>, estimate: fn(&[Time]) -> Time) -> Self {
        let mut all = samples.raw.concat();
        all.sort_unstable();
        let startup = if all.is_empty() { self.startup } else { estimate(&all) };
        let startups = samples.iter().zip(&self.startups).map(|(samples, &own)| {
            if samples.len() < FEWEST_JOBS {
                return own;
            }
            // Within the middle half of a group's own samples, the site's delay fits it too.
            let middle = samples[samples.len() / 4]..=samples[samples.len() * 3 / 4];
            let is_apart = |own: &Time| (*own).max(startup) - (*own).min(startup) > JITTER;
            Some(estimate(samples)).filter(|own| is_apart(own) && !middle.contains(&startup))
        });
        Self { startup, startups: startups.collect(), ..self.clone() }
    }
}

impl Search<'_> {
    fn run(mut self, timing: Timing) -> Result<Trial, Error> {
        let mut best = self.replay(timing)?;
        for _ in 0..ROUNDS {
            let delays = [
                best.timing.clone(),
                best.timing.delayed(&best.unqueued, commonest),
                best.timing.delayed(&best.unqueued, median),
                best.timing.delayed(&best.needed, commonest),
            ];
            let before = best.score.error;
            // The likeliest phase for each set of delays, then the next likeliest for the best.
            for timing in delays {
                let phase = self.phases(&timing, &best).first().copied().unwrap_or(timing.phase);
                self.attempt(Timing { phase, ..timing }, &mut best)?;
            }
            for phase in self.phases(&best.timing, &best) {
                self.attempt(Timing { phase, ..best.timing.clone() }, &mut best)?;
            }
            if best.score.error == before {
                break;
            }
        }
        Ok(best)
    }

    fn attempt(&mut self, timing: Timing, best: &mut Trial) -> Result<(), Error> {
        if best.score.error > Time::ZERO && !self.tried.contains(&timing) {
            let trial = self.replay(timing)?;
            if trial.score.error < best.score.error {
                *best = trial;
            }
        }
        Ok(())
    }

    fn replay(&mut self, timing: Timing) -> Result<Trial, Error> {
        timing.apply(self.model);
        self.tried.push(timing.clone());
        let (model, labels) = (&*self.model, &self.history.labels);
        let named = model.groups.iter_enumerated();
        let groups: rustc_hash::FxHashMap<_, _> =
            named.filter_map(|(id, group)| Some((labels.find(&group.name)?, id))).collect();
        let samples: IdVec<_, _> = model.groups.iter().map(|_| vec![]).collect();
        let (unqueued, needed) = (samples.clone(), samples);
        let mut trial = Trial { timing, score: Score::default(), unqueued, needed, starts: vec![] };
        for pair in Pairing::new(model, &self.catalog, self.history, self.progress)?.pairs() {
            trial.score.matched += usize::from(pair.is_matched());
            trial.score.error += pair.error().min(model.settings.task_manager_period);
            let Some(replayed) = pair.replayed else { continue };
            let recorded = pair.past.instance_group.and_then(|name| groups.get(&name).copied());
            let group = recorded.unwrap_or(replayed.group);
            let placed = replayed.started - model.startup(replayed.group);
            if placed == replayed.created {
                trial.unqueued[group].push(pair.wait());
            }
            trial.needed[group].extend((pair.started >= placed).then(|| pair.started - placed));
            trial.starts.push((pair.started, pair.created, group));
        }
        trial.unqueued.iter_mut().chain(&mut trial.needed).for_each(|times| times.sort_unstable());
        Ok(trial)
    }

    /// The moments of the period at which most jobs that had queued were placed, likeliest first.
    fn phases(&self, timing: &Timing, trial: &Trial) -> Vec<Time> {
        let period = self.model.settings.task_manager_period;
        let fold = |time: Time| Time::from_micros(time.micros() % period.micros());
        let queued = trial.starts.iter().filter_map(|&(started, created, group)| {
            let placed = started - timing.startups[group].unwrap_or(timing.startup);
            (timing.policy.wake == Wake::Periodic && placed > created + JITTER)
                .then(|| fold(placed))
        });
        // A second lap keeps a cluster whole that lies across the period's end.
        let mut moments: Vec<Time> = queued.flat_map(|moment| [moment, moment + period]).collect();
        moments.sort_unstable();
        let mut phases = vec![];
        while !moments.is_empty() && phases.len() < PHASES_TRIED {
            let phase = fold(commonest(&moments));
            moments.retain(|&moment| fold(moment + period + JITTER - phase) > JITTER.times(2));
            phases.push(phase);
        }
        phases
    }
}

fn median(sorted: &[Time]) -> Time {
    sorted[sorted.len() / 2]
}

/// The median of the first stretch of [`JITTER`] that holds the most.
fn commonest(sorted: &[Time]) -> Time {
    let (mut best, mut first) = (0..0, 0);
    for (last, &time) in sorted.iter().enumerate() {
        while sorted[first] + JITTER < time {
            first += 1;
        }
        if last + 1 - first > best.len() {
            best = first..last + 1;
        }
    }
    median(&sorted[best])
}

fn findings(
    model: &Model,
    [(best, score), (other, other_score)]: &[(Timing, Score); 2],
    jobs: usize,
) -> Vec<String> {
    let name = |timing: &Timing| format!("{:?}", timing.policy.preset).to_lowercase();
    let (preset, other) = (name(best), name(other));
    let mut findings = vec![if !score.clearly_beats(*other_score) {
        format!("Preset: {preset}, a guess, since {other} fits this history about as well")
    } else {
        format!(
            "Preset: {preset}, which matches {} of {jobs} jobs; {other} matches {}",
            score.matched, other_score.matched
        )
    }];
    let own = model
        .groups
        .iter()
        .filter_map(|it| Some(format!(", {} in {}", it.startup?, quoted(&it.name))));
    findings.push(format!("Dispatch delay: {}{}", best.startup, own.collect::<String>()));
    if best.policy.wake == Wake::Periodic {
        let period = model.settings.task_manager_period;
        findings.push(format!("Periodic passes: every {period}, with a phase of {}", best.phase));
    }
    findings
}
