//! Histories that the engine generates under known settings, which an import must recover.

use super::generated::controller;
use super::*;

const KUBERNETES: &str = "
duration: 8h
instances: [{hostname: task, count: 2, node_type: control, capacity: 30}]
instance_groups:
  - {name: default, is_container_group: true, max_concurrent_jobs: 4}
  - {name: batch, is_container_group: true, max_forks: 45 BATCH}
projects: [{name: apps, scm_update_on_launch: true, scm_update_cache_timeout: 5m, duration: 9.3s, failure_rate: 0.03}]
inventories: [{name: web, hosts: 12}, {name: fleet, hosts: 300, instance_groups: [batch]}]
inventory_sources: [{name: cloud, inventory: fleet, update_on_launch: true, duration: 21.7s}]
job_templates:
  - {name: restart, project: apps, inventory: web, allow_simultaneous: true, duration: &short {distribution: exponential, mean: 70s}}
  - {name: serial, inventory: web, instance_groups: [batch, default], duration: *short}
  - {name: patch, inventory: fleet, forks: 20, job_slice_count: 3, duration: {distribution: uniform, min: 2m, max: 6m}}
  - {name: deploy, project: apps, inventory: web, duration: *short, failure_rate: 0.3}
  - {name: undo, project: apps, inventory: web, duration: *short}
workflow_job_templates:
  - {name: release, nodes: [{identifier: a, template: deploy, failure_nodes: [b]}, {identifier: b, template: undo}]}
arrivals:
  - {template: restart, rate: 90/h}
  - {template: serial, rate: 15/h}
  - {template: patch, rate: 2/h}
  - {template: release, rate: 6/h}
";

fn kubernetes(policy: &str, settings: &str, batch: &str) -> Api {
    let site = KUBERNETES.replace("BATCH", batch);
    controller(&format!("policy: {policy}\nsettings: {{is_k8s: true, {settings}}}{site}"))
}

#[test]
fn the_preset_the_phase_and_the_delays_are_recovered() {
    for (policy, settings, batch, expected) in [
        (
            "awx",
            "startup: 4.5s, task_manager_phase: 7s",
            "",
            ["preset: awx", "startup: 4.5s", "phase: 7s"],
        ),
        (
            "awx",
            "startup: 33s, task_manager_phase: 19.95s",
            "",
            ["is_k8s: true", "startup: 33s", "phase: 19.95s"],
        ),
        (
            "awx",
            "startup: 2s, task_manager_phase: 3s",
            ", startup: 12s",
            ["startup: 12s}", "startup: 2s", "phase: 3s"],
        ),
        ("astra", "startup: 6s", "", ["preset: astra", "startup: 6s", "is_container_group: true"]),
    ] {
        let folder = imported(kubernetes(policy, settings, batch));
        expected.iter().for_each(|part| assert_has(&folder.read("site/common.yaml"), part));
        assert_eq!(validation(&folder)["matched"], 1.0);
    }
}

/// With each job's start and end moved by up to so many milliseconds.
fn jittered(mut api: Api, most: i64) -> Api {
    api.edit("unified_jobs", |job| {
        let millis = job["id"].as_i64().unwrap() * 7919 % (2 * most) - most;
        let jitter = jiff::SignedDuration::from_millis(millis);
        for key in ["started", "finished"] {
            job[key] = json!(
                job[key].as_str().map(|date| date.parse::<jiff::Timestamp>().unwrap() + jitter)
            );
        }
    });
    api
}

#[test]
fn starts_that_vary_widely_bring_neither_another_preset_nor_delays_by_group() {
    let api = kubernetes("awx", "startup: 8s, task_manager_phase: 12s", "");
    let common = imported(jittered(api, 5000)).read("site/common.yaml");
    assert_has(&common, "preset: awx");
    assert_eq!(common.matches("startup:").count(), 1, "{common}");
}

#[test]
fn a_site_of_uncapped_pods_has_its_control_nodes_varied() {
    let site =
        KUBERNETES.replace(", max_concurrent_jobs: 4", "").replace(", max_forks: 45 BATCH", "");
    let folder = imported(controller(&format!("settings: {{is_k8s: true}}{site}")));
    assert_has(&folder.read("site/scenario.yaml"), "instances.task.count=1..8");
}

#[test]
fn times_that_jitter_give_settings_near_the_true_ones() {
    let api = kubernetes("awx", "startup: 4s, task_manager_phase: 11s", "");
    let result = validation(&imported(jittered(api, 300)));
    assert_near(&result["settings"]["startup"], 4.0, 0.1);
    assert_near(&result["settings"]["task_manager_phase"], 11.0, 0.05);
    assert_near(
        &result["simulated"]["wait"]["mean"],
        result["recorded"]["wait"]["mean"].as_f64().unwrap(),
        0.05,
    );
}

#[test]
fn office_hours_and_bursts_are_fitted_and_chance_is_not() {
    let folder = imported(controller(
        "
duration: 14d
instances: [{hostname: exec, capacity: 100}]
job_templates: [{name: office, duration: 1m}, {name: rare, duration: 1m}, {name: batch, duration: 1m}]
arrivals:
  - {template: office, rate: 10/h, hours: [9-17], weekdays: [mon-fri]}
  - {template: rare, rate: 0.5/h, hours: [9-17], weekdays: [mon-fri]}
  - {template: batch, rate: 0.25/h, burst: 8, hours: [9-17], weekdays: [mon-fri]}
",
    ));
    let scenario = folder.read("site/scenario.yaml");
    assert_has(&scenario, "burst: 8, hours: *hours, weekdays: *weekdays}");
    let model = forkcast::scenario::Source::open(folder.path("site/scenario.yaml")).unwrap();
    for stream in model.resolve().unwrap().model.arrivals {
        for (hour, weight) in stream.rhythm.unwrap().weights.into_iter().enumerate() {
            assert_eq!(weight > 0.0, hour < 5 * 24 && (9..17).contains(&(hour % 24)));
        }
    }
    let fitted = folder.run(&["run", "site/scenario.yaml", "--json"]).exits(0).json();
    assert_near(
        &fitted["jobs"]["created"],
        validation(&folder)["recorded"]["jobs"].as_f64().unwrap(),
        0.03,
    );
}
