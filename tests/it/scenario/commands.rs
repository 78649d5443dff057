//! `init`, `schema` and `completions`, and a faulty scenario on the command line.

use std::fs;

use super::*;
use crate::support::repository;

#[test]
fn the_starter_runs_in_an_empty_folder() {
    let folder = Folder::new();
    assert!(folder.run(&["init"]).exits(0).stdout.contains("forkcast run starter.yaml"));
    let summary = folder.run(&["run", "starter.yaml", "--brief", "--json"]).exits(0).json();
    assert!(summary["jobs"]["created"].as_f64() > Some(1000.0));
    assert_eq!(summary["jobs"]["never_started"].as_f64(), Some(0.0));
}

#[test]
fn every_example_comes_with_the_files_that_it_needs() {
    for path in fs::read_dir(repository("scenarios")).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_name().unwrap().to_str().unwrap();
        let Some(example) = name.strip_suffix(".yaml") else { continue };
        let folder = Folder::new();
        folder.run(&["init", example, "--out", "new"]).exits(0);
        let original = Source::open(&path).unwrap().resolve().unwrap().model;
        assert_same(&open(&folder, &format!("new/{name}")).unwrap(), &original);
    }
}

#[test]
fn init_replaces_nothing() {
    let folder = Folder::new();
    folder.write("fallback-allowed.yaml", "mine");
    assert!(folder.run(&["init", "fallback-prohibited"]).exits(2).stderr.contains("it exists"));
    assert_eq!(folder.read("fallback-allowed.yaml"), "mine");
    assert!(!folder.path("fallback-prohibited.yaml").exists());

    folder.run(&["init"]).exits(0);
    assert!(folder.run(&["init", "starter.yaml"]).exits(0).stdout.contains("already"));
    assert!(folder.run(&["init", "kubernets"]).exits(2).stderr.contains("kubernetes"));
}

#[test]
fn the_schema_and_the_completions_are_printed() {
    let folder = Folder::new();
    assert_eq!(folder.run(&["schema"]).exits(0).json(), forkcast::scenario::schema());
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(folder.run(&["completions", shell]).exits(0).stdout.contains("job-log"), "{shell}");
    }
}

#[test]
fn a_faulty_scenario_ends_with_status_2_and_no_result() {
    let folder = Folder::with_site("duraton: 1d");
    let ran = folder.run(&["run", "site.yaml", "--json"]).exits(2);
    assert!(ran.stdout.is_empty() && ran.stderr.contains("site.yaml:1:1"), "{ran:?}");
    assert!(!folder.path("output").exists());
}
