//! Workflow templates, and those rebuilt from the nodes that a workflow job keeps.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::{Names, Translator, name};
use crate::import::api::types::{Id, Job, WorkflowNode};
use crate::import::api::{Owner, find};
use crate::import::document::{Keys, entry, push};
use crate::import::names::Namespace;
use crate::import::notes::Remark;
use crate::model::JobType;

const LIST: &str = "workflow_job_templates";

/// The nodes of each workflow template or workflow job, in id order.
pub(super) type NodeLists<'s> = FxHashMap<Id, Vec<&'s WorkflowNode>>;

/// For each of the controller's identifiers: whether the node launches nothing, whether its parents
/// must converge, and its edges.
type Outline<'s> = BTreeMap<&'s str, (bool, bool, [Vec<&'s str>; 3])>;

/// A workflow template's graph.
pub(super) struct Graph<'s> {
    outline: Outline<'s>,
    /// Our identifier for each of the controller's.
    identifiers: FxHashMap<&'s str, String>,
}

pub(super) fn by_workflow(nodes: &[WorkflowNode]) -> NodeLists<'_> {
    let mut lists = NodeLists::default();
    for node in nodes {
        node.workflow_job.inspect(|&id| lists.entry(id).or_default().push(node));
    }
    lists
}

impl<'s> Translator<'s> {
    pub(super) fn write_workflows(&mut self) -> FxHashMap<Id, Graph<'s>> {
        let lists = by_workflow(&self.snapshot.template_nodes);
        let mut graphs = FxHashMap::default();
        for it in self.snapshot.templates_of(JobType::WorkflowJob) {
            let nodes = lists.get(&it.id).map_or(&[][..], Vec::as_slice);
            let launched = |node: &WorkflowNode| {
                let template = node.unified_job_template.filter(|&id| !leads_to(&lists, id, it.id));
                name(&self.templates, template).cloned()
            };
            let templates: Vec<_> = nodes.iter().map(|node| launched(node)).collect();
            if nodes.iter().zip(&templates).any(|(node, it)| it.is_none() && !node.is_approval()) {
                self.notes.name(Remark::BrokenNodes, &self.templates[&it.id]);
            }
            let identifiers = self.identifiers(nodes, false);
            let keys = entry(json!({
                "name": self.templates[&it.id],
                "organization": name(&self.organizations, it.organization),
                "allow_simultaneous": it.allow_simultaneous,
                "nodes": self.node_entries(nodes, &identifiers, &templates, Owner::WorkflowNode),
            }));
            self.add(
                LIST,
                keys,
                nodes.iter().map(|node| node.modified).fold(it.modified, Option::max),
            );
            let identifiers = nodes.iter().map(|it| (&*it.identifier, identifiers[&it.id].clone()));
            let outline = outline(nodes, &templates);
            graphs.insert(it.id, Graph { outline, identifiers: identifiers.collect() });
        }
        graphs
    }

    /// The template that a workflow job is replayed as, and the identifier of each of its nodes.
    /// `templates` names what each node launched, or would have.
    pub(super) fn workflow_of(
        &mut self,
        job: &Job,
        nodes: &[&'s WorkflowNode],
        templates: &[Option<String>],
        today: Option<&Graph<'s>>,
    ) -> (String, Names) {
        if let Some((name, graph)) = name(&self.templates, job.unified_job_template).zip(today)
            && (nodes.is_empty() || graph.outline == outline(nodes, templates))
        {
            let identifiers =
                nodes.iter().map(|it| (it.id, graph.identifiers[&*it.identifier].clone()));
            return (name.clone(), identifiers.collect());
        }
        // Each bulk launch has identifiers of its own, which would set like launches apart.
        let identifiers = self.identifiers(nodes, true);
        let entries =
            Value::from(self.node_entries(nodes, &identifiers, templates, Owner::JobNode));
        let signature = (LIST, format!("{}{entries}", job.name));
        let name = self.stand_ins.entry(signature).or_insert_with(|| {
            let name = self.launchables.claim("rebuilt workflow", &job.name);
            self.notes.name(Remark::RebuiltWorkflows, &name);
            let keys = json!({"name": name, "allow_simultaneous": job.allow_simultaneous, "nodes": entries});
            push(&mut self.site, LIST, entry(keys));
            name
        });
        (name.clone(), identifiers)
    }

    fn identifiers(&self, nodes: &[&WorkflowNode], are_numbered: bool) -> Names {
        let mut space = Namespace::new(self.is_anonymous || are_numbered);
        nodes.iter().map(|node| (node.id, space.claim("step", &node.identifier))).collect()
    }

    fn node_entries(
        &self,
        nodes: &[&WorkflowNode],
        identifiers: &Names,
        templates: &[Option<String>],
        owner: Owner,
    ) -> Vec<Keys> {
        let edges =
            |ids: &[Id]| ids.iter().filter_map(|id| identifiers.get(id)).collect::<Vec<_>>();
        let entries = nodes.iter().zip(templates).map(|(node, template)| {
            let job = find(&self.snapshot.jobs, node.job);
            let is_approval = node.is_approval() || job.is_some();
            // AWX goes on from a node without a template as from one that failed.
            let approval =
                if is_approval { json!({}) } else { json!({"duration": 0, "failure_rate": 1}) };
            let mut keys = entry(json!({
                "identifier": identifiers[&node.id],
                "template": template,
                "approval": template.is_none().then_some(approval),
                "success_nodes": edges(&node.success_nodes),
                "failure_nodes": edges(&node.failure_nodes),
                "always_nodes": edges(&node.always_nodes),
                "all_parents_must_converge": node.all_parents_must_converge,
            }));
            let given = (node.inventory, node.forks, node.job_slice_count);
            keys.extend(self.prompts(node.unified_job_template, (owner, node.id), given));
            keys
        });
        entries.collect()
    }
}

fn outline<'s>(nodes: &[&'s WorkflowNode], templates: &[Option<String>]) -> Outline<'s> {
    let identifiers = |ids: &Vec<Id>| {
        let found = ids.iter().filter_map(|id| nodes.binary_search_by_key(id, |it| it.id).ok());
        let mut identifiers: Vec<_> = found.map(|at| &*nodes[at].identifier).collect();
        identifiers.sort_unstable();
        identifiers
    };
    let outlined = nodes.iter().zip(templates).map(|(node, template)| {
        let edges = [&node.success_nodes, &node.failure_nodes, &node.always_nodes].map(identifiers);
        (&*node.identifier, (template.is_none(), node.all_parents_must_converge, edges))
    });
    outlined.collect()
}

/// AWX lets a workflow contain itself, and fails the node when it gets there.
fn leads_to(lists: &NodeLists, from: Id, to: Id) -> bool {
    let (mut open, mut seen) = (vec![from], FxHashSet::default());
    while let Some(id) = open.pop() {
        let inner = lists.get(&id).into_iter().flatten().filter_map(|it| it.unified_job_template);
        open.extend(inner.filter(|&id| seen.insert(id)));
    }
    from == to || seen.contains(&to)
}
