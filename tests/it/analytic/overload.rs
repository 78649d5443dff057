//! Which queues are said to keep growing.

use forkcast::model::Model;
use forkcast::stats::Detail;
use forkcast::study::{Progress, Simulation};

use super::{Erlang, run};
use crate::support::model;

/// In how many of 20 single runs.
fn times_overloaded(load: f64) -> usize {
    let simulation = Simulation::new(Erlang { servers: 4, load }.model("duration: 1d")).unwrap();
    let is_overloaded = |&number: &u64| {
        let mut sample = simulation.empty_sample(Detail::Brief);
        simulation.replicate(&mut sample, number..number + 1, &Progress::default()).unwrap();
        sample.overall().is_overloaded()
    };
    (0..20).filter(is_overloaded).count()
}

/// The names of the rows that are overloaded.
fn overloaded(model: Model) -> Vec<String> {
    let sample = run(model, Detail::Tables);
    sample.rows().filter(|row| row.is_overloaded()).map(|row| row.name.to_owned()).collect()
}

#[test]
fn one_run_tells_a_busy_queue_from_a_growing_one() {
    assert_eq!([0.5, 0.95, 1.15, 2.0].map(times_overloaded), [0, 0, 20, 20]);
}

#[test]
fn replications_tell_them_apart_close_to_full_load() {
    let at = |load| overloaded(Erlang { servers: 4, load }.model("duration: 1d"));
    assert!(at(0.98).is_empty());
    assert_eq!(at(1.04), ["all jobs", "default", "t", "job"]);
}

/// Jobs of a minute arrive for eight hours a day at one server, which can do 1,440 a day.
fn working_days(days: u32, per_hour: u32) -> Model {
    model(&format!(
        "duration: {days}d
instances: [{{hostname: a, capacity: 6}}]
job_templates: [{{name: t, allow_simultaneous: true, duration: 1m}}]
arrivals: [{{template: t, rate: {per_hour}/h, hours: [9-17]}}]"
    ))
}

#[test]
fn a_backlog_that_clears_every_night_is_not_overload() {
    for days in [1, 2, 4] {
        assert!(overloaded(working_days(days, 120)).is_empty(), "in {days} days");
    }
    assert!(!overloaded(working_days(4, 220)).is_empty());
}

#[test]
fn a_template_that_its_own_lock_overloads_does_not_taint_the_others() {
    let names = overloaded(model(
        "
duration: 12h
instances: [{hostname: a, capacity: 99}]
job_templates: [{name: serial, duration: 2m}, {name: calm, duration: 30}]
arrivals: [{template: serial, rate: 1/m}, {template: calm, rate: 1/m}]",
    ));
    assert_eq!(names, ["all jobs", "serial", "job"]);
}
