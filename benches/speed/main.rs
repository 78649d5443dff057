//! Prints the tables of docs/performance.md: `cargo bench --bench speed [-- SECTION...]`.

mod peers;
mod process;
mod sites;

use std::path::Path;
use std::{env, fs};

use process::{Timing, time};
use sites::Site;
use tempfile::TempDir;

const MEGABYTE: f64 = 1e6;
const KNOBS: [&str; 8] = [
    "fallback=ignore",
    "fallback=never",
    "group_choice=freest",
    "node_choice=fewest_jobs",
    "node_choice=round_robin",
    "queue_order=priority",
    "head_of_line=block",
    "impact=limit",
];

type Section = (&'static str, fn(&Bench));
const SECTIONS: [Section; 8] = [
    ("engine", engine),
    ("full", full_runs),
    ("knobs", knobs),
    ("shapes", shapes),
    ("duration", longer_runs),
    ("threads", threads),
    ("files", files),
    ("commands", commands),
];

struct Bench {
    folder: TempDir,
}

impl Bench {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        for from in ["benches/sites", "scenarios"] {
            for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(from)).unwrap() {
                let file = file.unwrap();
                fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
            }
        }
        Self { folder }
    }

    fn write(&self, name: &str, text: String) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    fn peer(&self, name: &str) -> Timing {
        time(&env::current_exe().unwrap(), self.folder.path(), name)
    }

    fn forkcast(&self, arguments: &str) -> Timing {
        time(Path::new(env!("CARGO_BIN_EXE_forkcast")), self.folder.path(), arguments)
    }

    fn full(&self, arguments: &str) -> Timing {
        self.forkcast(&format!("run {arguments} --json --threads 1"))
    }

    fn brief(&self, arguments: &str) -> Timing {
        self.full(&format!("{arguments} --brief"))
    }
}

#[derive(Clone, Copy)]
enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

fn row(work: &str, value: f64, unit: &str, target: Target) {
    let (target, is_met) = match target {
        Target::AtLeast(least) => (format!("≥ {least}{unit}"), value >= least),
        Target::AtMost(most) => (format!("≤ {most}{unit}"), value <= most),
        Target::None => (String::new(), true),
    };
    let verdict = if is_met { "" } else { ", **short**" };
    let decimals = if value >= 20.0 { 0 } else { 2 };
    println!("| {work} | {value:.decimals$}{unit} | {target}{verdict} |");
}

fn engine(bench: &Bench) {
    let yardstick = bench.peer("simcore").nanos_a_job();
    row("simcore on M/M/64, a job", yardstick, " ns", Target::None);
    let against = |work: &str, timing: Timing, target| {
        let work = format!("{work}: {:.0} ns a job; speed over simcore's", timing.nanos_a_job());
        row(&work, yardstick / timing.nanos_a_job(), "x", target);
    };
    against("bare loop", bench.peer("bare"), Target::None);
    against("mmc", bench.brief("mmc.yaml"), Target::AtLeast(2.0));
    for site in ["enterprise", "backlog"] {
        for preset in ["awx", "astra"] {
            let timing = bench.brief(&format!("{site}.yaml --set policy={preset}"));
            against(&format!("{site}, `{preset}`"), timing, Target::AtLeast(0.5));
        }
    }
}

fn full_runs(bench: &Bench) {
    for site in ["mmc", "enterprise", "backlog"] {
        let file = format!("{site}.yaml");
        let ratio = bench.full(&file).cpu_secs / bench.brief(&file).cpu_secs;
        row(&format!("{site}: time of a full run over `--brief`"), ratio, "x", Target::AtMost(2.0));
    }
}

fn knobs(bench: &Bench) {
    for (site, hours) in [("enterprise", 12), ("backlog", 100)] {
        // Priorities that all are equal would leave their knob nothing to do.
        let priorities = "--set job_templates[forks=5].priority=1";
        let run = format!("{site}.yaml --replications 1 --set duration={hours}h {priorities}");
        let preset = bench.brief(&run).cpu_secs;
        let ratio =
            |knob| (bench.brief(&format!("{run} --set policy.{knob}")).cpu_secs / preset, knob);
        let (ratio, knob) =
            KNOBS.map(ratio).into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let work = format!("{site}: time of the slowest knob, `{knob}`, over the preset");
        row(&work, ratio, "x", Target::AtMost(3.0));
    }
}

fn shapes(bench: &Bench) {
    let nanos = |site: Site| {
        bench.write("shape.yaml", site.yaml());
        bench.brief("shape.yaml").nanos_a_job()
    };
    let (base, twice) = (Site::BASE, Target::AtMost(2.0));
    let base_nanos = nanos(base);
    row(
        "generated site of 200 nodes, 20 groups, 2,000 templates, a job",
        base_nanos,
        " ns",
        Target::None,
    );
    for (change, site, target) in [
        ("10x the nodes", Site { nodes: 2000, ..base }, twice),
        ("10x the groups", Site { groups: 200, ..base }, twice),
        ("10x the templates", Site { templates: 20_000, ..base }, twice),
        ("two large groups", Site { groups: 2, ..base }, Target::None),
        ("only serial templates", Site { serial_one_in: 1, ..base }, Target::None),
        ("workflows 50 deep", Site { workflow_depth: 50, ..base }, Target::None),
    ] {
        row(&format!("time a job with {change}"), nanos(site) / base_nanos, "x", target);
    }
}

fn longer_runs(bench: &Bench) {
    let [short, long] = [100, 1000].map(|hours| {
        bench.brief(&format!("backlog.yaml --replications 1 --set duration={hours}h"))
    });
    row(
        "backlog: time at 10x the duration",
        long.cpu_secs / short.cpu_secs,
        "x",
        Target::AtMost(12.0),
    );
    let pending = |timing: &Timing| timing.printed["queue"]["peak"].as_f64().unwrap();
    let bytes = (long.peak_bytes - short.peak_bytes) / (pending(&long) - pending(&short));
    row("backlog: memory a pending job", bytes, " bytes", Target::AtMost(100.0));
    for hours in [24, 240] {
        let timing = bench
            .forkcast(&format!("run enterprise.yaml --replications 1 --set duration={hours}h"));
        let work = format!("enterprise: peak memory of a full run of {hours} hours");
        row(&work, timing.peak_bytes / MEGABYTE, " MB", Target::AtMost(100.0));
    }
}

fn threads(bench: &Bench) {
    let run = "run enterprise.yaml --brief --replications 20 --set duration=6h";
    let [one, two] =
        [1, 2].map(|count| bench.forkcast(&format!("{run} --threads {count}")).wall_secs);
    row("enterprise: speed of two threads over one", one / two, "x", Target::AtLeast(1.8));
}

fn files(bench: &Bench) {
    const ROWS: usize = 2_000_000;
    let (yaml, csv) = sites::listed_launches(ROWS);
    bench.write("listed.yaml", yaml);
    bench.write("launches.csv", csv);
    let rate = ROWS as f64 / 1e6 / bench.forkcast("check listed.yaml").cpu_secs;
    row("reading a launches CSV", rate, " M rows/s", Target::AtLeast(1.0));
    let logged = bench.full("enterprise.yaml --replications 1 --set duration=1d --job-log log.csv");
    let rate = logged.jobs() / 1e6 / logged.cpu_secs;
    row("a full run of enterprise with `--job-log`", rate, " M rows/s", Target::AtLeast(1.0));
}

fn commands(bench: &Bench) {
    bench.write("since-1970.yaml", sites::minutely_since(1970));
    bench.write("since-2024.yaml", sites::minutely_since(2024));
    for (command, target) in [
        ("check enterprise.yaml", Target::AtMost(200.0)),
        ("run five-groups.yaml", Target::AtMost(50.0)),
        ("run since-1970.yaml --brief", Target::None),
        ("run since-2024.yaml --brief", Target::None),
        ("explain enterprise.yaml --template template-0001", Target::None),
        ("explain enterprise.yaml --job 100000", Target::None),
        ("compare fallback-allowed.yaml fallback-prohibited.yaml", Target::None),
        ("compare enterprise.yaml --set duration=6h --variant load=1.1", Target::None),
        ("plan sizing.yaml", Target::None),
        ("headroom sizing.yaml --set instances.exec.capacity=137", Target::None),
        ("sweep sizing.yaml", Target::None),
        ("sweep enterprise.yaml --set duration=6h --vary load=0.8,1,1.2", Target::None),
    ] {
        row(&format!("`{command}`"), bench.forkcast(command).wall_secs * 1e3, " ms", target);
    }
}

fn main() {
    let wanted: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    match wanted.first().map(String::as_str) {
        Some("simcore") => return println!("{}", peers::on_simcore()),
        Some("bare") => return println!("{}", peers::bare_loop()),
        _ => println!("| work | measured | target |\n|---|---|---|"),
    }
    let bench = Bench::new();
    for (name, section) in SECTIONS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            section(&bench);
        }
    }
}
