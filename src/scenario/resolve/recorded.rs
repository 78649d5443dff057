//! How the workflow nodes, slices and updates of a recorded history went.

use rustc_hash::FxHashMap;

use super::Resolver;
use super::workload::script;
use crate::model::{Prompts, Request, ScriptId, TemplateId, TemplateKind, Time, limits, quoted};
use crate::scenario::format;
use crate::scenario::tree::Word;
use crate::scenario::values::{Moment, Scalar, Whole};

/// A recorded job whose step means nothing until its parent's template is known.
struct Child {
    step: Word,
    template: Option<Word>,
    prompts: Option<Box<Prompts>>,
    script: ScriptId,
}

impl Resolver<'_> {
    pub(super) fn recorded(&mut self) {
        let mut families: FxHashMap<u64, Vec<Child>> = FxHashMap::default();
        self.each_row(&self.document.recorded, |this, entry: format::Recorded| {
            let script = this.model.scripts.push(script(&entry.outcome));
            match (entry.parent, entry.step, entry.template, entry.at) {
                (Some(parent), Some(step), template, _) => {
                    let prompts = this.prompts(&entry.prompts);
                    families.entry(parent).or_default().push(Child {
                        step,
                        template,
                        prompts,
                        script,
                    });
                }
                (None, _, Some(template), Some(at)) => {
                    _ = this.record_update(&template, &at, script)
                }
                _ => {
                    let remedy = "give `parent` and `step`, or for an update `template` and `at`";
                    this.refuse(&entry.node, "", "this recorded job belongs to nothing", remedy);
                }
            }
        });
        for template in &mut self.model.templates {
            recorded_updates(&mut template.kind).into_iter().for_each(|all| all.sort());
        }
        for at in 0..self.model.launches.len() {
            let launch = &self.model.launches[at];
            if let Some(script) = launch.script.filter(|_| !families.is_empty()) {
                self.adopt(script, launch.request.template, &mut families, 0);
            }
        }
        if let Some(span) = families.values().flatten().map(|child| child.step.span).min() {
            self.problems
                .warn(span.problem("recorded jobs whose `parent` is not launched are left out"));
        }
    }

    fn record_update(&mut self, name: &Word, at: &Moment, script: ScriptId) -> Option<()> {
        let (id, at) = (self.names.templates.find(name, &mut self.problems)?, self.time_of(at)?);
        let updates = recorded_updates(&mut self.model.templates[id].kind).ok_or_else(|| {
            let cause =
                format!("{} is neither a project nor an inventory source", quoted(&name.text));
            name.span.problem(cause).remedy("give `parent` and `step`, or move it to `launches`")
        });
        self.problems.keep(updates)?.push((at, script));
        Some(())
    }

    /// Gives a script the recorded jobs that name it as their parent, and those theirs.
    fn adopt(
        &mut self,
        parent: ScriptId,
        template: TemplateId,
        families: &mut FxHashMap<u64, Vec<Child>>,
        depth: usize,
    ) {
        let family = self.model.scripts[parent].record_id.and_then(|id| families.remove(&id));
        let mut children = vec![];
        for child in family.into_iter().flatten() {
            if depth > limits::WORKFLOW_DEPTH {
                let what = "workflows within each other";
                return self.problems.add(child.step.span.too_many(what, limits::WORKFLOW_DEPTH));
            }
            let (script, span) = (child.script, child.step.span);
            if let Some((position, launched)) = self.place(child, template) {
                children.push((position, script, span));
                launched.into_iter().for_each(|id| self.adopt(script, id, families, depth + 1));
            }
        }
        children.sort();
        if let Some([_, (.., span)]) = children.array_windows().find(|[a, b]| a.0 == b.0) {
            self.problems.add(span.problem("this step is recorded twice").remedy("remove one row"));
        }
        self.model.scripts[parent].children =
            children.iter().map(|&(at, id, _)| (at, id)).collect();
    }

    /// A child's position under a parent of this template, and what it launched if it is a node.
    fn place(&mut self, child: Child, parent: TemplateId) -> Option<(u32, Option<TemplateId>)> {
        let Child { step, template, prompts, script } = child;
        let TemplateKind::Workflow(workflow) = &self.model.templates[parent].kind else {
            let slice = Whole::<1, { limits::SLICES }>::parse(&step.text, step.span);
            return Some((self.problems.keep(slice)? - 1, None));
        };
        let position = self.names.steps.get(&parent)?.find(&step, &mut self.problems)?;
        let usual = &workflow.nodes[position as usize].request;
        if !self.model.templates[usual.template].is_launchable() {
            return Some((position, None));
        }
        let request = match self.names.templates.find_any(&template, &mut self.problems) {
            Some(template) => Request { template, prompts },
            None => Request { prompts: prompts.or_else(|| usual.prompts.clone()), ..*usual },
        };
        let launched = request.template;
        self.model.scripts[script].request = Some(request).filter(|request| request != usual);
        Some((position, Some(launched)))
    }
}

fn recorded_updates(kind: &mut TemplateKind) -> Option<&mut Vec<(Time, ScriptId)>> {
    match kind {
        TemplateKind::Project(updates) => Some(&mut updates.recorded),
        TemplateKind::InventorySource(source) => Some(&mut source.updates.recorded),
        _ => None,
    }
}
