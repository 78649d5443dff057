//! Everything about a job that is fixed when it is created, worked out once for each kind of job.

mod build;
mod lock;
mod shape;

pub use lock::*;
pub use shape::*;

use super::{GroupId, IdVec, LockId, Model, Request, Route, RouteId, ScriptId, ShapeId, limits};
use build::Builder;

/// The kinds of job that a model can give rise to.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// A shape comes after its dependencies and its children.
    pub shapes: IdVec<ShapeId, Shape>,
    /// The distinct routes of those shapes.
    pub routes: IdVec<RouteId, Route>,
    /// The locks that some shape holds and some shape waits for.
    pub locks: IdVec<LockId, Lock>,
    /// The shape of each of [`Model::launches`].
    pub launches: Vec<ShapeId>,
    /// The shape of each of [`Model::arrivals`].
    pub arrivals: Vec<ShapeId>,
    /// The shape of each of [`Model::schedules`].
    pub schedules: Vec<ShapeId>,
    /// The shape of each script that has a request of its own.
    pub scripts: IdVec<ScriptId, Option<ShapeId>>,
}

/// A model has more kinds of job than [`limits::SHAPES`], or they pass [`limits::LINKS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "there are more than {} distinct combinations of a template and values given at launch, or \
     together they list more than {} groups, updates, slices and workflow nodes, which are the \
     limits; give fewer distinct values of forks, inventory, groups or priority",
    limits::SHAPES,
    limits::LINKS
)]
pub struct TooManyShapes;

impl Catalog {
    /// The jobs that the model's launches, arrivals and schedules can lead to.
    pub fn new(model: &Model) -> Result<Self, TooManyShapes> {
        Ok(Self::including(model, &[])?.0)
    }

    /// The same, together with `requests`, whose shapes come back in order.
    pub fn including(
        model: &Model,
        requests: &[Request],
    ) -> Result<(Self, Vec<ShapeId>), TooManyShapes> {
        let mut builder = Builder::new(model);
        let launches = builder.shapes_of(model.launches.iter().map(|each| &each.request))?;
        let arrivals = builder.shapes_of(model.arrivals.iter().map(|each| &each.request))?;
        let schedules = builder.shapes_of(model.schedules.iter().map(|each| &each.request))?;
        let scripts = (model.scripts.iter())
            .map(|script| script.request.as_ref().map(|request| builder.shape_of(request, None)))
            .map(Option::transpose)
            .collect::<Result<_, _>>()?;
        let requested = builder.shapes_of(requests)?;
        let (mut shapes, routes) = builder.finish();
        let locks = lock::assign(model, &mut shapes);
        let catalog = Self { shapes, routes, locks, launches, arrivals, schedules, scripts };
        Ok((catalog, requested))
    }

    /// The groups that jobs of this shape may use.
    pub fn route(&self, shape: ShapeId) -> &Route {
        &self.routes[self.shapes[shape].route]
    }

    /// For each group, the largest impact of a job that it may be asked to execute.
    pub fn widest_impacts(&self, model: &Model) -> IdVec<GroupId, u32> {
        let mut widest: IdVec<_, u32> = model.groups.iter().map(|_| 0).collect();
        for shape in self.shapes.iter().filter(|shape| !shape.job_type.runs_on_controller()) {
            for choice in &self.routes[shape.route].choices {
                widest[choice.group] = widest[choice.group].max(shape.impact);
            }
        }
        widest
    }
}
