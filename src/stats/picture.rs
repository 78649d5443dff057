//! What is only ever summed over replications: series over time, the week's waits, where jobs
//! landed, and what schedules did. Sums of whole numbers do not depend on which thread ends first.

use rustc_hash::FxHashMap;

use super::gauge::{Area, Gauge};
use super::layout::Layout;
use super::meters::Meters;
use super::queues::Queue;
use crate::engine::Spot;
use crate::model::{GroupId, Level, Model, TemplateId, Time, WEEK_HOURS, WeekClock};

const MOST_STEPS: u64 = 500;
/// Thousands of groups get fewer steps each.
const MOST_POINTS: u64 = 250_000;
const ROUND_STEP_SECS: [u64; 17] =
    [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];

/// The started jobs that were created in some period.
#[derive(Clone, Copy, Debug, Default)]
pub struct MeanWait {
    /// How many, in all replications together.
    pub jobs: u64,
    total: Area,
}

impl MeanWait {
    /// Their mean wait, if there are any.
    pub fn secs(self) -> Option<f64> {
        (self.jobs > 0).then(|| self.total as f64 / 1e6 / self.jobs as f64)
    }

    #[inline]
    fn add(&mut self, other: Self) {
        (self.jobs, self.total) = (self.jobs + other.jobs, self.total + other.total);
    }
}

/// The means of one step of a series, over the step and over the replications.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    /// When the step begins.
    pub at: Time,
    /// Waiting jobs.
    pub queue: f64,
    /// None where there is no capacity.
    pub utilization: Option<f64>,
    /// Running jobs, if the series is a container group's.
    pub pods: f64,
}

/// The jobs of one template that one group took at one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "each field is documented by its type")]
pub struct Landing {
    pub template: TemplateId,
    pub level: Level,
    pub group: GroupId,
}

/// What one schedule did, in all replications together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Firings {
    /// Firings that launched a job.
    pub launched: u64,
    /// Firings that were dropped.
    pub skipped: u64,
}

/// Queue, used, available and pods, each from time zero to the end of a step.
type Areas = [Area; 4];

/// How runs went over time and place. Series run from time zero, warm-up included.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// The length of each step of a series; the last may be shorter.
    pub step: Time,
    /// Where the series end: `duration`, or else the last job's end in the first replication.
    pub until: Time,
    /// The longest that the overall queue was in each step, in any replication.
    pub queue_peaks: Vec<u64>,
    /// Waits by the step in which the job was created.
    pub waits_by_step: Vec<MeanWait>,
    /// Waits by the local hour of creation, from Monday 00:00.
    pub waits_by_hour: Vec<MeanWait>,
    /// For each of the model's schedules.
    pub schedules: Vec<Firings>,
    landings: FxHashMap<Landing, u64>,
    /// Step after step, the overall row and then each group's.
    areas: Vec<Areas>,
    rows: usize,
    replications: u64,
}

impl Picture {
    /// The series of a group, or the overall one.
    pub fn series(&self, group: Option<GroupId>) -> impl Iterator<Item = Point> {
        let row = group.map_or(Layout::OVERALL, Layout::row_of);
        let mut before = Areas::default();
        (0..).zip(self.areas.iter().skip(row).step_by(self.rows.max(1))).map(
            move |(step, areas)| {
                let [queue, used, available, pods] =
                    [0, 1, 2, 3].map(|of| (areas[of] - before[of]) as f64);
                before = *areas;
                let at = self.step.times(step);
                let micros =
                    self.step.min(self.until - at).micros() as f64 * self.replications as f64;
                let utilization = (available > 0.0).then(|| used / available);
                Point { at, queue: queue / micros, utilization, pods: pods / micros }
            },
        )
    }

    /// The placed jobs of all replications together, in order of template, level and group.
    pub fn landings(&self) -> Vec<(Landing, u64)> {
        let mut landings: Vec<_> = self.landings.iter().map(|(&at, &jobs)| (at, jobs)).collect();
        landings.sort_unstable();
        landings
    }

    pub(crate) fn add(&mut self, other: Self) {
        fn each<T: Copy>(sums: &mut [T], parts: &[T], add: impl Fn(&mut T, T)) {
            sums.iter_mut().zip(parts).for_each(|(sum, &part)| add(sum, part));
        }
        if self.replications == 0 {
            *self = other;
            return;
        }
        self.replications += other.replications;
        each(&mut self.queue_peaks, &other.queue_peaks, |peak, other| *peak = other.max(*peak));
        each(&mut self.waits_by_step, &other.waits_by_step, MeanWait::add);
        each(&mut self.waits_by_hour, &other.waits_by_hour, MeanWait::add);
        each(self.areas.as_flattened_mut(), other.areas.as_flattened(), |sum, part| *sum += part);
        each(&mut self.schedules, &other.schedules, |sum, part| {
            (sum.launched, sum.skipped) =
                (sum.launched + part.launched, sum.skipped + part.skipped);
        });
        for (landing, jobs) in other.landings {
            *self.landings.entry(landing).or_default() += jobs;
        }
    }
}

/// Draws the picture of a run in progress.
pub(super) struct Painter<'m> {
    pub picture: Picture,
    pub queue: Gauge,
    pub next_step: Time,
    wall: WeekClock<'m>,
}

impl<'m> Painter<'m> {
    pub fn new(model: &'m Model, until: Time) -> Self {
        let rows = 1 + model.groups.len();
        let least = until.micros().div_ceil(MOST_STEPS.min(MOST_POINTS / rows as u64));
        let round =
            ROUND_STEP_SECS.map(Time::from_secs).into_iter().find(|it| it.micros() >= least);
        let step = round.unwrap_or(Time::from_micros(least).next_tick(Time::DAY, Time::ZERO));
        let picture = Picture {
            step,
            until,
            waits_by_step: vec![
                MeanWait::default();
                until.micros().div_ceil(step.micros()) as usize
            ],
            waits_by_hour: vec![MeanWait::default(); WEEK_HOURS],
            schedules: vec![Firings::default(); model.schedules.len()],
            rows,
            replications: 1,
            ..Picture::default()
        };
        let next_step = if until > Time::ZERO { step.min(until) } else { Time::NEVER };
        let wall = WeekClock::new(&model.time_zone, model.start);
        Self { picture, queue: Gauge::default(), next_step, wall }
    }

    pub fn end_step(&mut self, queues: &[Queue], meters: &Meters) {
        let (now, picture) = (self.next_step, &mut self.picture);
        picture.queue_peaks.push(self.queue.cut(now).peak);
        picture.areas.extend(queues.iter().zip(meters.of_rows()).map(|(queue, meter)| {
            let gauges = [
                Some(&queue.length),
                Some(&meter.used),
                Some(&meter.available),
                meter.pods.as_deref(),
            ];
            gauges.map(|gauge| gauge.map_or(0, |gauge| gauge.area_until(now)))
        }));
        self.next_step =
            if now < picture.until { (now + picture.step).min(picture.until) } else { Time::NEVER };
    }

    #[inline]
    pub fn land(&mut self, template: TemplateId, spot: &Spot) {
        let landing = Landing { template, level: spot.level, group: spot.group };
        *self.picture.landings.entry(landing).or_default() += 1;
    }

    #[inline]
    pub fn add_wait(&mut self, created: Time, wait: Time, is_in_window: bool) {
        let job = MeanWait { jobs: 1, total: wait.micros().into() };
        let step = (created.micros() / self.picture.step.micros()) as usize;
        if let Some(waits) = self.picture.waits_by_step.get_mut(step) {
            waits.add(job);
        }
        if is_in_window {
            let hour = self.wall.read(created).0.micros() / Time::HOUR.micros();
            self.picture.waits_by_hour[hour as usize].add(job);
        }
    }
}
