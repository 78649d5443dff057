//! The jobs of a small run on their nodes.

use indexmap::IndexSet;

use super::RunReport;
use super::first::Ran;
use crate::model::Time;
use crate::report::chart::{self, Axis, COLOURS, Chart, Span};

/// A taller chart would not fit a page.
const MOST_ROWS: usize = 80;

impl RunReport<'_> {
    pub(super) fn timeline_chart(&self) -> Option<Chart> {
        let (model, mut jobs) = (self.model, self.timeline.clone()?);
        // A job with no node is shown in its group.
        let place = |job: &Ran| job.spot.execution_node.ok_or(job.spot.group);
        jobs.sort_by_key(|job| (place(job), job.times[1]));
        let until = jobs.iter().map(|job| job.times[2]).max()?;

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
            let which = if self.sample.is_random() { " in the first replication" } else { "" };
            let key = if shows_waits { "; a thin line is a wait" } else { "" };
            let title = format!("Jobs on nodes{which}{key}");
            (rows.len() <= MOST_ROWS)
                .then(|| chart::timeline(&title, Axis::dates(model, until), &rows, &kinds, &spans))
        })
    }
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
