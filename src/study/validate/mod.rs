//! A replay set beside the history that it came from.

mod pairing;
mod result;

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

pub(super) use pairing::{Pair, Pairing};
pub use result::*;

use super::{Progress, Simulation, SimulationError};
use crate::import::History;
use crate::model::{Model, Time};

/// How many of the jobs that differ most are listed.
const LISTED_JOBS: usize = 10;
/// How many stretches of time the waits are followed through.
const STRETCHES: u64 = 72;

/// Recorded and simulated waits.
#[derive(Default)]
struct Tally {
    waits: [Vec<Time>; 2],
    matched: usize,
}

/// Runs `replay`, whose launches carry the ids of `history`, and compares the two.
pub fn validate(
    replay: &Simulation,
    history: &History,
    progress: &Progress,
) -> Result<Validation, SimulationError> {
    let model = &replay.model;
    let pairing = Pairing::new(model, &replay.catalog, history, progress)?;
    let mut overall = Tally::default();
    let [mut groups, mut templates] = [(); 2].map(|_| FxHashMap::<&str, Tally>::default());
    let width = history.span().micros().div_ceil(STRETCHES);
    let mut stretches = [[(0.0, 0.0); STRETCHES as usize]; 2];
    let mut count = |side: usize, (template, group), (created, wait): (Time, Time), is_matched| {
        let group = Option::map(group, |name| groups.entry(name).or_default());
        for tally in [&mut overall, templates.entry(template).or_default()].into_iter().chain(group)
        {
            tally.waits[side].push(wait);
            tally.matched += usize::from(is_matched);
        }
        let (sum, jobs) =
            &mut stretches[side][(created.micros() / width).min(STRETCHES - 1) as usize];
        (*sum, *jobs) = (*sum + wait.secs(), *jobs + 1.0);
    };
    for pair in pairing.pairs() {
        let group = pair.past.instance_group.map(|name| &history.labels[name]);
        count(
            0,
            (&history.labels[pair.past.template], group),
            (pair.created, pair.wait()),
            pair.is_matched(),
        );
    }
    for job in pairing.pairs().filter_map(|pair| pair.replayed).chain(&pairing.extra) {
        let names = (&*model.templates[job.template].name, Some(&*model.groups[job.group].name));
        count(1, names, (job.created, job.wait()), false);
    }

    let share = |is_so: fn(&Pair) -> Option<bool>| {
        let answers = pairing.pairs().filter_map(|pair| is_so(&pair));
        let (yes, all) =
            answers.fold((0, 0), |(yes, all), is_so| (yes + usize::from(is_so), all + 1));
        ratio(yes, all)
    };
    let same_group = share(|pair| pair.is_same_group);
    let mut unmatched: Vec<Pair> = pairing.pairs().filter(|pair| !pair.is_matched()).collect();
    let difference = |pair: &Pair| difference(pair, model, history);

    let missing = unmatched.extract_if(.., |pair| pair.replayed.is_none()).count();
    let first_difference = unmatched.first().and_then(difference);
    unmatched.sort_by_key(|pair| Reverse(pair.error()));
    Ok(Validation {
        overall: overall.agreement(),
        same_start: share(|pair| Some(pair.is_on_time())),
        same_group,
        same_node: share(|pair| pair.is_same_node),
        missing,
        extra: pairing.extra.len(),
        groups: if same_group.is_some() { parts(groups) } else { vec![] },
        templates: parts(templates),
        first_difference,
        largest_differences: unmatched.iter().take(LISTED_JOBS).filter_map(difference).collect(),
        percentiles: overall.waits.each_ref().map(|waits| {
            (1..100).filter_map(|nth| Some((nth as f64 / 100.0, percentile(waits, nth)?))).collect()
        }),
        timeline: stretches.map(|stretches| {
            let middles = (0..).map(|nth| Time::from_micros(nth * width + width / 2).secs());
            let busy = middles.zip(stretches).filter(|(_, (_, jobs))| *jobs > 0.0);
            busy.map(|(at, (sum, jobs))| (at, sum / jobs)).collect()
        }),
    })
}

impl Tally {
    /// Leaves the waits sorted.
    fn agreement(&mut self) -> Agreement {
        let [recorded, simulated] = self.waits.each_mut().map(|waits| {
            waits.sort_unstable();
            let figures = || {
                let [p50, p95, p99, max] = [50, 95, 99, 100].map(|nth| percentile(waits, nth));
                let mean = waits.iter().map(|wait| wait.secs()).sum::<f64>() / waits.len() as f64;
                Some(Waits { mean, p50: p50?, p95: p95?, p99: p99?, max: max? })
            };
            Side { jobs: waits.len(), wait: figures() }
        });
        Agreement { matched: ratio(self.matched, recorded.jobs), recorded, simulated }
    }
}

fn parts(tallies: FxHashMap<&str, Tally>) -> Vec<Part> {
    let part =
        |(name, mut tally): (&str, Tally)| Part { name: name.into(), agreement: tally.agreement() };
    let mut parts: Vec<_> = tallies.into_iter().map(part).collect();
    parts.sort_by_cached_key(|Part { name, agreement: Agreement { recorded, simulated, .. } }| {
        let total = |side: &Side| side.wait.map_or(0.0, |wait| wait.mean) * side.jobs as f64;
        (
            Reverse((total(recorded) - total(simulated)).abs() as u64),
            Reverse(recorded.jobs),
            name.clone(),
        )
    });
    parts
}

fn difference(pair: &Pair, model: &Model, history: &History) -> Option<Difference> {
    let (job, group) = (pair.replayed?, pair.past.instance_group);
    Some(Difference {
        id: pair.past.id,
        template: history.labels[pair.past.template].into(),
        created: pair.past.created,
        recorded: Start {
            after: pair.wait().secs(),
            group: group.map(|it| history.labels[it].into()),
        },
        simulated: Start {
            after: (job.started - pair.created).secs() - (pair.created - job.started).secs(),
            group: Some(model.groups[job.group].name.clone()),
        },
    })
}

fn ratio(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn percentile(sorted: &[Time], nth: usize) -> Option<f64> {
    Some(sorted.get((sorted.len() * nth).div_ceil(100).checked_sub(1)?)?.secs())
}
