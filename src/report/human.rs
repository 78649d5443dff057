//! Numbers and names as people read them.

use std::borrow::Cow;

use serde_json::json;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::model::{Figure, Model, Time, Unit};
use crate::scenario::Override;
use crate::stats::{Estimate, Interval};

/// Stands where there is no figure.
pub const NONE: &str = "-";

/// About three digits, or the whole part with its thousands marked: `0.25`, `12.3`, `10,368`.
pub fn number(value: f64) -> String {
    let size = value.abs();
    if size < 99.95 {
        let decimals = if size == 0.0 { 0.0 } else { (2.0 - size.log10().floor()).min(3.0) };
        let text = format!("{:.*}", decimals as usize, value + 0.0);
        return match text.contains('.').then(|| text.trim_end_matches('0').trim_end_matches('.')) {
            Some("0" | "-0") if value > 0.0 => "<0.001".into(),
            Some("-0") => "0".into(),
            trimmed => trimmed.unwrap_or(&text).into(),
        };
    }
    let mut text = format!("{size:.0}");
    (1..text.len()).rev().skip(2).step_by(3).for_each(|at| text.insert(at, ','));
    if value < 0.0 { format!("-{text}") } else { text }
}

/// A count with its noun, which takes an `s` unless there is one: `1 job`, `2.5 jobs`.
pub fn count(count: f64, noun: &str) -> String {
    let number = number(count);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A rounded time that a scenario would accept: `250ms`, `2.91s`, `4m05s`, `1h30m`, `7d`.
pub fn secs(secs: f64) -> String {
    let (small_secs, per_large, large, small) = match secs {
        ..0.0 => return format!("-{}", self::secs(-secs)),
        ..0.9995 if secs > 0.0 => return format!("{}ms", number(secs * 1e3)),
        ..59.95 => return format!("{}s", number(secs)),
        ..3599.5 => (1.0, 60, 'm', 's'),
        ..86_370.0 => (60.0, 60, 'h', 'm'),
        _ => (3600.0, 24, 'd', 'h'),
    };
    let smalls = (secs / small_secs).round() as u64;
    match (smalls / per_large, smalls % per_large) {
        (larges, 0) => format!("{larges}{large}"),
        (larges, rest) => format!("{larges}{large}{rest:02}{small}"),
    }
}

/// A share as a percentage, which is `0%` or `100%` only if it is exactly that.
pub fn share(share: f64) -> String {
    match share * 100.0 {
        percent if percent > 0.0 && percent < 0.05 => "<0.1%".into(),
        percent if (99.95..100.0 - 1e-9).contains(&percent) => ">99.9%".into(),
        percent => format!("{}%", number((percent * 10.0).round() / 10.0)),
    }
}

/// A value in its unit.
pub fn value(value: f64, unit: Unit) -> String {
    match unit {
        Unit::Seconds => secs(value),
        Unit::Share => share(value),
        Unit::Jobs => number(value),
        Unit::JobsPerHour => format!("{}/h", number(value)),
    }
}

/// A difference, with its sign: `+5s`.
pub fn change(change: f64, unit: Unit) -> String {
    let sign = if change < 0.0 {
        "-"
    } else if change > 0.0 {
        "+"
    } else {
        ""
    };
    format!("{sign}{}", value(change.abs(), unit))
}

/// An estimate's interval, where it has one that is wider than its rounding: `2.8s to 3.02s`.
pub fn interval(estimate: &Estimate, unit: Unit) -> Option<String> {
    let Interval { low, high } = estimate.interval()?;
    let (low, high) = (value(low, unit), value(high, unit));
    (low != high).then(|| format!("{low} to {high}"))
}

/// An estimate with its interval: `2.91s (2.8s to 3.02s)`.
pub fn estimate(estimate: &Estimate, unit: Unit) -> String {
    let value = value(estimate.value, unit);
    interval(estimate, unit).map_or(value.clone(), |interval| format!("{value} ({interval})"))
}

/// What a figure is called in a heading.
pub fn title(figure: Figure) -> &'static str {
    match figure {
        Figure::WaitMean => "mean wait",
        Figure::WaitP50 => "p50 wait",
        Figure::WaitP95 => "p95 wait",
        Figure::WaitP99 => "p99 wait",
        Figure::WaitMax => "longest wait",
        Figure::WaitShare => "waited",
        Figure::QueueMean => "mean queue",
        Figure::QueuePeak => "peak queue",
        Figure::Throughput => "throughput",
        Figure::Created => "jobs",
        Figure::Failed => "failed",
        Figure::NeverStarted => "never started",
        Figure::Skipped => "skipped",
        Figure::Overfilled => "overfilled",
        Figure::Utilization => "utilization",
        Figure::PeakUtilization => "peak utilization",
    }
}

/// An instant on the scenario's wall clock, in a `strftime` format.
pub fn date(model: &Model, at: Time, format: &str) -> String {
    at.date(model.start).to_zoned_datetime(model.time_zone.clone()).strftime(format).to_string()
}

/// The scenario's time zone, by name or else by its offset.
pub fn zone(model: &Model) -> String {
    model.time_zone.iana_name().map_or_else(|| date(model, Time::ZERO, "%:z"), String::from)
}

/// A choice as a scenario spells it: `default_first`.
pub fn word(choice: impl serde::Serialize) -> String {
    serde_json::json!(choice).as_str().unwrap_or_default().into()
}

/// A user's text with whatever could steer a terminal, or reorder a line, spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers = |letter: char| {
        letter.is_control()
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let spelt = |it: char| if steers(it) { it.escape_default().to_string() } else { it.into() };
    Cow::Owned(text.chars().map(spelt).collect())
}

/// A printable name of at most `width` columns. It loses its middle, as names often differ at the
/// end.
pub fn clipped(name: &str, width: usize) -> String {
    fn within(letters: impl Iterator<Item = char>, mut room: usize) -> usize {
        let fits = |letter: &char| {
            room.checked_sub(letter.width().unwrap_or(0).max(1)).map(|left| room = left).is_some()
        };
        letters.take_while(fits).map(char::len_utf8).sum()
    }
    let name = printable(name);
    if name.width() <= width && name.chars().count() <= 4 * width {
        return name.into_owned();
    }
    let tail = width.saturating_sub(1) / 3;
    let head = within(name.chars(), width.saturating_sub(1) - tail);
    format!("{}…{}", &name[..head], &name[name.len() - within(name.chars().rev(), tail)..])
}

/// The first few of some names, and how many more there are: `a, b, c and 4 more`.
pub fn names<'n>(names: impl IntoIterator<Item = &'n str>, most: usize) -> String {
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(most).map(|name| clipped(name, 40)).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), number(more as f64)),
    }
}

/// The preset, the knobs that differ from it, and the global groups.
pub fn rules(model: &Model) -> String {
    let (policy, preset) = (json!(model.policy), json!(model.policy.preset.policy()));
    let word = |knob: &str| policy[knob].as_str().unwrap_or_default();
    let knobs = policy.as_object().into_iter().flatten().filter(|&(knob, it)| preset[knob] != *it);
    let knobs: String = knobs.map(|(knob, _)| format!(", {knob}: {}", word(knob))).collect();
    let global = model.global_groups().into_iter().map(|id| model.groups[id].name.as_str());
    let global = Some(names(global, 5)).filter(|names| !names.is_empty());
    format!(
        "Policy: {}{knobs}. Global groups: {}.",
        word("preset"),
        global.unwrap_or("none".into())
    )
}

/// An override as it is typed in a POSIX shell: `--set instances.exec.count=8`.
pub fn set_argument(change: &Override) -> String {
    let text = change.to_string();
    match text.chars().all(|letter| letter.is_alphanumeric() || "-_.=/:,+%".contains(letter)) {
        true => format!("--set {text}"),
        false => format!("--set '{}'", text.replace('\'', r"'\''")),
    }
}
