//! The job logs in `tests/conformance`, whose README says where each comes from.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use forkcast::engine::Cause;
use forkcast::model::Time;
use rayon::prelude::*;

use crate::job_log::{self, Row};
use crate::reference;
use crate::support::{Folder, model, repository};

fn scenarios() -> Vec<PathBuf> {
    let files = |folder| fs::read_dir(repository("tests/conformance").join(folder)).unwrap();
    let paths = ["awx", "astra"].into_iter().flat_map(files).map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "yaml")).collect()
}

/// A job's cells by column.
type Cells = BTreeMap<String, String>;

/// Times are rewritten in one way.
fn read_log(path: &Path) -> Vec<Cells> {
    let rows = csv::Reader::from_path(path).unwrap().into_deserialize::<Cells>();
    let mut rows: Vec<_> = rows.map(Result::unwrap).collect();
    for (column, cell) in rows.iter_mut().flatten().filter(|(_, cell)| !cell.is_empty()) {
        if ["created", "started", "finished"].contains(&column.as_str())
            || column.starts_with("wait_")
        {
            *cell = Time::from_secs_f64(cell.parse().unwrap()).to_string();
        }
    }
    rows
}

fn given_log(scenario: &Path) -> Vec<Cells> {
    read_log(&scenario.with_extension("csv"))
}

fn written_log(scenario: &Path, flags: &[&str]) -> Vec<Cells> {
    let folder = Folder::new();
    folder
        .run(&[&["run", scenario.to_str().unwrap(), "--job-log", "jobs.csv"], flags].concat())
        .exits(0);
    read_log(&folder.path("jobs.csv"))
}

fn reference_log(scenario: &Path) -> Vec<Cells> {
    let time = |time: Option<Time>| time.map(|time| time.to_string());
    let cells = |row: Row| {
        let waits = Cause::COLUMNS.iter().zip(row.waits.into_iter().flatten());
        let waits = waits.map(|((name, _), wait)| (format!("wait_{name}"), wait.to_string()));
        let cells = [
            ("id", Some(row.id.to_string())),
            ("type", Some(row.job_type.name().to_owned())),
            ("template", Some(row.template)),
            ("status", Some(row.status.name().to_owned())),
            ("created", time(Some(row.created))),
            ("started", time(row.started)),
            ("finished", time(row.finished)),
            ("instance_group", row.instance_group),
            ("execution_node", row.execution_node),
            ("controller_node", row.controller_node),
            ("task_impact", Some(row.task_impact.to_string())),
        ];
        waits
            .chain(cells.map(|(column, cell)| (column.to_owned(), cell.unwrap_or_default())))
            .collect()
    };
    let log = reference::simulate(&model(&fs::read_to_string(scenario).unwrap()));
    log.rows.into_iter().map(cells).collect()
}

/// The actual logs may have more columns.
fn assert_all_match(expected: fn(&Path) -> Vec<Cells>, actual: fn(&Path) -> Vec<Cells>) {
    let difference = |scenario: &PathBuf| {
        let (expected, mut actual) = (expected(scenario), actual(scenario));
        for (expected, actual) in expected.iter().zip(&mut actual) {
            actual.retain(|column, _| expected.contains_key(column));
        }
        let difference = job_log::compare_lists(&expected, &actual).err()?;
        Some(format!("{}: {difference}", scenario.display()))
    };
    let scenarios = scenarios();
    assert!(scenarios.len() >= 99, "only {} scenarios", scenarios.len());
    let differences: Vec<_> = scenarios.par_iter().filter_map(difference).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[test]
fn a_brief_run_writes_every_log() {
    assert_all_match(given_log, |scenario| written_log(scenario, &["--brief"]));
}

#[test]
fn the_reference_gives_every_log() {
    assert_all_match(given_log, reference_log);
}

#[test]
fn a_full_run_writes_the_logs_of_the_reference_with_their_causes() {
    assert_all_match(reference_log, |scenario| written_log(scenario, &[]));
}
