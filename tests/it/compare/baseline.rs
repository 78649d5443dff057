//! `run --save-baseline`, and `compare --baseline`.

use serde_json::{Value, json};

use super::{EXACT, LARGER, RANDOM, assert_says};
use crate::support::{Folder, Ran, repository};

fn saved(site: &str, flags: &[&str]) -> Folder {
    let folder = Folder::with_site(site);
    folder.run(&[&["run", "site.yaml", "--save-baseline", "base.json"], flags].concat()).exits(0);
    folder
}

fn against(folder: &Folder, flags: &[&str]) -> Ran {
    folder
        .run(&[&["compare", "--baseline", "base.json", "--max-replications", "20"], flags].concat())
}

fn edit(folder: &Folder, change: impl FnOnce(&mut Value)) {
    let mut baseline = serde_json::from_str(&folder.read("base.json")).unwrap();
    change(&mut baseline);
    folder.write("base.json", baseline.to_string());
}

#[test]
fn a_baseline_gives_the_comparison_that_its_scenario_would() {
    let folder = saved(RANDOM, &["--seed", "7", "--brief"]);
    let stored = against(&folder, &["site.yaml", "--set", LARGER, "--json"]).exits(0).json();
    let direct = super::vary(RANDOM, LARGER, &["--seed", "7", "--json"]).exits(0).json();
    assert_eq!(stored["baseline_drift"], json!([]));
    assert_eq!(stored["sides"][0]["outcome"], "better");
    assert_eq!(stored["sides"][0]["overall"], direct["sides"][0]["overall"]);
}

#[test]
fn a_baseline_needs_no_other_file() {
    let folder = Folder::with_site("extends: parent.yaml\nlaunches: jobs.csv");
    let files = [
        folder.write("parent.yaml", EXACT),
        folder.write("jobs.csv", "at,template\n0,first\n5,second\n"),
    ];
    let longer = "job_templates.first.duration=200";
    folder.run(&["run", "site.yaml", "--set", longer, "--save-baseline", "base.json"]).exits(0);
    files.iter().for_each(|file| std::fs::remove_file(file).unwrap());
    let result = against(&folder, &["--variant", LARGER, "--json"]).exits(0).json();
    assert_eq!(result["sides"][0]["overall"]["wait"]["max"]["change"], -195);
    assert_eq!(result["provenance"][0]["overrides"], json!([longer]));
}

#[test]
fn the_stored_result_is_checked_whatever_the_comparison_runs() {
    let folder = saved(&format!("warmup: auto{RANDOM}"), &["--replications", "25"]);
    for flags in [&["site.yaml", "--json"][..], &["site.yaml", "--json", "--seed", "3"]] {
        let result = against(&folder, flags).exits(0).json();
        assert_eq!((&result["baseline_drift"], &result["replications"]), (&json!([]), &json!(20)));
        assert_eq!(result["sides"][0]["outcome"], "same");
    }
    edit(&folder, |baseline| baseline["result"]["wait.p95"] = json!(1.5));
    let ran = against(&folder, &["site.yaml", "--fail-if", "wait.p95 > +1%"]).exits(0);
    assert_says(&ran.stdout, "no longer gives its stored result: wait.p95 was 1.5");
}

#[test]
fn the_frozen_sample_still_gives_its_result() {
    let folder = Folder::new();
    folder.write("base.json", std::fs::read(repository("tests/frozen/baseline-v1.json")).unwrap());
    let result = against(&folder, &["--variant", LARGER, "--json"]).exits(0).json();
    assert_eq!(result["baseline_drift"], json!([]));
    assert_eq!(result["sides"][0]["outcome"], "better");
}

#[test]
fn a_file_that_is_no_baseline_of_this_version_is_refused() {
    let folder = saved(EXACT, &[]);
    let whole = folder.read("base.json");
    let cases = [
        (
            r#"{"format": "baseline", "version": 2}"#.into(),
            "version 2 of the format, which is newer",
        ),
        (whole[..whole.len() / 2].into(), "not a whole one"),
        (folder.read("output/site/summary.json"), "this is not a baseline"),
        (EXACT.into(), "--save-baseline"),
        (whole.replace("\"seed\"", "\"sown\""), "missing field `seed`"),
        (whole.replace("\"replications\": 1", "\"replications\": 0"), "damaged"),
        (whole.replace("capacity", "capcity"), "the scenario in base.json"),
    ];
    for (content, words) in cases {
        folder.write("base.json", content);
        assert_says(&against(&folder, &["site.yaml"]).exits(2).stderr, words);
    }
}

#[test]
fn saving_replaces_a_baseline_and_nothing_else() {
    let folder = saved(EXACT, &[]);
    folder.write("notes.json", "{}");
    let save = |file| folder.run(&["run", "site.yaml", "--seed", "5", "--save-baseline", file]);
    save("base.json").exits(0);
    assert_says(&folder.read("base.json"), "\"seed\": 5");
    save("site.yaml").exits(2);
    save("notes.json").exits(2);
    against(&folder, &["site.yaml", "--markdown", "base.json"]).exits(2);
    assert_eq!([folder.read("site.yaml"), folder.read("notes.json")], [EXACT, "{}"]);
}
