//! Schedules that fire together into a group that could take them one after another.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::civil::DateTime;
use rustc_hash::{FxHashMap, FxHashSet};

use super::evidence::{Evidence, Hold, Unexplained, Waiter};
use super::settings::path;
use super::{Finding, Problem};
use crate::engine::Refusal;
use crate::model::{GroupId, Recurrence, Settings, ShapeId, TemplateId, TemplateKind, Time};
use crate::scenario::Override;

/// Schedules repeat, so their first firings show whether they meet.
const FIRINGS: usize = 200;
/// Waves are this many mean run times apart, which leaves time for the slower runs.
const GAP_RUNS: f64 = 1.5;

/// A schedule, and the jobs that a firing of it begins with.
struct Volley {
    schedule: usize,
    jobs: Vec<ShapeId>,
    firings: Vec<Time>,
}

pub(super) fn find(evidence: &Evidence, waiters: &mut Unexplained) -> Vec<Finding> {
    let Evidence { model, catalog, picture, .. } = *evidence;
    let template = |&job: &ShapeId| catalog.shapes[job].template;
    let first_jobs: Vec<_> = catalog.schedules.iter().map(|&it| first_jobs(evidence, it)).collect();
    let mut scheduled = FxHashMap::<TemplateId, f64>::default();
    for (jobs, firings) in first_jobs.iter().zip(&picture.schedules) {
        for job in jobs {
            *scheduled.entry(template(job)).or_default() += evidence.per_run(firings.launched);
        }
    }
    let is_mostly_scheduled = |it: &&Waiter| {
        it.hold == Hold::Room
            && scheduled.get(&it.template).is_some_and(|&jobs| jobs * 2.0 > it.jobs)
    };
    let mut victims: FxHashMap<_, _> =
        waiters.0.iter().copied().filter(is_mostly_scheduled).map(|it| (it.template, it)).collect();
    let crowded: FxHashSet<_> = victims.values().filter_map(|victim| victim.home).collect();

    let end = model.duration.unwrap_or_default().date(model.start);
    let volleys = first_jobs.into_iter().enumerate().filter_map(|(schedule, jobs)| {
        let mut homes = jobs.iter().filter_map(|job| evidence.waiters.get(&template(job))?.home);
        let home = homes.find(|home| crowded.contains(home))?;
        let dates = model.schedules[schedule].rule.between(model.warmup.date(model.start), end);
        let firings = dates.take(FIRINGS).map(|date| Time::of(date, model.start)).collect();
        Some((home, Volley { schedule, jobs, firings }))
    });
    let volleys: Vec<_> = volleys.collect();

    let (mut findings, mut seen, mut explained) =
        (vec![], FxHashSet::default(), FxHashSet::default());
    for ((group, at), mut together) in meetings(&volleys) {
        together.retain(|volley| seen.insert(volley.schedule));
        let jobs = || together.iter().flat_map(|volley| &volley.jobs).map(template);
        if jobs().any(|template| victims.contains_key(&template))
            && let Some((problem, settings)) = stagger(evidence, &together, group, at)
        {
            let own = jobs().filter_map(|template| victims.remove(&template)).collect();
            explained.extend(jobs());
            findings.push(Finding::new(problem, own, settings));
        }
    }
    waiters.0.retain(|it| !(explained.contains(&it.template) && is_mostly_scheduled(it)));
    findings
}

fn first_jobs(evidence: &Evidence, id: ShapeId) -> Vec<ShapeId> {
    let shape = &evidence.catalog.shapes[id];
    if shape.job_type.holds_capacity() {
        return vec![id];
    }
    let mut follows = FxHashSet::<u32>::default();
    if let TemplateKind::Workflow(workflow) = &evidence.model.templates[shape.template].kind {
        for node in &workflow.nodes {
            follows.extend(
                node.success_nodes.iter().chain(&node.failure_nodes).chain(&node.always_nodes),
            );
        }
    }
    let roots = (0..).zip(&shape.children).filter(|(node, _)| !follows.contains(node));
    roots.flat_map(|(_, &child)| first_jobs(evidence, child)).collect()
}

/// The polls at which several schedules send jobs to one group, the largest first.
fn meetings(volleys: &[(GroupId, Volley)]) -> Vec<((GroupId, Time), Vec<&Volley>)> {
    let mut polls = BTreeMap::<_, Vec<_>>::new();
    for (home, volley) in volleys {
        for firing in &volley.firings {
            let poll = firing.next_tick(Settings::SCHEDULE_POLL, Time::ZERO);
            polls.entry((*home, poll)).or_default().push(volley);
        }
    }
    let mut meetings: Vec<_> = polls.into_iter().filter(|(_, all)| all.len() > 1).collect();
    meetings.sort_by_key(|(_, all)| Reverse(all.len()));
    meetings
}

/// None if the schedules fit at once, or would not fit between two firings however they are spread.
fn stagger(
    evidence: &Evidence,
    together: &[&Volley],
    group: GroupId,
    at: Time,
) -> Option<(Problem, Vec<Override>)> {
    let waves = waves(evidence, together);
    let count = waves.last().filter(|&&last| last > 0)? + 1;
    let jobs = together.iter().flat_map(|volley| &volley.jobs);
    let waiters =
        jobs.filter_map(|&job| evidence.waiters.get(&evidence.catalog.shapes[job].template));
    let run_secs = waiters.map(|waiter| waiter.run_secs).fold(0.0, f64::max);
    let periods = together.iter().flat_map(|it| it.firings.windows(2).map(|two| two[1] - two[0]));
    let spread = periods.min().unwrap_or(Time::DAY).micros() / u64::from(count);
    let wanted = Time::from_secs_f64(run_secs * GAP_RUNS).max(Time::MINUTE);
    let unit = Time::MINUTE.times(if wanted > Time::MINUTE.times(10) { 5 } else { 1 });
    let widest = Time::MINUTE.times(spread / Time::MINUTE.micros());
    let gap = wanted.next_tick(unit, Time::ZERO).min(widest);

    let later = together.iter().zip(waves).filter(|&(_, wave)| wave > 0);
    let settings = later.map(|(volley, wave)| delayed(evidence, volley, gap.times(wave.into())));
    let settings = settings.collect::<Option<_>>().unwrap_or_default();
    let schedules = together.iter().map(|volley| volley.schedule).collect();
    (gap.secs() > run_secs)
        .then_some((Problem::Collision { schedules, at, group, waves: count, gap }, settings))
}

/// Each schedule's wave, from 0: a wave takes as many as an idle site has room for.
fn waves(evidence: &Evidence, together: &[&Volley]) -> Vec<u32> {
    let (mut site, mut wave, mut placed) = (evidence.idle.clone(), 0, vec![]);
    let waves = together.iter().map(|volley| {
        for is_last_try in [placed.is_empty(), true] {
            let fits = volley.jobs.iter().all(|&job| match site.decide(job) {
                Ok(spot) => {
                    site.occupy(job, spot.as_ref());
                    placed.push((job, spot));
                    true
                }
                Err(refusal) => matches!(refusal, Refusal::Lock(_)),
            });
            if fits || is_last_try {
                break;
            }
            placed.drain(..).for_each(|(job, spot)| site.release(job, spot.as_ref()));
            wave += 1;
        }
        wave
    });
    waves.collect()
}

/// The schedule with a later `DTSTART`. None if that does not move it, as under `BYHOUR`.
fn delayed(evidence: &Evidence, volley: &Volley, by: Time) -> Option<Override> {
    const FORM: &str = "%Y%m%dT%H%M%S";
    let model = evidence.model;
    let path = path("schedules", &model.schedules[volley.schedule].name, "rrule");
    let rule = evidence.source.get(&path).ok()?.pop()?;
    let mut parts: Vec<String> = rule.split_whitespace().map(String::from).collect();
    let start = parts.iter_mut().find(|part| part.starts_with("DTSTART"))?;
    let date = start.rsplit(':').next()?.trim_end_matches('Z');
    let later = DateTime::strptime(FORM, date).ok()?;
    let later = later.checked_add(std::time::Duration::from_micros(by.micros())).ok()?;
    *start = start.replace(date, &later.strftime(FORM).to_string());

    let (rule, first) = (parts.join(" "), *volley.firings.first()?);
    let (from, due) = (first.date(model.start), (first + by).date(model.start));
    let until = (first + by + Time::SECOND).date(model.start);
    let has_moved = Recurrence::parse(&rule).ok()?.between(from, until).next() == Some(due);
    has_moved.then(|| Override::new(&path, rule))
}
