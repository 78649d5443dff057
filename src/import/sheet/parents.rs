//! The workflow or sliced job that each job belongs to, where a file does not say.
//!
//! Each running workflow offers the steps that it is ready for, and a job takes the offer that
//! was made last before it was created.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::import::history::{Columns, Label, Labels, LaunchType, PastJob, Status};

use crate::model::{JobType, Model, TemplateKind, WorkflowNode};

/// Without launch types, a job is taken for a step only this soon after the offer. The workflow
/// manager runs at least every 20 s.
const PROMPTLY: SignedDuration = SignedDuration::from_secs(25);

/// A step that a workflow job is ready for. Jobs are given by position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    /// `None` for an approval, whose name the site does not have.
    template: Option<Label>,
    at: Timestamp,
    /// The workflow job and its step. The first of equal offers goes first.
    place: Reverse<(usize, u32)>,
    /// The job that must have failed if this offer is taken.
    after_failure: Option<usize>,
}

#[derive(Clone, Copy)]
enum Steps<'m> {
    Slices(u32),
    Nodes(&'m [WorkflowNode]),
}

struct Market<'a> {
    model: &'a Model,
    columns: &'a Columns,
    jobs: &'a mut [PastJob],
    labels: &'a mut Labels,
    steps: FxHashMap<Label, Steps<'a>>,
    offers: BTreeSet<Offer>,
    taken: FxHashSet<(usize, u32)>,
}

/// `jobs` are in order of creation.
pub(super) fn infer(model: &Model, columns: &Columns, jobs: &mut [PastJob], labels: &mut Labels) {
    let steps = steps(model, labels);
    if !columns.job_type.is_present() {
        find_sliced_jobs(&steps, jobs);
    }
    let (offers, taken) = Default::default();
    let mut market = Market { model, columns, jobs, labels, steps, offers, taken };
    for position in 0..market.jobs.len() {
        if let Some(offer) = market.take_offer(market.jobs[position]) {
            market.adopt(position, offer);
        }
        market.offer_first_steps(position);
    }
}

impl Market<'_> {
    fn take_offer(&mut self, job: PastJob) -> Option<Offer> {
        let since = match job.launch_type {
            _ if !self.columns.launch_type.is_present() => {
                job.created.checked_sub(PROMPTLY).ok()?
            }
            LaunchType::Workflow => Timestamp::MIN,
            _ => return None,
        };
        let template = (job.job_type != JobType::WorkflowApproval).then_some(job.template);
        let bound = |at, parent| Offer {
            template,
            at,
            place: Reverse((parent, 0)),
            after_failure: Some(usize::MAX),
        };
        loop {
            let offer =
                *self.offers.range(bound(since, usize::MAX)..=bound(job.created, 0)).next_back()?;
            let parent = &self.jobs[offer.place.0.0];
            // The next sliced job is no slice of this one.
            if (parent.template, parent.job_type) == (job.template, job.job_type) {
                return None;
            }
            self.offers.remove(&offer);
            if parent.finished.is_none_or(|end| end >= job.created)
                && self.taken.insert(offer.place.0)
            {
                return Some(offer);
            }
        }
    }

    fn adopt(&mut self, position: usize, offer: Offer) {
        let (job, Reverse((parent, step))) = (self.jobs[position], offer.place);
        let name = match self.steps[&self.jobs[parent].template] {
            Steps::Slices(_) => self.labels.of(&step.to_string()),
            Steps::Nodes(nodes) => {
                let node = &nodes[step as usize];
                // Where results are not given, what follows a job is the only sign of a failure.
                let may_have_failed = job.has_failed() || !self.columns.status.is_present();
                for (next, is_open, after_failure) in [
                    (&node.always_nodes, true, None),
                    (&node.success_nodes, !job.has_failed(), None),
                    (
                        &node.failure_nodes,
                        may_have_failed,
                        Some(position).filter(|_| !job.has_failed()),
                    ),
                ] {
                    if let Some(at) = job.finished.filter(|_| is_open) {
                        next.iter()
                            .for_each(|&next| self.offer(nodes, (parent, next), at, after_failure));
                    }
                }
                self.labels.of(&node.identifier)
            }
        };
        self.jobs[position].parent = Some((self.jobs[parent].id, name));
        self.jobs[position].launch_type = LaunchType::Workflow;
        offer.after_failure.inspect(|&failed| self.jobs[failed].status = Status::Failed);
    }

    fn offer_first_steps(&mut self, position: usize) {
        let job = self.jobs[position];
        let started = job.started.filter(|_| job.job_type == JobType::WorkflowJob);
        match started.zip(self.steps.get(&job.template).copied()) {
            Some((at, Steps::Slices(count))) => self.offers.extend((1..=count).map(|nth| {
                let place = Reverse((position, nth));
                Offer { template: Some(job.template), at, place, after_failure: None }
            })),
            Some((at, Steps::Nodes(nodes))) => {
                let edges = nodes
                    .iter()
                    .flat_map(|it| [&it.success_nodes, &it.failure_nodes, &it.always_nodes]);
                let later: FxHashSet<_> = edges.flatten().collect();
                for step in (0..nodes.len() as u32).filter(|step| !later.contains(step)) {
                    self.offer(nodes, (position, step), at, None);
                }
            }
            None => {}
        }
    }

    fn offer(
        &mut self,
        nodes: &[WorkflowNode],
        place: (usize, u32),
        at: Timestamp,
        after_failure: Option<usize>,
    ) {
        let launched = &self.model.templates[nodes[place.1 as usize].request.template];
        let template = launched.is_launchable().then(|| self.labels.of(&launched.name));
        self.offers.insert(Offer { template, at, place: Reverse(place), after_failure });
    }
}

fn steps<'m>(model: &'m Model, labels: &Labels) -> FxHashMap<Label, Steps<'m>> {
    let steps = model.templates.iter().filter_map(|template| {
        let steps = match &template.kind {
            TemplateKind::Workflow(workflow) => Steps::Nodes(&workflow.nodes),
            TemplateKind::Job(job) => Steps::Slices(job.job_slice_count),
            _ => return None,
        };
        Some((labels.find(&template.name)?, steps))
    });
    steps.collect()
}

/// A sliced job has its slices' name. It is the row that the next rows of that name begin and end
/// with.
fn find_sliced_jobs(steps: &FxHashMap<Label, Steps>, jobs: &mut [PastJob]) {
    let mut rows = FxHashMap::<(Label, usize), Vec<usize>>::default();
    for (position, job) in jobs.iter().enumerate() {
        if let Some(&Steps::Slices(count @ 2..)) = steps.get(&job.template) {
            rows.entry((job.template, count as usize)).or_default().push(position);
        }
    }
    for ((_, count), rows) in rows {
        let mut is_slice = vec![false; rows.len()];
        for (nth, &position) in rows.iter().enumerate() {
            let Some(started) = jobs[position].started.filter(|_| !is_slice[nth]) else { continue };
            let first = rows.partition_point(|&row| jobs[row].created < started).max(nth + 1);
            let Some(slices) = rows.get(first..first + count) else { continue };
            let ends = slices.iter().map(|&row| jobs[row].finished).max().flatten();
            let is_soon = |later: Timestamp, earlier| {
                (SignedDuration::ZERO..=PROMPTLY).contains(&later.duration_since(earlier))
            };
            if is_soon(jobs[slices[count - 1]].created, started)
                && jobs[position].finished.zip(ends).is_none_or(|(end, last)| is_soon(end, last))
            {
                jobs[position].job_type = JobType::WorkflowJob;
                is_slice[first..first + count].fill(true);
            }
        }
    }
}
