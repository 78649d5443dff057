//! The dependency manager: the project and inventory updates that a job needs first.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use slab::Slab;

use super::event_loop::Engine;
use super::job::Fate;
use super::{Halt, Job, JobId, Line, Observer, Status};
use crate::model::{IdVec, Model, ScriptId, ShapeId, TemplateId, Time, Updates};
use crate::workload::Label;

/// What became of a template's most recently created update.
#[derive(Clone, Copy)]
enum Latest {
    Active(JobId),
    FreshUntil(Time),
}

struct History {
    label: Label,
    cache_timeout: Time,
    latest: Latest,
    /// Until then a schedule skips it.
    rests_until: Time,
}

/// A job outside the queues. It is gone if one of its updates has failed.
struct Dependent {
    job: Option<Job>,
    updates_left: u32,
}

pub(super) struct Dependencies {
    unexamined: VecDeque<Job>,
    histories: IdVec<TemplateId, History>,
    dependents: Slab<Dependent>,
    /// The dependents of each unfinished update that has any.
    of_update: FxHashMap<JobId, Vec<usize>>,
}

impl Dependencies {
    pub fn new(model: &Model) -> Self {
        let histories = model.templates.iter().map(|template| History {
            label: template.updates().map_or(Label::nth(0), |_| Label::of(&template.name)),
            cache_timeout: template.updates().map_or(Time::ZERO, |each| each.cache_timeout),
            latest: Latest::FreshUntil(Time::ZERO),
            rests_until: Time::ZERO,
        });
        Self {
            unexamined: VecDeque::new(),
            histories: histories.collect(),
            dependents: Slab::new(),
            of_update: FxHashMap::default(),
        }
    }

    #[inline]
    pub fn is_woken(&self) -> bool {
        !self.unexamined.is_empty()
    }

    #[inline]
    pub fn admit(&mut self, job: Job) {
        self.unexamined.push_back(job);
    }

    pub fn update_created(&mut self, template: TemplateId, id: JobId) {
        self.histories[template].latest = Latest::Active(id);
    }

    pub fn ended_recently(&self, template: TemplateId, now: Time) -> bool {
        now < self.histories[template].rests_until
    }

    pub fn waiting_jobs(&self) -> impl Iterator<Item = &Job> {
        self.dependents.iter().filter_map(|(_, dependent)| dependent.job.as_ref())
    }
}

impl<O: Observer> Engine<'_, O> {
    /// Inventory updates created here join the end of the batch, and get their own updates last.
    #[inline(never)]
    pub fn run_dependency_manager(&mut self) -> Result<(), Halt> {
        while let Some(mut job) = self.dependencies.unexamined.pop_front() {
            let slot = self.dependencies.dependents.vacant_key();
            let mut updates_left = 0;
            for &update in &self.catalog.shapes[job.shape].dependencies {
                if let Some(id) = self.unfinished_update(update, &job)? {
                    self.observer.depends(&job, id);
                    self.dependencies.of_update.entry(id).or_default().push(slot);
                    updates_left += 1;
                }
            }
            if updates_left == 0 {
                self.task_manager.admit(job);
            } else {
                job.move_to(Some(Line::Waiting), self.now, &mut self.observer);
                self.dependencies.dependents.insert(Dependent { job: Some(job), updates_left });
            }
        }
        Ok(())
    }

    /// Reuses the latest update or creates one. A finished one that is still fresh holds up nobody.
    fn unfinished_update(&mut self, update: ShapeId, job: &Job) -> Result<Option<JobId>, Halt> {
        let template = self.catalog.shapes[update].template;
        let history = &self.dependencies.histories[template];
        match history.latest {
            Latest::Active(id) => Ok(Some(id)),
            Latest::FreshUntil(stale) if self.now < stale => Ok(None),
            Latest::FreshUntil(_) => {
                let updates = self.model.templates[template].updates();
                let script = updates.and_then(|updates| nearest_recorded(updates, self.now));
                self.create_child(update, job.key.child(history.label), script, None)?;
                Ok(Some(self.last_id))
            }
        }
    }

    /// Hands on the jobs that this update was holding up, and says whether any depended on it.
    #[inline(never)]
    pub fn update_ended(&mut self, update: JobId, template: TemplateId, status: Status) -> bool {
        let dependencies = &mut self.dependencies;
        let history = &mut dependencies.histories[template];
        let fails = status == Status::Failed;
        history.rests_until = self.now + history.cache_timeout;
        if matches!(history.latest, Latest::Active(id) if id == update) {
            history.latest =
                Latest::FreshUntil(if fails { Time::ZERO } else { history.rests_until });
        }
        let Some(slots) = dependencies.of_update.remove(&update) else { return false };
        for slot in slots {
            let dependent = &mut dependencies.dependents[slot];
            dependent.updates_left -= 1;
            let was_last = dependent.updates_left == 0;
            if let Some(job) = dependent.job.take_if(|_| fails || was_last) {
                self.task_manager
                    .admit(Job { fate: if fails { Fate::Doomed } else { job.fate }, ..job });
            }
            if was_last {
                dependencies.dependents.remove(slot);
            }
        }
        true
    }
}

fn nearest_recorded(updates: &Updates, now: Time) -> Option<ScriptId> {
    let next = updates.recorded.partition_point(|&(at, _)| at < now);
    let neighbours = updates.recorded[next.saturating_sub(1)..].iter().take(2);
    neighbours.min_by_key(|&&(at, _)| at.max(now) - at.min(now)).map(|&(_, script)| script)
}
