//! Many runs to one answer.

mod baseline;
mod calibrate;
pub mod compare;
pub mod diagnosis;
mod error;
pub mod findings;
pub mod goals;
pub mod grid;
mod growth;
pub mod headroom;
pub mod plan;
mod progress;
mod simulation;
pub mod sweep;
pub mod trial;
pub mod validate;
pub mod warmup;

pub use baseline::{Baseline, Drift};
pub use calibrate::calibrate;
pub use error::StudyError;
pub use progress::Progress;
pub use simulation::{Simulation, SimulationError};
