//! The value of a cell, read in the light of its column.

use std::ops::ControlFlow;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::numeral::{Mark, Numeral};
use super::{Table, names};
use crate::model::Time;
use crate::model::quoted;
use crate::scenario::dates::{self, Order};
use crate::scenario::units;

/// A cell that is not empty. Pass one of its methods to [`Row::get`](super::Row::get).
#[derive(Clone, Copy, Debug)]
pub struct Cell<'r> {
    pub(super) table: &'r Table<'r>,
    pub(super) position: usize,
    pub(super) text: &'r str,
}

impl<'r> Cell<'r> {
    /// As written, without stray spaces.
    pub fn text(self) -> &'r str {
        self.text
    }

    /// A name, without the guard that [`guard`](super::guard) gave it.
    pub fn name(self) -> Result<&'r str, String> {
        Ok(names::unguard(self.text))
    }

    /// A list of names, as [`join_names`](super::join_names) writes it.
    pub fn names(self) -> Result<Vec<String>, String> {
        names::split_names(self.text)
    }

    /// As [`units::boolean`].
    pub fn boolean(self) -> Result<bool, String> {
        units::boolean(self.text)
    }

    /// As [`units::time`].
    pub fn time(self) -> Result<Time, String> {
        self.numeric(units::time)
    }

    /// As [`units::count`].
    pub fn count(self) -> Result<u64, String> {
        self.numeric(units::count)
    }

    /// As [`units::integer`].
    pub fn integer(self) -> Result<i64, String> {
        self.numeric(units::integer)
    }

    /// Parses the cell once its decimal comma and its marks of thousands are out of the way.
    pub fn numeric<T>(self, parse: impl FnOnce(&str) -> Result<T, String>) -> Result<T, String> {
        // Most cells need no study: a point sets off thousands only with three digits after it.
        let has_points =
            || self.table.habits[self.position].decimal_mark.get() == Some(&Some(Mark::Point));
        if units::plain_digits(self.text)
            .is_some_and(|(whole, decimals)| whole > 3 || decimals != 3 || has_points())
        {
            return parse(self.text);
        }
        let numeral = Numeral::leading(self.text);
        let mark = match numeral.evident_mark() {
            None if numeral.is_ambiguous() => self.column_mark(numeral)?,
            mark => mark.unwrap_or(Mark::Point),
        };
        parse(numeral.plain(mark, &mut self.table.scratch.borrow_mut()))
    }

    /// As [`dates::date`], with the order of day and month that the whole column shows.
    pub fn date(self, zone: &TimeZone) -> Result<Timestamp, String> {
        let order = &self.table.habits[self.position].date_order;
        dates::date_in_column(self.text, zone, || order.get_or_init(|| self.date_order()).clone())
    }

    /// The decimal mark that the column shows, or else the one that goes with the delimiter.
    fn column_mark(self, numeral: Numeral<'_>) -> Result<Mark, String> {
        let shown = self.table.habits[self.position].decimal_mark.get_or_init(|| {
            self.scan_column(|_, text| match Numeral::leading(text).evident_mark() {
                Some(mark) => ControlFlow::Break(mark),
                None => ControlFlow::Continue(()),
            })
        });
        let customary = if self.table.header.delimiter == b';' { Mark::Comma } else { Mark::Point };
        shown.or(numeral.has(customary).then_some(customary)).ok_or_else(|| {
            format!(
                "the mark in {} could set off decimals or thousands, and no other value in the \
                 column shows which; write thousands without a mark, or decimals to four places",
                quoted(self.text)
            )
        })
    }

    fn date_order(self) -> Result<Option<Order>, String> {
        let mut first = None;
        let conflict = self.scan_column(|line, text| {
            let Some(order) = dates::evident_order(text) else { return ControlFlow::Continue(()) };
            match *first.get_or_insert((order, line)) {
                (known, _) if known == order => ControlFlow::Continue(()),
                (_, first_line) => ControlFlow::Break(format!(
                    "lines {first_line} and {line} put the day and the month in different orders; \
                     write dates year first, as `2025-04-13`"
                )),
            }
        });
        conflict.map_or(Ok(first.map(|(order, _)| order)), Err)
    }

    /// Visits the line and text of each cell in the column. A faulty row is left to its reader.
    fn scan_column<T>(self, mut visit: impl FnMut(usize, &str) -> ControlFlow<T>) -> Option<T> {
        let mut rows = self.table.rows();
        while let Some(row) = rows.next_row().transpose() {
            if let Ok(row) = row
                && let Some(text) = row.text_at(self.position)
                && let ControlFlow::Break(found) = visit(row.line(), text)
            {
                return Some(found);
            }
        }
        None
    }
}
