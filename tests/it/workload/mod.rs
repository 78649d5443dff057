//! What is drawn at random: durations, results and arrivals.

mod arrivals;
mod durations;
mod pairing;

use crate::job_log::{self, Row};
use crate::support::model;

/// How often a right sampler may fail one check. Seeds are fixed, so no run differs from the last.
const FALSE_ALARMS: f64 = 1e-4;
/// The normal deviate that is passed, either way, about that often.
const DEVIATIONS: f64 = 3.9;

/// The jobs of a workload on a site where none waits.
fn jobs(workload: &str) -> Vec<Row> {
    let site = "instance_groups: [{name: default, is_container_group: true}]";
    job_log::simulate_without_causes(&model(&format!("{site}\n{workload}"))).rows
}

/// Kolmogorov and Smirnov's test, with the bound of Dvoretzky, Kiefer and Wolfowitz.
#[track_caller]
fn assert_follows(mut sample: Vec<f64>, share_below: impl Fn(f64) -> f64) {
    let size = sample.len() as f64;
    assert!(size > 5000.0, "only {size} draws");
    sample.sort_by(f64::total_cmp);
    let gaps = sample
        .iter()
        .zip(0..)
        .map(|(&value, rank)| (share_below(value) - (f64::from(rank) + 0.5) / size).abs());
    let (gap, bound) =
        (gaps.fold(0.0, f64::max), ((2.0 / FALSE_ALARMS).ln() / (2.0 * size)).sqrt());
    assert!(gap < bound, "the shares differ by {gap}, and chance explains {bound}");
}

/// For a count that is Poisson, or binomial and so less spread.
#[track_caller]
fn assert_about(count: usize, expected: f64) {
    let is_near = (count as f64 - expected).abs() <= DEVIATIONS * expected.sqrt();
    assert!(is_near, "{count}, where {expected} were expected");
}
