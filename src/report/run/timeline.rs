//! The jobs of a small run on their nodes.

use std::cmp::Reverse;
use std::ops::Range;

use indexmap::IndexSet;

use super::RunReport;
use super::first::Ran;
use crate::model::Time;
use crate::report::chart::{self, Axis, COLOURS, Chart, Span};

/// A taller chart would not fit a page.
const MOST_ROWS: usize = 80;

impl RunReport<'_> {
    pub(super) fn timeline_chart(&self) -> Option<Chart> {
        let (model, all) = (self.model, self.timeline.as_ref()?);
        let mut jobs = worth_drawing(all.clone());
        // A job with no node is shown in its group.
        let place = |job: &Ran| job.spot.execution_node.ok_or(job.spot.group);
        jobs.sort_by_key(|job| (place(job), job.times[1]));
        let period = period(&jobs)?;
        let title = format!(
            "Jobs on nodes{}{}",
            if jobs.len() < all.len() { " in the busy period with the most waiting" } else { "" },
            if self.sample.is_random() { ", first replication" } else { "" },
        );

        let templates: IndexSet<_> = jobs.iter().map(|job| job.template).collect();
        let mut kinds: Vec<_> =
            templates.iter().map(|&id| model.templates[id].name.as_str()).collect();
        if kinds.len() > COLOURS {
            kinds.splice(COLOURS - 1.., ["others"]);
        }
        // A long queue needs a row for each job in it, so then the waits are left out.
        [true, false].into_iter().find_map(|shows_waits| {
            let (mut rows, mut spans) = (vec![], vec![]);
            for here in jobs.chunk_by(|one, other| place(one) == place(other)) {
                let mut lanes = Lanes::default();
                for job in here {
                    let [created, started, finished] = job.times;
                    let from = if shows_waits { created } else { started };
                    let kind = templates.get_index_of(&job.template)?.min(COLOURS - 1);
                    let row = rows.len() + lanes.take(from, finished);
                    spans.push(Span {
                        row,
                        kind,
                        times: [from, started, finished].map(Time::secs),
                    });
                }
                rows.push(match place(&here[0]) {
                    Ok(node) => model.nodes[node].hostname.as_str(),
                    Err(group) => model.groups[group].name.as_str(),
                });
                rows.extend(std::iter::repeat_n("", lanes.0.len() - 1));
            }
            let title =
                format!("{title}{}", if shows_waits { " (a thin line is a wait)" } else { "" });
            (rows.len() <= MOST_ROWS).then(|| {
                chart::timeline(&title, Axis::dates(model, period.clone()), &rows, &kinds, &spans)
            })
        })
    }
}

/// From the first creation to the last end.
fn period(jobs: &[Ran]) -> Option<Range<Time>> {
    Some(jobs.iter().map(|job| job.times[0]).min()?..jobs.iter().map(|job| job.times[2]).max()?)
}

/// All jobs, or one busy period where the site is idle for so long that they would be slivers.
fn worth_drawing(mut jobs: Vec<Ran>) -> Vec<Ran> {
    let length = |jobs: &[Ran]| period(jobs).map_or(0, |it| (it.end - it.start).micros());
    jobs.sort_by_key(|job| job.times[0]);
    let (whole, mut busy_until) = (length(&jobs), Time::ZERO);
    let goes_on = |job: &Ran, next: &Ran| {
        busy_until = busy_until.max(job.times[2]);
        (next.times[0] - busy_until).micros() <= whole / 100
    };
    let periods: Vec<_> = jobs.chunk_by(goes_on).collect();
    let is_sparse = periods.iter().map(|jobs| length(jobs)).sum::<u64>() < whole / 10;
    let waiting =
        |jobs: &[Ran]| jobs.iter().fold(Time::ZERO, |sum, job| sum + (job.times[1] - job.times[0]));
    let worst = periods.into_iter().min_by_key(|jobs| Reverse((waiting(jobs), jobs.len())));
    worst.filter(|_| is_sparse).unwrap_or(&jobs).to_vec()
}

/// When each of a node's rows is free again.
#[derive(Default)]
struct Lanes(Vec<Time>);

impl Lanes {
    fn take(&mut self, from: Time, until: Time) -> usize {
        let lane = self.0.iter().position(|&free| free <= from).unwrap_or(self.0.len());
        self.0.resize(self.0.len().max(lane + 1), until);
        self.0[lane] = until;
        lane
    }
}
