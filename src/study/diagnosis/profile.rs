//! One template on an idle site: where its jobs may go, and how many fit.

use rustc_hash::{FxHashMap, FxHashSet};

use super::obstacle::{Obstacle, Scene};
use super::{DeadEnd, dead_ends, empty_site};
use crate::model::{Catalog, GroupId, Model, ShapeId, TemplateId, Time, TooManyShapes, limits};

/// How many jobs of one kind the site takes at time zero, with nothing else running.
#[derive(Clone, Debug, Default)]
pub struct Copies {
    /// How many.
    pub count: usize,
    /// How many each group takes.
    pub by_group: FxHashMap<GroupId, usize>,
    /// How many take an idle node that is too small for them.
    pub overfilling: usize,
    /// What refuses the next one. None if nothing does within [`limits::RUNNING_JOBS`].
    pub limit: Option<Obstacle>,
}

impl Copies {
    fn of(model: &Model, catalog: &Catalog, shape: ShapeId) -> Self {
        let (mut site, mut copies) = (empty_site(model, catalog, Time::ZERO), Self::default());
        while let (Ok(spot), true) = (site.decide(shape), copies.count < limits::RUNNING_JOBS) {
            site.occupy(shape, spot.as_ref());
            copies.count += 1;
            if let Some(spot) = spot {
                *copies.by_group.entry(spot.group).or_default() += 1;
                copies.overfilling += usize::from(spot.overfills);
            }
        }
        copies.limit = Scene { model, catalog, site: &site, now: Time::ZERO }.obstacle(shape);
        copies
    }
}

/// What can be told about a template without simulating.
#[derive(Clone, Debug)]
pub struct Profile {
    /// The scenario's, together with this template as it stands.
    pub catalog: Catalog,
    /// What a launch with no values of its own creates.
    pub launch: ShapeId,
    /// The same, or its first slice.
    pub job: ShapeId,
    /// The copies of `job` that can run at once.
    pub copies: Copies,
    /// As many as there would be room for if no lock held them.
    pub room: Copies,
    /// The first few other kinds of job that values given at launch make of it.
    pub variants: Vec<(ShapeId, Copies)>,
    /// Those of the template and of all that it launches.
    pub dead_ends: Vec<DeadEnd>,
}

impl Profile {
    const VARIANTS: usize = 5;

    /// Works it out.
    pub fn of(model: &Model, template: TemplateId) -> Result<Self, TooManyShapes> {
        let (catalog, requested) = Catalog::including(model, &[template.into()])?;
        let launch = requested[0];
        let slices = Some(&catalog.shapes[launch]).filter(|shape| shape.is_sliced);
        let slices = slices.map_or(&[][..], |shape| &shape.children);
        let job = slices.first().copied().unwrap_or(launch);

        let mut unlocked = catalog.clone();
        unlocked.shapes[job].waits_for.clear();
        let look = |&id: &ShapeId| (catalog.shapes[id].route, catalog.shapes[id].impact);
        let mut seen: FxHashSet<_> = slices.iter().chain([&job]).map(look).collect();
        let is_own = |id: &ShapeId| catalog.shapes[*id].template == template;
        let variants =
            catalog.shapes.indices().filter(is_own).filter(|id| {
                catalog.shapes[*id].job_type.holds_capacity() && seen.insert(look(id))
            });
        let variants =
            variants.take(Self::VARIANTS).map(|id| (id, Copies::of(model, &catalog, id)));

        // A shape comes after its children.
        let mut led_to = FxHashSet::from_iter([launch]);
        for (id, shape) in catalog.shapes.iter_enumerated().rev() {
            if led_to.contains(&id) {
                led_to.extend(&shape.children);
            }
        }
        Ok(Self {
            launch,
            job,
            copies: Copies::of(model, &catalog, job),
            room: Copies::of(model, &unlocked, job),
            variants: variants.collect(),
            dead_ends: dead_ends(model, &catalog, |id, _| led_to.contains(&id) || is_own(&id)),
            catalog,
        })
    }
}
