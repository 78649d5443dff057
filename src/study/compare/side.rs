//! One scenario of a comparison.

use super::CompareError;
use crate::model::Model;
use crate::stats::{Detail, Sample};
use crate::study::{Baseline, Drift, Progress, Simulation, SimulationError};

/// A simulation and its replications.
#[derive(Debug)]
pub struct Side {
    /// What is run.
    pub simulation: Simulation,
    /// From replication number 0 on.
    pub sample: Sample,
}

impl Side {
    pub(super) fn new(model: Model) -> Result<Self, CompareError> {
        let name = model.name.clone();
        let simulation =
            Simulation::new(model).map_err(|error| CompareError::Simulation(name, error))?;
        Ok(Self { sample: simulation.empty_sample(Detail::Tables), simulation })
    }

    /// What results call it.
    pub fn name(&self) -> &str {
        &self.simulation.model.name
    }

    /// Runs it until it has so many replications, or one if nothing in it is random.
    pub(super) fn grow_to(
        &mut self,
        count: usize,
        progress: &Progress,
    ) -> Result<(), CompareError> {
        let count = if self.sample.is_random() { count } else { 1 };
        let numbers = self.sample.replications() as u64..count as u64;
        let grown = self.simulation.replicate(&mut self.sample, numbers, progress);
        grown.map_err(|error| self.failure(error))
    }

    /// Runs the replications of the baseline that it came from. It keeps them if they are those
    /// that the comparison would begin with anyway.
    pub(super) fn rerun(
        &mut self,
        stored: &Baseline,
        budget: usize,
        progress: &Progress,
    ) -> Result<Vec<Drift>, CompareError> {
        let (model, count) = (&self.simulation.model, stored.replications.get());
        let is_as_stored = (model.seed, model.warmup) == (stored.seed, stored.warmup);
        if is_as_stored && count <= budget {
            self.grow_to(count, progress)?;
            return Ok(stored.drift(&self.sample));
        }
        let mut apart =
            Self::new(Model { seed: stored.seed, warmup: stored.warmup, ..model.clone() })?;
        apart.sample = apart.simulation.empty_sample(Detail::Brief);
        apart.grow_to(count, progress)?;
        Ok(stored.drift(&apart.sample))
    }

    pub(super) fn failure(&self, error: SimulationError) -> CompareError {
        CompareError::Simulation(self.name().into(), error)
    }
}
