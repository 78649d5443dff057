//! Erlang C, Pollaczek-Khinchine, Cobham and Little.

use forkcast::model::{Breakdown, Figure};
use forkcast::stats::{Detail, Estimate, Row};

use super::{Erlang, run};
use crate::support::model;

/// The tolerance is the sampling error, and the run must be long enough to make that small.
#[track_caller]
fn assert_near(estimate: Option<Estimate>, known: f64) {
    let estimate = estimate.unwrap();
    let (value, interval) = (estimate.value, estimate.interval_at(0.999).unwrap());
    assert!((interval.low..=interval.high).contains(&known), "{known} is outside {interval:?}");
    let error = estimate.standard_error();
    assert!(error <= 0.03 * known, "{value} with an error of {error} proves little");
}

#[test]
fn the_formula_gives_the_textbook_figures() {
    // With one server a job waits whenever that is busy.
    assert!((Erlang { servers: 1, load: 0.7 }.share_that_waits() - 0.7).abs() < 1e-12);
    assert!((Erlang { servers: 64, load: 0.9 }.mean_wait() - 2.9125).abs() < 1e-4);
}

#[test]
fn exponential_jobs_wait_as_erlang_says() {
    let queue = Erlang { servers: 8, load: 0.85 };
    let sample = run(queue.model("warmup: 3h\nduration: 100h"), Detail::Brief);
    let all = sample.overall();
    assert_near(all.figure(Figure::WaitMean), queue.mean_wait());
    assert_near(all.figure(Figure::WaitShare), queue.share_that_waits());
    assert_near(all.figure(Figure::WaitP95), queue.percentile(0.95));
    assert_near(all.figure(Figure::Utilization), queue.load);
    assert_near(all.figure(Figure::Throughput), 60.0 * queue.busy_servers());
    assert_near(all.concurrent_jobs(), queue.busy_servers());
    assert_near(all.figure(Figure::QueueMean), queue.busy_servers() / 60.0 * queue.mean_wait());
}

/// Whatever lets one job run at a time, the queue is the same.
#[test]
fn one_server_waits_as_pollaczek_and_khinchine_say() {
    let (node, pods) = (
        "instances: [{hostname: a, capacity: 6}]",
        "instance_groups: [{name: default, is_container_group: true, max_concurrent_jobs: 1}]",
    );
    let roomy = "instances: [{hostname: a, capacity: 99}]";
    let controller =
        "instances: [{hostname: a, capacity: 99}, {hostname: c, node_type: control, capacity: 1}]";
    // Each has a mean of 30 s. The last figure is the mean square.
    let cases = [
        (node, true, "30", 900.0),
        (pods, true, "{distribution: uniform, min: 0, max: 60}", 1200.0),
        (roomy, false, "{distribution: triangular, min: 0, mode: 0, max: 90}", 1350.0),
        (controller, true, "{distribution: empirical, samples: [10, 10, 10, 90]}", 2100.0),
    ];
    for (site, simultaneous, duration, mean_square) in cases {
        let yaml = format!(
            "warmup: 2h\nduration: 120h\n{site}
job_templates: [{{name: t, allow_simultaneous: {simultaneous}, duration: {duration}}}]
arrivals: [{{template: t, rate: 72/h}}]"
        );
        let (rate, load) = (0.02, 0.6);
        let sample = run(model(&yaml), Detail::Brief);
        let wait = rate * mean_square / (2.0 * (1.0 - load));
        assert_near(sample.overall().figure(Figure::WaitMean), wait);
        assert_near(sample.overall().figure(Figure::WaitShare), load);
    }
}

#[test]
fn priorities_on_one_server_wait_as_cobham_says() {
    let sample = run(
        model(
            "
warmup: 2h
duration: 150h
policy: {queue_order: priority}
instances: [{hostname: a, capacity: 6}]
job_templates:
  - {name: low, allow_simultaneous: true, duration: {distribution: exponential, mean: 30}}
  - {name: middle, allow_simultaneous: true, priority: 1, duration: 20}
  - {name: high, allow_simultaneous: true, priority: 2, duration: {distribution: exponential, mean: 10}}
arrivals: [{template: low, rate: 36/h}, {template: middle, rate: 36/h}, {template: high, rate: 72/h}]",
        ),
        Detail::Tables,
    );
    // The work left of the job in service is half the sum of each rate times its mean square.
    let work_left = (0.01 * 1800.0 + 0.01 * 400.0 + 0.02 * 200.0) / 2.0;
    // The load of the classes above each, without and with its own.
    for (name, above, with) in [("high", 0.0, 0.2), ("middle", 0.2, 0.4), ("low", 0.4, 0.7)] {
        let row = sample.table(Breakdown::Templates).find(|row| row.name == name).unwrap();
        assert_near(row.figure(Figure::WaitMean), work_left / ((1.0 - above) * (1.0 - with)));
    }
}

#[test]
fn under_periodic_wake_a_server_is_held_until_the_next_pass() {
    // Jobs of 25 s start every 40 s once no launch wakes the task manager any more.
    let sample = run(
        model(
            "
policy: awx
instances: [{hostname: a, capacity: 6}]
job_templates: [{name: t, hosts: 500, job_slice_count: 100, duration: 25}]
launches: [{at: 0, template: t}]",
        ),
        Detail::Brief,
    );
    assert_eq!(sample.overall().value(Figure::WaitMean), Some(40.0 * 99.0 / 2.0));
}

#[test]
fn littles_law_holds_where_no_formula_gives_the_wait() {
    let sample = run(
        model(
            "
warmup: 2h
duration: 60h
policy: awx
settings: {startup: 3}
instances: [{hostname: a, capacity: 20}, {hostname: b, node_type: hybrid, capacity: 25}]
projects: [{name: p, scm_update_on_launch: true, scm_update_cache_timeout: 5m, duration: 15}]
job_templates:
  - {name: serial, project: p, duration: {distribution: lognormal, median: 30, p95: 90}}
  - {name: wide, forks: 15, allow_simultaneous: true, duration: {distribution: exponential, mean: 1m}}
arrivals: [{template: serial, rate: 30/h}, {template: wide, rate: 20/h, burst: 2}]",
        ),
        Detail::Tables,
    );
    let check = |row: Row| {
        let per_sec =
            row.measured_jobs() as f64 / sample.replications() as f64 / sample.window().secs();
        let by_law = per_sec * row.value(Figure::WaitMean).unwrap();
        // The two sides count the same waits, but for those that straddle an end of the window.
        let length = row.value(Figure::QueueMean).unwrap();
        assert!((length / by_law - 1.0).abs() < 0.005, "{}: {length}, not {by_law}", row.name);
    };
    sample.table(Breakdown::Templates).chain([sample.overall()]).for_each(check);
}
