//! The sentences of a comparison.

use super::Compared;
use crate::model::{Figure, Unit};
use crate::report::human;
use crate::stats::Interval;
use crate::study::Drift;
use crate::study::compare::{Comparison, Difference, GateResult, GateRow, Mark, Outcome, Stop};
use crate::study::goals::{Caveat, Verdict};

/// Stands on both sides of a user's text in a sentence. [`named`] lets no such text hold one.
const NAME_MARK: char = '\u{1}';

/// A user's text within a sentence, for each format to set apart in its own way.
pub(super) fn named(text: &str) -> String {
    format!("{NAME_MARK}{}{NAME_MARK}", human::printable(text))
}

/// The parts of a sentence, each with whether it is a user's text.
pub(super) fn parts(sentence: &str) -> impl Iterator<Item = (&str, bool)> {
    sentence.split(NAME_MARK).zip([false, true].into_iter().cycle())
}

/// A sentence in which nothing is set apart.
pub(super) fn plain(sentence: &str) -> String {
    sentence.replace(NAME_MARK, "")
}

/// Up to `most` names, and how many more there are.
pub(super) fn names(names: &[String], most: usize) -> String {
    let shown: Vec<_> = names.iter().take(most).map(|name| named(name)).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), human::number(more as f64)),
    }
}

/// How the sides were run.
pub(super) fn method(comparison: &Comparison) -> String {
    let seed = comparison.base().simulation.model.seed;
    let runs = human::count(comparison.replications as f64, "replication");
    let why = match comparison.stop {
        Stop::Exact => return "Nothing is random: each side ran once, and is exact.".into(),
        Stop::AsAsked => "as asked".into(),
        Stop::Precise => format!("of a budget of {}", comparison.budget),
        Stop::Budget => "the whole budget".into(),
    };
    format!("{runs}, {why}, on the same random jobs (seed {seed}). Intervals are 95%.")
}

/// What was done to make the sides comparable, and what else a reader has to know of all of them.
pub(super) fn notes(comparison: &Comparison) -> Vec<String> {
    let Comparison { reseeded, warmup, drift, stop, .. } = comparison;
    let mut notes = vec![];
    if !reseeded.is_empty() {
        let sides = names(reseeded, 10);
        notes.push(format!(
            "The base's seed replaces that of {sides}, so that the jobs are the same."
        ));
    }
    notes.extend(warmup.map(|warmup| warmup.to_string()));
    if let Some(&Drift { figure, stored, rerun }) = drift.first() {
        let [stored, rerun] =
            [stored, rerun].map(|it| it.map_or("none".into(), |it| it.to_string()));
        notes.push(format!(
            "The baseline no longer gives its stored result: {} was {stored} and is now {rerun}. \
             It was edited, or this forkcast simulates it differently. The comparison uses the \
             rerun; save the baseline again.",
            figure.name()
        ));
    }
    if *stop == Stop::Budget {
        notes.push("Some intervals are still wide; --max-replications raises the budget.".into());
    }
    notes
}

pub(super) fn outcome(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Regression => "a regression",
        Outcome::Worse => "worse",
        Outcome::Mixed => "mixed",
        Outcome::Better => "better",
        Outcome::Same => "the same",
        Outcome::Unclear => "unclear",
    }
}

pub(super) fn mark(mark: Mark) -> &'static str {
    match mark {
        Mark::Same => "same",
        Mark::Better => "better",
        Mark::Worse => "worse",
        Mark::Higher => "higher",
        Mark::Lower => "lower",
        Mark::Unclear => "unclear",
    }
}

/// A change of a share is in percentage points, which keeps it apart from a relative one.
pub(super) fn change(change: f64, unit: Unit) -> String {
    let text = human::change(change, unit);
    if unit == Unit::Share { text.replace('%', "pp") } else { text }
}

/// None where it is no wider than its rounding.
pub(super) fn interval(difference: &Difference) -> Option<String> {
    let Interval { low, high } = difference.interval?;
    let [low, high] = [low, high].map(|end| change(end, difference.figure.unit()));
    (low != high).then(|| format!("{low} to {high}"))
}

/// `mean wait 10s to 15s: +5s (+4s to +6s), +50%`.
fn movement(difference: &Difference) -> String {
    let (title, unit) = (human::title(difference.figure), difference.figure.unit());
    let value = |value: Option<f64>| value.map_or("none".into(), |it| human::value(it, unit));
    let (base, other) = (value(difference.base), value(difference.other));
    if difference.mark == Mark::Same {
        return format!("{title} stays {base}");
    }
    let mut text = format!("{title} {base} -> {other}");
    text.extend(difference.change().map(|amount| format!(", {}", change(amount, unit))));
    text.extend(interval(difference).map(|interval| format!(" ({interval})")));
    text.extend(difference.relative().map(|it| format!(", {}", human::change(it, Unit::Share))));
    text
}

pub(super) fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Met => "pass",
        Verdict::Unclear => "unclear",
        Verdict::Missed => "FAIL",
    }
}

/// The rows behind a verdict: up to `most` of those that do not pass, or else the closest.
pub(super) fn evidence(gate: &GateResult, most: usize) -> Vec<String> {
    let rows = gate.telling_rows();
    let line = |row: &GateRow| {
        let name = row.name.as_ref().map(|name| format!("{}: ", named(name)));
        let verdict = (row.verdict != gate.verdict).then(|| format!("; {}", verdict(row.verdict)));
        // A maximum that is already too high needs no warning that it may rise.
        let caveat =
            row.caveat.filter(|&it| it != Caveat::Extreme || row.verdict != Verdict::Missed);
        let caveat = caveat.map(|caveat| format!("; {caveat}"));
        [name, Some(movement(&row.difference)), verdict, caveat].into_iter().flatten().collect()
    };
    let mut lines: Vec<_> = rows.iter().take(most).map(line).collect();
    lines.extend(
        (rows.len() > most).then(|| format!("and {} more that do not pass", rows.len() - most)),
    );
    lines
}

/// What makes a side a regression.
pub(super) fn regression(loss: &GateResult) -> String {
    let is_skipped = loss.rows.iter().any(|row| row.difference.figure == Figure::Skipped);
    let what = if is_skipped { "scheduled firings are dropped" } else { "jobs never start" };
    format!("Regression: more {what}, and the waits below leave them out.")
}

/// The last word, where there are gates.
pub(super) fn conclusion(compared: &Compared) -> Option<&'static str> {
    Some(match compared.comparison.verdict()? {
        Verdict::Met => "Passed: the evidence shows that every limit holds.",
        Verdict::Unclear if compared.allows_unclear => {
            "Passed with --allow-unclear: no limit is shown to be broken, but not all are shown to hold."
        }
        Verdict::Unclear => {
            "Failed: the evidence cannot tell whether every limit holds. --allow-unclear accepts that."
        }
        Verdict::Missed => "Failed: the evidence shows that a limit is broken.",
    })
}
