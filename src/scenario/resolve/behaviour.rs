//! How long a template's jobs run, and how they end.

use super::Resolver;
use crate::model::{Behaviour, Distribution, Time};
use crate::scenario::format::{self, PARAMETERS};
use crate::scenario::problem::Problem;
use crate::scenario::values::Law;

/// The 95th percentile of the standard normal distribution.
const Z_95: f64 = 1.644_853_626_951_472_2;

impl Resolver<'_> {
    pub(super) fn behaviour(
        &mut self,
        given: &format::Behaviour,
        per_batch: Option<&format::Duration>,
    ) -> Behaviour {
        let [base, per_batch] = [given.duration.as_ref(), per_batch]
            .map(|duration| self.problems.keep(distribution(duration?)));
        Behaviour {
            base: base.unwrap_or(Distribution::Fixed(Time::ZERO)),
            per_batch,
            failure_rate: given.failure_rate,
            timeout: Some(given.timeout).filter(|&timeout| timeout > Time::ZERO),
        }
    }
}

fn distribution(given: &format::Duration) -> Result<Distribution, Problem> {
    let &format::Duration { ref node, value, mean, median, p95, min, mode, max, .. } = given;
    let law = given.distribution.unwrap_or_default();
    check_parameters(given, law)?;
    let impossible = |key, rule| Err(node.span_of(key).problem(rule));
    match law {
        Law::Fixed => Ok(Distribution::Fixed(value)),
        Law::Exponential => Ok(Distribution::Exponential { mean }),
        Law::Lognormal if median == Time::ZERO => impossible("median", "`median` must be above 0"),
        Law::Lognormal if p95 < median => impossible("p95", "`p95` must be at least `median`"),
        Law::Lognormal => Ok(Distribution::Lognormal {
            median,
            sigma: libm::log(p95.secs() / median.secs()) / Z_95,
        }),
        Law::Uniform | Law::Triangular if max < min => {
            impossible("max", "`max` must be at least `min`")
        }
        Law::Uniform => Ok(Distribution::Uniform { min, max }),
        Law::Triangular if (min..=max).contains(&mode) => {
            Ok(Distribution::Triangular { min, mode, max })
        }
        Law::Triangular => impossible("mode", "`mode` must lie from `min` to `max`"),
        Law::Empirical if given.samples.is_empty() => {
            impossible("samples", "give at least one sample")
        }
        Law::Empirical => Ok(Distribution::Empirical(given.samples.as_slice().into())),
    }
}

fn check_parameters(given: &format::Duration, law: Law) -> Result<(), Problem> {
    let node = &given.node;
    let needed: &[&str] = match law {
        Law::Fixed => &["value"],
        Law::Exponential => &["mean"],
        Law::Lognormal => &["median", "p95"],
        Law::Uniform => &["min", "max"],
        Law::Triangular => &["min", "mode", "max"],
        Law::Empirical => &["samples"],
    };
    let misfit = PARAMETERS.iter().filter(|key| needed.contains(key) != node.get(key).is_some());
    // A key that is there to point at says more than one that is missing.
    let misfit = misfit.min_by_key(|key| needed.contains(key)).filter(|_| node.text().is_none());
    let Some(key) = misfit else { return Ok(()) };
    let fault = if needed.contains(key) { "needs" } else { "takes no" };
    let Some(name) = node.get("distribution").and_then(|name| name.text()) else {
        let problem = node.span_of(key).problem(format!("a fixed duration {fault} `{key}`"));
        return Err(
            problem.remedy("give a time, or a law: `{distribution: exponential, mean: 60s}`")
        );
    };
    let problem = node.span_of(key).problem(format!("the distribution `{name}` {fault} `{key}`"));
    Err(problem.remedy(format!("give it `{}`", needed.join("`, `"))))
}
