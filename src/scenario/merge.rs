//! Laying one part of a scenario over another, for `extends` and for overrides.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::form::{Form, Layout, is_removed};
use super::problem::Problem;
use super::tree::{Node, Value, Word};
use crate::model::quoted;

/// Maps merge by key, and named entries by name. Anything else is replaced whole.
pub(super) fn merge(base: &mut Node, over: &Node, form: Form) -> Result<(), Problem> {
    match (form, &over.value) {
        (Form::Record(layout), Value::Map(pairs)) => {
            layout.spell_out(base);
            for (key, value) in pairs.iter() {
                make_way(base, key, value, layout);
            }
            for (key, value) in pairs.iter() {
                let form = layout.key(key)?.form;
                base.edit(key, |old| merge(old, value, form))?;
            }
            base.span = over.span;
        }
        (Form::List(Form::Record(layout)), Value::List(items))
            if layout.rules.named_by.is_some() && !items.is_empty() =>
        {
            base.edit_items(|entries| merge_entries(entries, items, layout))?;
        }
        _ => *base = over.clone(),
    }
    Ok(())
}

/// Drops from a map what cannot stand beside a new value of one of its keys.
pub(super) fn make_way(map: &mut Node, key: &Word, value: &Node, layout: &Layout) {
    let is_same = map.get(&key.text).is_some_and(|old| old.text() == value.text());
    let mut rules = layout.rules.displaces.iter();
    if let Some((_, rivals)) = rules.find(|(winner, _)| *winner == key.text)
        && !is_same
        && !value.is_null()
    {
        map.remove(rivals);
    }
}

/// Where a name repeats, as a template's may in `arrivals`, its entries pair off in order.
fn merge_entries(
    entries: &mut Vec<Node>,
    over: &[Node],
    layout: &'static Layout,
) -> Result<(), Problem> {
    let base = entries.clone();
    let mut places: FxHashMap<_, VecDeque<_>> = FxHashMap::default();
    for (place, entry) in base.iter().enumerate() {
        places.entry(layout.name_of(entry)).or_default().push_back(place);
    }
    let mut removed = FxHashSet::default();
    for entry in over.iter().filter(|entry| !entry.is_null()) {
        let name = layout.name_of(entry);
        match (name, places.get_mut(&name)) {
            (Some(_), Some(places)) if is_removed(entry) => removed.extend(places.drain(..)),
            (Some(name), None) if is_removed(entry) => {
                let problem = entry.span.problem(format!("there is no {} to remove", quoted(name)));
                return Err(problem.suggest(name, base.iter().filter_map(|it| layout.name_of(it))));
            }
            (_, places) => match name.and(places).and_then(VecDeque::pop_front) {
                Some(place) => merge(&mut entries[place], entry, Form::Record(layout))?,
                None => entries.push(entry.clone()),
            },
        }
    }
    let mut places = 0..;
    entries.retain(|_| places.next().is_some_and(|place| !removed.contains(&place)));
    Ok(())
}
