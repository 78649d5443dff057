//! Nodes and groups.

use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::Translator;
use crate::import::api::find;
use crate::import::api::types::Instance;
use crate::import::document::{Keys, entry, push};
use crate::import::notes::Remark;
use crate::model::{NodeType, limits};

impl Translator<'_> {
    /// Gives the changes that the replay makes to the nodes.
    pub(super) fn write_nodes(&mut self) -> Vec<Keys> {
        let mut last_used = FxHashMap::<&str, Timestamp>::default();
        let mut executors = rustc_hash::FxHashSet::default();
        for job in &self.snapshot.jobs {
            let Some(started) = job.started else { continue };
            for node in [&job.execution_node, &job.controller_node].into_iter().flatten() {
                let last = last_used.entry(node).or_insert(started);
                *last = started.max(*last);
            }
            // On Kubernetes, control pods get new names whenever they restart.
            if job.kind.is_some_and(|kind| !kind.runs_on_controller()) {
                executors.extend(job.execution_node.as_deref().filter(|it| !it.is_empty()));
            }
        }
        self.snapshot.instances.iter().for_each(|it| _ = executors.remove(&*it.hostname));
        executors.iter().for_each(|it| self.notes.name(Remark::VanishedNodes, &self.nodes[it]));

        let mut changes = vec![];
        for node in self.snapshot.instances.iter().filter(|it| is_modelled(it)) {
            let hostname = self.nodes[&*node.hostname].clone();
            let last_used = last_used.get(&*node.hostname).copied();
            let is_enabled = node.enabled != Some(false);
            let is_out = !is_enabled || node.capacity.0 == 0;
            let mut keys = entry(json!({
                "hostname": hostname,
                "node_type": node.node_type,
                "enabled": !is_out || last_used.is_some(),
            }));
            keys.extend(self.capacity(node, &hostname));
            push(&mut self.site, "instances", keys);

            let mut change = |at: Timestamp, key: &str, value: bool| {
                self.notes.name(Remark::NodeChanges, &hostname);
                changes.push(entry(json!({"at": at, "instance": hostname, key: value})));
            };
            // A new node that replaced a vanished one stands in for it.
            let is_new = node.created > self.start && node.node_type == NodeType::Execution;
            if is_new && executors.is_empty() && !is_out {
                change(node.created, "added", true);
            }
            if is_out && last_used.is_some() {
                let since = if is_enabled { node.last_seen } else { node.modified };
                since.filter(|_| since > last_used).inspect(|&at| change(at, "enabled", false));
                self.notes.name(Remark::UnavailableNodes, &hostname);
            }
        }
        changes
    }

    /// A node that is unavailable or disabled reports no capacity.
    fn capacity(&mut self, node: &Instance, hostname: &str) -> Keys {
        let stated =
            |units: u32| Keys::from_iter([("capacity".into(), units.min(limits::CAPACITY).into())]);
        if node.capacity.0 > 0 {
            return stated(node.capacity.0);
        }
        if node.cpu.0 > 0.0 && node.memory.0 > 0.0 {
            self.notes.name(Remark::CapacityFromHardware, hostname);
            return entry(json!({
                "cpu": node.cpu.0,
                "memory": format!("{}Mi", node.memory.0 as u64 >> 20),
                "capacity_adjustment": node.capacity_adjustment.0,
            }));
        }
        self.notes.name(Remark::CapacityFromPeers, hostname);
        let peers = self.snapshot.instances.iter().filter(|it| it.node_type == node.node_type);
        let mut capacities: Vec<_> = peers.map(|it| it.capacity.0).filter(|&it| it > 0).collect();
        capacities.sort_unstable();
        stated(capacities.get(capacities.len() / 2).copied().unwrap_or(0))
    }

    pub(super) fn write_groups(&mut self) {
        for group in &self.snapshot.groups {
            let members = self.snapshot.members.get(&group.id).map(|ids| {
                let nodes = ids.iter().filter_map(|&id| find(&self.snapshot.instances, Some(id)));
                let nodes = nodes.filter(|it| is_modelled(it));
                let mut hostnames: Vec<_> = nodes.map(|it| &self.nodes[&*it.hostname]).collect();
                hostnames.sort_unstable();
                hostnames
            });
            let keys = entry(json!({
                "name": self.groups[&group.id],
                "is_container_group": group.is_container_group,
                "max_concurrent_jobs": group.max_concurrent_jobs.0,
                "max_forks": group.max_forks.0,
                "instances": members,
            }));
            self.add("instance_groups", keys, group.modified);
        }
    }
}

fn is_modelled(node: &Instance) -> bool {
    node.node_type != NodeType::Hop && !node.hostname.is_empty()
}
