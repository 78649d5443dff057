//! The guard against sites that do well by putting jobs on idle nodes too small for them.

use rustc_hash::FxHashSet;

use crate::model::{Figure, Group, GroupId, IdVec, Model, Node, NodeType, Shape};
use crate::stats::{RowId, Sample};
use crate::study::Simulation;

/// Jobs that fit no node on offer may overfill, while they are no more than this share of all.
const MOST_OVERSIZED: f64 = 0.1;

/// For each group, the largest impact that one of its nodes has room for.
#[derive(Clone, Debug)]
pub(in crate::study) struct Rooms(IdVec<GroupId, u32>);

impl Rooms {
    pub fn of(model: &Model) -> Self {
        let largest = |group: &Group| {
            group.nodes.iter().filter_map(|&node| room(model, &model.nodes[node])).max()
        };
        Self(model.groups.iter().map(|group| largest(group).unwrap_or(0)).collect())
    }

    fn for_shape(&self, site: &Simulation, shape: &Shape) -> u32 {
        let choices = site.catalog.routes[shape.route].choices.iter();
        choices.filter_map(|choice| self.0.get(choice.group).copied()).max().unwrap_or(0)
    }

    /// The share of a site's jobs that overfilled, unless these rooms, which are the largest on
    /// offer, leave it no better choice.
    pub(super) fn needless_overfill(&self, site: &Simulation, sample: &Sample) -> Option<f64> {
        let all = sample.overall();
        let share = all.value(Figure::Overfilled)? / all.value(Figure::Created)?;
        if share.is_nan() || share == 0.0 {
            return None;
        }
        let own = Self::of(&site.model);
        let fits_nowhere = |shape: &&Shape| {
            (self.for_shape(site, shape)..shape.impact).contains(&own.for_shape(site, shape))
        };
        let oversized = site.catalog.shapes.iter().filter(fits_nowhere);
        let excused: FxHashSet<_> = oversized.map(|it| RowId::Template(it.template)).collect();
        let mut others = sample
            .rows()
            .filter(|row| matches!(row.id, RowId::Template(_)) && !excused.contains(&row.id));
        let is_needless = others.any(|row| row.value(Figure::Overfilled) > Some(0.0));
        (is_needless || share > MOST_OVERSIZED).then_some(share)
    }
}

/// The pools that have a node too small for some job that may land on it.
pub(in crate::study) fn undersized_pools(site: &Simulation) -> FxHashSet<&str> {
    let Simulation { model, catalog, .. } = site;
    let groups = model.groups.iter().zip(catalog.widest_impacts(model));
    let nodes = groups.flat_map(|(group, widest)| {
        let nodes = group.nodes.iter().map(|&node| &model.nodes[node]);
        nodes.filter(move |node| room(model, node).is_some_and(|room| room < widest))
    });
    nodes.map(|node| node.pool.as_str()).collect()
}

/// None if it executes nothing.
fn room(model: &Model, node: &Node) -> Option<u32> {
    let is_hybrid = node.node_type == NodeType::Hybrid;
    let control = if is_hybrid { model.settings.control_task_impact } else { 0 };
    (node.enabled && node.node_type.executes()).then(|| node.capacity.saturating_sub(control))
}
