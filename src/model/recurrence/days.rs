//! Local days, and the parts of a rule that choose among them.

use jiff::ToSpan;
use jiff::civil::{Date, DateTime, Weekday, date};

pub(super) const DAY_SECS: i64 = 24 * 3600;
/// Local seconds and days count from here, as if the clocks never changed.
pub(super) const EPOCH: DateTime = date(1970, 1, 1).at(0, 0, 0, 0);

/// A local time in seconds from [`EPOCH`].
pub(super) fn local_secs(time: DateTime) -> i64 {
    time.duration_since(EPOCH).as_secs()
}

/// A date, with its number from [`EPOCH`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Day {
    pub number: i64,
    pub date: Date,
}

impl Day {
    pub fn of(date: Date) -> Self {
        Self { number: local_secs(date.into()) / DAY_SECS, date }
    }

    pub fn plus(self, days: i64) -> Self {
        Self::of(self.date.saturating_add(days.days()))
    }

    pub fn tomorrow(self) -> Option<Self> {
        Some(Self { number: self.number + 1, date: self.date.tomorrow().ok()? })
    }

    /// This day and those after it, up to the day numbered `last`.
    pub fn through(self, last: i64) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |day| day.tomorrow())
            .take_while(move |day| day.number <= last)
    }

    /// How many days of its week come before it.
    pub fn days_into_week(self, week_start: Weekday) -> i64 {
        self.date.weekday().since(week_start).into()
    }
}

/// A day passes if each list is empty or names it. A negative number counts from the end.
#[derive(Clone, Debug, Default)]
pub(super) struct DayFilter {
    pub months: Vec<i64>,
    pub month_days: Vec<i64>,
    pub year_days: Vec<i64>,
    pub week_numbers: Vec<i64>,
    pub days_from_easter: Vec<i64>,
    pub weekdays: Vec<Weekday>,
    /// `-1FR` is the last Friday. Unlike RFC 5545, dateutil wants these and `weekdays` to agree.
    pub nth_weekdays: Vec<(i64, Weekday)>,
    /// Whether `nth_weekdays` count through the year, and not the month.
    pub nth_in_year: bool,
}

impl DayFilter {
    /// Whether anything but months is given. If not, a rule takes its day from its start.
    pub fn names_days(&self) -> bool {
        let numbered =
            [&self.month_days, &self.year_days, &self.week_numbers, &self.days_from_easter];
        numbered.iter().any(|list| !list.is_empty())
            || !self.weekdays.is_empty()
            || !self.nth_weekdays.is_empty()
    }

    pub fn passes(&self, day: Day, week_start: Weekday) -> bool {
        let date = day.date;
        passes(&self.months, |month| month == i64::from(date.month()))
            && passes(&self.weekdays, |weekday| weekday == date.weekday())
            && passes(&self.month_days, |nth| Place::in_month(date).is(nth))
            && passes(&self.year_days, |nth| Place::in_year(date).is(nth))
            && passes(&self.nth_weekdays, |(nth, weekday)| {
                let place = if self.nth_in_year { Place::in_year } else { Place::in_month };
                weekday == date.weekday() && place(date).in_weeks().is(nth)
            })
            && passes(&self.week_numbers, |nth| {
                // A week belongs to the year that has its fourth day.
                let middle = day.plus(3 - day.days_into_week(week_start));
                Place::in_year(middle.date).in_weeks().is(nth)
            })
            && passes(&self.days_from_easter, |days| {
                i64::from(date.day_of_year()) == easter_day_of_year(date) + days
            })
    }
}

fn passes<T: Copy>(list: &[T], names_it: impl Fn(T) -> bool) -> bool {
    list.is_empty() || list.iter().copied().any(names_it)
}

/// How many days of a month or a year come before and after one of them.
#[derive(Clone, Copy)]
struct Place {
    before: i64,
    after: i64,
}

impl Place {
    fn in_month(date: Date) -> Self {
        Self::of(date.day().into(), date.days_in_month().into())
    }

    fn in_year(date: Date) -> Self {
        Self::of(date.day_of_year().into(), date.days_in_year().into())
    }

    fn of(nth: i64, total: i64) -> Self {
        Self { before: nth - 1, after: total - nth }
    }

    /// Among the days that share its weekday.
    fn in_weeks(self) -> Self {
        Self { before: self.before / 7, after: self.after / 7 }
    }

    fn is(self, nth: i64) -> bool {
        nth == self.before + 1 || nth == -self.after - 1
    }
}

/// Western Easter in the year of `date`, by the anonymous Gregorian algorithm.
fn easter_day_of_year(date: Date) -> i64 {
    let year = i64::from(date.year());
    let (golden, century, rest) = (year % 19, year / 100, year % 100);
    let lunar = (century - (century + 8) / 25 + 1) / 3;
    let to_full_moon = (19 * golden + century - century / 4 - lunar + 15) % 30;
    let to_sunday = (32 + 2 * (century % 4) + 2 * (rest / 4) - to_full_moon - rest % 4) % 7;
    let late_weeks = (golden + 11 * to_full_moon + 22 * to_sunday) / 451;
    let march_22 = 81 + i64::from(date.in_leap_year());
    march_22 + to_full_moon + to_sunday - 7 * late_weeks
}
