//! What is kept of the first replication job by job.

use crate::engine::{Observer, Record, Spot};
use crate::model::{Catalog, TemplateId, Time};
use crate::report::JobLog;
use crate::report::output::OutputFile;
use crate::stats::Detail;
use crate::study::Simulation;

/// More would be too small to see.
const MOST_DRAWN_JOBS: usize = 500;

/// One job that ran.
#[derive(Clone, Copy, Debug)]
pub struct Ran {
    pub template: TemplateId,
    pub spot: Spot,
    /// Created, started and finished.
    pub times: [Time; 3],
}

/// The placed jobs of a small run.
pub type Timeline = Vec<Ran>;

/// Watches the first replication.
pub struct FirstReplication<'s> {
    catalog: &'s Catalog,
    /// If one was asked for.
    pub log: Option<JobLog<'s>>,
    /// None once there are too many jobs to draw.
    pub timeline: Option<Timeline>,
}

impl<'s> FirstReplication<'s> {
    /// For a run at this detail.
    pub fn new(
        simulation: &'s Simulation,
        detail: Detail,
        log_file: Option<&'s OutputFile>,
    ) -> Self {
        let (Simulation { model, catalog, forecast, .. }, is_full) =
            (simulation, detail == Detail::Full);
        let may_be_small = forecast.jobs() <= 4.0 * MOST_DRAWN_JOBS as f64;
        Self {
            catalog,
            log: log_file.map(|file| JobLog::new(file, model, catalog, is_full)),
            timeline: (is_full && may_be_small).then(Vec::new),
        }
    }

    /// Whether it has anything to keep.
    pub fn is_wanted(&self) -> bool {
        self.log.is_some() || self.timeline.is_some()
    }
}

impl Observer for FirstReplication<'_> {
    fn keeps_going(&mut self) -> bool {
        self.log.as_mut().is_none_or(JobLog::keeps_going)
    }

    fn finished(&mut self, record: &Record) {
        if let Some(log) = &mut self.log {
            log.finished(record);
        }
        if let Some(timeline) = &mut self.timeline
            && let Record {
                job,
                spot: Some(&spot),
                started: Some(started),
                finished: Some(finished),
                ..
            } = *record
        {
            let template = self.catalog.shapes[job.shape].template;
            timeline.push(Ran { template, spot, times: [job.created, started, finished] });
            self.timeline.take_if(|timeline| timeline.len() > MOST_DRAWN_JOBS);
        }
    }
}
