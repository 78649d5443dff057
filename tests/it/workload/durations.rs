//! Each distribution against its own formula.

use forkcast::engine::Status;
use statrs::distribution::{ContinuousCDF, Exp, LogNormal, Triangular, Uniform};

use super::{assert_about, assert_follows, jobs};
use crate::job_log::Row;

/// Some 10,000 jobs of a template with these keys.
fn jobs_with(keys: &str) -> Vec<Row> {
    jobs(&format!(
        "duration: 100h
job_templates: [{{name: t, allow_simultaneous: true, {keys}}}]
arrivals: [{{template: t, rate: 100/h}}]"
    ))
}

#[track_caller]
fn assert_durations(keys: &str, law: impl ContinuousCDF<f64, f64>) {
    assert_follows(jobs_with(keys).iter().map(Row::duration).collect(), |secs| law.cdf(secs));
}

#[test]
fn exponential() {
    assert_durations(
        "duration: {distribution: exponential, mean: 1m}",
        Exp::new(1.0 / 60.0).unwrap(),
    );
}

#[test]
fn lognormal() {
    // The 95th percentile of a normal law is 1.645 deviations above its median.
    let law = LogNormal::new(120_f64.ln(), 5_f64.ln() / 1.645).unwrap();
    assert_durations("duration: {distribution: lognormal, median: 2m, p95: 10m}", law);
}

#[test]
fn uniform() {
    let law = Uniform::new(10.0, 30.0).unwrap();
    assert_durations("duration: {distribution: uniform, min: 10, max: 30}", law);
}

#[test]
fn triangular() {
    let law = Triangular::new(10.0, 60.0, 20.0).unwrap();
    assert_durations("duration: {distribution: triangular, min: 10, mode: 20, max: 60}", law);
}

#[test]
fn empirical_draws_each_sample_equally_often_and_nothing_between() {
    let jobs = jobs_with("duration: {distribution: empirical, samples: [1, 7, 7, 50]}");
    let counts =
        [1.0, 7.0, 50.0].map(|secs| jobs.iter().filter(|job| job.duration() == secs).count());
    assert_eq!(counts.iter().sum::<usize>(), jobs.len());
    for (count, share) in counts.into_iter().zip([0.25, 0.5, 0.25]) {
        assert_about(count, share * jobs.len() as f64);
    }
}

#[test]
fn the_time_of_a_batch_is_drawn_once_for_a_job_and_apart_from_its_fixed_part() {
    // Four batches of 0 to 5 s are uniform from 0 to 20 s, and two such parts add up to a triangle.
    let keys = "hosts: 20, duration: {distribution: uniform, min: 0, max: 20}, \
                duration_per_batch: {distribution: uniform, min: 0, max: 5}";
    assert_durations(keys, Triangular::new(0.0, 40.0, 20.0).unwrap());
}

#[test]
fn jobs_fail_at_their_rate_however_long_they_run() {
    let jobs = jobs_with("failure_rate: 0.7, duration: {distribution: uniform, min: 0, max: 1}");
    let failed = jobs.iter().filter(|job| job.status == Status::Failed);
    assert_about(failed.clone().count(), 0.7 * jobs.len() as f64);
    assert_follows(failed.map(Row::duration).collect(), |secs| secs);
}

#[test]
fn a_timeout_cuts_off_the_tail_as_failures() {
    let jobs = jobs_with("timeout: 2m, duration: {distribution: exponential, mean: 1m}");
    let (cut, whole): (Vec<_>, Vec<_>) = jobs.iter().partition(|job| job.status == Status::Failed);
    assert!(cut.iter().all(|job| job.duration() == 120.0));
    assert!(whole.iter().all(|job| job.duration() <= 120.0));
    assert_about(cut.len(), (-2_f64).exp() * jobs.len() as f64);
}

#[test]
fn slices_and_workflow_nodes_draw_apart_from_each_other() {
    // The longest of three independent uniform draws stays within x with chance x cubed.
    for launched in ["sliced", "w"] {
        let jobs = jobs(&format!(
            "duration: 100h
job_templates:
  - &t {{name: t, allow_simultaneous: true, duration: {{distribution: uniform, min: 0, max: 1}}}}
  - {{<<: *t, name: sliced, hosts: 3, job_slice_count: 3}}
workflow_job_templates:
  - name: w
    allow_simultaneous: true
    nodes: [{{identifier: a, template: t}}, {{identifier: b, template: t}}, {{identifier: c, template: t}}]
arrivals: [{{template: {launched}, rate: 60/h}}]"
        ));
        let parents = jobs.iter().filter(|job| !job.job_type.holds_capacity());
        assert_follows(parents.map(Row::duration).collect(), |secs| secs.powi(3));
    }
}
