//! What a job is: everything that is fixed when it is created.

use forkcast::engine::Status;
use forkcast::model::{
    Distribution, GroupId, ImpactBasis, InventoryId, JobType, Model, NodeId, OrganizationId,
    Prompts, Request, ScriptId, Target, TemplateId, TemplateKind, Time,
};

use super::{JobIndex, routing};
use crate::job_log::{Row, Waits};

/// What it takes to create a job.
#[derive(Clone)]
pub struct Order {
    pub request: Request,
    pub script: Option<ScriptId>,
    pub inherited_priority: Option<i16>,
    pub in_workflow: bool,
    /// Slice k (from 1) of n.
    pub slice: Option<(u32, u32)>,
}

impl From<Request> for Order {
    fn from(request: Request) -> Self {
        Self { request, script: None, inherited_priority: None, in_workflow: false, slice: None }
    }
}

/// Where a job runs.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub group: Option<GroupId>,
    pub node: Option<NodeId>,
    pub controller: Option<NodeId>,
}

pub struct Job {
    pub order: Order,
    pub template: TemplateId,
    pub job_type: JobType,
    pub inventory: Option<InventoryId>,
    pub organization: Option<OrganizationId>,
    pub impact: u32,
    pub route: routing::Route,
    pub priority: Option<i16>,
    pub allow_simultaneous: bool,
    pub in_workflow: bool,
    /// Above 1 for the workflow job of a sliced launch.
    pub slices: u32,
    pub duration: Time,
    pub fails: bool,

    pub status: Status,
    pub created: Time,
    pub placed: Option<Time>,
    pub started: Option<Time>,
    pub due: Option<Time>,
    pub finished: Option<Time>,
    pub place: Place,
    pub dependencies: Vec<JobIndex>,
    /// A workflow's jobs, by the position of their node or slice.
    pub children: Vec<(usize, JobIndex)>,
    pub waits: Waits,
    /// Time in which nothing refused it, which the next pass settles.
    pub unsettled: Time,
}

impl Job {
    pub fn new(model: &Model, order: Order, now: Time) -> Self {
        let template = &model.templates[order.request.template];
        let prompts = order.request.prompts.as_deref().cloned().unwrap_or_default();
        let (target, mut job_type) = match &template.kind {
            TemplateKind::Job(playbook) => (Some(&playbook.target), JobType::Job),
            TemplateKind::AdHocCommand(target) => (Some(target), JobType::AdHocCommand),
            TemplateKind::InventorySource(_) => (None, JobType::InventoryUpdate),
            TemplateKind::Project(_) => (None, JobType::ProjectUpdate),
            TemplateKind::SystemJob => (None, JobType::SystemJob),
            TemplateKind::Workflow(_) => (None, JobType::WorkflowJob),
            TemplateKind::Approval => (None, JobType::WorkflowApproval),
        };
        let inventory = match &template.kind {
            TemplateKind::InventorySource(source) => Some(source.inventory),
            _ => target.and_then(|target| prompts.inventory.or(target.inventory)),
        };
        let organization = match (job_type, inventory) {
            (JobType::AdHocCommand, Some(inventory)) => model.inventories[inventory].organization,
            _ => template.organization,
        };
        let size = target.map(|target| Size::of(model, target, &prompts, order.slice));
        let (slices, allow_simultaneous) = match (&template.kind, &size) {
            (TemplateKind::Job(_), _) if order.slice.is_some() => (1, true),
            (TemplateKind::Job(playbook), Some(size)) => {
                let count = prompts.job_slice_count.unwrap_or(playbook.job_slice_count);
                (count.min(size.most_slices), playbook.allow_simultaneous)
            }
            (TemplateKind::Workflow(workflow), _) => (1, workflow.allow_simultaneous),
            _ => (1, false),
        };
        if slices > 1 {
            job_type = JobType::WorkflowJob;
        }
        let impact = match job_type {
            JobType::Job | JobType::AdHocCommand => size.as_ref().unwrap().impact,
            JobType::InventoryUpdate | JobType::ProjectUpdate => 1,
            JobType::SystemJob => 5,
            JobType::WorkflowJob | JobType::WorkflowApproval => 0,
        };
        let (duration, fails) = outcome(model, &order, size.map_or(0, |size| size.batches));
        Self {
            template: order.request.template,
            job_type,
            inventory,
            organization,
            impact,
            route: routing::route(model, template, &prompts, inventory, organization),
            priority: prompts.priority.or(order.inherited_priority).or(template.priority),
            allow_simultaneous,
            in_workflow: order.in_workflow,
            slices,
            duration,
            fails,
            order,
            status: Status::Pending,
            created: now,
            placed: None,
            started: None,
            due: None,
            finished: None,
            place: Place::default(),
            dependencies: Vec::new(),
            children: Vec::new(),
            waits: Waits::default(),
            unsettled: Time::ZERO,
        }
    }

    pub fn row(&self, index: JobIndex, model: &Model) -> Row {
        let hostname = |node: Option<NodeId>| node.map(|node| model.nodes[node].hostname.clone());
        Row {
            id: index + 1,
            job_type: self.job_type,
            template: model.templates[self.template].name.clone(),
            status: self.status,
            created: self.created,
            placed: self.placed,
            started: self.started,
            finished: self.finished,
            instance_group: self.place.group.map(|group| model.groups[group].name.clone()),
            execution_node: hostname(self.place.node),
            controller_node: hostname(self.place.controller),
            task_impact: self.impact,
            queued: self.started.or(self.finished).map(|left| left - self.created),
            waits: self.started.map(|_| self.waits),
        }
    }
}

/// What follows from the hosts and forks of a playbook or command.
struct Size {
    most_slices: u32,
    impact: u32,
    batches: u32,
}

impl Size {
    fn of(model: &Model, target: &Target, prompts: &Prompts, slice: Option<(u32, u32)>) -> Self {
        let forks = match prompts.forks.unwrap_or(target.forks) {
            0 => 5,
            forks => forks,
        };
        let by_limit = model.policy.impact == ImpactBasis::Limit;
        if prompts.callback {
            // Its limit is the one host that called.
            let counted = if by_limit { 1 } else { 2 };
            return Self { most_slices: 1, impact: forks.min(counted) + 1, batches: 1 };
        }
        let inventory = prompts.inventory.or(target.inventory);
        let stated = inventory.map(|id| model.inventories[id].hosts).or(target.hosts);
        let (k, n) = slice.unwrap_or((1, 1));
        // Where the scenario does not say, there is a host for every fork of every slice.
        let hosts = stated.unwrap_or(forks * n);
        let limited = hosts.min(prompts.limit_hosts.or(target.limit_hosts).unwrap_or(hosts));
        let counted = if by_limit { limited } else { hosts };
        let share = |hosts: u32| (hosts + n - k) / n;
        Self {
            most_slices: stated.unwrap_or(u32::MAX),
            impact: share(counted).min(forks) + 1,
            batches: share(limited).div_ceil(forks),
        }
    }
}

/// How long the job runs, and whether it then fails.
fn outcome(model: &Model, order: &Order, batches: u32) -> (Time, bool) {
    let fixed = |distribution: &Distribution| match distribution {
        Distribution::Fixed(time) => *time,
        _ => panic!("the reference draws no random numbers"),
    };
    let behaviour = &model.templates[order.request.template].behaviour;
    let script = order.script.map(|script| &model.scripts[script]);
    let per_batch = behaviour.per_batch.as_ref().map_or(Time::ZERO, fixed);
    let usual = fixed(&behaviour.base) + per_batch.times(batches.into());
    let duration = script.and_then(|script| script.duration).unwrap_or(usual);
    let fails = script.and_then(|script| script.fails).unwrap_or(behaviour.failure_rate == 1.0);
    match behaviour.timeout {
        Some(timeout) if duration > timeout => (timeout, true),
        _ => (duration, fails),
    }
}
