//! A list of records from a CSV file, read once and kept compact.

use std::sync::Arc;

use jiff::tz::{Offset, TimeZone};
use smol_str::{SmolStr, ToSmolStr};

use super::form::{Form, Key, Layout};
use super::limits;
use super::problem::{Input, Problem, Span};
use super::spelling::nearest;
use super::table::{Cell, Column, Table, TableError, split_names};
use super::tree::{Node, Word};
use super::values::{Moment, Spelling};
use crate::model::quoted;

/// Its cells are spelt as a scenario would spell them.
pub(super) struct Sheet {
    pub input: Arc<Input>,
    pub warnings: Vec<Problem>,
    keys: Vec<&'static Key>,
    /// The cells that are not empty, one after another.
    texts: String,
    /// Each cell's place in `keys`, and its end in `texts`.
    cells: Vec<(u8, u32)>,
    /// Each row's line, and its end in `cells`.
    rows: Vec<(Span, u32)>,
}

impl Sheet {
    /// Reads input number `number`. `KEYS` is how many keys the layout has.
    pub fn read<const KEYS: usize>(
        layout: &Layout,
        number: usize,
        input: &Arc<Input>,
    ) -> Result<Self, Problem> {
        let lines = || Lines::new(number, input);
        let located = |error: TableError| lines().span(error.line).problem(error.message);
        let line_end = input.line_end();
        if input.text.bytes().filter(|&byte| byte == line_end).count() > limits::CSV_LINES {
            return Err(lines().span(1).too_many("lines in this file", limits::CSV_LINES));
        }
        let keys: Vec<_> = layout.keys().collect();
        let columns = std::array::from_fn::<_, KEYS, _>(|at| column(layout, keys[at].name));
        let (table, fields) = Table::open(&input.text, columns).map_err(located)?;
        let (present, absent): (Vec<_>, Vec<_>) =
            keys.into_iter().zip(fields).partition(|(_, field)| field.is_present());

        let mut lines = lines();
        let header = lines.span(table.header_line());
        let mut warnings = vec![];
        for title in table.unknown_columns() {
            if let Some(meant) = nearest(title, absent.iter().map(|(key, _)| key.name)) {
                let problem = header.problem(format!("unknown column {}", quoted(title)));
                return Err(problem.remedy(format!("did you mean `{meant}`? If not, remove it")));
            }
            warnings.push(header.problem(format!("the column {} is not used", quoted(title))));
        }

        let (mut texts, mut cells, mut rows) = (String::new(), vec![], vec![]);
        let mut reader = table.rows();
        while let Some(row) = reader.next_row().map_err(located)? {
            let span = lines.span(row.line());
            for (&(key, field), at) in present.iter().zip(0..) {
                if row
                    .get(field, |cell| respell(cell, key.form, &mut texts))
                    .map_err(located)?
                    .is_some()
                {
                    cells.push((at, texts.len() as u32));
                }
            }
            rows.push((span, cells.len() as u32));
        }
        let keys = present.into_iter().map(|(key, _)| key).collect();
        Ok(Self { input: input.clone(), warnings, keys, texts, cells, rows })
    }

    /// The keys and values that its rows would take as YAML.
    pub fn values(&self) -> usize {
        self.rows.len() + 2 * self.cells.len()
    }

    /// Each row as a map.
    pub fn rows(&self) -> impl Iterator<Item = Node> {
        let (mut first_cell, mut first_byte) = (0, 0);
        self.rows.iter().map(move |&(span, end)| {
            let cells = &self.cells[std::mem::replace(&mut first_cell, end as usize)..end as usize];
            let pairs = cells.iter().map(|&(key, end)| {
                let key = self.keys[usize::from(key)];
                let start = std::mem::replace(&mut first_byte, end as usize);
                let text = &self.texts[start..end as usize];
                let word = |text: &str| Node::from(Word::new(text, span));
                let value = match key.form {
                    Form::List(_) => {
                        let names = split_names(text).unwrap_or_default();
                        Node::list(names.iter().map(|name| word(name)).collect(), span)
                    }
                    _ => word(text),
                };
                (Word { text: SmolStr::new_static(key.name), span }, value)
            });
            Node::map(pairs.collect(), span)
        })
    }
}

fn column(layout: &Layout, name: &'static str) -> Column {
    let is_required = layout.rules.required.contains(&name);
    let column = if is_required { Column::required(name) } else { Column::optional(name) };
    column.or(match name {
        "at" => &["created", "time"],
        "template" => &["job_template", "unified_job_template"],
        "instance_groups" => &["instance_group"],
        _ => &[],
    })
}

/// Appends the cell without what only a table has: a decimal comma, a date's order, a guard.
fn respell(cell: Cell<'_>, form: Form, texts: &mut String) -> Result<(), String> {
    let text = cell.text();
    let mut keep = |text: &str| {
        texts.push_str(text);
        Ok(())
    };
    let Form::Scalar { spelling, .. } = form else { return cell.names().and_then(|_| keep(text)) };
    match spelling {
        Spelling::Words => keep(cell.name()?),
        Spelling::NumberOrDate if Moment::is_date(text) => keep(&year_first(cell)?),
        Spelling::Number | Spelling::NumberOrDate => cell.numeric(keep),
    }
}

/// A date that names no zone stays local, since an override may yet change the scenario's.
fn year_first(cell: Cell<'_>) -> Result<SmolStr, String> {
    if cell.text().bytes().take(4).all(|byte| byte.is_ascii_digit()) {
        return Ok(cell.text().into());
    }
    let instant = cell.date(&TimeZone::UTC)?;
    let is_local = instant != cell.date(&TimeZone::fixed(Offset::constant(1)))?;
    Ok(if is_local { Offset::UTC.to_datetime(instant).to_smolstr() } else { instant.to_smolstr() })
}

/// Finds the bytes of lines that are asked for in rising order.
struct Lines<'t> {
    input: usize,
    text: &'t [u8],
    line_end: u8,
    next_line: usize,
    next_byte: usize,
}

impl<'t> Lines<'t> {
    fn new(number: usize, input: &'t Input) -> Self {
        Self {
            input: number,
            text: input.text.as_bytes(),
            line_end: input.line_end(),
            next_line: 1,
            next_byte: 0,
        }
    }

    fn span(&mut self, line: usize) -> Span {
        let mut bytes = 0..0;
        while self.next_line <= line {
            let rest = self.text.get(self.next_byte..).unwrap_or_default();
            let length = rest.iter().position(|&byte| byte == self.line_end).unwrap_or(rest.len());
            bytes = self.next_byte..self.next_byte + length;
            (self.next_line, self.next_byte) = (self.next_line + 1, bytes.end + 1);
        }
        Span::new(self.input, bytes)
    }
}
