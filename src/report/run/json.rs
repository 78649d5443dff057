//! `summary.json`.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Value, json};

use super::RunReport;
use crate::model::{Breakdown, Figure, Level, Node};
use crate::report::Figures;
use crate::report::json::{self, Object, number, object};
use crate::stats::Utilization;

/// The summary. Its lists are written row by row, as a large site's would fill the memory.
impl Serialize for RunReport<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut summary = out.serialize_map(None)?;
        self.overall_json()
            .iter()
            .try_for_each(|(key, value)| summary.serialize_entry(key, value))?;
        let named = |row: &Figures| joined(object([("name", json!(row.name))]), self.row_json(row));
        for by in Breakdown::ALL.into_iter().filter(|&by| self.is_full() || by == Breakdown::Groups)
        {
            summary.serialize_entry(by.name(), &List(|| self.table(by).map(named)))?;
        }
        if self.is_full() {
            summary.serialize_entry("nodes", &List(|| self.nodes().map(node_json)))?;
        }
        summary.end()
    }
}

struct List<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = Value>> Serialize for List<F> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0())
    }
}

impl RunReport<'_> {
    fn overall_json(&self) -> Object {
        let (model, sample) = (self.model, self.sample);
        let mut summary = json::document("summary", &self.provenance);
        summary.extend(object([
            ("policy", json!(model.policy)),
            ("global_groups", self.global_groups().collect()),
            ("start", json!(model.start)),
            ("warmup", number(model.warmup.secs())),
            ("window", number(sample.window().secs())),
            ("replications", sample.replications().into()),
            ("random", sample.is_random().into()),
            ("notes", [self.alerts(), self.doubts()].concat().into()),
            ("expect", self.expectations.json()),
        ]));
        summary.extend(self.is_full().then(|| ("findings".into(), self.findings.json())));
        summary.extend(self.row_json(self.overall()));
        let control_plane = sample.control_plane().map(|it| utilization(Some(&it)));
        summary.insert("control_plane".into(), control_plane.into());
        summary
    }

    fn row_json(&self, row: &Figures) -> Object {
        let mut figures = json::figures(row);
        figures.extend(self.is_full().then(|| ("causes".into(), json::causes(&row.causes))));
        if let Some(shares) = self.level_shares(row) {
            let levels = Level::ALL.map(Level::name).into_iter().zip(shares.map(number));
            figures.insert("levels".into(), object(levels).into());
        }
        figures
    }
}

fn node_json((node, used): (&Node, Option<Utilization>)) -> Value {
    let facts = object([
        ("name", json!(node.hostname)),
        ("node_type", json!(node.node_type)),
        ("capacity", node.capacity.into()),
    ]);
    joined(facts, utilization(used.as_ref()))
}

fn utilization(utilization: Option<&Utilization>) -> Object {
    json::estimates([
        (Figure::Utilization.name(), utilization.map(|it| &it.mean)),
        (Figure::PeakUtilization.name(), utilization.map(|it| &it.peak)),
    ])
}

fn joined(mut first: Object, second: Object) -> Value {
    first.extend(second);
    first.into()
}
