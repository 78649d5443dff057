//! `report.html`.

use maud::{Markup, html};

use super::RunReport;
use super::charts::Charts;
use super::words::{cause_name, main_causes};
use crate::engine::Cause;
use crate::model::{Breakdown, Figure, Unit};
use crate::report::chart::Chart;
use crate::report::page::{self, section};
use crate::report::table::{Cell, Table};
use crate::report::{Figures, human};

const INTERVALS: &str = "A wait runs from a job's creation to its start. Under a figure is its 95% interval; counts are means over the replications.";

impl RunReport<'_> {
    pub(super) fn page(&self, charts: &Charts) -> String {
        let body = html! {
            @for alert in self.alerts() { (page::alert(&alert)) }
            (self.expectations.section())
            (self.headlines())
            @if self.sample.is_random() && self.sample.replications() > 1 { (page::note(INTERVALS)) }
            @for doubt in self.doubts() { (page::note(&doubt)) }
            (self.findings.section())
            @if charts.causes.is_some() {
                (section("Why jobs wait", html! {
                    (figures([&charts.causes]))
                    (page::table(&self.causes_table()))
                    (figures([&charts.template_causes]))
                }))
            }
            (section("When jobs wait", html! {
                (page::chart(&charts.queue))
                (figures([&charts.utilization, &charts.pods, &charts.week, &charts.waits]))
            }))
            @if charts.placements.is_some() {
                (section("Where jobs ran", figures([&charts.timeline, &charts.placements])))
            }
            @for (title, table) in self.tables() {
                @if !table.is_empty() { (section(title, page::table(&table))) }
            }
        };
        let lead = format!("Simulated for {}. {}", self.extent(), self.rules());
        page::page(&self.model.name, &lead, &[&self.provenance], body)
    }

    fn headlines(&self) -> Markup {
        use Figure::{Created, Utilization, WaitMax, WaitMean, WaitP95, WaitShare};
        let labelled = [
            ("Mean wait", WaitMean),
            ("95% start within", WaitP95),
            ("Longest wait", WaitMax),
            ("Jobs that waited", WaitShare),
            ("Jobs", Created),
            ("Node utilization", Utilization),
        ];
        let shown = labelled.into_iter().filter(|&(_, it)| self.overall().get(it).is_some());
        page::headlines(shown.map(|(label, it)| (label, cell(self.overall(), it))))
    }

    fn causes_table(&self) -> Table {
        let split = &self.overall().causes;
        let mut columns = Cause::COLUMNS;
        columns.sort_by(|one, other| split.secs(other.1).total_cmp(&split.secs(one.1)));
        let mut table = Table::new(["cause", "a job waits for", "mean wait", "share"]);
        for (name, causes) in columns.into_iter().filter(|(_, causes)| split.secs(causes) > 0.0) {
            table.row([
                cause_name(name).into(),
                meaning(causes[0]).into(),
                Cell::value(split.secs(causes), Unit::Seconds),
                Cell::value(split.share(causes), Unit::Share),
            ]);
        }
        table
    }

    fn tables(&self) -> [(&str, Table); 5] {
        use Figure::{PeakUtilization, QueueMean, Utilization, WaitShare};
        [
            (
                "Instance groups",
                self.jobs_table(
                    Breakdown::Groups,
                    "group",
                    &[QueueMean, Utilization, PeakUtilization],
                ),
            ),
            ("Templates", self.jobs_table(Breakdown::Templates, "template", &[WaitShare])),
            (
                "Organizations",
                self.jobs_table(Breakdown::Organizations, "organization", &[WaitShare, QueueMean]),
            ),
            ("Job types", self.jobs_table(Breakdown::JobTypes, "type", &[WaitShare, QueueMean])),
            ("Nodes", self.nodes_table()),
        ]
    }

    fn jobs_table(&self, by: Breakdown, noun: &str, more: &[Figure]) -> Table {
        use Figure::{Created, Failed, NeverStarted, Skipped, WaitMax, WaitMean, WaitP95};
        let rows = self.worst_first(by);
        let happens = |figure: &Figure| rows.iter().any(|row| row.or_zero(*figure) > 0.0);
        let mut figures = vec![Created];
        figures.extend([NeverStarted, Failed, Skipped].into_iter().filter(happens));
        figures.extend([WaitMean, WaitP95, WaitMax].iter().chain(more));
        let last = match by {
            Breakdown::Groups => Some("running jobs"),
            Breakdown::Templates => Some("ran in"),
            _ => None,
        };
        // A sliced launch that waits for its own template has no slices yet to show that wait.
        let has_workflows = by == Breakdown::Templates
            && rows.iter().any(|row| {
                row.measured_jobs > 0 && row.workflow_wait.as_ref().is_some_and(|it| it.value > 0.0)
            });
        let titles = figures.iter().map(|&figure| human::title(figure));
        let titles = titles.chain(has_workflows.then_some("wait before slicing"));
        let mut table =
            Table::new([noun].into_iter().chain(titles).chain(last).chain(["waits for"]));
        for row in rows {
            let last = last.map(|_| match by {
                Breakdown::Groups => {
                    Cell::without_interval(row.concurrent_jobs.as_ref(), Unit::Jobs)
                }
                _ => self.main_groups(row).into(),
            });
            let overload = if row.is_overloaded { "overloaded; " } else { "" };
            let causes = Cell::from(format!("{overload}{}", main_causes(&row.causes, 2)));
            let cells = figures.iter().map(|&figure| cell(row, figure));
            let cells =
                cells
                    .chain(has_workflows.then(|| {
                        Cell::without_interval(row.workflow_wait.as_ref(), Unit::Seconds)
                    }));
            table.row([Cell::name(&row.name)].into_iter().chain(cells).chain(last).chain([causes]));
        }
        table
    }

    fn nodes_table(&self) -> Table {
        let mut table = Table::new(["node", "type", "capacity", "utilization", "peak utilization"]);
        let mut nodes: Vec<_> = self.nodes().collect();
        nodes.sort_by_key(|(_, used)| {
            std::cmp::Reverse(used.as_ref().map(|it| it.mean.value.to_bits()))
        });
        for (node, used) in nodes {
            table.row([
                Cell::name(&node.hostname),
                human::word(node.node_type).into(),
                Cell::value(f64::from(node.capacity), Unit::Jobs),
                Cell::estimate(used.as_ref().map(|it| &it.mean), Unit::Share),
                Cell::estimate(used.as_ref().map(|it| &it.peak), Unit::Share),
            ]);
        }
        table
    }
}

fn figures<const N: usize>(charts: [&Option<Chart>; N]) -> Markup {
    html! { @for chart in charts.into_iter().flatten() { (page::chart(chart)) } }
}

/// Only the figures that decisions rest on show their intervals; the CSV files have all.
fn cell(row: &Figures, figure: Figure) -> Cell {
    let shows_interval = matches!(figure, Figure::WaitMean | Figure::WaitP95 | Figure::Utilization);
    let cell = if shows_interval { Cell::estimate } else { Cell::without_interval };
    cell(row.get(figure), figure.unit())
}

fn meaning(cause: Cause) -> &'static str {
    match cause {
        Cause::Dependency => "a project or inventory update that it depends on",
        Cause::SyncLock | Cause::OwnLock => {
            "a running job: one of its own template, a sync, or an ad hoc command"
        }
        Cause::Limit => "its template's or its organization's cap on running jobs",
        Cause::Control => "room on a control node; more control nodes shorten this",
        Cause::HeadOfLine => "an earlier job, for which its groups are kept",
        Cause::GroupCap => "a group's cap on jobs or forks, while there is room to run it",
        Cause::Capacity => "room on a node of its groups; more nodes there shorten this",
        Cause::Cycle => "the task manager's next pass",
        Cause::Startup => "dispatch, once it has been placed",
    }
}
