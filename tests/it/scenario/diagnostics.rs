//! An error names its file, line, cause and remedy.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::support::seeded;

#[test]
fn an_error_shows_its_line_and_the_near_name() {
    let error = load("instances:\n  - hostname: exec\n    capacty: 10\n", "").unwrap_err();
    let expected = "\
error: unknown key `capacty` in an instance
 --> site.yaml:3:5
  |
3 |     capacty: 10
  |     ^^^^^^^
  |
  = help: did you mean `capacity`?";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn several_errors_come_at_once_without_those_that_follow_from_them() {
    let yaml = "duration: soon
warmup: 1h
job_templates: [{name: t, duration: 1, inventory: nowhere}]
launches: [{at: -1, template: t}]";
    let error = load(yaml, "").unwrap_err().to_string();
    let places: Vec<_> = error.lines().filter_map(|line| line.split_once("--> ")).collect();
    let places: Vec<_> = places.into_iter().map(|(_, place)| place).collect();
    assert_eq!(places, ["site.yaml:1:11", "site.yaml:3:51", "site.yaml:4:17"]);
}

#[test]
fn faulty_text_is_refused() {
    for (yaml, says) in [
        ("", "empty"),
        ("at,template\n1,deploy", "not a scenario"),
        ("seed: 1\nseed: 2", "given twice"),
        ("seed: 1\n---\nseed: 2", "second YAML document"),
        ("seed: [1", "not valid YAML"),
        ("instances:\n\t- hostname: a", "not tabs"),
        ("name: a\nseed:\u{a0}1\nload: 1", "no-break space"),
        ("seed: !vault x", "tag"),
        ("instances: {hostname: a}", "expected a list"),
        ("instances: [a]", "expected the keys of an instance"),
        ("seed: [1]", "single value"),
        ("inventories: [{name: i}]", "needs `hosts`"),
        ("instance_groups: [{name: Default}]", "`default` always exists"),
        ("launches: [{at: 2025-01-06 09:00, template: t}]", "no `start`"),
        ("launches: [{at: 1736154000, template: t}]", "no `start`"),
        ("launches: gone.csv", "gone.csv: cannot read"),
    ] {
        assert_says(load(yaml, ""), &[says, "site.yaml:"]);
    }
}

#[test]
fn impossible_values_are_refused() {
    for (change, says) in [
        ("duration=0", "zero"),
        ("duration=null", "need the scenario's `duration`"),
        ("warmup=2d", "leaves nothing"),
        ("load=-1", "negative"),
        ("load=NaN", "not a number"),
        ("load=.inf", "not a number"),
        ("start=9000-01-01", "years"),
        ("time_zone=CEST", "not a time zone"),
        ("policy.fallback=honour", "did you mean `honor`"),
        ("settings.task_manager_period=0", "zero"),
        ("settings.start_task_limit=0", "out of range"),
        ("instances.exec.capacity=1.5", "whole number"),
        ("instances.exec.capacity=null", "has no size"),
        ("instances.exec.cpu=4", "`cpu` and `memory`"),
        ("instances.late.hostname=exec-2", "another instance called `exec-2`"),
        ("instances.0.capacity_adjustment=2", "out of range"),
        ("instance_groups.pods.instances=[late]", "no nodes"),
        ("instance_groups.controlplane.is_container_group=true", "cannot be"),
        ("instance_groups.default.name=main", "keeps that name"),
        ("job_templates.backup.inventory=router", "did you mean `routers`"),
        ("job_templates.backup.project=deploy", "no project called"),
        ("job_templates.backup.hosts=3", "stands in for an inventory"),
        ("job_templates.backup.organization=Apps", "belongs to `Network`"),
        ("job_templates.backup.failure_rate=5", "from 0 to 1"),
        ("job_templates.backup.duration.p95=1m", "at least `median`"),
        ("job_templates.backup.duration.mean=1m", "takes no `mean`"),
        ("job_templates.backup.duration.distribution=uniform", "needs `min`"),
        ("ad_hoc_commands.ping.name=deploy", "another template"),
        ("ad_hoc_commands.ping.duration.mode=1m", "from `min` to `max`"),
        ("system_job_templates.cleanup.duration.samples=[]", "at least one"),
        (
            "workflow_job_templates.release.nodes.tidy.always_nodes=roll",
            "`roll` -> `tidy` -> `roll`",
        ),
        ("workflow_job_templates.release.nodes.tidy.template=release", "contains itself"),
        ("workflow_job_templates.release.nodes.tidy.template=null", "`template` or `approval`"),
        ("launches.0.at=2025-03-01", "before `start`"),
        ("launches.1.status=running", "not a status"),
        ("recorded.0.step=rol", "did you mean `roll`"),
        ("recorded.2.template=deploy", "neither a project"),
        ("arrivals.ping.rate=12", "not a rate"),
        ("schedules.paused.rrule=daily", "DTSTART"),
        ("changes.0.enabled=true", "only one of"),
        ("changes.0.lost=null", "what happens"),
        ("expect=[groups.prd.wait.p95 < 1m]", "did you mean `prod`"),
    ] {
        assert_says(load(FROZEN, change), &[says]);
    }
}

#[test]
fn a_long_line_is_cut_but_keeps_its_column() {
    let yaml = format!("{{{}\"sed\": 1}}", " ".repeat(50_000));
    assert_says(load(&yaml, ""), &["site.yaml:1:50002", "\"sed\""]);
    assert!(load(&yaml, "").unwrap_err().to_string().len() < 1000);
}

#[test]
fn an_error_cannot_steer_the_terminal() {
    let error = load("\"\\e[2J\": 1 # \u{9b}2J", "").unwrap_err().to_string();
    assert!(!error.contains(['\u{1b}', '\u{9b}']), "{error:?}");
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_damaged_scenario_is_read_or_refused_with_a_place(
        word in any::<Index>(),
        damage in select(&[
            "", "0", "-1", "1e30", "4294967296", "null", "[]", "{}", "[[a]]", "é", "''", "*a", "release",
            "default", "roll", "100000", "remove", "2025-01-01",
        ][..]),
    ) {
        let mut words: Vec<_> = FROZEN.split_inclusive([' ', ',', '\n', ':', '{', '}', '[', ']']).collect();
        let word = word.get_mut(&mut words);
        let damaged = format!("{damage}{}", &word[word.len() - 1..]);
        *word = &damaged;
        match load(&words.concat(), "") {
            Ok(model) => prop_assert!(forkcast::model::Catalog::new(&model).is_ok()),
            Err(error) => prop_assert!(error.to_string().contains("--> site.yaml:"), "{error}"),
        }
    }
}
