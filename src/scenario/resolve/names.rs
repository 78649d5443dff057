//! What the names in a scenario stand for.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smol_str::SmolStr;

use crate::model::{GroupId, InventoryId, NodeId, OrganizationId, TemplateId, quoted};
use crate::scenario::problem::Problems;
use crate::scenario::spelling::composed;
use crate::scenario::tree::Word;

/// The things of one kind, by name.
pub(super) struct Names<T> {
    noun: &'static str,
    known: IndexMap<SmolStr, T, FxBuildHasher>,
}

impl<T: Clone> Names<T> {
    pub fn new(noun: &'static str) -> Self {
        Self { noun, known: IndexMap::default() }
    }

    pub fn declare(&mut self, name: &Word, thing: T, problems: &mut Problems) {
        if self.known.contains_key(&*composed(&name.text)) {
            let cause = format!("there is another {} called {}", self.noun, quoted(&name.text));
            return problems.add(name.span.problem(cause).remedy("rename one, or remove it"));
        }
        self.known.insert(composed(&name.text).into(), thing);
    }

    pub fn find(&self, name: &Word, problems: &mut Problems) -> Option<T> {
        let found = self.known.get(&*composed(&name.text)).cloned();
        // An empty name stands in for one that has been reported.
        if found.is_none() && !name.text.is_empty() {
            let cause = format!("there is no {} called {}", self.noun, quoted(&name.text));
            let problem = name.span.problem(cause);
            // The search for a near name is slow.
            if problems.is_open_to(&problem) {
                let known = self.known.keys().map(SmolStr::as_str).filter(|it| !it.is_empty());
                problems.add_certain(problem.suggest(&name.text, known));
            }
        }
        found
    }

    pub fn find_any(&self, name: &Option<Word>, problems: &mut Problems) -> Option<T> {
        self.find(name.as_ref()?, problems)
    }

    /// In order, without repeats.
    pub fn find_all(&self, names: &[Word], problems: &mut Problems) -> Vec<T>
    where
        T: Eq + std::hash::Hash,
    {
        let found = names.iter().filter_map(|name| self.find(name, problems));
        if names.len() <= 1 {
            return found.collect();
        }
        found.collect::<indexmap::IndexSet<_, FxBuildHasher>>().into_iter().collect()
    }
}

/// Every kind of name.
pub(super) struct Directory {
    /// A hostname, or the bare hostname of a `count`.
    pub nodes: Names<std::rc::Rc<[NodeId]>>,
    pub groups: Names<GroupId>,
    pub organizations: Names<OrganizationId>,
    pub inventories: Names<InventoryId>,
    pub projects: Names<TemplateId>,
    pub templates: Names<TemplateId>,
    /// The positions of each workflow's nodes.
    pub steps: FxHashMap<TemplateId, Names<u32>>,
    /// The templates that have no duration, by the name or the approval that declares them.
    pub untimed: FxHashMap<TemplateId, Word>,
}

impl Directory {
    pub fn new() -> Self {
        Self {
            nodes: Names::new("instance"),
            groups: Names::new("instance group"),
            organizations: Names::new("organization"),
            inventories: Names::new("inventory"),
            projects: Names::new("project"),
            templates: Names::new("template"),
            steps: FxHashMap::default(),
            untimed: FxHashMap::default(),
        }
    }
}
