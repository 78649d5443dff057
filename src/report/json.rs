//! Figures as JSON. Times are seconds, and shares run from 0 to 1.

use serde::Serialize;
use serde_json::{Value, json};

use super::{Figures, Provenance};
use crate::engine::Cause;
use crate::stats::{Basis, CauseSplit, Estimate};

/// A JSON object, whose keys stay in the order of insertion.
pub type Object = serde_json::Map<String, Value>;

/// The version of the JSON formats.
pub const VERSION: u32 = 1;

/// The start of every result: its format (`summary`), the two versions, and what it was made from.
/// `provenance` is a [`Provenance`], or several.
pub fn document(format: &str, provenance: impl Serialize) -> Object {
    object([
        ("format", json!(format)),
        ("version", json!(VERSION)),
        ("forkcast", json!(Provenance::FORKCAST)),
        ("provenance", json!(provenance)),
    ])
}

/// An object of these entries.
pub fn object<'k>(entries: impl IntoIterator<Item = (&'k str, Value)>) -> Object {
    entries.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

/// Indented, and ending in a newline.
pub fn text(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).unwrap_or_default() + "\n"
}

/// A whole number has no decimal point, so that a count reads as an integer.
pub fn number(value: f64) -> Value {
    let whole = value as i64;
    if whole as f64 == value { whole.into() } else { value.into() }
}

/// `[low, high]`, if it is from several replications.
pub fn interval(estimate: &Estimate) -> Option<Value> {
    let interval = estimate.interval().filter(|_| estimate.basis != Basis::Exact)?;
    Some(Value::Array(vec![number(interval.low), number(interval.high)]))
}

/// An estimate on its own: `{value, interval}`.
pub fn estimate(estimate: &Estimate) -> Value {
    json!({"value": number(estimate.value), "interval": interval(estimate)})
}

/// Each estimate at its path (`wait.p95`), then the `intervals` by that path, and a list of the
/// figures that have `too_few_jobs` for one.
pub fn estimates<'e>(named: impl IntoIterator<Item = (&'e str, Option<&'e Estimate>)>) -> Object {
    let (mut values, mut intervals, mut thin) = (Object::new(), Object::new(), vec![]);
    for (path, estimate) in named {
        let value = estimate.map_or(Value::Null, |estimate| number(estimate.value));
        match path.split_once('.') {
            Some((family, name)) => values.entry(family).or_insert(Value::Null)[name] = value,
            None => _ = values.insert(path.into(), value),
        }
        intervals.extend(estimate.and_then(interval).map(|interval| (path.into(), interval)));
        thin.extend(estimate.filter(|it| it.basis == Basis::TooFewJobs).map(|_| path));
    }
    values.extend(object([("intervals", intervals.into()), ("too_few_jobs", thin.into())]));
    values
}

/// A row's figures, without its name and causes.
pub fn figures(row: &Figures) -> Object {
    let named = row.kinds().map(|figure| (figure.name(), row.get(figure)));
    let running = ("concurrent_jobs", row.concurrent_jobs.as_ref());
    let workflows = row.workflow_wait.as_ref().map(|wait| ("workflow_wait", Some(wait)));
    let mut figures = estimates(named.chain([running]).chain(workflows));
    figures.extend(row.peak_pods.map(|pods| ("peak_pods".into(), pods.into())));
    figures.insert("overloaded".into(), row.is_overloaded.into());
    figures
}

/// The mean wait by cause, in seconds a job.
pub fn causes(split: &CauseSplit) -> Value {
    object(Cause::COLUMNS.map(|(name, causes)| (name, number(split.secs(causes))))).into()
}
