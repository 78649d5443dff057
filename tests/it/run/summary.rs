//! The summary, as JSON and on a terminal.

use serde_json::{Value, json};

use super::{PERIODIC, RANDOM, listing};
use crate::support::Folder;

/// A format may gain keys, but keeps those that it has.
#[track_caller]
fn assert_holds(found: &Value, frozen: &Value, path: &str) {
    match frozen {
        Value::Object(entries) => entries.iter().for_each(|(key, frozen)| {
            let found = found.get(key).unwrap_or_else(|| panic!("{path}.{key} is gone"));
            assert_holds(found, frozen, &format!("{path}.{key}"));
        }),
        Value::Array(items) => {
            assert_eq!(found.as_array().map(Vec::len), Some(items.len()), "{path}");
            items.iter().enumerate().for_each(|(at, it)| assert_holds(&found[at], it, path));
        }
        _ => assert_eq!(found, frozen, "{path}"),
    }
}

#[test]
fn the_frozen_sample_still_holds() {
    let folder = Folder::with_site(PERIODIC);
    let ran = folder.run(&["run", "site.yaml", "--json"]).exits(0);
    assert_holds(
        &ran.json(),
        &serde_json::from_str(include_str!("../../frozen/summary-v1.json")).unwrap(),
        "",
    );
    assert_eq!(folder.read("output/site/summary.json"), ran.stdout);
    assert_eq!(ran.stderr, "");
}

#[test]
fn a_result_says_what_it_was_made_from() {
    let folder = Folder::with_site(RANDOM);
    let run = |more: &[&str]| {
        folder.run(&[&["run", "site.yaml", "--brief", "--json"], more].concat()).json()
    };
    let (plain, changed) = (run(&[]), run(&["--set", "duration=1h", "--seed", "7"]));
    assert_eq!(changed["forkcast"], env!("CARGO_PKG_VERSION"));
    assert_eq!(changed["provenance"]["seed"], 7);
    assert_eq!(changed["provenance"]["overrides"], json!(["duration=1h", "seed=7"]));
    assert_ne!(changed["provenance"]["digest"], plain["provenance"]["digest"]);
}

#[test]
fn brief_gives_the_same_figures_and_writes_only_what_is_asked_for() {
    let folder = Folder::with_site(RANDOM);
    let brief = folder.run(&["run", "site.yaml", "--brief", "--json"]).json();
    assert_eq!(listing(&folder, "."), ["site.yaml"]);
    assert!(brief.get("templates").is_none() && brief.get("causes").is_none());

    let full = folder.run(&["run", "site.yaml", "--json", "--out", "out"]).json();
    for key in ["wait", "jobs", "utilization", "intervals"] {
        assert_eq!(brief[key], full[key], "{key}");
    }
    let number = |value: &Value| value.as_f64().unwrap();
    let (mean, interval) = (number(&full["wait"]["mean"]), &full["intervals"]["wait.mean"]);
    assert!(number(&interval[0]) < mean && mean < number(&interval[1]));
    assert!(full["intervals"].get("wait.max").is_none());

    folder.run(&["run", "site.yaml", "--brief", "--out", "out"]).exits(0);
    assert_eq!(listing(&folder, "out"), [".forkcast", "summary.json"]);
}

#[test]
fn it_leads_with_jobs_that_never_start() {
    let folder = Folder::with_site(PERIODIC);
    let ran = folder.run(&[
        "run",
        "site.yaml",
        "--set",
        "instances.exec.enabled=false",
        "--set",
        "policy.wake=immediate",
    ]);
    let text = ran.exits(0).stdout;
    assert!(text.starts_with("5 jobs never start (template deploy; group default)"), "{text}");
    assert!(
        text.contains("Policy: awx, wake: immediate. Global groups: default, controlplane."),
        "{text}"
    );
}

#[test]
fn it_says_when_figures_are_weak() {
    let folder = Folder::with_site(RANDOM);
    let says = |more: &[&str]| {
        folder.run(&[&["run", "site.yaml", "--brief"], more].concat()).exits(0).stdout
    };
    let sound = says(&[]);
    for (flags, words) in [
        (["--replications", "1"], "one sample of a random scenario; --replications"),
        (["--set", "duration=20m"], "oo few jobs"),
        (["--set", "load=2"], "overloaded"),
    ] {
        assert!(says(&flags).contains(words) && !sound.contains(words), "{words}: {sound}");
    }
}

#[test]
fn it_fits_a_screen_however_large_the_site() {
    let name = |number| format!("{}-{number}", "長い名前".repeat(20));
    let each = |entry: &dyn Fn(String) -> Value| (0..200).map(name).map(entry).collect::<Value>();
    let site = json!({
        "instances": each(&|name| json!({"hostname": name, "capacity": 6})),
        "instance_groups": each(&|name| json!({"name": name, "instances": [name]})),
        "job_templates": each(&|name| json!({"name": name, "instance_groups": [name], "duration": 9})),
        "launches": each(&|name| json!({"at": 0, "template": name})),
    });
    let text = Folder::with_site(&site.to_string()).run(&["run", "site.yaml"]).exits(0).stdout;
    assert!(text.lines().count() <= 40, "{text}");
    assert!(text.lines().all(|line| unicode_width::UnicodeWidthStr::width(line) <= 110), "{text}");
}

#[test]
fn colour_is_only_for_those_who_want_it() {
    let folder = Folder::with_site(PERIODIC);
    let has_colour = |command: &mut assert_cmd::Command| {
        command.args(["run", "site.yaml", "--brief"]).output().unwrap().stdout.contains(&0x1b)
    };
    assert!(has_colour(folder.command().env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1")));
    assert!(!has_colour(folder.command().env("CLICOLOR_FORCE", "1")));
    assert!(!has_colour(folder.command().env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE")));
}

#[test]
fn a_percentile_at_a_fixed_delay_is_that_delay_however_many_jobs_there_are() {
    for startup in [10, 45, 420] {
        let folder = Folder::with_site(&format!(
            "duration: 1d\nsettings: {{startup: {startup}}}
instance_groups: [{{name: default, is_container_group: true}}]
job_templates: [{{name: work, allow_simultaneous: true, duration: 1s}}]
arrivals: [{{template: work, rate: 300/h}}]"
        ));
        let goal = format!("--expect=wait.p95 < {startup}s");
        let summary = folder.run(&["run", "site.yaml", "--json", &goal]).exits(1).json();
        for row in [&summary, &summary["templates"][0]] {
            assert_eq!(row["wait"]["p95"].as_f64(), Some(startup.into()));
        }
    }
}

#[test]
fn a_name_with_backticks_is_whole_in_the_pages_findings() {
    let folder = Folder::with_site(
        "instances: [{hostname: exec, capacity: 6}]
job_templates: [{name: 'a `b` c', duration: 1h}]
launches: [{at: 0, template: 'a `b` c'}, {at: 0, template: 'a `b` c'}]",
    );
    folder.run(&["run", "site.yaml", "--out=out"]).exits(0);
    assert!(folder.read("out/report.html").contains("<code>a `b` c</code> runs one job at a time"));
}

#[test]
fn a_schedule_that_begins_after_the_run_is_warned_of() {
    let folder = Folder::with_site(
        "duration: 7d\ninstances: [{hostname: exec, capacity: 6}]
job_templates: [{name: work, duration: 1s}]
schedules: [{name: new, template: work, rrule: 'DTSTART:20270101T000000Z RRULE:FREQ=DAILY;INTERVAL=1'}]",
    );
    assert!(folder.run(&["check", "site.yaml"]).exits(0).stderr.contains("it never fires"));
    assert_eq!(folder.run(&["check", "site.yaml", "--set=start=2027-01-01"]).exits(0).stderr, "");
}

#[test]
fn a_name_is_found_however_its_accents_are_saved() {
    let folder = Folder::with_site(
        "instances: [{hostname: exec, capacity: 6}]\nlaunches: launches.csv
job_templates: [{name: D\u{e9}ploy, duration: 1s}]",
    );
    folder.write("launches.csv", "at,template\n0,De\u{301}ploy\n");
    let summary = folder.run(&["run", "site.yaml", "--json"]).exits(0).json();
    assert_eq!(summary["templates"][0]["name"], "D\u{e9}ploy");
}
