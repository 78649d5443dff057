//! Charts made of blocks in named rows.

use plotters::prelude::*;

use super::frame::Frame;
use super::{Axis, Chart, palette};
use crate::model::Unit;
use crate::report::human;

/// A cell for each column and row of two [`Axis::names`], darker for a higher value and blank for
/// none. The scale reaches `at_least`, and infinity stands for a queue without end. The first row
/// is at the top.
pub fn heat_map(
    title: &str,
    columns: Axis,
    rows: Axis,
    unit: Unit,
    at_least: f64,
    value: impl Fn(usize, usize) -> Option<f64>,
) -> Chart {
    const SHADES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];
    let (width, height) = (columns.ticks.len(), rows.ticks.len());
    let places = (0..height).flat_map(|row| (0..width).map(move |column| (column, row)));
    let cells: Vec<_> =
        places.filter_map(|(x, y)| Some((x as f64, y as f64, value(x, y)?))).collect();
    let values = cells.iter().map(|&(.., value)| value);
    let most = values.clone().filter(|value| value.is_finite()).fold(at_least, f64::max);
    let shades = SHADES.into_iter().filter(|&share| share == 0.0 || most > 0.0);
    let shades = shades.map(|share| (human::value(share * most, unit), palette::heat(share)));
    let endless = values.filter(|value| value.is_infinite()).take(1);
    let legend = shades.chain(endless.map(|_| ("does not keep up".into(), palette::INK))).collect();
    let height = (26 * height as i32).clamp(26, 520);
    Frame { title, legend, x: columns, y: rows.reversed(), height, spare_width: 0 }.draw(|plot| {
        let blocks = cells.iter().map(|&(x, y, value)| {
            let shade = palette::heat(value / most.max(f64::MIN_POSITIVE));
            let shade = if value.is_finite() { shade } else { palette::INK };
            Rectangle::new([(x + 0.02, y + 0.03), (x + 0.98, y + 0.97)], shade.filled())
        });
        plot.draw_series(blocks).map(drop)
    })
}

/// Something that waits and then goes on for a time.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// Its row, from the top.
    pub row: usize,
    /// Its position in the legend.
    pub kind: usize,
    /// When it began to wait, began to run, and ended.
    pub times: [f64; 3],
}

/// Spans as blocks, each led by a thin line for its wait. A row with no name continues the last.
pub fn timeline(title: &str, x: Axis, rows: &[&str], kinds: &[&str], spans: &[Span]) -> Chart {
    let legend = kinds.iter().enumerate().map(|(at, &name)| (name.into(), palette::series(at)));
    let (y, height) = (Axis::names(rows).reversed(), 16 * rows.len().max(2) as i32);
    let across = x.range.clone();
    Frame { title, legend: legend.collect(), x, y, height, spare_width: 0 }.draw(|plot| {
        let firsts = rows.iter().enumerate().filter(|(_, name)| !name.is_empty());
        plot.draw_series(firsts.map(|(row, _)| {
            PathElement::new([(across.start, row as f64), (across.end, row as f64)], palette::GRID)
        }))?;
        for &Span { row, kind, times: [created, started, ended] } in spans {
            let (top, color) = (row as f64, palette::series(kind));
            let wait = PathElement::new([(created, top + 0.5), (started, top + 0.5)], color);
            plot.draw_series((created < started).then_some(wait))?;
            let corners = [(started, top + 0.15), (ended, top + 0.85)];
            // The edge keeps a short job in sight, and one job apart from the next.
            plot.draw_series([
                Rectangle::new(corners, color.mix(0.75).filled()),
                Rectangle::new(corners, color),
            ])?;
        }
        Ok(())
    })
}
