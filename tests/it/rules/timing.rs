//! Dispatch delay, timeouts, batches and the periodic pass.

use std::fs;

use super::Case;
use crate::job_log::Cause::*;
use crate::support::repository;

#[test]
fn startup_holds_capacity_and_counts_as_wait() {
    let case = Case::of(
        "
settings: {startup: 2}
instances: [{hostname: a, capacity: 6}]
instance_groups: [{name: pods, is_container_group: true, global: false, startup: 5}]
job_templates: [{name: t, allow_simultaneous: true, duration: 10}]
launches:
  - {at: 0, template: t}
  - {at: 1, template: t}
  - {at: 1, template: t, instance_groups: [pods]}",
    );
    assert_eq!(case.runs(), "2-12 14-24 6-16");
    assert_eq!(case.waits(2), [(Capacity, 11.0), (Startup, 2.0)]);
}

#[test]
fn a_timeout_fails_only_a_job_that_would_run_longer() {
    let case = Case::of(
        "
instances: [{hostname: a, capacity: 99}]
job_templates: [{name: t, allow_simultaneous: true, duration: 30, timeout: 10}]
launches:
  - {at: 0, template: t}
  - {at: 0, template: t, duration: 10}
  - {at: 0, template: t, duration: 11, status: successful}",
    );
    assert_eq!(case.runs(), "0-10! 0-10 0-10!");
}

#[test]
fn more_forks_or_slices_mean_fewer_batches() {
    // 21 hosts are 5 batches of 5, or 2 of 20, or 3 and 2 in slices of 11 and 10.
    let case = Case::of(
        "
instances: [{hostname: a, capacity: 99}]
job_templates: [{name: t, hosts: 21, allow_simultaneous: true, duration: 1, duration_per_batch: 10}]
launches:
  - {at: 0, template: t}
  - {at: 0, template: t, forks: 20}
  - {at: 0, template: t, job_slice_count: 2}",
    );
    assert_eq!(case.runs(), "0-51 0-21 0-31 0-31 0-21");
}

#[test]
fn the_cycle_is_blamed_only_by_the_job_that_the_next_pass_starts() {
    let path = repository("tests/conformance/awx/periodic-wake.yaml");
    let case = Case::of(&fs::read_to_string(path).unwrap());
    assert_eq!(case.waits(2), [(Capacity, 6.0), (Cycle, 12.0)]);
    assert_eq!(case.waits(3), [(Capacity, 24.0), (Cycle, 4.5)]);
}

#[test]
fn the_phase_shifts_periodic_passes_and_one_is_not_repeated_after_a_job_of_no_duration() {
    let case = Case::of(
        "
policy: awx
settings: {task_manager_phase: 27}
instances: [{hostname: a, capacity: 6}]
job_templates: [{name: t, allow_simultaneous: true, duration: 1}]
launches: [{at: 0, template: t}, {at: 0, template: t, duration: 0}, {at: 0, template: t}]",
    );
    assert_eq!(case.runs(), "0-1 7-7 27-28");
}

#[test]
fn host_growth_adds_batches_and_impact() {
    // Four hosts become six, which are two batches of five forks.
    let site = "
instances: [{hostname: a, capacity: 99}]
inventories: [{name: i, hosts: 4}]
job_templates: [{name: t, inventory: i, duration_per_batch: 10}, {name: u, hosts: 2, duration: 1}]
launches: [{at: 0, template: t}, {at: 0, template: u}]";
    for (growth, impacts, runs) in [(1.0, "5 3", "0-10 0-1"), (1.5, "6 4", "0-20 0-1")] {
        let case = Case::of(&format!("host_growth: {growth}{site}"));
        assert_eq!((case.impacts().as_str(), case.runs().as_str()), (impacts, runs));
    }
}
