//! The poll that launches schedules.

use std::cmp::Reverse;

use forkcast::model::{JobType, Model, Request, TemplateKind, Time};
use jiff::SignedDuration;

use super::Controller;

const POLL_MICROS: u64 = 30_000_000;

/// Every launch that a poll attempts, with the poll's time, in order.
pub fn firings(model: &Model) -> Vec<(Time, Request)> {
    let span = model.duration.unwrap_or_default();
    let end = model.start + SignedDuration::from_micros(span.micros() as i64);
    let mut firings = Vec::new();
    for schedule in &model.schedules {
        let mut last_poll = None;
        for date in schedule.rule.between(model.start, end) {
            let due = date.duration_since(model.start).as_micros() as u64;
            let poll = Time::from_micros(due.next_multiple_of(POLL_MICROS));
            if last_poll.replace(poll) != Some(poll) {
                firings.push((poll, due, schedule.request.clone()));
            }
        }
    }
    firings.sort_by_key(|&(poll, due, _)| (poll, Reverse(due)));
    firings.into_iter().map(|(poll, _, request)| (poll, request)).collect()
}

impl Controller {
    pub(super) fn fire(&mut self, request: Request) {
        let template = &self.model.templates[request.template];
        let jobs = || self.jobs_of(request.template);
        let too_many = |job_type| {
            let live = jobs().filter(|job| job.job_type == job_type && job.finished.is_none());
            live.count() >= self.model.settings.schedule_max_jobs as usize
        };
        let skips = match (&template.kind, template.updates()) {
            (TemplateKind::Job(_), _) => too_many(JobType::Job),
            (TemplateKind::Workflow(_), _) => too_many(JobType::WorkflowJob),
            (_, Some(updates)) => (jobs().filter_map(|job| job.finished))
                .any(|finished| finished + updates.cache_timeout > self.now),
            _ => false,
        };
        if skips {
            self.skipped_firings += 1;
        } else {
            self.create(request.into());
        }
    }
}
