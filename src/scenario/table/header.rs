//! Finding the delimiter and the header, by the names of the columns that the caller knows.

use std::cmp::Reverse;

use super::TableError;
use super::rows::{Records, tidy};
use crate::model::quoted;

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How far down the header is looked for.
const HEAD_ROWS: usize = 100;
/// The same in bytes, which also bounds the width of a header.
const HEAD_BYTES: usize = 256 << 10;

/// A column that a caller can read.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    name: &'static str,
    aliases: &'static [&'static str],
    required: bool,
}

impl Column {
    /// One that the header must have. Case, spaces and punctuation in its title do not count.
    pub const fn required(name: &'static str) -> Self {
        Self { name, aliases: &[], required: true }
    }

    /// One that the header may have.
    pub const fn optional(name: &'static str) -> Self {
        Self { name, aliases: &[], required: false }
    }

    /// With other names, in order of preference, for a header that lacks its own.
    pub const fn or(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    fn locate(&self, keys: &[String]) -> Field {
        let mut names = [self.name].into_iter().chain(self.aliases.iter().copied()).map(key);
        let position = names.find_map(|name| keys.iter().position(|key| *key == name));
        Field { name: self.name, position }
    }
}

/// Where a [`Column`] is in one table.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub(super) name: &'static str,
    pub(super) position: Option<usize>,
}

impl Field {
    /// Whether the header has the column.
    pub fn is_present(self) -> bool {
        self.position.is_some()
    }
}

/// The row that names the columns.
#[derive(Debug)]
pub(super) struct Header {
    pub delimiter: u8,
    pub line: usize,
    /// The byte at which the rows begin.
    pub end: usize,
    /// Up to the last one that is not empty.
    pub titles: Vec<String>,
    pub unknown: Vec<String>,
}

impl Header {
    /// The earliest row that, under some delimiter, names the most of `columns`.
    pub fn find<const N: usize>(
        text: &str,
        columns: [Column; N],
    ) -> Result<(Self, [Field; N]), TableError> {
        let missing = |fields: &[Field; N]| -> Vec<String> {
            let pairs = columns.iter().zip(fields);
            let lacking = pairs.filter(|(column, field)| column.required && !field.is_present());
            lacking.map(|(column, _)| quoted(column.name)).collect()
        };
        let present = |fields: &[Field; N]| fields.iter().filter(|f| f.is_present()).count();
        let best = DELIMITERS
            .into_iter()
            .flat_map(|delimiter| Self::candidates(text, delimiter))
            .map(|header| {
                let keys = header.keys();
                (header, columns.map(|column| column.locate(&keys)))
            })
            .filter(|(_, fields)| present(fields) > 0)
            .min_by_key(|(header, fields)| {
                (missing(fields).len(), Reverse(present(fields)), header.line)
            });

        let Some((mut header, fields)) = best else {
            let names = columns.map(|column| column.name).join(", ");
            let message = format!("there is no header; add a row that names the columns ({names})");
            return Err(TableError { line: 1, message });
        };
        let missing = missing(&fields);
        if !missing.is_empty() {
            let (names, found) = (missing.join(" or "), quoted(&header.titles.join(", ")));
            let message = format!("the header {found} has no column {names}; add or rename one");
            return Err(TableError { line: header.line, message });
        }
        header.sort_out_unclaimed(&fields)?;
        Ok((header, fields))
    }

    fn candidates(text: &str, delimiter: u8) -> impl Iterator<Item = Self> {
        let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
        let mut records = Records::new(head, delimiter, 0);
        let next = move || {
            records.advance().then(|| {
                let mut titles: Vec<String> =
                    records.cells.iter().map(|c| tidy(c).into()).collect();
                titles.truncate(titles.iter().rposition(|t| !t.is_empty()).map_or(0, |at| at + 1));
                Self { delimiter, line: records.line, end: records.end(), titles, unknown: vec![] }
            })
        };
        std::iter::from_fn(next).take(HEAD_ROWS)
    }

    fn keys(&self) -> Vec<String> {
        self.titles.iter().map(|title| key(title)).collect()
    }

    /// Notes the titles that no field reads, and refuses one that repeats a field's.
    fn sort_out_unclaimed(&mut self, fields: &[Field]) -> Result<(), TableError> {
        let keys = self.keys();
        let claimed: Vec<usize> = fields.iter().filter_map(|field| field.position).collect();
        for (position, title) in self.titles.iter().enumerate() {
            if claimed.contains(&position) || title.is_empty() {
                continue;
            }
            if claimed.iter().any(|&other| keys[other] == keys[position]) {
                let message = format!("two columns are called {}; remove one", quoted(title));
                return Err(TableError { line: self.line, message });
            }
            self.unknown.push(title.clone());
        }
        Ok(())
    }
}

/// What counts in a title: `Job Template` and `job_template` are one.
fn key(title: &str) -> String {
    title.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
