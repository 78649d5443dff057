//! An import and a validation on a terminal.

use std::path::Path;

use super::{PAGE, ValidationReport, parts};
use crate::import::{File, Import};
use crate::report::human;
use crate::report::terminal::Screen;

const MOST_ROWS: usize = 5;

impl ValidationReport<'_> {
    /// The summary, which ends by naming the page in `folder`.
    pub fn screen(&self, folder: &Path) -> Screen {
        let mut screen = Screen::default();
        self.alert().inspect(|alert| _ = screen.alert(alert));
        screen.heading(format!("Replay of {}", self.extent()));
        let shares = self.shares().map(|(name, share)| format!("{name} {}", human::share(share)));
        screen.line(format!("Jobs: {}.", shares.collect::<Vec<_>>().join(", ")));
        self.remarks().iter().for_each(|remark| _ = screen.line(remark));
        for table in [
            self.waits(),
            parts("group", &self.validation.groups, MOST_ROWS),
            parts("template", &self.validation.templates, MOST_ROWS),
            self.differences(MOST_ROWS),
        ] {
            if !table.is_empty() {
                screen.gap().table(&table);
            }
        }
        if self.validation.groups.len().max(self.validation.templates.len()) > MOST_ROWS {
            screen.line(format!("Each table has the {MOST_ROWS} rows that differ most."));
        }
        screen.gap().verbatim(format!("Full results: {}", folder.join(PAGE).display()));
        screen
    }
}

/// What an import found, and wrote to `folder`.
pub fn import_screen(import: &Import, folder: &Path) -> Screen {
    let (mut screen, history) = (Screen::default(), import.history());
    screen.heading(format!(
        "Imported {} over {}, from {}",
        human::count(history.jobs.len() as f64, "job"),
        human::secs(history.span().secs()),
        history.start().strftime("%Y-%m-%d %H:%M UTC"),
    ));
    import.notes().estimates().iter().for_each(|line| _ = screen.line(format!("{line}.")));
    screen.gap();
    for (what, file) in [
        ("The recorded launches:  ", File::Replay),
        ("A fitted workload:      ", File::Fitted),
        ("Guessed and left out:   ", File::Notes),
    ] {
        screen.verbatim(format!("{what}{}", folder.join(file.name()).display()));
    }
    screen.line("`forkcast validate` on the folder shows how well the replay matches the record.");
    screen
}
