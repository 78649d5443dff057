//! `warmup: auto`.

use super::*;

const AUTO: &str = "--set=warmup=auto";

fn warmup(site: &str, args: &[&str]) -> (f64, Value) {
    let summary = json("run", site, &[args, &[AUTO, "--brief"]].concat(), 0);
    (summary["warmup"].as_f64().unwrap(), summary["notes"].clone())
}

#[test]
fn it_covers_the_time_that_a_site_takes_to_fill() {
    // Jobs of exactly four hours fill an empty site for four hours.
    let long = ["--set=job_templates.work.duration=4h", "--set=instances.exec.capacity=99999"];
    let (secs, notes) = warmup(MMC, &[long[0], long[1], "--set=duration=4d", "--replications=2"]);
    assert!((3.5..24.0).contains(&(secs / 3600.0)), "{secs}");
    assert_says(notes, "chosen by MSER-5");
}

#[test]
fn an_overloaded_site_never_settles() {
    let (secs, notes) = warmup(MMC, &["--set=instances.exec.count=8"]);
    assert_eq!(secs, 0.0);
    assert_says(notes, "does not settle");
}

#[test]
fn a_nightly_peak_is_not_cut_off_as_a_transient() {
    let site = "
instances: [{hostname: exec, capacity: 6}]
job_templates: [{name: work, duration: 10m, job_slice_count: 20}]
schedules: [{name: nightly, template: work, rrule: 'DTSTART:20250101T000000Z RRULE:FREQ=DAILY;INTERVAL=1'}]";
    assert_eq!(warmup(site, &["--set=duration=1d"]).0, 0.0);
    assert_eq!(warmup(site, &["--set=duration=8d"]).0 % 86_400.0, 0.0);
}

#[test]
fn a_study_has_one_warm_up_for_all_its_sites() {
    let sweep = json("sweep", MMC, &[AUTO, "--vary=instances.exec.count=11,30"], 0);
    let fixed = format!("--set=warmup={}", sweep["auto_warmup"]);
    let same = json("sweep", MMC, &[&fixed, "--vary=instances.exec.count=11,30"], 0);
    assert!(sweep["auto_warmup"].as_f64() > Some(0.0));
    assert_eq!(sweep["points"], same["points"]);
    assert_says(&json("plan", MMC, &[AUTO, COUNTS, GOAL], 0)["notes"], "MSER-5");
}
