//! Colours that readers with any common colour blindness can tell apart.

use plotters::style::RGBColor;

/// Hues from Okabe and Ito, and from Paul Tol.
const SERIES: [RGBColor; 10] = [
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(51, 34, 136),
    RGBColor(86, 180, 233),
    RGBColor(204, 121, 167),
    RGBColor(213, 94, 0),
    RGBColor(221, 204, 119),
    RGBColor(136, 34, 85),
    RGBColor(153, 153, 153),
];

/// How many series have a colour of their own.
pub const COLOURS: usize = SERIES.len();

pub(super) const INK: RGBColor = RGBColor(31, 41, 51);
pub(super) const FAINT_INK: RGBColor = RGBColor(90, 101, 112);
pub(super) const GRID: RGBColor = RGBColor(226, 230, 234);

pub(super) fn series(position: usize) -> RGBColor {
    SERIES[position % COLOURS]
}

/// From pale at 0 to dark at 1, so that it also reads in grey.
pub(super) fn heat(share: f64) -> RGBColor {
    const STOPS: [[f64; 3]; 3] = [[255.0, 247.0, 222.0], [238.0, 150.0, 50.0], [110.0, 30.0, 20.0]];
    let along = share.clamp(0.0, 1.0) * 2.0;
    let stop = usize::from(along > 1.0);
    let mix = |of: usize| {
        STOPS[stop][of] + (STOPS[stop + 1][of] - STOPS[stop][of]) * (along - stop as f64)
    };
    RGBColor(mix(0) as u8, mix(1) as u8, mix(2) as u8)
}
