//! One node's state, and what it means to its groups.

use super::{Load, Seats};
use crate::model::{Node, NodeId, NodeType, limits};
use crate::tournament::Rank;

#[derive(Clone, Debug)]
pub(super) struct NodeState {
    pub node_type: NodeType,
    pub enabled: bool,
    pub capacity: u32,
    pub held: i64,
    /// The jobs that it executes.
    pub jobs: i64,
    /// Only in the groups that some job may use.
    pub seats: Seats,
    pub controller_seat: Option<u32>,
}

impl NodeState {
    pub fn disabled(node: &Node) -> Self {
        Self {
            node_type: node.node_type,
            enabled: false,
            capacity: node.capacity,
            held: 0,
            jobs: 0,
            seats: Seats::new(),
            controller_seat: None,
        }
    }

    #[inline]
    fn remaining(&self) -> i64 {
        (i64::from(self.capacity) - self.held).max(0)
    }

    /// The largest impact that it has room to execute. A hybrid also controls what it executes.
    #[inline]
    pub fn spare(&self, control_impact: u32) -> u32 {
        match self.node_type {
            NodeType::Execution if self.enabled => self.remaining() as u32,
            NodeType::Hybrid if self.enabled => {
                (self.remaining() as u32).saturating_sub(control_impact)
            }
            _ => 0,
        }
    }

    #[inline]
    pub fn control_offer(&self, id: NodeId) -> Offer {
        if self.enabled { Offer::new(self.remaining() as u32, 0, id) } else { Offer::EMPTY }
    }

    #[inline]
    pub fn load(&self) -> Load {
        let counts = self.enabled && self.node_type != NodeType::Hop;
        let available = if counts { self.capacity.into() } else { 0 };
        Load { used: (self.held as u64).min(available), available }
    }
}

/// Sorts nodes by most capacity, then fewest jobs, then hostname.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Offer(u64);

const NODE_BITS: u32 = limits::NODES.ilog2() + 1;
const SIZE_BITS: u32 = limits::CAPACITY.ilog2() + 1;

impl Rank for Offer {
    const EMPTY: Self = Self(u64::MAX);
}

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

/// What a node adds to each of its groups.
pub(super) struct Standing {
    pub held: i64,
    pub jobs: i64,
    pub room: i64,
    /// Whether it could execute a job if nothing were running.
    pub is_usable: bool,
    pub as_free: Offer,
    pub as_idle: Offer,
}

impl Standing {
    #[inline]
    pub fn of(id: NodeId, node: &NodeState, control_impact: u32, counts_jobs: bool) -> Self {
        let (held, jobs) = if node.enabled { (node.held, node.jobs) } else { (0, 0) };
        let is_usable = node.enabled && node.node_type.executes() && node.capacity > 0;
        let (mut room, mut as_free, mut as_idle) = (0, Offer::EMPTY, Offer::EMPTY);
        if is_usable {
            room = node.remaining();
            let tie_break = if counts_jobs { jobs as u64 } else { 0 };
            as_free = Offer::new(node.spare(control_impact), tie_break, id);
            if jobs == 0 {
                as_idle = Offer::new(node.capacity, 0, id);
            }
        }
        Self { held, jobs, room, is_usable, as_free, as_idle }
    }
}
