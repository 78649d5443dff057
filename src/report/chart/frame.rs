//! What every chart has: a title, a legend and two axes.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use unicode_width::UnicodeWidthChar;

use super::palette::{FAINT_INK, GRID, INK};
use super::{Axis, Chart};
use crate::report::human;

pub(super) const WIDTH: i32 = 960;
const MARGIN: i32 = 12;
const LINE_HEIGHT: i32 = 20;

pub(super) type Plot<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) struct Frame<'t> {
    pub title: &'t str,
    pub legend: Vec<(String, RGBColor)>,
    pub x: Axis,
    pub y: Axis,
    /// Of the plot alone.
    pub height: i32,
    /// Kept free on the right of the plot.
    pub spare_width: i32,
}

/// No font is at hand to measure, so this errs on the wide side.
pub(super) fn text_width(text: &str) -> i32 {
    let pixels = |letter: char| match letter {
        'i' | 'j' | 'l' | 'f' | 'r' | 't' | ' ' | '.' | ',' | ':' | '-' => 5,
        'm' | 'w' | 'M' | 'W' | '@' | '%' | '…' => 12,
        'A'..='Z' => 9,
        _ if letter.is_ascii() => 8,
        _ if letter.is_uppercase() => 12,
        _ => 8 * letter.width().unwrap_or(0) as i32,
    };
    text.chars().map(pixels).sum()
}

/// Small text that is centred on its point from top to bottom.
pub(super) fn label_style(color: RGBColor, side: HPos) -> TextStyle<'static> {
    ("sans-serif", 15).into_font().color(&color).pos(Pos::new(side, VPos::Center))
}

impl Frame<'_> {
    pub fn draw(self, content: impl FnOnce(&mut Plot) -> Drawn) -> Chart {
        let (title, mut svg) = (human::clipped(self.title, 100), String::new());
        // Drawing into a string cannot fail.
        _ = self.draw_into(&title, &mut svg, content);
        Chart { title, svg }
    }

    fn draw_into(
        self,
        title: &str,
        svg: &mut String,
        content: impl FnOnce(&mut Plot) -> Drawn,
    ) -> Drawn {
        let widest =
            |axis: &Axis| axis.ticks.iter().map(|(_, it)| text_width(it)).max().unwrap_or(0);
        let title_room = |axis: &Axis| if axis.title.is_empty() { 0 } else { LINE_HEIGHT };
        let legend = lay_out(self.legend);
        let top = legend.last().map_or(MARGIN + 8, |((_, y), ..)| *y) + LINE_HEIGHT + 4;
        let bottom = LINE_HEIGHT + 4 + title_room(&self.x);
        let left = (widest(&self.y) + MARGIN).max(56) + title_room(&self.y);
        let right = self.spare_width.max(widest(&self.x) / 2).max(32);
        let most_labels = (WIDTH - MARGIN - left - right) / (widest(&self.x) + 8);
        let x = self.x.thinned(most_labels as usize + 1);
        let y = self.y.thinned((self.height / 14) as usize + 1);

        let size = (WIDTH as u32, (top + self.height + bottom + MARGIN) as u32);
        let area = SVGBackend::with_string(svg, size).into_drawing_area();
        area.fill(&WHITE)?;
        let bold = ("sans-serif", 19, FontStyle::Bold).into_font().color(&INK);
        area.draw_text(title, &bold, (MARGIN, MARGIN))?;
        draw_legend(&area, &legend)?;

        let mut builder = ChartBuilder::on(&area);
        builder.margin(MARGIN).margin_top(top).margin_right(right);
        builder.x_label_area_size(bottom).y_label_area_size(left);
        let mut plot = builder.build_cartesian_2d(x.clone(), y.clone())?;
        let small = ("sans-serif", 15).into_font().color(&FAINT_INK);
        let mut mesh = plot.configure_mesh();
        mesh.bold_line_style(GRID).axis_style(GRID).set_all_tick_mark_size(3);
        mesh.label_style(small.clone()).axis_desc_style(small);
        if !x.has_grid {
            mesh.disable_x_mesh();
        }
        if !y.has_grid {
            mesh.disable_y_mesh();
        }
        mesh.x_desc(x.title).y_desc(y.title).draw()?;
        content(&mut plot)?;
        area.present()
    }
}

type Entry = ((i32, i32), String, RGBColor);

/// Left to right under the title, on as many lines as it takes.
fn lay_out(legend: Vec<(String, RGBColor)>) -> Vec<Entry> {
    let (mut x, mut y) = (MARGIN, MARGIN + LINE_HEIGHT + 12);
    let place = |(name, color): (String, RGBColor)| {
        let name = human::clipped(&name, 56);
        let width = text_width(&name) + 28;
        if x + width > WIDTH {
            (x, y) = (MARGIN, y + LINE_HEIGHT);
        }
        x += width;
        ((x - width, y), name, color)
    };
    legend.into_iter().filter(|(name, _)| !name.is_empty()).map(place).collect()
}

fn draw_legend(area: &DrawingArea<SVGBackend, Shift>, legend: &[Entry]) -> Drawn {
    legend.iter().try_for_each(|&((x, y), ref name, color)| {
        area.draw(&Rectangle::new([(x, y - 6), (x + 12, y + 6)], color.filled()))?;
        area.draw_text(name, &label_style(INK, HPos::Left), (x + 17, y))
    })
}
