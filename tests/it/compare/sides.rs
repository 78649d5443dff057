//! What differs between sides, and how they are made comparable.

use serde_json::{Value, json};

use super::{EXACT, LARGER, RANDOM, assert_says, named, side, vary};
use crate::support::Folder;

fn marks(value: &Value) -> Vec<&Value> {
    match value {
        Value::Object(entries) if entries.contains_key("mark") => vec![value],
        Value::Object(entries) => entries.values().flat_map(marks).collect(),
        Value::Array(items) => items.iter().flat_map(marks).collect(),
        _ => vec![],
    }
}

#[test]
fn a_scenario_against_itself_differs_by_exactly_zero() {
    let result = Folder::with_site(RANDOM).run(&["compare", "site.yaml", "site.yaml", "--json"]);
    let result = result.exits(0).json();
    assert_eq!((&result["replications"], &result["stop"]), (&json!(50), &json!("precise")));
    assert_ne!(result["base"], result["sides"][0]["name"]);
    let differences = marks(&result["sides"][0]);
    assert!(differences.len() > 50);
    for each in differences {
        assert!(each["mark"] == "same" && each["base"] == each["other"], "{each}");
        assert!(each["base"].is_null() || each["interval"] == json!([0, 0]), "{each}");
    }
}

#[test]
fn a_scenario_without_randomness_runs_once_and_is_exact() {
    let flags = ["--json", "--replications", "50"];
    let result = vary(EXACT, "job_templates.first.duration=130", &flags).exits(0).json();
    assert_eq!((&result["replications"], &result["stop"]), (&json!(1), &json!("exact")));
    assert_eq!(
        result["sides"][0]["overall"]["wait"]["mean"],
        json!({"base": 50, "other": 65, "change": 15, "relative": 0.3, "interval": [15, 15], "mark": "worse"})
    );
    assert_eq!(result["sides"][0]["losers"], json!(["second"]));
}

#[test]
fn an_exact_base_can_be_set_against_a_random_side() {
    let side =
        side(EXACT, "job_templates.first.duration={distribution: uniform, min: 110, max: 130}");
    let wait = &named(&side["templates"], "second")["wait"]["mean"];
    assert!(wait["interval"][0].as_f64() < Some(20.0) && Some(20.0) < wait["interval"][1].as_f64());
    assert_eq!(wait["mark"], "worse");
    assert_eq!(named(&side["templates"], "first")["wait"]["mean"]["mark"], "same");
}

#[test]
fn a_priority_has_a_gainer_and_a_loser() {
    let side = side(RANDOM, "policy.queue_order=priority,job_templates.audit.priority=1");
    assert_eq!((&side["gainers"], &side["losers"]), (&json!(["audit"]), &json!(["deploy"])));
    assert_eq!(named(&side["organizations"], "blue")["wait"]["mean"]["mark"], "better");
    // The same work is done in another order.
    assert_eq!(side["overall"]["wait"]["mean"]["mark"], "unclear");
    // Two templates share the 5% that their intervals may miss.
    let low = |table, name| named(&side[table], name)["wait"]["mean"]["interval"][0].as_f64();
    assert!(low("templates", "deploy") < low("organizations", "red"));
}

#[test]
fn routing_comes_first_and_covers_templates_that_nothing_launches() {
    let site = RANDOM.replace(
        "arrivals:",
        "  - {name: idle, hosts: 9, job_slice_count: 3, instance_groups: [main]}\narrivals:",
    );
    let ran = vary(&site, "job_templates.*.instance_groups=[spare]", &[]).exits(0);
    assert_says(&ran.stdout, "better, and routing changed");
    let routing = ran.stdout.find("[main] -> [spare]: deploy, audit, idle").expect(&ran.stdout);
    assert!(routing < ran.stdout.find("mean wait").unwrap());
    assert_says(&ran.stdout, "better, rerouted");
}

#[test]
fn a_side_that_strands_jobs_is_a_regression_however_short_its_waits() {
    let side = side(RANDOM, "job_templates.deploy.instance_groups=[empty]");
    let wait = &side["overall"]["wait"]["mean"];
    assert!(wait["interval"][1].as_f64() < Some(0.0));
    assert_eq!((&wait["mark"], &wait["caveat"]), (&json!("unclear"), &json!("lost_work")));
    assert_eq!((&side["outcome"], &side["losers"]), (&json!("regression"), &json!(["deploy"])));
}

#[test]
fn replications_stop_on_width_or_on_the_budget() {
    let stop = |budget| {
        let result =
            vary(RANDOM, LARGER, &["--json", "--max-replications", budget]).exits(0).json();
        let wait = &result["sides"][0]["overall"]["wait"]["mean"];
        let [low, high, base] = [&wait["interval"][0], &wait["interval"][1], &wait["base"]]
            .map(|it| it.as_f64().unwrap());
        assert_eq!(wait["mark"], "better");
        (
            result["stop"].clone(),
            result["replications"].as_u64().unwrap(),
            (high - low) / 2.0 / base,
        )
    };
    // It is plainly better after 30, which is no reason to stop.
    let (why, count, reach) = stop("30");
    assert!(why == "budget" && count == 30 && reach > 0.05);
    let (why, count, reach) = stop("2000");
    assert!(why == "precise" && count < 2000 && reach <= 0.05, "{count}");
}

#[test]
fn threads_change_no_result() {
    let on = |threads| vary(RANDOM, LARGER, &["--json", "--threads", threads]).exits(0).stdout;
    assert_eq!(on("1"), on("3"));
}

#[test]
fn all_sides_get_the_seed_of_the_base() {
    let ran = vary(RANDOM, "seed=9", &[]).exits(0);
    assert_says(&ran.stdout, "The base's seed replaces that of seed=9");
    assert_says(&ran.stdout, "against site: the same");
}

#[test]
fn an_automatic_warmup_is_chosen_once_for_all_sides() {
    let result = vary(RANDOM, "warmup=auto", &["--json"]).exits(0).json();
    assert_says(&result["notes"].to_string(), "MSER-5");
    assert_eq!(result["sides"][0]["outcome"], "same");
}

#[test]
fn what_cannot_be_compared_is_refused_before_anything_is_written() {
    let cases: [(&[&str], &str); 7] = [
        (&[], "there is nothing to set against the base"),
        (&["--variant", "duration=1h"], "`duration` is 4h in `site` but 1h in `duration=1h`"),
        (&["--variant", "warmup=1h"], "`warmup` is 0s in `site` but 1h"),
        (&["--variant", "instances.c.capacity=1"], "instances.c"),
        (&["--variant", "load"], "is not PATH=VALUE"),
        (&["site.yaml", "--fail-if", "templates.deplyo.wait.p95 > +1s"], "did you mean `deploy`?"),
        (&["site.yaml", "--json", "--markdown", "-"], "only one of"),
    ];
    let folder = Folder::with_site(RANDOM);
    for (flags, words) in cases {
        assert_says(
            &folder.run(&[&["compare", "site.yaml"], flags].concat()).exits(2).stderr,
            words,
        );
    }
    assert!(!folder.path("output").exists());
}
