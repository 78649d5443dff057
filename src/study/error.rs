//! Why a study of many scenarios gives no answer.

use super::SimulationError;
use super::goals::UnknownSubject;
use crate::engine::Halt;
use crate::scenario;

/// Why a plan, a sweep or a search for headroom gives no answer.
#[derive(Debug, thiserror::Error)]
pub enum StudyError {
    /// Some varied value does not make a scenario.
    #[error(transparent)]
    Scenario(#[from] scenario::Error),
    /// A scenario is past a limit, or its run was interrupted.
    #[error(transparent)]
    Simulation(#[from] SimulationError),
    /// A goal is about jobs that the scenario does not have.
    #[error(transparent)]
    Subject(#[from] UnknownSubject),
    /// The question is past a limit, or the model cannot answer it.
    #[error("{0}")]
    Refused(String),
}

impl From<Halt> for StudyError {
    fn from(halt: Halt) -> Self {
        Self::Simulation(halt.into())
    }
}

/// None where the work was interrupted, so that the study can go on to report what it has.
pub(super) fn unless_interrupted<T>(
    result: Result<T, StudyError>,
) -> Result<Option<T>, StudyError> {
    match result {
        Err(StudyError::Simulation(SimulationError::Halted(Halt::Interrupted))) => Ok(None),
        other => other.map(Some),
    }
}
