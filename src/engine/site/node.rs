//! One node's state, and what it means to its groups.

use std::ops::Sub;

use index_vec::IndexSlice as IdSlice;

use super::group::GroupState;
use super::{Load, Seats};
use crate::engine::tournament::{Rank, Tournament, rank_by_integer};
use crate::model::{GroupId, Model, Node, NodeChoice, NodeId, NodeType, limits};

#[derive(Clone, Debug)]
pub(super) struct NodeState {
    pub node_type: NodeType,
    pub enabled: bool,
    pub capacity: u32,
    pub held: i64,
    /// The jobs that it executes.
    pub jobs: i64,
    /// Its capacity while it is enabled, unless it is a hop.
    available: i64,
    /// What a job that it executes holds beyond its impact: a hybrid controls that job too.
    overhead: u32,
    /// Whether its jobs break a tie, as 1 or 0.
    job_weight: u32,
    /// Only in the groups that some job may use.
    pub seats: Seats,
    pub controller_seat: Option<u32>,
}

impl NodeState {
    pub fn disabled(node: &Node, model: &Model) -> Self {
        let control_impact = model.settings.control_task_impact;
        Self {
            node_type: node.node_type,
            enabled: false,
            capacity: node.capacity,
            held: 0,
            jobs: 0,
            available: 0,
            overhead: if node.node_type.controls() { control_impact } else { 0 },
            job_weight: (model.policy.node_choice == NodeChoice::FewestJobs).into(),
            seats: Seats::new(),
            controller_seat: None,
        }
    }

    /// Follows a change of `enabled` or `capacity`.
    pub fn work_out_availability(&mut self) {
        let counts = self.enabled && self.node_type != NodeType::Hop;
        self.available = if counts { self.capacity.into() } else { 0 };
    }

    /// Whether it could execute a job if nothing were running.
    #[inline]
    pub fn is_usable(&self) -> bool {
        self.node_type.executes() && self.available > 0
    }

    #[inline]
    pub fn left(&self) -> i64 {
        (self.available - self.held).max(0)
    }

    pub fn totals(&self) -> Totals {
        let totals = Totals { held: self.held, jobs: self.jobs, left: self.left() };
        if self.enabled { totals } else { Totals::default() }
    }

    /// Passes a change on to the totals and the offers of its groups.
    #[inline(always)]
    pub fn publish(
        &self,
        id: NodeId,
        change: Change,
        groups: &mut IdSlice<GroupId, [GroupState]>,
        controllers: Option<&mut Tournament<Offer>>,
    ) {
        let Change { more, improves, may_change_idle } = change;
        let left = self.left() as u32;
        if self.node_type.executes() {
            let jobs = self.jobs as u64 * u64::from(self.job_weight);
            let offer = Offer::new(left.saturating_sub(self.overhead), jobs, id);
            for &(group, seat) in &self.seats {
                let group = &mut groups[group];
                group.count(more.held, more.jobs);
                group.room += more.left;
                offer.enter(&mut group.free, seat, improves);
            }
            if may_change_idle {
                let is_idle = self.is_usable() && self.jobs == 0;
                let offer = Offer::new(self.available as u32, 0, id).only_if(is_idle);
                for &(group, seat) in &self.seats {
                    offer.enter(&mut groups[group].idle, seat, improves);
                }
            }
        } else {
            self.seats.iter().for_each(|&(group, _)| groups[group].count(more.held, more.jobs));
        }
        if let Some(seat) = self.controller_seat
            && let Some(controllers) = controllers
        {
            Offer::new(left, 0, id).only_if(self.enabled).enter(controllers, seat, improves);
        }
    }

    pub fn load(&self) -> Load {
        Load { used: (self.available - self.left()) as u64, available: self.available as u64 }
    }
}

/// What has happened to a node.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub more: Totals,
    /// No offer of it has got worse.
    pub improves: bool,
    pub may_change_idle: bool,
}

/// What a node adds to its groups.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub held: i64,
    pub jobs: i64,
    pub left: i64,
}

impl Sub for Totals {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let (held, jobs) = (self.held - other.held, self.jobs - other.jobs);
        Self { held, jobs, left: self.left - other.left }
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

    #[inline]
    fn only_if(self, stands: bool) -> Self {
        if stands { self } else { Self::EMPTY }
    }

    #[inline(always)]
    fn enter(self, offers: &mut Tournament<Self>, seat: u32, improves: bool) {
        if improves { offers.lower(seat as usize, self) } else { offers.set(seat as usize, self) }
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
