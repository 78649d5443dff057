//! Reading AWX's one-line form, and refusing what AWX refuses.

use std::ops::RangeInclusive;

use jiff::civil::{DateTime, Weekday};
use jiff::tz::{Offset, TimeZone};

use super::days::{Day, DayFilter, local_secs};
use super::rule::{End, Frequency, Rule};
use super::zone::Zone;
use super::{Bits, Recurrence};
use crate::model::{limits, quoted};

/// AWX's own limit.
const MAX_COUNT: i64 = 999;
const EXAMPLE: &str = "`DTSTART;TZID=Europe/Berlin:20250106T020000 RRULE:FREQ=DAILY;INTERVAL=1`";

pub(super) fn recurrence(text: &str) -> Result<Recurrence, String> {
    if text.len() > limits::RULE_BYTES {
        let limit = limits::RULE_BYTES;
        return Err(format!("the rule is over the limit of {limit} bytes; split the schedule"));
    }
    let text = text.to_ascii_uppercase();
    let (mut starts, mut inclusions, mut exclusions) = (vec![], vec![], vec![]);
    for line in text.split_whitespace() {
        let (head, value) = line.split_once(':').unwrap_or(("RRULE", line));
        match head.split_once(';').unwrap_or((head, "")) {
            ("DTSTART", parameters) => starts.push(Start::parse(parameters, value)?),
            ("RRULE", "") => inclusions.push(value),
            ("EXRULE", "") => exclusions.push(value),
            (name @ ("RDATE" | "EXDATE"), _) => {
                return Err(format!("AWX does not allow {name}; use an RRULE or an EXRULE"));
            }
            _ => return Err(format!("{} is not DTSTART, RRULE or EXRULE", quoted(head))),
        }
    }
    let ([start], [_, ..]) = (&starts[..], &inclusions[..]) else {
        return Err(format!("a rule needs one DTSTART and at least one RRULE, as in {EXAMPLE}"));
    };
    let rules = |texts: Vec<&str>| -> Result<_, String> {
        texts.into_iter().map(|text| rule(text, start)).collect()
    };
    let zone = start.zone.clone();
    Ok(Recurrence { zone, inclusions: rules(inclusions)?, exclusions: rules(exclusions)? })
}

/// A `DTSTART`.
struct Start {
    time: DateTime,
    zone: Zone,
}

impl Start {
    fn parse(parameters: &str, value: &str) -> Result<Self, String> {
        let (time, is_utc) = date_time("DTSTART", value)?;
        let parameters = parameters.replace("VALUE=DATE-TIME", "");
        let zone = match (parameters.trim_matches(';'), is_utc) {
            ("", true) => TimeZone::UTC,
            (zone, false) if let Some(name) = zone.strip_prefix("TZID=") => TimeZone::get(name)
                .map_err(|_| {
                    format!("{} is not a time zone; name one like `Europe/Berlin`", quoted(name))
                })?,
            _ => return Err(format!("DTSTART needs a final Z or else a TZID, as in {EXAMPLE}")),
        };
        Ok(Self { time, zone: Zone::new(zone) })
    }

    /// An `UNTIL` as the last local second that may fire.
    fn until(&self, value: &str) -> Result<i64, String> {
        let (time, is_utc) = date_time("UNTIL", value)?;
        if !is_utc {
            return Ok(local_secs(time));
        }
        let Ok(instant) = Offset::UTC.to_timestamp(time) else { return Ok(i64::MAX) };
        Ok(local_secs(self.zone.reached_by(instant)))
    }
}

/// A time, and whether it is in UTC.
fn date_time(name: &str, value: &str) -> Result<(DateTime, bool), String> {
    let local = value.strip_suffix('Z').unwrap_or(value);
    let is_compact = local.find(|letter: char| !letter.is_ascii_digit()) == Some(8)
        && local.bytes().skip(9).all(|byte| byte.is_ascii_digit());
    let time = local.parse().ok().filter(|_| is_compact).ok_or_else(|| {
        format!("{name} {} is not a date and time; write it like `20250106T020000`", quoted(value))
    })?;
    Ok((time, local != value))
}

fn rule(text: &str, start: &Start) -> Result<Rule, String> {
    let mut frequency = None;
    let (mut interval, mut week_start) = (1, Weekday::Monday);
    let (mut count, mut until) = (None, None);
    let (mut hours, mut minutes, mut seconds) = (None, None, None);
    let (mut days, mut positions) = (DayFilter::default(), vec![]);

    for part in text.split(';').filter(|part| !part.is_empty()) {
        let (name, value) = part.split_once('=').unwrap_or((part, ""));
        let part = Part { name, value };
        match name {
            "FREQ" => frequency = Some(part.frequency()?),
            "INTERVAL" => interval = part.number(value, 1..=i32::MAX.into())?,
            "WKST" => week_start = part.weekday(value)?,
            "COUNT" => count = Some(End::Count(part.number(value, 0..=MAX_COUNT)?)),
            "UNTIL" => until = Some(End::Until(start.until(value)?)),
            "BYSECOND" => seconds = Some(part.numbers(0..=59)?),
            "BYMINUTE" => minutes = Some(part.numbers(0..=59)?),
            "BYHOUR" => hours = Some(part.numbers(0..=23)?),
            "BYDAY" | "BYWEEKDAY" => part.weekdays(&mut days)?,
            "BYMONTHDAY" => days.month_days = part.ordinals(31)?,
            "BYYEARDAY" => days.year_days = part.ordinals(366)?,
            "BYWEEKNO" => days.week_numbers = part.ordinals(53)?,
            "BYMONTH" => days.months = part.numbers(1..=12)?,
            "BYEASTER" => days.days_from_easter = part.numbers(-366..=366)?,
            "BYSETPOS" => positions = part.ordinals(366)?,
            _ => {
                let name = quoted(name);
                return Err(format!("{name} is not a part of a rule; write one like {EXAMPLE}"));
            }
        }
    }
    let frequency = frequency
        .ok_or_else(|| format!("{} has no FREQ; add one, as in {EXAMPLE}", quoted(text)))?;
    if count.is_some() && until.is_some() {
        return Err("AWX does not allow both COUNT and UNTIL in a rule; keep one".into());
    }

    let time = start.time;
    let or_default = |given: Option<Vec<i64>>, steps_through: bool, all, at_start: i8| match given {
        Some(numbers) => Bits::from_iter(numbers),
        None if steps_through => Bits::below(all),
        None => Bits(1 << at_start),
    };
    Ok(Rule {
        start: local_secs(time),
        start_day: Day::of(time.date()),
        end: count.or(until),
        frequency,
        interval,
        week_start,
        days: fill_in_days(days, frequency, time),
        hours: or_default(hours, frequency <= Frequency::Hourly, 24, time.hour()),
        minutes: or_default(minutes, frequency == Frequency::Minutely, 60, time.minute()),
        seconds: or_default(seconds, false, 60, time.second()),
        positions,
    })
}

fn fill_in_days(mut days: DayFilter, frequency: Frequency, start: DateTime) -> DayFilter {
    days.nth_in_year = frequency == Frequency::Yearly && days.months.is_empty();
    if frequency < Frequency::Monthly {
        days.weekdays.extend(days.nth_weekdays.drain(..).map(|(_, weekday)| weekday));
    }
    if !days.names_days() {
        if frequency == Frequency::Weekly {
            days.weekdays.push(start.weekday());
        }
        if frequency >= Frequency::Monthly {
            days.month_days.push(start.day().into());
        }
        if frequency == Frequency::Yearly && days.months.is_empty() {
            days.months.push(start.month().into());
        }
    }
    days
}

/// One `NAME=VALUE` of a rule.
struct Part<'t> {
    name: &'t str,
    value: &'t str,
}

impl Part<'_> {
    fn frequency(&self) -> Result<Frequency, String> {
        Ok(match self.value {
            "MINUTELY" => Frequency::Minutely,
            "HOURLY" => Frequency::Hourly,
            "DAILY" => Frequency::Daily,
            "WEEKLY" => Frequency::Weekly,
            "MONTHLY" => Frequency::Monthly,
            "YEARLY" => Frequency::Yearly,
            _ => {
                let allowed = "MINUTELY, HOURLY, DAILY, WEEKLY, MONTHLY or YEARLY";
                return Err(self.takes(allowed, self.value));
            }
        })
    }

    fn number(&self, item: &str, range: RangeInclusive<i64>) -> Result<i64, String> {
        let number = item.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| self.takes(&format!("{} to {}", range.start(), range.end()), item))
    }

    fn numbers(&self, range: RangeInclusive<i64>) -> Result<Vec<i64>, String> {
        self.list(|item| self.number(item, range.clone()))
    }

    /// A position from the start, or if negative from the end.
    fn ordinal(&self, item: &str, most: i64) -> Result<i64, String> {
        let number = self.number(item, -most..=most).ok().filter(|&number| number != 0);
        number.ok_or_else(|| self.takes(&format!("1 to {most}, or -{most} to -1"), item))
    }

    fn ordinals(&self, most: i64) -> Result<Vec<i64>, String> {
        self.list(|item| self.ordinal(item, most))
    }

    fn list(&self, read: impl Fn(&str) -> Result<i64, String>) -> Result<Vec<i64>, String> {
        let mut numbers = self.value.split(',').map(read).collect::<Result<Vec<_>, _>>()?;
        numbers.sort_unstable();
        numbers.dedup();
        Ok(numbers)
    }

    fn weekday(&self, item: &str) -> Result<Weekday, String> {
        let names = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
        let mut weekdays = names.iter().zip(Weekday::Monday.cycle_forward());
        let found = weekdays.find_map(|(&name, weekday)| (name == item).then_some(weekday));
        found.ok_or_else(|| self.takes(&names.join(", "), item))
    }

    /// `MO,TU`, or with a position: `-1FR` or `FR(-1)`.
    fn weekdays(&self, days: &mut DayFilter) -> Result<(), String> {
        if self.name == "BYDAY" && self.value.starts_with(|letter: char| letter.is_ascii_digit()) {
            return Err(format!(
                "AWX does not allow a number before the day in BYDAY {}; \
                 write the second Monday as `BYDAY=MO;BYSETPOS=2`",
                quoted(self.value)
            ));
        }
        (days.weekdays, days.nth_weekdays) = (vec![], vec![]);
        for item in self.value.split(',') {
            let is_in_number = |letter: char| letter.is_ascii_digit() || "+-()".contains(letter);
            let weekday = self.weekday(item.trim_matches(is_in_number))?;
            match item.trim_matches(|letter: char| letter.is_alphabetic() || "()".contains(letter))
            {
                "" => days.weekdays.push(weekday),
                nth => days.nth_weekdays.push((self.ordinal(nth, 53)?, weekday)),
            }
        }
        Ok(())
    }

    fn takes(&self, allowed: &str, found: &str) -> String {
        format!("{} cannot be {}; it takes {allowed}", self.name, quoted(found))
    }
}
