//! How long jobs run.

use std::sync::Arc;

use super::Time;

/// A law for a span of time.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the fields have their textbook names")]
pub enum Distribution {
    /// Always the same.
    Fixed(Time),
    /// Memoryless.
    Exponential { mean: Time },
    /// Its logarithm is normal, with standard deviation `sigma`.
    Lognormal { median: Time, sigma: f64 },
    /// Equally likely anywhere from `min` to `max`.
    Uniform { min: Time, max: Time },
    /// Likeliest at `mode`, with `min <= mode <= max`.
    Triangular { min: Time, mode: Time, max: Time },
    /// One of these samples, each equally likely; never empty.
    Empirical(Arc<[Time]>),
}

impl Distribution {
    /// Whether two draws can differ.
    pub fn is_random(&self) -> bool {
        match self {
            Self::Fixed(_) => false,
            Self::Exponential { mean } => *mean > Time::ZERO,
            Self::Lognormal { sigma, .. } => *sigma > 0.0,
            Self::Uniform { min, max } | Self::Triangular { min, max, .. } => min != max,
            Self::Empirical(samples) => samples.windows(2).any(|pair| pair[0] != pair[1]),
        }
    }

    /// The mean, in seconds.
    pub fn mean_secs(&self) -> f64 {
        match self {
            Self::Fixed(mean) | Self::Exponential { mean } => mean.secs(),
            Self::Lognormal { median, sigma } => median.secs() * libm::exp(sigma * sigma / 2.0),
            Self::Uniform { min, max } => (min.secs() + max.secs()) / 2.0,
            Self::Triangular { min, mode, max } => (min.secs() + mode.secs() + max.secs()) / 3.0,
            Self::Empirical(samples) => {
                samples.iter().map(|sample| sample.secs()).sum::<f64>() / samples.len() as f64
            }
        }
    }
}

/// How a template's jobs go once they have started.
#[derive(Clone, Debug, PartialEq)]
pub struct Behaviour {
    /// The part of the run time that every job has.
    pub base: Distribution,
    /// The part for each batch of `forks` hosts, drawn once for a job.
    pub per_batch: Option<Distribution>,
    /// The chance that a job fails, from 0 to 1.
    pub failure_rate: f64,
    /// A job that would run longer ends then, as failed.
    pub timeout: Option<Time>,
}

impl Default for Behaviour {
    fn default() -> Self {
        Self {
            base: Distribution::Fixed(Time::ZERO),
            per_batch: None,
            failure_rate: 0.0,
            timeout: None,
        }
    }
}
