//! `forkcast import` and `forkcast validate`.

mod calibration;
mod capture;
mod faults;
mod generated;
mod oddities;
mod server;
mod sheets;

use std::collections::BTreeMap;
use std::fs;

use serde_json::{Value, json};

use crate::support::{Folder, Ran, repository};
use server::{Api, Server};

/// The captured AWX.
fn vms() -> Api {
    let text = fs::read_to_string(repository("tests/captures/vms/api.json")).unwrap();
    let mut api = Api::default();
    api.settings = json!({"IS_K8S": false, "SCHEDULE_MAX_JOBS": 10});
    for (list, entries) in serde_json::from_str::<BTreeMap<String, Vec<Value>>>(&text).unwrap() {
        entries.into_iter().for_each(|entry| api.add(&list, entry));
    }
    api
}

/// Runs `import` with these variables, and none of the controller's or a proxy's from outside.
fn import_with(folder: &Folder, variables: &[(&str, &str)], args: &[&str]) -> Ran {
    let mut command = folder.command();
    command.env_clear().envs(variables.iter().copied());
    command.args(["import", "--out", "site"]).args(args).output().unwrap().into()
}

/// Imports into the folder `site`.
fn import(folder: &Folder, server: &Server, args: &[&str]) -> Ran {
    let args = [&["--url", &server.url], args].concat();
    import_with(folder, &[("CONTROLLER_OAUTH_TOKEN", "secret")], &args)
}

#[track_caller]
fn imported(api: Api) -> Folder {
    let folder = Folder::new();
    import(&folder, &Server::of(api), &[]).exits(0);
    folder
}

#[track_caller]
fn validation(folder: &Folder) -> Value {
    folder.run(&["validate", "site", "--json"]).exits(0).json()
}

/// The text of every file of the import.
fn files(folder: &Folder) -> BTreeMap<String, String> {
    let paths = fs::read_dir(folder.path("site")).unwrap().map(|entry| entry.unwrap().path());
    let named = |path: std::path::PathBuf| {
        (path.file_name().unwrap().to_str().unwrap().into(), fs::read_to_string(path).unwrap())
    };
    paths.map(named).collect()
}

#[track_caller]
fn assert_near(actual: &Value, expected: f64, share: f64) {
    let actual = actual.as_f64().unwrap();
    assert!((actual - expected).abs() <= expected * share, "{actual} is not near {expected}");
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
