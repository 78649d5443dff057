//! How full nodes, groups and the control plane are.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::gauge::{Area, Gauge};
use super::window::{Mark, Period};
use super::{Basis, Estimate};
use crate::engine::Load;
use crate::model::{GroupId, IdVec, Model, NodeId, NodeType, Time};

/// What one meter showed over the window of one replication.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    used: f64,
    available: f64,
    peak_share: f64,
    pub peak_pods: Option<u32>,
}

/// Capacity held over capacity available, each summed over the window.
#[derive(Clone, Debug)]
pub struct Utilization {
    /// Over all replications.
    pub mean: Estimate,
    /// At the fullest moment of any.
    pub peak: Estimate,
}

impl Utilization {
    /// None where there was no capacity.
    pub(super) fn of<'a>(
        usages: impl Iterator<Item = &'a Usage> + Clone,
        is_random: bool,
    ) -> Option<Self> {
        let mean = Estimate::ratio(usages.clone().map(|it| (it.used, it.available)), is_random)?;
        let peak = usages.map(|usage| usage.peak_share).fold(0.0, f64::max);
        Some(Self {
            mean: mean.at_most(1.0),
            peak: Estimate::bare(peak, Basis::Extreme, is_random),
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Meter {
    pub used: Gauge,
    pub available: Gauge,
    /// Only for a container group.
    pub pods: Option<Box<Gauge>>,
    since_mark: Usage,
    pub usage: Usage,
}

impl Meter {
    #[cold]
    fn resize(&mut self, now: Time, by: i64) {
        self.sum_up(now);
        self.available.shift(now, by);
    }

    /// The peak share is known without a division for each job, since capacity seldom changes.
    fn sum_up(&mut self, now: Time) {
        let (used, available) = (self.used.cut(now), self.available.cut(now));
        let peak_share = used.peak as f64 / available.peak.max(1) as f64;
        self.since_mark.add(used.area, available.area, peak_share);
    }

    fn cut(&mut self, mark: Mark) {
        self.sum_up(mark.at);
        let Usage { used, available, peak_share, .. } = std::mem::take(&mut self.since_mark);
        let peak_pods = self.pods.as_mut().map(|pods| pods.cut(mark.at).peak as u32);
        if mark.closes != Period::Warmup {
            self.usage.add(used as Area, available as Area, peak_share);
            self.usage.peak_pods = self.usage.peak_pods.max(peak_pods);
        }
    }
}

impl Usage {
    fn add(&mut self, used: Area, available: Area, peak_share: f64) {
        self.used += used as f64;
        self.available += available as f64;
        self.peak_share = self.peak_share.max(peak_share);
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Measured {
    Nodes(Vec<NodeId>),
    Pods(GroupId),
}

/// Equal sets of nodes share a meter: `default` is often all of the execution nodes.
pub(super) struct Meters {
    meters: Vec<Meter>,
    /// The meters that each node counts in.
    nodes: IdVec<NodeId, Vec<u32>>,
    of_group: IdVec<GroupId, usize>,
    of_node: Vec<usize>,
    of_execution: usize,
    of_control: usize,
}

impl Meters {
    pub fn new(model: &Model, by_node: bool) -> Self {
        let mut sets = IndexSet::<_, FxBuildHasher>::default();
        let mut meter = |measured| sets.insert_full(measured).0;
        let those_that = |nodes: &mut dyn Iterator<Item = NodeId>, does: fn(NodeType) -> bool| {
            Measured::Nodes(nodes.filter(|&id| does(model.nodes[id].node_type)).collect())
        };
        let control_plane = &model.groups[GroupId::CONTROL_PLANE].nodes;
        let of_control = meter(those_that(&mut control_plane.iter().copied(), NodeType::controls));
        let of_execution = meter(those_that(&mut model.nodes.indices(), NodeType::executes));
        let of_group = model.groups.iter_enumerated().map(|(id, group)| {
            let nodes = Measured::Nodes(group.nodes.clone());
            meter(if group.is_container_group { Measured::Pods(id) } else { nodes })
        });
        let of_group = of_group.collect();
        let listed = model.nodes.indices().filter(|_| by_node);
        let of_node = listed.map(|id| meter(Measured::Nodes(vec![id]))).collect();

        let mut meters = vec![Meter::default(); sets.len()];
        let mut nodes = index_vec::index_vec![vec![]; model.nodes.len()];
        for (position, measured) in sets.iter().enumerate() {
            match measured {
                Measured::Nodes(ids) => ids.iter().for_each(|&id| nodes[id].push(position as u32)),
                Measured::Pods(_) => meters[position].pods = Some(Box::default()),
            }
        }
        Self { meters, nodes, of_group, of_node, of_execution, of_control }
    }

    pub fn resize_node(&mut self, now: Time, node: NodeId, by: i64) {
        self.nodes[node].iter().for_each(|&meter| self.meters[meter as usize].resize(now, by));
    }

    #[inline(always)]
    pub fn use_node(&mut self, now: Time, node: NodeId, by: i64) {
        let meters = &mut self.meters[..];
        self.nodes[node].iter().for_each(|&meter| meters[meter as usize].used.shift(now, by));
    }

    #[inline]
    pub fn load_pods(&mut self, now: Time, group: GroupId, load: Load, count: u64) {
        let meter = &mut self.meters[self.of_group[group]];
        if load.available != meter.available.level() {
            meter.resize(now, load.available as i64 - meter.available.level() as i64);
        }
        meter.used.shift(now, load.used as i64 - meter.used.level() as i64);
        if let Some(pods) = &mut meter.pods {
            pods.shift(now, count as i64 - pods.level() as i64);
        }
    }

    pub fn cut(&mut self, mark: Mark) {
        self.meters.iter_mut().for_each(|meter| meter.cut(mark));
    }

    /// Those of the overall row and of each group's, in order.
    pub fn of_rows(&self) -> impl Iterator<Item = &Meter> {
        [&self.of_execution].into_iter().chain(&self.of_group).map(|&meter| &self.meters[meter])
    }

    /// That of the control plane, then each node's if nodes are measured.
    pub fn of_machines(&self) -> impl Iterator<Item = &Meter> {
        [&self.of_control].into_iter().chain(&self.of_node).map(|&meter| &self.meters[meter])
    }
}
