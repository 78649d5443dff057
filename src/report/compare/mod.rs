//! A comparison in each format.
//!
//! The terminal, Markdown and the page show one `outline`, so that they say the same.

mod charts;
mod json;
mod junit;
mod markdown;
mod outline;
mod page;
mod tables;
mod terminal;
mod words;

pub use junit::JUNIT;
pub use markdown::MARKDOWN;

use super::Provenance;
use crate::study::compare::Comparison;

/// A comparison, and what its reports need besides.
#[derive(Debug)]
pub struct Compared {
    /// What was found.
    pub comparison: Comparison,
    /// What each side was made from.
    pub sources: Vec<Provenance>,
    /// Whether a gate that cannot tell lets the change pass.
    pub allows_unclear: bool,
}

impl Compared {
    /// Whether the gates let the change pass; none without gates.
    pub fn passes(&self) -> Option<bool> {
        Some(self.comparison.verdict()?.passes(self.allows_unclear))
    }
}
