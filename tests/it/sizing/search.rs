//! The search against an exhaustive sweep, on generated sites of three pools.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::*;

const POOLS: [&str; 3] = ["a", "b", "c"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    /// Each pool has its own jobs.
    Separate,
    /// Any pool takes any job.
    Substitutes,
    /// `c` is the control plane, which more nodes in `b` let bursts of batch jobs use up.
    MoreIsWorse,
}

fn site(kind: Kind, seed: u64) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let (mut instances, mut groups, mut templates, mut arrivals) = (vec![], vec![], vec![], vec![]);
    for pool in POOLS {
        let slots: u32 = random.random_range(1..=2);
        let cost = slots * random.random_range(5..=12);
        if kind == Kind::MoreIsWorse && pool == "c" {
            instances
                .push(json!({"hostname": pool, "node_type": "control", "capacity": 2, "cost": 20}));
            continue;
        }
        let (mut rate, mut burst) = (f64::from(slots) * random.random_range(50.0..110.0), 1);
        let (mut capacity, mut duration) =
            (6 * slots, json!({"distribution": "exponential", "mean": 60}));
        if kind == Kind::MoreIsWorse && pool == "b" {
            (rate, burst, capacity, duration) = (2.0, 12, 18, json!(120));
        }
        instances.push(json!({"hostname": pool, "capacity": capacity, "cost": cost}));
        groups.push(json!({"name": pool, "instances": [pool]}));
        let group = if kind == Kind::Substitutes { "default" } else { pool };
        templates.push(json!({
            "name": pool, "allow_simultaneous": true, "duration": duration, "instance_groups": [group],
        }));
        arrivals.push(json!({"template": pool, "rate": format!("{rate:.0}/h"), "burst": burst}));
    }
    let site = json!({
        "duration": "90m", "seed": seed, "instances": instances, "instance_groups": groups,
        "job_templates": templates, "arrivals": arrivals,
    });
    site.to_string()
}

#[test]
fn it_finds_what_a_sweep_finds_with_a_tenth_of_the_runs() {
    let vary = POOLS.map(|pool| format!("--vary=instances.{pool}.count=1..6"));
    for kind in [Kind::Separate, Kind::Substitutes, Kind::MoreIsWorse] {
        let (mut runs, mut sweep_runs) = (0, 0);
        let subject = if kind == Kind::MoreIsWorse { "templates.a." } else { "" };
        let goal = format!("--goal={subject}wait.mean <= 15s");
        for seed in 1..=2 {
            let (site, args) = (site(kind, seed), [&*vary[0], &vary[1], &vary[2], &goal]);
            let (sweep, plan) = (json("sweep", &site, &args, 0), json("plan", &site, &args, 0));
            let cheapest = |verdicts: &[&str]| {
                let points = sweep["points"].as_array().unwrap().iter();
                let fit = points.filter(|point| verdicts.iter().any(|&it| point["verdict"] == it));
                fit.filter_map(|point| point["cost"].as_u64()).min()
            };
            // Where the sweep's own 20 replications cannot call a plan, either answer agrees.
            let agreed = cheapest(&["met", "unclear"])..=cheapest(&["met"]);
            let cost = plan["best"]["cost"].as_u64();
            assert!(agreed.contains(&cost), "{kind:?} {seed}: {cost:?} is not in {agreed:?}");
            runs += plan["runs"].as_u64().unwrap();
            sweep_runs += sweep["runs"].as_u64().unwrap();
        }
        assert!(10 * runs <= sweep_runs, "{kind:?}: {runs} runs against {sweep_runs}");
    }
}

#[test]
fn a_plan_is_found_even_where_the_largest_site_misses() {
    let args = [
        "--vary=instances.a.count=1..8",
        "--vary=instances.b.count=1..32",
        "--set=instances.c.capacity=11",
        "--goal=templates.a.wait.mean <= 4s",
    ];
    let plan = json("plan", &site(Kind::MoreIsWorse, 1), &args, 0);
    assert_eq!(plan["best"]["set"]["instances.b.count"], 1);
    assert_says(&plan["notes"], "More of `instances.b.count` made things worse");
}

#[test]
fn capacity_that_only_rare_jobs_need_is_still_bought() {
    let rare = "
duration: 1h
instances: [{hostname: exec, capacity: 6, count: 2}, {hostname: spare, capacity: 6, count: 1}]
instance_groups: [{name: exec, instances: [exec]}, {name: spare, instances: [spare]}]
job_templates:
  - {name: work, allow_simultaneous: true, duration: 1m, instance_groups: [exec]}
  - {name: rare, allow_simultaneous: true, duration: 10s, instance_groups: [spare]}
arrivals: [{template: work, rate: 60/h}, {template: rare, rate: 0.7/h, burst: 4}]";
    for seed in 1..=6 {
        let seed = format!("--seed={seed}");
        let args =
            ["--vary=instances.spare.count=1..8", "--goal=templates.rare.wait.mean <= 9s", &seed];
        assert_eq!(
            json("plan", rare, &args, 0)["best"]["set"]["instances.spare.count"],
            2,
            "{seed}"
        );
    }
}

#[test]
fn a_cap_is_searched_in_both_directions() {
    let site = "
duration: 3h
instances: [{hostname: exec, capacity: 6, count: 1}]
instance_groups: [{name: batch, instances: [exec]}]
job_templates:
  - {name: urgent, allow_simultaneous: true, duration: 1m}
  - {name: batch, allow_simultaneous: true, duration: 10m, job_slice_count: 12, instance_groups: [batch]}
launches: [{at: 0, template: batch}, {at: 1m, template: urgent}]";
    let caps = "--vary=instance_groups.batch.max_concurrent_jobs=0..16";
    let goals = ["--goal=templates.urgent.wait.max == 0", "--goal=templates.batch.wait.max <= 25m"];
    let best = &json("plan", site, &[COUNTS, caps, goals[0], goals[1]], 0)["best"];
    assert_eq!(best["set"], json!({COUNT: 5, "instance_groups.batch.max_concurrent_jobs": 4}));
}
