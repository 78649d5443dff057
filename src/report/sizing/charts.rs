//! A goal's figure against cost or load, for each site that was tried.

use crate::model::{Figure, Goal, Unit};
use crate::report::chart::{self, Axis, Chart, Series};
use crate::study::goals::Verdict;
use crate::study::trial::Assessment;

/// Figures are shown up to this many times the limit, or the least of them if that is higher.
const HEIGHT: f64 = 4.0;

/// `sites` have their places across, and `answer` is the place of the one that was chosen.
pub(super) fn against(
    across: &str,
    goals: &[Goal],
    sites: &[(f64, &Assessment)],
    answer: Option<(f64, &Assessment)>,
) -> Chart {
    let on_waits = goals.iter().position(|goal| goal.measure.figure.unit() == Unit::Seconds);
    let name = on_waits.map_or(Figure::WaitP95.name().into(), |at| goals[at].measure.to_string());
    let limit = on_waits.map(|at| goals[at].limit);
    let wait = |site: &Assessment| match on_waits {
        Some(at) => Some(site.goals.get(at)?.rows[0].estimate.as_ref()?.value),
        None => Some(site.waits[1].as_ref()?.value),
    };
    let least = sites.iter().filter_map(|(_, site)| wait(site)).reduce(f64::min).unwrap_or(0.0);
    let scale = limit.or(answer.and_then(|(_, site)| wait(site))).unwrap_or(0.0).max(least);
    let top = Axis::of(Unit::Seconds, [HEIGHT * scale]);
    let series = |name: &str, sites: &mut dyn Iterator<Item = &(f64, &Assessment)>| {
        let series = Series::new(name, sites.filter_map(|&(at, site)| Some((at, wait(site)?))));
        Series {
            name: if series.points.is_empty() { String::new() } else { name.into() },
            ..series
        }
    };
    let others = || {
        sites
            .iter()
            .filter(|it| answer.is_none_or(|(at, site)| (at, &site.waits) != (it.0, &it.1.waits)))
    };
    let holds = |site: &Assessment| site.verdict != Verdict::Missed && site.strain() <= 1.0;
    let series = [
        series("seems to meet the goals", &mut others().filter(|it| holds(it.1))),
        series("misses", &mut others().filter(|it| !holds(it.1))),
        series("the answer", &mut answer.iter()),
    ];
    let x = Axis::spanning(Unit::Jobs, sites.iter().map(|&(at, _)| at)).titled(across);
    let title = format!("{name} against {across}");
    chart::scatter_with_limit(&title, x, top.titled("at the top: this or more"), &series, limit)
}
