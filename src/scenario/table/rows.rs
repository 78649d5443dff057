//! The rows of a table, one at a time, with the lines that they are on.

use csv::{Reader, ReaderBuilder, StringRecord};

use super::{Cell, Field, Table, TableError};
use crate::model::quoted;

/// The records of a text from some byte on, whatever they hold.
#[derive(Debug)]
pub(super) struct Records<'t> {
    text: &'t str,
    reader: Reader<&'t [u8]>,
    /// The byte of the text at which the reader began.
    origin: usize,
    /// The byte at which the current record begins.
    start: usize,
    /// Old Mac files end their lines with a carriage return alone.
    line_end: u8,
    pub line: usize,
    pub cells: StringRecord,
}

impl<'t> Records<'t> {
    pub fn new(text: &'t str, delimiter: u8, origin: usize) -> Self {
        let reader = ReaderBuilder::new()
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true)
            .from_reader(&text.as_bytes()[origin..]);
        let line_end = if text.contains('\n') { b'\n' } else { b'\r' };
        Self { text, reader, origin, start: 0, line_end, line: 1, cells: StringRecord::new() }
    }

    /// Moves to the next record, if there is one.
    pub fn advance(&mut self) -> bool {
        // The reader's own line count lags behind after an empty line or a CRLF.
        let (bytes, end) = (self.text.as_bytes(), self.end());
        let start = end + bytes[end..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        self.line += bytes[self.start..start].iter().filter(|&&byte| byte == self.line_end).count();
        self.start = start;
        // Reading records of any length from valid UTF-8 in memory cannot fail.
        self.reader.read_record(&mut self.cells).unwrap_or(false)
    }

    /// The byte after the current record.
    pub fn end(&self) -> usize {
        self.origin + self.reader.position().byte() as usize
    }

    /// Whether a quote that is never closed has made one cell of the lines below it.
    fn swallows_lines(&self) -> bool {
        let raw = || self.text.as_bytes()[self.start..self.end()].iter();
        self.cells.as_slice().as_bytes().contains(&self.line_end)
            && raw().filter(|&&byte| byte == b'"').count() % 2 == 1
    }
}

/// A cell without stray spaces, or the quotes that a space before them hid from the CSV reader.
pub(super) fn tidy(cell: &str) -> &str {
    let trimmed = cell.trim();
    let hidden = trimmed.strip_prefix('"').filter(|_| cell.starts_with(' '));
    hidden.and_then(|inner| inner.strip_suffix('"')).unwrap_or(trimmed)
}

/// The rows below a header, without empty ones and comments.
#[derive(Debug)]
pub struct Rows<'t> {
    table: &'t Table<'t>,
    records: Records<'t>,
}

impl<'t> Rows<'t> {
    pub(super) fn new(table: &'t Table<'t>) -> Self {
        Self { table, records: Records::new(table.text, table.header.delimiter, table.header.end) }
    }

    /// The next row, or `None` after the last.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>, TableError> {
        let width = self.table.header.titles.len();
        while self.records.advance() {
            let (line, cells) = (self.records.line, &self.records.cells);
            if self.records.swallows_lines() {
                let message = "a quote is never closed; close it, or double it as `\"\"`".into();
                return Err(TableError { line, message });
            }
            let is_filled = |cell: &str| !tidy(cell).is_empty();
            let filled = (0..cells.len()).rfind(|&at| is_filled(&cells[at])).map_or(0, |at| at + 1);
            let fits = cells.len() >= width && filled <= width;
            let is_comment = cells.as_slice().starts_with('#') && (!fits || filled == 1);
            if filled == 0 || is_comment {
                continue;
            }
            if !fits {
                return Err(TableError { line, message: self.misfit(width) });
            }
            return Ok(Some(Row { table: self.table, line, cells: &self.records.cells }));
        }
        Ok(None)
    }

    fn misfit(&self, width: usize) -> String {
        let found = self.records.cells.len();
        let delimiter = quoted(&char::from(self.table.header.delimiter).to_string());
        let remedy = if found > width {
            format!("put quotes around a value that holds {delimiter}")
        } else {
            format!("give each column a cell, even an empty one, with {delimiter} between them")
        };
        format!("the header has {width} cells and this row has {found}; {remedy}")
    }
}

/// One row of a table.
#[derive(Clone, Copy, Debug)]
pub struct Row<'r> {
    table: &'r Table<'r>,
    line: usize,
    cells: &'r StringRecord,
}

impl<'r> Row<'r> {
    /// The line that it begins on, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// A cell's text, unless the cell is empty or the table lacks the column.
    pub fn text(&self, field: Field) -> Option<&'r str> {
        self.text_at(field.position?)
    }

    pub(super) fn text_at(&self, position: usize) -> Option<&'r str> {
        self.cells.get(position).map(tidy).filter(|text| !text.is_empty())
    }

    /// A cell's value, unless the cell is empty or the table lacks the column.
    pub fn get<T>(
        &self,
        field: Field,
        read: impl FnOnce(Cell<'r>) -> Result<T, String>,
    ) -> Result<Option<T>, TableError> {
        let Some((position, text)) = field.position.zip(self.text(field)) else { return Ok(None) };
        let value = read(Cell { table: self.table, position, text });
        value.map(Some).map_err(|message| self.error(field, &message))
    }

    /// The value of a cell that must not be empty.
    pub fn need<T>(
        &self,
        field: Field,
        read: impl FnOnce(Cell<'r>) -> Result<T, String>,
    ) -> Result<T, TableError> {
        self.get(field, read)?.ok_or_else(|| self.error(field, "a value is needed; fill it in"))
    }

    /// An error about one cell of this row.
    pub fn error(&self, field: Field, message: &str) -> TableError {
        let title = field.position.and_then(|position| self.table.header.titles.get(position));
        let title = quoted(title.map_or(field.name, String::as_str));
        TableError { line: self.line, message: format!("column {title}: {message}") }
    }
}
