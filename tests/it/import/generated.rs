//! The API of a controller that has been through a scenario.
//!
//! A job is given to the running workflow that has a node for its template, so a scenario's
//! workflows must not run beside themselves, and their nodes' templates must serve nothing else.

use std::collections::HashMap;

use forkcast::engine::{Job, JobId, Observer, Record, Spot, simulate};
use forkcast::model::*;
use forkcast::scenario::Source;
use serde_json::{Value, json};

use super::server::Api;

pub fn controller(scenario: &str) -> Api {
    let model = Source::from_text("site", scenario).unwrap().resolve().unwrap().model;
    let catalog = Catalog::new(&model).unwrap();
    let mut recorder = Recorder {
        api: configuration(&model),
        model: &model,
        catalog: &catalog,
        running: HashMap::new(),
        origins: HashMap::new(),
    };
    simulate(&model, &catalog, 0, &mut recorder).unwrap();
    recorder.api
}

fn configuration(model: &Model) -> Api {
    let mut api = Api::default();
    api.settings = json!({"IS_K8S": model.settings.is_k8s, "SCHEDULE_MAX_JOBS": 10});
    api.add("me", json!({"id": 1, "is_system_auditor": true}));
    let mut add = |list: &str, id: usize, mut keys: Value, related: Option<(&str, Vec<usize>)>| {
        keys["id"] = id.into();
        api.add(list, keys);
        for (relation, ids) in related.into_iter() {
            ids.iter()
                .for_each(|to| api.add(&format!("{list}/{id}/{relation}"), json!({"id": to})));
        }
    };
    let groups =
        |ids: &[GroupId]| Some(("instance_groups", ids.iter().map(|id| id.index()).collect()));
    for (id, it) in model.nodes.iter().enumerate() {
        let keys =
            json!({"hostname": it.hostname, "node_type": it.node_type, "capacity": it.capacity});
        add("instances", id, keys, None);
    }
    for (id, it) in model.groups.iter().enumerate() {
        let keys = json!({
            "name": it.name, "is_container_group": it.is_container_group,
            "max_concurrent_jobs": it.caps.max_concurrent_jobs, "max_forks": it.caps.max_forks,
        });
        add(
            "instance_groups",
            id,
            keys,
            Some(("instances", it.nodes.iter().map(|id| id.index()).collect())),
        );
    }
    for (id, it) in model.organizations.iter().enumerate() {
        add("organizations", id, json!({"name": it.name}), groups(&it.groups));
    }
    for (id, it) in model.inventories.iter().enumerate() {
        let owner = it.organization.map(|id| id.index());
        let keys = json!({"name": it.name, "organization": owner, "total_hosts": it.hosts});
        add("inventories", id, keys, groups(&it.preference.groups));
    }
    for (id, it) in model.templates.iter().enumerate() {
        match &it.kind {
            TemplateKind::Job(job) => {
                let keys = json!({
                    "name": it.name, "project": job.project.map(|id| id.index()),
                    "inventory": job.target.inventory.map(|id| id.index()), "forks": job.target.forks,
                    "job_slice_count": job.job_slice_count, "allow_simultaneous": job.allow_simultaneous,
                });
                add("job_templates", id, keys, groups(&job.preference.groups));
            }
            TemplateKind::Project(updates) => {
                let keys = json!({
                    "name": it.name, "organization": it.organization.map(|id| id.index()),
                    "scm_update_on_launch": updates.on_launch,
                    "scm_update_cache_timeout": updates.cache_timeout.secs(),
                });
                add("projects", id, keys, None);
            }
            TemplateKind::InventorySource(source) => {
                let keys = json!({
                    "name": it.name, "inventory": source.inventory.index(),
                    "update_on_launch": source.updates.on_launch,
                    "update_cache_timeout": source.updates.cache_timeout.secs(),
                });
                add("inventory_sources", id, keys, None);
            }
            TemplateKind::Workflow(workflow) => {
                add("workflow_job_templates", id, json!({"name": it.name}), None);
                for (step, node) in (0..).zip(&workflow.nodes) {
                    let mut keys = node_keys(id, step, node);
                    keys["workflow_job_template"] = id.into();
                    add("workflow_job_template_nodes", node_id(id, step), keys, None);
                }
            }
            _ => unimplemented!("no scenario here has other templates"),
        }
    }
    api
}

fn node_id(workflow: usize, step: u32) -> usize {
    workflow * 100 + step as usize
}

fn node_keys(workflow: usize, step: u32, node: &WorkflowNode) -> Value {
    let ids = |steps: &[u32]| steps.iter().map(|&step| node_id(workflow, step)).collect::<Vec<_>>();
    json!({
        "id": node_id(workflow, step), "identifier": node.identifier,
        "unified_job_template": node.request.template.index(),
        "success_nodes": ids(&node.success_nodes), "failure_nodes": ids(&node.failure_nodes),
        "always_nodes": ids(&node.always_nodes),
    })
}

struct Recorder<'m> {
    api: Api,
    model: &'m Model,
    catalog: &'m Catalog,
    /// The template and the job of each step, for each running workflow job.
    running: HashMap<JobId, Vec<(TemplateId, Option<u32>)>>,
    /// The step of each unfinished job that belongs to a workflow job.
    origins: HashMap<JobId, usize>,
}

impl Observer for Recorder<'_> {
    fn placed(&mut self, _: Time, job: &Job, spot: Option<&Spot>) {
        if spot.is_none() {
            let children = self.catalog.shapes[job.shape].children.iter();
            self.running.insert(
                job.id,
                children.map(|&it| (self.catalog.shapes[it].template, None)).collect(),
            );
        }
    }

    fn created(&mut self, job: &Job) {
        let shape = &self.catalog.shapes[job.shape];
        let mut steps = self.running.values_mut().flat_map(|steps| steps.iter_mut().enumerate());
        if let Some((step, (_, child))) =
            steps.find(|(_, it)| **it == (shape.template, None) && !shape.is_sliced)
        {
            *child = Some(job.id.0);
            self.origins.insert(job.id, step);
        }
    }

    fn finished(&mut self, record: &Record) {
        let (model, id) = (self.model, record.job.id);
        let shape = &self.catalog.shapes[record.job.shape];
        let template = &model.templates[shape.template];
        let date = |time: Time| time.date(model.start);
        let step = self.origins.remove(&id);
        let is_slice = matches!(&template.kind, TemplateKind::Job(job) if job.job_slice_count > 1);
        let hostname = |node: Option<NodeId>| node.map_or("", |id| &model.nodes[id].hostname);
        let launch_type = match step {
            Some(_) => "workflow",
            None if shape.job_type.is_update() => "dependency",
            None => "manual",
        };
        let keys = json!({
            "id": id.0, "type": shape.job_type, "name": template.name, "launch_type": launch_type,
            "unified_job_template": shape.template.index(), "status": record.status.name(),
            "created": date(record.job.created), "started": record.started.map(date),
            "finished": record.finished.map(date), "inventory": shape.inventory.map(|id| id.index()),
            "forks": shape.width.forks, "is_sliced_job": shape.is_sliced,
            "job_slice_number": step.filter(|_| is_slice).map_or(0, |step| step + 1),
            "instance_group": record.spot.map(|spot| spot.group.index()),
            "execution_node": hostname(record.spot.and_then(|spot| spot.execution_node)),
            "controller_node": hostname(record.spot.and_then(|spot| spot.controller)),
        });
        self.api.add("unified_jobs", keys);
        for (step, (_, child)) in (0..).zip(self.running.remove(&id).unwrap_or_default()) {
            let mut keys = match &template.kind {
                TemplateKind::Workflow(it) => {
                    node_keys(id.0 as usize, step, &it.nodes[step as usize])
                }
                _ => json!({"id": node_id(id.0 as usize, step)}),
            };
            keys["workflow_job"] = id.0.into();
            keys["job"] = child.into();
            keys["created"] = json!(date(record.job.created));
            self.api.add("workflow_job_nodes", keys);
        }
    }
}
