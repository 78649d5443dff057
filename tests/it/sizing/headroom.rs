//! `forkcast headroom`.

use super::*;

#[test]
fn the_factor_is_just_short_of_where_erlang_c_passes_the_goal() {
    // Sixteen servers have a mean wait of 4 s at 12.27 erlangs.
    let found =
        json("headroom", MMC, &[GOAL, "--set=instances.exec.count=16", "--set=duration=12h"], 0);
    let (holds, breaks) = (found["factor"].as_f64().unwrap(), &found["breaks"]["factor"]);
    assert!((1.18..1.235).contains(&holds), "{holds}");
    assert!((1.225..1.3).contains(&breaks.as_f64().unwrap()), "{breaks}");
    assert_eq!(
        (&found["bottleneck"]["cause"], &found["unscaled_share"]),
        (&"capacity".into(), &0.into())
    );
}

#[test]
fn it_names_what_binds_first_and_the_work_that_did_not_grow() {
    let site = "
duration: 1d
instances: [{hostname: exec, capacity: 600}]
job_templates:
  - {name: serial, duration: 1m}
  - {name: hourly, duration: 30m}
arrivals: [{template: serial, rate: 10/h}]
schedules: [{name: hourly, template: hourly, rrule: 'DTSTART:20250101T000000Z RRULE:FREQ=HOURLY;INTERVAL=1'}]";
    let found = json("headroom", site, &["--goal=templates.serial.wait.mean <= 30s"], 0);
    // M/D/1 waits half a service time at half load.
    assert!((2.8..3.05).contains(&found["factor"].as_f64().unwrap()), "{}", found["factor"]);
    assert_eq!(
        (&found["bottleneck"]["cause"], &found["bottleneck"]["where"]),
        (&"lock".into(), &"serial".into())
    );
    assert!((found["unscaled_share"].as_f64().unwrap() - 0.75).abs() < 0.04);
}

#[test]
fn a_site_that_already_misses_has_a_factor_below_one() {
    let found = json("headroom", MMC, &[GOAL, "--set=instances.exec.count=12"], 1);
    assert!((0.8..0.9).contains(&found["factor"].as_f64().unwrap()), "{}", found["factor"]);

    let slow = [GOAL, "--set=instances.exec.count=20", "--set=settings.startup=10s"];
    assert_says(study("headroom", MMC, &slow).exits(1).stdout, "100% of this wait is for dispatch");
}

#[test]
fn without_arrivals_nothing_can_grow() {
    assert_says(study("headroom", MMC, &[GOAL, "--set=load=0"]).exits(2).stderr, "no `arrivals`");
}
