//! Nodes, groups, organizations and inventories.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::Resolver;
use crate::model::{
    Caps, Group, GroupId, GroupPreference, Inventory, Node, NodeId, NodeType, Organization,
    OrganizationId, limits, quoted,
};
use crate::scenario::format::{self, BUILT_IN_GROUPS};
use crate::scenario::problem::Span;
use crate::scenario::tree::{self, Word};

const FORKS_PER_CPU: u32 = 4;
const MIB_PER_FORK: u32 = 100;
/// What AWX sets aside for itself, except on Kubernetes.
const RESERVED_MIB: u32 = 2048;

impl Resolver<'_> {
    pub(super) fn site(&mut self) {
        self.nodes();
        self.groups();
        for entry in &self.document.organizations {
            let id = self.model.organizations.push(Organization {
                name: entry.name.text.to_string(),
                groups: self.names.groups.find_all(&entry.instance_groups, &mut self.problems),
                max_concurrent_jobs: entry.max_concurrent_jobs,
            });
            self.names.organizations.declare(&entry.name, id, &mut self.problems);
        }
        for entry in &self.document.inventories {
            let inventory = Inventory {
                name: entry.name.text.to_string(),
                organization: self.organization(&entry.organization),
                hosts: self.grown(entry.hosts, &entry.node),
                preference: self.preference(&entry.preference),
            };
            let id = self.model.inventories.push(inventory);
            self.names.inventories.declare(&entry.name, id, &mut self.problems);
        }
    }

    pub(super) fn organization(&mut self, name: &Option<Word>) -> Option<OrganizationId> {
        self.names.organizations.find_any(name, &mut self.problems)
    }

    pub(super) fn preference(&mut self, given: &format::Preference) -> GroupPreference {
        GroupPreference {
            groups: self.names.groups.find_all(&given.instance_groups, &mut self.problems),
            prevents_fallback: given.prevent_instance_group_fallback,
        }
    }

    /// With `host_growth` applied.
    pub(super) fn grown(&mut self, hosts: u32, owner: &tree::Node) -> u32 {
        let grown = f64::from(hosts) * self.document.host_growth;
        if grown > limits::HOSTS.into() {
            let what = "hosts once `host_growth` is applied";
            self.problems.add_once(owner.span_of("hosts").too_many(what, limits::HOSTS as usize));
        }
        (grown.round() as u32).clamp((grown > 0.0).into(), limits::HOSTS)
    }

    fn nodes(&mut self) {
        let entries = &self.document.instances;
        let mut nodes = vec![];
        for (place, entry) in entries.iter().enumerate() {
            let count = entry.count.unwrap_or(1);
            if nodes.len() + count as usize > limits::NODES {
                return self
                    .problems
                    .add(entry.node.span_of("count").too_many("nodes", limits::NODES));
            }
            let (pool, capacity) = (&entry.hostname.text, self.capacity(entry));
            nodes.extend((1..=count).map(|number| {
                let node = Node {
                    hostname: entry
                        .count
                        .map_or_else(|| pool.to_string(), |_| format!("{pool}-{number}")),
                    pool: pool.to_string(),
                    node_type: entry.node_type,
                    capacity,
                    enabled: entry.enabled,
                    cost: entry.cost.unwrap_or(capacity.into()),
                };
                (node, place)
            }));
        }
        nodes.sort_by(|(left, _), (right, _)| left.hostname.cmp(&right.hostname));

        let mut pools = vec![vec![]; entries.len()];
        for (node, place) in nodes {
            let entry = &entries[place];
            let name = Word::new(&node.hostname, entry.hostname.span);
            let id = self.model.nodes.push(node);
            pools[place].push(id);
            if entry.count.is_some() {
                self.names.nodes.declare(&name, [id].into(), &mut self.problems);
            }
        }
        for (entry, pool) in entries.iter().zip(pools) {
            self.names.nodes.declare(&entry.hostname, pool.into(), &mut self.problems);
        }
    }

    fn capacity(&mut self, entry: &format::Instance) -> u32 {
        let (key, cause) =
            match (entry.capacity, entry.cpu, entry.memory, entry.capacity_adjustment) {
                (Some(capacity), None, None, None) => return capacity,
                (None, Some(cpu), Some(mib), adjustment) => {
                    let adjustment = adjustment.unwrap_or(Decimal::ONE);
                    let capacity = by_hardware(cpu, mib, adjustment, self.model.settings.is_k8s);
                    return capacity.unwrap_or_else(|| {
                        let span = entry.node.span_of("memory");
                        self.problems
                            .add(span.too_many("units of capacity", limits::CAPACITY as usize));
                        0
                    });
                }
                (None, ..) if entry.node_type == NodeType::Hop => return 0,
                (None, ..) => ("hostname", "has no size"),
                (Some(_), ..) => {
                    ("capacity", "has both a capacity and hardware to derive one from")
                }
            };
        let cause = format!("the instance {} {cause}", quoted(&entry.hostname.text));
        self.refuse(&entry.node, key, cause, "give either `capacity`, or `cpu` and `memory`");
        0
    }

    fn groups(&mut self) {
        let entries = &self.document.instance_groups;
        if let Some(entry) = entries.get(limits::GROUPS) {
            return self.problems.add(entry.name.span.too_many("groups", limits::GROUPS));
        }
        for (name, belongs) in
            BUILT_IN_GROUPS.into_iter().zip([NodeType::executes, NodeType::controls])
        {
            let members =
                self.model.nodes.iter_enumerated().filter(|(_, it)| belongs(it.node_type));
            let nodes = members.map(|(id, _)| id).collect();
            let id = self.model.groups.push(Group { name: name.into(), nodes, ..Group::default() });
            if entries.iter().all(|entry| entry.name.text != name) {
                self.names.groups.declare(
                    &Word::new(name, Span::default()),
                    id,
                    &mut self.problems,
                );
                self.refuse_renamed(name);
            }
        }
        let mut memberships = 0;
        for entry in entries {
            let built_in = BUILT_IN_GROUPS.iter().position(|name| entry.name.text == *name);
            let id =
                built_in.map_or_else(|| self.model.groups.push(Group::default()), GroupId::new);
            self.names.groups.declare(&entry.name, id, &mut self.problems);
            let listed =
                entry.instances.as_ref().map(|names| self.members(names, &mut memberships));
            let nodes = match listed {
                None if !entry.is_container_group => {
                    std::mem::take(&mut self.model.groups[id].nodes)
                }
                listed => listed.unwrap_or_default(),
            };
            if entry.is_container_group && id == GroupId::CONTROL_PLANE {
                let cause = "`controlplane` cannot be a container group";
                self.refuse(&entry.node, "is_container_group", cause, "remove this key");
            } else if entry.is_container_group && !nodes.is_empty() {
                let remedy = "remove `instances`, or `is_container_group`";
                self.refuse(&entry.node, "instances", "a container group has no nodes", remedy);
            }
            self.model.groups[id] = Group {
                name: entry.name.text.to_string(),
                nodes,
                is_container_group: entry.is_container_group,
                caps: Caps {
                    max_concurrent_jobs: entry.max_concurrent_jobs,
                    max_forks: entry.max_forks,
                },
                global: entry.global,
                startup: entry.startup,
                cost: entry.cost,
            };
        }
    }

    /// `Default` would be a second group, beside a `default` that still holds every node.
    fn refuse_renamed(&mut self, name: &str) {
        let mut entries = self.document.instance_groups.iter();
        if let Some(entry) = entries.find(|entry| entry.name.text.trim().eq_ignore_ascii_case(name))
        {
            let cause = format!("the group `{name}` always exists, and keeps that name");
            let remedy = format!("write `{name}`; or, if this is another group, list `{name}` too");
            self.refuse(&entry.node, "name", cause, &remedy);
        }
    }

    fn members(&mut self, names: &[Word], memberships: &mut usize) -> Vec<NodeId> {
        let mut members = vec![];
        for name in names {
            let nodes = self.names.nodes.find(name, &mut self.problems).unwrap_or_default();
            *memberships += nodes.len();
            if *memberships > limits::MEMBERSHIPS {
                let what = "memberships of a node in a group";
                self.problems.add_once(name.span.too_many(what, limits::MEMBERSHIPS));
                break;
            }
            members.extend_from_slice(&nodes);
        }
        members.sort_unstable();
        members.dedup();
        members
    }
}

/// None if it is over the limit.
fn by_hardware(cpu: Decimal, mib: Decimal, adjustment: Decimal, is_k8s: bool) -> Option<u32> {
    let reserved = Decimal::from(if is_k8s { 0 } else { RESERVED_MIB });
    let by_cpu = (cpu * Decimal::from(FORKS_PER_CPU)).floor().max(Decimal::ONE);
    let by_memory = ((mib - reserved) / Decimal::from(MIB_PER_FORK)).floor().max(Decimal::ONE);
    let capacity = by_cpu.min(by_memory) + (by_memory - by_cpu).abs() * adjustment;
    capacity.floor().to_u32().filter(|&capacity| capacity <= limits::CAPACITY)
}
