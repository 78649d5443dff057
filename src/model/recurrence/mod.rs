//! A schedule's recurrence rule, expanded as AWX's parser (python-dateutil) expands it.
//!
//! Rules run on the local clock. Each can tell which times it picks on a given day without
//! looking at the days before, so the past costs nothing, and a whole hour is one bit mask, so
//! neither does a firing that an exclusion removes.

mod days;
mod firings;
mod parse;
mod rule;
mod zone;

use jiff::Timestamp;

pub use firings::Firings;
use rule::Rule;
use zone::Zone;

/// A rule in AWX's one-line form: a `DTSTART`, one or more `RRULE`s, and any `EXRULE`s.
#[derive(Clone, Debug)]
pub struct Recurrence {
    zone: Zone,
    /// Never empty.
    inclusions: Vec<Rule>,
    exclusions: Vec<Rule>,
}

impl Recurrence {
    /// Reads a rule, or says what is wrong with it and how to mend it.
    pub fn parse(text: &str) -> Result<Self, String> {
        parse::recurrence(text)
    }

    /// Whether its `DTSTART` is on a later day than this instant.
    pub fn begins_after(&self, instant: Timestamp) -> bool {
        let day = days::Day::of(self.zone.reached_by(instant).date());
        self.inclusions.iter().all(|rule| rule.start_day > day)
    }

    /// Its firings in `[from, until)`, in order.
    ///
    /// A local time that does not exist is skipped, and one that occurs twice fires the first time.
    pub fn between(&self, from: Timestamp, until: Timestamp) -> Firings<'_> {
        Firings::new(self, from, until)
    }
}

/// A set of numbers below 64: hours, minutes or seconds. It yields them in rising order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Bits(u64);

impl Bits {
    /// The numbers from 0 up to `end`, which is left out.
    fn below(end: i64) -> Self {
        Self((1 << end.clamp(0, 63)) - 1)
    }

    fn size(self) -> i64 {
        self.0.count_ones().into()
    }

    fn has(self, number: i64) -> bool {
        self.0 >> number & 1 == 1
    }

    /// The set of just the member at that position.
    fn only_nth(self, position: i64) -> Self {
        self.skip(position as usize).take(1).collect()
    }
}

impl Iterator for Bits {
    type Item = i64;

    fn next(&mut self) -> Option<i64> {
        let lowest = (self.0 != 0).then(|| self.0.trailing_zeros().into());
        self.0 &= self.0.wrapping_sub(1);
        lowest
    }
}

impl FromIterator<i64> for Bits {
    fn from_iter<I: IntoIterator<Item = i64>>(numbers: I) -> Self {
        Self(numbers.into_iter().fold(0, |bits, number| bits | 1 << number))
    }
}
