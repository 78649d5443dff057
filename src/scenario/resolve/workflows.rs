//! Workflows: their nodes, their cycles, and how many jobs they lead to.

use super::Resolver;
use super::names::Names;
use crate::model::{
    IdVec, Model, Request, TemplateId, TemplateKind, Workflow, WorkflowNode, limits, quoted,
};
use crate::scenario::format;
use crate::scenario::tree::Word;

/// The most jobs that a launch of each workflow leads to, updates aside.
struct FanOut(IdVec<TemplateId, u64>);

impl FanOut {
    fn of(&self, model: &Model, request: &Request) -> u64 {
        let TemplateKind::Job(job) = &model.templates[request.template].kind else {
            return self.0[request.template];
        };
        let prompts = request.prompts.as_deref();
        let wanted = prompts.and_then(|it| it.job_slice_count).unwrap_or(job.job_slice_count);
        let inventory = prompts.and_then(|it| it.inventory).or(job.target.inventory);
        let hosts = inventory.map(|id| model.inventories[id].hosts).or(job.target.hosts);
        let slices = wanted.min(hosts.unwrap_or(wanted));
        if slices > 1 { 1 + u64::from(slices) } else { 1 }
    }
}

impl Resolver<'_> {
    pub(super) fn workflow(&mut self, id: TemplateId, entry: &format::Workflow) -> Workflow {
        let mut steps = Names::new("node of this workflow");
        for (node, position) in entry.nodes.iter().zip(0..) {
            steps.declare(&node.identifier, position, &mut self.problems);
        }
        let nodes = entry.nodes.iter().map(|node| {
            let request = self.node_request(id, node);
            let mut edges = |names: &[Word]| steps.find_all(names, &mut self.problems);
            Some(WorkflowNode {
                identifier: node.identifier.text.to_string(),
                success_nodes: edges(&node.success_nodes),
                failure_nodes: edges(&node.failure_nodes),
                always_nodes: edges(&node.always_nodes),
                all_parents_must_converge: node.all_parents_must_converge,
                request: request?,
            })
        });
        let nodes: Vec<_> = nodes.collect();
        // With a node missing, the positions of the others would be wrong.
        let Some(nodes) = nodes.into_iter().collect::<Option<Vec<_>>>() else {
            return Workflow::default();
        };
        let edges = nodes.iter().map(|node| {
            let edges = [&node.success_nodes, &node.failure_nodes, &node.always_nodes];
            edges.into_iter().flatten().map(|&child| child as usize).collect()
        });
        if let Err(cycle) = children_first(&edges.collect::<Vec<_>>()) {
            let path = arrows(&cycle, |at| &nodes[at].identifier);
            let cause = format!("the workflow {} has a cycle: {path}", quoted(&entry.name.text));
            self.refuse(
                &entry.nodes[cycle[0]].node,
                "identifier",
                cause,
                "remove one of its edges",
            );
        }
        self.names.steps.insert(id, steps);
        Workflow { allow_simultaneous: entry.allow_simultaneous, nodes }
    }

    fn node_request(
        &mut self,
        workflow: TemplateId,
        node: &format::WorkflowNode,
    ) -> Option<Request> {
        match (&node.template, &node.approval) {
            (Some(template), None) => self.request(template, &node.prompts),
            (None, Some(approval)) => {
                let id =
                    self.add(&node.identifier, TemplateKind::Approval, &approval.behaviour, None);
                self.model.templates[id].organization = self.model.templates[workflow].organization;
                Some(id.into())
            }
            _ => {
                let cause = "a workflow node needs either `template` or `approval`";
                self.refuse(&node.node, "identifier", cause, "give it one of the two");
                None
            }
        }
    }

    /// Refuses a workflow that contains itself, lies too deep or leads to too many jobs.
    pub(super) fn check_nesting(&mut self) {
        let (model, entries) = (&self.model, &self.document.workflow_job_templates);
        let nodes_of = |at: usize| match &model.templates[at].kind {
            TemplateKind::Workflow(workflow) => workflow.nodes.as_slice(),
            _ => &[],
        };
        let span_of = |at: usize| {
            let entry = entries.iter().find(|entry| entry.name.text == model.templates[at].name);
            entry.map(|entry| entry.name.span).unwrap_or_default()
        };
        let count = model.templates.len();
        let children = |at| nodes_of(at).iter().map(|it| it.request.template.index()).collect();
        let edges: Vec<Vec<_>> = (0..count).map(children).collect();
        let (mut jobs, mut depths) = (FanOut(vec![1; count].into()), vec![0; count]);
        let order = children_first(&edges).unwrap_or_else(|cycle| {
            let path = arrows(&cycle, |at| &model.templates[at].name);
            let problem = span_of(cycle[0]).problem(format!("a workflow contains itself: {path}"));
            self.problems.add(problem.remedy("remove one of the nodes that lead back to it"));
            vec![]
        });
        for at in order {
            depths[at] = edges[at].iter().map(|&child| depths[child] + 1).max().unwrap_or(0);
            jobs.0[at] += nodes_of(at).iter().map(|it| jobs.of(model, &it.request)).sum::<u64>();
            let (what, limit) = if depths[at] > limits::WORKFLOW_DEPTH {
                ("workflows within each other", limits::WORKFLOW_DEPTH)
            } else if jobs.0[at] > limits::FAN_OUT {
                ("jobs in one launch of this workflow", limits::FAN_OUT as usize)
            } else {
                continue;
            };
            self.problems.add(span_of(at).too_many(what, limit));
            break;
        }
    }
}

/// Every vertex after all that it leads to, or else a cycle.
fn children_first(edges: &[Vec<usize>]) -> Result<Vec<usize>, Vec<usize>> {
    let mut order = vec![];
    let (mut is_seen, mut is_done) = (vec![false; edges.len()], vec![false; edges.len()]);
    let mut path = vec![];
    for root in 0..edges.len() {
        if !std::mem::replace(&mut is_seen[root], true) {
            path.push((root, edges[root].iter()));
        }
        while let Some((vertex, children)) = path.last_mut() {
            match children.next() {
                Some(&child) if is_done[child] => {}
                Some(&child) if is_seen[child] => {
                    return Err(path
                        .iter()
                        .map(|(at, _)| *at)
                        .skip_while(|&at| at != child)
                        .collect());
                }
                Some(&child) => {
                    is_seen[child] = true;
                    path.push((child, edges[child].iter()));
                }
                None => {
                    is_done[*vertex] = true;
                    order.push(*vertex);
                    path.pop();
                }
            }
        }
    }
    Ok(order)
}

fn arrows<'n>(cycle: &[usize], name: impl Fn(usize) -> &'n String) -> String {
    let names: Vec<_> = cycle.iter().chain(cycle.first()).map(|&at| quoted(name(at))).collect();
    names.join(" -> ")
}
