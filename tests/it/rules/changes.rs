//! Each kind of timed change.

use super::Case;
use crate::job_log::Cause::*;

/// Three jobs of 10 s, all launched at once on `site`.
fn three_jobs(site: &str, changes: &str) -> Case {
    Case::of(&format!(
        "{site}
changes: [{changes}]
job_templates: [{{name: t, allow_simultaneous: true, duration: 10}}]
launches: [&t {{at: 0, template: t}}, *t, *t]"
    ))
}

const ONE_NODE: &str = "instances: [{hostname: a, capacity: 6}]";
const TWO_NODES: &str = "instances: [{hostname: a, capacity: 6}, {hostname: b, capacity: 6}]";

#[test]
fn a_disabled_node_finishes_its_job_and_takes_no_other_until_enabled() {
    let changes = "{at: 5, instance: a, enabled: false}, {at: 15, instance: a, enabled: true}";
    assert_eq!(three_jobs(ONE_NODE, changes).runs(), "0-10 15-25 25-35");
}

#[test]
fn a_resized_node_takes_jobs_at_once() {
    assert_eq!(
        three_jobs(ONE_NODE, "{at: 4, instance: a, capacity: 12}").runs(),
        "0-10 4-14 10-20"
    );
}

#[test]
fn an_added_node_is_absent_until_then() {
    let case = three_jobs(TWO_NODES, "{at: 4, instance: b, added: true}");
    assert_eq!(case.runs(), "0-10 4-14 10-20");
    assert_eq!(case.nodes(), "a b a");
}

#[test]
fn a_lost_node_fails_its_jobs_and_takes_no_more() {
    let case = three_jobs(TWO_NODES, "{at: 4, instance: a, lost: true}");
    assert_eq!(case.runs(), "0-4! 0-10 10-20");
    assert_eq!(case.nodes(), "a b b");
}

#[test]
fn a_lost_controller_fails_the_jobs_that_it_controls() {
    let site = "instances:
  - {hostname: a, capacity: 12}
  - {hostname: ctl, count: 2, node_type: control, capacity: 1}";
    let case = three_jobs(site, "{at: 4, instance: ctl-2, lost: true}");
    assert_eq!(case.runs(), "0-10 0-4! 10-20");
    assert_eq!(case.waits(3), [(Control, 10.0)]);
}

#[test]
fn a_job_lost_during_startup_never_started() {
    let site = format!("{ONE_NODE}\nsettings: {{startup: 5}}");
    assert_eq!(three_jobs(&site, "{at: 4, instance: a, lost: true}").runs(), "-4! - -");
}

#[test]
fn a_changed_cap_binds_from_then_on_and_ends_no_job() {
    let site = "instance_groups: [{name: default, is_container_group: true, max_forks: 12}]";
    let raised = three_jobs(site, "{at: 4, instance_group: default, max_forks: 18}");
    assert_eq!(raised.runs(), "0-10 0-10 4-14");
    assert_eq!(raised.waits(3), [(GroupCap, 4.0)]);
    let lowered = three_jobs(site, "{at: 0, instance_group: default, max_concurrent_jobs: 1}");
    assert_eq!(lowered.runs(), "0-10 10-20 20-30");
}

#[test]
fn under_periodic_wake_a_change_waits_for_the_next_pass() {
    let site = format!("{TWO_NODES}\npolicy: awx\nsettings: {{task_manager_period: 7}}");
    let case = three_jobs(&site, "{at: 4, instance: b, added: true}");
    assert_eq!(case.runs(), "0-10 7-17 14-24");
    assert_eq!(case.waits(2), [(Capacity, 4.0), (Cycle, 3.0)]);
}
