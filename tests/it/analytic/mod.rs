//! Results against the known answers of queueing theory.

mod differences;
mod formulas;
mod intervals;
mod overload;

use forkcast::model::Model;
use forkcast::stats::{Detail, Sample};
use forkcast::study::Simulation;

use crate::support::model;

/// The M/M/c queue, for jobs of a minute on average.
#[derive(Clone, Copy)]
struct Erlang {
    servers: u32,
    load: f64,
}

impl Erlang {
    const MEAN_SECS: f64 = 60.0;

    /// A node with room for `servers` jobs of impact 6. `keys` gives the length of the run.
    fn model(self, keys: &str) -> Model {
        model(&format!(
            "{keys}
instances: [{{hostname: a, capacity: {}}}]
job_templates:
  - {{name: t, allow_simultaneous: true, duration: {{distribution: exponential, mean: 1m}}}}
arrivals: [{{template: t, rate: {}/m}}]",
            6 * self.servers,
            self.busy_servers(),
        ))
    }

    fn busy_servers(self) -> f64 {
        self.load * f64::from(self.servers)
    }

    /// Erlang's C formula, by way of the recurrence for his B formula.
    fn share_that_waits(self) -> f64 {
        let offered = self.busy_servers();
        let blocked = (1..=self.servers).fold(1.0, |blocked, servers| {
            offered * blocked / (f64::from(servers) + offered * blocked)
        });
        blocked / (1.0 - self.load * (1.0 - blocked))
    }

    /// The wait of a job that waits at all is exponential with this mean.
    fn mean_delay(self) -> f64 {
        Self::MEAN_SECS / (f64::from(self.servers) - self.busy_servers())
    }

    fn mean_wait(self) -> f64 {
        self.share_that_waits() * self.mean_delay()
    }

    fn percentile(self, share: f64) -> f64 {
        (self.mean_delay() * (self.share_that_waits() / (1.0 - share)).ln()).max(0.0)
    }
}

/// The default 20 replications.
fn run(model: Model, detail: Detail) -> Sample {
    Simulation::new(model).unwrap().run(detail).unwrap()
}
