//! Jobs that were still pending when nothing more could happen.

use super::evidence::Evidence;
use super::settings::{allow_fallback, has_timed_caps, on_group, set};
use super::{Cure, Finding, Problem};
use crate::model::{Figure, GroupId, Level, Model, Node, NodeType, ShapeId, Time};
use crate::scenario::Override;
use crate::stats::RowId;
use crate::study::diagnosis::{DeadEnd, Obstacle, dead_ends};

pub(super) fn starts(evidence: &Evidence) -> Vec<Finding> {
    if evidence.figure(RowId::Overall, Figure::NeverStarted) == 0.0 {
        return vec![];
    }
    let template = |shape: ShapeId| evidence.catalog.shapes[shape].template;
    let pending = |shape| evidence.figure(RowId::Template(template(shape)), Figure::NeverStarted);
    let ends = dead_ends(evidence.model, evidence.catalog, |shape, _| pending(shape) > 0.0);
    let findings = ends.into_iter().map(|dead_end| {
        let (cure, settings) = cure(evidence, &dead_end);
        Finding {
            templates: dead_end.shapes.iter().map(|&shape| template(shape)).collect(),
            jobs: dead_end.shapes.iter().map(|&shape| pending(shape)).sum(),
            ..Finding::new(Problem::NeverStarts { dead_end, cure }, vec![], settings)
        }
    });
    findings.collect()
}

/// The smallest change first: a cap, then a prohibition, then a node.
fn cure(evidence: &Evidence, end: &DeadEnd) -> (Cure, Vec<Override>) {
    let Evidence { model, catalog, .. } = *evidence;
    let refusals = match &end.obstacle {
        _ if end.since > Time::ZERO => return (Cure::Change, vec![]),
        Obstacle::Groups(refusals) => refusals.as_slice(),
        Obstacle::Control { needs, .. } => return (Cure::Controller, controller(model, *needs)),
        Obstacle::Lock(..) => &[],
    };
    if let Some(capped) = refusals.iter().find(|refused| !refused.by.by_nodes) {
        let setting = on_group(model, capped.group, "max_forks", capped.needs);
        let lasting = Some(setting).filter(|_| !has_timed_caps(model, capped.group));
        return (Cure::MaxForks(capped.group), lasting.into_iter().collect());
    }
    let refused = end.update.as_ref().map_or(end.shapes.as_slice(), std::slice::from_ref);
    let route = catalog.route(refused[0]);
    let open = route.cut_off.iter().find(|choice| evidence.accepts(choice.group, refused[0]));
    if let Some(open) = open.filter(|_| route.cut_by != Some(Level::Launch)) {
        let mut settings = indexmap::IndexSet::new();
        for &shape in refused {
            settings.extend(allow_fallback(model, &catalog.shapes[shape], open.level));
        }
        return (Cure::Fallback(open.group), settings.into_iter().collect());
    }
    let Some(first) = refusals.first() else { return (Cure::Node(GroupId::DEFAULT), vec![]) };
    let mut settings = execution_node(model, first.group);
    if first.by.by_max_forks && !settings.is_empty() {
        settings.push(on_group(model, first.group, "max_forks", first.needs));
    }
    (Cure::Node(first.group), settings)
}

fn member(model: &Model, group: GroupId, serves: fn(NodeType) -> bool) -> Option<&Node> {
    let nodes = model.groups[group].nodes.iter().map(|&node| &model.nodes[node]);
    nodes.filter(|node| serves(node.node_type)).max_by_key(|node| (node.enabled, node.capacity))
}

fn controller(model: &Model, needs: u32) -> Vec<Override> {
    let Some(node) = member(model, GroupId::CONTROL_PLANE, NodeType::controls) else {
        return vec![];
    };
    let enable = (!node.enabled).then(|| set("instances", &node.pool, "enabled", true));
    let enlarge = (node.capacity < needs).then(|| set("instances", &node.pool, "capacity", needs));
    enable.into_iter().chain(enlarge).collect()
}

/// Enables one of the group's own nodes, or lends an empty group one of the site's.
fn execution_node(model: &Model, group: GroupId) -> Vec<Override> {
    let could_work = |node: &&Node| node.node_type.executes() && node.capacity > 0;
    let mut own = model.groups[group].nodes.iter().map(|&node| &model.nodes[node]).peekable();
    let setting = if own.peek().is_none() {
        let lent = model.nodes.iter().filter(could_work).find(|node| node.enabled);
        lent.map(|node| on_group(model, group, "instances", serde_json::json!([node.hostname])))
    } else {
        let disabled = own.filter(could_work).find(|node| !node.enabled);
        disabled.map(|node| set("instances", &node.pool, "enabled", true))
    };
    setting.into_iter().collect()
}
