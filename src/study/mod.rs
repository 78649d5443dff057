//! Many runs to one answer.

mod baseline;
pub mod compare;
pub mod diagnosis;
pub mod findings;
pub mod goals;
mod progress;
mod simulation;
pub mod warmup;

pub use baseline::{Baseline, Drift};
pub use progress::Progress;
pub use simulation::{Simulation, SimulationError};
