//! Times whole processes.

use std::io::read_to_string;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::Value;
use wait4::Wait4;

/// Other work on the machine only ever adds time, so the least of a few tries is kept.
const TRIES: usize = 3;

#[derive(Clone)]
pub struct Timing {
    pub cpu_secs: f64,
    pub wall_secs: f64,
    pub peak_bytes: f64,
    /// Null unless the process printed JSON.
    pub printed: Value,
}

impl Timing {
    /// In all replications together.
    pub fn jobs(&self) -> f64 {
        let replications = self.printed["replications"].as_f64().unwrap_or(1.0);
        self.printed["jobs"]["created"].as_f64().expect("a summary") * replications
    }

    pub fn nanos_a_job(&self) -> f64 {
        self.cpu_secs * 1e9 / self.jobs()
    }
}

/// Runs `program` in `folder`. The arguments are split at spaces.
pub fn time(program: &Path, folder: &Path, arguments: &str) -> Timing {
    let once = |_| {
        let began = Instant::now();
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(folder);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let printed = read_to_string(child.stdout.take().unwrap()).unwrap();
        let ended = child.wait4().unwrap();
        assert!(ended.status.success(), "`{arguments}` ended with {}", ended.status);
        Timing {
            wall_secs: began.elapsed().as_secs_f64(),
            cpu_secs: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
            peak_bytes: ended.rusage.maxrss as f64,
            printed: serde_json::from_str(&printed).unwrap_or_default(),
        }
    };
    let least = |one: Timing, other: Timing| Timing {
        cpu_secs: one.cpu_secs.min(other.cpu_secs),
        wall_secs: one.wall_secs.min(other.wall_secs),
        ..one
    };
    (0..TRIES).map(once).reduce(least).unwrap()
}
