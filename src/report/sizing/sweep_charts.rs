//! The charts of a sweep: lines along its first axis, and heat maps of its first two.

use rustc_hash::FxHashMap;

use super::sweep::{Summary, measured_figures};
use crate::model::{Figure, Unit};
use crate::report::chart::{self, Axis, COLOURS, Chart, Series};
use crate::report::human;
use crate::scenario::units;
use crate::stats::Estimate;
use crate::study::grid::{Point, Vary};
use crate::study::sweep::{Sweep, Swept};

/// A grid of more than two axes gets a heat map for this many settings of the others.
const MOST_HEAT_MAPS: usize = 12;

pub(super) fn charts(sweep: &Sweep, swept: &[Swept<Summary>]) -> Vec<(String, Chart)> {
    let at: FxHashMap<_, _> = swept.iter().map(|it| (&it.point, it)).collect();
    let figure_at = |point: &Point, figure: Figure| {
        let each = at.get(point).filter(|it| figure.unit() != Unit::Seconds || it.flaw().is_none());
        each?.figure(figure)
    };
    let (axes, mut charts) = (sweep.grid.axes(), vec![]);
    let file = |figure: Figure| figure.name().replace('.', "-");
    if axes.len() == 1 || axes.len() == 2 && axes[1].values().len() <= COLOURS {
        let each = measured_figures(swept).into_iter();
        charts.extend(
            each.map(|figure| (file(figure), lines(axes, figure, |it| figure_at(it, figure)))),
        );
    }
    let [across, down, ..] = axes else { return charts };
    let panels = swept.iter().map(|it| &it.point).filter(|point| point[..2] == [0, 0]);
    let figure = Figure::WaitP95;
    let values = swept.iter().filter_map(|it| Some(figure_at(&it.point, figure)?.value));
    let most = values.fold(0.0, f64::max);
    for (number, corner) in (1..).zip(panels.take(MOST_HEAT_MAPS)) {
        let others = sweep.grid.overrides(corner).into_iter().skip(2).map(|it| format!(", {it}"));
        let title = format!("{}{}", human::title(figure), others.collect::<String>());
        let value = |x, y| {
            let each = at.get(&[&[x, y], &corner[2..]].concat())?;
            each.flaw().map(|_| f64::INFINITY).or(each.figure(figure).map(|it| it.value))
        };
        let [x, y] = [across, down].map(|axis| Axis::names(axis.values()).titled(axis.path()));
        let map = chart::heat_map(&title, x, y, figure.unit(), most, value);
        charts.push((format!("{}-map-{number}", file(figure)), map));
    }
    charts
}

/// A line for each value of the second axis, if there is one.
fn lines<'e>(
    axes: &[Vary],
    figure: Figure,
    figure_at: impl Fn(&Point) -> Option<&'e Estimate>,
) -> Chart {
    let (x, places) = places(&axes[0]);
    let line = |name: String, rest: &[usize]| {
        let estimates =
            places.iter().map(|&(at, place)| (place, figure_at(&[&[at], rest].concat())));
        let points =
            estimates.clone().map(|(place, it)| (place, it.map_or(f64::NAN, |it| it.value)));
        let band = estimates.filter_map(|(place, it)| Some((place, it?.interval()?)));
        let band = band.map(|(place, it)| (place, it.low, it.high)).collect();
        Series { name, points: points.collect(), band }
    };
    let (series, by): (Vec<_>, _) = match axes.get(1) {
        Some(second) => {
            let values = second.values().iter().enumerate();
            (
                values.map(|(at, value)| line(value.clone(), &[at])).collect(),
                format!(", by {}", second.path()),
            )
        }
        None => (vec![line(String::new(), &[])], String::new()),
    };
    let y = Axis::of(figure.unit(), series.iter().flat_map(Series::values));
    chart::lines(&format!("{}{by}", human::title(figure)), x.titled(axes[0].path()), y, &series)
}

/// Numbers and times go where they belong, and other values side by side.
fn places(axis: &Vary) -> (Axis, Vec<(usize, f64)>) {
    let read = |unit: Unit, parse: fn(&str) -> Option<f64>| {
        let places: Vec<_> = axis.values().iter().map(|it| parse(it)).collect::<Option<_>>()?;
        Some((Axis::spanning(unit, places.iter().copied()), places))
    };
    let slots = || (0..axis.values().len()).map(|slot| slot as f64 + 0.5).collect();
    let (x, places) = read(Unit::Jobs, |text| units::number(text).ok())
        .or_else(|| read(Unit::Seconds, |text| Some(units::time(text).ok()?.secs())))
        .unwrap_or_else(|| (Axis::names(axis.values()), slots()));
    let mut places: Vec<_> = places.into_iter().enumerate().collect();
    places.sort_by(|one, other| one.1.total_cmp(&other.1));
    (x, places)
}
