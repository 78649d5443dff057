//! One `RRULE` or `EXRULE`: which local times it picks on a day.

use jiff::civil::Weekday;

use super::Bits;
use super::days::{DAY_SECS, Day, DayFilter};

/// The period that a rule steps by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Frequency {
    Minutely,
    Hourly,
    Daily,
    Weekly,
    Monthly,
    Yearly,
}

/// Where a rule stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    /// At this local second, which may still fire.
    Until(i64),
    /// After this many times, those that are excluded or do not exist among them.
    Count(i64),
}

/// Some minutes of one hour, each at the same second.
#[derive(Clone, Copy, Debug)]
pub(super) struct Picked {
    pub hour: i64,
    pub minutes: Bits,
    pub second: i64,
}

impl Picked {
    /// Its times, in seconds from midnight.
    pub fn times(self) -> impl Iterator<Item = i64> {
        self.minutes.map(move |minute| self.hour * 3600 + minute * 60 + self.second)
    }
}

/// Where a day stands among those of its period that pass the filter.
#[derive(Clone, Copy, Debug)]
struct Rank {
    day: Day,
    before: i64,
    total: i64,
    period_end: Day,
}

/// A rule that is asked about days in rising order.
#[derive(Clone, Debug)]
pub(super) struct Cursor<'r> {
    rule: &'r Rule,
    /// The last local second at which it may fire.
    pub last: i64,
    /// The latest, so that a period is counted through only once.
    rank: Option<Rank>,
}

impl Cursor<'_> {
    /// Hands over its times on a day, in no order and maybe twice.
    pub fn pick(&mut self, day: Day, take: impl FnMut(Picked)) {
        self.rule.pick(day, self.last, &mut self.rank, take);
    }
}

/// A rule whose missing parts have been filled in from its start.
#[derive(Clone, Debug)]
pub(super) struct Rule {
    /// In local seconds.
    pub start: i64,
    pub start_day: Day,
    pub end: Option<End>,
    pub frequency: Frequency,
    /// At least 1.
    pub interval: i64,
    pub week_start: Weekday,
    pub days: DayFilter,
    pub hours: Bits,
    pub minutes: Bits,
    pub seconds: Bits,
    /// `BYSETPOS`: if not empty, which of each period's times are kept.
    pub positions: Vec<i64>,
}

impl Rule {
    /// A cursor for days up to the one numbered `last_day`.
    pub fn cursor(&self, last_day: i64) -> Cursor<'_> {
        Cursor { rule: self, last: self.last(last_day), rank: None }
    }

    /// The last local second at which it may fire, as far as that matters up to a given day.
    fn last(&self, last_day: i64) -> i64 {
        let mut left = match self.end {
            None => return i64::MAX,
            Some(End::Until(last)) => return last,
            Some(End::Count(0)) => return self.start - 1,
            Some(End::Count(count)) => count as usize,
        };
        let (mut times, mut rank) = (Vec::new(), None);
        for day in self.start_day.through(last_day) {
            times.clear();
            self.pick(day, i64::MAX, &mut rank, |picked| times.extend(picked.times()));
            times.sort_unstable();
            times.dedup();
            match times.get(left - 1) {
                Some(time) => return day.number * DAY_SECS + time,
                None => left -= times.len(),
            }
        }
        i64::MAX
    }

    fn pick(&self, day: Day, last: i64, rank: &mut Option<Rank>, mut take: impl FnMut(Picked)) {
        let midnight = day.number * DAY_SECS;
        if midnight > last || !self.steps_on(day) || !self.days.passes(day, self.week_start) {
            return;
        }
        let is_cut_short = self.start > midnight || last < midnight + DAY_SECS;
        let mut take_all = |hours: Bits, minutes: Bits, seconds: Bits| {
            for hour in hours {
                let on_the_hour = midnight + hour * 3600;
                let stepped = minutes.0 & self.steps_in_hour(on_the_hour).0;
                for second in seconds {
                    let mut minutes = Bits(stepped);
                    if is_cut_short {
                        let first = on_the_hour + second;
                        let up_to =
                            |time: i64| Bits::below(time.saturating_sub(first).div_euclid(60) + 1);
                        minutes.0 &= up_to(last).0 & !up_to(self.start - 1).0;
                    }
                    take(Picked { hour, minutes, second });
                }
            }
        };
        if self.positions.is_empty() {
            take_all(self.hours, self.minutes, self.seconds);
        } else {
            self.pick_by_position(*rank.insert(self.rank(day, *rank)), take_all);
        }
    }

    /// Whether the day lies in a period that `interval` does not step over.
    fn steps_on(&self, day: Day) -> bool {
        let period = |day: Day| match self.frequency {
            Frequency::Minutely | Frequency::Hourly => 0,
            Frequency::Daily => day.number,
            Frequency::Weekly => (day.number - day.days_into_week(self.week_start)).div_euclid(7),
            Frequency::Monthly => i64::from(day.date.year()) * 12 + i64::from(day.date.month()),
            Frequency::Yearly => day.date.year().into(),
        };
        self.interval == 1 || (period(day) - period(self.start_day)) % self.interval == 0
    }

    /// The minutes of an hour that `interval` does not step over.
    fn steps_in_hour(&self, on_the_hour: i64) -> Bits {
        let periods_to_step = |period: i64| {
            (self.start.div_euclid(period) - on_the_hour / period).rem_euclid(self.interval)
        };
        match self.frequency {
            _ if self.interval == 1 => Bits::below(60),
            Frequency::Minutely => {
                (periods_to_step(60)..60).step_by(self.interval as usize).collect()
            }
            Frequency::Hourly if periods_to_step(3600) != 0 => Bits::default(),
            _ => Bits::below(60),
        }
    }

    /// A period's times are every combination of its days, hours, minutes and seconds, so a
    /// position among them is a number with those four as its digits.
    fn pick_by_position(&self, rank: Rank, mut take_all: impl FnMut(Bits, Bits, Bits)) {
        let spans_hours = self.frequency > Frequency::Hourly;
        let spans_minutes = self.frequency > Frequency::Minutely;
        let per_minute = self.seconds.size();
        let per_hour = per_minute * if spans_minutes { self.minutes.size() } else { 1 };
        let per_day = per_hour * if spans_hours { self.hours.size() } else { 1 };
        for &position in &self.positions {
            let in_period =
                if position > 0 { position - 1 } else { rank.total * per_day + position };
            let nth = in_period - rank.before * per_day;
            if (0..per_day).contains(&nth) {
                let digit = |all: Bits, spanned, nth| if spanned { all.only_nth(nth) } else { all };
                take_all(
                    digit(self.hours, spans_hours, nth / per_hour),
                    digit(self.minutes, spans_minutes, nth % per_hour / per_minute),
                    self.seconds.only_nth(nth % per_minute),
                );
            }
        }
    }

    fn rank(&self, day: Day, earlier: Option<Rank>) -> Rank {
        let passing = |first: Day, last: i64| {
            first.through(last).filter(|&day| self.days.passes(day, self.week_start)).count() as i64
        };
        if let Some(earlier) = earlier.filter(|earlier| day <= earlier.period_end) {
            let before = earlier.before + passing(earlier.day, day.number - 1);
            return Rank { day, before, ..earlier };
        }
        let date = day.date;
        let (first, last) = match self.frequency {
            Frequency::Minutely | Frequency::Hourly | Frequency::Daily => (day, day),
            Frequency::Weekly => {
                // dateutil begins the first week at the start, but not the first month or year.
                let first = day.plus(-day.days_into_week(self.week_start));
                (first.max(self.start_day), first.plus(6))
            }
            Frequency::Monthly => (Day::of(date.first_of_month()), Day::of(date.last_of_month())),
            Frequency::Yearly => (Day::of(date.first_of_year()), Day::of(date.last_of_year())),
        };
        let before = passing(first, day.number - 1);
        Rank { day, before, total: before + passing(day, last.number), period_end: last }
    }
}
