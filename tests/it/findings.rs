//! Each kind of finding is raised by a site that has the fault, and cured by its own advice.

use serde_json::Value;

use crate::support::Folder;

const ROOMY: &str = "duration: 1d\ninstances: [{hostname: exec, capacity: 120, count: 2}]\n";

fn summary(folder: &Folder, settings: &[String]) -> Value {
    let sets = settings.iter().flat_map(|setting| ["--set", setting]);
    let args: Vec<_> =
        ["run", "site.yaml", "--json", "--replications", "3"].into_iter().chain(sets).collect();
    folder.run(&args).exits(0).json()
}

fn findings(summary: &Value) -> &[Value] {
    summary["findings"].as_array().unwrap()
}

fn kinds(summary: &Value) -> Vec<&str> {
    findings(summary).iter().map(|finding| finding["kind"].as_str().unwrap()).collect()
}

/// Pending jobs, then dropped firings, then the wait.
fn harm(summary: &Value, template: &Value) -> [f64; 3] {
    let mut rows = summary["templates"].as_array().unwrap().iter();
    let row = rows.find(|row| row["name"] == *template).unwrap();
    let number = |value: &Value| value.as_f64().unwrap_or(0.0);
    let wait = number(&row["wait"]["mean"]) + number(&row["workflow_wait"]);
    [number(&row["jobs"]["never_started"]), number(&row["jobs"]["skipped"]), wait]
}

/// The site's first finding is of this kind and has these words. Its settings, or else `otherwise`,
/// remove it and help its worst template. Gives the settings.
#[track_caller]
fn assert_cured_by(yaml: &str, kind: &str, words: &str, otherwise: &[&str]) -> Vec<String> {
    let folder = Folder::with_site(yaml);
    let before = summary(&folder, &[]);
    assert_eq!(kinds(&before).first(), Some(&kind), "{:#}", before["findings"]);
    let finding = &findings(&before)[0];
    assert!(finding["message"].as_str().unwrap().contains(words), "{finding:#}");
    let mut settings: Vec<String> = serde_json::from_value(finding["set"].clone()).unwrap();
    assert_eq!(settings.is_empty(), !otherwise.is_empty(), "{finding:#}");
    settings.extend(otherwise.iter().map(|&setting| setting.into()));

    let after = summary(&folder, &settings);
    assert!(!kinds(&after).contains(&kind), "{finding:#} left {:#}", after["findings"]);
    let worst = &finding["templates"][0];
    assert!(harm(&after, worst) < harm(&before, worst), "{finding:#} did not help");
    settings
}

#[track_caller]
fn assert_cured(yaml: &str, kind: &str, words: &str) -> Vec<String> {
    assert_cured_by(yaml, kind, words, &[])
}

/// One stream of overlapping two-minute jobs of impact 6, with more keys for its template.
fn stream(rate: &str, keys: &str) -> String {
    format!(
        "job_templates: [{{name: work, allow_simultaneous: true, {keys}
           duration: {{distribution: exponential, mean: 2m}}}}]\narrivals: [{{template: work, rate: {rate}}}]\n"
    )
}

#[test]
fn a_healthy_site_has_none() {
    for policy in ["astra", "awx"] {
        let site = format!("policy: {policy}\n{ROOMY}{}", stream("800/h", ""));
        let folder = Folder::with_site(&site);
        assert_eq!(kinds(&summary(&folder, &[])), [""; 0]);
        assert!(
            !folder.run(&["run", "site.yaml", "--replications", "1"]).stdout.contains("Findings")
        );
    }
}

#[test]
fn a_template_that_never_starts() {
    let site = |groups: &str, keys: &str| {
        format!(
            "instances: [{{hostname: exec, capacity: 50}}, {{hostname: spare, capacity: 50, enabled: false}}]
instance_groups: [{groups}]
inventories: [{{name: all, hosts: 90, instance_groups: [default]}}]
job_templates: [{{name: work, duration: 1m, instance_groups: [own], {keys}}}]
launches: [{{at: 1, template: work}}]"
        )
    };
    let prohibiting = "inventory: all, prevent_instance_group_fallback: true";
    for (groups, keys, words) in [
        ("{name: own}", "", "`own` has no nodes"),
        ("{name: own, max_forks: 2}", "", "has no nodes, and has a `max_forks` of 2"),
        ("{name: own, instances: [spare]}", "", "no enabled node"),
        ("{name: own, instances: [exec], max_forks: 20}", "forks: 20", "impact of 21"),
    ] {
        assert_cured(&site(groups, keys), "never_starts", words);
    }
    let lifted =
        assert_cured(&site("{name: own}", prohibiting), "never_starts", "fall back to `default`");
    assert_eq!(lifted, ["job_templates.work.prevent_instance_group_fallback=false"]);
    let small_controller = "instances: [{hostname: ctl, node_type: control, capacity: 3}]
system_job_templates: [{name: cleanup, duration: 1m}]
launches: [{at: 1, template: cleanup}]";
    assert_cured(small_controller, "never_starts", "has 6 free to control");
}

#[test]
fn one_job_at_a_time() {
    let serial =
        |site: &str, keys| site.to_owned() + &stream("20/h", keys).replace("true", "false");
    let settings = assert_cured(&serial(ROOMY, ""), "one_at_a_time", "`work` runs one job at");
    assert_eq!(settings, ["job_templates.work.allow_simultaneous=true"]);
    assert_cured(&serial(ROOMY, "job_slice_count: 2,"), "one_at_a_time", "`work`");
    // Where a second job would not fit, the advice has to add room as well.
    let tight = "duration: 1d\ninstances: [{hostname: exec, capacity: 6}]\n";
    assert_eq!(assert_cured(&serial(tight, ""), "one_at_a_time", "`work`").len(), 2);
}

#[test]
fn one_workflow_at_a_time() {
    let site = format!(
        "{ROOMY}job_templates: [{{name: work, allow_simultaneous: true, duration: 2m}}]
workflow_job_templates: [{{name: \"it's.a flow\", nodes: [{{identifier: a, template: work}}]}}]
arrivals: [{{template: \"it's.a flow\", rate: 20/h}}]"
    );
    assert_cured(&site, "one_at_a_time", "`it's.a flow`");
    let screen = Folder::with_site(&site).run(&["run", "site.yaml"]).stdout;
    let typed = r#"--set 'workflow_job_templates."it'\''s.a flow".allow_simultaneous=true'"#;
    assert!(screen.contains(typed), "{screen}");
}

#[test]
fn a_limit_on_a_template_or_an_organization() {
    let limited = ROOMY.to_owned() + &stream("50/h", "max_concurrent_jobs: 2,");
    assert_cured(&limited, "job_limit", "job template `work` has reached");
    let organization = "organizations: [{name: acme, max_concurrent_jobs: 2}]\n";
    let keys = "organization: acme, max_concurrent_jobs: 9,";
    let site = format!("{ROOMY}{organization}{}", stream("50/h", keys));
    assert_cured(&site, "job_limit", "organization `acme` has reached");
}

#[test]
fn a_cache_timeout_of_zero() {
    let syncs = "projects: [{name: git, scm_update_on_launch: true, duration: 20s}]
inventories: [{name: all, hosts: 9}]
inventory_sources: [{name: cloud, inventory: all, update_on_launch: true, duration: 45s}]\n";
    let site = |rate| format!("{ROOMY}{syncs}{}", stream(rate, "project: git, inventory: all,"));
    let settings = assert_cured(&site("20/h"), "cache_timeout", "0s, inventory source `cloud`");
    assert_eq!(settings.len(), 2);
    // No timeout spans launches that are hours apart.
    let rare = site("3/d").replace("duration: 1d", "duration: 14d");
    assert!(assert_cured(&rare, "cache_timeout", "`cloud`")[0].ends_with("on_launch=false"));
}

#[test]
fn a_sync_that_locks_jobs_out() {
    let site = format!(
        "{ROOMY}{}inventories: [{{name: all, hosts: 9}}]
inventory_sources: [{{name: cloud, inventory: all, duration: 4m}}]
schedules: [{{name: sync, template: cloud, rrule: 'DTSTART:20250101T000000Z RRULE:FREQ=MINUTELY;INTERVAL=10'}}]",
        stream("20/h", "inventory: all,")
    );
    let rarer = "schedules.sync.rrule=DTSTART:20250101T000000Z RRULE:FREQ=HOURLY;INTERVAL=4";
    assert_cured_by(
        &site,
        "sync_lock",
        "`cloud` locks them out while it runs, which is 40%",
        &[rarer],
    );
}

#[test]
fn a_cap_that_binds() {
    for (cap, words) in [
        ("max_concurrent_jobs: 2", "while its nodes are"),
        ("max_forks: 12", "`max_forks: 12` on group `default`"),
        ("max_forks: 12, max_concurrent_jobs: 3, is_container_group: true", "on group `default`."),
    ] {
        let group = format!("instance_groups: [{{name: default, {cap}}}]\n");
        assert_cured(&format!("{ROOMY}{group}{}", stream("50/h", "")), "group_cap", words);
    }
}

#[test]
fn a_prohibition_beside_a_group_with_room() {
    let site = |policy: &str, prevents: bool, spare: u32| {
        let keys = format!(
            "inventory: all, organization: acme, instance_groups: [own], prevent_instance_group_fallback: {prevents},"
        );
        format!(
            "duration: 1d\npolicy: {{fallback: {policy}}}
instances: [{{hostname: small, capacity: 12}}, {{hostname: spare, capacity: {spare}}}]
instance_groups: [{{name: own, instances: [small]}}, {{name: spare, instances: [spare]}}]
organizations: [{{name: acme, instance_groups: [spare]}}]
inventories: [{{name: all, hosts: 9, prevent_instance_group_fallback: true}}]\n{}",
            stream("50/h", &keys)
        )
    };
    assert_cured(&site("honor", false, 60), "prohibition", "on inventory `all` keeps them out");
    assert_eq!(assert_cured(&site("honor", true, 60), "prohibition", "template `work`").len(), 2);
    assert_cured(&site("never", false, 60), "prohibition", "`fallback: never`");
    // A cut-off group that could not take them is no reason to lift it.
    assert_cured(&site("honor", true, 0), "capacity", "room in group `own`");
}

#[test]
fn the_control_plane_as_bottleneck() {
    let control = "[{hostname: ctl, node_type: control, capacity: 4}, {";
    let site = ROOMY.replace("[{", control) + &stream("105/h", "");
    let settings = assert_cured(&site, "control_plane", "for control capacity");
    assert_eq!(settings, ["instances.ctl.count=2"]);
}

fn schedules(rule: &str) -> String {
    let each = |entry: &dyn Fn(u32) -> String| (1..=6).map(entry).collect::<Vec<_>>().join(", ");
    format!(
        "duration: 3d\ninstances: [{{hostname: exec, capacity: 12}}]\njob_templates: [{}]\nschedules: [{}]",
        each(&|n| format!("{{name: job-{n}, duration: 10m}}")),
        each(&|n| format!("{{name: night-{n}, template: job-{n}, rrule: '{rule}'}}")),
    )
}

#[test]
fn schedules_that_collide() {
    let site = schedules("DTSTART;TZID=Europe/Berlin:20250101T020000 RRULE:FREQ=DAILY;INTERVAL=1");
    assert_eq!(assert_cured(&site, "schedule_collision", "6 schedules fire together").len(), 4);

    // Moving the start of this rule would change nothing, so that is not advised.
    let pinned =
        schedules("DTSTART:20250101T000000Z RRULE:FREQ=DAILY;INTERVAL=1;BYHOUR=2;BYMINUTE=0");
    let found = summary(&Folder::with_site(&pinned), &[]);
    assert_eq!(kinds(&found), ["schedule_collision"]);
    assert_eq!(found["findings"][0]["set"], serde_json::json!([]));

    // These cannot fit between two firings, however they are spread.
    let dense = schedules("DTSTART:20250101T000000Z RRULE:FREQ=MINUTELY;INTERVAL=20");
    assert!(!kinds(&summary(&Folder::with_site(&dense), &[])).contains(&"schedule_collision"));
}

#[test]
fn schedules_that_drop_firings() {
    for overlaps in [false, true] {
        let site = format!(
            "{ROOMY}job_templates: [{{name: poll, duration: 15m, allow_simultaneous: {overlaps}}}]
schedules: [{{name: often, template: poll, rrule: 'DTSTART:20250101T000000Z RRULE:FREQ=MINUTELY;INTERVAL=1'}}]"
        );
        let settings = assert_cured(&site, "dropped_firings", "1,440 firings of schedule `often`");
        assert_eq!(settings[0].starts_with("settings.schedule_max_jobs"), overlaps);
    }
}

#[test]
fn wide_jobs_that_small_ones_pass() {
    let site = "duration: 1d\ninstances: [{hostname: exec, capacity: 120}]
job_templates:
  - {name: narrow, allow_simultaneous: true, duration: {distribution: exponential, mean: 2m}}
  - {name: wide, hosts: 500, forks: 80, allow_simultaneous: true, duration: 2m}
arrivals: [{template: narrow, rate: 300/h}, {template: wide, rate: 1/h}]";
    assert_cured(site, "wide_jobs", "impact of 81");
}

#[test]
fn a_night_job_is_not_passed_by_the_jobs_of_the_day() {
    let site = "duration: 7d\ninstances: [{hostname: exec, capacity: 60}]
job_templates:
  - {name: narrow, allow_simultaneous: true, duration: 2m}
  - {name: wide, hosts: 500, forks: 50, job_slice_count: 2, duration: 10m}
arrivals: [{template: narrow, rate: 60/h, hours: [8-18]}]
schedules: [{name: night, template: wide, rrule: 'DTSTART:20250101T020000Z RRULE:FREQ=DAILY;INTERVAL=1'}]";
    assert_cured(site, "capacity", "fills at peaks");
}

#[test]
fn too_few_nodes() {
    // The group lists its nodes one by one, so a higher count alone would not reach it.
    let site = |rate| {
        "duration: 1d\ninstances: [{hostname: exec, capacity: 12, count: 3}]
instance_groups: [{name: default, instances: [exec-1, exec-2]}]\n"
            .to_owned()
            + &stream(rate, "")
    };
    assert_cured(&site("105/h"), "capacity", "room in group `default`");
    assert_cured(&site("300/h"), "overload", "`default` is overloaded");
}

#[test]
fn like_findings_fold_and_every_form_shows_them() {
    let each = |entry: &dyn Fn(u32) -> String| (1..=60).map(entry).collect::<Vec<_>>().join(", ");
    let folder = Folder::with_site(&format!(
        "duration: 6h\ninstances: [{{hostname: exec, capacity: 999}}]\njob_templates: [{}]\narrivals: [{}]",
        each(&|n| format!("{{name: <b>{n}, duration: 2m}}")),
        each(&|n| format!("{{template: <b>{n}, rate: {}/h}}", if n == 7 { 28 } else { 20 })),
    ));
    let found = summary(&folder, &[]);
    assert_eq!(kinds(&found), ["one_at_a_time"]);
    assert_eq!(found["findings"][0]["templates"][0], "<b>7");
    assert_eq!(found["findings"][0]["similar"].as_array().unwrap().len(), 59);

    let screen = folder.run(&["run", "site.yaml", "--replications", "3"]).exits(0).stdout;
    let shown = screen.split_once("Findings").unwrap().1;
    assert!(shown.contains("and 55 more") && shown.lines().count() < 10, "{shown}");
    let page = folder.read("output/site/report.html");
    assert!(
        page.contains("<code>&lt;b&gt;7</code> runs one job at a time") && !page.contains("<b>7")
    );
}

#[test]
fn more_nodes_come_with_the_cap_that_lets_them_work() {
    let site = "duration: 1d\ninstances: [{hostname: exec, capacity: 12}]
instance_groups: [{name: default, instances: [exec], max_concurrent_jobs: 2}]\n";
    let settings = assert_cured(&format!("{site}{}", stream("45/h", "")), "capacity", "for room");
    assert!(settings.iter().any(|it| it.contains("max_concurrent_jobs")), "{settings:?}");
}

#[test]
fn a_workflow_whose_jobs_queue_is_not_told_that_nodes_would_not_help() {
    let site = "duration: 2d\ninstances: [{hostname: exec, capacity: 12}]
job_templates:
  - {name: work, allow_simultaneous: true, duration: &law {distribution: exponential, mean: 2m}}
  - {name: step, duration: *law}
workflow_job_templates: [{name: release, nodes: [{identifier: only, template: step}]}]
arrivals: [{template: work, rate: 44/h}, {template: release, rate: 8/h}]";
    let summary = summary(&Folder::with_site(site), &[]);
    let finding = findings(&summary).iter().find(|it| it["kind"] == "one_at_a_time").unwrap();
    assert!(finding["advice"].as_str().unwrap().contains("make room in group `default`"));
}
