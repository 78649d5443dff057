//! Waits for room: on a controller, under a cap, or on a node.

use rustc_hash::FxHashMap;

use super::evidence::{Evidence, Hold, Unexplained, Waiter};
use super::growth::Demand;
use super::settings::{allow_fallback, has_timed_caps, on_group, on_template};
use super::{Finding, Problem};
use crate::engine::Cause;
use crate::model::{Caps, GroupId, Level};

/// A group that is less busy than this has room to lend.
const ROOMY: f64 = 0.7;
/// A wide job is at least this many times the size of those that pass it.
const WIDER: u32 = 2;
/// It waits at least this many times as long as they do.
const LONGER: f64 = 3.0;
/// They do at least this share of the group's work.
const NARROW_SHARE: f64 = 0.25;

pub(super) fn control(evidence: &Evidence, waiters: &mut Unexplained) -> Vec<Finding> {
    let findings = waiters.claim(Hold::Control, |_| Some(())).map(|((), victims)| {
        let demand = Demand { is_for_control: true, ..Demand::of(evidence, &victims) };
        let (added, settings) = demand.grow(evidence, GroupId::CONTROL_PLANE);
        Finding::new(Problem::Control { added }, victims, settings)
    });
    findings.collect()
}

/// The first of its groups that has a cap, if caps are what it mostly waits for.
fn capped_group(evidence: &Evidence, waiter: &Waiter, is_container: bool) -> Option<GroupId> {
    let model = evidence.model;
    let mut groups = evidence.catalog.route(waiter.shape).choices.iter().map(|choice| choice.group);
    let capped =
        groups.find(|&id| model.groups[id].caps != Caps::default() || has_timed_caps(model, id))?;
    let is_blamed = waiter.waits_more_for(Cause::GroupCap, Cause::Capacity);
    (is_blamed && model.groups[capped].is_container_group == is_container).then_some(capped)
}

/// Without caps, a group's nodes still take no more than they have room for.
pub(super) fn caps_on_nodes(evidence: &Evidence, waiters: &mut Unexplained) -> Vec<Finding> {
    let model = evidence.model;
    let claimed = waiters.claim(Hold::Room, |waiter| capped_group(evidence, waiter, false));
    let findings = claimed.map(|(group, victims)| {
        let Caps { max_concurrent_jobs, max_forks } = model.groups[group].caps;
        let caps = [("max_concurrent_jobs", max_concurrent_jobs), ("max_forks", max_forks)];
        let lasting = caps.into_iter().filter(|cap| cap.1 > 0 && !has_timed_caps(model, group));
        let settings = lasting.map(|(key, _)| on_group(model, group, key, 0)).collect();
        let busy = evidence.busy_while(group, group);
        Finding::new(Problem::GroupCap { group, busy }, victims, settings)
    });
    findings.collect()
}

pub(super) fn caps_on_pods(evidence: &Evidence, waiters: &mut Unexplained) -> Vec<Finding> {
    let claimed = waiters.claim(Hold::Room, |waiter| capped_group(evidence, waiter, true));
    let findings = claimed.map(|(group, victims)| {
        let settings = Demand::of(evidence, &victims).grow(evidence, group).1;
        Finding::new(Problem::GroupCap { group, busy: None }, victims, settings)
    });
    findings.collect()
}

pub(super) fn prohibitions(evidence: &Evidence, waiters: &mut Unexplained) -> Vec<Finding> {
    let mut known = FxHashMap::default();
    let mut busy_while = |group, home| {
        *known.entry((group, home)).or_insert_with(|| evidence.busy_while(group, home))
    };
    let blame = |waiter: &Waiter| {
        let (route, home) = (evidence.catalog.route(waiter.shape), waiter.home?);
        let by = route.cut_by.filter(|&level| level != Level::Launch)?;
        let open = route.cut_off.iter().find(|choice| {
            evidence.accepts(choice.group, waiter.shape)
                && busy_while(choice.group, home).is_none_or(|busy| busy < ROOMY)
        })?;
        Some((
            allow_fallback(evidence.model, evidence.shape(waiter), open.level),
            by,
            open.group,
            home,
        ))
    };
    let findings =
        waiters.claim(Hold::Room, blame).map(|((settings, by, cut_off, home), victims)| {
            let (shape, busy) = (victims[0].shape, evidence.busy_while(cut_off, home));
            Finding::new(Problem::Prohibition { shape, by, cut_off, busy }, victims, settings)
        });
    findings.collect()
}

pub(super) fn wide_jobs(evidence: &Evidence, waiters: &mut Unexplained) -> Vec<Finding> {
    let mut neighbours = FxHashMap::<_, Vec<_>>::default();
    evidence.waiters.values().for_each(|it| neighbours.entry(it.home).or_default().push(it));
    // In an overloaded group the wide jobs starve first, but making them narrow is no cure.
    neighbours.retain(|home, all| {
        let demand = Demand::of(evidence, all);
        let unmet = |home| demand.shortfall / demand.slots_in(evidence.model, home);
        home.is_some_and(|home| evidence.busy(home).unwrap_or(0.0) + unmet(home) < 1.0)
    });
    let mut findings = vec![];
    waiters.0.retain(|&waiter| {
        let neighbours = neighbours.get(&waiter.home).filter(|_| waiter.hold == Hold::Room);
        let finding = neighbours.and_then(|all| passed_over(evidence, waiter, all));
        finding.map(|finding| findings.push(finding)).is_none()
    });
    findings
}

fn passed_over(evidence: &Evidence, wide: &Waiter, neighbours: &[&Waiter]) -> Option<Finding> {
    let shape = evidence.shape(wide);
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

    let forks = (Demand::of(evidence, &narrow).impact.round() as u32 - 1).max(1);
    // Forks that are given at launch do not follow the template's.
    let is_own =
        shape.width.forks == evidence.model.templates[wide.template].target()?.effective_forks();
    let settings = is_own.then(|| on_template(evidence.model, wide.template, "forks", forks));
    let problem = Problem::Wide { shape: wide.shape, group, others_secs, forks };
    (forks + 1 < shape.impact).then(|| Finding::new(problem, vec![wide], Vec::from_iter(settings)))
}

pub(super) fn capacity(evidence: &Evidence, waiters: &mut Unexplained) -> Vec<Finding> {
    let with_nodes = |waiter: &Waiter| {
        let groups = evidence.catalog.route(waiter.shape).choices.iter().map(|choice| choice.group);
        let mut candidates = waiter.home.into_iter().chain(groups);
        candidates.find(|&group| !evidence.model.groups[group].is_container_group)
    };
    let findings = waiters.claim(Hold::Room, with_nodes).map(|(group, victims)| {
        let (added, settings) = Demand::of(evidence, &victims).grow(evidence, group);
        let problem = match victims.iter().any(|victim| victim.is_overloaded) {
            true => Problem::Overload { group, added },
            false => Problem::Capacity { group, busy: evidence.busy(group), added },
        };
        Finding::new(problem, victims, settings)
    });
    findings.collect()
}
