//! A table for people, which [`terminal`](super::terminal) and [`page`](super::page) both show.

use super::human;
use crate::model::Unit;
use crate::stats::{Basis, Estimate};

/// What the mark on a figure with [`Basis::TooFewJobs`] means.
pub const TOO_FEW_JOBS: &str =
    "* rests on too few jobs to trust; lengthen `duration` or raise --replications";

/// One cell. Text converts into one.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    /// What it shows.
    pub text: String,
    /// What it sorts by. A column with any such cell is aligned to the right.
    pub value: Option<f64>,
    /// Shown with the text, less prominently.
    pub interval: Option<String>,
    /// Whether it is a name, which a terminal may cut short.
    pub is_name: bool,
    /// Whether it carries the mark that [`TOO_FEW_JOBS`] explains.
    pub is_thin: bool,
}

impl Cell {
    /// A user's name for something.
    pub fn name(name: &str) -> Self {
        Self { is_name: true, ..name.into() }
    }

    /// A number in its unit, or a dash.
    pub fn value(value: impl Into<Option<f64>>, unit: Unit) -> Self {
        let value = value.into();
        let text = value.map_or(human::NONE.into(), |value| human::value(value, unit));
        Self { value: value.or(Some(f64::NEG_INFINITY)), ..text.into() }
    }

    /// An estimate with its interval, or a dash.
    pub fn estimate(estimate: Option<&Estimate>, unit: Unit) -> Self {
        let interval = estimate.and_then(|estimate| human::interval(estimate, unit));
        Self { interval, ..Self::without_interval(estimate, unit) }
    }

    /// An estimate where there is no room for its interval.
    pub fn without_interval(estimate: Option<&Estimate>, unit: Unit) -> Self {
        let is_thin = estimate.is_some_and(|estimate| estimate.basis == Basis::TooFewJobs);
        Self { is_thin, ..Self::value(estimate.map(|estimate| estimate.value), unit) }
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// Titles, and rows of cells.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub(super) titles: Vec<String>,
    pub(super) rows: Vec<Vec<Cell>>,
}

impl Table {
    /// An empty table with these titles.
    pub fn new(titles: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { titles: titles.into_iter().map(Into::into).collect(), rows: vec![] }
    }

    /// Adds a row.
    pub fn row(&mut self, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Whether it needs [`TOO_FEW_JOBS`] below it.
    pub fn has_thin_figures(&self) -> bool {
        self.rows.iter().flatten().any(|cell| cell.is_thin)
    }

    pub(super) fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row.get(column).is_some_and(|cell| cell.value.is_some()))
    }
}
