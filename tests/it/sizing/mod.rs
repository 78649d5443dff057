//! `plan`, `headroom`, `sweep` and `warmup: auto`.

mod guards;
mod headroom;
mod interruption;
mod plan;
mod search;
mod sweep;
mod warmup;

use serde_json::Value;

use crate::support::{Folder, Ran};

/// M/M/c at 10 erlangs. By Erlang C, 13 servers give a mean wait of 5.7 s and 14 give 2.6 s.
const MMC: &str = "
duration: 3h
instances: [{hostname: exec, capacity: 6, count: 1}]
job_templates:
  - {name: work, allow_simultaneous: true, duration: {distribution: exponential, mean: 60s}}
arrivals: [{template: work, rate: 600/h}]
";
const COUNT: &str = "instances.exec.count";
const COUNTS: &str = "--vary=instances.exec.count=1..64";
const GOAL: &str = "--goal=wait.mean <= 4s";

/// Runs a command on a scenario, in a folder of its own.
fn study(command: &str, site: &str, args: &[&str]) -> Ran {
    Folder::with_site(site).run(&[&[command, "site.yaml"], args].concat())
}

#[track_caller]
fn json(command: &str, site: &str, args: &[&str], status: i32) -> Value {
    study(command, site, &[args, &["--json"]].concat()).exits(status).json()
}

#[track_caller]
fn assert_says(text: impl ToString, words: &str) {
    let text = text.to_string().split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains(words), "no `{words}` in: {text}");
}
