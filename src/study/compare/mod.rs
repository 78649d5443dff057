//! Several scenarios on the same random jobs: what differs, how surely, and whether it may.

mod contrast;
mod difference;
mod gates;
mod pair;
mod routing;
mod stopping;

use rayon::prelude::*;

pub use contrast::{Contrast, Outcome, RowChange};
pub use difference::{Difference, Mark};
pub use gates::{GateResult, GateRow};
pub use routing::{Rerouting, RoutingChanges};
pub use stopping::{Effort, Stop};

use super::goals::{UnknownSubject, Verdict, check_subject};
use super::{Progress, Simulation, SimulationError};
use crate::model::{Gate, Model, Time, Trigger, quoted};
use crate::stats::{Detail, Sample};

/// Why scenarios were not compared.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CompareError {
    /// Two sides measure different stretches of time.
    #[error("{0}")]
    Incomparable(String),
    /// A gate is about jobs that no side has.
    #[error(transparent)]
    Subject(#[from] UnknownSubject),
    /// The side of this name was not run to its end.
    #[error("{name}: {1}", name = quoted(.0))]
    Simulation(String, SimulationError),
}

/// One scenario of a comparison.
#[derive(Debug)]
pub struct Side {
    /// What is run. Results call the side by its model's name.
    pub simulation: Simulation,
    /// The replications so far, from number 0 on.
    pub sample: Sample,
}

impl Side {
    /// A side that has not been run yet.
    pub fn new(simulation: Simulation) -> Self {
        Self { sample: simulation.empty_sample(Detail::Tables), simulation }
    }

    /// What results call it.
    pub fn name(&self) -> &str {
        &self.simulation.model.name
    }

    /// Runs it until it has so many replications, or one if nothing in it is random.
    pub fn grow_to(&mut self, count: usize, progress: &Progress) -> Result<(), CompareError> {
        let count = if self.sample.is_random() { count } else { 1 };
        let numbers = self.sample.replications() as u64..count as u64;
        let grown = self.simulation.replicate(&mut self.sample, numbers, progress);
        grown.map_err(|error| self.failure(error))
    }

    fn failure(&self, error: SimulationError) -> CompareError {
        CompareError::Simulation(self.name().into(), error)
    }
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
}

impl Comparison {
    /// Runs the sides on rayon's current pool. They must share a seed, duration and warm-up.
    pub fn run(
        base: Side,
        others: Vec<Side>,
        gates: &[Gate],
        effort: Effort,
        progress: &Progress,
    ) -> Result<Self, CompareError> {
        let mut sides = others;
        sides.insert(0, base);
        check(&sides, gates)?;
        let (mut replications, budget) = effort.bounds(&sides);
        let stop = loop {
            sides.par_iter_mut().try_for_each(|side| side.grow_to(replications, progress))?;
            match stopping::next(&sides, gates, effort, replications, budget) {
                std::ops::ControlFlow::Continue(more) => replications = more,
                std::ops::ControlFlow::Break(stop) => break stop,
            }
        };
        let contrasts = sides[1..].par_iter().map(|other| Contrast::of(&sides[0], other, gates));
        let contrasts = contrasts.collect::<Result<_, _>>()?;
        Ok(Self { sides, contrasts, replications, budget, stop })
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

fn check(sides: &[Side], gates: &[Gate]) -> Result<(), CompareError> {
    let time = |time: Option<Time>| time.map_or("none".into(), |time| time.to_string());
    let shared = |model: &Model| {
        let seed = model.seed.to_string();
        [("seed", seed), ("duration", time(model.duration)), ("warmup", time(Some(model.warmup)))]
    };
    let base = &sides[0];
    for other in &sides[1..] {
        let values =
            shared(&base.simulation.model).into_iter().zip(shared(&other.simulation.model));
        for ((key, of_base), (_, of_other)) in values {
            if of_base != of_other {
                let (base, other) = (quoted(base.name()), quoted(other.name()));
                return Err(CompareError::Incomparable(format!(
                    "`{key}` is {of_base} in {base} and {of_other} in {other}, so they would not \
                     measure the same jobs; give both the same `{key}`"
                )));
            }
        }
    }
    let samples: Vec<_> = sides.iter().map(|side| &side.sample).collect();
    for gate in gates {
        if let Trigger::Passes { measure, .. } = &gate.trigger {
            check_subject(measure, &samples)?;
        }
    }
    Ok(())
}
