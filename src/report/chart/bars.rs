//! Bars: plain, stacked and upright.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::frame::{Drawn, Frame, Plot, label_style, text_width};
use super::{Axis, Chart, palette};
use crate::model::Unit;
use crate::report::human;
use crate::stats::Interval;

const ROW_HEIGHT: i32 = 24;
/// The share of a slot that is left empty on each side of its bar.
const GAP: f64 = 0.15;

/// One value, which may be negative.
#[derive(Clone, Debug)]
pub struct Bar {
    /// Its label.
    pub name: String,
    /// Its length.
    pub value: f64,
    /// Drawn as a whisker.
    pub interval: Option<Interval>,
}

/// One bar of several parts.
#[derive(Clone, Debug)]
pub struct Stack {
    /// Its label.
    pub name: String,
    /// The length of each part.
    pub parts: Vec<f64>,
    /// Written after the bar.
    pub note: String,
}

fn rows<'t, 'n>(
    title: &'t str,
    x: Axis,
    names: impl ExactSizeIterator<Item = &'n String>,
    notes: impl Iterator<Item = &'n String>,
) -> Frame<'t> {
    let height = ROW_HEIGHT * names.len().max(1) as i32;
    let spare_width = notes.map(|note| text_width(note) + 16).max().unwrap_or(0);
    Frame { title, legend: vec![], x, y: Axis::names(names).reversed(), height, spare_width }
}

fn block(row: usize, from: f64, to: f64, color: RGBColor) -> Rectangle<(f64, f64)> {
    Rectangle::new([(from, row as f64 + GAP), (to, row as f64 + 1.0 - GAP)], color.filled())
}

/// Writes beside a point, where the plot would cut off what passes its edge.
fn annotate(
    plot: &Plot,
    at: (f64, f64),
    (right, down): (i32, i32),
    text: &str,
    side: HPos,
) -> Drawn {
    let (area, (x, y)) = (plot.plotting_area().use_screen_coord(), plot.backend_coord(&at));
    let note = Text::new(text.to_owned(), (right, down), label_style(palette::INK, side));
    area.draw(&(EmptyElement::at((x, y)) + note))
}

/// A level bar for each value, first at the top.
pub fn bars(title: &str, unit: Unit, bars: &[Bar]) -> Chart {
    let ends = |bar: &Bar| bar.interval.map_or([bar.value; 2], |it| [it.low, it.high]);
    let notes: Vec<_> = bars.iter().map(|bar| human::value(bar.value, unit)).collect();
    let x = Axis::of(unit, bars.iter().flat_map(ends));
    rows(title, x, bars.iter().map(|bar| &bar.name), notes.iter()).draw(|plot| {
        for (row, (bar, note)) in bars.iter().zip(&notes).enumerate() {
            let (middle, [low, high]) = (row as f64 + 0.5, ends(bar));
            plot.draw_series([block(row, 0.0, bar.value, palette::series(4))])?;
            let whisker =
                ErrorBar::new_horizontal(middle, low, bar.value, high, palette::INK.filled(), 6);
            plot.draw_series((low < high).then_some(whisker))?;
            annotate(plot, (high.max(0.0), middle), (6, 0), note, HPos::Left)?;
        }
        Ok(())
    })
}

/// A level bar for each stack. A part keeps its colour even where others are absent.
pub fn stacked_bars(title: &str, unit: Unit, parts: &[&str], stacks: &[Stack]) -> Chart {
    let x = Axis::of(unit, stacks.iter().map(|stack| stack.parts.iter().sum()));
    let is_present =
        |part: usize| stacks.iter().any(|it| it.parts.get(part).is_some_and(|&it| it > 0.0));
    let present = parts.iter().enumerate().filter(|&(part, _)| is_present(part));
    let legend = present.map(|(part, &name)| (name.into(), palette::series(part))).collect();
    let frame = rows(title, x, stacks.iter().map(|it| &it.name), stacks.iter().map(|it| &it.note));
    Frame { legend, ..frame }.draw(|plot| {
        for (row, stack) in stacks.iter().enumerate() {
            let mut end = 0.0;
            for (part, &length) in stack.parts.iter().enumerate().filter(|&(_, &it)| it > 0.0) {
                plot.draw_series([block(row, end, end + length, palette::series(part))])?;
                end += length;
            }
            annotate(plot, (end, row as f64 + 0.5), (6, 0), &stack.note, HPos::Left)?;
        }
        Ok(())
    })
}

/// An upright bar for each of a few named values, as in a histogram.
pub fn columns(title: &str, unit: Unit, columns: &[(String, f64)]) -> Chart {
    let x = Axis::names(columns.iter().map(|(name, _)| name));
    let y = Axis::of(unit, columns.iter().map(|&(_, value)| value));
    Frame { title, legend: vec![], x, y, height: 180, spare_width: 0 }.draw(|plot| {
        for (slot, &(_, value)) in columns.iter().enumerate().filter(|(_, it)| it.1 > 0.0) {
            let corners = [(slot as f64 + GAP, 0.0), (slot as f64 + 1.0 - GAP, value)];
            plot.draw_series([Rectangle::new(corners, palette::series(0).filled())])?;
            annotate(
                plot,
                (slot as f64 + 0.5, value),
                (0, -9),
                &human::value(value, unit),
                HPos::Center,
            )?;
        }
        Ok(())
    })
}
