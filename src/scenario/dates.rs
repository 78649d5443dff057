//! Dates as people and programs write them.

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::units::is_any;
use crate::model::quoted;

/// Which comes first in a date such as `03/04/2025`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    DayFirst,
    MonthFirst,
}

/// A date on its own, with or without a time of day. One that names no offset is in `zone`.
pub fn date(text: &str, zone: &TimeZone) -> Result<Timestamp, String> {
    date_in_column(text, zone, || Ok(None))
}

/// Whether a text has the form of a date, and so is not a time such as `90` or `1h30m`.
pub fn is_date(text: &str) -> bool {
    Calendar::read(split_clock(text.trim()).0).is_some()
}

/// A date among others. `column_order` is asked only where the text leaves the order open.
pub(super) fn date_in_column(
    text: &str,
    zone: &TimeZone,
    column_order: impl FnOnce() -> Result<Option<Order>, String>,
) -> Result<Timestamp, String> {
    let text = text.trim();
    if let Some(timestamp) = unix_time(text) {
        return Ok(timestamp);
    }
    let (local, own_zone) = match iso_8601(text) {
        Some(read) => read,
        None => spelt_out(text, column_order)?,
    };
    let zone = own_zone.as_ref().unwrap_or(zone);
    let instant = zone.to_ambiguous_timestamp(local);
    if instant.is_ambiguous() {
        return Err(format!(
            "{} is skipped or repeated when the clocks change in {}; \
             add its offset, such as `+01:00`, or write the dates in UTC with a `Z`",
            quoted(text),
            zone.iana_name().unwrap_or("this time zone")
        ));
    }
    instant.unambiguous().map_err(|_| not_a_date(text))
}

/// The order that a date shows by itself: `13/04/2025` has its day first.
pub(super) fn evident_order(text: &str) -> Option<Order> {
    Calendar::read(split_clock(text).0)?.evident_order()
}

/// Seconds or milliseconds since 1970, for 2001 to 2033, where they look like nothing else.
fn unix_time(text: &str) -> Option<Timestamp> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let unit = match digits {
        10 if text.starts_with('1') => "s",
        13 if text.starts_with('1') => "ms",
        _ => return None,
    };
    Timestamp::from_duration(format!("{text}{unit}").parse::<SignedDuration>().ok()?).ok()
}

fn iso_8601(text: &str) -> Option<(DateTime, Option<TimeZone>)> {
    // Without the dash, any eight digits would pass for a date.
    if text.as_bytes().get(4) != Some(&b'-') && !text.contains('T') {
        return None;
    }
    let pieces = Pieces::parse(text).ok()?;
    let zone = match pieces.to_numeric_offset() {
        Some(offset) => Some(TimeZone::fixed(offset)),
        None => pieces.to_time_zone().ok()?,
    };
    Some((pieces.date().to_datetime(pieces.time().unwrap_or_default()), zone))
}

fn spelt_out(
    text: &str,
    column_order: impl FnOnce() -> Result<Option<Order>, String>,
) -> Result<(DateTime, Option<TimeZone>), String> {
    let (calendar, clock) = split_clock(text);
    let calendar = Calendar::read(calendar).ok_or_else(|| not_a_date(text))?;
    let order = match calendar.known_order {
        Some(order) => Some(order),
        None => column_order()?.or(calendar.evident_order()).or(calendar.customary_order),
    };
    let (month, day) = match (order, calendar.day_and_month) {
        (Some(Order::DayFirst), [day, month]) | (Some(Order::MonthFirst), [month, day]) => {
            (month, day)
        }
        (None, [first, second]) if first == second || first.min(second) > 12 => (first, second),
        (None, _) => {
            return Err(format!(
                "{} could have the day or the month first; write dates year first, as `2025-04-03`",
                quoted(text)
            ));
        }
    };
    let date = Date::new(calendar.year, month, day).map_err(|_| not_a_date(text))?;
    let (time, zone) = read_clock(clock).ok_or_else(|| not_a_date(text))?;
    Ok((date.to_datetime(time), read_zone(zone)?))
}

/// Divides a text before the hour.
fn split_clock(text: &str) -> (&str, &str) {
    let Some((to_hour, _)) = text.split_once(':') else { return (text, "") };
    let (calendar, clock) =
        text.split_at(to_hour.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
    let before_t = calendar.strip_suffix('T');
    (before_t.unwrap_or(calendar), clock)
}

/// The part of a date before the time of day.
struct Calendar {
    year: i16,
    /// In the order written.
    day_and_month: [i8; 2],
    /// Set by a month's name or a leading year.
    known_order: Option<Order>,
    /// Those who write dates with dots put the day first.
    customary_order: Option<Order>,
}

impl Calendar {
    fn read(text: &str) -> Option<Self> {
        let mut words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| {
            !word.is_empty() && *word != "at" && position_of(word, &WEEKDAYS).is_none()
        });
        let (first, second, third) = (words.next()?, words.next()?, words.next()?);
        if words.next().is_some() {
            return None;
        }
        let is_year = |word: &str| word.len() == 4 && word.parse::<u16>().is_ok();
        let (year, pair) =
            if is_year(first) { (first, [second, third]) } else { (third, [first, second]) };
        let named = pair.map(|word| position_of(word, &MONTHS));
        let known_order = match named {
            [None, Some(_)] => Some(Order::DayFirst),
            [Some(_), None] => Some(Order::MonthFirst),
            [None, None] => is_year(first).then_some(Order::MonthFirst),
            [Some(_), Some(_)] => return None,
        };
        let century = match year.len() {
            4 => 0,
            // `25-01-06` may well begin with its year.
            2 if known_order.is_some() || !text.contains('-') => 2000,
            _ => return None,
        };
        let numbered = |word: &str| {
            let ordinal = ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end));
            Some(ordinal.unwrap_or(word)).filter(|digits| digits.len() <= 2)?.parse().ok()
        };
        Some(Self {
            year: century + year.parse::<i16>().ok()?,
            day_and_month: [named[0].or(numbered(pair[0]))?, named[1].or(numbered(pair[1]))?],
            known_order,
            customary_order: text.contains('.').then_some(Order::DayFirst),
        })
    }

    fn evident_order(&self) -> Option<Order> {
        match (self.known_order, self.day_and_month) {
            (None, [13..=31, 1..=12]) => Some(Order::DayFirst),
            (None, [1..=12, 13..=31]) => Some(Order::MonthFirst),
            _ => None,
        }
    }
}

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
];

/// The position from 1 of the name that a word of three letters or more begins.
fn position_of(word: &str, names: &[&str]) -> Option<i8> {
    if word.len() < 3 {
        return None;
    }
    let begins = |name: &str| name.get(..word.len()).is_some_and(|start| is_any(word, &[start]));
    names.iter().zip(1..).find_map(|(name, position)| begins(name).then_some(position))
}

/// The time of day, and what follows it.
fn read_clock(text: &str) -> Option<(Time, &str)> {
    if text.is_empty() {
        return Some((Time::midnight(), ""));
    }
    let end = text.find(|letter| !matches!(letter, '0'..=':' | '.' | ','));
    let (digits, rest) = text.split_at(end.unwrap_or(text.len()));
    let time: Time = match digits.find(':') {
        Some(1) => format!("0{digits}").parse().ok()?,
        _ => digits.parse().ok()?,
    };
    let rest = rest.trim_start();
    let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
    let hour = match time.hour() {
        hour @ 0..=12 if is_any(word, &["am", "a.m."]) => hour % 12,
        hour @ 1..=12 if is_any(word, &["pm", "p.m."]) => hour % 12 + 12,
        _ => return Some((time, rest)),
    };
    Some((time.with().hour(hour).build().ok()?, after.trim_start()))
}

fn read_zone(text: &str) -> Result<Option<TimeZone>, String> {
    let offset = text.strip_prefix("UTC").or(text.strip_prefix("GMT")).unwrap_or(text);
    let zone = match text {
        "" => return Ok(None),
        _ if is_any(text, &["Z", "UTC", "GMT"]) => Some(TimeZone::UTC),
        _ if text.contains('/') => TimeZone::get(text).ok(),
        _ => ["%z", "%:::z"]
            .iter()
            .find_map(|format| strtime::parse(format, offset).ok()?.offset())
            .map(TimeZone::fixed),
    };
    zone.map(Some).ok_or_else(|| {
        format!(
            "{} does not name one time zone; write an offset such as `+01:00`, or `Europe/Berlin`",
            quoted(text)
        )
    })
}

fn not_a_date(text: &str) -> String {
    format!("{} is not a date; write it like `2025-01-06 14:00:00`", quoted(text))
}
