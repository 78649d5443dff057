//! Jobs that even an idle site refuses.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::obstacle::{Obstacle, Scene};
use crate::engine::Site;
use crate::model::{
    Catalog, IdVec, Model, Request, RouteId, Shape, ShapeId, TemplateId, Time, TooManyShapes,
};
use crate::study::Simulation;

/// Templates that cannot start, all for the same reason.
#[derive(Clone, Debug)]
pub struct DeadEnd {
    /// One kind of job for each template.
    pub shapes: Vec<ShapeId>,
    /// The update that they need, if it is that which cannot start.
    pub update: Option<ShapeId>,
    /// Zero, or the time of the change after which they no longer can.
    pub since: Time,
    /// What refuses them, or their update, on an idle site after the last change.
    pub obstacle: Obstacle,
}

/// What can be told about a scenario without running it.
#[derive(Clone, Debug)]
pub struct Check {
    /// The simulation's, together with the templates that nothing launches.
    pub catalog: Catalog,
    /// Those of the most templates first.
    pub dead_ends: Vec<DeadEnd>,
}

impl Check {
    /// A template that only a timed change strands counts if it can still be launched by then.
    pub fn of(simulation: &Simulation) -> Result<Self, TooManyShapes> {
        let model = &simulation.model;
        let used: FxHashSet<_> = simulation.catalog.shapes.iter().map(|it| it.template).collect();
        let unused = model.templates.iter_enumerated().filter(|(id, template)| {
            !used.contains(id) && template.is_launchable() && template.updates().is_none()
        });
        let unused: Vec<Request> = unused.map(|(id, _)| id.into()).collect();
        let catalog = match unused.is_empty() {
            true => simulation.catalog.clone(),
            false => Catalog::including(model, &unused)?.0,
        };
        let last_launch = last_launches(model, &catalog);
        let dead_ends = dead_ends(model, &catalog, |shape, since| since <= last_launch[shape]);
        Ok(Self { catalog, dead_ends })
    }
}

/// The site with nothing running, after the changes up to `now`.
pub(in crate::study) fn empty_site<'m>(
    model: &'m Model,
    catalog: &'m Catalog,
    now: Time,
) -> Site<'m> {
    let mut site = Site::new(model, catalog);
    let changes = model.changes.iter().take_while(|change| change.at <= now);
    changes.for_each(|change| site.apply(change.effect));
    site
}

/// All that an idle site looks at.
type Placement = (RouteId, u32, bool);

fn placement(shape: &Shape) -> Placement {
    (shape.route, shape.impact, shape.job_type.runs_on_controller())
}

/// The dead ends of the shapes that are `wanted`, given since when they cannot start.
pub(in crate::study) fn dead_ends(
    model: &Model,
    catalog: &Catalog,
    wanted: impl Fn(ShapeId, Time) -> bool,
) -> Vec<DeadEnd> {
    let site = empty_site(model, catalog, Time::NEVER);
    let scene = Scene { model, catalog, site: &site, now: Time::NEVER };
    let refused = refused_since(&scene);
    let own = |id| refused.get(&placement(&catalog.shapes[id])).map(|&(since, _)| (since, id));
    // A job waits for whichever update is pending, even one that was launched into other groups.
    let shapes = catalog.shapes.iter_enumerated();
    let any_refused: FxHashMap<_, _> =
        shapes.filter_map(|(id, shape)| Some((shape.template, own(id)?))).collect();

    // For each shape: since when it cannot start, and whether it or an update is refused.
    let mut stuck = IdVec::<ShapeId, Option<(Time, ShapeId)>>::new();
    let mut by_template = IndexMap::<TemplateId, (Time, ShapeId, ShapeId)>::new();
    for (id, shape) in catalog.shapes.iter_enumerated() {
        let inherited = shape.dependencies.iter().filter_map(|&update| {
            stuck[update].or(any_refused.get(&catalog.shapes[update].template).copied())
        });
        let first = own(id).into_iter().chain(inherited).min_by_key(|&(since, _)| since);
        stuck.push(first);
        if let Some((since, culprit)) = first.filter(|&(since, _)| wanted(id, since)) {
            let earliest = by_template.entry(shape.template).or_insert((since, id, culprit));
            *earliest = (since, id, culprit).min(*earliest);
        }
    }

    let mut folded = IndexMap::<_, (ShapeId, Vec<ShapeId>)>::new();
    for (since, id, culprit) in by_template.into_values() {
        let key = (since, placement(&catalog.shapes[culprit]), (culprit != id).then_some(culprit));
        folded.entry(key).or_insert((culprit, vec![])).1.push(id);
    }
    let found = folded.into_iter().filter_map(|((since, _, update), (culprit, shapes))| {
        Some(DeadEnd { shapes, update, since, obstacle: scene.obstacle(culprit)? })
    });
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|end| (end.since, Reverse(end.shapes.len())));
    found
}

/// The placements that the site refuses in the end, each with the time since which it always has.
fn refused_since(end: &Scene) -> FxHashMap<Placement, (Time, ShapeId)> {
    let Scene { model, catalog, .. } = *end;
    let mut refused: FxHashMap<_, _> = catalog
        .shapes
        .iter_enumerated()
        .map(|(id, it)| (placement(it), (Time::ZERO, id)))
        .collect();
    refused.retain(|_, &mut (_, shape)| end.site.decide(shape).is_err());
    let mut site = Site::new(model, catalog);
    for together in model.changes.chunk_by(|one, next| one.at == next.at) {
        for (since, _) in refused.values_mut().filter(|(_, shape)| site.decide(*shape).is_ok()) {
            *since = together[0].at;
        }
        together.iter().for_each(|change| site.apply(change.effect));
    }
    refused
}

/// How late each kind of job, or what leads to it, can be launched.
fn last_launches(model: &Model, catalog: &Catalog) -> IdVec<ShapeId, Time> {
    let mut last: IdVec<ShapeId, Time> = catalog.shapes.iter().map(|_| Time::ZERO).collect();
    for &shape in catalog.arrivals.iter().chain(&catalog.schedules) {
        last[shape] = model.duration.unwrap_or_default() - Time::from_micros(1);
    }
    for (launch, &shape) in model.launches.iter().zip(&catalog.launches) {
        last[shape] = last[shape].max(launch.at);
    }
    for (id, shape) in catalog.shapes.iter_enumerated().rev() {
        for &led_to in shape.children.iter().chain(&shape.dependencies) {
            last[led_to] = last[led_to].max(last[id]);
        }
    }
    last
}
