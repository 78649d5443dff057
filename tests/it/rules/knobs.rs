//! Each value of each policy knob.

use super::Case;
use crate::job_log::Cause::*;

#[test]
fn wake_decides_when_freed_capacity_is_noticed() {
    let site = "
instances: [{hostname: a, capacity: 6}]
job_templates: [{name: t, allow_simultaneous: true, duration: 7}]
launches: [{at: 1, template: t}, {at: 1, template: t}]";
    assert_eq!(Case::under("wake: immediate", site).runs(), "1-8 8-15");
    assert_eq!(Case::under("wake: periodic", site).runs(), "1-8 20-27");
}

#[test]
fn global_groups_decides_who_serves_a_job_that_names_none() {
    let site = "
instances: [{hostname: a, capacity: 12}, {hostname: b, capacity: 14}]
instance_groups: [{name: default, instances: [a]}, {name: spare, instances: [b]}]
job_templates: [{name: t, allow_simultaneous: true, duration: 10}]
launches: [{at: 0, template: t}, {at: 0, template: t}, {at: 0, template: t}]";
    assert_eq!(Case::under("global_groups: freest", site).groups(), "spare default spare");
    assert_eq!(Case::under("global_groups: default_first", site).runs(), "0-10 0-10 10-20");
}

#[test]
fn fallback_decides_how_far_down_the_levels_a_job_goes() {
    let site = "
instances: [{hostname: a, capacity: 6}, {hostname: b, capacity: 6}, {hostname: c, capacity: 6}]
instance_groups: [{name: a, instances: [a]}, {name: b, instances: [b]}, {name: c, instances: [c]}]
organizations: [{name: o, instance_groups: [c]}]
projects: [{name: p, organization: o}]
inventories: [{name: i, hosts: 9, instance_groups: [b], prevent_instance_group_fallback: true}]
job_templates:
  - {name: t, project: p, inventory: i, instance_groups: [a], allow_simultaneous: true, duration: 9}
launches: [{at: 0, template: t}, {at: 0, template: t}, {at: 0, template: t}]";
    assert_eq!(Case::under("fallback: honor", site).groups(), "a b a");
    assert_eq!(Case::under("fallback: ignore", site).groups(), "a b c");
    assert_eq!(Case::under("fallback: never", site).groups(), "a a a");
}

#[test]
fn group_choice_picks_within_a_level_and_never_across_levels() {
    let site = "
instances: [{hostname: a, capacity: 12}, {hostname: b, capacity: 18}, {hostname: c, capacity: 99}]
instance_groups: [{name: a, instances: [a]}, {name: b, instances: [b]}, {name: c, instances: [c]}]
inventories: [{name: i, hosts: 9, instance_groups: [c]}]
job_templates:
  - {name: t, inventory: i, instance_groups: [a, b], allow_simultaneous: true, duration: 9}
launches: [&t {at: 0, template: t}, *t, *t, *t, *t, *t]";
    assert_eq!(Case::under("group_choice: listed", site).groups(), "a a b b b c");
    assert_eq!(Case::under("group_choice: freest", site).groups(), "b a b a b c");
}

#[test]
fn node_choice_picks_among_the_nodes_with_room() {
    // After two jobs on `a`, both nodes have 12 left.
    let site = "
instances: [{hostname: a, capacity: 24}, {hostname: b, capacity: 12}]
job_templates: [{name: t, allow_simultaneous: true, duration: 9}]
launches: [&t {at: 0, template: t}, *t, *t, *t, *t, *t]";
    assert_eq!(Case::under("node_choice: most_remaining", site).nodes(), "a a a b a b");
    assert_eq!(Case::under("node_choice: fewest_jobs", site).nodes(), "a a b a b a");
    assert_eq!(Case::under("node_choice: round_robin", site).nodes(), "a b a b a a");
}

#[test]
fn queue_order_lets_a_priority_pass_older_jobs() {
    let site = "
instances: [{hostname: a, capacity: 6}]
job_templates:
  - {name: low, allow_simultaneous: true, duration: 10}
  - {name: high, allow_simultaneous: true, duration: 10, priority: 5}
launches:
  - {at: 0, template: low}
  - {at: 1, template: low}
  - {at: 2, template: high}
  - {at: 3, template: low, priority: 9}";
    assert_eq!(Case::under("queue_order: created", site).runs(), "0-10 10-20 20-30 30-40");
    assert_eq!(Case::under("queue_order: priority", site).runs(), "0-10 30-40 20-30 10-20");
}

#[test]
fn an_update_inherits_the_priority_of_the_job_that_creates_it() {
    let site = "
instances: [{hostname: a, capacity: 6}]
inventories: [{name: i, hosts: 9}]
inventory_sources: [{name: s, inventory: i, update_on_launch: true, duration: 2}]
job_templates:
  - {name: low, allow_simultaneous: true, duration: 10}
  - {name: high, inventory: i, duration: 10, priority: 5}
launches: [{at: 0, template: low}, {at: 1, template: low}, {at: 2, template: high}]";
    assert_eq!(Case::under("queue_order: priority", site).runs(), "0-10 22-32 12-22 10-12");
}

const WIDE_AMONG_NARROW: &str = "
instances: [{hostname: a, capacity: 12}]
job_templates:
  - {name: narrow, allow_simultaneous: true, duration: 10}
  - {name: wide, forks: 11, duration: 10}
launches: [{at: 0, template: narrow}, {at: 1, template: wide}, {at: 5, template: narrow}]";

#[test]
fn head_of_line_decides_whether_a_narrow_job_passes_a_wide_one() {
    assert_eq!(Case::under("head_of_line: skip", WIDE_AMONG_NARROW).runs(), "0-10 15-25 5-15");
    let blocked = Case::under("head_of_line: block", WIDE_AMONG_NARROW);
    assert_eq!(blocked.runs(), "0-10 10-20 20-30");
    assert_eq!(blocked.waits(2), [(Capacity, 9.0)]);
    assert_eq!(blocked.waits(3), [(HeadOfLine, 5.0), (Capacity, 10.0)]);
}

#[test]
fn a_job_that_can_never_start_blocks_nothing() {
    let site = format!("{WIDE_AMONG_NARROW}\ninstance_groups: [{{name: default, max_forks: 11}}]");
    assert_eq!(Case::under("head_of_line: block", &site).runs(), "0-10 - 10-20");
}

#[test]
fn impact_by_limit_changes_what_a_job_holds_and_not_how_long_it_runs() {
    // Three hosts are one batch; two slices share them as 2 and 1.
    let site = "
instances: [{hostname: a, capacity: 99}]
job_templates:
  - {name: t, hosts: 40, forks: 10, limit_hosts: 3, duration_per_batch: 5, allow_simultaneous: true}
launches: [{at: 0, template: t}, {at: 0, template: t, job_slice_count: 2}]";
    for (policy, impacts) in [("impact: inventory", "11 0 11 11"), ("impact: limit", "4 0 3 2")] {
        let case = Case::under(policy, site);
        assert_eq!(case.impacts(), impacts);
        assert_eq!(case.runs(), "0-5 0-5 0-5 0-5");
    }
}
