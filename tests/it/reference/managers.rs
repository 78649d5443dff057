//! The dependency manager and the workflow manager.

use forkcast::engine::Status;
use forkcast::model::{JobType, Request, TemplateId, TemplateKind, WorkflowNode};

use super::job::{Job, Order};
use super::{Controller, JobIndex};

/// How far a workflow's node has come.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Undecided,
    Ready,
    Skipped,
    Launched,
    Ended { failed: bool },
}

impl Controller {
    /// The updates that it creates join the end of the batch.
    pub(super) fn run_dependency_manager(&mut self) {
        while let Some(job) = self.jobs.get(self.first_new_job) {
            let priority = job.priority;
            for template in self.updated_before(job) {
                let update = self.update_of(template, priority);
                self.jobs[self.first_new_job].dependencies.push(update);
            }
            self.first_new_job += 1;
        }
    }

    fn updated_before(&self, job: &Job) -> Vec<TemplateId> {
        let templates = &self.model.templates;
        let mut used = Vec::new();
        match &templates[job.template].kind {
            TemplateKind::Job(playbook) if job.job_type == JobType::Job => {
                used.extend(templates.indices().filter(|&id| match &templates[id].kind {
                    TemplateKind::InventorySource(each) => Some(each.inventory) == job.inventory,
                    _ => false,
                }));
                used.sort_by_key(|&source| &templates[source].name);
                used.splice(..0, playbook.project);
            }
            TemplateKind::InventorySource(source) => used.extend(source.source_project),
            _ => {}
        }
        used.retain(|&id| templates[id].updates().unwrap().on_launch);
        used
    }

    fn update_of(&mut self, template: TemplateId, inherited_priority: Option<i16>) -> JobIndex {
        let updates = self.model.templates[template].updates().unwrap();
        let is_fresh = |update: &Job| match update.finished {
            None => true,
            Some(finished) => {
                update.status == Status::Successful && finished + updates.cache_timeout > self.now
            }
        };
        let latest = self.jobs.iter().rposition(|job| job.template == template);
        if let Some(latest) = latest.filter(|&latest| is_fresh(&self.jobs[latest])) {
            return latest;
        }
        let recorded = updates.recorded.iter();
        let nearest = recorded.min_by_key(|(at, _)| at.micros().abs_diff(self.now.micros()));
        let script = nearest.map(|&(_, script)| script);
        self.create(Order { script, inherited_priority, ..Request::from(template).into() })
    }

    pub(super) fn run_workflow_manager(&mut self) {
        for workflow in self.running_where(|job| job.job_type == JobType::WorkflowJob) {
            let nodes = self.nodes_of(&self.jobs[workflow]);
            let steps = self.steps_of(&self.jobs[workflow], &nodes);
            for position in (0..nodes.len()).filter(|&position| steps[position] == Step::Ready) {
                let order = self.order_for(&self.jobs[workflow], position, &nodes[position]);
                let child = self.create(order);
                self.jobs[workflow].children.push((position, child));
            }
            if steps.iter().all(|step| matches!(step, Step::Skipped | Step::Ended { .. })) {
                let failed = nodes.iter().zip(steps).any(|(node, step)| {
                    let is_handled = node.failure_nodes.len() + node.always_nodes.len() > 0;
                    step == Step::Ended { failed: true } && !is_handled
                });
                self.end(workflow, failed);
            }
        }
    }

    /// Slices are nodes without edges.
    fn nodes_of(&self, workflow: &Job) -> Vec<WorkflowNode> {
        if let TemplateKind::Workflow(template) = &self.model.templates[workflow.template].kind {
            return template.nodes.clone();
        }
        let slice = WorkflowNode {
            identifier: String::new(),
            request: workflow.order.request.clone(),
            success_nodes: Vec::new(),
            failure_nodes: Vec::new(),
            always_nodes: Vec::new(),
            all_parents_must_converge: false,
        };
        vec![slice; workflow.slices as usize]
    }

    fn steps_of(&self, workflow: &Job, nodes: &[WorkflowNode]) -> Vec<Step> {
        let mut steps = vec![Step::Undecided; nodes.len()];
        for &(position, child) in &workflow.children {
            steps[position] = match self.jobs[child].status {
                Status::Pending | Status::Running => Step::Launched,
                status => Step::Ended { failed: status == Status::Failed },
            };
        }
        // A skip can travel along the longest chain.
        for position in (0..nodes.len()).flat_map(|_| 0..nodes.len()) {
            if steps[position] == Step::Undecided {
                steps[position] = next_step(nodes, &steps, position);
            }
        }
        steps
    }

    fn order_for(&self, workflow: &Job, position: usize, node: &WorkflowNode) -> Order {
        let scripts = &self.model.scripts;
        let recorded = workflow.order.script.and_then(|script| {
            let child = scripts[script].children.iter().find(|child| child.0 as usize == position);
            child.map(|&(_, script)| script)
        });
        let is_slice = workflow.slices > 1;
        let instead = recorded.and_then(|script| scripts[script].request.clone());
        Order {
            request: instead.unwrap_or_else(|| node.request.clone()),
            script: recorded.or(workflow.order.script.filter(|_| is_slice)),
            inherited_priority: workflow.priority,
            in_workflow: true,
            slice: is_slice.then_some((position as u32 + 1, workflow.slices)),
        }
    }
}

fn next_step(nodes: &[WorkflowNode], steps: &[Step], position: usize) -> Step {
    // For each parent, whether it leads here, once that is known.
    let mut leads = Vec::new();
    for (parent, step) in nodes.iter().zip(steps) {
        let [success, failure, always] =
            [&parent.success_nodes, &parent.failure_nodes, &parent.always_nodes]
                .map(|edges| edges.contains(&(position as u32)));
        if success || failure || always {
            leads.push(match *step {
                Step::Ended { failed } => Some(always || if failed { failure } else { success }),
                Step::Skipped => Some(false),
                _ => None,
            });
        }
    }
    if nodes[position].all_parents_must_converge && leads.contains(&Some(false)) {
        Step::Skipped
    } else if leads.contains(&None) {
        Step::Undecided
    } else if leads.is_empty() || leads.contains(&Some(true)) {
        Step::Ready
    } else {
        Step::Skipped
    }
}
