//! The job logs in `tests/conformance`, whose README says where each comes from.

use std::fs;
use std::path::{Path, PathBuf};

use forkcast::model::Time;
use rayon::prelude::*;

use crate::job_log::{self, Log, Row};
use crate::reference;
use crate::support::{model, repository};

fn scenarios() -> Vec<PathBuf> {
    let files = |folder| fs::read_dir(repository("tests/conformance").join(folder)).unwrap();
    let paths = ["awx", "astra"].into_iter().flat_map(files).map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "yaml")).collect()
}

/// `job_log` gives a scenario's rows with the columns and the time format of the expected ones.
fn assert_all_match(job_log: impl Fn(&Path) -> Vec<String> + Sync) {
    let difference = |scenario: &PathBuf| {
        let expected = fs::read_to_string(scenario.with_extension("csv")).unwrap();
        let expected: Vec<_> = expected.lines().skip(1).map(str::to_owned).collect();
        let difference = job_log::compare_lists(&expected, &job_log(scenario)).err()?;
        Some(format!("{}: {difference}", scenario.display()))
    };
    let scenarios = scenarios();
    assert!(scenarios.len() >= 99, "only {} scenarios", scenarios.len());
    let differences: Vec<_> = scenarios.par_iter().filter_map(difference).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

fn lines(log: Log) -> Vec<String> {
    let secs = |time: Option<Time>| time.map(|time| format!("{:.3}", time.secs()));
    let line = |row: Row| {
        let cells = [
            Some(row.id.to_string()),
            Some(row.job_type.name().to_owned()),
            Some(row.template),
            Some(row.status.name().to_owned()),
            secs(Some(row.created)),
            secs(row.started),
            secs(row.finished),
            row.instance_group,
            row.execution_node,
            row.controller_node,
            Some(row.task_impact.to_string()),
        ];
        cells.map(Option::unwrap_or_default).join(",")
    };
    log.rows.into_iter().map(line).collect()
}

#[test]
fn the_engine_gives_every_log() {
    assert_all_match(|path| lines(job_log::simulate(&model(&fs::read_to_string(path).unwrap()))));
}

#[test]
fn the_reference_gives_every_log() {
    assert_all_match(|path| lines(reference::simulate(&model(&fs::read_to_string(path).unwrap()))));
}
