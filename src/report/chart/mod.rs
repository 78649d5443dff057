//! Charts as SVG, each with its title and legend, to stand alone or in a page.

mod axis;
mod bars;
mod frame;
mod grids;
mod palette;
mod points;

pub use axis::Axis;
pub use bars::{Bar, Stack, bars, columns, stacked_bars};
pub use grids::{Span, heat_map, timeline};
pub use palette::COLOURS;
pub use points::{Series, lines, scatter, scatter_with_limit};

/// A finished chart.
#[derive(Clone, Debug)]
pub struct Chart {
    /// What it shows.
    pub title: String,
    /// A whole SVG document, in which all text is escaped.
    pub svg: String,
}
