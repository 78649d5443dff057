//! `--fail-if` exits with 0 only when the evidence shows that the limit holds.

use super::{EXACT, LARGER, RANDOM, SMALLER, assert_says, vary};
use crate::support::Folder;

/// Asserts the verdict of each gate, and the exit status that follows from all of them.
#[track_caller]
fn assert_gates(site: &str, variant: &str, gates: &[(&str, &str)]) {
    let flags = gates.iter().flat_map(|&(gate, _)| ["--fail-if", gate]);
    let ran = vary(site, variant, &Vec::from_iter(flags.chain(["--json"])));
    let result = ran.json();
    for (at, (gate, verdict)) in gates.iter().enumerate() {
        let found = &result["sides"][0]["gates"][at];
        assert_eq!(found["verdict"], *verdict, "{gate}: {found:#}");
    }
    ran.exits(gates.iter().any(|&(_, verdict)| verdict != "met").into());
}

#[test]
fn a_scenario_passes_every_gate_on_change_against_itself() {
    let gates = [
        "wait.p95 > +0%",
        "wait.max > +0s",
        "queue.peak >= +1%",
        "jobs.failed >= +10%",
        "throughput <= -1%",
        "templates.*.wait.p99 > +0s",
        "groups.*.wait.mean > +0s",
        "groups.spare.wait.mean > +0s",
        "routing.changed",
    ];
    let gates = gates.map(|gate| (gate, "met"));
    for site in [RANDOM, &format!("load: 3{RANDOM}"), &RANDOM.replace("4h", "5m")] {
        assert_gates(site, "name=again", &gates);
    }
}

#[test]
fn exact_figures_are_held_to_the_very_limit() {
    let gates = [
        ("wait.max > +10%", "met"),
        ("wait.max >= +10%", "missed"),
        ("wait.mean > +9.9%", "missed"),
        ("wait.mean > +5s", "met"),
        ("wait.mean > +1% and +6s", "met"),
        ("wait.mean > +1% and +4s", "missed"),
        ("wait.p95 > 109s", "missed"),
        ("templates.first.wait.p95 > +0s", "met"),
        ("templates.*.wait.p95 > +9s", "missed"),
        ("throughput < -5%", "missed"),
    ];
    assert_gates(EXACT, "job_templates.first.duration=110", &gates);
}

#[test]
fn any_rise_from_zero_passes_every_percentage() {
    let gates = [("wait.mean > +1000%", "missed"), ("wait.mean > +10% and +1h", "met")];
    assert_gates(&EXACT.replace("capacity: 6", "capacity: 12"), SMALLER, &gates);
    assert_gates(
        &RANDOM.replace("capacity: 12", "capacity: 600"),
        "instances.a.capacity=12",
        &gates,
    );
}

#[test]
fn a_maximum_is_judged_with_that_of_a_typical_replication() {
    assert_gates(RANDOM, LARGER, &[("wait.max > +10%", "met"), ("queue.peak > +1", "met")]);
    assert_gates(RANDOM, "load=1.4", &[("wait.max > +10%", "missed")]);
}

#[test]
fn without_an_interval_it_cannot_tell() {
    let gate = "wait.p99 > +1h";
    assert_gates(&RANDOM.replace("4h", "20m"), LARGER, &[(gate, "unclear")]);
    let flags = ["--fail-if", gate, "--replications", "1", "--allow-unclear"];
    assert_says(&vary(RANDOM, LARGER, &flags[..4]).exits(1).stdout, "cannot tell");
    assert_says(&vary(RANDOM, LARGER, &flags).exits(0).stdout, "Passed with --allow-unclear");
}

#[test]
fn allowing_the_unclear_allows_no_failure() {
    vary(RANDOM, "load=1.4", &["--fail-if", "wait.mean > +10%", "--allow-unclear"]).exits(1);
}

#[test]
fn a_growing_queue_passes_no_limit_that_a_longer_run_would_break() {
    assert_gates(
        RANDOM,
        "load=3",
        &[("wait.mean > +30d", "unclear"), ("wait.mean > 30d", "unclear")],
    );
    let overloaded = format!("load: 4{RANDOM}");
    assert_gates(&overloaded, "load=5", &[("wait.mean > +30d", "unclear")]);
    assert_gates(&overloaded, "load=3", &[("wait.mean > +1s", "met")]);
}

#[test]
fn a_template_that_no_longer_starts_fails() {
    let variant = "job_templates.second.instance_groups=[empty]";
    assert_gates(EXACT, variant, &[("templates.second.wait.mean > +1h", "missed")]);
    assert_gates(EXACT, variant, &[("templates.*.wait.p95 > 1h", "missed")]);
    // The gate itself holds: the wait falls to zero.
    let ran = vary(EXACT, variant, &["--fail-if", "wait.p95 > +10%", "--allow-unclear"]).exits(1);
    assert_says(&ran.stdout, "pass: wait.p95 > +10%");
    assert_says(&ran.stdout, "FAIL: jobs.never_started rises");
}

#[test]
fn freeing_one_template_does_not_make_up_for_stranding_another() {
    let site = EXACT.replace("duration: 100", "duration: 100, instance_groups: [empty]");
    let variant =
        "job_templates.first.instance_groups=[],job_templates.second.instance_groups=[empty]";
    let ran = vary(&site, variant, &["--fail-if", "wait.mean > +10%"]).exits(1);
    assert_says(&ran.stdout, "second: never started 0 -> 1");
}

#[test]
fn dropped_firings_fail_unless_a_gate_says_how_many_may() {
    let site = "
duration: 1h
instances: [{hostname: a, capacity: 6}]
job_templates: [{name: slow, duration: 5m}]
schedules: [{name: s, template: slow, rrule: 'DTSTART:20250106T000000Z RRULE:FREQ=MINUTELY;INTERVAL=2'}]";
    let variant = "settings.schedule_max_jobs=1";
    let ran = vary(site, variant, &["--fail-if", "wait.mean > +10%"]).exits(1);
    assert_says(&ran.stdout, "Regression: more scheduled firings are dropped");
    assert_gates(site, variant, &[("wait.mean > +10%", "met"), ("jobs.skipped > +30", "met")]);
}

#[test]
fn a_renamed_template_does_not_slip_past() {
    let folder = Folder::with_site(EXACT);
    folder.write("renamed.yaml", EXACT.replace("second", "next"));
    let run = |gate| folder.run(&["compare", "site.yaml", "renamed.yaml", "--fail-if", gate]);
    for gate in [
        "templates.*.wait.mean > +5s",
        "templates.second.wait.mean > +5s",
        "templates.second.jobs.failed > +1",
    ] {
        assert_says(&run(gate).exits(1).stdout, "only one side has such jobs");
    }
    // Even from a wait of zero, it would be within this limit.
    let ran = run("templates.*.wait.mean > +200s").exits(0);
    assert_says(&ran.stdout, "only before: second only after: next");
}

#[test]
fn routing_changes_with_the_eligible_groups_and_not_with_their_order() {
    let site = RANDOM.replace("[main]", "[main, spare]");
    let gate = |verdict| [("routing.changed", verdict)];
    assert_gates(&site, "job_templates.audit.instance_groups=[main]", &gate("missed"));
    assert_gates(&site, "arrivals.audit.instance_groups=[spare]", &gate("missed"));
    assert_gates(&site, "job_templates.audit.instance_groups=[spare,main]", &gate("met"));
}

#[test]
fn one_failing_side_of_several_fails_the_command() {
    let flags = ["--variant", SMALLER, "--fail-if", "wait.mean > +10%"];
    assert_says(&vary(RANDOM, LARGER, &flags).exits(1).stdout, "All sides against site");
}

#[test]
fn a_gate_that_is_written_like_a_goal_is_warned_of() {
    let folder = crate::support::Folder::with_site("instances: [{hostname: exec, capacity: 6}]");
    let warnings =
        |gate| folder.run(&["compare", "site.yaml", "site.yaml", "--fail-if", gate]).stderr;
    assert!(warnings("wait.p95 < +10%").contains("did you mean `>`?"));
    assert_eq!(warnings("wait.p95 > +10%") + &warnings("throughput < -10%"), "");
}
