//! CSV files whose text stays text in a spreadsheet, and reads back unchanged.

use crate::scenario::table::guard;
use crate::stats::Estimate;

/// A CSV file in memory, written cell by cell. Times are seconds, and shares run from 0 to 1.
#[derive(Debug)]
pub struct Csv(csv::Writer<Vec<u8>>);

impl Csv {
    /// A file with this header.
    pub fn new(header: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut file = Self(csv::WriterBuilder::new().flexible(true).from_writer(vec![]));
        header.into_iter().for_each(|title| _ = file.text(title.as_ref()));
        file.end_row();
        file
    }

    /// The titles of the three cells that [`Self::estimate`] writes: `wait.p95` gives `wait_p95`,
    /// `wait_p95_low` and `wait_p95_high`.
    pub fn estimate_titles(name: &str) -> [String; 3] {
        ["", "_low", "_high"].map(|end| name.replace('.', "_") + end)
    }

    /// A name or other text.
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.cell(&guard(text))
    }

    /// A number to six decimals, or an empty cell.
    pub fn number(&mut self, value: impl Into<Option<f64>>) -> &mut Self {
        let rounded = |value: f64| ((value * 1e6).round() / 1e6 + 0.0).to_string();
        self.cell(&value.into().map(rounded).unwrap_or_default())
    }

    /// Three cells: the value, and the ends of its interval if it has one.
    pub fn estimate(&mut self, estimate: Option<&Estimate>) -> &mut Self {
        let interval = estimate.and_then(Estimate::interval);
        self.number(estimate.map(|it| it.value));
        self.number(interval.map(|it| it.low)).number(interval.map(|it| it.high))
    }

    /// A cell as it is, such as a list from [`join_names`](crate::scenario::table::join_names).
    pub fn cell(&mut self, guarded: &str) -> &mut Self {
        // Writing to memory cannot fail.
        _ = self.0.write_field(guarded);
        self
    }

    /// Ends the row.
    pub fn end_row(&mut self) {
        _ = self.0.write_record(None::<&[u8]>);
    }

    /// The file.
    pub fn finish(self) -> Vec<u8> {
        self.0.into_inner().unwrap_or_default()
    }
}
