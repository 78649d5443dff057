//! The controller's jobs as a history, with a template for each.

use rustc_hash::FxHashMap;
use serde_json::json;

use super::workflows::{Graph, by_workflow};
use super::{Translator, name};
use crate::import::api::types::{Id, Job, WorkflowNode};
use crate::import::api::{Owner, find};
use crate::import::document::{entry, list_of, push};
use crate::import::history::{History, Label, Labels, LaunchType, PastJob, Values};
use crate::import::notes::Remark;
use crate::model::JobType;
use crate::scenario::table::join_names;

/// An approval's template until its workflow names it.
const APPROVAL: &str = "approval";

impl<'s> Translator<'s> {
    pub(super) fn history(&mut self, graphs: &FxHashMap<Id, Graph<'s>>) -> Option<History> {
        let node_lists = by_workflow(&self.snapshot.job_nodes);
        let mut labels = Labels::default();
        // Newest first: a deleted template is rebuilt as it last was, and children precede parents.
        let mut jobs: Vec<PastJob> = Vec::with_capacity(self.snapshot.jobs.len());
        let position = |jobs: &[PastJob], node: &WorkflowNode| {
            node.job.and_then(|Id(id)| jobs.binary_search_by(|job| id.cmp(&job.id)).ok())
        };
        for job in self.snapshot.jobs.iter().rev() {
            let Some(job_type) = job.kind else { continue };
            let nodes = node_lists.get(&job.id).map_or(&[][..], Vec::as_slice);
            let (template, steps) = match job_type {
                JobType::WorkflowApproval => (labels.of(APPROVAL), Default::default()),
                JobType::WorkflowJob if job.is_sliced_job => {
                    let slices = nodes
                        .iter()
                        .filter_map(|it| Some((it.id, find(&self.snapshot.jobs, it.job)?)));
                    let example = slices.clone().next().map_or(job, |(_, slice)| slice);
                    let steps =
                        slices.map(|(id, slice)| (id, slice.job_slice_number.0.to_string()));
                    (self.template_of(example, JobType::Job, &mut labels), steps.collect())
                }
                JobType::WorkflowJob => {
                    let launched = |node: &&WorkflowNode| {
                        let child = position(&jobs, node).map(|at| &jobs[at]);
                        let child = child.filter(|it| it.job_type != JobType::WorkflowApproval);
                        let known = name(&self.templates, node.unified_job_template).cloned();
                        known.or(child.map(|it| labels[it.template].into()))
                    };
                    let templates: Vec<_> = nodes.iter().map(launched).collect();
                    let today = job.unified_job_template.and_then(|id| graphs.get(&id));
                    let (template, steps) = self.workflow_of(job, nodes, &templates, today);
                    (labels.of(&template), steps)
                }
                _ => (self.template_of(job, job_type, &mut labels), Default::default()),
            };
            for node in nodes {
                if let Some((at, step)) = position(&jobs, node).zip(steps.get(&node.id)) {
                    let (child, step) = (&mut jobs[at], labels.of(step));
                    child.parent = Some((job.id.0, step));
                    if child.job_type == JobType::WorkflowApproval {
                        child.template = step;
                    }
                }
            }
            jobs.push(self.past_job(job, job_type, template, &mut labels));
        }
        History::new(jobs, labels)
    }

    /// A command has no template, and a job may have lost its own.
    fn template_of(&mut self, job: &Job, job_type: JobType, labels: &mut Labels) -> Label {
        if let Some(name) = name(&self.templates, job.unified_job_template) {
            return labels.of(name);
        }
        let (list, noun) = list_of(job_type);
        let is_command = job_type == JobType::AdHocCommand;
        let title = if is_command { job.module_name.as_deref().unwrap_or(noun) } else { &job.name };
        let key = (list, format!("{title}{:?}", job.project));
        let name = self.stand_ins.entry(key).or_insert_with(|| {
            let own_name = self.launchables.claim(noun, title);
            let inventory = name(&self.inventories, job.inventory);
            let is_playbook = job_type == JobType::Job;
            let keys = entry(json!({
                "name": own_name,
                "project": name(&self.templates, job.project).filter(|_| is_playbook),
                "inventory": inventory,
                "forks": job.forks.0,
                "allow_simultaneous": job.allow_simultaneous && job.job_slice_number.0 == 0,
            }));
            if inventory.is_some() || job_type != JobType::InventoryUpdate {
                push(&mut self.site, list, keys);
            }
            if !is_command {
                self.notes.name(Remark::DeletedTemplates, &own_name);
            }
            own_name
        });
        labels.of(name)
    }

    fn past_job(
        &self,
        job: &Job,
        job_type: JobType,
        template: Label,
        labels: &mut Labels,
    ) -> PastJob {
        let mut label = |name: Option<&String>| name.map(|name| labels.of(name));
        let groups = self.preference(Owner::Job, job.id);
        let values = match job_type {
            JobType::Job | JobType::AdHocCommand => Values {
                inventory: label(name(&self.inventories, job.inventory)),
                forks: Some(job.forks.0),
                instance_groups: label((!groups.is_empty()).then(|| join_names(groups)).as_ref()),
                job_slice_count: Some(1),
                callback: job.launch_type == LaunchType::Callback,
            },
            _ => Values::NONE,
        };
        let group = job.summary_fields.instance_group.as_ref().map(|group| group.id);
        PastJob {
            id: job.id.0,
            job_type,
            template,
            created: job.created,
            started: job.started,
            finished: job.finished,
            instance_group: label(name(&self.groups, job.instance_group.or(group))),
            execution_node: label(job.execution_node.as_deref().and_then(|it| self.nodes.get(it))),
            launch_type: job.launch_type,
            status: job.status,
            parent: None,
            values,
        }
    }
}
