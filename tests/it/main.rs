//! The integration tests, in one binary with a module for each topic.

mod dates;
mod expressions;
mod recurrence;
#[allow(dead_code, reason = "the topics that use these helpers are still being added")]
mod support;
mod tables;
mod units;
