//! `forkcast sweep`, and the syntax of `--vary`.

use forkcast::study::grid::Vary;

use super::*;
use crate::support::assert_refused;

#[test]
fn ranges_and_lists_give_their_values() {
    for (values, wanted) in [
        ("1..4", "1 2 3 4"),
        ("1..=3", "1 2 3"),
        ("6..20:6", "6 12 18"),
        ("6 .. 18 step 6", "6 12 18"),
        ("0.1..0.3:0.1", "0.1 0.2 0.3"),
        ("1..3,8,2", "1 2 3 8"),
        ("-1..1", "-1 0 1"),
        ("0..1m:30s", "0s 30s 1m"),
        ("1h..3h", "1h 2h 3h"),
        ("8Gi..16Gi:4Gi", "8Gi 12Gi 16Gi"),
        ("512Mi..1Gi:512Mi", "512Mi 1024Mi"),
        ("10/h..30/h:10/h", "10/h 20/h 30/h"),
        ("astra, awx", "astra awx"),
        ("[a,b],[a]", "[a,b] [a]"),
        ("../a.csv,b.csv", "../a.csv b.csv"),
    ] {
        let vary: Vary = format!("a[b=c].d={values}").parse().unwrap();
        assert_eq!((vary.path(), vary.values().join(" ")), ("a[b=c].d", wanted.into()));
    }
}

#[test]
fn a_range_that_is_wrong_or_too_long_is_refused() {
    let cases = [
        ("a", "is not PATH=VALUES"),
        ("a=4..1", "write `1..4`"),
        ("a=1..", "not a range"),
        ("a=..4", "not a range"),
        ("a=1s..4Gi:1", "not a range"),
        ("a=0.5..2", "needs a step"),
        ("a=30s..2m", "needs a step"),
        ("a=1..4:0", "above zero"),
        ("a=1,,2", "empty value"),
        ("a=1..1e9", "the limit is 10000"),
        ("a=-7e28..7e28:1e-20", "the limit is 10000"),
    ];
    assert_refused(str::parse::<Vary>, &cases);
    let grid = ["--vary=instances.exec.count=1..200", "--vary=seed=1..200"];
    assert_says(
        study("sweep", MMC, &grid).exits(2).stderr,
        "40000 scenarios, and the limit is 10000",
    );
}

#[test]
fn each_scenario_has_the_figures_that_run_gives() {
    let folder = Folder::with_site(MMC);
    let args = ["--vary=instances.exec.count=8,14", "--vary=policy=astra,awx", "--replications=4"];
    folder.run(&[&["sweep", "site.yaml", "--out=out", GOAL], &args[..]].concat()).exits(0);
    let same = ["--set=instances.exec.count=14", "--set=policy=awx", "--replications=4", "--brief"];
    let alone = json("run", MMC, &same, 0);

    let mut table = csv::Reader::from_path(folder.path("out/sweep.csv")).unwrap();
    let rows = table.deserialize::<std::collections::HashMap<String, String>>().map(Result::unwrap);
    let overall: Vec<_> = rows.filter(|row| row["group"].is_empty()).collect();
    assert_eq!(overall.len(), 4);
    assert_eq!([&overall[0]["overloaded"], &overall[0]["goals"]], ["true", "missed"]);
    assert_eq!(
        [&overall[3][COUNT], &overall[3]["policy"], &overall[3]["cost"]],
        ["14", "awx", "84"]
    );
    let interval = &alone["intervals"]["wait.mean"];
    for (column, wanted) in
        [("wait_mean", &alone["wait"]["mean"]), ("wait_mean_high", &interval[1])]
    {
        assert!(
            (overall[3][column].parse::<f64>().unwrap() - wanted.as_f64().unwrap()).abs() < 1e-5
        );
    }
    assert_says(folder.read("out/wait-p95.svg"), "p95 wait, by policy");
    assert_says(folder.read("out/wait-p95-map-1.svg"), COUNT);
}

#[test]
fn a_value_that_makes_no_scenario_leaves_no_files() {
    let folder = Folder::with_site(MMC);
    let ran = folder.run(&["sweep", "site.yaml", "--vary=instances.exec.count=1,x,3", "--out=out"]);
    assert_says(ran.exits(2).stderr, "instances.exec.count=x");
    assert!(!folder.path("out").exists());
}

#[test]
fn the_table_has_the_figure_of_each_goal() {
    let args = ["--vary=instances.exec.count=13,14", "--goal=wait.p99 <= 1m", "--replications=2"];
    let printed = study("sweep", MMC, &args).exits(0).stdout;
    assert_says(&printed, "utilization goal 1 goals");
    assert_says(&printed, "Goal 1: `wait.p99 <= 1m`");
}
