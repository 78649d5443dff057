//! What running jobs hold: capacity on nodes, places in groups, and locks.

mod decide;
mod group;
mod node;

pub use decide::{GroupRefusal, Refusal};
pub(super) use group::Allowance;

use smallvec::SmallVec;

use super::Observer;
use crate::engine::tournament::Tournament;
use crate::model::{
    Catalog, Effect, GroupId, IdVec, Level, LockId, Model, NodeChoice, NodeId, Shape, ShapeId, Time,
};
use group::GroupState;
use node::{Change, NodeState, Offer, Totals};

/// Where a job runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    /// The group that took it.
    pub group: GroupId,
    /// The level that named that group.
    pub level: Level,
    /// None in a container group, or where control is not modelled for a job of the controller.
    pub execution_node: Option<NodeId>,
    /// None where control is not modelled.
    pub controller: Option<NodeId>,
    /// Whether it took an idle node that had too little room.
    pub overfills: bool,
}

/// How full a node or a container group is. An overfilled one is just full.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Load {
    /// Never above `available`.
    pub used: u64,
    /// A node's capacity while it is enabled; a container group's `max_forks`, or else its
    /// `max_concurrent_jobs`.
    pub available: u64,
}

/// The state of a site at one moment. It begins with nothing running.
#[derive(Clone, Debug)]
pub struct Site<'m> {
    model: &'m Model,
    catalog: &'m Catalog,
    control_impact: u32,
    node_choice: NodeChoice,
    nodes: IdVec<NodeId, NodeState>,
    groups: IdVec<GroupId, GroupState>,
    /// None where control is not modelled.
    controllers: Option<Tournament<Offer>>,
    /// How many more holders each lock admits; a lock can be held more often than it has places.
    places_left: IdVec<LockId, i64>,
}

impl<'m> Site<'m> {
    /// The site at time zero. It can decide on the shapes of `catalog`.
    pub fn new(model: &'m Model, catalog: &'m Catalog) -> Self {
        let mut is_routed = vec![false; model.groups.len()];
        for choice in catalog.routes.iter().flat_map(|route| &route.choices) {
            is_routed[choice.group.index()] = true;
        }
        let mut nodes: IdVec<NodeId, _> =
            model.nodes.iter().map(|node| NodeState::disabled(node, model)).collect();
        for (id, group) in model.groups.iter_enumerated().filter(|(id, _)| is_routed[id.index()]) {
            for (seat, &node) in group.nodes.iter().enumerate() {
                nodes[node].seats.push((id, seat as u32));
            }
        }
        let control_plane = &model.groups[GroupId::CONTROL_PLANE].nodes;
        for (seat, &node) in control_plane.iter().enumerate() {
            let controls = nodes[node].node_type.controls();
            nodes[node].controller_seat = controls.then_some(seat as u32);
        }
        let mut site = Self {
            model,
            catalog,
            control_impact: model.settings.control_task_impact,
            node_choice: model.policy.node_choice,
            nodes,
            groups: model.groups.iter().map(GroupState::new).collect(),
            controllers: model.has_control_nodes().then(|| Tournament::new(control_plane.len())),
            places_left: catalog.locks.iter().map(|lock| lock.places().into()).collect(),
        };
        for (id, node) in model.nodes.iter_enumerated() {
            site.apply(Effect::Enabled(id, node.enabled));
        }
        site
    }

    /// Applies a timed change. The jobs of a lost node are the caller's to release.
    pub fn apply(&mut self, effect: Effect) {
        match effect {
            Effect::Enabled(id, enabled) => self.reconfigure(id, |node| node.enabled = enabled),
            Effect::Lost(id) => self.reconfigure(id, |node| node.enabled = false),
            Effect::Capacity(id, capacity) => self.reconfigure(id, |node| node.capacity = capacity),
            Effect::MaxConcurrentJobs(id, cap) => self.groups[id].max_jobs = group::limit(cap),
            Effect::MaxForks(id, cap) => self.groups[id].max_forks = group::limit(cap),
        }
    }

    fn reconfigure(&mut self, id: NodeId, change: impl FnOnce(&mut NodeState)) {
        let node = &mut self.nodes[id];
        let (before, was_usable) = (node.totals(), node.is_usable());
        change(node);
        node.work_out_availability();
        for &(group, _) in &node.seats {
            self.groups[group].usable_nodes += i64::from(node.is_usable()) - i64::from(was_usable);
        }
        let change =
            Change { more: node.totals() - before, improves: false, may_change_idle: true };
        node.publish(id, change, &mut self.groups, self.controllers.as_mut());
    }

    /// A job takes its locks, and the spot that [`Self::decide`] gave it.
    pub fn occupy(&mut self, shape: ShapeId, spot: Option<&Spot>) {
        self.hold::<1>(&self.catalog.shapes[shape], spot, &mut (), Time::ZERO);
    }

    /// A job gives up all that it held.
    pub fn release(&mut self, shape: ShapeId, spot: Option<&Spot>) {
        self.hold::<-1>(&self.catalog.shapes[shape], spot, &mut (), Time::ZERO);
    }

    /// Counts one job more, or one less, and tells `observer` of the loads that follow.
    #[inline(always)]
    pub(super) fn hold<const JOBS: i64>(
        &mut self,
        shape: &Shape,
        spot: Option<&Spot>,
        observer: &mut impl Observer,
        now: Time,
    ) {
        for &lock in &shape.holds {
            self.places_left[lock] -= JOBS;
        }
        let Some(spot) = spot else { return };
        let impact = JOBS * i64::from(shape.impact);
        match spot.execution_node {
            Some(id) if self.nodes[id].node_type.executes() => {
                observer.node_used(now, id, self.burden::<JOBS>(id, impact, JOBS));
                let takes_turns = JOBS > 0 && self.node_choice == NodeChoice::RoundRobin;
                if takes_turns && !shape.job_type.runs_on_controller() {
                    self.groups[spot.group].last_chosen = Some(id);
                }
            }
            None if self.groups[spot.group].is_container => {
                self.groups[spot.group].count(impact, JOBS);
                self.tell_pod_load(spot.group, observer, now);
            }
            _ => {}
        }
        if let Some(id) = spot.controller {
            let control_impact = JOBS * i64::from(self.control_impact);
            observer.node_used(now, id, self.burden::<JOBS>(id, control_impact, 0));
        }
    }

    /// Adds to what a node holds and executes, and says how much more of it is used.
    #[inline(always)]
    fn burden<const SIGN: i64>(&mut self, id: NodeId, held: i64, jobs: i64) -> i64 {
        let node = &mut self.nodes[id];
        let (left, may_change_idle) = (node.left(), jobs != 0 && node.jobs == i64::from(SIGN < 0));
        node.held += held;
        node.jobs += jobs;
        let more = Totals { held, jobs, left: node.left() - left };
        // A disabled node counts in no group.
        if node.enabled {
            let change = Change { more, improves: SIGN < 0, may_change_idle };
            node.publish(id, change, &mut self.groups, self.controllers.as_mut());
        }
        -more.left
    }

    #[inline]
    pub(super) fn tell_pod_load(&self, id: GroupId, observer: &mut impl Observer, now: Time) {
        if let Some(load) = self.pod_load(id) {
            observer.pods_loaded(now, id, load, self.counted_in(id).0);
        }
    }

    /// How full a node is.
    #[inline]
    pub fn node_load(&self, id: NodeId) -> Load {
        self.nodes[id].load()
    }

    /// The jobs that a group's caps count, and the capacity that they count.
    #[inline]
    pub fn counted_in(&self, id: GroupId) -> (u64, u64) {
        (self.groups[id].jobs as u64, self.groups[id].held as u64)
    }

    /// How full a group is, if it is a container group.
    #[inline]
    pub fn pod_load(&self, id: GroupId) -> Option<Load> {
        self.groups[id].is_container.then(|| self.groups[id].pod_load())
    }

    /// The groups in which a job on this spot takes up room, possibly with repeats.
    #[inline(always)]
    pub(super) fn each_group_of(&self, spot: &Spot, mut visit: impl FnMut(GroupId)) {
        if spot.execution_node.is_none() {
            visit(spot.group);
        }
        let mut visit_groups_of = |node: Option<NodeId>| {
            let seats = node.map_or(&[][..], |node| &self.nodes[node].seats);
            seats.iter().for_each(|&(group, _)| visit(group));
        };
        visit_groups_of(spot.execution_node);
        visit_groups_of(spot.controller);
    }
}

/// A node's groups, and its position in each.
type Seats = SmallVec<[(GroupId, u32); 3]>;
