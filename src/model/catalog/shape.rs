//! What all jobs of one kind have in common.

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::model::{InventoryId, LockId, OrganizationId, RouteId, ShapeId, TemplateId};

/// A job's type, by AWX's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "these are AWX's own terms")]
pub enum JobType {
    Job,
    AdHocCommand,
    InventoryUpdate,
    ProjectUpdate,
    SystemJob,
    WorkflowJob,
    WorkflowApproval,
}

impl JobType {
    /// Every type, in order.
    pub const ALL: [Self; 7] = [
        Self::Job,
        Self::AdHocCommand,
        Self::InventoryUpdate,
        Self::ProjectUpdate,
        Self::SystemJob,
        Self::WorkflowJob,
        Self::WorkflowApproval,
    ];

    /// AWX's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Job => "job",
            Self::AdHocCommand => "ad_hoc_command",
            Self::InventoryUpdate => "inventory_update",
            Self::ProjectUpdate => "project_update",
            Self::SystemJob => "system_job",
            Self::WorkflowJob => "workflow_job",
            Self::WorkflowApproval => "workflow_approval",
        }
    }

    /// Whether it holds capacity, and so counts in waits and queues.
    pub fn holds_capacity(self) -> bool {
        !matches!(self, Self::WorkflowJob | Self::WorkflowApproval)
    }

    /// Whether it runs on its controller.
    pub fn runs_on_controller(self) -> bool {
        matches!(self, Self::ProjectUpdate | Self::SystemJob)
    }

    /// Whether other jobs can depend on it.
    pub fn is_update(self) -> bool {
        matches!(self, Self::InventoryUpdate | Self::ProjectUpdate)
    }
}

/// How a playbook's or a command's impact and run time come about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Width {
    /// The hosts that count towards its impact.
    pub hosts: u32,
    /// Its forks, with the default filled in.
    pub forks: u32,
    /// How many rounds of `forks` hosts it runs.
    pub batches: u32,
}

/// What all jobs of one kind have in common. What the engine reads for every job comes first, in
/// one cache line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Shape {
    /// Their type.
    pub job_type: JobType,
    /// Whether the children are slices.
    pub is_sliced: bool,
    /// Always zero under `queue_order: created`.
    pub priority: i16,
    /// What was launched.
    pub template: TemplateId,
    /// The capacity that each holds.
    pub impact: u32,
    /// The groups that they may use; none for workflows and approvals.
    pub route: RouteId,
    /// They wait while any of these is full; the first that is counts as the cause. At most a
    /// project's, an inventory's, their template's, and two limits.
    pub waits_for: ArrayVec<LockId, 5>,
    /// They hold these from being placed until they end.
    pub holds: ArrayVec<LockId, 4>,
    /// Whether `dependencies` has any.
    pub has_dependencies: bool,
    /// Whether they may run beside other jobs of their template.
    pub allow_simultaneous: bool,
    /// The updates that they depend on, in the order in which those are created.
    pub dependencies: SmallVec<[ShapeId; 2]>,
    /// The shape of each node or slice of a workflow job.
    pub children: Box<[ShapeId]>,
    /// Whose jobs they are.
    pub organization: Option<OrganizationId>,
    /// The inventory that they run against or update.
    pub inventory: Option<InventoryId>,
    /// All zero unless they are playbooks or commands.
    pub width: Width,
}
