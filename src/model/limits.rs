//! The largest model that forkcast accepts. The engine packs its sort keys to these sizes.

use super::Time;

/// The longest time in a scenario, and the longest that one job runs: 100 years.
pub const TIME: Time = Time::DAY.times(36_525);
/// The latest instant of a run, drain included: 5,000 years.
pub const CLOCK: Time = TIME.times(50);
/// Nodes in a site.
pub const NODES: usize = 100_000;
/// Instance groups in a site.
pub const GROUPS: usize = 10_000;
/// Memberships of a node in a group, over the whole site.
pub const MEMBERSHIPS: usize = 2_000_000;
/// A node's capacity, a job's forks, and `control_task_impact`.
pub const CAPACITY: u32 = 1_000_000;
/// Hosts in an inventory.
pub const HOSTS: u32 = 100_000_000;
/// Slices of one launch.
pub const SLICES: u32 = 10_000;
/// Launches in one burst.
pub const BURST: u32 = 100_000;
/// Arrivals a second in one stream. A faster one's gaps are too fine for a clock of microseconds.
pub const RATE_PER_SECOND: usize = 100_000;
/// Workflows within workflows.
pub const WORKFLOW_DEPTH: usize = 100;
/// Jobs that one launch can lead to.
pub const FAN_OUT: u64 = 1_000_000;
/// Priorities run from minus this to plus this.
pub const PRIORITY: i16 = 1_000;
/// Distinct combinations of a template and the values given at launch.
pub const SHAPES: usize = 500_000;
/// The groups, updates, slices and workflow nodes that all of those list.
pub const LINKS: usize = 5_000_000;
/// Jobs in one replication.
pub const JOBS: u32 = 1_000_000_000;
/// Jobs pending or running at one time.
pub const LIVE_JOBS: usize = 8_000_000;
/// The same while wait causes are tracked, which takes more memory for each.
pub const LIVE_JOBS_WITH_CAUSES: usize = 4_000_000;
/// Jobs running at one time; also the running workflows together with their nodes.
pub const RUNNING_JOBS: usize = 1_000_000;
/// Replications of one scenario.
pub const REPLICATIONS: usize = 10_000;
/// Replications times the groups, templates and nodes that each is tallied by.
pub const TALLIES: usize = 1_000_000;
/// The text of one schedule's rule.
pub const RULE_BYTES: usize = 16_384;
