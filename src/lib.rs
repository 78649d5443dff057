//! A discrete-event simulator of the job scheduler in AWX, Red Hat AAP and Astra Automation.

pub mod engine;
pub mod model;
pub mod scenario;
pub mod stats;
pub mod study;
mod tournament;
pub mod workload;
