//! A scenario that holds only what differs from another.

use super::*;

const BASE: &str = "
name: base
policy: awx
duration: 1d
instances: [{hostname: a, cpu: 4, memory: 16Gi}, {hostname: b, capacity: 9}]
instance_groups: [{name: g, instances: [a]}, {name: h}]
job_templates: [{name: t, forks: 9, timeout: 1h, instance_groups: [g, h], duration: 1m}]
arrivals: [{template: t, rate: 1/h}, {template: t, rate: 2/h}]
launches: launches.csv
";

fn with_base(yaml: &str) -> Folder {
    let folder = Folder::with_site(&format!("extends: common/base.yaml\n{yaml}"));
    folder.write("common/base.yaml", BASE);
    folder.write("common/launches.csv", "at,template\n5,t\n");
    folder
}

#[test]
fn entries_merge_by_name() {
    let folder = with_base(
        "policy: {wake: immediate}
instances: [{hostname: c, capacity: 3}, {hostname: b, remove: true}, {hostname: a, capacity: 7}]
job_templates:
  - {name: t, timeout: null, instance_groups: [h], duration: {distribution: exponential, mean: 5}}
arrivals: [{template: t}, {template: t, rate: 4/h}]",
    );
    let whole = "policy: {preset: awx, wake: immediate}
duration: 1d
instances: [{hostname: a, capacity: 7}, {hostname: c, capacity: 3}]
instance_groups: [{name: g, instances: [a]}, {name: h}]
job_templates:
  - {name: t, forks: 9, instance_groups: [h], duration: {distribution: exponential, mean: 5}}
arrivals: [{template: t, rate: 1/h}, {template: t, rate: 4/h}]
launches: [{at: 5, template: t}]";
    assert_same(&open(&folder, "site.yaml").unwrap(), &model(whole));
}

#[test]
fn a_source_needs_its_files_only_once() {
    let folder = with_base("seed: 3");
    let source = Source::open(folder.path("site.yaml")).unwrap();
    let files = ["site.yaml", "common/base.yaml", "common/launches.csv"];
    assert_eq!(source.files(), files.map(|name| folder.path(name)));
    drop(folder);
    let changed = source.with(&["load=2".parse().unwrap()]).unwrap();
    assert_same(&model(&changed.to_yaml()), &changed.resolve().unwrap().model);
}

#[test]
fn an_error_points_into_the_file_that_holds_it() {
    let says = |yaml, parts: &[&str]| assert_says(open(&with_base(yaml), "site.yaml"), parts);
    says("instance_groups: [{name: g, remove: true}]", &["base.yaml:7:", "no instance group"]);
    says("instances: [{hostname: b, capacity: x}]", &["site.yaml:2:"]);
    says("instances: [{hostname: bb, remove: true}]", &["site.yaml:2:", "did you mean `b`"]);
    says("instances: [{hostname: b}, {hostname: b, capacity: 1}]", &["another instance"]);
    says("arrivals: []\njob_templates: [{name: t, remove: true}]", &["launches.csv:2:", "5,t"]);
}

#[test]
fn a_loop_or_an_endless_chain_is_refused() {
    let folder = Folder::with_site("extends: other/../0.yaml");
    folder.write("other/keep", "");
    folder.write("0.yaml", "extends: site.yaml");
    assert_says(open(&folder, "site.yaml"), &["extends itself", "0.yaml:1:"]);
    for link in 0..20 {
        folder.write(&format!("{link}.yaml"), format!("extends: {}.yaml", link + 1));
    }
    assert_says(open(&folder, "site.yaml"), &["more than 16 files"]);
}
