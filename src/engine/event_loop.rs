//! The order of things: instants, and within each, events and then managers.

use prefetch_index::prefetch_index;

use super::causes::Ledger;
use super::classes::Classes;
use super::dependencies::Dependencies;
use super::pass::TaskManager;
use super::queue::{Opening, Queue};
use super::running::Running;
use super::workflows::Workflows;
use super::{Halt, JobId, Load, Observer, Record, Site, Status};
use crate::model::{
    Catalog, Change, Effect, GroupId, IdVec, Model, NodeId, TemplateId, Time, Wake, limits,
};
use crate::workload::Workload;

pub(super) struct Engine<'m, O> {
    pub model: &'m Model,
    pub catalog: &'m Catalog,
    pub observer: O,
    pub now: Time,
    pub last_id: JobId,
    pub live_jobs: usize,
    /// Each template's pending and running jobs, as `schedule_max_jobs` counts them.
    pub active: IdVec<TemplateId, u32>,
    pub startups: IdVec<GroupId, Time>,
    pub site: Site<'m>,
    pub classes: Classes,
    pub queue: Queue,
    pub running: Running,
    pub dependencies: Dependencies,
    pub workflows: Workflows,
    pub task_manager: TaskManager,
    /// Empty unless the observer wants causes.
    pub ledger: Ledger,
    pub workload: Workload<'m>,
    changes: &'m [Change],
    next_change: Time,
    /// The first periodic pass that has not been made or left out.
    next_periodic: Time,
}

impl<'m, O: Observer> Engine<'m, O> {
    pub fn new(model: &'m Model, catalog: &'m Catalog, replication: u64, observer: O) -> Self {
        let classes = Classes::new(model, catalog);
        Self {
            model,
            catalog,
            observer,
            now: Time::ZERO,
            last_id: JobId(0),
            live_jobs: 0,
            active: model.templates.iter().map(|_| 0).collect(),
            startups: model.groups.indices().map(|group| model.startup(group)).collect(),
            site: Site::new(model, catalog),
            queue: Queue::new(catalog, &classes),
            running: Running::new(),
            dependencies: Dependencies::new(model),
            workflows: Workflows::new(model, catalog),
            task_manager: TaskManager::new(model),
            ledger: if O::WANTS_CAUSES {
                Ledger::new(catalog, &classes)
            } else {
                Ledger::default()
            },
            classes,
            workload: Workload::new(model, catalog, replication),
            changes: &model.changes,
            next_change: first_of(&model.changes),
            next_periodic: match model.policy.wake {
                Wake::Periodic => Time::ZERO,
                Wake::Immediate => Time::NEVER,
            },
        }
    }

    /// Inlined into the frame that holds the engine, this is a fifth slower in some builds.
    #[inline(never)]
    pub fn run(&mut self) -> Result<(), Halt> {
        self.model.nodes.indices().for_each(|node| self.tell_node_load(node, Load::default()));
        self.model.groups.indices().for_each(|group| self.tell_pod_load(group));
        loop {
            let mut now =
                self.running.timers.next_at().min(self.workload.next_at()).min(self.next_change);
            // A periodic pass that could do nothing is left out.
            if self.next_periodic < now && self.pass_has_work() {
                now = self.next_periodic;
            }
            if now > limits::CLOCK {
                return if now == Time::NEVER {
                    self.report_leftovers()
                } else {
                    Err(Halt::TooLong)
                };
            }
            self.now = now;
            self.observer.advanced(now);
            while self.running.timers.next_at() == now {
                let slot = self.running.timers.due();
                self.attend(slot);
            }
            if self.next_change == now {
                self.apply_changes();
            }
            while let Some(firing) = self.workload.take(now) {
                // Thousands of shapes do not stay in the cache.
                prefetch_index(&self.catalog.shapes, self.workload.upcoming().index());
                self.launch(firing)?;
            }
            if self.next_periodic <= now {
                self.tick();
            }
            self.run_managers()?;
            self.update_ledger();
            self.observer.settled(now, &self.site);
        }
    }

    #[inline(always)]
    fn run_managers(&mut self) -> Result<(), Halt> {
        loop {
            if self.dependencies.is_woken() {
                self.run_dependency_manager()?;
            } else if self.workflows.is_woken() {
                self.run_workflow_manager()?;
            } else if std::mem::take(&mut self.task_manager.is_woken) && self.pass_has_work() {
                self.run_task_manager()?;
            } else {
                return Ok(());
            }
        }
    }

    #[inline(never)]
    fn tick(&mut self) {
        let settings = &self.model.settings;
        let (period, phase) = (settings.task_manager_period, settings.task_manager_phase);
        self.next_periodic = self.now.next_tick(period, phase);
        if self.next_periodic == self.now {
            self.next_periodic += period;
            self.task_manager.is_woken = true;
        }
    }

    #[cold]
    fn apply_changes(&mut self) {
        let (due, later) =
            self.changes.split_at(self.changes.partition_point(|change| change.at <= self.now));
        (self.changes, self.next_change) = (later, first_of(later));
        for change in due {
            match change.effect {
                Effect::Enabled(node, _) | Effect::Capacity(node, _) | Effect::Lost(node) => {
                    let before = self.site.node_load(node);
                    self.site.apply(change.effect);
                    self.tell_node_load(node, before);
                }
                Effect::MaxConcurrentJobs(group, _) | Effect::MaxForks(group, _) => {
                    self.site.apply(change.effect);
                    self.tell_pod_load(group);
                }
            }
            if let Effect::Lost(node) = change.effect {
                self.running.on_node(node).into_iter().for_each(|slot| self.lose(slot));
            }
        }
        self.queue.wake(Opening::Control);
        self.queue.wake_gates();
        if O::WANTS_CAUSES {
            self.ledger.touch_gates();
        }
        self.task_manager.is_woken |= self.task_manager.wakes_at_once;
    }

    fn tell_node_load(&mut self, node: NodeId, before: Load) {
        let Load { used, available } = self.site.node_load(node);
        self.observer.node_resized(self.now, node, available as i64 - before.available as i64);
        self.observer.node_used(self.now, node, used as i64 - before.used as i64);
    }

    fn tell_pod_load(&mut self, group: GroupId) {
        self.site.tell_pod_load(group, &mut self.observer, self.now);
    }

    #[cold]
    fn report_leftovers(&mut self) -> Result<(), Halt> {
        for job in self.queue.all_jobs().chain(self.dependencies.waiting_jobs()) {
            self.observer.finished(&Record::unstarted(job, Status::Pending, None));
        }
        for workflow in self.workflows.running() {
            self.observer.finished(&workflow.record(Status::Running, None));
        }
        Ok(())
    }
}

fn first_of(changes: &[Change]) -> Time {
    changes.first().map_or(Time::NEVER, |change| change.at)
}
