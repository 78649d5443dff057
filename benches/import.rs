//! Imports generated controllers of three sizes from loopback, and prints the time and memory.
//!
//! `cargo bench --bench import`

#[path = "../tests/it/import/generated.rs"]
mod generated;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/it/import/server.rs"]
mod server;

use std::fs;
use std::process::{Command, Stdio};

use wait4::Wait4;

const HOURS: f64 = 30.0 * 24.0;

/// A month of a site that is busy enough to queue, with a node for every 50 templates.
fn scenario(jobs: usize, templates: usize) -> String {
    let (pools, rate) = (templates / 50, jobs as f64 / templates as f64 / HOURS);
    let list = |count, line: &dyn Fn(usize) -> String| -> String {
        (0..count).map(|nth| format!("\n  - {{{}}}", line(nth))).collect()
    };
    let nodes = list(pools, &|nth| format!("hostname: exec{nth}, capacity: 18"));
    let groups = list(pools, &|nth| format!("name: group{nth}, instances: [exec{nth}]"));
    let arrivals = list(templates, &|nth| format!("template: job{nth}, rate: {rate}/h"));
    let templates = list(templates, &|nth| {
        let duration = "{distribution: lognormal, median: 5m, p95: 20m}";
        format!("name: job{nth}, instance_groups: [group{}], duration: {duration}", nth % pools)
    });
    format!(
        "duration: 30d\npolicy: awx\nsettings: {{startup: 3s, task_manager_phase: 7s}}\n\
         instances:{nodes}\ninstance_groups:{groups}\njob_templates:{templates}\narrivals:{arrivals}"
    )
}

fn main() {
    if let [_, url, jobs, templates] = &Vec::from_iter(std::env::args())[..] {
        return measure(url, jobs.parse().unwrap(), templates);
    }
    println!("| jobs | templates | command | CPU s | peak MB | µs a job | bytes a job |");
    println!("|--:|--:|---|--:|--:|--:|--:|");
    for (jobs, templates) in [(10_000, 50), (100_000, 500), (1_000_000, 5_000)] {
        let server = server::Server::of(generated::controller(&scenario(jobs, templates)));
        // A process starts with its parent's peak memory, so a small one does the measuring.
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args([server.url, jobs.to_string(), templates.to_string()]);
        assert!(command.env("CONTROLLER_OAUTH_TOKEN", "secret").status().unwrap().success());
    }
}

fn measure(url: &str, jobs: u32, templates: &str) {
    let folder = tempfile::tempdir().unwrap();
    for (name, arguments) in [
        ("import --url", &*format!("import --url {url} --out live")),
        ("import --history", "import --history live/history.csv --site live/scenario.yaml"),
        ("validate", "validate live --out result"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_forkcast"));
        command.args(arguments.split(' ')).current_dir(&folder);
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let ended = child.unwrap().wait4().unwrap();
        assert!(ended.status.success(), "`{arguments}` ended with {}", ended.status);
        let secs = (ended.rusage.utime + ended.rusage.stime).as_secs_f64();
        let bytes = ended.rusage.maxrss as f64;
        println!(
            "| {jobs} | {templates} | `{name}` | {secs:.2} | {:.0} | {:.1} | {:.0} |",
            bytes / 1e6,
            secs * 1e6 / f64::from(jobs),
            bytes / f64::from(jobs),
        );
    }
    let result = fs::read_to_string(folder.path().join("result/validation.json")).unwrap();
    assert_eq!(serde_json::from_str::<serde_json::Value>(&result).unwrap()["matched"], 1.0);
}
