//! Results as people and programs read them: one result type in, one small file a format out.
//!
//! This module serves the command line, and is no stable part of the library.

pub mod chart;
pub mod compare;
pub mod csv;
pub mod diagnosis;
pub mod findings;
pub mod human;
pub mod json;
pub mod output;
pub mod page;
pub mod run;
pub mod sizing;
pub mod table;
pub mod terminal;
pub mod validation;

mod expectations;
mod figures;
mod job_log;
mod provenance;

pub use expectations::Expectations;
pub use figures::Figures;
pub use job_log::JobLog;
pub use provenance::Provenance;
