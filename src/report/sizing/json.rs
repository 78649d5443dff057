//! The parts that the JSON of `plan`, `headroom` and `sweep` share.

use serde_json::{Value, json};

use super::words;
use crate::engine::Cause;
use crate::model::Figure;
use crate::report::json::{self, Object, number, object};
use crate::scenario::{Override, units};
use crate::stats::CONFIDENCE;
use crate::study::goals::Judgement;
use crate::study::grid::Grid;
use crate::study::trial::{Assessment, Bottleneck, Demands};
use crate::study::warmup::Warmup;

/// Each path with its value.
pub(super) fn set(set: &[Override]) -> Value {
    object(set.iter().map(|change| (change.path(), value(change.value())))).into()
}

/// Each path with its values.
pub(super) fn vary(grid: &Grid) -> Value {
    let values = |values: &[String]| values.iter().map(|it| value(it)).collect();
    object(grid.axes().iter().map(|axis| (axis.path(), values(axis.values())))).into()
}

/// A number or a switch as such, and all else as it was written.
fn value(text: &str) -> Value {
    let switch = || text.parse::<bool>().map_or(text.into(), Value::from);
    units::number(text).map_or_else(|_| switch(), number)
}

pub(super) fn demands(demands: &Demands, warmup: Option<Warmup>) -> Object {
    object([
        ("goals", demands.goals.iter().map(|goal| goal.text.as_str()).collect()),
        ("survive", demands.survive.into()),
        ("confidence", CONFIDENCE.into()),
        ("auto_warmup", auto_warmup(warmup)),
    ])
}

pub(super) fn auto_warmup(warmup: Option<Warmup>) -> Value {
    warmup.map(|it| number(it.time().secs())).into()
}

pub(super) fn goals(goals: &[Judgement]) -> Value {
    let each = goals.iter().map(|Judgement { goal, verdict, rows }| {
        let estimate = rows[0].estimate.as_ref();
        json!({
            "goal": goal.text,
            "verdict": verdict,
            "name": rows[0].name,
            "value": estimate.map(|it| number(it.value)),
            "interval": estimate.and_then(json::interval),
        })
    });
    each.collect()
}

pub(super) fn assessment(assessment: &Assessment, misses: bool) -> Object {
    let Assessment { out, replications, verdict, waits: [mean, p95], .. } = assessment;
    let miss = misses.then(|| words::miss(assessment));
    let mut figures = object([
        ("verdict", json!(verdict)),
        ("miss", miss.into()),
        ("out", json!(out)),
        ("replications", json!(replications)),
        ("goals", goals(&assessment.goals)),
    ]);
    let waits = [(Figure::WaitMean, mean), (Figure::WaitP95, p95)];
    figures.extend(json::estimates(waits.map(|(figure, it)| (figure.name(), it.as_ref()))));
    figures
}

pub(super) fn bottleneck(bottleneck: &Bottleneck) -> Value {
    let column = Cause::COLUMNS.into_iter().find(|(_, causes)| causes.contains(&bottleneck.cause));
    json!({
        "cause": column.map(|(name, _)| name),
        "share": number(bottleneck.share),
        "where": bottleneck.place.as_ref().map(|(_, name)| name),
    })
}
