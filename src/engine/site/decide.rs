//! The task manager's rules for one job: where it goes, or what refuses it.

use super::group::{GroupState, UNLIMITED};
use super::node::Offer;
use super::{Allowance, Site, Spot};
use crate::engine::Cause;
use crate::engine::tournament::Rank;
use crate::model::{
    Choice, GroupId, HeadOfLine, Level, LockId, NodeChoice, NodeId, NodeType, Route, Shape, ShapeId,
};

/// The first step of the pass that refuses a job whose dependencies are done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// Running jobs fill this lock.
    Lock(LockId),
    /// No controller has room for it.
    Control,
    /// None of its groups accepts it; [`Site::group_refusal`] says why.
    Groups,
}

/// Why one group does not accept a job.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GroupRefusal {
    /// It would pass `max_concurrent_jobs`.
    pub by_max_concurrent_jobs: bool,
    /// It would pass `max_forks`.
    pub by_max_forks: bool,
    /// No node has room for it, and none is idle.
    pub by_nodes: bool,
    /// The group is kept for an earlier job.
    pub by_reservation: bool,
}

impl GroupRefusal {
    fn cause(self) -> Cause {
        if self.by_nodes {
            Cause::Capacity
        } else if self.by_max_concurrent_jobs || self.by_max_forks {
            Cause::GroupCap
        } else {
            Cause::HeadOfLine
        }
    }
}

impl Site<'_> {
    /// Where a job would go now. A workflow starts without a spot.
    pub fn decide(&self, shape: ShapeId) -> Result<Option<Spot>, Refusal> {
        self.decide_on(&self.catalog.shapes[shape])
    }

    #[inline(always)]
    pub(in crate::engine) fn decide_on(&self, shape: &Shape) -> Result<Option<Spot>, Refusal> {
        match self.full_lock(shape) {
            Some(lock) => Err(Refusal::Lock(lock)),
            None => self.place(shape),
        }
    }

    /// What a job whose dependencies are done waits for now; [`Cause::Cycle`] if it could start.
    pub fn cause(&self, shape: ShapeId) -> Cause {
        self.lock_cause(shape).unwrap_or_else(|| self.placement_cause(shape))
    }

    pub(in crate::engine) fn lock_cause(&self, shape: ShapeId) -> Option<Cause> {
        let lock = self.full_lock(&self.catalog.shapes[shape])?;
        Some(Cause::of_lock(self.catalog.locks[lock]))
    }

    pub(in crate::engine) fn placement_cause(&self, shape: ShapeId) -> Cause {
        match self.place(&self.catalog.shapes[shape]) {
            Ok(_) => Cause::Cycle,
            Err(Refusal::Control) => Cause::Control,
            Err(_) => (self.catalog.route(shape).choices.iter())
                .filter_map(|choice| self.group_refusal(choice.group, shape))
                .map(GroupRefusal::cause)
                .min()
                .unwrap_or(Cause::Capacity),
        }
    }

    /// Why one of a job's groups would not accept it now, if it would not.
    pub fn group_refusal(&self, id: GroupId, shape: ShapeId) -> Option<GroupRefusal> {
        let (group, shape) = (&self.groups[id], &self.catalog.shapes[shape]);
        if shape.job_type.runs_on_controller() {
            return self.control_plane_refusal();
        }
        let (allowance, impact) = (group.allowance(), i64::from(shape.impact));
        (impact > allowance.overall).then(|| GroupRefusal {
            by_max_concurrent_jobs: group.jobs >= group.max_jobs,
            by_max_forks: impact > group.max_forks - group.held,
            by_nodes: impact > allowance.by_nodes,
            by_reservation: impact <= allowance.by_caps.min(allowance.by_nodes),
        })
    }

    #[inline]
    fn full_lock(&self, shape: &Shape) -> Option<LockId> {
        shape.waits_for.iter().copied().find(|&lock| self.is_full(lock))
    }

    #[inline(always)]
    fn place(&self, shape: &Shape) -> Result<Option<Spot>, Refusal> {
        if !shape.job_type.holds_capacity() {
            return Ok(None);
        }
        let runs_on_controller = shape.job_type.runs_on_controller();
        let beyond_control = if runs_on_controller { shape.impact } else { 0 };
        if self.control_allowance() < beyond_control.into() {
            return Err(Refusal::Control);
        }
        let controller = self.controllers.as_ref().map(|offers| offers.least().node());
        if runs_on_controller {
            let (group, level) = (GroupId::CONTROL_PLANE, Level::Global);
            let spot =
                Spot { group, level, execution_node: controller, controller, overfills: false };
            return self.control_plane_refusal().map_or(Ok(Some(spot)), |_| Err(Refusal::Groups));
        }
        let route = &self.catalog.routes[shape.route];
        let Choice { group, level } =
            self.choose_group(route, shape.impact).ok_or(Refusal::Groups)?;
        let mut spot = Spot { group, level, execution_node: None, controller, overfills: false };
        if !self.groups[group].is_container {
            let with_room = self.choose_node(group, shape.impact);
            let node = with_room.unwrap_or_else(|| self.groups[group].idle.least().node());
            (spot.execution_node, spot.overfills) = (Some(node), with_room.is_none());
            if controller.is_some() && self.nodes[node].node_type == NodeType::Hybrid {
                spot.controller = Some(node);
            }
        }
        Ok(Some(spot))
    }

    /// AWX counts neither the job nor its impact against these caps, only its control cost.
    #[inline]
    fn control_plane_refusal(&self) -> Option<GroupRefusal> {
        let group = &self.groups[GroupId::CONTROL_PLANE];
        let refusal = GroupRefusal {
            by_max_concurrent_jobs: group.jobs > group.max_jobs,
            by_max_forks: i64::from(self.control_impact) > group.max_forks - group.held,
            ..GroupRefusal::default()
        };
        (refusal != GroupRefusal::default() && self.controllers.is_some()).then_some(refusal)
    }

    #[inline(always)]
    fn choose_group(&self, route: &Route, impact: u32) -> Option<Choice> {
        let mut later = route.choices.iter();
        let first = *later.find(|choice| self.allowance(choice.group).overall >= impact.into())?;
        Some(if route.takes_freest { self.freest(first, later.as_slice(), impact) } else { first })
    }

    #[inline(never)]
    fn freest(&self, first: Choice, later: &[Choice], impact: u32) -> Choice {
        let rivals = later.iter().take_while(|choice| choice.level == first.level);
        let (mut best, mut most) = (first, self.groups[first.group].room());
        for &choice in rivals {
            let group = &self.groups[choice.group];
            if group.room() > most && group.allowance().overall >= impact.into() {
                (best, most) = (choice, group.room());
            }
        }
        best
    }

    #[inline(always)]
    fn choose_node(&self, id: GroupId, impact: u32) -> Option<NodeId> {
        let freest = self.groups[id].free.least();
        if freest.capacity() < impact {
            None
        } else if self.node_choice == NodeChoice::RoundRobin {
            self.next_in_turn(id, impact)
        } else {
            Some(freest.node())
        }
    }

    #[inline(never)]
    fn next_in_turn(&self, id: GroupId, impact: u32) -> Option<NodeId> {
        let nodes = &self.model.groups[id].nodes;
        let GroupState { free, last_chosen, .. } = &self.groups[id];
        let with_room = |from| free.first_from(from, |offer| offer.capacity() >= impact);
        let next = nodes.partition_point(|&node| Some(node) <= *last_chosen);
        with_room(next).or_else(|| with_room(0)).map(|seat| nodes[seat])
    }

    #[inline]
    pub(in crate::engine) fn is_full(&self, lock: LockId) -> bool {
        self.places_left[lock] <= 0
    }

    #[inline]
    pub(in crate::engine) fn allowance(&self, group: GroupId) -> Allowance {
        self.groups[group].allowance()
    }

    /// What the best controller has left after one more job's control cost; negative if too little.
    #[inline]
    pub(in crate::engine) fn control_allowance(&self) -> i64 {
        match self.controllers.as_ref().map(|offers| offers.least()) {
            None => UNLIMITED,
            Some(Offer::EMPTY) => -1,
            Some(best) => i64::from(best.capacity()) - i64::from(self.control_impact),
        }
    }

    /// The largest job that could start in a group or reserve it, or else start on a controller.
    #[inline(always)]
    pub(in crate::engine) fn largest_worth_a_look(&self, group: Option<GroupId>) -> i64 {
        match group {
            None => self.control_plane_refusal().map_or(self.control_allowance(), |_| 0),
            Some(id) if self.model.policy.head_of_line == HeadOfLine::Block => {
                self.reservable_by(id)
            }
            Some(id) => self.allowance(id).overall,
        }
    }

    /// The largest job that could reserve the group.
    pub(in crate::engine) fn reservable_by(&self, id: GroupId) -> i64 {
        let group = &self.groups[id];
        if group.reserved_for == 0 { group.allowance_when_empty() } else { 0 }
    }

    /// Keeps the group for a job of this impact, or for none if that is zero.
    pub(in crate::engine) fn reserve(&mut self, id: GroupId, impact: u32) {
        self.groups[id].reserved_for = impact;
    }
}
