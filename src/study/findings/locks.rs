//! Waits that more nodes would not shorten: locks, job limits and updates on launch.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::evidence::{Evidence, Hold, SHARE_OF_RUN, Unexplained, Waiter};
use super::growth::Demand;
use super::settings::{on_template, set};
use super::{Finding, Problem};
use crate::engine::Cause;
use crate::model::{Figure, GroupId, JobType, Lock, LockId, Settings, Shape, TemplateId, Time};
use crate::scenario::Override;
use crate::stats::RowId;

/// A group that is busier than this has no room for a template's jobs to overlap.
const CROWDED: f64 = 0.85;
/// An advised cache timeout spans this many gaps between launches.
const LAUNCHES_FOR_EACH_UPDATE: f64 = 5.0;
const ROUND_TIMEOUT_MINUTES: [u64; 6] = [5, 15, 30, 60, 240, 1440];

/// Only these have `allow_simultaneous`, and count towards `schedule_max_jobs`.
fn is_playbook_or_workflow(shape: &Shape) -> bool {
    matches!(shape.job_type, JobType::Job | JobType::WorkflowJob)
}

pub(super) fn one_at_a_time(evidence: &Evidence, waiters: &mut Unexplained) -> Vec<Finding> {
    let blame = |waiter| is_playbook_or_workflow(evidence.shape(waiter)).then_some(waiter.template);
    let findings = waiters.claim(Hold::OwnLock, blame).map(|(_, victims)| {
        let (crowded, settings) = allow_overlap(evidence, victims[0]);
        Finding::new(Problem::OneAtATime { crowded }, victims, settings)
    });
    findings.collect()
}

/// Where its groups have no room for a second job, lifting the lock alone would gain nothing.
fn allow_overlap(evidence: &Evidence, waiter: &Waiter) -> (Option<GroupId>, Vec<Override>) {
    let mut settings =
        vec![on_template(evidence.model, waiter.template, "allow_simultaneous", true)];
    let queued = queued_child(evidence, waiter);
    let waiter = queued.unwrap_or(waiter);
    let (model, demand) = (evidence.model, Demand::of(evidence, &[waiter]));
    let groups = evidence.catalog.route(waiter.shape).choices.iter().map(|choice| choice.group);
    let (mut slots, mut usable) = (0.0, 0.0);
    for group in groups.filter(|&group| evidence.accepts(group, waiter.shape)) {
        let own = demand.slots_in(model, group);
        slots += own;
        usable += own * (CROWDED - evidence.busy(group).unwrap_or(0.0)).max(f64::MIN_POSITIVE);
    }
    let crowded = waiter
        .home
        .filter(|_| queued.is_some() || slots < 2.0 || usable < demand.shortfall.max(1e-9));
    settings.extend(crowded.into_iter().flat_map(|group| demand.grow(evidence, group).1));
    (crowded, settings)
}

/// A workflow holds its lock while its nodes or slices wait for room. This is the one that waits
/// most, if that makes the workflow much longer.
fn queued_child<'e>(evidence: &'e Evidence, waiter: &'e Waiter) -> Option<&'e Waiter> {
    let mut below = IndexSet::<_>::from([waiter.shape]);
    let mut visited = 0;
    while let Some(&shape) = below.get_index(visited) {
        below.extend(evidence.catalog.shapes[shape].children.iter().copied());
        visited += 1;
    }
    let templates = below.iter().map(|&shape| evidence.catalog.shapes[shape].template);
    let children = templates.filter_map(|template| evidence.waiters.get(&template));
    let most =
        children.max_by(|one, other| one.secs(Hold::Room).total_cmp(&other.secs(Hold::Room)));
    most.filter(|child| child.secs(Hold::Room) > SHARE_OF_RUN * waiter.run_secs)
}

pub(super) fn limits(evidence: &Evidence, waiters: &mut Unexplained) -> Vec<Finding> {
    const KEY: &str = "max_concurrent_jobs";
    let model = evidence.model;
    let fullest_limit = |waiter| {
        let limits = evidence.shape(waiter).waits_for.iter().filter_map(|&lock| {
            let lock = evidence.catalog.locks[lock];
            let (row, setting) = match lock {
                Lock::TemplateLimit(id, _) => (RowId::Template(id), on_template(model, id, KEY, 0)),
                Lock::OrganizationLimit(id, _) => {
                    let name = &model.organizations[id].name;
                    (RowId::Organization(id), set("organizations", name, KEY, 0))
                }
                _ => return None,
            };
            Some((evidence.running(row) / f64::from(lock.places()), (lock, setting)))
        });
        Some(limits.max_by(|one, other| one.0.total_cmp(&other.0))?.1)
    };
    let claimed = waiters.claim(Hold::Limit, fullest_limit);
    claimed.map(|((lock, lift), all)| Finding::new(Problem::Limit(lock), all, vec![lift])).collect()
}

/// An update on launch whose cache has mostly expired by the time of the next launch.
struct Eager<'e> {
    update: &'e Waiter,
    advised: Option<Time>,
}

/// The updates of that kind which a job needs, directly or for an inventory source.
fn eager_updates<'e>(evidence: &'e Evidence, shape: &Shape) -> Vec<Eager<'e>> {
    let mut eager = vec![];
    for shape in shape.dependencies.iter().map(|&update| &evidence.catalog.shapes[update]) {
        eager.extend(eager_updates(evidence, shape));
        let update = evidence.waiters.get(&shape.template).filter(|update| update.jobs > 1.0);
        let updates = evidence.model.templates[shape.template].updates();
        let Some((update, updates)) = update.zip(updates) else { continue };
        let timeout = updates.cache_timeout.secs();
        let cycle = evidence.window_secs / update.jobs;
        if timeout == 0.0 || cycle - update.run_secs - timeout > timeout {
            let wanted = (cycle - timeout) * LAUNCHES_FOR_EACH_UPDATE;
            let mut round = ROUND_TIMEOUT_MINUTES.into_iter().map(|it| Time::MINUTE.times(it));
            eager.push(Eager { update, advised: round.find(|it| it.secs() >= wanted) });
        }
    }
    eager
}

pub(super) fn cache_timeouts(evidence: &Evidence, waiters: &mut Unexplained) -> Vec<Finding> {
    let slowest_update = |waiter: &Waiter| {
        let eager = eager_updates(evidence, evidence.shape(waiter)).into_iter();
        let slowest =
            eager.max_by(|one, other| one.update.run_secs.total_cmp(&other.update.run_secs));
        let slowest =
            slowest.filter(|_| waiter.waits_more_for(Cause::Dependency, Cause::SyncLock))?;
        Some((slowest.update.template, slowest.advised))
    };
    let findings = waiters.claim(Hold::Sync, slowest_update).map(|((update, advised), victims)| {
        // Updates run side by side, so the next slowest would take over the wait.
        let eager =
            victims.iter().flat_map(|victim| eager_updates(evidence, evidence.shape(victim)));
        let settings = eager.map(|Eager { update, advised }| match advised {
            Some(time) => {
                on_template(evidence.model, update.template, "update_cache_timeout", time)
            }
            None => on_template(evidence.model, update.template, "update_on_launch", false),
        });
        let settings = settings.collect::<IndexSet<_>>().into_iter().collect();
        let updates = evidence.waiters[&update].jobs;
        Finding::new(Problem::CacheTimeout { update, updates, advised }, victims, settings)
    });
    findings.collect()
}

pub(super) fn syncs(evidence: &Evidence, waiters: &mut Unexplained) -> Vec<Finding> {
    let mut busiest = FxHashMap::<LockId, &Waiter>::default();
    for holder in evidence.waiters.values() {
        for &lock in &evidence.shape(holder).holds {
            if matches!(evidence.catalog.locks[lock], Lock::Project(_) | Lock::Inventory(_)) {
                let known = busiest.entry(lock).or_insert(holder);
                *known = if holder.running > known.running { holder } else { known };
            }
        }
    }
    let blame = |waiter: &Waiter| -> Option<TemplateId> {
        let holders = evidence.shape(waiter).waits_for.iter().filter_map(|lock| busiest.get(lock));
        let holder = holders.max_by(|one, other| one.running.total_cmp(&other.running))?;
        waiter.waits_more_for(Cause::SyncLock, Cause::Dependency).then_some(holder.template)
    };
    let findings = waiters.claim(Hold::Sync, blame).map(|(holder, victims)| {
        let share = evidence.waiters[&holder].running.min(1.0);
        Finding::new(Problem::SyncLock { holder, share }, victims, vec![])
    });
    findings.collect()
}

/// A sync that a schedule skips for its cache timeout is meant to be skipped.
pub(super) fn dropped_firings(evidence: &Evidence, waiters: &mut Unexplained) -> Vec<Finding> {
    const LEAST_SHARE: f64 = 0.01;
    let Evidence { model, catalog, picture, .. } = *evidence;
    let mut findings = vec![];
    for (schedule, (counts, &shape)) in picture.schedules.iter().zip(&catalog.schedules).enumerate()
    {
        let (shape, dropped) = (&catalog.shapes[shape], evidence.per_run(counts.skipped));
        let firings = evidence.per_run(counts.launched) + dropped;
        let is_stranded =
            || evidence.figure(RowId::Template(shape.template), Figure::NeverStarted) > 0.0;
        if dropped <= firings * LEAST_SHARE || !is_playbook_or_workflow(shape) || is_stranded() {
            continue;
        }
        let waiter = evidence.waiters.get(&shape.template);
        // As many would run at once if no firing were dropped; twice that leaves room for chance.
        let running = waiter.map_or(0.0, |it| it.running * firings / (firings - dropped).max(1.0));
        let (wanted, allowed) = ((2.0 * running).ceil() as u32, model.settings.schedule_max_jobs);
        let raise = |to: u32| Override::new("settings.schedule_max_jobs", to);
        let (behind, settings) = match waiter.filter(|it| it.held_secs() > it.run_secs) {
            Some(waiter) if waiter.hold == Hold::OwnLock => {
                waiters.0.retain(|other| other.template != waiter.template);
                let mut settings = allow_overlap(evidence, waiter).1;
                settings.extend((wanted > allowed).then(|| raise(wanted)));
                (Some(Cause::OwnLock), settings)
            }
            Some(waiter) => (waiter.causes.main(), vec![]),
            None => {
                let least = allowed.saturating_mul(2).max(Settings::default().schedule_max_jobs);
                (None, vec![raise(wanted.max(least))])
            }
        };
        let problem = Problem::DroppedFirings { schedule, dropped, firings, behind };
        let finding = Finding::new(problem, waiter.into_iter().collect(), settings);
        findings.push(Finding { templates: vec![shape.template], jobs: dropped, ..finding });
    }
    findings
}
