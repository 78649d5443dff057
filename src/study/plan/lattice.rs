//! Ways to move about a grid of plans.

use indexmap::IndexSet;

use crate::study::grid::{Point, nth_point};

/// The point with another value on one axis.
pub(super) fn with(point: &Point, axis: usize, at: usize) -> Point {
    let mut moved = point.clone();
    moved[axis] = at;
    moved
}

/// Whether `low` is no higher than `high` on the ordered axes, and the same on the others.
pub(super) fn is_under(low: &Point, high: &Point, is_ordered: &[bool]) -> bool {
    let mut axes = low.iter().zip(high).zip(is_ordered);
    axes.all(|((low, high), &is_ordered)| low == high || is_ordered && low < high)
}

/// The points from `low` to `high`, with every axis that has room going up a step at a time.
pub(super) fn diagonal(low: &Point, high: &Point) -> Vec<Point> {
    let steps = low.iter().zip(high).map(|(low, high)| high - low).max().unwrap_or(0);
    let point = |step| low.iter().zip(high).map(|(&low, &high)| high.min(low + step)).collect();
    (0..=steps).map(point).collect()
}

/// Every point up to `last`, in an order whose every beginning is spread over all of them.
pub(super) fn scattered(last: Point) -> impl Iterator<Item = Point> {
    let size: u64 = last.iter().map(|&at| at as u64 + 1).product();
    let golden = (size as f64 * 0.618_033_988_749_895) as u64;
    let stride = (golden..).find(|&stride| gcd(stride, size) == 1).unwrap_or(1);
    (0..size).map(move |step| nth_point(step * stride % size, &last))
}

/// The points nearest to `centre`, the nearest first.
pub(super) fn around(centre: &Point, last: &Point, count: usize) -> Vec<Point> {
    let (mut found, mut next) = (IndexSet::from([centre.clone()]), 0);
    while let Some(point) = found.get_index(next).filter(|_| found.len() < count).cloned() {
        for (axis, &at) in point.iter().enumerate() {
            let moves = [at.saturating_sub(1), last[axis].min(at + 1)];
            found.extend(moves.map(|at| with(&point, axis, at)));
        }
        next += 1;
    }
    found.into_iter().collect()
}

fn gcd(one: u64, other: u64) -> u64 {
    if other == 0 { one } else { gcd(other, one % other) }
}
