//! One node's state, and what it means to its groups.

use std::ops::Sub;

use super::{Load, Seats};
use crate::model::{Node, NodeId, NodeType, limits};
use crate::tournament::{Rank, rank_by_integer};

#[derive(Clone, Debug)]
pub(super) struct NodeState {
    pub node_type: NodeType,
    pub enabled: bool,
    pub capacity: u32,
    pub held: i64,
    /// The jobs that it executes.
    pub jobs: i64,
    /// Its capacity while it is enabled, unless it is a hop.
    available: u32,
    /// The same, if it executes jobs.
    usable: u32,
    /// What a job that it executes holds beyond its impact: a hybrid controls that job too.
    overhead: u32,
    /// Only in the groups that some job may use.
    pub seats: Seats,
    pub controller_seat: Option<u32>,
}

impl NodeState {
    pub fn disabled(node: &Node, control_impact: u32) -> Self {
        Self {
            node_type: node.node_type,
            enabled: false,
            capacity: node.capacity,
            held: 0,
            jobs: 0,
            available: 0,
            usable: 0,
            overhead: if node.node_type.controls() { control_impact } else { 0 },
            seats: Seats::new(),
            controller_seat: None,
        }
    }

    /// Follows a change of `enabled` or `capacity`.
    pub fn work_out_capacities(&mut self) {
        let counts = self.enabled && self.node_type != NodeType::Hop;
        self.available = if counts { self.capacity } else { 0 };
        self.usable = if self.node_type.executes() { self.available } else { 0 };
    }

    /// Whether it could execute a job if nothing were running.
    #[inline]
    pub fn is_usable(&self) -> bool {
        self.usable > 0
    }

    #[inline]
    fn left_of(&self, capacity: u32) -> u32 {
        (i64::from(capacity) - self.held).max(0) as u32
    }

    /// The largest impact that it has room to execute.
    #[inline]
    fn spare(&self) -> u32 {
        self.left_of(self.usable).saturating_sub(self.overhead)
    }

    #[inline]
    pub fn totals(&self) -> Totals {
        let room = self.left_of(self.usable).into();
        if self.enabled {
            Totals { held: self.held, jobs: self.jobs, room }
        } else {
            Totals::default()
        }
    }

    #[inline]
    pub fn offer_to_execute(&self, id: NodeId, counts_jobs: bool) -> Offer {
        Offer::new(self.spare(), if counts_jobs { self.jobs as u64 } else { 0 }, id)
    }

    #[inline]
    pub fn offer_to_overfill(&self, id: NodeId) -> Offer {
        let is_idle = self.is_usable() && self.jobs == 0;
        if is_idle { Offer::new(self.usable, 0, id) } else { Offer::EMPTY }
    }

    #[inline]
    pub fn offer_to_control(&self, id: NodeId) -> Offer {
        if self.enabled { Offer::new(self.left_of(self.available), 0, id) } else { Offer::EMPTY }
    }

    #[inline]
    pub fn load(&self) -> Load {
        let available = self.available.into();
        Load { used: (self.held as u64).min(available), available }
    }
}

/// What nodes or pods add to a group.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub held: i64,
    pub jobs: i64,
    /// The remaining capacity of execution and hybrid nodes.
    pub room: i64,
}

impl Sub for Totals {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        let (held, jobs) = (self.held - other.held, self.jobs - other.jobs);
        Self { held, jobs, room: self.room - other.room }
    }
}

/// Sorts nodes by most capacity, then fewest jobs, then hostname.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Offer(u64);

const NODE_BITS: u32 = limits::NODES.ilog2() + 1;
const SIZE_BITS: u32 = limits::CAPACITY.ilog2() + 1;

rank_by_integer!(Offer);

impl Offer {
    #[inline]
    fn new(capacity: u32, jobs: u64, node: NodeId) -> Self {
        let size = u64::from(!capacity) << (u64::BITS - SIZE_BITS);
        Self(size | jobs << NODE_BITS | u64::from(node.raw()))
    }

    /// Zero for no offer.
    #[inline]
    pub fn capacity(self) -> u32 {
        (!self.0 >> (u64::BITS - SIZE_BITS)) as u32
    }

    #[inline]
    pub fn node(self) -> NodeId {
        NodeId::from_raw(self.0 as u32 & ((1 << NODE_BITS) - 1))
    }
}
