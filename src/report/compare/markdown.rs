//! A comparison as a comment on a pull request.

use super::outline::{Block, Room, outline};
use super::{Compared, words};
use crate::report::output::FileKind;
use crate::report::table::{Cell, TOO_FEW_JOBS, Table};
use crate::report::{Provenance, human};

/// Also lets a bot find its earlier comment.
const FIRST_LINE: &str = "<!-- forkcast compare -->";
/// GitHub takes comments of up to 65,536 characters.
const ROOM: Room = Room { rows: 10, routes: 30 };

/// The file that [`Compared::markdown`] is written to.
pub const MARKDOWN: FileKind = FileKind {
    name: "a comparison in Markdown",
    recognizes: |opening| opening.starts_with(FIRST_LINE),
};

impl Compared {
    /// In GitHub's and GitLab's dialect.
    pub fn markdown(&self) -> String {
        let mut text = format!("{FIRST_LINE}\n");
        text.extend(words::conclusion(self).map(|it| format!("\n**{}**\n", sentence(it))));
        let mut is_in_list = false;
        for block in outline(self, ROOM) {
            let is_item = matches!(block, Block::Item(..));
            let lines = match block {
                Block::Title(title) => format!("## {}", sentence(&title)),
                Block::Heading(heading) => format!("### {heading}"),
                Block::Text(text) => sentence(&text),
                Block::Alert(text) => format!("> **{}**", sentence(&text)),
                Block::Item(text, below) => {
                    let below = below.iter().map(|it| format!("\n  - {}", sentence(it)));
                    format!("- {}{}", sentence(&text), below.collect::<String>())
                }
                Block::Table(grid) => table(&grid),
                Block::Chart(..) => continue,
            };
            text += &format!("{}{lines}\n", if is_in_list && is_item { "" } else { "\n" });
            is_in_list = is_item;
        }
        text += &format!("\n---\n\n{}\n", words::method(&self.comparison));
        text.extend(words::notes(&self.comparison).iter().map(|note| sentence(note) + "\n"));
        text += &format!("Simulated by forkcast {} from:\n\n", Provenance::FORKCAST);
        for Provenance { scenario, overrides, digest, .. } in &self.sources {
            let overrides: String = overrides.iter().map(|it| format!(", {}", code(it))).collect();
            text += &format!("- {}{overrides}, inputs {}\n", code(scenario), code(digest));
        }
        text
    }
}

fn sentence(text: &str) -> String {
    let part = |(part, is_name): (&str, bool)| if is_name { code(part) } else { part.into() };
    words::parts(text).map(part).collect()
}

/// As code, a user's text is no link, mention or markup. Backticks cannot hold every text safely.
fn code(text: &str) -> String {
    let text = human::printable(text);
    if !text.is_empty() && !text.contains(['`', '|', '\\', '<']) {
        return format!("`{text}`");
    }
    let spelt =
        |it: char| if it.is_ascii_punctuation() { format!("&#{};", it as u32) } else { it.into() };
    format!("<code>{}</code>", text.chars().map(spelt).collect::<String>())
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let rule = |column| if table.is_numeric(column) { "--:" } else { ":--" }.into();
    let mut lines =
        vec![line(table.titles.clone()), line((0..table.titles.len()).map(rule).collect())];
    lines.extend(table.rows.iter().map(|row| line(row.iter().map(cell).collect())));
    lines.extend(table.has_thin_figures().then(|| format!("\n\\{TOO_FEW_JOBS}")));
    lines.join("\n")
}

fn cell(cell: &Cell) -> String {
    let mut text = if cell.is_name { code(&cell.text) } else { cell.text.clone() };
    text.extend(cell.is_thin.then_some("\\*"));
    text.extend(cell.interval.as_ref().map(|interval| format!(" ({interval})")));
    text
}
