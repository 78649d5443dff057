//! Lines and scatter plots.

use plotters::prelude::*;

use super::frame::{Drawn, Frame, Plot};
use super::{Axis, Chart, palette};

/// Points of one colour.
#[derive(Clone, Debug, Default)]
pub struct Series {
    /// In the legend, unless it is empty.
    pub name: String,
    /// From left to right. A line has a gap where a value is NaN.
    pub points: Vec<(f64, f64)>,
    /// A shaded band around a line, as x, low and high.
    pub band: Vec<(f64, f64, f64)>,
}

impl Series {
    /// A series with no band.
    pub fn new(name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self { name: name.into(), points: points.into_iter().collect(), band: vec![] }
    }

    /// All that a vertical axis has to cover.
    pub fn values(&self) -> impl Iterator<Item = f64> {
        let band = self.band.iter().flat_map(|&(_, low, high)| [low, high]);
        self.points.iter().map(|&(_, value)| value).chain(band)
    }
}

fn frame<'t>(title: &'t str, x: Axis, y: Axis, series: &[Series], height: i32) -> Frame<'t> {
    let legend = series.iter().enumerate().map(|(at, it)| (it.name.clone(), palette::series(at)));
    Frame { title, legend: legend.collect(), x, y, height, spare_width: 0 }
}

/// A line for each series, with dots where it has few points.
pub fn lines(title: &str, x: Axis, y: Axis, series: &[Series]) -> Chart {
    const MOST_DOTS: usize = 30;
    frame(title, x, y, series, 200).draw(|plot| {
        for (position, each) in series.iter().enumerate().filter(|(_, it)| !it.band.is_empty()) {
            let lows = each.band.iter().map(|&(x, low, _)| (x, low));
            let outline = lows.chain(each.band.iter().rev().map(|&(x, _, high)| (x, high)));
            let shade = palette::series(position).mix(0.18);
            plot.draw_series([Polygon::new(outline.collect::<Vec<_>>(), shade)])?;
        }
        // The first series matters most, so it goes on top.
        for (position, each) in series.iter().enumerate().rev() {
            let color = palette::series(position);
            let is_sparse = each.points.len() <= MOST_DOTS;
            let stroke = color.stroke_width(if is_sparse || position == 0 { 2 } else { 1 });
            for stretch in
                each.points.split(|(_, value)| value.is_nan()).filter(|it| !it.is_empty())
            {
                let dots = stretch.iter().filter(|_| is_sparse || stretch.len() == 1);
                plot.draw_series([PathElement::new(stretch, stroke)])?;
                plot.draw_series(
                    dots.map(|&at| Circle::new(at, if is_sparse { 3 } else { 1 }, color.filled())),
                )?;
            }
        }
        Ok(())
    })
}

/// A dot for each point. `has_diagonal` adds the line on which x and y are equal.
pub fn scatter(title: &str, x: Axis, y: Axis, series: &[Series], has_diagonal: bool) -> Chart {
    let ends = [x.range.start.max(y.range.start), x.range.end.min(y.range.end)];
    let diagonal = has_diagonal.then(|| ends.map(|end| (end, end)));
    frame(title, x, y, series, 340).draw(|plot| dots(plot, series, diagonal))
}

/// A dot for each point, and a level line at `limit`. A point past an axis is drawn at its end, and
/// those of the last series are ringed.
pub fn scatter_with_limit(
    title: &str,
    x: Axis,
    y: Axis,
    series: &[Series],
    limit: Option<f64>,
) -> Chart {
    let line = limit.map(|limit| [(x.range.start, limit), (x.range.end, limit)]);
    frame(title, x, y, series, 340).draw(|plot| {
        dots(plot, series, line)?;
        let ring = palette::INK.stroke_width(2);
        let last = series.last().into_iter().flat_map(|each| &each.points);
        plot.draw_series(last.map(|&at| Circle::new(at, 8, ring))).map(drop)
    })
}

fn dots(plot: &mut Plot, series: &[Series], line: Option<[(f64, f64); 2]>) -> Drawn {
    plot.draw_series(line.map(|ends| PathElement::new(ends, palette::FAINT_INK)))?;
    for (position, each) in series.iter().enumerate() {
        let fill = palette::series(position).mix(0.7).filled();
        plot.draw_series(each.points.iter().map(|&at| Circle::new(at, 4, fill)))?;
    }
    Ok(())
}
