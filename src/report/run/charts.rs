//! The charts of a run.

use super::RunReport;
use super::words::cause_name;
use crate::engine::Cause;
use crate::model::{Breakdown, Figure, GroupId, Level, Time, Unit};
use crate::report::chart::{self, Axis, Chart, Series, Stack};
use crate::report::output::ResultFile;
use crate::report::{Figures, human};
use crate::stats::{MeanWait, Picture, Point};

/// Groups in one chart over time.
const MOST_LINES: usize = 5;
const MOST_BARS: usize = 10;
/// Where the bars of the distribution of waits end, in seconds.
const WAIT_BOUNDS: [u64; 15] =
    [0, 1, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 7200, 21_600, 86_400, 604_800];

/// A chart is absent where it would show nothing.
pub(super) struct Charts {
    pub causes: Option<Chart>,
    pub template_causes: Option<Chart>,
    pub waits: Option<Chart>,
    pub queue: Chart,
    pub utilization: Option<Chart>,
    pub pods: Option<Chart>,
    pub week: Option<Chart>,
    pub placements: Option<Chart>,
    pub timeline: Option<Chart>,
}

impl Charts {
    pub fn files(self) -> impl Iterator<Item = ResultFile> {
        let named = [
            ("causes-by-group.svg", self.causes),
            ("causes-by-template.svg", self.template_causes),
            ("wait-distribution.svg", self.waits),
            ("queue.svg", Some(self.queue)),
            ("utilization.svg", self.utilization),
            ("pods.svg", self.pods),
            ("wait-by-hour.svg", self.week),
            ("placements.svg", self.placements),
            ("timeline.svg", self.timeline),
        ];
        named.into_iter().filter_map(|(name, chart)| Some(ResultFile::new(name, chart?.svg)))
    }
}

impl RunReport<'_> {
    pub(super) fn charts(&self, picture: &Picture) -> Charts {
        let groups = [self.overall()].into_iter().chain(self.worst_first(Breakdown::Groups));
        let templates = self.worst_first(Breakdown::Templates);
        Charts {
            causes: causes(
                "Mean wait by cause: all jobs, and the groups with the most waiting",
                groups,
            ),
            template_causes: causes(
                "Mean wait by cause: the templates with the most waiting",
                templates.iter().copied(),
            ),
            waits: self.wait_distribution(),
            queue: self.queue(picture),
            utilization: self.utilization(picture),
            pods: self.pods(picture),
            week: self.week(picture),
            placements: self.placements(&templates),
            timeline: self.timeline_chart(),
        }
    }

    fn wait_distribution(&self) -> Option<Chart> {
        let overall = self.sample.overall();
        let waits = Some(overall.waits()).filter(|waits| waits.jobs() > 0)?;
        let (mut columns, mut so_far, mut last) = (vec![], 0, Time::ZERO);
        for bound in WAIT_BOUNDS.map(Time::from_secs).into_iter().chain([Time::NEVER]) {
            let name = match bound {
                Time::ZERO => "none".into(),
                Time::NEVER => format!("> {last}"),
                _ => format!("{last}–{bound}"),
            };
            let within = waits.jobs_within(bound);
            if so_far < waits.jobs() || bound <= Time::MINUTE {
                columns.push((name, (within - so_far) as f64 / waits.jobs() as f64));
            }
            (so_far, last) = (within, bound);
        }
        Some(chart::columns("Share of jobs by the length of their wait", Unit::Share, &columns))
    }

    fn queue(&self, picture: &Picture) -> Chart {
        let length = |point: Point| Some(point.queue);
        let mut lines = vec![series("all jobs", picture, None, length)];
        lines.extend(self.group_lines(picture, |row| row.or_zero(Figure::QueueMean), length));
        let y = Axis::of(Unit::Jobs, lines.iter().flat_map(Series::values));
        self.over_time(
            "Waiting jobs, in all and by the group that turned them away",
            picture,
            y,
            lines,
        )
    }

    fn utilization(&self, picture: &Picture) -> Option<Chart> {
        // A group that jobs queue for matters more than one that is merely full.
        let weight = |row: &Figures| {
            row.or_zero(Figure::Utilization) * (1.0 + row.or_zero(Figure::QueueMean))
        };
        let mut lines = self.group_lines(picture, weight, |point| point.utilization);
        let all = series("all execution nodes", picture, None, |point| point.utilization);
        if self.overall().get(Figure::Utilization).is_some() {
            lines.insert(0, all);
        }
        let y = Axis::of(Unit::Share, [1.0]);
        (!lines.is_empty()).then(|| self.over_time("Utilization", picture, y, lines))
    }

    fn pods(&self, picture: &Picture) -> Option<Chart> {
        let lines = self.group_lines(
            picture,
            |row| row.peak_pods.unwrap_or(0).into(),
            |point| Some(point.pods),
        );
        let y = Axis::of(Unit::Jobs, lines.iter().flat_map(Series::values));
        (!lines.is_empty()).then(|| self.over_time("Running pods", picture, y, lines))
    }

    /// A line for each of the groups that weigh most, of those that weigh anything.
    fn group_lines(
        &self,
        picture: &Picture,
        weight: impl Fn(&Figures) -> f64,
        value: fn(Point) -> Option<f64>,
    ) -> Vec<Series> {
        let groups = self.model.groups.indices().zip(self.table(Breakdown::Groups));
        let mut groups: Vec<_> = groups.filter(|(_, row)| weight(row) > 0.0).collect();
        groups.sort_by(|one, other| weight(other.1).total_cmp(&weight(one.1)));
        let line = |&(id, row): &(GroupId, &Figures)| series(&row.name, picture, Some(id), value);
        groups.iter().take(MOST_LINES).map(line).collect()
    }

    fn over_time(&self, subject: &str, picture: &Picture, y: Axis, lines: Vec<Series>) -> Chart {
        let title = format!("{subject} (mean of each {})", human::secs(picture.step.secs()));
        chart::lines(&title, Axis::dates(self.model, Time::ZERO..picture.until), y, &merged(lines))
    }

    fn week(&self, picture: &Picture) -> Option<Chart> {
        let busy_hours = |hours: &[MeanWait]| hours.iter().filter(|hour| hour.jobs > 0).count();
        if self.overall().causes.main().is_none() || busy_hours(&picture.waits_by_hour) < 2 {
            return None;
        }
        let days = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
            .into_iter()
            .zip(picture.waits_by_hour.chunks(24));
        let (names, days): (Vec<_>, Vec<_>) =
            days.filter(|(_, hours)| busy_hours(hours) > 0).unzip();
        let hours = Axis::names((0..24).map(|hour| format!("{hour:02}")));
        let hours = hours.titled(&format!("hour of the day ({})", human::zone(self.model)));
        let wait = |hour: usize, day: usize| days[day][hour].secs();
        let title = "Mean wait by the hour in which a job was created";
        Some(chart::heat_map(title, hours, Axis::names(names), Unit::Seconds, 0.0, wait))
    }

    fn placements(&self, templates: &[&Figures]) -> Option<Chart> {
        let stack = |row: &&Figures| {
            let (parts, note) = (self.level_shares(row)?.into(), self.main_groups(row));
            Some(Stack { name: row.name.clone(), parts, note })
        };
        let stacks: Vec<_> = templates.iter().filter_map(stack).take(MOST_BARS).collect();
        let title = "Where each template's jobs ran, by the level that named the group";
        (!stacks.is_empty())
            .then(|| chart::stacked_bars(title, Unit::Share, &Level::ALL.map(Level::name), &stacks))
    }
}

/// Each point stands in the middle of its step.
fn series(
    name: &str,
    picture: &Picture,
    group: Option<GroupId>,
    value: fn(Point) -> Option<f64>,
) -> Series {
    let middle = |at: Time| (at.secs() + (at + picture.step).min(picture.until).secs()) / 2.0;
    Series::new(
        name,
        picture.series(group).map(|point| (middle(point.at), value(point).unwrap_or(f64::NAN))),
    )
}

/// One line under all the names of those that would hide each other.
fn merged(lines: Vec<Series>) -> Vec<Series> {
    let mut kept = Vec::<Series>::new();
    for line in lines {
        let is_alike = |other: &&mut Series| {
            other.values().map(f64::to_bits).eq(line.values().map(f64::to_bits))
        };
        match kept.iter_mut().find(is_alike) {
            Some(twin) => twin.name = format!("{}, {}", twin.name, line.name),
            None => kept.push(line),
        }
    }
    kept
}

fn causes<'r>(title: &str, rows: impl Iterator<Item = &'r Figures>) -> Option<Chart> {
    let stack = |row: &Figures| Stack {
        name: row.name.clone(),
        parts: Cause::COLUMNS.map(|(_, causes)| row.causes.secs(causes)).into(),
        note: human::secs(row.or_zero(Figure::WaitMean)),
    };
    let waiting = rows.filter(|row| row.causes.main().is_some());
    let stacks: Vec<_> = waiting.take(MOST_BARS).map(stack).collect();
    let names = Cause::COLUMNS.map(|(name, _)| cause_name(name));
    (!stacks.is_empty()).then(|| {
        chart::stacked_bars(title, Unit::Seconds, &names.each_ref().map(String::as_str), &stacks)
    })
}
