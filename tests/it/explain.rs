//! `forkcast check` and `forkcast explain`, and the example scenarios.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, repository};

fn on_file(command: &str, path: &str, args: &[&str]) -> Ran {
    let path = repository(path);
    Folder::new().run(&[&[command, path.to_str().unwrap()], args].concat())
}

fn explain_case(case: &str, args: &[&str]) -> Ran {
    on_file("explain", &format!("tests/conformance/awx/{case}.yaml"), args).exits(0)
}

fn on_site(command: &str, yaml: &str, args: &[&str]) -> Ran {
    Folder::with_site(yaml).run(&[&[command, "site.yaml"], args].concat())
}

/// Wherever the lines are wrapped.
#[track_caller]
fn assert_says(text: &str, phrases: &[&str]) {
    let unwrapped = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for phrase in phrases {
        assert!(unwrapped.contains(phrase), "no \"{phrase}\" in:\n{text}");
    }
}

fn warnings(yaml: &str) -> Vec<String> {
    serde_json::from_value(on_site("check", yaml, &["--json"]).exits(0).json()["warnings"].clone())
        .unwrap()
}

#[test]
fn explain_names_the_true_cause() {
    for (case, template, job, cause) in [
        ("empty-group", "stuck", "1", "can never start: group `empty` has no nodes"),
        ("never-fits-max-forks", "wide", "1", "`max_forks` of 100, below the job's impact of 101"),
        ("one-at-a-time", "serial", "2", "one job at a time, since `allow_simultaneous` is off"),
        ("control-capacity", "deploy", "6", "no node of `controlplane` has 1 free"),
        (
            "prevent-on-inventory",
            "deploy",
            "4",
            "cannot fall back to `south` (of organization `acme`), because of \
             `prevent_instance_group_fallback` on inventory `servers`",
        ),
    ] {
        assert_says(&explain_case(case, &["--template", template]).stdout, &[cause]);
        assert_says(&explain_case(case, &["--job", job]).stdout, &[cause]);
    }
}

#[test]
fn a_template_has_its_impact_groups_and_copies() {
    let told = explain_case("prevent-on-inventory", &["--template", "deploy", "--json"]).json();
    let choice = |name, level| json!({"name": name, "level": level});
    let groups =
        [choice("north", "template"), choice("east", "inventory"), choice("west", "inventory")];
    assert_eq!((&told["impact"], &told["groups"]), (&json!(6), &json!(groups)));
    assert_eq!(told["cut_off"], json!([choice("south", "organization")]));
    assert_eq!((&told["cut_by"], &told["at_once"]), (&json!("inventory"), &json!(3)));

    let serial = explain_case("one-at-a-time", &["--template", "serial", "--json"]).json();
    assert_eq!((&serial["at_once"], &serial["room_for"]), (&json!(1), &json!(16)));
    let pods = "instance_groups: [{name: default, is_container_group: true}]
job_templates: [{name: free, allow_simultaneous: true}]";
    assert_says(&on_site("explain", pods, &["--template", "free"]).stdout, &["Nothing limits"]);
}

#[test]
fn every_kind_of_template_is_explained() {
    for (template, words) in [
        ("patch-linux", "cut into 4 slices"),
        ("release", "sign-off (an approval) 0"),
        ("deploy-app", "update of project `app-playbooks`, at every launch"),
        ("app-playbooks", "runs one update at a time"),
        ("cmdb", "Impact 1"),
        ("ping", "5 forks and 60 hosts"),
        ("clean-up-jobs", "system jobs run one at a time"),
    ] {
        let ran = on_file("explain", "scenarios/working-hours.yaml", &["--template", template]);
        assert_says(&ran.exits(0).stdout, &[words]);
    }
}

#[test]
fn room_that_goes_to_another_job_is_not_blamed_on_the_cycle() {
    let told = explain_case("periodic-wake", &["--job", "3", "--json"]).json();
    let spells = told["spells"].as_array().unwrap().iter();
    let spells: Value = spells.map(|it| json!([it["from"], it["cause"], it["lost_to"]])).collect();
    let expected = json!([
        [3, "capacity", null],
        [8, "capacity", 2],
        [20, "capacity", null],
        [27, "cycle", null]
    ]);
    assert_eq!(spells, expected);
    assert_eq!((&told["wait_capacity"], &told["wait_cycle"]), (&json!(24), &json!(4.5)));
}

const EVERY_TYPE: &str = "
settings: {startup: 2s}
instances: [{hostname: ctl, node_type: control, capacity: 50}, {hostname: exec, capacity: 12}]
projects: [{name: git, scm_update_on_launch: true, duration: 10s}, {name: broken, scm_update_on_launch: true, duration: 5s, failure_rate: 1}]
inventories: [{name: all, hosts: 20}]
inventory_sources: [{name: cloud, inventory: all, update_on_launch: true, duration: 15s}]
job_templates:
  - {name: deploy, project: git, inventory: all, job_slice_count: 3, duration: {distribution: uniform, min: 30s, max: 40s}}
  - {name: doomed, project: broken, duration: 1s}
  - {name: long, duration: 1h}
workflow_job_templates:
  - {name: flow, nodes: [{identifier: ok, approval: {duration: 9s}, success_nodes: [go]}, {identifier: go, template: deploy}]}
ad_hoc_commands: [{name: ping, inventory: all, duration: 3s}]
system_job_templates: [{name: cleanup, duration: 4s}]
launches:
  - {at: 0, template: flow}
  - {at: 1, template: doomed}
  - {at: 15, template: ping}
  - {at: 16, template: cleanup}
  - {at: 200, template: long}
changes: [{at: 300, instance: exec, lost: true}]";

#[test]
fn the_story_of_every_type_of_job_agrees_with_the_job_log() {
    let folder = Folder::with_site(EVERY_TYPE);
    folder.run(&["run", "site.yaml", "--seed", "5", "--job-log", "jobs.csv"]).exits(0);
    let mut log = csv::Reader::from_path(folder.path("jobs.csv")).unwrap();
    let (columns, mut stories) = (log.headers().unwrap().clone(), String::new());
    for row in log.records().map(Result::unwrap) {
        let args = ["explain", "site.yaml", "--seed", "5", "--job", &row[0], "--json"];
        let told = folder.run(&args).exits(0).json();
        for (column, cell) in columns.iter().zip(&row) {
            let is_same = match &told[column] {
                Value::Number(number) => number.as_f64() == cell.parse().ok(),
                other => other.as_str().unwrap_or("") == cell,
            };
            assert!(is_same, "{column} is {cell} in the log: {told:#}");
        }
        stories += &folder.run(&args[..6]).exits(0).stdout;
    }
    assert_says(
        &stories,
        &[
            "(approval `ok`) did not wait",
            "by workflow job 1 (`flow`)",
            "as a slice of job 5 (`deploy`)",
            "job 9, an update of project `git`, ran from 11s to 21s",
            "needed by job 6 (`deploy`)",
            "fails, as job 4 (`broken`) failed",
            "running on inventory `all`; running: job 10 (`cloud`)",
            "fails, as node `exec` is lost",
        ],
    );
}

#[test]
fn a_long_story_stays_short() {
    let site = "policy: awx\nduration: 1s\ninstances: [{hostname: exec, capacity: 6}]
job_templates: [{name: work, allow_simultaneous: true, duration: 7s}]
arrivals: [{template: work, rate: 1000/s}]";
    let screen = on_site("explain", site, &["--job", "500"]).exits(0).stdout;
    assert!(screen.lines().count() < 20 && screen.contains("--json lists them"), "{screen}");
}

#[test]
fn an_unknown_template_or_job_is_bad_input() {
    let refused =
        |args: &[&str]| on_file("explain", "scenarios/five-groups.yaml", args).exits(2).stderr;
    assert_says(&refused(&["--template", "delpoy"]), &["did you mean `deploy`?"]);
    assert_says(&refused(&["--job", "0"]), &["ids go from 1 to"]);
    assert_says(&refused(&["--job", "99999"]), &["ids go from 1 to"]);
    assert_says(&refused(&[]), &["--template", "--job"]);
}

#[test]
fn check_names_the_rules_and_run_gives_the_same_warning() {
    let (path, warning) =
        ("tests/conformance/awx/empty-group.yaml", "warning: `stuck` can never start");
    let rules = "Policy: awx. Global groups: default, controlplane.";
    assert_says(&on_file("check", path, &[]).exits(0).stdout, &[rules, warning]);
    assert_says(&on_file("run", path, &["--brief"]).exits(0).stderr, &[warning]);
    assert_says(
        &on_site("check", "instanses: []", &[]).exits(2).stderr,
        &["site.yaml:1", "`instances`"],
    );
}

#[test]
fn check_follows_timed_changes() {
    let site = |launch: u32, change: &str| {
        format!(
            "instances: [{{hostname: exec, capacity: 50}}]\njob_templates: [{{name: work, duration: 1m}}]
launches: [{{at: {launch}, template: work}}]\nchanges: [{{instance: exec, {change}}}]"
        )
    };
    assert_eq!(warnings(&site(1, "at: 1h, added: true")), [""; 0]);
    assert_eq!(warnings(&site(1, "at: 1h, lost: true")), [""; 0]);
    assert_says(&warnings(&site(4000, "at: 1h, lost: true"))[0], &["after the change at 1h"]);
    assert_says(&warnings(&site(1, "at: 0, capacity: 0"))[0], &["can never start"]);
}

#[test]
fn check_follows_values_given_at_launch() {
    let site = |own: u32, given: u32| {
        format!(
            "instances: [{{hostname: exec, capacity: 500}}]\ninstance_groups: [{{name: default, max_forks: 20}}]
job_templates: [{{name: work, forks: {own}, duration: 1m}}]\nlaunches: [{{at: 1, template: work, forks: {given}}}]"
        )
    };
    assert_says(&warnings(&site(5, 50))[0], &["`work` launched with 50 forks can never start"]);
    assert_eq!(warnings(&site(50, 5)), [""; 0]);
    let told = on_site("explain", &site(50, 5), &["--template", "work"]).stdout;
    assert_says(&told, &["Launched with 5 forks, it has impact 6"]);
}

#[test]
fn check_follows_updates_and_templates_that_nothing_launches() {
    let site = "instances: [{hostname: exec, capacity: 50}]\ninstance_groups: [{name: empty}]
inventories: [{name: all, hosts: 5, instance_groups: [empty]}]
inventory_sources: [{name: cloud, inventory: all, update_on_launch: true}]
job_templates: [{name: work, inventory: all, instance_groups: [default]}]";
    let because = "`work` can never start, because the update of inventory source `cloud`";
    assert_says(&warnings(site).join(" "), &[because, "group `empty` has no nodes"]);
}

#[test]
fn check_stays_short_on_a_large_broken_site() {
    let templates = (1..=300).map(|n| format!("{{name: t{n}, forks: {}}}", 1 + n % 50));
    let site = format!("job_templates: [{}]", templates.collect::<Vec<_>>().join(", "));
    let screen = on_site("check", &site, &[]).exits(0).stdout;
    assert!(screen.lines().count() < 25, "{screen}");
    let all = on_site("check", &site, &["--json"]).json();
    let ends = all["cannot_start"].as_array().unwrap().iter();
    assert_eq!(ends.map(|end| end["templates"].as_array().unwrap().len()).sum::<usize>(), 300);
}

#[test]
fn each_example_shows_what_it_is_there_for() {
    let lessons: [(&str, &[&str]); 7] = [
        ("fallback-allowed", &["capacity"]),
        ("fallback-prohibited", &["prohibition"]),
        ("five-groups", &["one_at_a_time", "prohibition"]),
        ("kubernetes", &["group_cap"]),
        ("nightly-storm", &["schedule_collision"]),
        ("node-outage", &["capacity"]),
        ("working-hours", &["group_cap", "cache_timeout", "capacity"]),
    ];
    for (name, kinds) in lessons {
        let ran = on_file("run", &format!("scenarios/{name}.yaml"), &["--json"]).exits(0);
        assert_eq!(ran.stderr, "");
        let found = ran.json()["findings"].as_array().unwrap().clone();
        assert_eq!(Vec::from_iter(found.iter().map(|it| &it["kind"])), kinds, "{name}");
    }
}
