//! The templates whose jobs may run somewhere else than before.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::Serialize;

use crate::model::{Catalog, IdVec, Model, Request, RouteId, ShapeId, TooManyShapes};

/// A template's own list of groups, then the other lists that values given at launch lead to.
type Routes = Vec<Vec<String>>;

/// The templates whose groups changed in one way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Rerouting {
    /// Their names.
    pub templates: Vec<String>,
    /// Their own list of groups in the base, then any that values given at launch lead to.
    pub base: Routes,
    /// The same on the other side.
    pub other: Routes,
    /// Whether the same groups are eligible, in another order of preference.
    pub order_only: bool,
}

/// How two sites differ in where jobs may run, whether or not anything launches them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct RoutingChanges {
    /// Among the templates that both have.
    pub changes: Vec<Rerouting>,
    /// The templates that only the other side has.
    pub added: Vec<String>,
    /// Those that only the base has.
    pub removed: Vec<String>,
}

impl RoutingChanges {
    pub(super) fn between(base: &Model, other: &Model) -> Result<Self, TooManyShapes> {
        let (base, other) = (routes_by_template(base)?, routes_by_template(other)?);
        let mut alike = IndexMap::<_, Vec<String>>::new();
        for (&name, before) in &base {
            if let Some(after) = other.get(name).filter(|&after| after != before) {
                alike.entry((before, after)).or_default().push(name.into());
            }
        }
        let changes = alike.into_iter().map(|((before, after), templates)| Rerouting {
            templates,
            order_only: eligible(before) == eligible(after),
            base: before.clone(),
            other: after.clone(),
        });
        let only_in = |one: &IndexMap<&str, Routes>, not_in: &IndexMap<&str, Routes>| {
            one.keys().filter(|&name| !not_in.contains_key(name)).map(|&name| name.into()).collect()
        };
        let (added, removed) = (only_in(&other, &base), only_in(&base, &other));
        Ok(Self { changes: changes.collect(), added, removed })
    }

    /// The templates whose eligible groups differ.
    pub fn rerouted(&self) -> impl Iterator<Item = &str> {
        let changes = self.changes.iter().filter(|change| !change.order_only);
        changes.flat_map(|change| &change.templates).map(String::as_str)
    }
}

fn eligible(routes: &Routes) -> (Option<BTreeSet<&String>>, BTreeSet<BTreeSet<&String>>) {
    let sets = routes.iter().map(BTreeSet::from_iter);
    (sets.clone().next(), sets.collect())
}

fn routes_by_template(model: &Model) -> Result<IndexMap<&str, Routes>, TooManyShapes> {
    let launchable = model.templates.iter_enumerated().filter(|(_, it)| it.is_launchable());
    let requests: Vec<Request> = launchable.map(|(id, _)| id.into()).collect();
    let (catalog, own_shapes) = Catalog::including(model, &requests)?;
    // A sliced launch is a workflow, and its slices are what is placed.
    let route_of = |shape: ShapeId| match &catalog.shapes[shape] {
        sliced if sliced.is_sliced => catalog.shapes[sliced.children[0]].route,
        shape => shape.route,
    };
    let mut used: IdVec<_, BTreeSet<_>> = model.templates.iter().map(|_| [].into()).collect();
    for (id, shape) in catalog.shapes.iter_enumerated() {
        used[shape.template].insert(route_of(id));
    }
    let names = |&route: &RouteId| -> Vec<String> {
        let choices = catalog.routes[route].choices.iter();
        choices.map(|choice| model.groups[choice.group].name.clone()).collect()
    };
    let routes = requests.iter().zip(own_shapes).map(|(request, shape)| {
        let own = names(&route_of(shape));
        let mut prompted: BTreeSet<_> = used[request.template].iter().map(names).collect();
        prompted.remove(&own);
        (
            model.templates[request.template].name.as_str(),
            [own].into_iter().chain(prompted).collect(),
        )
    });
    Ok(routes.collect())
}
