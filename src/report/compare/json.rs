//! A comparison as JSON.

use serde_json::{Value, json};

use super::{Compared, words};
use crate::model::{Figure, Time};
use crate::report::json::{Object, document, number, object};
use crate::stats::CONFIDENCE;
use crate::study::Drift;
use crate::study::compare::{Contrast, Difference, GateResult, GateRow, RowChange};

impl Compared {
    /// All of it.
    pub fn json(&self) -> Object {
        let comparison = &self.comparison;
        let model = &comparison.base().simulation.model;
        let notes = words::notes(comparison);
        let drift = |it: &Drift| json!({"figure": it.figure.name(), "stored": it.stored, "rerun": it.rerun});
        let mut root = document("comparison", &self.sources);
        root.extend(object([
            ("base", json!(model.name)),
            ("duration", json!(model.duration.map(Time::secs).map(number))),
            ("warmup", number(model.warmup.secs())),
            ("confidence", json!(CONFIDENCE)),
            ("replications", json!(comparison.replications)),
            ("budget", json!(comparison.budget)),
            ("stop", json!(comparison.stop)),
            ("verdict", json!(comparison.verdict())),
            ("passed", json!(self.passes())),
            ("notes", notes.iter().map(|note| words::plain(note)).collect()),
            ("baseline_drift", comparison.drift.iter().map(drift).collect()),
            ("sides", comparison.contrasts.iter().map(side).collect()),
        ]));
        root
    }
}

fn side(contrast: &Contrast) -> Value {
    let table = |rows: &[RowChange]| rows.iter().map(row).collect();
    let names = |rows: Vec<&RowChange>| rows.iter().map(|row| row.name.as_str()).collect();
    Value::from(object([
        ("name", json!(contrast.name)),
        ("routing", json!(contrast.routing)),
        ("outcome", json!(contrast.outcome())),
        ("regressions", contrast.regressions().iter().map(gate).collect()),
        ("gates", contrast.gates.iter().map(gate).collect()),
        ("overall", row(&contrast.overall)),
        ("groups", table(&contrast.groups)),
        ("organizations", table(&contrast.organizations)),
        ("losers", names(contrast.losers())),
        ("gainers", names(contrast.gainers())),
        ("templates", table(&contrast.templates)),
    ]))
}

/// Each figure is at the path that it has in a summary.
fn row(row: &RowChange) -> Value {
    let [base, other] = row.overloaded;
    let mut found = json!({"name": row.name, "overloaded": {"base": base, "other": other}});
    let is_measured =
        |it: &&Difference| it.figure != Figure::Utilization || it.base.or(it.other).is_some();
    for each in row.differences.iter().filter(is_measured) {
        let path = each.figure.name().split('.');
        *path.fold(&mut found, |within, key| &mut within[key]) = difference(each).into();
    }
    found
}

fn difference(difference: &Difference) -> Object {
    let optional = |value: Option<f64>| value.map_or(Value::Null, number);
    let interval = difference.interval.map(|it| vec![number(it.low), number(it.high)]);
    let mut found = object([
        ("base", optional(difference.base)),
        ("other", optional(difference.other)),
        ("change", optional(difference.change())),
        ("relative", optional(difference.relative())),
        ("interval", interval.into()),
        ("mark", json!(difference.mark)),
    ]);
    found.extend(difference.caveat.map(|caveat| ("caveat".into(), json!(caveat))));
    found
}

fn gate(gate: &GateResult) -> Value {
    let row = |row: &GateRow| {
        let figure = row.difference.figure.name();
        let mut found = object([("name", json!(row.name)), ("figure", json!(figure))]);
        found.extend(difference(&row.difference));
        found.extend(object([("verdict", json!(row.verdict)), ("caveat", json!(row.caveat))]));
        Value::from(found)
    };
    let rows: Value = gate.telling_rows().iter().map(row).collect();
    json!({"gate": gate.text, "verdict": gate.verdict, "rows": rows})
}
