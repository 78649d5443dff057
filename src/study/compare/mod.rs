//! Several scenarios on the same random jobs: what differs, how surely, and whether it may.

mod contrast;
mod difference;
mod gates;
mod pair;
mod routing;
mod side;
mod stopping;

use std::ops::ControlFlow;

use rayon::prelude::*;

pub use contrast::{Contrast, Outcome, RowChange};
pub use difference::{Difference, Mark};
pub use gates::{GateResult, GateRow};
pub use routing::{Rerouting, RoutingChanges};
pub use side::Side;
pub use stopping::{Effort, Stop};

use super::goals::{UnknownSubject, Verdict, check_subject};
use super::warmup::{Warmup, settle};
use super::{Baseline, Drift, Progress, SimulationError};
use crate::engine::Halt;
use crate::model::{Gate, Model, Trigger, quoted};

/// Why scenarios were not compared.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CompareError {
    /// Two sides measure different stretches of time.
    #[error("{0}")]
    Incomparable(String),
    /// A gate is about jobs that no side has.
    #[error(transparent)]
    Subject(#[from] UnknownSubject),
    /// The pilot runs for `warmup: auto` did not end.
    #[error(transparent)]
    Halted(#[from] Halt),
    /// The side of this name was not run to its end.
    #[error("{name}: {1}", name = quoted(.0))]
    Simulation(String, SimulationError),
}

/// What to compare. Results call each side by its model's name.
#[derive(Clone, Debug)]
pub struct Question<'q> {
    /// What the others are set against. They all get its seed.
    pub base: Model,
    /// They must have the base's `duration` and `warmup`.
    pub others: Vec<Model>,
    /// The file that the base comes from, if its stored result is to be checked.
    pub baseline: Option<&'q Baseline>,
    /// What counts as a failure.
    pub gates: &'q [Gate],
    /// How many replications to run.
    pub effort: Effort,
}

/// A base, and how each other side differs from it.
#[derive(Debug)]
pub struct Comparison {
    /// The base comes first.
    pub sides: Vec<Side>,
    /// One for each side after the base.
    pub contrasts: Vec<Contrast>,
    /// How many replications each random side had.
    pub replications: usize,
    /// The most that it could have had.
    pub budget: usize,
    /// Why there were no more.
    pub stop: Stop,
    /// The sides whose own seed gave way to the base's.
    pub reseeded: Vec<String>,
    /// That of all sides, if any left it to be chosen.
    pub warmup: Option<Warmup>,
    /// Where a baseline no longer gives its stored result.
    pub drift: Vec<Drift>,
}

impl Comparison {
    /// Runs the sides on rayon's current pool.
    pub fn run(question: Question, progress: &Progress) -> Result<Self, CompareError> {
        let Question { base, others, baseline, gates, effort } = question;
        let seed = base.seed;
        let reseeded =
            others.iter().filter(|it| it.seed != seed).map(|it| it.name.clone()).collect();
        let models = [base].into_iter().chain(others).map(|model| Model { seed, ..model });
        let mut sides = models.map(Side::new).collect::<Result<Vec<_>, _>>()?;
        check_subjects(&sides, gates)?;
        check_shared(&sides, "duration", |model| model.duration.map(|time| time.to_string()))?;
        let warmup =
            settle(&mut Vec::from_iter(sides.iter_mut().map(|it| &mut it.simulation)), progress)?;
        check_shared(&sides, "warmup", |model| Some(model.warmup.to_string()))?;

        let (mut replications, budget) = effort.bounds(&sides);
        let drift = baseline.map(|stored| sides[0].rerun(stored, budget, progress)).transpose()?;
        replications = replications.max(sides[0].sample.replications());
        let stop = loop {
            sides.par_iter_mut().try_for_each(|side| side.grow_to(replications, progress))?;
            match stopping::next(&sides, gates, effort, replications, budget) {
                ControlFlow::Continue(more) => replications = more,
                ControlFlow::Break(stop) => break stop,
            }
        };
        let contrasts = sides[1..].par_iter().map(|other| Contrast::of(&sides[0], other, gates));
        let contrasts = contrasts.collect::<Result<_, _>>()?;
        let drift = drift.unwrap_or_default();
        Ok(Self { sides, contrasts, replications, budget, stop, reseeded, warmup, drift })
    }

    /// The side that the others are set against.
    pub fn base(&self) -> &Side {
        &self.sides[0]
    }

    /// The worst verdict of any gate on any side; none without gates.
    pub fn verdict(&self) -> Option<Verdict> {
        self.contrasts.iter().flat_map(|each| &each.gates).map(|gate| gate.verdict).max()
    }
}

fn check_shared(
    sides: &[Side],
    key: &str,
    of: fn(&Model) -> Option<String>,
) -> Result<(), CompareError> {
    let value = |side: &Side| of(&side.simulation.model).unwrap_or("not set".into());
    let said = |side: &Side| format!("{} in {}", value(side), quoted(side.name()));
    let Some(other) = sides.iter().find(|side| value(side) != value(&sides[0])) else {
        return Ok(());
    };
    Err(CompareError::Incomparable(format!(
        "`{key}` is {} but {}, so they would not measure the same jobs; give both the same, as \
         --set {key}=... does for every scenario but a baseline",
        said(&sides[0]),
        said(other),
    )))
}

fn check_subjects(sides: &[Side], gates: &[Gate]) -> Result<(), CompareError> {
    let samples: Vec<_> = sides.iter().map(|side| &side.sample).collect();
    for gate in gates {
        if let Trigger::Passes { measure, .. } = &gate.trigger {
            check_subject(measure, &samples)?;
        }
    }
    Ok(())
}
