//! Times, rates, sizes and other single values as people write them.
//!
//! An error gives the value, the cause and the remedy. The caller adds the file and the line.

use jiff::{Span, SpanRelativeTo};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::model::quoted;
use crate::model::{Time, limits};

/// An exact number of either sign: `12`, `-0.5`, `1e3`.
pub fn decimal(text: &str) -> Result<Decimal, String> {
    match number_and_unit(text)? {
        (Some(number), "") => Ok(number),
        _ => Err(is_not(text, "a number of up to 28 digits", "`12` or `0.5`")),
    }
}

/// A finite number of either sign.
pub fn number(text: &str) -> Result<f64, String> {
    decimal(text).map(nearest_f64)
}

/// A whole number of either sign.
pub fn integer(text: &str) -> Result<i64, String> {
    let whole = || decimal(text).ok().filter(Decimal::is_integer)?.to_i64();
    let integer = text.parse().ok().or_else(whole);
    integer.ok_or_else(|| is_not(text, "a whole number of up to 18 digits", "`5`"))
}

/// A whole number from zero up.
pub fn count(text: &str) -> Result<u64, String> {
    text.parse().or_else(|_| integer(text)?.try_into().map_err(|_| is_negative(text)))
}

/// From 0 to 1: `0.05` or `5%`.
pub fn share(text: &str) -> Result<f64, String> {
    let share = match number_and_unit(text)? {
        (Some(number), "") => Some(number),
        (Some(percent), "%") => Some(percent / Decimal::ONE_HUNDRED),
        _ => None,
    };
    let share = share.filter(|share| (Decimal::ZERO..=Decimal::ONE).contains(share));
    share.map(nearest_f64).ok_or_else(|| is_not(text, "a share from 0 to 1", "`0.05` or `5%`"))
}

/// `yes` or `no`, `true` or `false`, `on` or `off`, `1` or `0`, or an initial, in any case.
pub fn boolean(text: &str) -> Result<bool, String> {
    match text.trim() {
        word if is_any(word, &["true", "yes", "on", "t", "y", "1"]) => Ok(true),
        word if is_any(word, &["false", "no", "off", "f", "n", "0"]) => Ok(false),
        _ => Err(format!("{} is neither true nor false; write `true` or `false`", quoted(text))),
    }
}

/// To the nearest microsecond: `90`, `1.5`, `250ms`, `1h 30m`, `7d`, `01:30:00`.
pub fn time(text: &str) -> Result<Time, String> {
    // Tables hold millions of these, and a float has every microsecond of them exactly.
    if let Some((..=9, ..=6)) = plain_digits(text)
        && let Ok(secs) = text.parse()
    {
        return Ok(Time::from_secs_f64(secs));
    }
    let in_units_of = |number: Decimal, unit: Time| number.saturating_mul(unit.micros().into());
    let micros = match number_and_unit(text)? {
        (Some(number), "" | "s") => in_units_of(number, Time::SECOND),
        // jiff takes no fraction of a day or a week.
        (Some(number), unit) if is_any(unit, &["d", "day", "days"]) => {
            in_units_of(number, Time::DAY)
        }
        (Some(number), unit) if is_any(unit, &["w", "week", "weeks"]) => {
            in_units_of(number, Time::WEEK)
        }
        _ => span_micros(text.trim())?,
    };
    if micros < Decimal::ZERO {
        return Err(is_negative(text));
    }
    let time = micros.round().to_u64().map(Time::from_micros).filter(|&time| time <= limits::TIME);
    time.ok_or_else(|| {
        format!("{} is over the limit of {}; write a shorter time", quoted(text), limits::TIME)
    })
}

fn span_micros(text: &str) -> Result<Decimal, String> {
    let span = text.parse().or_else(|_| text.to_lowercase().parse::<Span>()).map_err(|_| {
        let is_digits = |part: &str| part.parse::<u32>().is_ok();
        match text.split_once(':') {
            Some((left, right)) if is_digits(left) && is_digits(right) => format!(
                "`{text}` could be hours and minutes, or minutes and seconds; \
                 write `{left}h{right}m` or `{left}m{right}s`"
            ),
            _ => is_not(text, "a time", "`90s`, `1h30m`, `7d` or `01:30:00`"),
        }
    })?;
    let exact = span.to_duration(SpanRelativeTo::days_are_24_hours()).map_err(|_| {
        format!("{} has no fixed length, as months and years vary; write it in days", quoted(text))
    })?;
    Ok(Decimal::try_from_i128_with_scale(exact.as_nanos(), 3).unwrap_or(Decimal::MAX))
}

/// Events an hour: `12/h`, `0.5/min`, `3/10m`, `100 per day`.
pub fn rate_per_hour(text: &str) -> Result<f64, String> {
    let not_a_rate = || is_not(text, "a rate", "`12/h`, `0.5/min` or `3/10m`");
    let (Some(events), unit) = number_and_unit(text)? else { return Err(not_a_rate()) };
    if events < Decimal::ZERO {
        return Err(is_negative(text));
    }
    if events.is_zero() && unit.is_empty() {
        return Ok(0.0);
    }
    let unit = unit.to_lowercase();
    let period = unit.strip_prefix('/').or(unit.strip_prefix("per ")).ok_or_else(not_a_rate)?;
    let period = match period.trim() {
        unit if !unit.contains(|letter: char| letter.is_alphabetic() || letter == ':') => None,
        unit if unit.starts_with(char::is_alphabetic) => time(&format!("1{unit}")).ok(),
        span => time(span).ok(),
    };
    let period = period.filter(|&period| period > Time::ZERO).ok_or_else(not_a_rate)?;
    Ok(nearest_f64(events) * Time::HOUR.micros() as f64 / period.micros() as f64)
}

/// An amount of memory in MiB: `16Gi`, `16 GB`, `512Mi`, or a number of bytes.
///
/// `16G` is 16 x 10^9 bytes, as in AWX and Kubernetes. Neither knows `16GB`, which is how a
/// machine with 16 GiB is sold, so it means that.
pub fn memory_mib(text: &str) -> Result<Decimal, String> {
    const MIB: u64 = 1 << 20;
    let not_a_size = || is_not(text, "an amount of memory", "`16Gi` or `512Mi`");
    let (Some(number), unit) = number_and_unit(text)? else { return Err(not_a_size()) };
    if number < Decimal::ZERO {
        return Err(is_negative(text));
    }
    if unit.is_empty() && !number.is_zero() && number < Decimal::from(100 * MIB) {
        return Err(format!(
            "`{number}` has no unit, and is too small to be bytes; write `{number}Gi` or `{number}Mi`"
        ));
    }
    let power = |prefix| b"kmgtp".iter().zip(1..).find(|(known, _)| **known == prefix);
    let unit_bytes = match unit.to_ascii_lowercase().as_bytes() {
        [] | [b'b'] => Some(1),
        [prefix] => power(*prefix).map(|(_, power)| 1000_u64.pow(power)),
        [prefix, b'i' | b'b'] | [prefix, b'i', b'b'] => {
            power(*prefix).map(|(_, power)| 1024_u64.pow(power))
        }
        _ => None,
    };
    let bytes = unit_bytes.and_then(|unit_bytes| number.checked_mul(unit_bytes.into()));
    Ok((bytes.ok_or_else(not_a_size)? / Decimal::from(MIB)).normalize())
}

/// How many digits stand before and after the point, if a text has nothing else.
pub(super) fn plain_digits(text: &str) -> Option<(usize, usize)> {
    let whole = text.bytes().take_while(u8::is_ascii_digit).count();
    match &text.as_bytes()[whole..] {
        [] => Some((whole, 0)),
        [b'.', fraction @ ..] => {
            fraction.iter().all(u8::is_ascii_digit).then_some((whole, fraction.len()))
        }
        _ => None,
    }
}

/// The number that a text begins with, if any, and what follows it.
fn number_and_unit(text: &str) -> Result<(Option<Decimal>, &str), String> {
    let text = text.trim();
    let end =
        text.bytes().position(|byte| !matches!(byte, b'0'..=b'9' | b'+'..=b'.' | b'e' | b'E'));
    let (digits, unit) = text.split_at(end.unwrap_or(text.len()));
    if digits.contains(',') {
        return Err(format!(
            "{} has a comma, which could mark decimals or thousands; write it as `1.5` or `1500`",
            quoted(text)
        ));
    }
    let number = if digits.contains(['e', 'E']) {
        // Through a float, whose exponent has no narrow limit.
        digits.parse::<f64>().ok().and_then(|number| number.to_string().parse().ok())
    } else {
        digits.parse().ok()
    };
    Ok((number, unit.trim_start()))
}

/// Through text, because `Decimal::to_f64` can miss the nearest float.
fn nearest_f64(number: Decimal) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

/// Whether `word` is one of `words`, in any case.
pub(super) fn is_any(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn is_not(text: &str, what: &str, examples: &str) -> String {
    format!("{} is not {what}; write it like {examples}", quoted(text))
}

pub(super) fn is_negative(text: &str) -> String {
    format!("{} is negative; write zero or more", quoted(text))
}
