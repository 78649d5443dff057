//! A seed means the same jobs whatever the site, the policy and the other templates.

use std::collections::BTreeMap;

use forkcast::engine::Status;
use forkcast::model::{JobType, Time};

use crate::job_log::{self, Row};
use crate::support::model;

const SITE: &str = "
duration: 6h
settings: {schedule_max_jobs: 1}
instances: [{hostname: a, capacity: 12}, {hostname: b, capacity: 20}]
projects: [{name: sync, scm_update_on_launch: true, duration: &law {distribution: exponential, mean: 1m}}]
workflow_job_templates:
  - name: flow
    nodes:
      - {identifier: build, template: first, success_nodes: [ask], failure_nodes: [undo]}
      - {identifier: ask, approval: {duration: *law}}
      - {identifier: undo, template: second}
schedules:
  - {name: often, template: scheduled, rrule: 'DTSTART:20250106T000000Z RRULE:FREQ=MINUTELY;INTERVAL=2'}
job_templates:
  - &t {name: first, allow_simultaneous: true, failure_rate: 0.3, duration: *law}
  - {<<: *t, name: listed, priority: 3}
  - {<<: *t, name: scheduled, forks: 11}
  - {<<: *t, name: sliced, hosts: 30, job_slice_count: 3, limit_hosts: 6}
  - {<<: *t, name: streamed, project: sync}
  - {<<: *t, name: second}
launches: [{at: 60, template: listed}, {at: 90, template: listed}, {at: 1h, template: listed}]
arrivals: [{template: streamed, rate: 40/h}, {template: sliced, rate: 9/h}, {template: flow, rate: 9/h}]
";

fn run(yaml: &str) -> Vec<Row> {
    job_log::simulate_without_causes(&model(yaml)).rows
}

type Outcome = (Time, bool);

fn outcome(job: &Row) -> Option<Outcome> {
    Some((job.finished? - job.started?, job.status == Status::Failed))
}

/// The launches of a template that has at most one in an instant, by when they were created.
fn by_creation(jobs: &[Row], template: &str) -> BTreeMap<Time, Option<Outcome>> {
    let is_slice = |job: &Row| job.template == "sliced" && job.job_type == JobType::Job;
    let own = jobs.iter().filter(|job| job.template == template && !is_slice(job));
    own.map(|job| (job.created, outcome(job))).collect()
}

/// Children are created when their parent gets its turn, so only their outcomes can be matched.
fn outcomes(jobs: &[Row], template: &str) -> Vec<Outcome> {
    let own =
        jobs.iter().filter(|job| job.template == template && job.job_type != JobType::WorkflowJob);
    let mut outcomes: Vec<_> = own.filter_map(outcome).collect();
    outcomes.sort();
    outcomes
}

#[track_caller]
fn assert_same_jobs(changed: &str) {
    let sides = [run(SITE), run(changed)];
    let starts =
        sides.each_ref().map(|jobs| jobs.iter().map(|job| job.started).collect::<Vec<_>>());
    assert_ne!(starts[0], starts[1], "the change does nothing");
    for template in ["streamed", "listed"] {
        assert_eq!(by_creation(&sides[0], template), by_creation(&sides[1], template));
    }
    for template in ["sliced", "flow"] {
        let [one, other] = sides.each_ref().map(|jobs| by_creation(jobs, template));
        assert!(one.keys().eq(other.keys()), "{template}");
    }
    for template in ["sliced", "first", "ask", "second"] {
        let [one, other] = sides.each_ref().map(|jobs| outcomes(jobs, template));
        assert!(one.len() > 5 && one == other, "{template}");
    }
    // The sides skip different firings, and reuse different updates.
    for template in ["scheduled", "sync"] {
        let [one, mut other] = sides.each_ref().map(|jobs| by_creation(jobs, template));
        other.retain(|created, _| one.contains_key(created));
        assert!(
            other.len() > 20 && other.iter().all(|(at, outcome)| one[at] == *outcome),
            "{template}"
        );
    }
}

#[test]
fn any_two_policies_meet_the_same_jobs() {
    for knob in [
        "preset: awx",
        "node_choice: round_robin",
        "queue_order: priority, head_of_line: block",
        "impact: limit",
    ] {
        assert_same_jobs(&format!("policy: {{{knob}}}{SITE}"));
    }
}

#[test]
fn a_smaller_site_meets_the_same_jobs() {
    assert_same_jobs(&SITE.replace("capacity: 20", "capacity: 13"));
}

#[test]
fn more_work_listed_first_leaves_the_draws_of_the_rest_alone() {
    let rule = "DTSTART:20250106T000000Z RRULE:FREQ=HOURLY;INTERVAL=1";
    let more = SITE
        .replace(
            "job_templates:\n  - &t",
            "job_templates:\n  - {name: new, duration: *law}\n  - &t",
        )
        .replace("launches: [", "launches: [{at: 0, template: new}, ")
        .replace("arrivals: [", "arrivals: [{template: new, rate: 9/h}, ")
        .replace(
            "schedules:",
            &format!("schedules:\n  - {{name: s, template: new, rrule: '{rule}'}}"),
        )
        .replace("nodes:\n", "nodes:\n      - {identifier: extra, template: new}\n");
    assert_same_jobs(&more);
}

#[test]
fn another_seed_draws_other_jobs() {
    let (one, other) = (run(SITE), run(&format!("seed: 2{SITE}")));
    for template in ["streamed", "listed", "scheduled", "sync"] {
        let drawn = outcomes(&one, template);
        assert!(outcomes(&other, template).iter().all(|each| !drawn.contains(each)), "{template}");
    }
}

/// Saved baselines rely on this, on every platform and with every release of the crates that draw.
#[test]
fn the_draws_of_a_seed_never_change() {
    let jobs = super::jobs(
        "
seed: 7
duration: 9h
job_templates:
  - {name: a, duration: {distribution: exponential, mean: 1m}}
  - {name: b, duration: {distribution: lognormal, median: 1m, p95: 5m}}
  - {name: c, duration: {distribution: uniform, min: 1m, max: 5m}}
  - {name: d, duration: {distribution: triangular, min: 1m, mode: 2m, max: 5m}}
  - {name: e, duration: {distribution: empirical, samples: [1, 2, 3, 4, 5, 6]}, failure_rate: 0.5}
launches: [{at: 0, template: c}]
schedules: [{name: s, template: d, rrule: 'DTSTART:20250106T000000Z RRULE:FREQ=HOURLY;INTERVAL=1'}]
arrivals:
  - {template: a, rate: 500/h}
  - {template: b, rate: 2000/h, hours: [1-3]}
  - {template: e, rate: 500/h, burst: 2}",
    );
    // Sums reach the rare branches of the samplers too.
    let totals = ["a", "b", "c", "d", "e"].map(|template| {
        let own = jobs.iter().filter(|job| job.template == template);
        own.fold([0; 4], |[count, created, ran, failed], job| {
            let (duration, fails) = outcome(job).unwrap();
            [
                count + 1,
                created + job.created.micros(),
                ran + duration.micros(),
                failed + u64::from(fails),
            ]
        })
    });
    let pinned = [
        [4516, 73975564119887, 272060078320, 0],
        [4007, 28919852798583, 385227184156, 0],
        [1, 0, 162810670, 0],
        [9, 129600000000, 1606493483, 0],
        [9034, 145798762709450, 31836000000, 4511],
    ];
    assert_eq!(totals, pinned);
}
