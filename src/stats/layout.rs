//! The rows of a result, and which jobs belong to each.

use arrayvec::ArrayVec;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::model::{
    Breakdown, Catalog, GroupId, IdVec, JobType, Model, OrganizationId, Shape, ShapeId, TemplateId,
    TemplateKind,
};

/// How much of a run is measured. Each level costs more than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// The figures overall and by group.
    Brief,
    /// Also by template, organization and job type.
    Tables,
    /// Also wait causes, nodes, and the [`Picture`](super::Picture).
    Full,
}

/// Which jobs a row is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RowId {
    /// All of them.
    Overall,
    /// Those that ran in the group. Its queue, and its jobs that never start, are those that it
    /// turned away, so a job can count there for several groups.
    Group(GroupId),
    /// Those of a template that can come to run.
    Template(TemplateId),
    /// Those of an organization.
    Organization(OrganizationId),
    /// Those of a type.
    JobType(JobType),
}

impl RowId {
    /// The table that it is in.
    pub fn breakdown(self) -> Option<Breakdown> {
        match self {
            Self::Overall => None,
            Self::Group(_) => Some(Breakdown::Groups),
            Self::Template(_) => Some(Breakdown::Templates),
            Self::Organization(_) => Some(Breakdown::Organizations),
            Self::JobType(_) => Some(Breakdown::JobTypes),
        }
    }

    fn name(self, model: &Model) -> &str {
        match self {
            Self::Overall => "all jobs",
            Self::Group(id) => &model.groups[id].name,
            Self::Template(id) => &model.templates[id].name,
            Self::Organization(id) => &model.organizations[id].name,
            Self::JobType(job_type) => job_type.name(),
        }
    }

    /// Workflows and approvals hold nothing, so their waits count only in rows of their own.
    fn measures(self, model: &Model, job_type: JobType) -> bool {
        job_type.holds_capacity()
            || match self {
                Self::Template(id) => matches!(model.templates[id].kind, TemplateKind::Workflow(_)),
                other => matches!(other, Self::JobType(_)),
            }
    }
}

#[derive(Clone, Debug)]
pub(super) struct RowPlan {
    pub id: RowId,
    pub name: String,
    /// The accounts whose jobs count in every figure.
    pub measured: Vec<usize>,
    /// Those whose jobs count in `jobs.*` alone.
    pub counted: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) struct ShapePlan {
    /// Under [`Detail::Tables`] and above, the account of all jobs with the same rows.
    pub account: usize,
    /// The rows in whose queues its waiting jobs stand.
    pub queues: ArrayVec<u32, 4>,
}

/// The same for every replication of a model.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub detail: Detail,
    /// In the order of their ids.
    pub(super) rows: Vec<RowPlan>,
    pub(super) shapes: IdVec<ShapeId, ShapePlan>,
    pub(super) accounts: usize,
}

impl Layout {
    pub(super) const OVERALL: usize = 0;

    #[inline]
    pub(super) fn row_of(group: GroupId) -> usize {
        1 + group.index()
    }

    pub fn new(model: &Model, catalog: &Catalog, detail: Detail) -> Self {
        let tables_of = |shape: &Shape| -> ArrayVec<RowId, 3> {
            let is_launchable = model.templates[shape.template].is_launchable();
            let template = is_launchable.then_some(RowId::Template(shape.template));
            let organization = shape.organization.map(RowId::Organization);
            let rows = [template, organization, Some(RowId::JobType(shape.job_type))];
            rows.into_iter().flatten().filter(|_| detail > Detail::Brief).collect()
        };
        let mut ids = vec![RowId::Overall];
        ids.extend(model.groups.indices().map(RowId::Group));
        ids.extend(catalog.shapes.iter().flat_map(tables_of));
        ids.sort_unstable();
        ids.dedup();
        let plan = |&id: &RowId| RowPlan {
            id,
            name: id.name(model).into(),
            measured: vec![],
            counted: vec![],
        };
        let mut rows: Vec<_> = ids.iter().map(plan).collect();

        let mut accounts = IndexSet::<_, FxBuildHasher>::default();
        let shapes = catalog.shapes.iter().map(|shape| {
            let (account, is_new) = accounts.insert_full(tables_of(shape));
            let mut queues = ArrayVec::new();
            queues.extend(shape.job_type.holds_capacity().then_some(Self::OVERALL as u32));
            for &id in &accounts[account] {
                let position = ids.partition_point(|&other| other < id);
                let (row, measures) = (&mut rows[position], id.measures(model, shape.job_type));
                let list = if measures { &mut row.measured } else { &mut row.counted };
                list.extend(is_new.then_some(account));
                // A sliced template's backlog is one of launches, which have no slices yet.
                let stands_in_queue = measures || matches!(id, RowId::Template(_));
                queues.extend(stands_in_queue.then_some(position as u32));
            }
            ShapePlan { account, queues }
        });
        let shapes = shapes.collect();
        Self { detail, rows, shapes, accounts: accounts.len() }
    }
}
