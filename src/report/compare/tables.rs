//! The tables of a comparison, which all have the same columns for a figure.

use super::words;
use crate::model::{Figure, Unit};
use crate::report::human;
use crate::report::table::{Cell, Table};
use crate::study::compare::{Contrast, Difference, Mark, RowChange};
use crate::study::goals::Caveat;

const TITLES: [&str; 5] = ["before", "after", "change", "by", "verdict"];
/// These are shown overall even where they stay the same.
const MAIN: [Figure; 2] = [Figure::WaitMean, Figure::WaitP95];
const FURTHER: [Figure; 8] = [
    Figure::WaitP99,
    Figure::WaitShare,
    Figure::QueueMean,
    Figure::Utilization,
    Figure::Created,
    Figure::Failed,
    Figure::NeverStarted,
    Figure::Skipped,
];

fn titled(first: &[&str]) -> Table {
    Table::new(first.iter().chain(&TITLES).copied())
}

fn change(difference: &Difference) -> Cell {
    let (amount, unit) = (difference.change(), difference.figure.unit());
    let text = amount.map_or(human::NONE.into(), |amount| words::change(amount, unit));
    let is_thin = difference.caveat == Some(Caveat::TooFewJobs);
    Cell { text, interval: words::interval(difference), is_thin, ..Cell::value(amount, unit) }
}

fn cells(difference: &Difference, is_rerouted: bool) -> [Cell; 5] {
    let (unit, relative) = (difference.figure.unit(), difference.relative());
    let by = relative.map_or(human::NONE.into(), |share| human::change(share, Unit::Share));
    let remark = match difference.caveat {
        Some(Caveat::LostWork) => ", less work",
        _ if is_rerouted => ", rerouted",
        _ => "",
    };
    [
        Cell::value(difference.base, unit),
        Cell::value(difference.other, unit),
        change(difference),
        Cell { text: by, ..Cell::value(relative, Unit::Share) },
        format!("{}{remark}", words::mark(difference.mark)).into(),
    ]
}

pub(super) fn overall(row: &RowChange) -> Table {
    let mut table = titled(&["figure"]);
    let further = FURTHER.iter().filter_map(|&it| row.get(it)).filter(|it| it.mark != Mark::Same);
    for difference in MAIN.iter().filter_map(|&figure| row.get(figure)).chain(further) {
        let title = Cell::from(human::title(difference.figure));
        table.row([title].into_iter().chain(cells(difference, false)));
    }
    table
}

/// Of each row, those of `figures` that differ, and the work that it loses.
pub(super) fn by_name(title: &str, rows: &[&RowChange], figures: &[Figure]) -> Table {
    let mut table = titled(&[title, "figure"]);
    for row in rows {
        for difference in row.differences.iter().filter(|it| is_shown(it, figures)) {
            let labels = [Cell::name(&row.name), human::title(difference.figure).into()];
            table.row(labels.into_iter().chain(cells(difference, row.is_rerouted)));
        }
    }
    table
}

/// The rows that [`by_name`] would show: those that lose work, then by how far the wait moved.
pub(super) fn changed<'r>(rows: &'r [RowChange], figures: &[Figure]) -> Vec<&'r RowChange> {
    let differs = |row: &&RowChange| row.differences.iter().any(|it| is_shown(it, figures));
    let mut rows: Vec<_> = rows.iter().filter(differs).collect();
    rows.sort_by(|one, next| {
        let by_wait = next.wait_change().abs().total_cmp(&one.wait_change().abs());
        next.loses_work().cmp(&one.loses_work()).then(by_wait)
    });
    rows
}

fn is_shown(difference: &Difference, figures: &[Figure]) -> bool {
    match difference.figure {
        Figure::NeverStarted | Figure::Skipped => {
            matches!(difference.mark, Mark::Better | Mark::Worse)
        }
        figure => figures.contains(&figure) && difference.mark != Mark::Same,
    }
}

/// A line for each of several sides.
pub(super) fn sides(contrasts: &[Contrast]) -> Table {
    let mut table = Table::new(["side", "mean wait", "p95 wait", "rerouted", "verdict"]);
    for contrast in contrasts {
        let waits = MAIN.iter().filter_map(|&figure| contrast.overall.get(figure)).map(change);
        let rerouted = Cell::value(contrast.routing.rerouted().count() as f64, Unit::Jobs);
        let name = Cell::name(&contrast.name);
        let outcome = words::outcome(contrast.outcome()).into();
        table.row([name].into_iter().chain(waits).chain([rerouted, outcome]));
    }
    table
}
