//! How long a job runs, and whether it fails.

use rand::RngExt;
use rand_distr::{Distribution as _, Exp1, StandardNormal};
use rand_xoshiro::SplitMix64;

use super::{Key, Label};
use crate::model::{
    Behaviour, Catalog, Distribution, IdVec, Model, ScriptId, ShapeId, Time, limits,
};

/// How a job goes once it has started.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    pub duration: Time,
    pub fails: bool,
}

/// Draws outcomes.
pub(crate) struct Outcomes<'m> {
    model: &'m Model,
    /// Each shape's behaviour and number of batches, side by side since every job reads them.
    shapes: IdVec<ShapeId, (Behaviour, u32)>,
}

impl<'m> Outcomes<'m> {
    pub fn new(model: &'m Model, catalog: &Catalog) -> Self {
        let shapes = (catalog.shapes.iter())
            .map(|shape| (model.templates[shape.template].behaviour.clone(), shape.width.batches));
        Self { model, shapes: shapes.collect() }
    }

    #[inline]
    pub fn of(&self, shape: ShapeId, key: Key, script: Option<ScriptId>) -> Outcome {
        // Each part has draws of its own, so that changing one leaves the others alone.
        let draws_for = |part| key.child(Label::nth(u32::MAX - part)).draws();
        let (behaviour, batches) = &self.shapes[shape];
        let mut duration = draw(&behaviour.base, draws_for(0));
        if let Some(per_batch) = &behaviour.per_batch {
            duration += draw(per_batch, draws_for(1)).times((*batches).into());
        }
        let mut fails =
            behaviour.failure_rate > 0.0 && draws_for(2).random::<f64>() < behaviour.failure_rate;
        if let Some(script) = script.map(|id| &self.model.scripts[id]) {
            duration = script.duration.unwrap_or(duration);
            fails = script.fails.unwrap_or(fails);
        }
        match behaviour.timeout {
            Some(timeout) if duration > timeout => Outcome { duration: timeout, fails: true },
            _ => Outcome { duration: duration.min(limits::TIME), fails },
        }
    }
}

/// `libm` and not the platform's maths, so that a seed means the same run everywhere.
#[inline]
fn draw(distribution: &Distribution, mut draws: SplitMix64) -> Time {
    let secs = match distribution {
        Distribution::Fixed(time) => return *time,
        Distribution::Empirical(samples) => return samples[draws.random_range(..samples.len())],
        Distribution::Exponential { mean } => {
            let unit: f64 = Exp1.sample(&mut draws);
            unit * mean.secs()
        }
        Distribution::Lognormal { median, sigma } => {
            let normal: f64 = StandardNormal.sample(&mut draws);
            median.secs() * libm::exp(sigma * normal)
        }
        Distribution::Uniform { min, max } => {
            min.secs() + draws.random::<f64>() * (*max - *min).secs()
        }
        Distribution::Triangular { min, mode, max } => {
            // A blend of the lesser and the greater of two uniform draws is triangular.
            let (one, other): (f64, f64) = draws.random();
            min.secs()
                + (*max - *mode).secs() * one.min(other)
                + (*mode - *min).secs() * one.max(other)
        }
    };
    Time::from_secs_f64(secs)
}
