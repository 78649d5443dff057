//! Axes with round ticks in human units.

use std::ops::Range;

use jiff::SignedDuration;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::model::{Model, Time, Unit};
use crate::report::human;

/// Steps that look round on a clock, in seconds.
const CLOCK_STEPS: [u64; 21] = [
    1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, 86_400,
    172_800, 604_800, 1_209_600,
];
const MOST_TICKS: f64 = 6.0;
const MOST_DATES: f64 = 8.0;
const NAME_WIDTH: usize = 32;

/// A range of values, and where it is labelled.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) range: Range<f64>,
    pub(super) ticks: Vec<(f64, String)>,
    pub(super) title: String,
    /// Lines cross the chart at values, but not at names.
    pub(super) has_grid: bool,
}

impl Axis {
    /// Covers zero and these values.
    pub fn of(unit: Unit, values: impl IntoIterator<Item = f64>) -> Self {
        Self::spanning(unit, values.into_iter().chain([0.0]))
    }

    /// Covers these values, and need not reach zero. [`Unit::Jobs`] suits any plain number.
    pub fn spanning(unit: Unit, values: impl IntoIterator<Item = f64>) -> Self {
        let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = match finite.fold((f64::INFINITY, f64::NEG_INFINITY), widen) {
            (low, high) if low < high => (low, high),
            (only, _) if only.is_finite() => (only, only + only.abs().max(1.0)),
            _ => (0.0, 1.0),
        };
        let least = (high - low) / MOST_TICKS;
        let step = if unit == Unit::Seconds { clock_step(least) } else { round_step(least) };
        let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
        let ticks = (0..=(last - first) as u32).map(|tick| (first + f64::from(tick)) * step);
        let ticks = ticks.map(|at| (at, human::value(at, unit))).collect();
        Self { range: first * step..last * step, ticks, title: String::new(), has_grid: true }
    }

    /// Seconds from time zero over a period, labelled with the scenario's local dates.
    pub fn dates(model: &Model, period: Range<Time>) -> Self {
        let (from, until) = (period.start, period.end.max(period.start + Time::SECOND));
        let step = clock_step((until - from).secs() / MOST_DATES).max(1.0) as i64;
        let format = match step {
            ..60 => "%H:%M:%S",
            60..10_800 => "%H:%M",
            10_800..86_400 => "%a %H:%M",
            86_400..1_209_600 => "%a %-d %b",
            _ => "%-d %b %Y",
        };
        // Counted on the wall clock, so that ticks stay round when the clocks change.
        let first = from.date(model.start);
        let wall = model.time_zone.to_datetime(first);
        let tick = |count: i64| {
            let wall = wall.start_of_day().checked_add(SignedDuration::from_secs(count * step));
            model.time_zone.to_timestamp(wall.ok()?).ok()
        };
        let skipped = wall.duration_since(wall.start_of_day()).as_secs() / step;
        let ticks = (skipped..).map_while(tick).filter(|&date| date >= first);
        let ticks = ticks.map(|date| Time::of(date, model.start)).take_while(|&at| at <= until);
        let zone = human::zone(model);
        Self {
            range: from.secs()..until.secs(),
            ticks: ticks.map(|at| (at.secs(), human::date(model, at, format))).collect(),
            title: format!("from {} ({zone})", human::date(model, from, "%a %-d %b %Y")),
            has_grid: true,
        }
    }

    /// A slot for each name; that of the first runs from 0 to 1.
    pub fn names(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let label = |(slot, name): (usize, String)| (slot as f64 + 0.5, name);
        let names = names.into_iter().map(|name| human::clipped(name.as_ref(), NAME_WIDTH));
        let ticks: Vec<_> = names.enumerate().map(label).collect();
        Self { range: 0.0..ticks.len().max(1) as f64, ticks, title: String::new(), has_grid: false }
    }

    /// With a title beside it.
    pub fn titled(self, title: &str) -> Self {
        Self { title: human::clipped(title, 80), ..self }
    }

    /// Running the other way, so that the first of a vertical axis's names is at the top.
    pub(super) fn reversed(self) -> Self {
        Self { range: self.range.end..self.range.start, ..self }
    }

    /// With no more labels than this, evenly spread.
    pub(super) fn thinned(self, most: usize) -> Self {
        let every = self.ticks.len().div_ceil(most.max(1)).max(1);
        Self { ticks: self.ticks.into_iter().step_by(every).collect(), ..self }
    }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = libm::exp10(libm::log10(least).floor());
    [1.0, 2.0, 5.0]
        .map(|times| times * power)
        .into_iter()
        .find(|&it| it >= least)
        .unwrap_or(10.0 * power)
}

fn clock_step(least: f64) -> f64 {
    let day = Time::DAY.secs();
    let on_clock = CLOCK_STEPS.into_iter().map(|step| step as f64).find(|&step| step >= least);
    if least < 1.0 { round_step(least) } else { on_clock.unwrap_or(day * round_step(least / day)) }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (first, last): (i32, i32)) -> i32 {
        let along = (value - self.range.start) / (self.range.end - self.range.start);
        first + (along.clamp(0.0, 1.0) * f64::from(last - first)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let is_wanted = !hint.weight().allow_light_points();
        self.ticks.iter().filter(|_| is_wanted).map(|&(at, _)| at).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks
            .iter()
            .find(|(at, _)| at == value)
            .map(|(_, label)| label.clone())
            .unwrap_or_default()
    }
}
