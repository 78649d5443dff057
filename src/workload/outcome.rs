//! How long a job runs, and whether it fails.

use std::f64::consts::LOG2_E;

use rand::RngExt;
use rand_distr::{Distribution as _, Exp1, StandardNormal};
use rand_xoshiro::SplitMix64;

use super::{Key, Label};
use crate::model::{Distribution, Model, Script, Shape, Time, limits};

/// How a job goes once it has started.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    pub duration: Time,
    pub fails: bool,
}

/// How the jobs of one shape go.
pub(super) struct Odds<'m> {
    base: Distribution,
    per_batch: Option<&'m Distribution>,
    batches: u32,
    failure_rate: f64,
    timeout: Time,
}

impl<'m> Odds<'m> {
    pub fn of(model: &'m Model, shape: &Shape) -> Self {
        let behaviour = &model.templates[shape.template].behaviour;
        Self {
            base: behaviour.base.clone(),
            per_batch: behaviour.per_batch.as_ref(),
            batches: shape.width.batches,
            failure_rate: behaviour.failure_rate,
            timeout: behaviour.timeout.unwrap_or(Time::NEVER),
        }
    }

    /// Each part has draws of its own, so that changing one leaves the others alone.
    #[inline(always)]
    pub fn outcome(&self, key: Key, script: Option<&Script>) -> Outcome {
        let mut duration = draw(&self.base, key.draws());
        if let Some(per_batch) = self.per_batch {
            duration += self.batches_take(per_batch, key);
        }
        let mut fails = key.share() < self.failure_rate;
        if let Some(script) = script {
            duration = script.duration.unwrap_or(duration);
            fails = script.fails.unwrap_or(fails);
        }
        Outcome {
            duration: duration.min(self.timeout).min(limits::TIME),
            fails: fails | (duration > self.timeout),
        }
    }

    #[inline(never)]
    fn batches_take(&self, per_batch: &Distribution, key: Key) -> Time {
        draw(per_batch, key.child(Label::nth(u32::MAX)).draws()).times(self.batches.into())
    }
}

/// `libm` and not the platform's maths, so that a seed means the same run everywhere.
#[inline(always)]
fn draw(distribution: &Distribution, mut draws: SplitMix64) -> Time {
    match *distribution {
        Distribution::Fixed(time) => time,
        Distribution::Empirical(ref samples) => samples[draws.random_range(..samples.len())],
        Distribution::Exponential { mean } => mean.scaled(Exp1.sample(&mut draws)),
        Distribution::Lognormal { median, sigma } => {
            let normal: f64 = StandardNormal.sample(&mut draws);
            // `exp2` reads a table where `exp` divides.
            median.scaled(libm::exp2(sigma * LOG2_E * normal))
        }
        Distribution::Uniform { min, max } => min + (max - min).scaled(draws.random()),
        Distribution::Triangular { min, mode, max } => {
            // A blend of the lesser and the greater of two uniform draws is triangular.
            let (one, other): (f64, f64) = draws.random();
            min + (max - mode).scaled(one.min(other)) + (mode - min).scaled(one.max(other))
        }
    }
}
