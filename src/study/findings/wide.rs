//! Wide jobs that wait while narrow ones take the room as it frees.

use rustc_hash::FxHashMap;

use super::evidence::{Evidence, Hold, Unexplained, Waiter};
use super::growth::Demand;
use super::settings::on_template;
use super::{Finding, Problem};
use crate::model::{DEFAULT_FORKS, GroupId, TemplateKind, limits};

/// A wide job is at least this many times the size of those that pass it.
const WIDER: u32 = 2;
/// It waits at least this many times as long as they do.
const LONGER: f64 = 3.0;
/// They do at least this share of the group's work.
const NARROW_SHARE: f64 = 0.25;

pub(super) fn find(evidence: &Evidence, waiters: &mut Unexplained) -> Vec<Finding> {
    let mut neighbours = FxHashMap::<_, Vec<_>>::default();
    for waiter in evidence.waiters.values() {
        waiter.home.into_iter().for_each(|home| neighbours.entry(home).or_default().push(waiter));
    }
    neighbours.retain(|&home, all| {
        // In an overloaded group the wide jobs starve first, but making them narrow is no cure.
        let demand = Demand::of(evidence, all);
        let unmet = demand.shortfall / demand.slots_in(evidence.model, home);
        evidence.busy(home).unwrap_or(0.0) + unmet < 1.0 && queues_in_busy_hours(evidence, home)
    });
    let mut findings = vec![];
    waiters.0.retain(|&waiter| {
        let neighbours =
            waiter.home.filter(|_| waiter.hold == Hold::Room).and_then(|it| neighbours.get(&it));
        let finding = neighbours.and_then(|all| passed_over(evidence, waiter, all));
        finding.map(|finding| findings.push(finding)).is_none()
    });
    findings
}

/// A job that queues at night is not passed by those of the day.
fn queues_in_busy_hours(evidence: &Evidence, group: GroupId) -> bool {
    let created = evidence.picture.waits_by_step.iter().map(|step| step.jobs as f64);
    let mean = created.clone().sum::<f64>() / created.len() as f64;
    let steps = evidence.picture.series(Some(group)).zip(created);
    steps.map(|(step, created)| step.queue * (created - mean / 2.0)).sum::<f64>() > 0.0
}

fn passed_over(evidence: &Evidence, wide: &Waiter, neighbours: &[&Waiter]) -> Option<Finding> {
    let (shape, template) = (evidence.shape(wide), &evidence.model.templates[wide.template]);
    let is_narrow = |other: &&Waiter| evidence.shape(other).impact * WIDER <= shape.impact;
    let narrow: Vec<_> = neighbours.iter().copied().filter(is_narrow).collect();
    let sum =
        |all: &[&Waiter], part: &dyn Fn(&Waiter) -> f64| all.iter().map(|it| part(it)).sum::<f64>();
    let work = |it: &Waiter| it.running * f64::from(evidence.shape(it).impact);
    let others_secs =
        sum(&narrow, &|it| it.jobs * it.secs(Hold::Room)) / sum(&narrow, &|it| it.jobs);
    let is_passed = sum(&narrow, &work) > NARROW_SHARE * sum(neighbours, &work)
        && others_secs * LONGER <= wide.held_secs();
    let group = wide.home.filter(|_| is_passed)?;

    // Slices keep as many hosts in hand as before, so a launch takes no longer.
    let forks = (Demand::of(evidence, &narrow).impact.round() as u32 - 1).max(DEFAULT_FORKS);
    let pieces = Some((shape.impact - 1).div_ceil(forks)).filter(|&pieces| pieces > 1)?;
    let slices = match &template.kind {
        TemplateKind::Job(job) => {
            Some(job.job_slice_count.saturating_mul(pieces).min(limits::SLICES))
        }
        _ => None,
    };
    // Forks that are given at launch do not follow the template's.
    let is_own = shape.width.forks == template.target()?.effective_forks();
    let values =
        [("forks", Some(forks)), ("job_slice_count", slices)].into_iter().filter(|_| is_own);
    let settings = values
        .filter_map(|(key, value)| Some(on_template(evidence.model, wide.template, key, value?)));
    let problem = Problem::Wide { shape: wide.shape, group, others_secs, forks, slices };
    Some(Finding::new(problem, vec![wide], settings.collect()))
}
