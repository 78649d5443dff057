//! Generated sites of other shapes than those in `sites/`.

use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const NODE_CAPACITY: usize = 137;
const FORKS: [usize; 5] = [1, 5, 10, 25, 50];
const MEAN_RUN_SECS: f64 = 120.0;
const LOAD: f64 = 0.8;
const JOBS: f64 = 3e6;

/// Whatever its size, a site is about as full and runs about as many jobs.
#[derive(Clone, Copy)]
pub struct Site {
    pub nodes: usize,
    pub groups: usize,
    pub templates: usize,
    /// One template in this many runs one job at a time.
    pub serial_one_in: usize,
    /// Jobs arrive as workflows that chain this many, if it is above 1.
    pub workflow_depth: usize,
}

impl Site {
    pub const BASE: Self =
        Self { nodes: 200, groups: 20, templates: 2000, serial_one_in: 4, workflow_depth: 1 };

    pub fn yaml(self) -> String {
        let Self { nodes, groups, templates, serial_one_in, workflow_depth } = self;
        let mean_impact = FORKS.iter().sum::<usize>() as f64 / FORKS.len() as f64 + 1.0;
        let running = LOAD * (nodes * NODE_CAPACITY) as f64 / mean_impact;
        let jobs_a_sec = running / MEAN_RUN_SECS;
        let mut random = ChaCha8Rng::seed_from_u64(1);

        let mut yaml = format!("duration: {:.0}\ninstances:\n", JOBS / jobs_a_sec);
        let mut line = |text: String| writeln!(yaml, "  - {{{text}}}").unwrap();
        line(format!("hostname: ctl, node_type: control, capacity: 400, count: {}", nodes / 40));
        for pool in 0..groups {
            line(format!(
                "hostname: pool{pool}, capacity: {NODE_CAPACITY}, count: {}",
                nodes / groups
            ));
        }
        let mut section = |name: &str, count: usize, entry: &mut dyn FnMut(usize) -> String| {
            writeln!(yaml, "{name}:").unwrap();
            (0..count).for_each(|number| writeln!(yaml, "  - {{{}}}", entry(number)).unwrap());
        };
        section("instance_groups", groups, &mut |at| format!("name: g{at}, instances: [pool{at}]"));
        section("job_templates", templates, &mut |at| {
            let second = (at + random.random_range(1..groups)) % groups;
            let forks = FORKS[random.random_range(..FORKS.len())];
            // Short enough that a serial template is busy a third of the time.
            let is_serial = random.random_range(..serial_one_in) == 0;
            let most_secs = if is_serial { templates as f64 / jobs_a_sec / 3.0 } else { f64::MAX };
            format!(
                "name: t{at}, forks: {forks}, instance_groups: [g{}, g{second}], allow_simultaneous: \
                 {}, duration: {{distribution: exponential, mean: {:.3}}}",
                at % groups,
                !is_serial,
                MEAN_RUN_SECS.min(most_secs),
            )
        });
        let streams = templates / workflow_depth;
        let prefix = if workflow_depth > 1 { "w" } else { "t" };
        if workflow_depth > 1 {
            section("workflow_job_templates", streams, &mut |at| workflow(at, workflow_depth));
        }
        let per_hour = jobs_a_sec * 3600.0 / templates as f64;
        section("arrivals", streams, &mut |at| {
            format!("template: {prefix}{at}, rate: {per_hour}/h")
        });
        yaml
    }
}

fn workflow(number: usize, depth: usize) -> String {
    let node = |step: usize| {
        let next = if step + 1 < depth { format!("s{}", step + 1) } else { String::new() };
        format!(
            "{{identifier: s{step}, template: t{}, success_nodes: [{next}]}}",
            number * depth + step
        )
    };
    let nodes: Vec<_> = (0..depth).map(node).collect();
    format!("name: w{number}, allow_simultaneous: true, nodes: [{}]", nodes.join(", "))
}

/// A scenario that reads `launches.csv`, and that file.
pub fn listed_launches(rows: usize) -> (String, String) {
    const TEMPLATES: usize = 500;
    let mut yaml =
        "launches: launches.csv\ninstances: [{hostname: exec, capacity: 137, count: 5}]\n\
                    job_templates:\n"
            .to_owned();
    for number in 0..TEMPLATES {
        writeln!(yaml, "  - {{name: template {number}, duration: 1m}}").unwrap();
    }
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut csv = "at,template,duration,status\n".to_owned();
    for row in 0..rows {
        let (template, secs) = (random.random_range(..TEMPLATES), random.random_range(1.0..180.0));
        writeln!(csv, "{row}.25,template {template},{secs:.3},successful").unwrap();
    }
    (yaml, csv)
}

/// One hour of a minutely schedule that began in this year.
pub fn minutely_since(year: u32) -> String {
    format!(
        "duration: 1h\ninstances: [{{hostname: exec, capacity: 137}}]\n\
         job_templates: [{{name: poll, duration: 10s}}]\n\
         schedules: [{{name: often, template: poll, \
         rrule: 'DTSTART:{year}0101T000000Z RRULE:FREQ=MINUTELY;INTERVAL=1'}}]\n"
    )
}
