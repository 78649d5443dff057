//! Poisson streams, their rhythms and bursts, and the two growth factors.

use forkcast::model::Time;

use super::{assert_about, assert_follows, jobs};
use crate::job_log::Row;

/// The jobs of one stream with these keys.
fn stream(top: &str, keys: &str) -> Vec<Row> {
    jobs(&format!(
        "{top}
job_templates: [{{name: t, allow_simultaneous: true, duration: {{distribution: exponential, mean: 1}}}}]
arrivals: [{{template: t, {keys}}}]"
    ))
}

/// Compares the jobs created in each hour of the run with `expected`.
#[track_caller]
fn assert_hourly(jobs: &[Row], hours: u64, expected: impl Fn(u64) -> f64) {
    let hour_of = |job: &Row| job.created.micros() / Time::HOUR.micros();
    assert!(jobs.iter().all(|job| hour_of(job) < hours));
    for hour in 0..hours {
        assert_about(jobs.iter().filter(|job| hour_of(job) == hour).count(), expected(hour));
    }
}

fn gaps(jobs: &[Row]) -> Vec<f64> {
    jobs.windows(2).map(|pair| (pair[1].created - pair[0].created).secs()).collect()
}

#[test]
fn gaps_are_exponential_and_end_at_the_duration() {
    let jobs = stream("duration: 10h", "rate: 20/m");
    assert_hourly(&jobs, 10, |_| 1200.0);
    assert_follows(gaps(&jobs), |secs| 1.0 - (-secs / 3.0).exp());
}

#[test]
fn two_streams_of_one_template_are_independent() {
    let jobs = stream("duration: 10h", "rate: 10/m}, {template: t, rate: 10/m");
    assert_follows(gaps(&jobs), |secs| 1.0 - (-secs / 3.0).exp());
}

#[test]
fn load_multiplies_the_rate() {
    assert_hourly(&stream("duration: 3h\nload: 1.5", "rate: 1000/h"), 3, |_| 1500.0);
}

#[test]
fn a_burst_is_several_launches_at_once_that_each_draw_their_own_duration() {
    let jobs = stream("duration: 1h", "rate: 1000/h, burst: 3");
    assert_about(jobs.len() / 3, 1000.0);
    for burst in jobs.chunks(3) {
        for (one, other) in [(0, 1), (1, 2), (0, 2)] {
            assert_eq!(burst[one].created, burst[other].created);
            assert_ne!(burst[one].finished, burst[other].finished);
        }
    }
}

#[test]
fn the_weights_of_hour_and_weekday_multiply_the_rate() {
    // Time zero is midnight before a Monday, and the eighth day is a Monday again.
    let weekdays = [1.0, 2.0, 0.0, 0.5, 1.0, 0.0, 3.0];
    let jobs =
        stream("duration: 8d", &format!("rate: 200/h, hours: [9-11], weekdays: {weekdays:?}"));
    assert_hourly(&jobs, 8 * 24, |hour| match hour % 24 {
        9 | 10 => 200.0 * weekdays[hour as usize / 24 % 7],
        _ => 0.0,
    });
}

/// A stream from 02:00 to 03:00 and from 09:00 to 10:00 in Berlin is busy in these hours of three days.
#[track_caller]
fn assert_berlin_hours(first_day: &str, busy: &[u64]) {
    let top = format!("start: {first_day}T00:00:00Z\nduration: 70h");
    let jobs = stream(&top, "rate: 400/h, hours: [2-3, 9-10], time_zone: Europe/Berlin");
    assert_hourly(&jobs, 70, |hour| if busy.contains(&hour) { 400.0 } else { 0.0 });
}

#[test]
fn a_rhythm_skips_the_hour_that_spring_leaves_out() {
    // On 30 March 2025, at 01:00 UTC, clocks went from 02:00 to 03:00.
    assert_berlin_hours("2025-03-29", &[1, 8, 24 + 7, 48, 48 + 7]);
}

#[test]
fn a_rhythm_repeats_the_hour_that_autumn_repeats() {
    // On 26 October 2025, at 01:00 UTC, clocks went from 03:00 to 02:00.
    assert_berlin_hours("2025-10-25", &[0, 7, 24, 24 + 1, 24 + 8, 48 + 1, 48 + 8]);
}
