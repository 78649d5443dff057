//! From a CSV file of jobs and a scenario to a site and a history.

mod parents;
mod templates;

use std::path::Path;

use super::document::{Keys, entries, entry, push};
use super::history::{Columns, History, PastJob, Sheet};
use super::notes::{Notes, Remark};
use super::{Draft, Error, Since, source};
use crate::model::JobType;
use crate::scenario::Source;
use templates::Matcher;

/// The parts of a scenario that describe its own workload and run.
const REPLACED: [&str; 12] = [
    "launches", "recorded", "arrivals", "changes", "load", "version", "name", "start", "duration",
    "warmup", "expect", "plan",
];

pub(super) fn translate(
    path: &Path,
    scenario: &Source,
    since: Option<Since>,
) -> Result<Draft, Error> {
    // Its faults are shown in its own files, and not in the copy that is made here.
    scenario.resolve()?;
    let mut notes = Notes::default();
    let mut site = entry(scenario.to_json(&REPLACED));
    let mut schedules: Vec<Keys> = entries(&site, "schedules").cloned().collect();
    site.shift_remove("schedules");
    let model = source(&site)?.resolve()?.model;

    let Sheet { mut rows, mut labels, columns } = Sheet::read(path, &model.time_zone)?;
    let newest =
        rows.iter().map(|(job, _)| job.created).max().ok_or_else(|| Error::no_rows(path))?;
    rows.retain(|(job, _)| since.is_none_or(|since| job.created >= since.start(newest)));
    if !rows.is_empty() && rows.iter().all(|(job, _)| job.started.is_none()) {
        let cause = "no job has a start; fill in the column `started`".into();
        return Err(Error::File { path: path.into(), cause });
    }
    if !columns.status.is_present() {
        let unstarted = rows.iter().filter(|(job, _)| job.has_failed() && job.started.is_none());
        notes.count(Remark::Unstarted, unstarted.count());
    }
    note_gaps(&columns, rows.iter().map(|(job, _)| job), &mut notes);
    // Without launch types, the rows of schedules are fitted as arrivals, and would count twice.
    if !columns.launch_type.is_present() && !std::mem::take(&mut schedules).is_empty() {
        notes.add(Remark::SiteSchedules);
    }
    notes.add(Remark::SiteWorkload);

    let mut matcher = Matcher::new(&model, &columns);
    let matched = rows.into_iter().filter_map(|(job, organization)| {
        matcher.rename(job, organization, &mut labels, &mut notes)
    });
    let mut jobs: Vec<PastJob> = matched.collect();
    // The order of the rows must not count.
    jobs.sort_by(|one, other| {
        let key = |job: &PastJob| {
            let is_child = job.job_type != JobType::WorkflowJob;
            (
                job.created,
                job.id,
                is_child,
                &labels[job.template],
                job.started,
                std::cmp::Reverse(job.finished),
            )
        };
        key(one).cmp(&key(other))
    });
    if !columns.id.is_present() {
        jobs.iter_mut().zip(1..).for_each(|(job, id)| job.id = id);
    }
    if !columns.parent.is_present() {
        parents::infer(&model, &columns, &mut jobs, &mut labels);
        if jobs.iter().any(|job| job.parent.is_some()) {
            notes.add(Remark::NoParents);
        }
    }
    matcher.stand_ins.into_iter().for_each(|(list, keys)| push(&mut site, list, keys));
    let history = History::new(jobs, labels).ok_or(Error::NoJobs)?;
    Ok(Draft { site, schedules, changes: vec![], fixed: Default::default(), history, notes })
}

fn note_gaps<'j>(columns: &Columns, jobs: impl Iterator<Item = &'j PastJob>, notes: &mut Notes) {
    for (column, remark) in [
        (columns.group, Remark::NoPlacements),
        (columns.launch_type, Remark::NoLaunchTypes),
        (columns.forks, Remark::NoPrompts),
        (columns.status, Remark::NoStatuses),
    ] {
        if !column.is_present() {
            notes.add(remark);
        }
    }
    let mut times = jobs.flat_map(|job| [Some(job.created), job.started, job.finished]).flatten();
    if times.all(|time| time.as_millisecond() % 60_000 == 0) {
        notes.add(Remark::CoarseTimes);
    }
}
