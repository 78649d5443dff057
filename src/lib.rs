//! A discrete-event simulator of the job scheduler in AWX, Red Hat AAP and Astra Automation.

#[doc(hidden)]
mod agenda;
pub mod cli;
pub mod engine;
pub mod import;
pub mod model;
#[doc(hidden)]
pub mod report;
pub mod scenario;
pub mod stats;
pub mod study;
mod tournament;
pub mod workload;
