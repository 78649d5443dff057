//! What happens to nodes and groups during a run.

use super::Resolver;
use crate::model::{Change, Effect};
use crate::scenario::format;
use crate::scenario::limits;

const NODE_KEYS: [&str; 5] = ["instance", "enabled", "capacity", "added", "lost"];
const GROUP_KEYS: [&str; 3] = ["instance_group", "max_concurrent_jobs", "max_forks"];

impl Resolver<'_> {
    pub(super) fn changes(&mut self) {
        let entries = self.document.changes.iter();
        let mut timed: Vec<_> =
            entries.filter_map(|it| Some((self.time_of(&it.at)?, it))).collect();
        timed.sort_by_key(|(at, _)| *at);
        // A node that is added back after an outage was there at time zero.
        let mut has_come_or_gone = vec![false; self.model.nodes.len()];
        for (at, entry) in timed {
            self.check_keys(entry);
            for effect in self.effects(entry) {
                if let Effect::Enabled(node, _) | Effect::Lost(node) = effect {
                    let is_first = !std::mem::replace(&mut has_come_or_gone[node.index()], true);
                    self.model.nodes[node].enabled &= !(is_first && entry.added == Some(true));
                }
                self.model.changes.push(Change { at, effect });
            }
            if self.model.changes.len() > limits::CHANGES {
                return self.problems.add(entry.node.span.too_many("changes", limits::CHANGES));
            }
        }
    }

    fn check_keys(&mut self, entry: &format::Change) {
        let given = |keys: &[&str]| keys.iter().filter(|key| entry.node.get(key).is_some()).count();
        let is_whole = match (given(&NODE_KEYS), given(&GROUP_KEYS)) {
            (2.., 0) => entry.instance.is_some(),
            (0, 2..) => entry.instance_group.is_some(),
            _ => false,
        };
        let states = [entry.enabled.is_some(), entry.added == Some(true), entry.lost == Some(true)];
        if !is_whole {
            let remedy = "give `instance` with `enabled`, `capacity`, `added` or `lost`; \
                          or `instance_group` with `max_concurrent_jobs` or `max_forks`";
            self.refuse(&entry.node, "", "a change needs one thing and what happens to it", remedy);
        } else if states.into_iter().filter(|&is_given| is_given).count() > 1 {
            let cause = "a change takes only one of `enabled`, `added` and `lost`";
            self.refuse(&entry.node, "", cause, "make it two changes");
        }
    }

    fn effects(&mut self, entry: &format::Change) -> Vec<Effect> {
        let mut effects = vec![];
        let nodes = self.names.nodes.find_any(&entry.instance, &mut self.problems);
        let enabled = entry.enabled.or(entry.added.filter(|&added| added));
        for &node in nodes.as_deref().unwrap_or_default() {
            effects.extend(entry.capacity.map(|capacity| Effect::Capacity(node, capacity)));
            effects.extend(enabled.map(|enabled| Effect::Enabled(node, enabled)));
            effects.extend((entry.lost == Some(true)).then_some(Effect::Lost(node)));
        }
        if let Some(group) = self.names.groups.find_any(&entry.instance_group, &mut self.problems) {
            effects
                .extend(entry.max_concurrent_jobs.map(|cap| Effect::MaxConcurrentJobs(group, cap)));
            effects.extend(entry.max_forks.map(|cap| Effect::MaxForks(group, cap)));
        }
        effects
    }
}
