//! The results of `plan`, `headroom` and `sweep`, which take the same forms.

mod charts;
mod headroom;
mod json;
mod plan;
mod sweep;
mod sweep_charts;
mod words;

use std::path::Path;

use maud::html;
pub use sweep::Summary;

use super::chart::Chart;
use super::json::Object;
use super::output::ResultFile;
use super::table::{TOO_FEW_JOBS, Table};
use super::terminal::Screen;
use super::{Provenance, human, page};

/// The rows of a table that a terminal shows.
const MOST_ROWS: usize = 24;
const PAGE: &str = "report.html";

/// What one of the three commands found, ready for each format.
#[derive(Debug)]
pub struct Answer {
    /// Its files are named after it.
    command: &'static str,
    provenance: Provenance,
    headline: String,
    is_partial: bool,
    blocks: Vec<Block>,
    notes: Vec<String>,
    json: Object,
    charts: Vec<(String, Chart)>,
    /// Those besides the page, the JSON and the charts. The terminal names each.
    files: Vec<(&'static str, Vec<u8>)>,
}

#[derive(Debug)]
enum Block {
    Heading(&'static str),
    Text(String),
    /// To be copied.
    Command(String),
    Table(Table),
}

impl Answer {
    /// The files of which every answer has one, or may have.
    pub fn file_names(command: &str) -> [String; 4] {
        let [json, yaml, csv] = ["json", "yaml", "csv"].map(|kind| format!("{command}.{kind}"));
        [PAGE.into(), json, yaml, csv]
    }

    fn new(command: &'static str, provenance: Provenance, is_partial: bool) -> Self {
        let (headline, json) = (String::new(), Object::new());
        let (blocks, notes, charts, files) = Default::default();
        Self { command, provenance, headline, is_partial, blocks, notes, json, charts, files }
    }

    /// Whether the study was interrupted.
    pub fn is_partial(&self) -> bool {
        self.is_partial
    }

    /// All of it, for programs.
    pub fn json(&self) -> Object {
        let mut document = super::json::document(self.command, &self.provenance);
        document.insert("partial".into(), self.is_partial.into());
        document.insert("notes".into(), self.notes.clone().into());
        document.extend(self.json.clone());
        document
    }

    /// The summary, which ends by naming the files in `folder`.
    pub fn screen(&self, folder: &Path) -> Screen {
        let mut screen = Screen::default();
        if self.is_partial {
            screen.alert(words::PARTIAL);
        }
        screen.heading(format!(
            "{}: {}",
            human::clipped(&self.provenance.scenario, 60),
            self.headline
        ));
        for block in &self.blocks {
            match block {
                Block::Heading(heading) => screen.heading(heading),
                Block::Text(text) => screen.line(text),
                Block::Command(command) => screen.verbatim(format!("  {command}")),
                Block::Table(table) => show(screen.gap(), table).gap(),
            };
        }
        self.notes.iter().fold(screen.gap(), Screen::line);
        let names = self.files.iter().map(|&(name, _)| name).chain([PAGE]);
        let paths: Vec<_> = names.map(|name| folder.join(name).display().to_string()).collect();
        screen.verbatim(format!("Full results: {}", paths.join(", ")));
        screen
    }

    /// The content of the result folder.
    pub fn files(&self) -> Vec<ResultFile> {
        let json = super::json::text(&self.json());
        let mut files = vec![
            ResultFile::new(PAGE, self.page()),
            ResultFile::new(format!("{}.json", self.command), json),
        ];
        let charts = self.charts.iter();
        files.extend(charts.map(|(name, it)| ResultFile::new(format!("{name}.svg"), &*it.svg)));
        files.extend(self.files.iter().map(|(name, content)| ResultFile::new(*name, &**content)));
        files
    }

    fn page(&self) -> String {
        let body = html! {
            @if self.is_partial { (page::alert(words::PARTIAL)) }
            @for block in &self.blocks { @match block {
                Block::Heading(heading) => h2 { (heading) },
                Block::Text(text) => p { (page::prose(text)) },
                Block::Command(command) => p { code { (human::printable(command)) } },
                Block::Table(table) => (page::table(table)),
            } }
            @for (_, chart) in &self.charts { (page::chart(chart)) }
            @for note in &self.notes { (page::note(note)) }
        };
        let lead = format!("forkcast {}: {}", self.command, self.headline);
        page::page(&self.provenance.scenario, &lead, &[&self.provenance], body)
    }
}

fn show<'s>(screen: &'s mut Screen, table: &Table) -> &'s mut Screen {
    let rows = table.rows.iter().take(MOST_ROWS).cloned().collect();
    let shown = Table { titles: table.titles.clone(), rows };
    screen.table(&shown);
    if table.rows.len() > MOST_ROWS {
        screen.line(format!(
            "and {}",
            human::count((table.rows.len() - MOST_ROWS) as f64, "more row")
        ));
    }
    if shown.has_thin_figures() { screen.line(TOO_FEW_JOBS) } else { screen }
}
