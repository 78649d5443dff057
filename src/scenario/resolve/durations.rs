//! A template needs a duration only if one of its jobs can come to run without its own.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Resolver;
use crate::model::{
    InventoryId, Model, Request, Script, ScriptId, TemplateId, TemplateKind, quoted,
};

impl Resolver<'_> {
    pub(super) fn check_durations(&mut self) {
        // Only a model without problems is safe to follow.
        if self.names.untimed.is_empty() || self.problems.count() > 0 {
            return;
        }
        let model = &self.model;
        let mut reach = Reach::new(model);
        for launch in &model.launches {
            reach.launch(&launch.request, launch.script);
        }
        let streams = model.arrivals.iter().filter(|it| it.per_hour > 0.0).map(|it| &it.request);
        for request in streams.chain(model.schedules.iter().map(|it| &it.request)) {
            reach.launch(request, None);
        }
        for id in model.templates.indices().filter(|id| reach.draws[id.index()]) {
            let Some(name) = self.names.untimed.get(&id) else { continue };
            let jobs = match model.templates[id].kind {
                TemplateKind::Approval => "its approval",
                TemplateKind::Project(_) | TemplateKind::InventorySource(_) => "an update of it",
                _ => "a job of it",
            };
            let cause =
                format!("{} has no `duration`, and {jobs} can come to run", quoted(&name.text));
            self.problems.add(name.span.problem(cause).remedy("add one, such as `duration: 2m`"));
        }
    }
}

struct Reach<'m> {
    model: &'m Model,
    /// The sources whose updates have not been followed yet.
    sources: FxHashMap<InventoryId, Vec<TemplateId>>,
    /// The updates that have been followed, and the workflows with no node recorded.
    followed: FxHashSet<TemplateId>,
    /// Whether each template has a job that draws its duration.
    draws: Vec<bool>,
}

impl<'m> Reach<'m> {
    fn new(model: &'m Model) -> Self {
        let mut sources: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, template) in model.templates.iter_enumerated() {
            if let TemplateKind::InventorySource(source) = &template.kind {
                sources.entry(source.inventory).or_default().push(id);
            }
        }
        let draws = vec![false; model.templates.len()];
        Self { model, sources, followed: FxHashSet::default(), draws }
    }

    fn launch(&mut self, request: &Request, script: Option<ScriptId>) {
        let (model, unknown) = (self.model, Script::default());
        let script = script.map_or(&unknown, |id| &model.scripts[id]);
        let request = script.request.as_ref().unwrap_or(request);
        let is_timed = |&(_, slice): &(u32, ScriptId)| model.scripts[slice].duration.is_some();
        let has_timed_slices = !script.children.is_empty() && script.children.iter().all(is_timed);
        self.draws[request.template.index()] |= script.duration.is_none() && !has_timed_slices;
        match &model.templates[request.template].kind {
            TemplateKind::Job(job) => {
                let prompted = request.prompts.as_ref().and_then(|prompts| prompts.inventory);
                let inventory = prompted.or(job.target.inventory);
                let sources = inventory.and_then(|id| self.sources.remove(&id)).unwrap_or_default();
                job.project.into_iter().chain(sources).for_each(|id| self.update(id));
            }
            TemplateKind::InventorySource(source) => {
                source.source_project.into_iter().for_each(|id| self.update(id));
            }
            TemplateKind::Workflow(workflow)
                if !script.children.is_empty() || self.followed.insert(request.template) =>
            {
                for (node, position) in workflow.nodes.iter().zip(0..) {
                    let at = script.children.binary_search_by_key(&position, |child| child.0);
                    self.launch(&node.request, at.ok().map(|at| script.children[at].1));
                }
            }
            _ => {}
        }
    }

    fn update(&mut self, id: TemplateId) {
        let model = self.model;
        if let Some(updates) = model.templates[id].updates().filter(|updates| updates.on_launch)
            && self.followed.insert(id)
        {
            let scripts = updates.recorded.iter().map(|&(_, script)| Some(script));
            let unrecorded = updates.recorded.is_empty().then_some(None);
            scripts.chain(unrecorded).for_each(|script| self.launch(&id.into(), script));
        }
    }
}
