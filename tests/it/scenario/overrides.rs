//! `--set` and its paths.

use forkcast::model::{Distribution, GlobalGroups, Preset, Time, Wake};

use super::*;

/// The values at `path` once `changes` are made to the frozen sample, which must then be sound.
#[track_caller]
fn after(changes: &str, path: &str) -> Vec<String> {
    let source = Source::from_text("site.yaml", FROZEN).unwrap();
    let source = source.with(&Override::list(changes).unwrap()).unwrap();
    source.resolve().unwrap();
    source.get(path).unwrap()
}

#[test]
fn entries_go_by_name_index_star_or_selector() {
    for (entries, forks) in [
        (".deploy", ["20", "7"]),
        (".\"deploy\"", ["20", "7"]),
        ("[deploy]", ["20", "7"]),
        ("[0]", ["7", "0"]),
        (".*", ["7", "7"]),
        ("[organization=Network]", ["7", "0"]),
        ("[organization='Apps']", ["20", "7"]),
        ("[allow_simultaneous=no]", ["7", "0"]),
        ("[instance_groups=pods, hosts=30]", ["20", "7"]),
    ] {
        let change = format!("job_templates{entries}.forks=7");
        assert_eq!(after(&change, "job_templates.*.forks"), forks, "{change}");
    }
    let control = "instances.\"ctl.example.org\"";
    assert_eq!(after(&format!("{control}.cpu=8"), "instances[node_type=control].cpu"), ["8"]);
    assert_eq!(after("arrivals.ping.rate=2/h", "arrivals.*.rate"), ["12/h", "2/h"]);
    assert_eq!(after("changes.1.at=2h", "changes[added=true].at"), ["2h"]);
}

#[test]
fn a_path_may_name_what_is_absent_but_valid() {
    assert_eq!(after("instances.late.cost=3", "instances.late.cost"), ["3"]);
    let model = load("seed: 1", "instance_groups.default.max_forks=9,settings.startup=2s").unwrap();
    assert_eq!((model.groups[0].caps.max_forks, model.settings.startup.secs()), (9, 2.0));
}

#[test]
fn a_knob_keeps_a_bare_preset() {
    let policy = load("policy: awx", "policy.wake=immediate").unwrap().policy;
    assert_eq!((policy.preset, policy.wake), (Preset::Awx, Wake::Immediate));
    assert_eq!(policy.global_groups, GlobalGroups::DefaultFirst);
    assert_eq!(load(FROZEN, "policy=awx").unwrap().policy, Preset::Awx.policy());
}

#[test]
fn a_value_displaces_what_cannot_stand_beside_it() {
    let model = load(
        FROZEN,
        "instances.0.capacity=5,job_templates.backup.duration={distribution: exponential, mean: 1m}",
    );
    let model = model.unwrap();
    assert_eq!(model.nodes[0].capacity, 5);
    let mean = Time::MINUTE;
    assert_eq!(template(&model, "backup").behaviour.base, Distribution::Exponential { mean });
}

#[test]
fn lists_are_replaced_and_entries_removed() {
    let groups = "job_templates.deploy.instance_groups";
    assert_eq!(
        after(&format!("{groups}=[pods,default],seed=2"), groups),
        [r#"["pods","default"]"#]
    );
    assert_eq!(after("arrivals.ping.remove=true", "arrivals.*.template"), ["deploy"]);
}

#[test]
fn a_wildcard_passes_over_entries_that_lack_the_rest_of_the_path() {
    let yaml = "instances: [{hostname: a, capacity: 1}, {hostname: b, capacity: 1}]
instance_groups: [{name: default}, {name: g, instances: [a]}]";
    let model = load(yaml, "instance_groups.*.instances.0=b").unwrap();
    assert_eq!(model.groups[0].nodes.len(), 2);
    assert_eq!(model.groups[2].nodes, [1]);
}

#[test]
fn a_faulty_override_is_shown_with_its_remedy() {
    for (change, says) in [
        ("instances.exce.count=8", "did you mean `exec`"),
        ("instances.exec.coutn=8", "did you mean `count`"),
        ("instances.ctl.example.org.cpu=8", "did you mean `\"ctl.example.org\"`"),
        ("instances.exec.count=many", "whole number"),
        ("job_templates[organization=Nobody].forks=1", "matches nothing"),
        ("job_templates[colour=red].forks=1", "unknown key `colour`"),
        ("launches.3.at=1", "from 0 to 2"),
        ("seed.low=1", "single value"),
        ("instances..count=1", "not a step"),
        ("instances.exec={coutn: 1}", "did you mean `count`"),
        ("expect=[a", "not valid YAML"),
        ("extends=other.yaml", "cannot change"),
    ] {
        assert_says(load(FROZEN, change), &[says, change]);
    }
    assert_says(load("projects: [{name: 7}]", "projects.0.duration=1"), &["matches nothing"]);
    assert_says(load("seed: 1", "instances.*.count=2"), &["matches nothing"]);
}

#[test]
fn commas_within_quotes_and_brackets_separate_nothing() {
    let list = Override::list(r#"a."x,=y".b=1, c[d=e,f=g].h=[i,{j: k}],l.O'Neil.m='n,o'"#).unwrap();
    let list: Vec<_> = list.iter().map(|each| (each.path(), each.value())).collect();
    let expected =
        [(r#"a."x,=y".b"#, "1"), ("c[d=e,f=g].h", "[i,{j: k}]"), ("l.O'Neil.m", "'n,o'")];
    assert_eq!(list, expected);
    assert!(Override::list("a=1,2").unwrap_err().contains("not PATH=VALUE"));
    assert!(Override::list("a=").unwrap_err().contains("no value"));
}

#[test]
fn the_digest_follows_the_text_and_the_overrides() {
    let source = |yaml| Source::from_text("site.yaml", yaml).unwrap();
    let changed = source("seed: 1").with(&["seed=2".parse().unwrap()]).unwrap();
    assert_eq!(changed.overrides()[0].to_string(), "seed=2");
    assert_eq!(source("seed: 1").digest(), source("seed: 1").digest());
    assert_ne!(source("seed: 1").digest(), source("seed: 2").digest());
    assert_ne!(source("seed: 1").digest(), changed.digest());
}

#[test]
fn a_name_that_is_unset_is_the_files_again() {
    let source = Source::from_text("site.yaml", "name: other").unwrap();
    let unset = source.with(&["name=null".parse().unwrap()]).unwrap();
    assert_eq!(unset.resolve().unwrap().model.name, "site");
}
