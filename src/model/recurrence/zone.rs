//! Between a schedule's local times and instants.

use jiff::SignedDuration;
use jiff::Timestamp;
use jiff::civil::{DateTime, date};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};

use super::days::{EPOCH, local_secs};

/// The tables that AWX reads end before this, and it keeps standard time from then on.
const END_OF_TABLES: DateTime = date(2038, 1, 1).at(0, 0, 0, 0);

/// A time zone as AWX sees it.
#[derive(Clone, Debug)]
pub(super) struct Zone {
    tables: TimeZone,
    standard: Offset,
}

impl Zone {
    pub fn new(tables: TimeZone) -> Self {
        let offset_in = |month| {
            let instant = tables.to_timestamp(date(END_OF_TABLES.year() - 1, month, 1).into());
            tables.to_offset(instant.unwrap_or_default())
        };
        Self { standard: offset_in(1).min(offset_in(7)), tables }
    }

    /// The latest local time that the clocks have shown by an instant.
    pub fn reached_by(&self, instant: Timestamp) -> DateTime {
        let local = self.tables.to_datetime(instant);
        if local >= END_OF_TABLES {
            return self.standard.to_datetime(instant);
        }
        // While the clocks repeat an hour, they have shown all of it already.
        if let AmbiguousOffset::Fold { before, .. } = self.offset_at(local)
            && let Ok(first_time) = before.to_timestamp(local)
            && first_time < instant
            && let Some(change) = self.tables.following(first_time).next()
        {
            return before
                .to_datetime(change.timestamp())
                .saturating_sub(SignedDuration::from_secs(1));
        }
        local
    }

    fn offset_at(&self, local: DateTime) -> AmbiguousOffset {
        self.tables.to_ambiguous_timestamp(local).offset()
    }
}

/// Turns rising local seconds into instants, asking the zone only when its clocks change.
#[derive(Clone, Debug)]
pub(super) struct Clock<'z> {
    zone: &'z Zone,
    offset: Offset,
    /// The local second from which `offset` no longer holds.
    steady_until: i64,
}

impl<'z> Clock<'z> {
    pub fn new(zone: &'z Zone) -> Self {
        Self { zone, offset: Offset::UTC, steady_until: i64::MIN }
    }

    /// When the clocks first show a time, if they ever do.
    pub fn instant(&mut self, local: i64) -> Option<Timestamp> {
        if local >= self.steady_until {
            let time = EPOCH.checked_add(SignedDuration::from_secs(local)).ok()?;
            (self.offset, self.steady_until) = self.look_up(time)?;
        }
        Timestamp::from_second(local - i64::from(self.offset.seconds())).ok()
    }

    fn look_up(&self, time: DateTime) -> Option<(Offset, i64)> {
        let offset = match self.zone.offset_at(time) {
            _ if time >= END_OF_TABLES => return Some((self.zone.standard, i64::MAX)),
            AmbiguousOffset::Gap { .. } => return None,
            AmbiguousOffset::Unambiguous { offset } => offset,
            AmbiguousOffset::Fold { before, .. } => before,
        };
        let change = self.zone.tables.following(offset.to_timestamp(time).ok()?).next();
        let until = change.map_or(END_OF_TABLES, |change| offset.to_datetime(change.timestamp()));
        Some((offset, local_secs(until.min(END_OF_TABLES))))
    }
}
