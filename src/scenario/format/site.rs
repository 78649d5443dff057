//! The keys of nodes, groups, organizations and inventories.

use super::*;

records! {
    Instance "an instance" [
        named_by: Some("hostname"),
        displaces: &[
            ("capacity", &["cpu", "memory", "capacity_adjustment"]),
            ("cpu", &["capacity"]),
            ("memory", &["capacity"]),
        ],
    ] {
        /// The node's name. Among equal nodes, the first by hostname gets the job.
        hostname: Name,
        /// Makes this many nodes, `hostname-1` and on. The bare hostname then means all of them.
        count: Option<Whole<0, { NODES as u32 }>>,
        /// What it does.
        node_type: model::NodeType = "execution",
        /// Whether it takes jobs at time zero.
        enabled: bool = "true",
        /// Its capacity, in units of impact. Give this, or `cpu` and `memory`.
        capacity: Option<Capacity>,
        /// Its processors.
        cpu: Option<Cpu>,
        /// Its memory, such as `16Gi`.
        memory: Option<Memory>,
        /// From 0, the smaller of the capacities by `cpu` and by `memory`, to 1, the larger.
        capacity_adjustment: Option<Adjustment>,
        /// What each node adds to a plan's cost; by default its capacity.
        cost: Option<Amount>,
    }

    Group "an instance group" [named_by: NAME] {
        /// Its name, unique among groups.
        name: Name,
        /// The hostnames of its nodes.
        instances: Option<Vec<Name>>,
        /// Whether its jobs run in pods, and not on nodes.
        is_container_group: bool = "false",
        /// A cap on its jobs; 0 means none.
        max_concurrent_jobs: Count = "0",
        /// A cap on the capacity that its jobs hold; 0 means none.
        max_forks: Count = "0",
        /// Whether it serves jobs that name no group, under `global_groups: freest`.
        global: Option<bool>,
        /// The delay from being placed here to running; by default that of `settings`.
        startup: Option<Time>,
        /// What each unit of a container group's cap adds to a plan's cost.
        cost: Option<Amount>,
    }

    Organization "an organization" [named_by: NAME] {
        /// Its name, unique among organizations.
        name: Name,
        /// The groups for its jobs, in order of preference.
        instance_groups: Vec<Name>,
        /// A cap on its running jobs, workflows aside; 0 means none.
        max_concurrent_jobs: Count = "0",
    }

    Inventory "an inventory" [named_by: NAME, required: &["hosts"]] {
        /// Its name, unique among inventories.
        name: Name,
        /// Its owner.
        organization: Option<Name>,
        /// How many hosts it has.
        hosts: Hosts,
        ..preference: Preference,
    }

    Preference "" [] {
        /// The groups for its jobs, in order of preference.
        instance_groups: Vec<Name>,
        /// Whether a job's list of groups ends here.
        prevent_instance_group_fallback: bool = "false",
    }

    Change "a change" [required: &["at"]] {
        /// When it happens: a time, or a date if the scenario has `start`.
        at: Moment,
        /// The node that changes, or the bare hostname of a `count`.
        instance: Option<Name>,
        /// Whether the node takes jobs from then on. Its running jobs go on.
        enabled: Option<bool>,
        /// The node's new capacity.
        capacity: Option<Capacity>,
        /// The node, which is listed in `instances`, is absent until then.
        added: Option<bool>,
        /// The node is gone, and the jobs that it executes or controls fail.
        lost: Option<bool>,
        /// The group that changes.
        instance_group: Option<Name>,
        /// The group's new cap on jobs; 0 means none.
        max_concurrent_jobs: Option<Count>,
        /// The group's new cap on capacity; 0 means none.
        max_forks: Option<Count>,
    }
}
