//! The cells of the CSV files that an import writes.

use std::fmt::{Display, Write};

use super::history::{Label, Labels, Values};
use crate::scenario::table::guard;

/// It writes to memory, which cannot fail.
pub(super) struct RowWriter<'a> {
    csv: csv::Writer<Vec<u8>>,
    labels: &'a Labels,
    scratch: String,
}

impl<'a> RowWriter<'a> {
    pub fn new(header: &str, labels: &'a Labels) -> Self {
        let mut csv = csv::Writer::from_writer(vec![]);
        _ = csv.write_record(header.split(','));
        Self { csv, labels, scratch: String::new() }
    }

    pub fn text(&mut self, text: &str) {
        _ = self.csv.write_field(text);
    }

    pub fn name(&mut self, label: Option<Label>) {
        self.text(&guard(self.labels.or_empty(label)));
    }

    pub fn value(&mut self, value: Option<impl Display>) {
        self.scratch.clear();
        value.inspect(|value| _ = write!(self.scratch, "{value}"));
        _ = self.csv.write_field(&self.scratch);
    }

    /// The columns `parent` and `step`.
    pub fn parent(&mut self, parent: Option<(u64, Label)>) {
        self.value(parent.map(|(id, _)| id));
        self.name(parent.map(|(_, step)| step));
    }

    /// The columns `inventory`, `forks`, `instance_groups` and `job_slice_count`.
    pub fn values(&mut self, values: Values) {
        self.name(values.inventory);
        self.value(values.forks);
        self.text(self.labels.or_empty(values.instance_groups));
        self.value(values.job_slice_count);
    }

    pub fn end(&mut self) {
        _ = self.csv.write_record(None::<&[u8]>);
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.csv.into_inner().unwrap_or_default()).unwrap_or_default()
    }
}
