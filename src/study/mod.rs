//! Many runs to one answer.

mod progress;
mod simulation;

pub use progress::Progress;
pub use simulation::{Simulation, SimulationError};
