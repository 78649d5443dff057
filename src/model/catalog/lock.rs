//! Which running jobs a job waits for, as counted locks.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{JobType, Shape};
use crate::model::{
    IdVec, InventoryId, LockId, Model, OrganizationId, ShapeId, TemplateId, TemplateKind,
};

/// A kind of running job that keeps others waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lock {
    /// An update of this project, for the jobs that use it.
    Project(TemplateId),
    /// An inventory update or an ad hoc command on this inventory.
    Inventory(InventoryId),
    /// A job or an update of this template.
    Template(TemplateId),
    /// A workflow job of this template.
    Workflow(TemplateId),
    /// Any system job.
    SystemJob,
    /// This template's `max_concurrent_jobs`, and its value.
    TemplateLimit(TemplateId, u32),
    /// This organization's `max_concurrent_jobs`, and its value.
    OrganizationLimit(OrganizationId, u32),
}

impl Lock {
    /// How many holders make it full.
    pub fn places(self) -> u32 {
        match self {
            Self::TemplateLimit(_, places) | Self::OrganizationLimit(_, places) => places,
            _ => 1,
        }
    }
}

#[derive(Default)]
struct Needs {
    waits_for: Vec<Lock>,
    holds: Vec<Lock>,
}

impl Needs {
    fn take(&mut self, lock: Lock, waits: bool) {
        self.waits_for.extend(waits.then_some(lock));
        self.holds.push(lock);
    }
}

fn needs_of(model: &Model, shape: &Shape) -> Needs {
    let template = &model.templates[shape.template];
    let (own, serial) = (Lock::Template(shape.template), !shape.allow_simultaneous);
    let inventory = shape.inventory.map(Lock::Inventory);
    let mut needs = Needs::default();
    match shape.job_type {
        JobType::Job => {
            if let TemplateKind::Job(job) = &template.kind {
                needs.waits_for.extend(job.project.map(Lock::Project));
            }
            needs.waits_for.extend(inventory);
            needs.take(own, serial);
        }
        JobType::AdHocCommand => inventory.into_iter().for_each(|lock| needs.take(lock, true)),
        JobType::InventoryUpdate => {
            needs.take(own, true);
            needs.holds.extend(inventory);
        }
        JobType::ProjectUpdate => {
            needs.take(own, true);
            needs.holds.push(Lock::Project(shape.template));
        }
        JobType::SystemJob => needs.take(Lock::SystemJob, true),
        JobType::WorkflowJob => {
            needs.take(Lock::Workflow(shape.template), serial);
            needs.waits_for.extend((serial && shape.is_sliced).then_some(own));
        }
        JobType::WorkflowApproval => {}
    }
    // A limit counts slices and a workflow's children, never their parent, which would starve them.
    if template.max_concurrent_jobs > 0 && !shape.is_sliced {
        needs.take(Lock::TemplateLimit(shape.template, template.max_concurrent_jobs), true);
    }
    if let Some(id) = shape.organization.filter(|_| shape.job_type.holds_capacity()) {
        let places = model.organizations[id].max_concurrent_jobs;
        if places > 0 {
            needs.take(Lock::OrganizationLimit(id, places), true);
        }
    }
    needs
}

/// Gives each shape its locks. One that nothing holds, or nothing waits for, is left out, so that
/// more jobs look alike to the scheduler.
pub(super) fn assign(model: &Model, shapes: &mut IdVec<ShapeId, Shape>) -> IdVec<LockId, Lock> {
    let needs: Vec<Needs> = shapes.iter().map(|shape| needs_of(model, shape)).collect();
    let held: FxHashSet<Lock> = needs.iter().flat_map(|each| &each.holds).copied().collect();
    let awaited = needs.iter().flat_map(|each| &each.waits_for).copied();
    let locks: IndexSet<Lock, FxBuildHasher> = awaited.filter(|lock| held.contains(lock)).collect();
    let id = |lock: &Lock| locks.get_index_of(lock).map(LockId::new);
    for (shape, needs) in shapes.iter_mut().zip(&needs) {
        shape.waits_for = needs.waits_for.iter().filter_map(id).collect();
        shape.holds = needs.holds.iter().filter_map(id).collect();
    }
    locks.into_iter().collect()
}
