//! The integration tests, in one binary with a module for each topic.

mod expressions;
#[allow(dead_code, reason = "the topics that use these helpers are still being added")]
mod support;
