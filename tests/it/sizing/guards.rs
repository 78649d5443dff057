//! A plan may not win by what the model gives away.

use super::*;

#[test]
fn nodes_too_small_for_their_jobs_do_not_win() {
    let best =
        &json("plan", MMC, &[COUNTS, "--vary=instances.exec.capacity=1..6", GOAL], 0)["best"];
    assert_eq!((&best["set"][COUNT], &best["cost"]), (&14.into(), &84.into()));

    let all_small = json("plan", MMC, &[COUNTS, GOAL, "--set=instances.exec.capacity=1"], 1);
    assert_says(&all_small["reason"], "overfill a node that is too small");

    let site = MMC.replace("count: 1}", "count: 1}, {hostname: tiny, capacity: 1}");
    let best =
        &json("plan", &site, &[COUNTS, "--vary=instances.tiny.count=0..16", GOAL], 0)["best"];
    assert_eq!((&best["set"]["instances.tiny.count"], &best["cost"]), (&0.into(), &84.into()));
}

#[test]
fn a_rare_job_that_fits_no_node_on_offer_may_overfill_one() {
    let site = MMC
        .replace("job_templates:", "job_templates:\n  - {name: wide, forks: 50, duration: 5s}")
        + "launches: [{at: 1h, template: wide}]";
    let plan = json("plan", &site, &[COUNTS, GOAL], 0);
    assert_eq!(plan["best"]["set"][COUNT], 14);
    assert_says(&plan["notes"], "Too wide for any node on offer");
}

#[test]
fn load_may_not_move_to_an_uncapped_container_group() {
    let site = format!("{MMC}instance_groups: [{{name: pods, is_container_group: true}}]");
    let overflow = "--set=job_templates.work.instance_groups=[default,pods]";
    assert_says(study("plan", &site, &[COUNTS, GOAL]).exits(2).stderr, "`pods`, which has no cap");
    assert_says(study("plan", &site, &[COUNTS, GOAL, overflow]).exits(2).stderr, "has no cap");

    let caps = "--vary=instance_groups.pods.max_concurrent_jobs=0..20";
    let best = &json("plan", &site, &[caps, GOAL, overflow], 0)["best"];
    assert_eq!(best["set"]["instance_groups.pods.max_concurrent_jobs"], 13);

    let routes = "--vary=job_templates.work.instance_groups=[pods],[default]";
    let own = "--set=job_templates.work.instance_groups=[default]";
    assert_eq!(json("plan", &site, &[COUNTS, routes, own, GOAL], 0)["best"]["cost"], 84);
}

#[test]
fn forks_slices_and_hosts_vary_only_where_they_take_time() {
    let hosts = "--set=job_templates.work.hosts=10";
    for path in ["forks=1..5", "forks=1", "job_slice_count=1,2", "hosts=1..10"] {
        let vary = format!("--vary=job_templates.work.{path}");
        let refusal = study("plan", MMC, &[COUNTS, GOAL, hosts, &vary]).exits(2).stderr;
        assert_says(refusal, "`work`, whose duration has no per-batch part");
    }
    let (forks, batches) =
        ("--vary=job_templates.work.forks=2,5", "--set=job_templates.work.duration_per_batch=5s");
    study("plan", MMC, &[COUNTS, GOAL, hosts, forks, batches]).exits(0);
    assert_says(&json("sweep", MMC, &[forks, "--replications=2"], 0)["notes"], "no per-batch part");
}

#[test]
fn a_loose_goal_still_needs_every_job_to_start_and_no_queue_to_grow() {
    let loose = ["--vary=instances.exec.count=0..16", "--goal=wait.p95 <= 7d"];
    let count = json("plan", MMC, &loose, 0)["best"]["set"][COUNT].as_u64();
    assert!(count >= Some(10), "{count:?} servers cannot carry 10 erlangs");
}

#[test]
fn dropped_firings_count_against_a_plan_up_to_the_stated_limit() {
    let site = "
duration: 2h
instances: [{hostname: exec, capacity: 6, count: 1}]
job_templates: [{name: work, allow_simultaneous: true, duration: 4m}]
schedules: [{name: often, template: work, rrule: 'DTSTART:20250101T000000Z RRULE:FREQ=MINUTELY;INTERVAL=1'}]";
    let count = |more: &[&str]| {
        json("plan", site, &[&[COUNTS, "--goal=wait.max <= 1h"], more].concat(), 0)["best"]["set"]
            [COUNT]
            .clone()
    };
    assert_eq!(count(&[]), 4);
    assert_eq!(count(&["--max-skipped=30"]), 3);
}

#[test]
fn it_says_what_growth_did_not_grow() {
    let hourly = "DTSTART:20250101T000000Z RRULE:FREQ=HOURLY;INTERVAL=1";
    let site = format!("{MMC}schedules: [{{name: hourly, template: work, rrule: '{hourly}'}}]");
    let notes =
        &json("plan", &site, &[COUNTS, GOAL, "--set=load=0.1", "--set=host_growth=2"], 0)["notes"];
    assert_says(notes, "schedules and listed launches");
    assert_says(notes, "`duration_per_batch`: work");
}

#[test]
fn a_site_that_passes_a_limit_of_the_engine_is_a_miss() {
    let site = "
instances: [{hostname: exec, capacity: 6, count: 1}]
job_templates: [{name: work, allow_simultaneous: true, duration: 36500d, job_slice_count: 60}]
launches: [{at: 0, template: work}]";
    let plan = json("plan", site, &["--vary=instances.exec.count=1,60", "--goal=wait.max == 0"], 0);
    assert_eq!(plan["best"]["set"][COUNT], 60);
    assert_says(&plan["neighbours"][0]["miss"], "too overloaded to simulate");
}
