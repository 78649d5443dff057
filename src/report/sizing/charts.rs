//! A goal's figure against cost or load, for each site that was tried.

use crate::model::{Figure, Goal, Unit};
use crate::report::chart::{self, Axis, Chart, Series};
use crate::study::goals::Verdict;
use crate::study::trial::Assessment;

/// Waits are shown up to this many times the limit, or the least of them if that is higher.
const HEIGHT: f64 = 4.0;

/// One dot of the chart.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub across: f64,
    pub assessment: &'a Assessment,
    pub holds: bool,
}

/// Shows the figure of the goal on waits that is missed most often, or else the p95.
pub(super) fn against(
    across: &str,
    goals: &[Goal],
    sites: &[Site],
    answer: Option<Site>,
) -> Option<Chart> {
    let misses = |&at: &usize| {
        let judged = sites.iter().filter_map(|site| site.assessment.goals.get(at));
        judged.filter(|it| it.verdict != Verdict::Met).count()
    };
    let on_waits = (0..goals.len()).filter(|&at| goals[at].measure.figure.unit() == Unit::Seconds);
    let on_waits = on_waits.rev().max_by_key(misses);
    let name = on_waits.map_or(Figure::WaitP95.name().into(), |at| goals[at].measure.to_string());
    let limit = on_waits.map(|at| goals[at].limit);
    let wait = |site: &Site| match on_waits {
        Some(at) => Some(site.assessment.goals.get(at)?.rows[0].estimate.as_ref()?.value),
        None => Some(site.assessment.waits[1].as_ref()?.value),
    };
    let series = |name: &str, sites: &mut dyn Iterator<Item = &Site>| {
        let points: Vec<_> = sites.filter_map(|site| Some((site.across, wait(site)?))).collect();
        Series::new(if points.is_empty() { "" } else { name }, points)
    };
    let series = [
        series("seems to meet the goals", &mut sites.iter().filter(|site| site.holds)),
        series("misses a goal", &mut sites.iter().filter(|site| !site.holds)),
        series("the answer", &mut answer.iter()),
    ];
    let least = sites.iter().filter_map(wait).reduce(f64::min)?;
    let scale = limit.or(answer.as_ref().and_then(wait)).unwrap_or(0.0).max(least);
    let y = Axis::of(Unit::Seconds, [HEIGHT * scale]).titled("wait (longer ones at the top edge)");
    let x = Axis::spanning(Unit::Jobs, sites.iter().map(|site| site.across)).titled(across);
    let title =
        format!("{name} against {across}{}", limit.map_or("", |_| "; the line is the goal"));
    Some(chart::scatter_with_limit(&title, x, y, &series, limit))
}
