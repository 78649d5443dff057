//! What `forkcast check` says of a valid scenario.

use serde_json::json;

use super::Words;
use crate::model::{Model, Template};
use crate::report::json::{self, Object, object};
use crate::report::terminal::Screen;
use crate::report::{Provenance, human};
use crate::study::Simulation;
use crate::study::diagnosis::Check;

const MOST_WARNINGS: usize = 10;

/// A scenario's size, its rules, and the templates that cannot start.
#[derive(Debug)]
pub struct CheckReport<'s> {
    /// What was checked.
    pub simulation: &'s Simulation,
    /// What was found.
    pub check: Check,
}

impl CheckReport<'_> {
    fn words(&self) -> Words<'_> {
        Words { model: &self.simulation.model, catalog: &self.check.catalog }
    }

    /// A few, however large the site.
    pub fn warnings(&self) -> Vec<String> {
        let ends = &self.check.dead_ends;
        let (shown, rest) = ends.split_at(ends.len().min(MOST_WARNINGS));
        let more = rest.iter().map(|end| end.shapes.len() as f64).reduce(|sum, more| sum + more);
        let more = more.map(|more| {
            let templates = human::count(more, "more template");
            format!("{templates} cannot start; `forkcast check --json` lists them all.")
        });
        shown.iter().map(|end| self.words().dead_end(end)).chain(more).collect()
    }

    /// For people.
    pub fn screen(&self) -> Screen {
        let (model, mut screen) = (&self.simulation.model, Screen::default());
        let sizes = sizes(model).map(|(noun, count)| human::count(count as f64, noun));
        let jobs = human::count(self.simulation.forecast.jobs().round(), "job");
        let name = human::clipped(&model.name, 60);
        let has_updates = self.simulation.catalog.shapes.iter().any(|it| it.has_dependencies);
        let updates = if has_updates { ", and updates on launch" } else { "" };
        let sizes = sizes.join(", ");
        screen.heading(format!("{name} is valid: {sizes}; about {jobs} a run{updates}."));
        screen.line(human::rules(model));
        let warnings = self.warnings();
        if warnings.is_empty() {
            screen.line("Every template can start.");
        }
        warnings.iter().for_each(|warning| _ = screen.alert(format!("warning: {warning}")));
        screen
    }

    /// For programs. `others` are the warnings that reading the scenario gave.
    pub fn json(&self, provenance: &Provenance, others: &[String]) -> Object {
        let (model, words) = (&self.simulation.model, self.words());
        let ends = &self.check.dead_ends;
        let warnings = others.iter().cloned().chain(ends.iter().map(|end| words.dead_end(end)));
        let global = model.global_groups().into_iter().map(|id| model.groups[id].name.as_str());
        let mut document = json::document("check", provenance);
        document
            .extend(object([("policy", json!(model.policy)), ("global_groups", global.collect())]));
        document.extend(sizes(model).map(|(noun, count)| (format!("{noun}s"), count.into())));
        document.extend(object([
            ("expected_jobs", json::number(self.simulation.forecast.jobs().round())),
            ("warnings", warnings.collect()),
            ("cannot_start", ends.iter().map(|end| words.dead_end_json(end)).collect()),
        ]));
        document
    }
}

fn sizes(model: &Model) -> [(&'static str, usize); 4] {
    let is_job = |it: &&Template| it.is_launchable() && it.updates().is_none();
    [
        ("node", model.nodes.len()),
        ("group", model.groups.len()),
        ("template", model.templates.iter().filter(is_job).count()),
        ("schedule", model.schedules.len()),
    ]
}
