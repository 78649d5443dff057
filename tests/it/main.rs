//! The integration tests, in one binary with a module for each topic.

mod analytic;
mod compare;
mod conformance;
mod dates;
mod docs;
mod explain;
mod expressions;
mod findings;
mod import;
mod job_log;
mod limits;
mod random_sites;
mod recurrence;
mod reference;
mod rules;
mod run;
mod scenario;
mod sizing;
mod support;
mod tables;
mod units;
mod workload;
