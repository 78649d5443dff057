//! `max_concurrent_jobs` on each thing that takes it.

use super::Case;
use crate::job_log::Cause::*;

#[test]
fn a_job_template_counts_each_slice_and_not_their_parent() {
    let case = Case::of(
        "
instances: [{hostname: a, capacity: 99}]
job_templates: [{name: t, hosts: 9, job_slice_count: 3, max_concurrent_jobs: 2, duration: 10}]
launches: [{at: 0, template: t}]",
    );
    assert_eq!(case.runs(), "0-20 0-10 0-10 10-20");
    assert_eq!(case.waits(4), [(Limit, 10.0)]);
}

#[test]
fn a_workflow_counts_its_workflow_jobs() {
    let case = Case::of(
        "
instances: [{hostname: a, capacity: 99}]
workflow_job_templates:
  - name: w
    allow_simultaneous: true
    max_concurrent_jobs: 2
    nodes: [{identifier: ok, approval: {duration: 10}}]
launches: [{at: 0, template: w}, {at: 0, template: w}, {at: 0, template: w}]",
    );
    assert_eq!(case.runs(), "0-10 0-10 10-20 0-10 0-10 10-20");
    assert_eq!(case.waits(3), [(Limit, 10.0)]);
}

#[test]
fn an_organization_counts_its_updates_too_and_holds_up_no_one_else() {
    let case = Case::of(
        "
instances: [{hostname: a, capacity: 99}]
organizations: [{name: o, max_concurrent_jobs: 1}]
projects: [{name: p, organization: o, duration: 4}]
job_templates: [{name: ours, organization: o, duration: 10}, {name: theirs, duration: 10}]
launches: [{at: 0, template: p}, {at: 1, template: ours}, {at: 2, template: theirs}]",
    );
    assert_eq!(case.runs(), "0-4 4-14 2-12");
    assert_eq!(case.waits(2), [(Limit, 3.0)]);
}

#[test]
fn a_lock_is_blamed_before_a_limit() {
    let case = Case::of(
        "
instances: [{hostname: a, capacity: 99}]
job_templates: [{name: t, max_concurrent_jobs: 1, duration: 10}]
launches: [{at: 0, template: t}, {at: 0, template: t}]",
    );
    assert_eq!(case.waits(2), [(Lock, 10.0)]);
}

#[test]
fn a_group_cap_is_blamed_only_while_a_node_has_room() {
    // The second job fills the node until 4, and the first fills the group until 10.
    let case = Case::of(
        "
instances: [{hostname: a, capacity: 12}]
instance_groups: [{name: capped, instances: [a], max_concurrent_jobs: 1}]
job_templates: [{name: t, allow_simultaneous: true, instance_groups: [capped], duration: 10}]
launches:
  - {at: 0, template: t}
  - {at: 0, template: t, instance_groups: [default], duration: 4}
  - {at: 0, template: t}",
    );
    assert_eq!(case.waits(3), [(GroupCap, 6.0), (Capacity, 4.0)]);
}

#[test]
fn the_caps_of_a_control_plane_that_is_not_modelled_never_bind() {
    let case = Case::of(
        "
settings: {control_task_impact: 2}
instance_groups: [{name: controlplane, max_forks: 1}]
projects: [{name: p, duration: 4}]
launches: [{at: 0, template: p}]",
    );
    assert_eq!(case.runs(), "0-4");
}
