//! Nodes, groups, and the things that name groups.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{GroupId, NodeId, OrganizationId, Time};

/// What a node does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NodeType {
    /// Executes jobs.
    #[default]
    Execution,
    /// Executes and controls jobs.
    Hybrid,
    /// Controls jobs.
    Control,
    /// Relays traffic, and runs nothing.
    Hop,
}

impl NodeType {
    /// Whether it can be a job's execution node.
    pub fn executes(self) -> bool {
        matches!(self, Self::Execution | Self::Hybrid)
    }

    /// Whether it can be a job's controller.
    pub fn controls(self) -> bool {
        matches!(self, Self::Control | Self::Hybrid)
    }
}

/// One machine of the controller, as it is at time zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Unique in the site.
    pub hostname: String,
    /// The `instances` entry that it comes from: `exec` for `exec-3` of a `count`.
    pub pool: String,
    /// What it does.
    pub node_type: NodeType,
    /// In units of impact.
    pub capacity: u32,
    /// False too for a node that a change adds later.
    pub enabled: bool,
    /// What it adds to a plan's cost.
    pub cost: f64,
}

/// A group's caps. Zero means no cap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Caps {
    /// On the jobs that it counts.
    pub max_concurrent_jobs: u32,
    /// On the capacity that they hold.
    pub max_forks: u32,
}

/// An instance group, as it is at time zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    /// Unique among groups.
    pub name: String,
    /// In hostname order, without repeats; none for a container group.
    pub nodes: Vec<NodeId>,
    /// Whether its jobs run in pods.
    pub is_container_group: bool,
    /// What it refuses.
    pub caps: Caps,
    /// Overrides whether it is a global group under `global_groups: freest`.
    pub global: Option<bool>,
    /// Overrides the site's dispatch delay.
    pub startup: Option<Time>,
    /// What each unit of a container group's cap adds to a plan's cost, if stated.
    pub cost: Option<f64>,
}

/// The groups that one level names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GroupPreference {
    /// In order of preference.
    pub groups: Vec<GroupId>,
    /// `prevent_instance_group_fallback`.
    pub prevents_fallback: bool,
}

/// An organization.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Organization {
    /// Unique among organizations.
    pub name: String,
    /// In order of preference.
    pub groups: Vec<GroupId>,
    /// On its running jobs, workflows aside. Zero means no cap.
    pub max_concurrent_jobs: u32,
}

/// An inventory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inventory {
    /// Unique among inventories.
    pub name: String,
    /// Its owner.
    pub organization: Option<OrganizationId>,
    /// How many hosts it has.
    pub hosts: u32,
    /// Its groups.
    pub preference: GroupPreference,
}

/// Something that happens to the site during a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Change {
    /// When.
    pub at: Time,
    /// What.
    pub effect: Effect,
}

/// What a [`Change`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The node takes jobs, or stops taking them while its jobs run on.
    Enabled(NodeId, bool),
    /// The node is resized.
    Capacity(NodeId, u32),
    /// The node is disabled, and the jobs that it executes or controls fail.
    Lost(NodeId),
    /// The group gets another `max_concurrent_jobs`.
    MaxConcurrentJobs(GroupId, u32),
    /// The group gets another `max_forks`.
    MaxForks(GroupId, u32),
}
