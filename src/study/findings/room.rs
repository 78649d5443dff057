//! Waits for room: on a controller, under a cap, or on a node.

use rustc_hash::FxHashMap;

use super::evidence::{Evidence, Hold, Unexplained, Waiter};
use super::growth::Demand;
use super::settings::{allow_fallback, has_timed_caps, on_group};
use super::{Finding, Problem};
use crate::engine::Cause;
use crate::model::{Caps, GroupId, Level, TemplateId};
use crate::stats::Landing;

/// A group that is less busy than this has room to lend.
const ROOMY: f64 = 0.7;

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

pub(super) fn capacity(evidence: &Evidence, waiters: &mut Unexplained) -> Vec<Finding> {
    let with_nodes = |waiter: &Waiter| {
        let groups = evidence.catalog.route(waiter.shape).choices.iter().map(|choice| choice.group);
        let mut candidates = waiter.home.into_iter().chain(groups);
        candidates.find(|&group| !evidence.model.groups[group].is_container_group)
    };
    let mut landings = None;
    let findings = waiters.claim(Hold::Room, with_nodes).map(|(group, victims)| {
        let (added, settings) = Demand::of(evidence, &victims).grow(evidence, group);
        let problem = match victims.iter().any(|victim| victim.is_overloaded) {
            true => Problem::Overload { group, added },
            false => {
                let landings = landings.get_or_insert_with(|| evidence.picture.landings());
                let is_other =
                    |it: &(TemplateId, f64)| victims.iter().all(|own| own.template != it.0);
                let filled_by = main_user(evidence, landings, group).filter(is_other);
                Problem::Capacity { group, busy: evidence.busy(group), filled_by, added }
            }
        };
        Finding::new(problem, victims, settings)
    });
    findings.collect()
}

/// The template that does most of the work that the group takes, if one does, and its share.
fn main_user(
    evidence: &Evidence,
    landings: &[(Landing, u64)],
    group: GroupId,
) -> Option<(TemplateId, f64)> {
    let work = landings.iter().filter(|(at, _)| at.group == group).filter_map(|(at, jobs)| {
        let user = evidence.waiters.get(&at.template)?;
        Some((at.template, *jobs as f64 * user.run_secs * f64::from(evidence.shape(user).impact)))
    });
    let all: f64 = work.clone().map(|(_, work)| work).sum();
    work.map(|(template, work)| (template, work / all)).find(|&(_, share)| share > 0.5)
}
