//! From a scenario's tree to a checked model.

mod behaviour;
mod changes;
mod durations;
mod goals;
mod names;
mod recorded;
mod rhythm;
mod site;
mod templates;
mod workflows;
mod workload;

use std::sync::Arc;

use jiff::{Timestamp, civil};

use super::dates;
use super::form::Read;
use super::format::{self, Document};
use super::problem::{Error, Input, Problems};
use super::tree::Node;
use super::values::Moment;
use crate::model::{self, Model, Time, limits, quoted};
pub use goals::Plan;
use names::Directory;

const DEFAULT_START: civil::Date = civil::date(2025, 1, 6);
/// These leave room in the calendar for the longest run.
const START_YEARS: std::ops::RangeInclusive<i16> = 1970..=3000;

/// A scenario that has been checked.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// What to simulate.
    pub model: Model,
    /// What is allowed but may not be meant, each as `file:line: cause`.
    pub warnings: Vec<String>,
    /// Its `plan` section.
    pub plan: Option<Plan>,
}

/// A model under construction. A part with a problem is left out, or has a stand-in.
struct Resolver<'d> {
    document: &'d Document,
    model: Model,
    names: Directory,
    problems: Problems,
}

pub(super) fn resolve(root: &Node, inputs: &[Arc<Input>]) -> Result<Scenario, Error> {
    let mut problems = Problems::default();
    let document = Document::read(root, &mut problems);
    problems.doubt_if_any();
    let model = empty_model(&document);
    let mut resolver = Resolver { document: &document, model, names: Directory::new(), problems };
    resolver.clock();
    resolver.site();
    resolver.changes();
    resolver.templates();
    resolver.check_nesting();
    resolver.launches();
    resolver.recorded();
    resolver.arrivals();
    resolver.schedules();
    resolver.check_durations();
    let plan = resolver.goals();
    let warnings = resolver.problems.finish(inputs)?;
    Ok(Scenario { model: resolver.model, warnings, plan })
}

fn empty_model(document: &Document) -> Model {
    let time_zone = document.time_zone.clone().unwrap_or_default().0;
    Model {
        name: document.name.as_ref().map_or("scenario", |name| &name.text).into(),
        start: time_zone.to_timestamp(DEFAULT_START.into()).unwrap_or_default(),
        time_zone,
        duration: document.duration,
        warmup: document.warmup.unwrap_or_default(),
        auto_warmup: document.warmup.is_none(),
        seed: document.seed,
        policy: policy(&document.policy),
        settings: settings(&document.settings),
        nodes: Default::default(),
        groups: Default::default(),
        organizations: Default::default(),
        inventories: Default::default(),
        templates: Default::default(),
        launches: vec![],
        arrivals: vec![],
        schedules: vec![],
        changes: vec![],
        scripts: Default::default(),
        expect: vec![],
    }
}

fn policy(given: &format::Policy) -> model::Policy {
    let preset = given.preset.policy();
    model::Policy {
        preset: given.preset,
        wake: given.wake.unwrap_or(preset.wake),
        global_groups: given.global_groups.unwrap_or(preset.global_groups),
        fallback: given.fallback.unwrap_or(preset.fallback),
        group_choice: given.group_choice.unwrap_or(preset.group_choice),
        node_choice: given.node_choice.unwrap_or(preset.node_choice),
        queue_order: given.queue_order.unwrap_or(preset.queue_order),
        head_of_line: given.head_of_line.unwrap_or(preset.head_of_line),
        impact: given.impact.unwrap_or(preset.impact),
    }
}

fn settings(given: &format::Settings) -> model::Settings {
    let usual = model::Settings::default();
    model::Settings {
        task_manager_period: given.task_manager_period.unwrap_or(usual.task_manager_period),
        task_manager_phase: given.task_manager_phase.unwrap_or(usual.task_manager_phase),
        start_task_limit: given.start_task_limit.unwrap_or(usual.start_task_limit),
        control_task_impact: given.control_task_impact.unwrap_or(usual.control_task_impact),
        schedule_max_jobs: given.schedule_max_jobs.unwrap_or(usual.schedule_max_jobs),
        is_k8s: given.is_k8s.unwrap_or(usual.is_k8s),
        startup: given.startup.unwrap_or(usual.startup),
    }
}

impl Resolver<'_> {
    /// Records a problem with one key of a map.
    fn refuse(&mut self, map: &Node, key: &str, cause: impl Into<String>, remedy: &str) {
        self.problems.add(map.span_of(key).problem(cause).remedy(remedy));
    }

    fn clock(&mut self) {
        let Document { node, start, duration, settings, .. } = self.document;
        if let Some(start) = start {
            let date = dates::date(&start.text, &self.model.time_zone).and_then(|date| {
                let (first, last) = START_YEARS.into_inner();
                let year = self.model.time_zone.to_datetime(date).year();
                let outside = || format!("the start must lie in the years {first} to {last}");
                START_YEARS.contains(&year).then_some(date).ok_or_else(outside)
            });
            let date = self.problems.keep(date.map_err(|cause| start.span.problem(cause)));
            self.model.start = date.unwrap_or(Timestamp::UNIX_EPOCH);
        }
        match duration {
            Some(Time::ZERO) => {
                self.refuse(node, "duration", "the duration is zero", "write a time such as `7d`");
            }
            Some(duration) if self.model.warmup >= *duration => {
                let cause = format!("the warm-up leaves nothing of the duration, {duration}");
                self.refuse(node, "warmup", cause, "shorten `warmup`, or lengthen `duration`");
            }
            _ => {}
        }
        if settings.task_manager_period == Some(Time::ZERO) {
            let remedy = "for a pass at every change, set `policy.wake` to `immediate`";
            self.refuse(&settings.node, "task_manager_period", "the period is zero", remedy);
        }
    }

    /// The time from zero to a moment.
    fn time_of(&mut self, moment: &Moment) -> Option<Time> {
        let word = match moment {
            Moment::After(time) => return Some(*time),
            Moment::Date(word) => word,
        };
        let date = dates::date(&word.text, &self.model.time_zone);
        let date = self.problems.keep(date.map_err(|cause| word.span.problem(cause)))?;
        let after = u64::try_from(date.duration_since(self.model.start).as_micros());
        let (cause, remedy) = match after.map(Time::from_micros) {
            _ if self.document.start.is_none() => {
                ("is a date, but the scenario has no `start`", "add `start`, the date of time zero")
            }
            Ok(time) if time <= limits::TIME => return Some(time),
            Ok(_) => ("is over the limit of 100 years after `start`", "move `start` later"),
            Err(_) => ("is before `start`", "move `start` earlier"),
        };
        let problem = word.span.problem(format!("{} {cause}", quoted(&word.text)));
        self.problems.add_once(problem.remedy(remedy));
        None
    }
}
