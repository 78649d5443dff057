//! The charts of a comparison.

use crate::model::{Figure, Unit};
use crate::report::chart::{self, Axis, Bar, COLOURS, Chart, Series};
use crate::study::compare::{RowChange, Side};

const MOST_BARS: usize = 15;

/// The change in mean wait of the first of these rows; none if no row has one.
pub(super) fn changes(noun: &str, rows: &[&RowChange]) -> Option<Chart> {
    let bar = |row: &&RowChange| {
        let difference = row.get(Figure::WaitMean)?;
        Some(Bar {
            name: row.name.clone(),
            value: difference.change()?,
            interval: difference.interval,
        })
    };
    let bars: Vec<_> = rows.iter().filter_map(bar).take(MOST_BARS).collect();
    let title = format!("Change in mean wait by {noun}");
    bars.iter().any(|bar| bar.value != 0.0).then(|| chart::bars(&title, Unit::Seconds, &bars))
}

/// Each side's waits from the shortest to the 99th percentile; none if no job waits.
pub(super) fn waits(sides: &[Side]) -> Option<Chart> {
    let curve = |side: &Side| {
        let overall = side.sample.overall();
        let shares = (0..=198).map(|step| f64::from(step) / 200.0);
        let point = |share| Some((share, overall.waits().quantile(share)?.secs()));
        Series::new(side.name(), shares.filter_map(point))
    };
    let series: Vec<_> = sides.iter().take(COLOURS).map(curve).collect();
    let waits = || series.iter().flat_map(Series::values);
    let x = Axis::of(Unit::Share, [1.0]).titled("share of jobs");
    let title = "The wait that a share of all jobs stay within";
    waits()
        .any(|wait| wait > 0.0)
        .then(|| chart::lines(title, x, Axis::of(Unit::Seconds, waits()), &series))
}
