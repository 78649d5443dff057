//! The summary on a terminal: one screen, however large the site.

use std::path::Path;

use super::RunReport;
use super::words::main_causes;
use crate::model::{Breakdown, Figure, Unit};
use crate::report::table::{Cell, TOO_FEW_JOBS, Table};
use crate::report::terminal::Screen;
use crate::report::{Figures, human};

const MOST_ROWS: usize = 5;

impl RunReport<'_> {
    /// The summary, which ends by naming the `folder` that has the rest.
    pub fn screen(&self, folder: Option<&Path>) -> Screen {
        let mut screen = Screen::default();
        self.alerts().iter().for_each(|alert| _ = screen.alert(alert));
        screen.heading(format!("{}: {}", human::clipped(&self.model.name, 60), self.extent()));
        screen.line(self.rules());
        self.overall_lines().iter().for_each(|line| _ = screen.line(line));
        let tables = [
            self.waits(),
            self.worst(Breakdown::Groups, "group"),
            self.worst(Breakdown::Templates, "template"),
        ];
        for table in tables.iter().filter(|table| !table.is_empty()) {
            screen.gap().table(table);
        }
        screen.gap();
        if tables.iter().any(Table::has_thin_figures) {
            screen.line(TOO_FEW_JOBS);
        }
        self.doubts().iter().for_each(|doubt| _ = screen.line(doubt));
        self.findings.show(&mut screen);
        if let Some(folder) = folder {
            let file = folder.join(if self.is_full() { "report.html" } else { "summary.json" });
            screen.verbatim(format!("Full results: {}", file.display()));
        }
        self.expectations.show(&mut screen);
        screen
    }

    fn overall_lines(&self) -> Vec<String> {
        let overall = self.overall();
        let counts = [Figure::Failed, Figure::NeverStarted, Figure::Skipped, Figure::Overfilled];
        let counts =
            counts.into_iter().filter(|&figure| overall.or_zero(figure) > 0.0).map(|figure| {
                format!(", {} {}", human::number(overall.or_zero(figure)), human::title(figure))
            });
        let [created, queue, peak] = [Figure::Created, Figure::QueueMean, Figure::QueuePeak]
            .map(|it| human::number(overall.or_zero(it)));
        let counts: String = counts.collect();
        let mut lines =
            vec![format!("Jobs: {created} created{counts}. Queue: mean {queue}, peak {peak}.")];

        let control_plane = self.sample.control_plane().map(|it| it.mean);
        let used = [
            ("execution nodes", overall.get(Figure::Utilization)),
            ("control plane", control_plane.as_ref()),
        ];
        let used = used
            .into_iter()
            .filter_map(|(name, it)| Some(format!("{name} {}", human::estimate(it?, Unit::Share))));
        let used: Vec<_> = used.collect();
        lines.extend((!used.is_empty()).then(|| format!("Utilization: {}.", used.join(", "))));
        lines.extend(
            overall
                .causes
                .main()
                .map(|_| format!("Jobs wait for: {}.", main_causes(&overall.causes, usize::MAX))),
        );
        lines
    }

    fn waits(&self) -> Table {
        use Figure::{WaitMax, WaitMean, WaitP50, WaitP95, WaitP99, WaitShare};
        let estimates = [WaitMean, WaitP50, WaitP95, WaitP99, WaitMax, WaitShare]
            .map(|it| (self.overall().get(it), it.unit()));
        let mut table = Table::new(["wait", "mean", "p50", "p95", "p99", "max", "waited"]);
        if self.overall().measured_jobs > 0 {
            table.row(
                ["all jobs".into()]
                    .into_iter()
                    .chain(estimates.map(|(it, unit)| Cell::without_interval(it, unit))),
            );
        }
        let intervals = estimates.map(|(it, unit)| human::interval(it?, unit));
        if intervals.iter().any(Option::is_some) {
            table.row(
                ["95% interval".into()]
                    .into_iter()
                    .chain(intervals.map(|it| it.unwrap_or_default().into())),
            );
        }
        table
    }

    fn worst(&self, by: Breakdown, noun: &str) -> Table {
        use Figure::{Created, NeverStarted, QueueMean, Utilization, WaitMean, WaitP95};
        let mut rows = self.worst_first(by);
        rows.retain(|row| {
            [Created, NeverStarted, Utilization].iter().any(|&it| row.or_zero(it) > 0.0)
        });
        let title = match rows.len() {
            ..=MOST_ROWS => noun.into(),
            all => format!("{noun} (worst of {})", human::number(all as f64)),
        };
        let figures = [
            Created,
            WaitMean,
            WaitP95,
            if by == Breakdown::Groups { Utilization } else { QueueMean },
        ];
        let titles =
            figures.map(human::title).into_iter().chain(self.is_full().then_some("waits for"));
        let mut table = Table::new([title.as_str()].into_iter().chain(titles));
        for row in rows.into_iter().take(MOST_ROWS) {
            let causes = self.is_full().then(|| main_causes(&row.causes, 2).into());
            table.row(
                [Cell::name(&row.name)]
                    .into_iter()
                    .chain(figures.map(|it| cell(row, it)))
                    .chain(causes),
            );
        }
        table
    }
}

/// A group with no capacity figure shows how many jobs it runs in place of a utilization.
fn cell(row: &Figures, figure: Figure) -> Cell {
    match (figure, row.get(figure), &row.concurrent_jobs) {
        (Figure::Utilization, None, Some(jobs)) if jobs.value > 0.0 => {
            format!("{} running", human::number(jobs.value)).into()
        }
        (_, estimate, _) => Cell::without_interval(estimate, figure.unit()),
    }
}
