//! Extreme input is run or refused, and a refusal names its limit.

use std::process::Command;

use forkcast::scenario::{Override, Source};
use forkcast::stats::Detail;
use forkcast::study::{Progress, Simulation};

use crate::support::{Folder, Ran, lines, model};

const SITE: &str = "
instances: [{hostname: exec, capacity: 10}]
job_templates: [{name: job, duration: 1h, allow_simultaneous: true}]
";
const STREAM: &str = "duration: 1d\narrivals: [{template: job, rate: 100/s}]";

/// Runs a scenario with 1 GiB of address space, where the system can cap that.
fn run_capped(yaml: &str, arguments: &str) -> Ran {
    let folder = Folder::with_site(yaml);
    let line = format!("ulimit -v 1048576; exec \"$0\" run site.yaml {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &line, env!("CARGO_BIN_EXE_forkcast")]).current_dir(folder.path(""));
    shell.output().unwrap().into()
}

#[test]
fn a_run_past_a_limit_names_it() {
    for (changes, says) in [
        ("--set duration=1000d", "the limit is 1000000000"),
        ("--set duration=1ms --set load=1e5", "100000 arrivals a second"),
        ("--set duration=1ms --set arrivals.job.burst=1e5", "100000 arrivals a second"),
        ("--set load=1e-5 --set job_templates.job.duration=36525d", "5,000 years"),
        ("--set instances.exec.count=100 --set instances.exec.capacity=1e6 --set load=9", "ran at"),
    ] {
        let ran = run_capped(&format!("{SITE}{STREAM}"), &format!("--threads 1 {changes}"));
        let ran = ran.exits(2);
        assert!(ran.stderr.contains(says), "{changes}: {}", ran.stderr);
    }
}

#[test]
fn threads_do_not_multiply_the_memory_of_an_overloaded_site() {
    let ran = run_capped(&format!("{SITE}{STREAM}"), "--replications 3 --threads 3").exits(2);
    assert!(ran.stderr.contains("more than 4000000 jobs were pending"), "{}", ran.stderr);
}

#[test]
fn a_backlog_of_several_classes_meets_its_limit_before_the_memorys() {
    for (classes, arguments) in [(9, "--threads 1 --brief"), (15, "--threads 1")] {
        let templates = lines(classes, |at| format!("  - {{name: t{at}, duration: 1h}}"));
        let streams = lines(classes, |at| format!("  - {{template: t{at}, rate: 20/s}}"));
        let site = "duration: 10d\ninstances: [{hostname: exec, capacity: 10}]";
        let yaml = format!("{site}\njob_templates:\n{templates}arrivals:\n{streams}");
        assert!(run_capped(&yaml, arguments).exits(2).stderr.contains("jobs were pending"));
    }
}

#[test]
fn a_backlog_behind_one_update_does_too() {
    let project = "projects: [{name: slow, scm_update_on_launch: true, duration: 100d}]";
    let yaml = format!("{SITE}{project}\n{STREAM}");
    let ran = run_capped(&yaml, "--threads 1 --brief --set job_templates.job.project=slow");
    assert!(ran.exits(2).stderr.contains("jobs were pending"));
}

#[test]
fn kinds_of_job_that_list_too_much_are_refused() {
    let groups = lines(5_000, |at| format!("  - {{name: g{at}, is_container_group: true}}"));
    let launches = lines(50_000, |at| format!("  0,job,{}", at + 1));
    let yaml =
        format!("{SITE}instance_groups:\n{groups}launches: |\n  at,template,forks\n{launches}");
    let ran = run_capped(&yaml, "--threads 1").exits(2);
    assert!(ran.stderr.contains("more than 5000000 groups"), "{}", ran.stderr);
}

#[test]
fn many_long_schedules_are_forecast_from_a_fair_sample() {
    let schedules = lines(2_000, |at| {
        let rule = format!("RRULE:FREQ=DAILY;INTERVAL={}", if at < 1_000 { 1 } else { 2 });
        format!("  - {{name: s{at}, template: job, rrule: 'DTSTART:20250101T000000Z {rule}'}}")
    });
    let simulation =
        Simulation::new(model(&format!("{SITE}duration: 10000d\nschedules:\n{schedules}")));
    let jobs = simulation.unwrap().forecast.jobs();
    assert!((jobs / 15e6 - 1.0).abs() < 0.01, "{jobs}");
}

/// Every key that takes a number, at a place in the frozen scenario.
const NUMBERS: &str = "duration warmup seed load host_growth settings.task_manager_period
    settings.task_manager_phase settings.start_task_limit settings.control_task_impact
    settings.schedule_max_jobs settings.startup instances.0.cpu instances.0.memory
    instances.0.capacity_adjustment instances.exec.capacity instances.exec.count instances.exec.cost
    instance_groups.*.max_concurrent_jobs instance_groups.*.max_forks instance_groups.*.startup
    instance_groups.pods.cost organizations.*.max_concurrent_jobs inventories.*.hosts
    projects.0.duration projects.0.scm_update_cache_timeout inventory_sources.0.update_cache_timeout
    inventory_sources.0.duration.min inventory_sources.0.duration.max job_templates.*.forks
    job_templates.*.job_slice_count job_templates.*.limit_hosts job_templates.*.failure_rate
    job_templates.*.timeout job_templates.*.priority job_templates.*.max_concurrent_jobs
    job_templates.backup.duration.median job_templates.backup.duration.p95
    job_templates.*.duration_per_batch job_templates.deploy.hosts job_templates.deploy.duration.mean
    ad_hoc_commands.0.duration.mode workflow_job_templates.0.nodes.0.approval.duration launches.*.at
    launches.1.duration launches.1.id launches.1.forks recorded.*.duration arrivals.*.burst
    changes.*.at changes.2.capacity changes.3.max_forks plan.survive plan.max_skipped";

#[test]
fn every_number_at_its_extremes_is_run_or_refused() {
    let frozen = Source::from_text("site", include_str!("../frozen/scenario-v1.yaml")).unwrap();
    for path in NUMBERS.split_whitespace() {
        let resolve = |value| frozen.with(&[Override::new(path, value)])?.resolve();
        for value in ["NaN", ".inf", "1e308", "-1e18", "99999999999999999999999999999"] {
            assert!(resolve(value).is_err(), "{path}={value}");
        }
        let values = ["0", "-1", "0.000001", "1", "100", "1000000", "3155760000", "16Gi"];
        let accepted = Vec::from_iter(values.into_iter().filter_map(|value| resolve(value).ok()));
        assert!(!accepted.is_empty(), "{path}");
        for scenario in accepted {
            let Ok(simulation) = Simulation::new(scenario.model) else { continue };
            if simulation.forecast.jobs() < 1e4 {
                let mut sample = simulation.empty_sample(Detail::Full);
                let ran = simulation.replicate(&mut sample, 0..1, &Progress::default());
                assert!(ran.err().is_none_or(|error| error.to_string().contains("limit")));
            }
        }
    }
}
