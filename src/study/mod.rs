//! Many runs to one answer.

pub mod compare;
pub mod goals;
mod progress;
mod simulation;

pub use progress::Progress;
pub use simulation::{Simulation, SimulationError};
