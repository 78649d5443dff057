//! Which jobs are alike to the scheduler.
//!
//! Within a pass the site only fills up, so once one job of a class is refused the rest are too.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::model::{Catalog, GroupId, IdVec, Model, ShapeId};

index_vec::define_index_type! {
    /// Jobs with one placement, one priority and the same locks to wait for.
    pub(super) struct ClassId = u32;
    DISABLE_MAX_INDEX_CHECK = true;
}

index_vec::define_index_type! {
    /// Jobs with one route and one impact. Thousands of templates make few of these.
    pub(super) struct PlacementId = u32;
    DISABLE_MAX_INDEX_CHECK = true;
}

index_vec::define_index_type! {
    /// A way into the site: each group, and last the controllers for the jobs that they run.
    pub(super) struct GateId = u32;
    DISABLE_MAX_INDEX_CHECK = true;
}

impl From<GroupId> for GateId {
    #[inline]
    fn from(group: GroupId) -> Self {
        Self::from_raw(group.raw())
    }
}

pub(super) struct Class {
    /// Any one of its shapes.
    pub shape: ShapeId,
    pub placement: PlacementId,
}

pub(super) struct Placement {
    /// Any one of its shapes.
    pub shape: ShapeId,
    /// Its gates, and its position in each.
    pub seats: SmallVec<[(GateId, u32); 3]>,
}

/// The placements that use a gate, smallest impact first.
#[derive(Clone, Default)]
pub(super) struct Gate {
    pub placements: Vec<PlacementId>,
    /// Each distinct impact, with how many placements are smaller.
    impacts: Vec<(u32, u32)>,
}

impl Gate {
    /// The smallest and the largest impact of its placements.
    #[inline]
    pub fn extremes(&self) -> [i64; 2] {
        [self.impacts.first(), self.impacts.last()].map(|it| it.map_or(0, |it| it.0.into()))
    }

    /// How many of its placements have an impact within `allowance`.
    #[inline]
    pub fn admitted(&self, allowance: i64) -> usize {
        let refused = self.impacts.partition_point(|&(impact, _)| i64::from(impact) <= allowance);
        self.impacts.get(refused).map_or(self.placements.len(), |&(_, smaller)| smaller as usize)
    }
}

pub(super) struct Classes {
    pub of_shape: IdVec<ShapeId, ClassId>,
    pub classes: IdVec<ClassId, Class>,
    pub placements: IdVec<PlacementId, Placement>,
    pub gates: IdVec<GateId, Gate>,
}

impl Classes {
    pub fn new(model: &Model, catalog: &Catalog) -> Self {
        let mut placements = IndexMap::<_, ShapeId, FxBuildHasher>::default();
        let mut classes = IndexMap::<_, Class, FxBuildHasher>::default();
        let of_shape = catalog.shapes.iter_enumerated().map(|(id, shape)| {
            let entry =
                placements.entry((shape.route, shape.impact, shape.job_type.runs_on_controller()));
            let placement = PlacementId::new(entry.index());
            entry.or_insert(id);
            let entry = classes.entry((placement, shape.priority, &shape.waits_for));
            let class = ClassId::new(entry.index());
            entry.or_insert(Class { shape: id, placement });
            class
        });
        let placement = |shape| Placement { shape, seats: SmallVec::new() };
        let mut this = Self {
            of_shape: of_shape.collect(),
            classes: classes.into_values().collect(),
            placements: placements.into_values().map(placement).collect(),
            gates: index_vec::index_vec![Gate::default(); model.groups.len() + 1],
        };
        this.seat_placements(catalog);
        this
    }

    fn seat_placements(&mut self, catalog: &Catalog) {
        let mut by_impact: Vec<_> = self.placements.indices().collect();
        by_impact.sort_by_key(|&id| catalog.shapes[self.placements[id].shape].impact);
        for id in by_impact {
            let shape = &catalog.shapes[self.placements[id].shape];
            for choice in &catalog.routes[shape.route].choices {
                let runs_on_controller = shape.job_type.runs_on_controller();
                let gate_id =
                    if runs_on_controller { self.controller_gate() } else { choice.group.into() };
                let gate = &mut self.gates[gate_id];
                let seat = gate.placements.len() as u32;
                self.placements[id].seats.push((gate_id, seat));
                gate.placements.push(id);
                if gate.impacts.last().is_none_or(|last| last.0 < shape.impact) {
                    gate.impacts.push((shape.impact, seat));
                }
            }
        }
    }

    #[inline]
    pub fn controller_gate(&self) -> GateId {
        self.gates.last_idx()
    }

    /// The group behind a gate; none for the controllers' own.
    #[inline]
    pub fn group_of(&self, gate: GateId) -> Option<GroupId> {
        (gate != self.controller_gate()).then(|| GroupId::from_raw(gate.raw()))
    }
}
