//! The firings of a whole schedule, a local day at a time.

use std::ops::Range;

use jiff::Timestamp;

use super::days::{DAY_SECS, Day};
use super::rule::{Cursor, Picked, Rule};
use super::zone::Clock;
use super::{Bits, Recurrence};

/// The firings of a [`Recurrence`].
#[derive(Clone, Debug)]
pub struct Firings<'r> {
    window: Range<Timestamp>,
    inclusions: Vec<Cursor<'r>>,
    exclusions: Vec<Cursor<'r>>,
    next_day: Option<Day>,
    last_day: i64,
    sheet: DaySheet,
    /// The local seconds still to come on the current day, latest first.
    due: Vec<i64>,
    clock: Clock<'r>,
}

impl<'r> Firings<'r> {
    pub(super) fn new(recurrence: &'r Recurrence, from: Timestamp, until: Timestamp) -> Self {
        let Recurrence { zone, inclusions, exclusions } = recurrence;
        let day_of = |instant| Day::of(zone.reached_by(instant).date());
        let last_day = day_of(until).number;
        let cursors = |rules: &'r [Rule]| -> Vec<_> {
            rules.iter().map(|rule| rule.cursor(last_day)).collect()
        };
        let seconds = inclusions.iter().flat_map(|rule| rule.seconds).collect();
        let next_day = inclusions.first().map(|rule| rule.start_day.max(day_of(from)));
        let inclusions = cursors(inclusions);
        let last = inclusions.iter().fold(i64::MIN, |latest, rule| latest.max(rule.last));
        Self {
            window: from..until,
            inclusions,
            exclusions: cursors(exclusions),
            next_day,
            last_day: last_day.min(last.div_euclid(DAY_SECS)),
            sheet: DaySheet::new(seconds),
            due: Vec::new(),
            clock: Clock::new(zone),
        }
    }

    fn expand(&mut self, day: Day) {
        for rule in &mut self.inclusions {
            rule.pick(day, |picked| self.sheet.add(picked));
        }
        if self.sheet.hours == Bits::default() {
            return;
        }
        for rule in &mut self.exclusions {
            rule.pick(day, |picked| self.sheet.remove(picked));
        }
        self.sheet.drain(|time| self.due.push(day.number * DAY_SECS + time));
        self.due.sort_unstable_by(|earlier, later| later.cmp(earlier));
    }
}

impl Iterator for Firings<'_> {
    type Item = Timestamp;

    fn next(&mut self) -> Option<Timestamp> {
        loop {
            while let Some(local) = self.due.pop() {
                match self.clock.instant(local) {
                    Some(instant) if self.window.contains(&instant) => return Some(instant),
                    _ => {}
                }
            }
            let day = self.next_day.filter(|day| day.number <= self.last_day)?;
            self.next_day = day.tomorrow();
            self.expand(day);
        }
    }
}

/// A set of times of one day.
#[derive(Clone, Debug)]
struct DaySheet {
    /// The seconds at which the schedule can fire at all; as a rule, just one.
    seconds: Bits,
    /// For each of those, the minutes of each hour.
    minutes: Vec<[Bits; 24]>,
    /// The hours that may have any.
    hours: Bits,
}

impl DaySheet {
    fn new(seconds: Bits) -> Self {
        Self { seconds, minutes: seconds.map(|_| Default::default()).collect(), hours: Bits(0) }
    }

    fn add(&mut self, picked: Picked) {
        self.hours.0 |= 1 << picked.hour;
        self.minutes_of(picked).0 |= picked.minutes.0;
    }

    fn remove(&mut self, picked: Picked) {
        if self.seconds.has(picked.second) {
            self.minutes_of(picked).0 &= !picked.minutes.0;
        }
    }

    fn minutes_of(&mut self, picked: Picked) -> &mut Bits {
        let earlier_seconds = Bits(self.seconds.0 & Bits::below(picked.second).0);
        &mut self.minutes[earlier_seconds.size() as usize][picked.hour as usize]
    }

    /// Empties it, handing over each time in seconds from midnight.
    fn drain(&mut self, mut take: impl FnMut(i64)) {
        for hour in std::mem::take(&mut self.hours) {
            for (second, by_hour) in self.seconds.zip(&mut self.minutes) {
                let minutes = std::mem::take(&mut by_hour[hour as usize]);
                Picked { hour, minutes, second }.times().for_each(&mut take);
            }
        }
    }
}
