//! The ways in which a site can have some of its nodes out.

use indexmap::IndexMap;

use crate::model::{Effect, IdVec, Model, NodeId, NodeType};
use crate::study::StudyError;

/// The most ways that `survive` may come to.
pub const MOST_OUTAGES: usize = 200;

/// No node, then each choice of `count` nodes. Nodes that the scheduler tells apart by their names
/// alone stand for each other.
pub(super) fn outages(model: &Model, count: u32) -> Result<Vec<Vec<NodeId>>, StudyError> {
    if count == 0 {
        return Ok(vec![vec![]]);
    }
    let mut traits: IdVec<NodeId, _> = model.nodes.iter().map(|_| (vec![], vec![])).collect();
    for (id, group) in model.groups.iter_enumerated() {
        group.nodes.iter().for_each(|&node| traits[node].0.push(id));
    }
    for (position, change) in model.changes.iter().enumerate() {
        node_of(change.effect).into_iter().for_each(|node| traits[node].1.push(position));
    }
    let mut kinds = IndexMap::<_, Vec<NodeId>>::new();
    for ((id, node), (groups, changes)) in model.nodes.iter_enumerated().zip(traits) {
        if node.node_type != NodeType::Hop && (node.enabled || !changes.is_empty()) {
            let kind = (node.node_type as u8, node.capacity, groups, changes);
            kinds.entry(kind).or_default().push(id);
        }
    }
    let mut left: usize = kinds.values().map(Vec::len).sum();
    let count = left.min(count as usize);
    let mut chosen = vec![vec![]];
    for alike in kinds.values() {
        left -= alike.len();
        let with_more = |out: &Vec<NodeId>| -> Vec<_> {
            let wanted = count - out.len();
            let more = wanted.saturating_sub(left)..=wanted.min(alike.len());
            more.take(MOST_OUTAGES + 1).map(|more| [out, &alike[..more]].concat()).collect()
        };
        chosen = chosen.iter().flat_map(with_more).take(MOST_OUTAGES + 1).collect();
    }
    if chosen.len() > MOST_OUTAGES {
        return Err(StudyError::Refused(format!(
            "{count} of these nodes can be out in more than {MOST_OUTAGES} different ways, which \
             is the limit; lower `--survive`"
        )));
    }
    chosen.insert(0, vec![]);
    chosen.dedup();
    Ok(chosen)
}

/// The site with these nodes out for the whole run.
pub(super) fn without(model: &Model, out: &[NodeId]) -> Model {
    let mut model = model.clone();
    out.iter().for_each(|&node| model.nodes[node].enabled = false);
    model.changes.retain(|change| node_of(change.effect).is_none_or(|node| !out.contains(&node)));
    model
}

fn node_of(effect: Effect) -> Option<NodeId> {
    match effect {
        Effect::Enabled(node, _) | Effect::Capacity(node, _) | Effect::Lost(node) => Some(node),
        Effect::MaxConcurrentJobs(..) | Effect::MaxForks(..) => None,
    }
}
