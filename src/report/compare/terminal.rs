//! A comparison in a terminal.

use std::path::Path;

use super::Compared;
use super::outline::{Block, Room, outline};
use super::words::{self, plain};
use crate::report::table::TOO_FEW_JOBS;
use crate::report::terminal::Screen;

const ROOM: Room = Room { rows: 5, routes: usize::MAX };

impl Compared {
    /// What `compare` prints, which names the `page` that has the rest.
    pub fn screen(&self, page: &Path) -> Screen {
        let mut screen = Screen::default();
        screen.line(words::method(&self.comparison));
        for note in words::notes(&self.comparison) {
            screen.line(plain(&note));
        }
        let mut has_thin_figures = false;
        for block in outline(self, ROOM) {
            match block {
                Block::Title(title) => screen.heading(plain(&title)),
                Block::Heading(heading) => screen.heading(heading),
                Block::Text(text) => screen.line(plain(&text)),
                Block::Alert(text) => screen.gap().alert(plain(&text)),
                Block::Item(text, below) => {
                    let screen = screen.line(format!("  {}", plain(&text)));
                    below
                        .iter()
                        .fold(screen, |screen, it| screen.line(format!("    {}", plain(it))))
                }
                Block::Table(table) => {
                    has_thin_figures |= table.has_thin_figures();
                    screen.table(&table)
                }
                Block::Chart(..) => continue,
            };
        }
        screen.gap();
        if has_thin_figures {
            screen.line(TOO_FEW_JOBS);
        }
        screen.verbatim(format!("Full results: {}", page.display()));
        match (words::conclusion(self), self.passes()) {
            (Some(conclusion), Some(false)) => screen.gap().alert(conclusion),
            (Some(conclusion), _) => screen.heading(conclusion),
            (None, _) => &mut screen,
        };
        screen
    }
}
