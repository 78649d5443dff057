//! One group's running totals, and the largest job that they leave room for.

use super::Load;
use super::node::Offer;
use crate::engine::tournament::{Rank, Tournament};
use crate::model::{Group, NodeId};

pub(super) const UNLIMITED: i64 = i64::MAX;

/// A cap of zero is no cap.
pub(super) fn limit(cap: u32) -> i64 {
    if cap == 0 { UNLIMITED } else { cap.into() }
}

/// In this order, each count is changed alone, and can be read again without a stall.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct GroupState {
    pub jobs: i64,
    pub max_jobs: i64,
    pub held: i64,
    pub max_forks: i64,
    /// The remaining capacity of its execution and hybrid nodes.
    pub room: i64,
    pub usable_nodes: i64,
    pub free: Tournament<Offer>,
    pub idle: Tournament<Offer>,
    /// Under `head_of_line: block`, the impact of the job that it is kept for, or zero.
    pub reserved_for: u32,
    pub last_chosen: Option<NodeId>,
    pub is_container: bool,
}

/// The largest impact that each of a group's rules lets in. Whatever refuses one impact refuses
/// every larger one, which is what lets a pass skip jobs without looking at them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::engine) struct Allowance {
    pub by_caps: i64,
    pub by_nodes: i64,
    /// By caps, nodes and any reservation together.
    pub overall: i64,
}

impl GroupState {
    pub fn new(group: &Group) -> Self {
        Self {
            is_container: group.is_container_group,
            max_jobs: limit(group.caps.max_concurrent_jobs),
            max_forks: limit(group.caps.max_forks),
            jobs: 0,
            held: 0,
            room: 0,
            usable_nodes: 0,
            free: Tournament::new(group.nodes.len()),
            idle: Tournament::new(group.nodes.len()),
            reserved_for: 0,
            last_chosen: None,
        }
    }

    #[inline]
    pub fn count(&mut self, held: i64, jobs: i64) {
        self.held += held;
        self.jobs += jobs;
    }

    #[inline]
    pub fn allowance(&self) -> Allowance {
        let by_caps = if self.jobs < self.max_jobs { self.max_forks - self.held } else { 0 };
        let takes_any = self.is_container || self.idle.least() != Offer::EMPTY;
        let by_nodes = if takes_any { UNLIMITED } else { self.free.least().capacity().into() };
        let both = by_caps.min(by_nodes);
        let overall = if both < self.reserved_for.into() { 0 } else { both };
        Allowance { by_caps, by_nodes, overall }
    }

    /// The largest impact that it would let in if nothing were running.
    pub fn allowance_when_empty(&self) -> i64 {
        if self.is_container || self.usable_nodes > 0 { self.max_forks } else { 0 }
    }

    /// What makes one group freer than another.
    #[inline]
    pub fn room(&self) -> i64 {
        let on_nodes = if self.is_container { UNLIMITED } else { self.room };
        if self.max_forks == UNLIMITED {
            on_nodes
        } else {
            on_nodes.min(self.max_forks - self.held)
        }
    }

    pub fn pod_load(&self) -> Load {
        let (used, available) = match (self.max_forks, self.max_jobs) {
            (UNLIMITED, UNLIMITED) => (0, 0),
            (UNLIMITED, max_jobs) => (self.jobs, max_jobs),
            (max_forks, _) => (self.held, max_forks),
        };
        Load { used: used.min(available) as u64, available: available as u64 }
    }
}
