//! What `plan` answers, and how it says so.

use super::*;

#[test]
fn erlang_c_gets_fourteen_servers_on_nineteen_of_twenty_seeds() {
    let is_right = |seed: &u32| {
        let seed = format!("--seed={seed}");
        let (vary, path, wanted) = match seed.ends_with(['0', '5']) {
            true => ("--vary=instances.exec.capacity=1..400", "instances.exec.capacity", 84),
            false => (COUNTS, COUNT, 14),
        };
        json("plan", MMC, &[vary, GOAL, &seed], 0)["best"]["set"][path] == wanted
    };
    assert!((1..=20).filter(is_right).count() >= 19);
}

#[test]
fn the_answer_has_its_arguments_figures_neighbours_and_files() {
    let folder = Folder::with_site(MMC);
    let shown = folder.run(&["plan", "site.yaml", COUNTS, GOAL, "--out=out"]).exits(0).stdout;
    assert_says(&shown, "costs 84 --set instances.exec.count=14");
    assert_says(&shown, "instances.exec.count=13 78 wait.mean is");

    let plan: Value = serde_json::from_str(&folder.read("out/plan.json")).unwrap();
    assert_eq!((&plan["partial"], &plan["best"]["confirmed"]), (&false.into(), &true.into()));
    assert!(plan["best"]["intervals"]["wait.mean"][1].as_f64() <= Some(4.0));
    assert!(plan["runs"].as_u64().unwrap() * 10 <= plan["sweep_runs"].as_u64().unwrap());
    assert_says(folder.read("out/wait-against-cost.svg"), "wait.mean against cost");

    let again = folder.run(&["run", "out/plan.yaml", "--brief", "--json"]).exits(0).json();
    assert!((again["wait"]["mean"].as_f64().unwrap() - 2.6).abs() < 1.0);
    assert_ne!(again["wait"]["mean"], plan["best"]["wait"]["mean"], "the runs were not fresh");
}

#[test]
fn threads_change_nothing() {
    let sizes = "--vary=instances.exec.capacity=6,12,18";
    let on =
        |threads| study("plan", MMC, &[COUNTS, sizes, GOAL, "--json", threads]).exits(0).stdout;
    assert_eq!(on("--threads=1"), on("--threads=5"));
}

#[test]
fn a_saved_study_runs_and_flags_replace_its_parts() {
    let saved =
        "plan: {vary: ['instances.exec.count=1..64'], goals: ['wait.mean <= 4s'], survive: 1}";
    let site = [MMC, saved].concat();
    assert_eq!(json("plan", &site, &[], 0)["best"]["set"][COUNT], 15);
    assert_eq!(json("plan", &site, &["--survive=0"], 0)["best"]["set"][COUNT], 14);
    assert_eq!(json("plan", &site, &["--survive=2"], 0)["best"]["set"][COUNT], 16);
}

#[test]
fn any_node_may_be_the_one_that_is_out() {
    let site = MMC.replace("count: 1}", "count: 1}, {hostname: big, capacity: 24}");
    let best = &json("plan", &site, &[COUNTS, GOAL, "--survive=1"], 0)["best"];
    assert_eq!((&best["set"][COUNT], &best["out"][0]), (&14.into(), &"big".into()));

    let site =
        MMC.replace("count: 1}", "count: 1}, {hostname: c, node_type: control, capacity: 99}");
    assert_says(&json("plan", &site, &[COUNTS, GOAL, "--survive=1"], 1)["reason"], "with c out");
    let controls = "--vary=instances.c.count=1..4";
    let best = &json("plan", &site, &[COUNTS, controls, GOAL, "--survive=1"], 0)["best"];
    assert_eq!(best["set"]["instances.c.count"], 2);
}

#[test]
fn stated_costs_decide_between_nodes_and_pods() {
    let site = format!("{MMC}instance_groups: [{{name: pods, is_container_group: true, cost: 4}}]");
    let caps = "--vary=instance_groups.pods.max_concurrent_jobs=1..20";
    let cost =
        |more: &str| json("plan", &site, &[COUNTS, caps, GOAL, more], 0)["best"]["cost"].clone();
    assert_eq!(cost("--set=instances.exec.cost=5"), 5 + 13 * 4);
    assert_eq!(cost("--set=instances.exec.cost=3"), 13 * 3 + 4);
}

#[test]
fn where_nothing_meets_the_goal_it_says_why() {
    let locked = ["--set=job_templates.work.allow_simultaneous=false", "--set=load=0.07"];
    let shown = study("plan", MMC, &[COUNTS, GOAL, locked[0], locked[1]]).exits(1).stdout;
    assert_says(
        shown,
        "More nodes will not help: 100% of this wait is for the template's own lock",
    );

    let short = json("plan", MMC, &["--vary=instances.exec.count=1..12", GOAL], 1);
    assert_eq!((&short["best"], &short["nearest"]["set"][COUNT]), (&Value::Null, &12.into()));
    assert_says(&short["reason"], "The range gives too little room");
}

#[test]
fn a_scenario_with_nothing_random_takes_one_run_a_plan() {
    let site = "
instances: [{hostname: exec, capacity: 6, count: 1}]
job_templates: [{name: work, allow_simultaneous: true, duration: 60s}]
launches: [{at: 0, template: work}, {at: 0, template: work}, {at: 0, template: work},
           {at: 0, template: work}, {at: 0, template: work}]";
    let plan = json("plan", site, &[COUNTS, "--goal=wait.max <= 60s"], 0);
    assert_eq!(plan["best"]["set"][COUNT], 3);
    assert_eq!(plan["runs"], plan["tried"].as_array().unwrap().len());
}

#[test]
fn a_question_that_cannot_be_answered_is_refused() {
    let huge =
        ["load=1..2000", "seed=1..2000", "host_growth=1..2000"].map(|it| format!("--vary={it}"));
    for (args, words) in [
        (vec![GOAL], "nothing varies"),
        (vec![COUNTS], "there is no goal"),
        (vec![COUNTS, COUNTS, GOAL], "varied twice"),
        (vec![COUNTS, "--goal=groups.prd.wait.p95 < 1s"], "there is no group `prd`"),
        (vec!["--vary=instances.exe.count=1..4", GOAL], "matches nothing"),
        (vec![&huge[0], &huge[1], &huge[2], GOAL], "the limit is 1000000000"),
        (vec![COUNTS, "--set=duration=10s", "--goal=wait.p99 < 1m"], "too few jobs"),
    ] {
        assert_says(study("plan", MMC, &args).exits(2).stderr, words);
    }
}

#[test]
fn a_goal_that_dispatch_alone_breaks_is_put_down_to_it() {
    let args = ["--vary=instances.exec.count=11..12", GOAL, "--set=settings.startup=5s"];
    assert_eq!(json("plan", MMC, &args, 1)["bottleneck"]["cause"], "startup");
}

#[test]
fn a_goal_with_nothing_to_measure_blames_no_wait() {
    let args = ["--vary=instances.exec.count=12..14", "--goal=groups.controlplane.wait.p95 <= 1m"];
    let answer = json("plan", MMC, &args, 1);
    assert_eq!(answer["bottleneck"], Value::Null);
    assert_says(&answer["reason"], "Set the goal on a group that has jobs");
}

#[test]
fn a_run_of_the_plan_has_a_folder_of_its_own() {
    let folder = Folder::with_site(MMC);
    folder.run(&["plan", "site.yaml", COUNTS, GOAL, "--out=out"]).exits(0);
    folder.run(&["run", "out/plan.yaml", "--replications=1"]).exits(0);
    assert!(folder.path("output/site-planned").exists() && !folder.path("output/site").exists());
}
