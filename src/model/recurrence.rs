//! A schedule's recurrence rule.

use jiff::Timestamp;

/// A rule in AWX's one-line form. Not expanded yet: no text parses.
#[derive(Clone, Debug)]
pub enum Recurrence {}

impl Recurrence {
    /// Reads a rule, or says what is wrong with it and how to mend it.
    pub fn parse(_text: &str) -> Result<Self, String> {
        Err("schedules are not supported yet".into())
    }

    /// Its firings in `[from, until)`, in order.
    pub fn between(&self, _from: Timestamp, _until: Timestamp) -> Firings<'_> {
        Firings(self)
    }
}

/// The firings of a [`Recurrence`].
#[derive(Clone, Debug)]
pub struct Firings<'r>(&'r Recurrence);

impl Iterator for Firings<'_> {
    type Item = Timestamp;

    fn next(&mut self) -> Option<Timestamp> {
        match *self.0 {}
    }
}
