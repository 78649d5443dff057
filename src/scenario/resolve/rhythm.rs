//! The hours and weekdays of an arrival stream, as a weight for each hour of the week.

use std::ops::Range;

use crate::model::{WEEK_HOURS, quoted};
use crate::scenario::problem::Problem;
use crate::scenario::tree::Word;
use crate::scenario::values::{Amount, Scalar};

const DAY_HOURS: usize = 24;
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

pub(super) fn weights(hours: &[Word], weekdays: &[Word]) -> Result<[f64; WEEK_HOURS], Problem> {
    let by_hour: [_; DAY_HOURS] =
        cycle(hours, hour_range, "write hours such as `9-17`, each once, or 24 weights")?;
    let by_day: [_; WEEKDAYS.len()] =
        cycle(weekdays, day_range, "write days such as `mon-fri`, each once, or 7 weights")?;
    Ok(std::array::from_fn(|hour| by_day[hour / DAY_HOURS] * by_hour[hour % DAY_HOURS]))
}

/// Ranges that do not overlap, or else a weight for each place. A range can run past the end.
fn cycle<const N: usize>(
    words: &[Word],
    range: fn(&str) -> Option<Range<usize>>,
    remedy: &str,
) -> Result<[f64; N], Problem> {
    let mut weights = [if words.is_empty() { 1.0 } else { 0.0 }; N];
    let mut mark = |text: &str| {
        let places = range(text.trim());
        places.is_some_and(|mut all| {
            all.all(|at| std::mem::replace(&mut weights[at % N], 1.0) == 0.0)
        })
    };
    match words.iter().find(|word| !word.text.split(',').all(&mut mark)) {
        None => {}
        Some(_) if words.len() == N => {
            for (weight, word) in weights.iter_mut().zip(words) {
                *weight = Amount::parse(&word.text, word.span)?;
            }
        }
        Some(word) => {
            let cause = format!("{} is not a range, or overlaps another", quoted(&word.text));
            return Err(word.span.problem(cause).remedy(remedy));
        }
    }
    Ok(weights)
}

/// `9-17` ends at 17:00.
fn hour_range(text: &str) -> Option<Range<usize>> {
    let hour = |text: &str| {
        let hour = text.trim().trim_end_matches(":00").parse().ok();
        hour.filter(|&hour: &usize| hour <= DAY_HOURS)
    };
    let Some((from, until)) = text.split_once(['-', '–']) else {
        return hour(text).filter(|&hour| hour < DAY_HOURS).map(|hour| hour..hour + 1);
    };
    let (from, until) = (hour(from)?, hour(until)?);
    Some(from..if until < from { until + DAY_HOURS } else { until }).filter(|it| !it.is_empty())
}

/// `mon-fri` includes Friday.
fn day_range(text: &str) -> Option<Range<usize>> {
    let day = |text: &str| {
        let start = text.trim().to_lowercase();
        WEEKDAYS.iter().position(|day| start.len() >= 2 && day.starts_with(&start))
    };
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let (first, last) = (day(first)?, day(last)?);
    Some(first..1 + if last < first { last + WEEKDAYS.len() } else { last })
}
