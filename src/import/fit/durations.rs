//! How long each template's jobs ran, and how often they failed.

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{rounded, short};
use crate::import::document::{Keys, entries, entries_mut, entry, list_of, push, text};
use crate::import::history::{History, Label, Labels};
use crate::import::notes::{Notes, Remark};
use crate::model::{JobType, Time};

/// Enough to show a tail, and few enough for one line.
const SAMPLES: usize = 40;
const WORKFLOWS: &str = "workflow_job_templates";

#[derive(Default)]
struct Runs {
    /// Shortest first; never empty.
    durations: Vec<Time>,
    failures: usize,
}

/// By template, or by workflow and node for an approval.
pub struct Durations(FxHashMap<(Label, Option<Label>), Runs>);

fn lists() -> impl Iterator<Item = &'static str> {
    JobType::ALL.into_iter().filter(|it| it.holds_capacity()).map(|it| list_of(it).0)
}

impl Durations {
    pub fn of(history: &History) -> Self {
        let mut runs = FxHashMap::<_, Runs>::default();
        for job in &history.jobs {
            let key = match job.job_type {
                JobType::WorkflowJob => None,
                JobType::WorkflowApproval => job.parent.and_then(|(parent, step)| {
                    Some((history.jobs[history.position(parent)?].template, Some(step)))
                }),
                _ => Some((job.template, None)),
            };
            if let Some((key, duration)) = key.zip(job.duration()) {
                let runs = runs.entry(key).or_default();
                runs.durations.push(duration);
                runs.failures += usize::from(job.has_failed());
            }
        }
        runs.values_mut().for_each(|runs| runs.durations.sort_unstable());
        Self(runs)
    }

    fn runs(&self, labels: &Labels, name: &str, node: Option<&Keys>) -> Option<&Runs> {
        let step = node.map(|node| labels.find(&text(node.get("identifier"))).ok_or(()));
        self.0.get(&(labels.find(name)?, step.transpose().ok()?))
    }

    /// Gives the median to all that lack a duration.
    pub fn fill_in(&self, site: &mut Keys, labels: &Labels, notes: &mut Notes) {
        let mut fill = |keys: &mut Keys, name: &str, runs: Option<&Runs>| {
            if keys.contains_key("duration") || keys.contains_key("duration_per_batch") {
                return;
            }
            let median = runs.map(|runs| runs.durations[runs.durations.len() / 2]);
            if median.is_none() {
                notes.name(Remark::NoDuration, name);
            }
            keys.insert(
                "duration".into(),
                short(rounded(median.unwrap_or(Time::MINUTE).secs(), 3)),
            );
        };
        for list in lists() {
            for template in entries_mut(site, list) {
                let name = text(template.get("name"));
                fill(template, &name, self.runs(labels, &name, None));
            }
        }
        for workflow in entries_mut(site, WORKFLOWS) {
            let name = text(workflow.get("name"));
            for node in entries_mut(workflow, "nodes") {
                let runs = self.runs(labels, &name, Some(node));
                if let Some(approval) = node.get_mut("approval").and_then(Value::as_object_mut) {
                    fill(approval, &format!("an approval of {name}"), runs);
                }
            }
        }
    }

    /// The keys that give the site's templates their recorded behaviour.
    pub fn behaviours(&self, site: &Keys, labels: &Labels) -> Keys {
        let mut fitted = Keys::new();
        for list in lists() {
            for template in entries(site, list) {
                let name = text(template.get("name"));
                if let Some(runs) = self.runs(labels, &name, None) {
                    let mut keys = entry(json!({"name": name}));
                    keys.extend(runs.behaviour(template));
                    push(&mut fitted, list, keys);
                }
            }
        }
        for workflow in entries(site, WORKFLOWS) {
            let name = text(workflow.get("name"));
            let approvals = entries(workflow, "nodes").filter_map(|node| {
                let usual = node.get("approval")?.as_object()?;
                let approval = self.runs(labels, &name, Some(node))?.behaviour(usual);
                Some(json!({"identifier": node.get("identifier"), "approval": approval}))
            });
            let nodes: Vec<_> = approvals.collect();
            if !nodes.is_empty() {
                push(&mut fitted, WORKFLOWS, entry(json!({"name": name, "nodes": nodes})));
            }
        }
        fitted
    }
}

impl Runs {
    fn behaviour(&self, usual: &Keys) -> Keys {
        let failure_rate = rounded(self.failures as f64 / self.durations.len() as f64, 3);
        let mut keys = entry(json!({"failure_rate": short(failure_rate)}));
        for replaced in ["failure_rate", "duration_per_batch"] {
            if usual.contains_key(replaced) {
                keys.entry(replaced).or_insert(0.into());
            }
        }
        keys.insert(
            "duration".into(),
            json!({"distribution": "empirical", "samples": self.samples()}),
        );
        keys
    }

    /// The mean of each equal share of the runs, so that the overall mean is kept.
    fn samples(&self) -> Vec<Value> {
        let (runs, samples) = (self.durations.len(), self.durations.len().min(SAMPLES));
        // Counting in parts of a run lets one run be split between two shares.
        let mean_of = |share: usize| {
            let (from, to) = (share * runs, (share + 1) * runs);
            let parts = |run: usize| to.min((run + 1) * samples) - from.max(run * samples);
            let weighed = (from / samples..to.div_ceil(samples))
                .map(|run| self.durations[run].secs() * parts(run) as f64);
            weighed.sum::<f64>() / runs as f64
        };
        (0..samples).map(|share| short(rounded(mean_of(share), 3))).collect()
    }
}
