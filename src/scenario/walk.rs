//! Following a path to the places in a scenario that it names.

use rustc_hash::FxHashMap;

use super::form::{Form, Key, Layout, Read, Record, is_removed};
use super::format::{BUILT_IN_GROUPS, Document, Group, Inventory, Project};
use super::limits;
use super::merge::{make_way, merge};
use super::path::Step;
use super::problem::Problem;
use super::tree::{Node, Value, Word};
use crate::model::{path_step, quoted};

/// The keys through which an entry has its organization, with the lists that they refer to.
const OWNERS: [(&str, &str, &Layout); 2] =
    [("project", "projects", Project::LAYOUT), ("inventory", "inventories", Inventory::LAYOUT)];

/// Gives every place that `steps` names this value. A map changes only the keys that it has.
pub(super) fn set(root: &mut Node, steps: &[Step], value: &Node) -> Result<(), Problem> {
    Walk::new(root, Some(value)).descend(root, Document::FORM, None, steps)
}

/// What is written at the places that `steps` names, or else the defaults that they have.
pub(super) fn get(root: &Node, steps: &[Step]) -> Result<Vec<Node>, Problem> {
    let mut walk = Walk::new(root, None);
    walk.descend(&mut root.clone(), Document::FORM, None, steps)?;
    Ok(walk.found)
}

struct Walk<'v> {
    /// The lists of [`OWNERS`], as they were before the walk.
    owners: [Node; 2],
    value: Option<&'v Node>,
    found: Vec<Node>,
    /// Why a branch led nowhere, which matters only if all do.
    dead_end: Option<Problem>,
    reached: usize,
}

impl<'v> Walk<'v> {
    fn new(root: &Node, value: Option<&'v Node>) -> Self {
        let owners = OWNERS.map(|(_, list, _)| root.get(list).cloned().unwrap_or_default());
        Self { owners, value, found: vec![], dead_end: None, reached: 0 }
    }

    fn descend(
        &mut self,
        node: &mut Node,
        form: Form,
        key: Option<&Key>,
        steps: &[Step],
    ) -> Result<(), Problem> {
        let Some((step, rest)) = steps.split_first() else { return self.arrive(node, form, key) };
        match (form, step) {
            (Form::Record(layout), Step::Named(name)) => {
                self.enter_key(node, layout, name, rest)?
            }
            (Form::Record(layout), _) => {
                let problem = step.span().problem(format!("expected a key of {}", layout.noun));
                return Err(problem.suggest("", layout.key_names()));
            }
            (Form::List(item), _) => self.enter_list(node, *item, step, rest)?,
            (Form::Rows(layout), _) => self.enter_list(node, Form::Record(layout), step, rest)?,
            (Form::Scalar { .. }, _) => {
                let problem = step.span().problem("what comes before this is a single value");
                return Err(problem.remedy("end the path there"));
            }
        }
        let is_top = matches!(form, Form::Record(layout) if layout.is(Document::LAYOUT));
        self.dead_end.take_if(|_| is_top && self.reached == 0).map_or(Ok(()), Err)
    }

    fn arrive(&mut self, node: &mut Node, form: Form, key: Option<&Key>) -> Result<(), Problem> {
        self.reached += 1;
        match (self.value, form) {
            (Some(value), Form::Record(_)) => merge(node, value, form)?,
            (Some(value), _) => *node = value.clone(),
            (None, _) if node.is_null() => {
                let default = key.and_then(|key| key.default);
                self.found.extend(default.map(|text| Word::new(text, node.span).into()));
            }
            (None, _) => self.found.push(node.clone()),
        }
        Ok(())
    }

    fn enter_key(
        &mut self,
        node: &mut Node,
        layout: &'static Layout,
        name: &Word,
        rest: &[Step],
    ) -> Result<(), Problem> {
        let key = layout.key(name)?;
        layout.spell_out(node);
        if let Some(value) = self.value.filter(|_| rest.is_empty()) {
            let group = layout.name_of(node).filter(|_| layout.is(Group::LAYOUT));
            if let Some(group) = group.filter(|group| BUILT_IN_GROUPS.contains(group))
                && ["name", "remove"].contains(&key.name)
            {
                let cause = format!("the group `{group}` always exists, and keeps that name");
                return Err(name.span.problem(cause).remedy("set its `instances` instead"));
            }
            make_way(node, name, value, layout);
        }
        node.edit(name, |value| self.descend(value, key.form, Some(key), rest))
    }

    fn enter_list(
        &mut self,
        list: &mut Node,
        form: Form,
        step: &Step,
        rest: &[Step],
    ) -> Result<(), Problem> {
        if matches!(&list.value, Value::Sheet(sheet) if sheet.values() > limits::VALUES) {
            let problem = step.span().too_many("keys and values in the file", limits::VALUES);
            return Err(problem.remedy("change the CSV file itself"));
        }
        let layout = if let Form::Record(layout) = form { Some(layout) } else { None };
        let (before, reached) = (list.is_null().then(|| list.clone()), self.reached);
        list.edit_items(|entries| {
            entries.retain(|entry| !is_removed(entry));
            let chosen = self.choose(entries, layout, step)?;
            if chosen.is_empty() && self.dead_end.is_none() {
                self.dead_end = Some(no_match(entries, layout, step));
            }
            chosen.into_iter().try_for_each(|at| self.descend(&mut entries[at], form, None, rest))
        })?;
        // An absent list and an empty one can differ, as a group's `instances` do.
        if let Some(before) = before.filter(|_| self.reached == reached) {
            *list = before;
        }
        Ok(())
    }

    /// The positions of the entries that a step names.
    fn choose(
        &self,
        entries: &mut Vec<Node>,
        layout: Option<&'static Layout>,
        step: &Step,
    ) -> Result<Vec<usize>, Problem> {
        let mut chosen: Vec<_> = (0..entries.len()).collect();
        match (step, layout) {
            (Step::Every(_), _) => {}
            (Step::Named(name), _) => {
                let name_at = |at: usize| layout.and_then(|layout| layout.name_of(&entries[at]));
                chosen.retain(|&at| name_at(at) == Some(&name.text));
                let mut names = (0..entries.len()).filter_map(name_at);
                let may_be_index =
                    chosen.is_empty() && names.all(|it| it.parse::<usize>().is_err());
                let is_built_in = layout.is_some_and(|layout| layout.is(Group::LAYOUT))
                    && BUILT_IN_GROUPS.contains(&&*name.text);
                if chosen.is_empty() && is_built_in {
                    chosen.push(entries.len());
                    let pair = (Word::new("name", name.span), name.clone().into());
                    entries.push(Node::map(vec![pair], name.span));
                } else if may_be_index {
                    chosen.extend(name.text.parse::<usize>().ok().filter(|&at| at < entries.len()));
                }
            }
            (Step::Selector(conditions, _), Some(layout)) => {
                for (key, wanted) in conditions {
                    let test = self.test(layout, key, &wanted.text)?;
                    chosen.retain(|&at| test(&entries[at]));
                }
            }
            (Step::Selector(_, span), None) => {
                return Err(span.problem("these entries have no keys").remedy("use an index"));
            }
        }
        Ok(chosen)
    }

    /// Whether an entry's key has a value: by default, in a list, or through what owns it.
    fn test(
        &self,
        layout: &'static Layout,
        key: &Word,
        wanted: &str,
    ) -> Result<impl Fn(&Node) -> bool, Problem> {
        let has_key = |name: &str| layout.key_names().any(|known| known == name);
        let mut owners = OWNERS.into_iter().zip(&self.owners);
        let owner = owners.find(|((link, ..), _)| key.text == "organization" && has_key(link));
        let mut organizations = FxHashMap::default();
        if let Some(((.., layout), list)) = owner {
            for entry in list.items() {
                let organization = entry.get("organization").cloned();
                organizations.extend(layout.name_of(&entry).map(String::from).zip(organization));
            }
        }
        let key = owner.map_or(layout, |((.., layout), _)| layout).key(key)?;
        let same = match key.form {
            Form::Scalar { same, .. } | Form::List(&Form::Scalar { same, .. }) => same,
            _ => |left: &str, right: &str| left == right,
        };
        Ok(move |entry: &Node| {
            let inherited =
                owner.and_then(|((link, ..), _)| organizations.get(entry.get(link)?.text()?));
            match inherited.or(entry.get(key.name)) {
                Some(value) => value.items().any(|it| it.text().is_some_and(|it| same(it, wanted))),
                None => key.default.is_some_and(|default| same(default, wanted)),
            }
        })
    }
}

fn no_match(entries: &[Node], layout: Option<&Layout>, step: &Step) -> Problem {
    let problem = step.span().problem("this path matches nothing");
    let names = entries.iter().filter_map(|entry| layout?.name_of(entry));
    let names: Vec<_> = names.map(path_step).collect();
    match step {
        _ if entries.is_empty() => problem.remedy("the list has no entries"),
        Step::Named(name) if !names.is_empty() => {
            let cause = format!("this path matches nothing: no entry is {}", quoted(&name.text));
            name.span.problem(cause).suggest(&name.text, names.iter().map(String::as_str))
        }
        Step::Named(_) => problem.remedy(format!("use an index from 0 to {}", entries.len() - 1)),
        _ => problem.remedy("no entry has that value; check its spelling"),
    }
}
