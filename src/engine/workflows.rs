//! The workflow manager: which nodes and slices run, and when their workflow ends.

use std::collections::BTreeMap;

use nonmax::NonMaxU32;
use slab::Slab;
use smallvec::SmallVec;

use super::event_loop::Engine;
use super::job::Step;
use super::lifecycle::within_limit;
use super::{Halt, Job, JobId, Observer, Record, Status, Waited};
use crate::model::{Catalog, IdVec, Model, Shape, ShapeId, TemplateKind, Time, WorkflowNode};
use crate::workload::Label;

/// All that leads from one node to another.
#[derive(Clone, Copy, Default)]
struct Edge {
    on_success: bool,
    on_failure: bool,
}

struct GraphNode {
    label: Label,
    edges: Vec<(u32, Edge)>,
    parents: u32,
    must_converge: bool,
}

/// Slices are nodes with no edges.
fn graph_of(model: &Model, shape: &Shape) -> Vec<GraphNode> {
    let lone = |label| GraphNode { label, edges: vec![], parents: 0, must_converge: false };
    let TemplateKind::Workflow(workflow) = &model.templates[shape.template].kind else {
        return (0..shape.children.len() as u32).map(|slice| lone(Label::nth(slice))).collect();
    };
    let mut graph: Vec<_> =
        workflow.nodes.iter().map(|node| lone(Label::of(&node.identifier))).collect();
    for (position, node) in workflow.nodes.iter().enumerate() {
        let edges = edges_of(node);
        edges.iter().for_each(|&(child, _)| graph[child as usize].parents += 1);
        graph[position].edges = edges;
        graph[position].must_converge = node.all_parents_must_converge;
    }
    graph
}

fn edges_of(node: &WorkflowNode) -> Vec<(u32, Edge)> {
    let mut edges = BTreeMap::<u32, Edge>::new();
    for &child in node.success_nodes.iter().chain(&node.always_nodes) {
        edges.entry(child).or_default().on_success = true;
    }
    for &child in node.failure_nodes.iter().chain(&node.always_nodes) {
        edges.entry(child).or_default().on_failure = true;
    }
    edges.into_iter().collect()
}

#[derive(Clone, Copy)]
struct Progress {
    /// Zero once the node has been launched or skipped.
    parents_left: u32,
    is_led_to: bool,
}

pub(super) struct Workflow {
    job: Job,
    started: Time,
    waited: Option<Box<Waited>>,
    nodes: SmallVec<[Progress; 4]>,
    ready: SmallVec<[u32; 4]>,
    /// Nodes that have neither ended nor been skipped.
    nodes_left: usize,
    fails: bool,
    is_woken: bool,
}

impl Workflow {
    pub fn record(&self, status: Status, finished: Option<Time>) -> Record<'_> {
        let (started, waited) = (Some(self.started), self.waited.as_deref());
        Record { job: &self.job, status, started, finished, spot: None, waited }
    }
}

pub(super) struct Workflows {
    graphs: IdVec<ShapeId, Vec<GraphNode>>,
    running: Slab<Workflow>,
    running_nodes: usize,
    woken: Vec<(JobId, usize)>,
}

impl Workflows {
    pub fn new(model: &Model, catalog: &Catalog) -> Self {
        let graphs = catalog.shapes.iter().map(|shape| graph_of(model, shape)).collect();
        Self { graphs, running: Slab::new(), running_nodes: 0, woken: vec![] }
    }

    #[inline]
    pub fn is_woken(&self) -> bool {
        !self.woken.is_empty()
    }

    pub fn running(&self) -> impl Iterator<Item = &Workflow> {
        self.running.iter().map(|(_, workflow)| workflow)
    }

    /// Works out which nodes are now ready or skipped. The manager launches them when it runs.
    #[inline(never)]
    pub fn step_ended(&mut self, step: Step, status: Status) {
        let slot = step.workflow.get() as usize;
        let workflow = &mut self.running[slot];
        let graph = &self.graphs[workflow.job.shape];
        let is_handled = || graph[step.node as usize].edges.iter().any(|edge| edge.1.on_failure);
        workflow.fails |= status == Status::Failed && !is_handled();

        // A skipped node is one that is over with no status.
        let mut over = SmallVec::<[_; 8]>::from_elem((step.node, Some(status)), 1);
        while let Some((node, status)) = over.pop() {
            workflow.nodes_left -= 1;
            for &(child, edge) in &graph[node as usize].edges {
                let progress = &mut workflow.nodes[child as usize];
                if progress.parents_left == 0 {
                    continue;
                }
                let leads = status.is_some_and(|status| match status {
                    Status::Failed => edge.on_failure,
                    _ => edge.on_success,
                });
                progress.parents_left -= 1;
                progress.is_led_to |= leads;
                if !leads && graph[child as usize].must_converge {
                    *progress = Progress { parents_left: 0, is_led_to: false };
                }
                match (progress.parents_left, progress.is_led_to) {
                    (0, true) => workflow.ready.push(child),
                    (0, false) => over.push((child, None)),
                    _ => {}
                }
            }
        }
        if !std::mem::replace(&mut workflow.is_woken, true) {
            self.woken.push((workflow.job.id, slot));
        }
    }
}

impl<O: Observer> Engine<'_, O> {
    #[inline(never)]
    pub fn begin_workflow(&mut self, mut job: Job, waited: Waited) -> Result<(), Halt> {
        job.move_to(None, self.now, &mut self.observer);
        let graph = &self.workflows.graphs[job.shape];
        let unreached =
            |node: &GraphNode| Progress { parents_left: node.parents, is_led_to: false };
        self.workflows.running_nodes += graph.len();
        let slot = self.workflows.running.insert(Workflow {
            job,
            started: self.now,
            waited: O::WANTS_CAUSES.then(|| Box::new(waited)),
            nodes: graph.iter().map(unreached).collect(),
            ready: (0..).zip(graph).filter(|(_, node)| node.parents == 0).map(|at| at.0).collect(),
            nodes_left: graph.len(),
            fails: false,
            is_woken: true,
        });
        self.workflows.woken.push((job.id, slot));
        within_limit(self.workflows.running.len() + self.workflows.running_nodes)
    }

    /// A nested workflow that ends here wakes its parent, whose turn has passed, for the next run.
    #[inline(never)]
    pub fn run_workflow_manager(&mut self) -> Result<(), Halt> {
        self.workflows.woken.sort_unstable();
        let batch = self.workflows.woken.len();
        for position in 0..batch {
            let slot = self.workflows.woken[position].1;
            self.workflows.running[slot].is_woken = false;
            if self.workflows.running[slot].nodes_left == 0 {
                self.end_workflow(slot);
            } else {
                self.launch_ready_nodes(slot)?;
            }
        }
        self.workflows.woken.drain(..batch);
        Ok(())
    }

    fn launch_ready_nodes(&mut self, slot: usize) -> Result<(), Halt> {
        let workflow = &mut self.workflows.running[slot];
        let (parent, mut ready) = (workflow.job, std::mem::take(&mut workflow.ready));
        let shape = &self.catalog.shapes[parent.shape];
        let recorded = parent.script().map_or(&[][..], |id| &self.model.scripts[id].children);
        ready.sort_unstable();
        for node in ready {
            let found = recorded.binary_search_by_key(&node, |&(position, _)| position);
            let own_script = found.ok().map(|found| recorded[found].1);
            let child = own_script.and_then(|script| self.catalog.scripts[script]);
            self.create_child(
                child.unwrap_or(shape.children[node as usize]),
                parent.key.child(self.workflows.graphs[parent.shape][node as usize].label),
                own_script.or(parent.script().filter(|_| shape.is_sliced)),
                NonMaxU32::new(slot as u32).map(|workflow| Step { workflow, node }),
            )?;
            self.observer.spawned(parent.id, self.last_id);
        }
        Ok(())
    }

    fn end_workflow(&mut self, slot: usize) {
        let workflow = self.workflows.running.remove(slot);
        self.workflows.running_nodes -= workflow.nodes.len();
        let status = Status::ended(workflow.fails);
        self.observer.finished(&workflow.record(status, Some(self.now)));
        let shape = &self.catalog.shapes[workflow.job.shape];
        self.release(shape, None);
        self.retire(&workflow.job, shape, status, true);
    }
}
