//! The streamed statistics against the same figures counted from the job log.

use forkcast::engine::{self, Status};
use forkcast::model::{Breakdown, Effect, Figure, Model, NodeId, Time};
use forkcast::stats::{self, Detail};
use forkcast::study::Simulation;

use crate::job_log::{Cause, Log, Row, Verdict};

fn agree(row: &stats::Row, what: &str, shown: Option<f64>, counted: Option<f64>) -> Verdict {
    let is_close =
        shown.zip(counted).is_some_and(|(shown, counted)| (shown - counted).abs() < 1e-6);
    if is_close || shown == counted {
        return Ok(());
    }
    Err(format!("{what} of {} is {shown:?}, and the log gives {counted:?}", row.name))
}

pub fn match_the_log(model: &Model, log: &Log) -> Verdict {
    let simulation = Simulation::new(model.clone()).unwrap();
    for detail in [Detail::Brief, Detail::Full] {
        let sample = simulation.run(detail).unwrap();
        let all = sample.overall();
        let count = |status| log.rows.iter().filter(|job| job.status == status).count();
        for (figure, counted) in [
            (Figure::Created, log.rows.len()),
            (Figure::Failed, count(Status::Failed)),
            (Figure::NeverStarted, count(Status::Pending)),
            (Figure::Skipped, log.skipped_firings),
        ] {
            agree(&all, figure.name(), all.value(figure), Some(counted as f64))?;
        }
        let window = Window::of(model, log);
        let jobs = || log.rows.iter().filter(|job| job.job_type.holds_capacity());
        agree(&all, "the queue", all.value(Figure::QueueMean), window.queue(jobs()))?;
        window.check_waits(&all, detail, jobs())?;
        for (group, row) in model.groups.iter().zip(sample.table(Breakdown::Groups)) {
            let own = jobs().filter(|job| job.instance_group.as_ref() == Some(&group.name));
            window.check_waits(&row, detail, own)?;
            if !group.is_container_group {
                let counted = window.utilization(model, log, &group.nodes);
                agree(&row, "utilization", row.value(Figure::Utilization), counted)?;
            }
        }
        for row in sample.table(Breakdown::JobTypes) {
            let own = log.rows.iter().filter(|job| job.job_type.name() == row.name);
            window.check_waits(&row, detail, own)?;
        }
    }
    Ok(())
}

struct Window {
    from: Time,
    until: Time,
    created_before: Time,
}

impl Window {
    fn of(model: &Model, log: &Log) -> Self {
        let last_end = log.rows.iter().filter_map(|job| job.finished).max();
        let until = model.duration.or(last_end).unwrap_or_default().max(model.warmup);
        Self { from: model.warmup, until, created_before: model.duration.unwrap_or(Time::NEVER) }
    }

    fn check_waits<'a>(
        &self,
        row: &stats::Row,
        detail: Detail,
        jobs: impl Iterator<Item = &'a Row>,
    ) -> Verdict {
        let is_measured = |job: &&Row| {
            job.started.is_some() && (self.from..self.created_before).contains(&job.created)
        };
        let jobs: Vec<_> = jobs.filter(is_measured).collect();
        let mut waits: Vec<_> = jobs.iter().map(|job| job.queued.unwrap().secs()).collect();
        waits.sort_by(f64::total_cmp);
        let mean = |total: f64| (!jobs.is_empty()).then(|| total / jobs.len() as f64);
        let percentile =
            |percent| waits.get((waits.len() * percent as usize).div_ceil(100).max(1) - 1).copied();
        for (figure, counted) in [
            (Figure::WaitMean, mean(waits.iter().sum())),
            (Figure::WaitShare, mean(waits.iter().filter(|&&wait| wait > 0.0).count() as f64)),
            (Figure::WaitP50, percentile(50_u8)),
            (Figure::WaitP95, percentile(95)),
            (Figure::WaitMax, percentile(100)),
        ] {
            // Waits by type are kept exactly only while they are few.
            if jobs.len() < 100 || !matches!(figure, Figure::WaitP50 | Figure::WaitP95) {
                agree(row, figure.name(), row.value(figure), counted)?;
            }
        }
        let columns = Cause::ALL.into_iter().zip(engine::Cause::COLUMNS);
        columns.filter(|_| detail == Detail::Full).try_for_each(|(cause, (name, parts))| {
            let counted = mean(jobs.iter().map(|job| job.wait(cause).secs()).sum());
            agree(row, name, Some(row.causes().secs(parts)), counted.or(Some(0.0)))
        })
    }

    fn queue<'a>(&self, jobs: impl Iterator<Item = &'a Row>) -> Option<f64> {
        let stay = |job: &Row| {
            let left = job.queued.map_or(Time::NEVER, |queued| job.created + queued);
            (left.min(self.until) - job.created.max(self.from)).secs()
        };
        (self.from < self.until)
            .then(|| jobs.map(stay).sum::<f64>() / (self.until - self.from).secs())
    }

    fn utilization(&self, model: &Model, log: &Log, nodes: &[NodeId]) -> Option<f64> {
        let mut instants = vec![self.from, self.until];
        instants.extend(log.rows.iter().flat_map(|job| [job.placed, job.finished]).flatten());
        instants.extend(model.changes.iter().map(|change| change.at));
        instants.retain(|at| (self.from..=self.until).contains(at));
        instants.sort();
        instants.dedup();
        let (mut used, mut available) = (0.0, 0.0);
        for pair in instants.windows(2) {
            let (at, secs) = (pair[0], (pair[1] - pair[0]).secs());
            let running: Vec<_> = log.rows.iter().filter(|job| job.holds_its_place(at)).collect();
            for &node in nodes {
                let capacity = capacity_at(model, node, at);
                used += secs * f64::from(held(model, node, &running).min(capacity));
                available += secs * f64::from(capacity);
            }
        }
        (available > 0.0).then(|| used / available)
    }
}

fn capacity_at(model: &Model, id: NodeId, at: Time) -> u32 {
    let mut node = model.nodes[id].clone();
    for change in model.changes.iter().filter(|change| change.at <= at) {
        match change.effect {
            Effect::Enabled(changed, enabled) if changed == id => node.enabled = enabled,
            Effect::Lost(changed) if changed == id => node.enabled = false,
            Effect::Capacity(changed, capacity) if changed == id => node.capacity = capacity,
            _ => {}
        }
    }
    let works = node.enabled && (node.node_type.executes() || node.node_type.controls());
    if works { node.capacity } else { 0 }
}

fn held(model: &Model, id: NodeId, running: &[&Row]) -> u32 {
    let node = &model.nodes[id];
    let is_it = |named: &Option<String>| named.as_ref() == Some(&node.hostname);
    let share = |job: &&Row| {
        u32::from(is_it(&job.execution_node) && node.node_type.executes()) * job.task_impact
            + u32::from(is_it(&job.controller_node)) * model.settings.control_task_impact
    };
    running.iter().map(share).sum()
}
