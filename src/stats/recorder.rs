//! The observer that measures one replication.

use super::layout::{Detail, Layout};
use super::meters::{Meters, Usage};
use super::picture::{Painter, Picture};
use super::queues::Queue;
use super::tally::{Account, Closed, Tally};
use super::waits::Grain;
use super::window::{Mark, Window};
use crate::engine::{Job, Line, Load, Observer, Record, Status};
use crate::model::{Catalog, GroupId, IdVec, Model, NodeId, ShapeId, Time};

/// What one replication found.
pub(crate) struct Replication {
    pub(super) rows: Vec<Tally>,
    pub(super) machines: Vec<Usage>,
}

/// `FULL` says whether the layout's detail is [`Detail::Full`], which the engine has to know when
/// it is compiled.
pub(crate) struct Recorder<'m, const FULL: bool> {
    catalog: &'m Catalog,
    layout: &'m Layout,
    window: Window,
    marks: Vec<Mark>,
    next_reading: Time,
    by_group: IdVec<GroupId, Account>,
    /// The jobs that no group took, and the firings that made no job.
    unplaced: Account,
    by_tables: Vec<Account>,
    stranded: IdVec<GroupId, u32>,
    control_plane_executes: bool,
    queues: Vec<Queue>,
    meters: Meters,
    painter: Painter<'m>,
}

impl<'m, const FULL: bool> Recorder<'m, FULL> {
    /// The window of this replication ends at `end`, and the series of all at `series_end`.
    pub fn new(
        model: &'m Model,
        catalog: &'m Catalog,
        layout: &'m Layout,
        end: Time,
        series_end: Time,
    ) -> Self {
        let window = Window::new(model, end);
        let tables = if layout.detail > Detail::Brief { layout.accounts } else { 0 };
        Self {
            catalog,
            layout,
            window,
            marks: window.marks(),
            next_reading: Time::ZERO,
            by_group: model.groups.iter().map(|_| Account::new(Grain::Fine)).collect(),
            unplaced: Account::new(Grain::Coarse),
            by_tables: vec![Account::new(Grain::Coarse); tables],
            stranded: model.groups.iter().map(|_| 0).collect(),
            control_plane_executes: (model.groups[GroupId::CONTROL_PLANE].nodes.iter())
                .any(|&node| model.nodes[node].node_type.executes()),
            queues: vec![Queue::new(); layout.rows.len()],
            meters: Meters::new(model, FULL),
            painter: Painter::new(model, if FULL { series_end } else { Time::ZERO }),
        }
    }

    /// Reads the gauges at every mark and step up to `now`.
    #[cold]
    fn read_gauges(&mut self, now: Time) {
        loop {
            let next_mark = self.marks.last().map_or(Time::NEVER, |mark| mark.at);
            self.next_reading = next_mark.min(self.painter.next_step);
            if self.next_reading > now || self.next_reading == Time::NEVER {
                return;
            }
            match self.marks.pop_if(|mark| mark.at == self.next_reading) {
                Some(mark) => {
                    self.queues.iter_mut().for_each(|queue| queue.cut(mark));
                    self.meters.cut(mark);
                }
                None => self.painter.end_step(&self.queues, &self.meters),
            }
        }
    }

    /// AWX tries `controlplane` after `default`. Where it executes nothing, no job queues for it,
    /// or a full `default` would read as a full control plane.
    #[inline]
    fn groups_queued_for(&self, shape: ShapeId) -> impl Iterator<Item = GroupId> + use<'m, FULL> {
        let choices = &self.catalog.route(shape).choices;
        let takes_all = self.control_plane_executes || choices.len() == 1;
        let groups = choices.iter().map(|choice| choice.group);
        groups.filter(move |&group| takes_all || group != GroupId::CONTROL_PLANE)
    }

    #[inline(always)]
    fn shift_queues(&mut self, now: Time, job: &Job, line: Line, by: i64) {
        if line == Line::TurnedAway {
            for group in self.groups_queued_for(job.shape) {
                self.queues[Layout::row_of(group)].shift(now, by);
            }
            return;
        }
        let rows = &self.layout.shapes[job.shape].queues;
        rows.iter().for_each(|&row| self.queues[row as usize].shift(now, by));
        if FULL && rows.first() == Some(&(Layout::OVERALL as u32)) {
            self.painter.queue.shift(now, by);
        }
    }

    #[inline(never)]
    fn add_unplaced(&mut self, record: Record) {
        self.unplaced.add(&record, &self.window);
        if record.status == Status::Pending && record.job.is_turned_away() {
            self.groups_queued_for(record.job.shape).for_each(|group| self.stranded[group] += 1);
        }
    }

    pub fn finish(mut self) -> (Replication, Picture) {
        self.read_gauges(Time::NEVER);
        let by_group: Vec<_> = self.by_group.into_iter().map(Account::close).collect();
        let by_tables: Vec<_> = self.by_tables.into_iter().map(Account::close).collect();
        let listed = |accounts: &[usize]| -> Vec<&Closed> {
            accounts.iter().map(|&account| &by_tables[account]).collect()
        };
        let mut rows = vec![Tally::of(&Vec::from_iter(&by_group), &[&self.unplaced.close()])];
        for (account, stranded) in by_group.iter().zip(self.stranded) {
            rows.push_mut(Tally::of(&[account], &[])).counts.never_started = stranded;
        }
        for row in &self.layout.rows[rows.len()..] {
            rows.push(Tally::of(&listed(&row.measured), &listed(&row.counted)));
        }
        for (row, queue) in rows.iter_mut().zip(self.queues) {
            (row.queue, row.window) = (queue.tally, self.window.length());
        }
        rows.iter_mut().zip(self.meters.of_rows()).for_each(|(row, meter)| row.usage = meter.usage);
        let machines = self.meters.of_machines().map(|meter| meter.usage).collect();
        (Replication { rows, machines }, self.painter.picture)
    }
}

impl<const FULL: bool> Observer for Recorder<'_, FULL> {
    const WANTS_CAUSES: bool = FULL;

    #[inline]
    fn advanced(&mut self, now: Time) {
        if now >= self.next_reading {
            self.read_gauges(now);
        }
    }

    fn fired(&mut self, _: Time, schedule: usize, shape: ShapeId, is_skipped: bool) {
        let firings = &mut self.painter.picture.schedules[schedule];
        *(if is_skipped { &mut firings.skipped } else { &mut firings.launched }) += 1;
        let by_tables = self.by_tables.get_mut(self.layout.shapes[shape].account);
        for Account { counts, .. } in by_tables.into_iter().chain([&mut self.unplaced]) {
            counts.skipped = counts.skipped.saturating_add(is_skipped.into());
        }
    }

    #[inline(always)]
    fn joined(&mut self, now: Time, job: &Job, line: Line) {
        self.shift_queues(now, job, line, 1);
    }

    #[inline(always)]
    fn left(&mut self, now: Time, job: &Job, line: Line) {
        self.shift_queues(now, job, line, -1);
    }

    #[inline(always)]
    fn finished(&mut self, record: &Record) {
        let (job, window) = (record.job, &self.window);
        if !self.by_tables.is_empty() {
            self.by_tables[self.layout.shapes[job.shape].account].add(record, window);
        }
        let Some(spot) = record.spot else { return self.add_unplaced(*record) };
        self.by_group[spot.group].add(record, window);
        if FULL {
            self.painter.land(self.catalog.shapes[job.shape].template, spot);
            if let Some(wait) = record.wait() {
                self.painter.add_wait(job.created, wait, window.covers_creation(job.created));
            }
        }
    }

    fn node_resized(&mut self, now: Time, node: NodeId, by: i64) {
        self.meters.resize_node(now, node, by);
    }

    #[inline(always)]
    fn node_used(&mut self, now: Time, node: NodeId, by: i64) {
        self.meters.use_node(now, node, by);
    }

    #[inline]
    fn pods_loaded(&mut self, now: Time, group: GroupId, load: Load, pods: u64) {
        self.meters.load_pods(now, group, load, pods);
    }
}
