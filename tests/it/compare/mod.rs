//! `forkcast compare`, and the goals and baselines of `run`, through the command line.

mod baseline;
mod expect;
mod gates;
mod reports;
mod sides;

use serde_json::Value;

use crate::support::{Folder, Ran};

/// Two jobs at a time in `main`, at 60% load. Nothing uses `spare`, and `empty` has no node.
const RANDOM: &str = "
duration: 4h
instances: [{hostname: a, capacity: 12}, {hostname: b, capacity: 60}]
instance_groups: [{name: main, instances: [a]}, {name: spare, instances: [b]}, {name: empty}]
organizations: [{name: red}, {name: blue}]
job_templates:
  - &t {name: deploy, organization: red, instance_groups: [main], allow_simultaneous: true,
        duration: {distribution: exponential, mean: 1m}}
  - {<<: *t, name: audit, organization: blue}
arrivals: [{template: deploy, rate: 48/h}, {template: audit, rate: 24/h}]
";

/// `second` waits for `first`, exactly 100 s.
const EXACT: &str = "
instances: [{hostname: a, capacity: 6}]
instance_groups: [{name: empty}]
job_templates: [{name: first, duration: 100}, {name: second, duration: 10}]
launches: [{at: 0, template: first}, {at: 0, template: second}]
";

const SMALLER: &str = "instances.a.capacity=6";
const LARGER: &str = "instances.a.capacity=18";

/// Compares a site with one variant of it, within a small budget.
fn vary(site: &str, variant: &str, flags: &[&str]) -> Ran {
    let args = ["compare", "site.yaml", "--variant", variant];
    let is_counted = flags.iter().any(|flag| flag.ends_with("replications"));
    let budget: &[&str] = if is_counted { &[] } else { &["--max-replications", "20"] };
    Folder::with_site(site).run(&[&args, budget, flags].concat())
}

/// What the JSON says of that variant.
fn side(site: &str, variant: &str) -> Value {
    vary(site, variant, &["--json"]).exits(0).json()["sides"][0].take()
}

fn named<'v>(rows: &'v Value, name: &str) -> &'v Value {
    rows.as_array().unwrap().iter().find(|row| row["name"] == name).expect(name)
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    let unwrapped = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(unwrapped.contains(words), "`{words}` is not in:\n{text}");
}
