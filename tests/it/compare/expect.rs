//! `run --expect`, and `expect:` in a scenario.

use super::{EXACT, RANDOM, assert_says};
use crate::support::{Folder, Ran};

fn run(site: &str, flags: &[&str]) -> Ran {
    Folder::with_site(site).run(&[&["run", "site.yaml", "--brief"], flags].concat())
}

#[track_caller]
fn assert_goals(site: &str, goals: &[(&str, &str)]) {
    let flags = goals.iter().flat_map(|&(goal, _)| ["--expect", goal]);
    let ran = run(site, &Vec::from_iter(flags.chain(["--json"])));
    let summary = ran.json();
    for (at, (goal, verdict)) in goals.iter().enumerate() {
        assert_eq!(
            summary["expect"][at]["verdict"], *verdict,
            "{goal}: {:#}",
            summary["expect"][at]
        );
    }
    ran.exits(goals.iter().any(|&(_, verdict)| verdict != "met").into());
}

#[test]
fn exact_figures_meet_or_miss() {
    assert_goals(EXACT, &[("wait.p95 <= 100s", "met"), ("jobs.created == 2", "met")]);
    assert_goals(EXACT, &[("wait.p95 < 100s", "missed"), ("templates.first.wait.max == 0", "met")]);
    assert_says(
        &run(EXACT, &["--expect", "templates.*.wait.mean < 1m"]).exits(1).stdout,
        "second has 1m40s",
    );
}

#[test]
fn a_limit_inside_the_interval_is_unclear() {
    let mean = run(RANDOM, &["--json"]).json()["wait"]["mean"].as_f64().unwrap();
    let close = format!("wait.mean <= {:.3}", mean * 1.001);
    assert_goals(
        RANDOM,
        &[("wait.mean <= 5m", "met"), (&close, "unclear"), ("wait.mean <= 1s", "missed")],
    );
    assert_says(&run(RANDOM, &["--expect", &close]).exits(1).stdout, "Raise --replications");
    run(RANDOM, &["--expect", &close, "--allow-unclear"]).exits(0);
}

#[test]
fn one_replication_that_was_asked_for_is_judged_as_it_is() {
    let once = |goal| run(RANDOM, &["--expect", goal, "--replications", "1"]);
    assert_says(&once("wait.mean <= 5m").exits(0).stdout, "one replication gives no interval");
    once("wait.mean <= 1s").exits(1);
}

#[test]
fn a_single_failure_misses_a_goal_of_none() {
    let site = RANDOM.replace("name: audit", "name: audit, failure_rate: 0.001");
    assert_goals(&site, &[("jobs.failed == 0", "missed"), ("jobs.never_started == 0", "met")]);
}

#[test]
fn jobs_that_never_start_count_as_waiting_for_ever() {
    let site = RANDOM.replace("name: audit", "name: audit, instance_groups: [empty]");
    let goals = [
        ("wait.p95 <= 1h", "missed"),
        ("wait.mean <= 1h", "missed"),
        ("templates.*.wait.p50 <= 1h", "missed"),
        ("templates.deploy.wait.p95 <= 1h", "met"),
        ("groups.spare.wait.p95 <= 1h", "unclear"),
    ];
    assert_goals(&site, &goals);
}

#[test]
fn a_scenario_states_its_own_goals() {
    let folder = Folder::with_site(&format!("expect: [wait.max <= 1m]{EXACT}"));
    assert_says(&folder.run(&["run", "site.yaml"]).exits(1).stdout, "Missed: `wait.max <= 1m`");
    assert_says(&folder.read("output/site/report.html"), "Missed: ");
    folder.run(&["run", "site.yaml", "--set", "job_templates.first.duration=1m"]).exits(0);
}

#[test]
fn a_goal_about_jobs_that_are_not_there_is_refused() {
    let refusal = |goal| run(EXACT, &["--expect", goal]).exits(2).stderr;
    assert_says(&refusal("groups.defualt.wait.p95 < 1m"), "did you mean `default`?");
    assert_says(&refusal("organizations.*.wait.p95 < 1m"), "there is no organization");
}
