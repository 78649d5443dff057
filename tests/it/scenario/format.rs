//! What the keys mean.

use forkcast::model::path_step;
use forkcast::model::{Distribution, Effect, GlobalGroups, GroupId, TemplateKind, Time, Wake};
use proptest::prelude::*;

use super::*;
use crate::support::seeded;

fn members(model: &Model, group: GroupId) -> Vec<&str> {
    model.groups[group].nodes.iter().map(|&id| &*model.nodes[id].hostname).collect()
}

#[test]
fn the_frozen_sample_keeps_its_meaning() {
    let scenario = Source::from_text("site.yaml", FROZEN).unwrap().resolve().unwrap();
    assert_eq!(scenario.warnings, [""; 0]);
    let (model, plan) = (scenario.model, scenario.plan.unwrap());
    assert_eq!((&*model.name, model.seed, model.warmup), ("frozen", 7, Time::HOUR));
    assert_eq!(model.start.to_string(), "2025-03-03T05:00:00Z");
    assert_eq!(model.settings.startup, Time::from_micros(250_000));
    assert_eq!(members(&model, GroupId::DEFAULT), ["exec-1", "exec-2", "late", "spare"]);
    assert_eq!(members(&model, GroupId::CONTROL_PLANE), ["ctl.example.org", "spare"]);
    assert_eq!(model.inventories[0].hosts, 110);
    assert_eq!(model.arrivals[0].per_hour, 18.0);
    assert_eq!(model.schedules.len(), 1);
    let times: Vec<_> = model.launches.iter().map(|launch| launch.at.secs()).collect();
    assert_eq!(times, [90.0, 90.0, 7200.0]);
    assert_eq!(model.expect[0].limit, 600.0);
    assert_eq!((plan.vary.len(), plan.goals.len(), plan.survive), (1, 1, 1));

    let backup = template(&model, "backup");
    assert_eq!(model.organizations[backup.organization.unwrap()].name, "Network");
    let Distribution::Lognormal { median, sigma } = backup.behaviour.base else { panic!() };
    assert!((median.secs() * (1.644854 * sigma).exp() - 600.0).abs() < 0.01);
}

#[test]
fn recorded_jobs_find_their_parents() {
    let model = model(FROZEN);
    let children = |launch: usize| {
        let script = &model.scripts[model.launches[launch].script.unwrap()];
        let children = script.children.iter();
        children.map(|&(position, id)| (position, model.scripts[id].record_id)).collect::<Vec<_>>()
    };
    assert_eq!(children(0), [(1, Some(12))], "the second slice");
    assert_eq!(children(2), [(1, Some(13))], "the second node");
    let [(at, update)] = template(&model, "playbooks").updates().unwrap().recorded[..] else {
        panic!()
    };
    assert_eq!((at.secs(), model.scripts[update].duration), (90.0, Some(Time::from_secs(7))));
}

#[test]
fn a_newer_version_is_refused_before_its_unknown_keys() {
    let error = load("version: 2\nteleports: []", "").unwrap_err().to_string();
    assert!(error.contains("newer") && error.contains("upgrade"), "{error}");
    assert!(!error.contains("unknown key"), "{error}");
}

#[test]
fn capacity_follows_from_hardware_exactly() {
    for (keys, is_k8s, capacity) in [
        ("cpu: 4, memory: 16Gi", false, 143),
        ("cpu: 4, memory: 16GB", true, 163),
        ("cpu: 4, memory: 16Gi, capacity_adjustment: 0", false, 16),
        // In floating point, 100 x 0.29 is just under 29.
        ("cpu: 1, memory: 12448Mi, capacity_adjustment: 0.29", false, 33),
        ("cpu: 100m, memory: 1Gi", false, 1),
    ] {
        let yaml = format!("settings: {{is_k8s: {is_k8s}}}\ninstances: [{{hostname: a, {keys}}}]");
        assert_eq!(model(&yaml).nodes[0].capacity, capacity, "{keys}");
    }
}

#[test]
fn nodes_are_in_text_order_and_a_count_may_be_zero() {
    let model = model(
        "instances: [{hostname: n, capacity: 1, count: 10}, {hostname: a, capacity: 1, count: 0}]
instance_groups: [{name: g, instances: [a, n-2, n-10, n-2]}]",
    );
    assert_eq!(model.nodes.len(), 10);
    assert_eq!(members(&model, GroupId::new(2)), ["n-10", "n-2"]);
}

#[test]
fn a_preset_is_a_set_of_knobs() {
    let policy = model("policy: {preset: AWX, wake: immediate}").policy;
    assert_eq!((policy.wake, policy.global_groups), (Wake::Immediate, GlobalGroups::DefaultFirst));
}

#[test]
fn only_a_node_that_is_first_added_is_absent_at_the_start() {
    let model = model(
        "instances: [{hostname: new, capacity: 1}, {hostname: old, capacity: 1}]
changes:
  - {at: 9, instance: old, added: true}
  - {at: 7, instance: new, added: true}
  - {at: 5, instance: old, lost: true}",
    );
    assert_eq!((model.nodes[0].enabled, model.nodes[1].enabled), (false, true));
    assert!(matches!(model.changes[0].effect, Effect::Lost(node) if node == 1));
}

#[test]
fn hours_and_weekdays_are_ranges_or_weights() {
    let weights = |keys: &str| {
        let yaml = format!(
            "duration: 1d\njob_templates: [{{name: t, duration: 1}}]
arrivals: [{{template: t, rate: 1/h, {keys}}}]"
        );
        load(&yaml, "").map(|model| model.arrivals[0].rhythm.as_ref().unwrap().weights)
    };
    let open_hours = |keys| -> Vec<_> {
        let weights = weights(keys).unwrap();
        (0..weights.len()).filter(|&hour| weights[hour] == 1.0).collect()
    };
    assert_eq!(open_hours("hours: 9-11, weekdays: tue"), [33, 34]);
    assert_eq!(open_hours("hours: ['23:00-01:00'], weekdays: Sunday-Mon"), [0, 23, 144, 167]);
    assert_eq!(open_hours("hours: [3, 5], weekdays: [1, 0, 0, 0, 0, 0, 0]"), [3, 5]);
    assert_eq!(weights("weekdays: [2, 1, 1, 1, 1, 0.5, 0]").unwrap()[5 * 24], 0.5);
    assert_says(weights("hours: [1, 1, 2]"), &["24 weights"]);
    assert_says(weights("weekdays: [1, 2, 3, 4, 5]"), &["mon-fri"]);
}

#[test]
fn a_duration_is_needed_only_where_a_job_can_come_to_run() {
    let site = "
projects: [{name: p}]
inventories: [{name: i, hosts: 9}, {name: other, hosts: 9}]
inventory_sources: [{name: s, inventory: other, update_on_launch: true}]
job_templates: [{name: t, project: p, inventory: i, job_slice_count: 2}, {name: idle}]
workflow_job_templates: [{name: w, nodes: [{identifier: n, template: idle}]}]
launches: [{at: 0, template: t, duration: 5}]";
    assert!(matches!(template(&model(site), "idle").kind, TemplateKind::Job(_)));
    for (change, lacking) in [
        ("launches.0.duration=null", "`t`"),
        ("launches.0.template=w", "`idle`"),
        ("launches.0.inventory=other", "`s`"),
        ("projects.p.scm_update_on_launch=yes", "`p`"),
        ("duration=1h,arrivals=[{template: idle, rate: 1/h}]", "`idle`"),
    ] {
        assert_says(load(site, change), &[&format!("{lacking} has no `duration`")]);
    }
}

#[test]
fn keys_that_do_nothing_get_a_warning() {
    let yaml = "workflow_job_templates: [{name: w}]\nlaunches: [{at: 0, template: w, forks: 9}]";
    let warnings = Source::from_text("site.yaml", yaml).unwrap().resolve().unwrap().warnings;
    assert_eq!(warnings.len(), 1);
    assert!(warnings[0].starts_with("site.yaml:2: `forks` has no effect"), "{warnings:?}");
}

#[test]
fn the_frozen_sample_survives_being_written() {
    let written = Source::from_text("site.yaml", FROZEN).unwrap().to_yaml();
    assert_same(&model(&written), &model(FROZEN));
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn seconds_are_read_to_the_microsecond(micros in 0..1_100_000_000_000_000_u64) {
        let yaml = format!("warmup: {}.{:06}", micros / 1_000_000, micros % 1_000_000);
        prop_assert_eq!(model(&yaml).warmup.micros(), micros);
    }

    #[test]
    fn any_name_survives_being_written_and_set(
        name in "null|~|<<|007|1e3|0x1F|-0|1\\.50|Yes|[ -~]{1,6}|[a \t\r\n\u{85}\u{2028}\u{feff}]{1,6}|\\PC{1,4}"
    ) {
        prop_assume!(!name.trim().is_empty());
        let json = serde_json::json!({"inventories": [{"name": name, "hosts": 1}]});
        let set = Override::new(&format!("inventories.{}.hosts", path_step(&name)), 2);
        let set = Override::list(&set.to_string()).unwrap();
        let source = Source::from_text("site", &json.to_string()).unwrap().with(&set).unwrap();
        let model = model(&source.to_yaml());
        prop_assert_eq!((&model.inventories[0].name, model.inventories[0].hosts), (&name, 2));
    }
}
