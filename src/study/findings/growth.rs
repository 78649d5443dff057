//! How much larger a group has to be, and the settings that make it so.

use rustc_hash::FxHashSet;

use super::evidence::{Evidence, Waiter};
use super::settings::{has_timed_caps, on_group, path, set};
use crate::model::{Effect, GroupId, Model, Node, NodeId, NodeType};
use crate::scenario::Override;

/// Square-root staffing: with this many roots of the load to spare, few jobs find no room.
const SPARE_ROOTS: f64 = 1.5;

/// The jobs that a full group is to make room for.
pub(super) struct Demand {
    /// What the average one holds.
    pub impact: f64,
    /// How many more would run at once, on average, if all got their turn.
    pub shortfall: f64,
    /// Whether they lack a controller, and not an execution node.
    pub is_for_control: bool,
}

impl Demand {
    pub fn of(evidence: &Evidence, waiters: &[&Waiter]) -> Self {
        let (mut jobs, mut held, mut shortfall) = (f64::MIN_POSITIVE, 0.0, 0.0);
        for waiter in waiters {
            let work = waiter.jobs * waiter.run_secs.max(1.0);
            (jobs, held) = (jobs + work, held + work * f64::from(evidence.shape(waiter).impact));
            shortfall += evidence.shortfall(waiter);
        }
        Self { impact: (held / jobs).max(1.0), shortfall, is_for_control: false }
    }

    /// How many such jobs a node has room for.
    fn slots_on(&self, model: &Model, node: &Node) -> f64 {
        let control = f64::from(model.settings.control_task_impact);
        let each = match (node.node_type, self.is_for_control) {
            _ if !node.enabled || node.capacity == 0 => return 0.0,
            (NodeType::Hybrid, _) => self.impact + control,
            (NodeType::Execution, false) => self.impact,
            (NodeType::Control, true) => control.max(1.0),
            _ => return 0.0,
        };
        (f64::from(node.capacity) / each).floor().max(1.0)
    }

    /// How many such jobs a group's nodes, or else a container group's caps, have room for.
    pub fn slots_in(&self, model: &Model, id: GroupId) -> f64 {
        let group = &model.groups[id];
        if !group.is_container_group {
            return group.nodes.iter().map(|&node| self.slots_on(model, &model.nodes[node])).sum();
        }
        let or_unlimited = |cap: u32| if cap == 0 { f64::INFINITY } else { cap.into() };
        let by_forks = (or_unlimited(group.caps.max_forks) / self.impact).floor().max(1.0);
        by_forks.min(or_unlimited(group.caps.max_concurrent_jobs))
    }

    fn slots_to_add(&self, to: f64) -> f64 {
        (self.shortfall + SPARE_ROOTS * (to + self.shortfall).max(1.0).sqrt()).ceil()
    }

    /// How many nodes to add, which is zero for a container group, and the settings for it.
    pub fn grow(&self, evidence: &Evidence, group: GroupId) -> (u32, Vec<Override>) {
        let model = evidence.model;
        let slots = self.slots_in(model, group);
        let caps = self.raise_caps(model, group, slots + self.slots_to_add(slots));
        if model.groups[group].is_container_group {
            return (0, caps);
        }
        // A change that names a whole entry would strike its new nodes too.
        let changed = model.changes.iter().filter_map(|change| match change.effect {
            Effect::Enabled(node, _) | Effect::Capacity(node, _) | Effect::Lost(node) => Some(node),
            Effect::MaxConcurrentJobs(..) | Effect::MaxForks(..) => None,
        });
        let changed: FxHashSet<NodeId> = changed.collect();
        let steady = model.groups[group].nodes.iter().rev().filter(|node| !changed.contains(node));
        let sizes = steady.map(|&id| (&model.nodes[id], self.slots_on(model, &model.nodes[id])));
        let largest = sizes.filter(|it| it.1 > 0.0).max_by(|one, other| one.1.total_cmp(&other.1));
        let Some((node, each)) = largest else { return (0, vec![]) };
        let added = (self.slots_to_add(slots) / each).ceil() as u32;
        (added, [add_nodes(evidence, group, &node.pool, added), caps].concat())
    }

    fn raise_caps(&self, model: &Model, group: GroupId, slots: f64) -> Vec<Override> {
        let caps = model.groups[group].caps;
        let raised = [
            ("max_concurrent_jobs", caps.max_concurrent_jobs, slots as u32),
            ("max_forks", caps.max_forks, (slots * self.impact).ceil() as u32),
        ];
        let binding = raised.into_iter().filter(|&(_, cap, wanted)| (1..wanted).contains(&cap));
        let lasting = binding.filter(|_| !has_timed_caps(model, group) && !self.is_for_control);
        lasting.map(|(key, _, wanted)| on_group(model, group, key, wanted)).collect()
    }
}

/// A group that lists a pool's nodes one by one has to list the new ones too.
fn add_nodes(evidence: &Evidence, group: GroupId, pool: &str, added: u32) -> Vec<Override> {
    let model = evidence.model;
    let count = model.nodes.iter().filter(|node| node.pool == pool).count() as u32;
    let mut settings = vec![set("instances", pool, "count", count.saturating_add(added))];
    let members = path("instance_groups", &model.groups[group].name, "instances.*");
    let mut listed = evidence.source.get(&members).unwrap_or_default();
    if !listed.is_empty() && listed.iter().all(|name| name != pool) {
        listed.extend((1..=added).map(|later| format!("{pool}-{}", count + later)));
        settings.push(on_group(model, group, "instances", serde_json::Value::from(listed)));
    }
    settings
}
