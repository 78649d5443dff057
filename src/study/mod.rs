//! Many runs to one answer.

mod baseline;
mod calibrate;
#[doc(hidden)]
pub mod compare;
#[doc(hidden)]
pub mod diagnosis;
mod error;
#[doc(hidden)]
pub mod findings;
#[doc(hidden)]
pub mod goals;
#[doc(hidden)]
pub mod grid;
mod growth;
#[doc(hidden)]
pub mod headroom;
#[doc(hidden)]
pub mod plan;
mod progress;
mod simulation;
#[doc(hidden)]
pub mod sweep;
#[doc(hidden)]
pub mod trial;
#[doc(hidden)]
pub mod validate;
#[doc(hidden)]
pub mod warmup;

#[doc(hidden)]
pub use baseline::{Baseline, Drift};
#[doc(hidden)]
pub use calibrate::calibrate;
#[doc(hidden)]
pub use error::StudyError;
pub use progress::Progress;
pub use simulation::{Simulation, SimulationError};
