//! Poisson streams for the launches that no schedule explains.

use indexmap::IndexMap;
use jiff::tz::TimeZone;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde_json::{Value, json};

use super::rhythm::{Calendar, Rhythm};
use super::{rounded, short};
use crate::import::Draft;
use crate::import::document::{Keys, Yaml, entry, flow, text};
use crate::import::history::{Label, Labels, LaunchType, Values};
use crate::import::notes::Remark;
use crate::import::replay::{Replay, Role};
use crate::model::{Time, limits};
use crate::scenario::table::split_names;

/// Launches that follow each other this closely may be one burst.
const BURST_GAP: Time = Time::from_secs(5);
/// The gap must also be this many times shorter than the usual one.
const BURST_CONTRAST: u64 = 50;
const SMALLEST_BURST: usize = 4;

struct Stream {
    template: Label,
    prompts: Values,
    arrivals: Vec<Time>,
    launches: usize,
}

pub(super) fn write(yaml: &mut Yaml, draft: &mut Draft, replay: &Replay, zone: &TimeZone) {
    let streams = streams(draft, replay);
    if streams.is_empty() {
        return;
    }
    let history = &draft.history;
    if history.launch_span() < Time::WEEK - Time::DAY {
        draft.notes.add(Remark::ShortHistory);
    }
    let calendar = Calendar::new(zone, history.start(), history.launch_span());
    let all = calendar.count(streams.iter().flat_map(|stream| &stream.arrivals));
    let (flat, shared) = (Rhythm::flat(), Rhythm::flat().refined(&all, &calendar));
    let mut is_anchored = [false; 2];
    let lines = streams.iter().map(|stream| {
        let rhythm = shared.refined(&calendar.count(&stream.arrivals), &calendar);
        let keys = stream.keys(&history.labels, calendar.expected(&rhythm).iter().sum());
        let mut line = flow(&keys.into());
        for (axis, key) in Rhythm::KEYS.into_iter().enumerate() {
            let weights = &rhythm.0[axis];
            let list = || flow(&weights.iter().map(|&weight| short(weight)).collect());
            let value = match *weights == shared.0[axis] {
                _ if *weights == flat.0[axis] => continue,
                false => list(),
                true if std::mem::replace(&mut is_anchored[axis], true) => format!("*{key}"),
                true => format!("&{key} {}", list()),
            };
            line.pop();
            line += &format!(", {key}: {value}}}");
        }
        line
    });
    yaml.comment(
        "What people and API clients launch. `hours` (from midnight) and `weekdays` (from Monday)\n\
         multiply the rate; `*hours` repeats the list marked `&hours`.",
    );
    yaml.lines("arrivals", lines);
}

/// Busiest first.
fn streams(draft: &mut Draft, replay: &Replay) -> Vec<Stream> {
    let Draft { history, notes, schedules, fixed, .. } = draft;
    let scheduled: FxHashSet<Label> =
        schedules.iter().filter_map(|it| history.labels.find(&text(it.get("template")))).collect();
    let (mut launches, start) =
        (IndexMap::<_, Vec<Time>, FxBuildHasher>::default(), history.start());
    for (job, part) in history.jobs.iter().zip(&replay.0).filter(|(_, it)| it.role == Role::Launch)
    {
        let name = &history.labels[job.template];
        match job.launch_type {
            LaunchType::Dependency => continue,
            LaunchType::Scheduled if scheduled.contains(&job.template) => continue,
            LaunchType::Scheduled => notes.name(Remark::UnscheduledLaunches, name),
            _ => {}
        }
        let (fixed, given) = (fixed.get(name).copied().unwrap_or_default(), part.prompts);
        let prompts = Values {
            inventory: given.inventory.filter(|_| !fixed.inventory),
            forks: given.forks.filter(|_| !fixed.forks),
            job_slice_count: given.job_slice_count.filter(|_| !fixed.job_slice_count),
            ..given
        };
        launches.entry((job.template, prompts)).or_default().push(Time::of(job.created, start));
    }
    let (mut streams, span) = (vec![], history.launch_span());
    for ((template, prompts), times) in launches {
        let usual_gap = span.micros() / times.len() as u64;
        let gap = BURST_GAP.min(Time::from_micros(usual_gap / BURST_CONTRAST));
        let [mut singles, mut bursts] =
            [(); 2].map(|_| Stream { template, prompts, arrivals: vec![], launches: 0 });
        for run in times.chunk_by(|&earlier, &later| later - earlier <= gap) {
            let is_burst = run.len() >= SMALLEST_BURST;
            let (stream, arrivals) =
                if is_burst { (&mut bursts, &run[..1]) } else { (&mut singles, run) };
            stream.arrivals.extend(arrivals);
            stream.launches += run.len();
        }
        streams.extend([singles, bursts].into_iter().filter(|stream| stream.launches > 0));
    }
    streams.sort_by_key(|stream| std::cmp::Reverse(stream.launches));
    streams
}

impl Stream {
    /// `hours` is the length of the history, weighed by the stream's rhythm.
    fn keys(&self, labels: &Labels, hours: f64) -> Keys {
        let burst =
            (self.launches as f64 / self.arrivals.len() as f64).round().min(limits::BURST.into());
        let rate = match self.launches as f64 / burst / hours {
            hourly if hourly >= 1.0 => format!("{}/h", rounded(hourly, 3)),
            hourly => format!("{}/d", rounded(hourly * 24.0, 3)),
        };
        let groups =
            self.prompts.instance_groups.and_then(|label| split_names(&labels[label]).ok());
        let mut keys = entry(json!({
            "template": labels[self.template],
            "rate": rate,
            "burst": (burst > 1.0).then_some(burst as u64),
            "inventory": self.prompts.inventory.map(|label| &labels[label]),
            "instance_groups": groups,
            "job_slice_count": self.prompts.job_slice_count,
            "callback": self.prompts.callback,
        }));
        keys.extend(self.prompts.forks.map(|forks| ("forks".into(), Value::from(forks))));
        keys
    }
}
