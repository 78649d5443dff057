//! The things that can be launched.

use super::{
    Behaviour, GroupPreference, InventoryId, OrganizationId, Request, ScriptId, TemplateId, Time,
};

/// What `forks: 0` means.
pub const DEFAULT_FORKS: u32 = 5;

/// Anything that can be launched, or an approval.
#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    /// Unique among launchable templates. An approval has its node's identifier.
    pub name: String,
    /// What its jobs are.
    pub kind: TemplateKind,
    /// For a job template, its project's; for a source or a command, its inventory's.
    pub organization: Option<OrganizationId>,
    /// How its jobs go. A workflow has no use for it.
    pub behaviour: Behaviour,
    /// Counts under `queue_order: priority`.
    pub priority: Option<i16>,
    /// On its running jobs. Zero means no cap.
    pub max_concurrent_jobs: u32,
}

impl Template {
    /// Whether a launch, stream, schedule or workflow node can name it.
    pub fn is_launchable(&self) -> bool {
        self.kind != TemplateKind::Approval
    }

    /// Its hosts and forks, if it is a job template or an ad hoc command.
    pub fn target(&self) -> Option<&Target> {
        match &self.kind {
            TemplateKind::Job(JobTemplate { target, .. }) | TemplateKind::AdHocCommand(target) => {
                Some(target)
            }
            _ => None,
        }
    }

    /// How it is kept up to date, if it is a project or an inventory source.
    pub fn updates(&self) -> Option<&Updates> {
        match &self.kind {
            TemplateKind::Project(updates) => Some(updates),
            TemplateKind::InventorySource(source) => Some(&source.updates),
            _ => None,
        }
    }
}

/// What a template's jobs are.
#[derive(Clone, Debug, PartialEq)]
pub enum TemplateKind {
    /// Playbook runs.
    Job(JobTemplate),
    /// Graphs of other jobs.
    Workflow(Workflow),
    /// Project updates.
    Project(Updates),
    /// Inventory updates.
    InventorySource(InventorySource),
    /// Ad hoc commands.
    AdHocCommand(Target),
    /// System jobs.
    SystemJob,
    /// Waits for a person, within a workflow.
    Approval,
}

/// The hosts that a playbook or command runs against.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Target {
    /// May be left out of a small scenario.
    pub inventory: Option<InventoryId>,
    /// Stands in for a missing inventory. With neither, there is a host for every fork.
    pub hosts: Option<u32>,
    /// Zero means [`DEFAULT_FORKS`].
    pub forks: u32,
    /// How many hosts its `limit` matches.
    pub limit_hosts: Option<u32>,
}

impl Target {
    /// Its forks, with the default filled in.
    pub fn effective_forks(&self) -> u32 {
        if self.forks == 0 { DEFAULT_FORKS } else { self.forks }
    }
}

/// A job template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JobTemplate {
    /// May be left out of a small scenario.
    pub project: Option<TemplateId>,
    /// Its hosts and forks.
    pub target: Target,
    /// At least 1.
    pub job_slice_count: u32,
    /// Whether it may run beside itself.
    pub allow_simultaneous: bool,
    /// Its groups.
    pub preference: GroupPreference,
}

/// When a project or an inventory source is updated.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Updates {
    /// Whether the jobs that use it depend on an update.
    pub on_launch: bool,
    /// How long a finished update counts as fresh.
    pub cache_timeout: Time,
    /// Recorded updates in order of creation. One that a job triggers goes as the nearest did.
    pub recorded: Vec<(Time, ScriptId)>,
}

/// An inventory source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InventorySource {
    /// The inventory that it fills.
    pub inventory: InventoryId,
    /// The project that it reads.
    pub source_project: Option<TemplateId>,
    /// When it is updated.
    pub updates: Updates,
}

/// A workflow job template.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Workflow {
    /// Whether it may run beside itself.
    pub allow_simultaneous: bool,
    /// In listed order. Their edges form no cycle.
    pub nodes: Vec<WorkflowNode>,
}

/// One step of a workflow. Its edges are positions in [`Workflow::nodes`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkflowNode {
    /// Unique in its workflow.
    pub identifier: String,
    /// What it launches; for an approval, a template of its own.
    pub request: Request,
    /// Follow its success.
    pub success_nodes: Vec<u32>,
    /// Follow its failure.
    pub failure_nodes: Vec<u32>,
    /// Follow it either way.
    pub always_nodes: Vec<u32>,
    /// Whether every parent must lead to it.
    pub all_parents_must_converge: bool,
}
