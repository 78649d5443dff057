//! A replay beside its history, as text, as JSON and as a page.

mod page;
mod terminal;

use serde_json::json;

pub use terminal::import_screen;

use super::json::{self, Object};
use super::output::ResultFile;
use super::table::{Cell, Table};
use super::{Provenance, human};
use crate::model::{Model, Time, Unit, quoted};
use crate::study::validate::{Agreement, Difference, Part, Side, Validation, Waits};

const PAGE: &str = "report.html";
const JSON: &str = "validation.json";
/// Mean waits agree if they are within this share, or within a second.
const CLOSE: f64 = 0.1;

/// What `forkcast validate` found.
pub struct ValidationReport<'m> {
    /// The replay.
    pub model: &'m Model,
    /// How it went.
    pub validation: Validation,
    /// What it was made from.
    pub provenance: Provenance,
}

impl ValidationReport<'_> {
    /// The names of [`Self::files`].
    pub const FILES: &'static [&'static str] = &[PAGE, JSON];

    /// The page and the JSON.
    pub fn files(&self) -> [ResultFile; 2] {
        [ResultFile::new(PAGE, self.page()), ResultFile::new(JSON, json::text(&self.json()))]
    }

    /// All of it.
    pub fn json(&self) -> Object {
        let mut document = json::document("validation", &self.provenance);
        let settings = json!({
            "policy": self.model.policy,
            "startup": self.model.settings.startup.secs(),
            "task_manager_phase": self.model.settings.task_manager_phase.secs(),
        });
        document.insert("settings".into(), settings);
        if let serde_json::Value::Object(figures) = json!(self.validation) {
            document.extend(figures);
        }
        document
    }

    fn extent(&self) -> String {
        let jobs = human::count(self.validation.overall.recorded.jobs as f64, "recorded job");
        format!("{jobs} from {}", human::date(self.model, Time::ZERO, "%Y-%m-%d %H:%M %Z"))
    }

    /// The shares that the record lets us work out.
    fn shares(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let Validation { overall, same_start, same_group, same_node, .. } = &self.validation;
        let shares = [
            ("matched", overall.matched),
            ("start within 1s", *same_start),
            ("same group", *same_group),
            ("same node", *same_node),
        ];
        shares.into_iter().filter_map(|(name, share)| Some((name, share?)))
    }

    /// A warning, if the replay's waits are not like the record's.
    fn alert(&self) -> Option<String> {
        let Agreement { recorded, simulated, .. } = &self.validation.overall;
        let [recorded, simulated] = [recorded, simulated].map(|it| mean(it).unwrap_or(0.0));
        ((simulated - recorded).abs() > (recorded * CLOSE).max(1.0)).then(|| {
            format!(
                "The mean wait is {} simulated and {} recorded. Before you plan on this site, look \
                 for the cause among the differences below and in notes.txt.",
                human::secs(simulated),
                human::secs(recorded),
            )
        })
    }

    fn remarks(&self) -> Vec<String> {
        let Validation { missing, extra, first_difference, same_group, .. } = &self.validation;
        let jobs = |count: &usize| human::count(*count as f64, "job");
        let remarks = [
            same_group.is_none().then(|| "The history has no groups, so only starts are compared.".into()),
            (*missing > 0).then(|| format!("{} started in the record only.", jobs(missing))),
            (*extra > 0).then(|| format!("{} started in the replay only.", jobs(extra))),
            first_difference.as_ref().map(|job| {
                format!(
                    "The first to differ is job {} of {}, created {}; later ones often follow from it.",
                    job.id,
                    quoted(&job.template),
                    self.date(job),
                )
            }),
        ];
        remarks.into_iter().flatten().collect()
    }

    fn date(&self, job: &Difference) -> String {
        human::date(self.model, Time::of(job.created, self.model.start), "%Y-%m-%d %H:%M:%S")
    }

    fn waits(&self) -> Table {
        let mut table = Table::new(["wait", "jobs", "mean", "p50", "p95", "p99", "max"]);
        let Agreement { recorded, simulated, .. } = &self.validation.overall;
        for (name, side) in [("recorded", recorded), ("simulated", simulated)] {
            let figures = |Waits { mean, p50, p95, p99, max }| [mean, p50, p95, p99, max].map(Some);
            let figures = side.wait.map_or([None; 5], figures).map(seconds);
            table.row(
                [name.into(), Cell::value(side.jobs as f64, Unit::Jobs)].into_iter().chain(figures),
            );
        }
        table
    }

    fn differences(&self, most: usize) -> Table {
        let mut table =
            Table::new(["job", "template", "created", "start", "simulated", "group", "simulated"]);
        for job in self.validation.largest_differences.iter().take(most) {
            let after = |after: f64| Cell {
                value: Some(after),
                ..human::change(after, Unit::Seconds).into()
            };
            let group =
                |group: &Option<String>| Cell::name(group.as_deref().unwrap_or(human::NONE));
            table.row([
                job.id.to_string().into(),
                Cell::name(&job.template),
                self.date(job).into(),
                after(job.recorded.after),
                after(job.simulated.after),
                group(&job.recorded.group),
                group(&job.simulated.group),
            ]);
        }
        table
    }
}

fn mean(side: &Side) -> Option<f64> {
    side.wait.map(|wait| wait.mean)
}

fn seconds(value: Option<f64>) -> Cell {
    Cell::value(value, Unit::Seconds)
}

fn parts(noun: &str, parts: &[Part], most: usize) -> Table {
    let mut table =
        Table::new([noun, "jobs", "matched", "mean wait", "simulated", "p95", "simulated"]);
    for Part { name, agreement: Agreement { matched, recorded, simulated } } in
        parts.iter().take(most)
    {
        let p95 = |side: &Side| side.wait.map(|wait| wait.p95);
        let waits = [mean(recorded), mean(simulated), p95(recorded), p95(simulated)].map(seconds);
        let jobs = Cell::value(recorded.jobs as f64, Unit::Jobs);
        table.row(
            [Cell::name(name), jobs, Cell::value(*matched, Unit::Share)].into_iter().chain(waits),
        );
    }
    table
}
