//! Text for a terminal. Its styles are stripped wherever they are not wanted.

use std::fmt::{self, Write};

use clap::builder::styling::{AnsiColor, Style};
use comfy_table::{CellAlignment, presets};
use unicode_width::UnicodeWidthStr;

use super::human;
use super::table::{Cell, Table};

/// The columns that a name may take in a table.
const NAME_WIDTH: usize = 30;
/// Sentences are wrapped at this column.
const LINE_WIDTH: usize = 100;

/// What a command prints. Any text may be given to it: none can steer the terminal.
#[derive(Clone, Debug, Default)]
pub struct Screen(String);

impl Screen {
    /// A sentence, wrapped. Spaces at its start indent all of it.
    pub fn line(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.styled(text.as_ref(), Style::new())
    }

    /// A bold line, after a gap.
    pub fn heading(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.gap().styled(text.as_ref(), Style::new().bold())
    }

    /// A line that must not be missed.
    pub fn alert(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.styled(text.as_ref(), AnsiColor::Red.on_default().bold())
    }

    /// A line that is never wrapped, such as a command to copy.
    pub fn verbatim(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.push(&human::printable(text.as_ref()), Style::new())
    }

    /// An empty line, unless there is one already or nothing is above.
    pub fn gap(&mut self) -> &mut Self {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
        self
    }

    /// A table, with numbers to the right and long names cut short.
    pub fn table(&mut self, table: &Table) -> &mut Self {
        let mut grid = comfy_table::Table::new();
        grid.load_style(presets::NOTHING);
        grid.set_header(table.titles.iter().map(|title| human::clipped(title, NAME_WIDTH)));
        grid.add_rows(table.rows.iter().map(|row| row.iter().map(cell_text)));
        for (position, column) in grid.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            if table.is_numeric(position) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        for (position, line) in grid.lines().enumerate() {
            let style = if position == 0 { Style::new().bold() } else { Style::new() };
            self.push(line.trim_end(), style);
        }
        self
    }

    fn styled(&mut self, text: &str, style: Style) -> &mut Self {
        let text = human::printable(text);
        let words = text.trim_start_matches(' ');
        let indent = text.len() - words.len();
        let (mut line, mut has_words) = (" ".repeat(indent), false);
        for word in words.split_inclusive(' ') {
            if has_words && line.width() + word.trim_end().width() > LINE_WIDTH {
                self.push(line.trim_end(), style);
                line = " ".repeat(indent + 2);
            }
            line += word;
            has_words = true;
        }
        self.push(line.trim_end(), style)
    }

    fn push(&mut self, line: &str, style: Style) -> &mut Self {
        _ = writeln!(self.0, "{style}{line}{style:#}");
        self
    }
}

impl fmt::Display for Screen {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

fn cell_text(cell: &Cell) -> String {
    let width = if cell.is_name { NAME_WIDTH } else { LINE_WIDTH };
    let mark = if cell.is_thin { "*" } else { "" };
    let interval = cell.interval.as_ref().map(|interval| format!(" ({interval})"));
    human::clipped(&cell.text, width) + mark + &interval.unwrap_or_default()
}
