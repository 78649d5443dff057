//! How arrivals follow the hour of the day and the day of the week.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::rounded;
use crate::model::{Time, WEEK_HOURS};

/// An amount for each hour of the local week, from Monday 00:00.
pub(super) type Week = [f64; WEEK_HOURS];

/// Fewer arrivals than this show no pattern of their own.
const FEWEST: f64 = 20.0;
/// Every zone's offset is a multiple of this.
const STEP: Time = Time::from_secs(15 * 60);

/// The time that a history covers, on the local clock.
pub(super) struct Calendar<'z> {
    zone: &'z TimeZone,
    start: Timestamp,
    /// How many hours of the history fall in each hour of the week.
    hours: Week,
}

impl<'z> Calendar<'z> {
    pub fn new(zone: &'z TimeZone, start: Timestamp, span: Time) -> Self {
        let mut calendar = Self { zone, start, hours: [0.0; WEEK_HOURS] };
        let phase = STEP - Time::from_secs(start.as_second().rem_euclid(15 * 60) as u64);
        let mut at = Time::ZERO;
        while at < span {
            let next = (at + Time::SECOND).next_tick(STEP, phase).min(span);
            calendar.hours[calendar.slot(at)] += (next - at).secs() / Time::HOUR.secs();
            at = next;
        }
        calendar
    }

    fn slot(&self, at: Time) -> usize {
        let local = self.zone.to_datetime(at.date(self.start));
        local.weekday().to_monday_zero_offset() as usize * 24 + local.hour() as usize
    }

    pub fn count<'t>(&self, arrivals: impl IntoIterator<Item = &'t Time>) -> Week {
        let mut counts = [0.0; WEEK_HOURS];
        arrivals.into_iter().for_each(|&at| counts[self.slot(at)] += 1.0);
        counts
    }

    /// How many arrivals a rate of one an hour gives, in each hour of the week.
    pub fn expected(&self, rhythm: &Rhythm) -> Week {
        let [hours, days] = &rhythm.0;
        std::array::from_fn(|slot| self.hours[slot] * hours[slot % 24] * days[slot / 24])
    }
}

/// Weights for the hours, then for the weekdays.
#[derive(Clone, PartialEq)]
pub(super) struct Rhythm(pub [Vec<f64>; 2]);

impl Rhythm {
    pub const KEYS: [&str; 2] = ["hours", "weekdays"];

    pub fn flat() -> Self {
        Self([vec![1.0; 24], vec![1.0; 7]])
    }

    /// Takes on the hours or weekdays of `counts` where chance does not explain the difference.
    /// Weights that followed chance would make every run peak where the history happened to.
    pub fn refined(&self, counts: &Week, calendar: &Calendar) -> Self {
        let total: f64 = counts.iter().sum();
        let mut refined = self.clone();
        let cells: [fn(usize) -> usize; 2] = [|slot| slot % 24, |slot| slot / 24];
        for (axis, cell) in cells.into_iter().enumerate().filter(|_| total >= FEWEST) {
            let expected = calendar.expected(&refined);
            let scale = total / expected.iter().sum::<f64>();
            let weights = &mut refined.0[axis];
            let mut pairs = vec![(0.0, 0.0); weights.len()];
            for slot in 0..WEEK_HOURS {
                pairs[cell(slot)].0 += counts[slot];
                pairs[cell(slot)].1 += expected[slot] * scale;
            }
            if !is_beyond_chance(&pairs) {
                continue;
            }
            for (weight, (seen, expected)) in weights.iter_mut().zip(pairs) {
                if expected > 0.0 {
                    *weight = rounded(*weight * seen / expected, 2);
                }
            }
        }
        refined
    }
}

/// A G-test of counts seen against counts expected, at a level of about 1%.
fn is_beyond_chance(pairs: &[(f64, f64)]) -> bool {
    let freedom = pairs.iter().filter(|(_, expected)| *expected > 0.0).count() as f64 - 1.0;
    let terms = pairs.iter().filter(|(seen, _)| *seen > 0.0);
    let statistic: f64 =
        terms.map(|(seen, expected)| 2.0 * seen * libm::log(seen / expected)).sum();
    freedom >= 1.0 && statistic > freedom + 3.0 * (2.0 * freedom).sqrt() + 1.0
}
