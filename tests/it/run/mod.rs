//! `forkcast run`: what it prints and writes, and that nothing is lost.

mod files;
mod log;
mod numbers;
mod safety;
mod summary;

use std::collections::HashMap;
use std::fs;

use crate::support::Folder;

/// One job runs at a time, and a pass comes every 20 s: the waits are 0, 18, 28.5 and 36 s.
const PERIODIC: &str = "
policy: awx
instances: [{hostname: exec, capacity: 6}]
job_templates: [{name: deploy, allow_simultaneous: true, duration: 7s}]
launches:
  - {at: 1, template: deploy}
  - {at: 2, template: deploy}
  - {at: 3, template: deploy}
  - {at: 4, template: deploy}
  - {at: 31.5, template: deploy}
";

/// M/M/2 at 75% load, with 90 jobs an hour.
const RANDOM: &str = "
duration: 4h
instances: [{hostname: exec, capacity: 12}]
job_templates:
  - {name: work, allow_simultaneous: true, duration: {distribution: exponential, mean: 60s}}
arrivals: [{template: work, rate: 90/h}]
";

fn rows(text: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// The names in a folder, hidden ones too, in order.
fn listing(folder: &Folder, path: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(path)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
