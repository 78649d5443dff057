//! What a site costs.

use std::cmp::Ordering;

use crate::model::{Caps, Catalog, Effect, Group, IdVec, Model};
use crate::study::SimulationError;

/// Sites are ranked by cost, and those of one cost by capacity.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub(in crate::study) struct Price {
    pub cost: f64,
    pub capacity: f64,
}

impl Price {
    /// Of the nodes that are ever enabled, and the caps of container groups. With no `cost` stated,
    /// a cap costs the capacity that it lets jobs hold, as a node does.
    pub fn of(model: &Model, catalog: &Catalog) -> Self {
        let mut is_bought: IdVec<_, _> = model.nodes.iter().map(|node| node.enabled).collect();
        for change in &model.changes {
            if let Effect::Enabled(node, true) = change.effect {
                is_bought[node] = true;
            }
        }
        let nodes = model.nodes.iter_enumerated().filter(|&(id, _)| is_bought[id]);
        let nodes = nodes.map(|(_, node)| (node.cost, f64::from(node.capacity)));
        let widest = catalog.widest_impacts(model);
        let containers = model.groups.iter_enumerated().filter(|(_, it)| it.is_container_group);
        let caps = containers.map(|(id, group)| of_cap(group, widest[id].max(1)));
        let (cost, capacity) =
            nodes.chain(caps).fold((0.0, 0.0), |sum, part| (sum.0 + part.0, sum.1 + part.1));
        // The order of a sum must not decide between sites of one cost.
        Self { cost: (cost * 1e6).round() / 1e6, capacity }
    }

    pub fn of_model(model: &Model) -> Result<Self, SimulationError> {
        let has_pods = model.groups.iter().any(|group| group.is_container_group);
        // Only pods are priced by the kinds of job, which take long to work out on a large site.
        Ok(Self::of(model, &if has_pods { Catalog::new(model)? } else { Catalog::default() }))
    }

    pub fn order(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

fn of_cap(group: &Group, widest_impact: u32) -> (f64, f64) {
    let Caps { max_concurrent_jobs, max_forks } = group.caps;
    let (jobs, forks) = (f64::from(max_concurrent_jobs), f64::from(max_forks));
    let by_jobs = jobs * f64::from(widest_impact);
    let (units, capacity) = match (max_concurrent_jobs, max_forks) {
        (0, _) => (forks, forks),
        (_, 0) => (jobs, by_jobs),
        _ => (jobs, by_jobs.min(forks)),
    };
    (group.cost.map_or(capacity, |cost| cost * units), capacity)
}
