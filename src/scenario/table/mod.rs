//! The reader of CSV files, however they were saved.
//!
//! ```
//! use forkcast::scenario::table::{Cell, Column, Table};
//!
//! let text = "Launches in May\n\nAt;Job Template;Forks\n1,5;deploy;\n";
//! let columns = [
//!     Column::required("at"),
//!     Column::required("template").or(&["job_template"]),
//!     Column::optional("forks"),
//! ];
//! let (table, [at, template, forks]) = Table::open(text, columns)?;
//! let mut rows = table.rows();
//! while let Some(row) = rows.next_row()? {
//!     assert_eq!(row.line(), 4);
//!     assert_eq!(row.need(at, Cell::time)?.secs(), 1.5);
//!     assert_eq!(row.need(template, Cell::name)?, "deploy");
//!     assert_eq!(row.get(forks, Cell::count)?, None);
//! }
//! # Ok::<(), forkcast::scenario::table::TableError>(())
//! ```

mod cell;
mod header;
mod names;
mod numeral;
mod rows;

use std::cell::{OnceCell, RefCell};

pub use cell::Cell;
pub use header::{Column, Field};
pub use names::{guard, join_names, split_names, unguard};
pub use rows::{Row, Rows};

use super::dates::Order;
use header::Header;
use numeral::Mark;

/// A fault in a table. The caller adds the file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct TableError {
    /// From 1, as an editor counts.
    pub line: usize,
    /// The column and the value if there is one, the cause and the remedy.
    pub message: String,
}

/// A CSV text whose delimiter and header have been found.
#[derive(Debug)]
pub struct Table<'t> {
    text: &'t str,
    header: Header,
    /// One for each cell of the header.
    habits: Vec<Habits>,
    /// Where a number is rewritten, so that no row allocates.
    scratch: RefCell<String>,
}

/// How a column spells its values. Each is looked up when a cell first leaves it open.
#[derive(Clone, Debug, Default)]
struct Habits {
    decimal_mark: OnceCell<Option<Mark>>,
    date_order: OnceCell<Result<Option<Order>, String>>,
}

impl<'t> Table<'t> {
    /// Finds the header that names these columns, and gives a [`Field`] for each.
    pub fn open<const N: usize>(
        text: &'t str,
        columns: [Column; N],
    ) -> Result<(Self, [Field; N]), TableError> {
        let (header, fields) = Header::find(text, columns)?;
        let habits = vec![Habits::default(); header.titles.len()];
        Ok((Self { text, header, habits, scratch: RefCell::default() }, fields))
    }

    /// The line of the header.
    pub fn header_line(&self) -> usize {
        self.header.line
    }

    /// The titles in the header that no column claimed, as written.
    pub fn unknown_columns(&self) -> &[String] {
        &self.header.unknown
    }

    /// The rows below the header. They can be read more than once.
    pub fn rows(&self) -> Rows<'_> {
        Rows::new(self)
    }
}
