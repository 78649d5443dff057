//! `--job-log`.

use super::{PERIODIC, RANDOM, rows};
use crate::support::Folder;

#[test]
fn it_has_exact_times_and_the_causes_of_each_wait() {
    let folder = Folder::with_site(PERIODIC);
    let log = |more: &[&str]| {
        folder.run(&[&["run", "site.yaml", "--job-log", "-"], more].concat()).exits(0).stdout
    };
    let full = rows(&log(&[]));
    let split =
        |job: usize| ["wait", "wait_capacity", "wait_cycle"].map(|it| full[job - 1][it].as_str());
    assert_eq!(
        [split(2), split(3)],
        [["18.000", "6.000", "12.000"], ["28.500", "24.000", "4.500"]]
    );

    let brief = log(&["--brief", "--set", "job_templates.deploy.duration=7.000001"]);
    assert_eq!(
        brief.lines().take(2).collect::<Vec<_>>(),
        [
            "id,type,template,status,created,started,finished,instance_group,execution_node,controller_node,task_impact,wait",
            "1,job,deploy,successful,1.000,1.000,8.000001,default,exec,,6,0.000",
        ]
    );
}

#[test]
fn it_holds_the_first_replication() {
    let folder = Folder::with_site(RANDOM);
    let log = |count| {
        folder
            .run(&["run", "site.yaml", "--brief", "--job-log", "-", "--replications", count])
            .stdout
    };
    assert!(log("1").lines().count() > 300 && log("1") == log("4"));
}

#[test]
fn it_is_in_id_order_when_jobs_end_far_out_of_it() {
    let folder = Folder::with_site(
        "
duration: 20h
instance_groups: [{name: default, is_container_group: true}, {name: empty}]
job_templates:
  - {name: stuck, instance_groups: [empty], duration: 1s}
  - {name: work, allow_simultaneous: true, duration: {distribution: exponential, mean: 5h}}
arrivals: [{template: stuck, rate: 5/h}, {template: work, rate: 1/s}]
",
    );
    let flags = ["--brief", "--json", "--replications", "1", "--job-log", "jobs.csv"];
    let summary = folder.run(&[&["run", "site.yaml"], &flags[..]].concat()).exits(0).json();
    let log = folder.read("jobs.csv");
    let ids =
        log.lines().skip(1).map(|line| line.split(',').next().unwrap().parse::<u64>().unwrap());
    assert!(log.len() > 5 << 20, "it should not fit one batch");
    assert!(ids.eq(1..=summary["jobs"]["created"].as_u64().unwrap()));
    assert_eq!(summary["jobs"]["never_started"], log.matches(",pending,").count());
}
