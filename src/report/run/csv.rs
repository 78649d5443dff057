//! The CSV tables and the time series.

use super::RunReport;
use crate::engine::Cause;
use crate::model::{Breakdown, Figure, Level};
use crate::report::csv::Csv;
use crate::report::output::ResultFile;
use crate::report::{Figures, human};
use crate::stats::Picture;

impl RunReport<'_> {
    pub(super) fn csv_files(&self, picture: &Picture) -> Vec<ResultFile> {
        let tables = Breakdown::ALL.map(|by| (by.name(), self.table_csv(by)));
        let others = [
            ("nodes", self.nodes_csv()),
            ("placements", self.placements_csv()),
            ("series", self.series_csv(picture)),
        ];
        let file =
            |(name, table): (&str, Csv)| ResultFile::new(format!("{name}.csv"), table.finish());
        tables.into_iter().chain(others).map(file).collect()
    }

    fn table_csv(&self, by: Breakdown) -> Csv {
        let figures: Vec<_> = Figures::kinds_in(Some(by)).collect();
        let levels: &[Level] = if by == Breakdown::Templates { &Level::ALL } else { &[] };
        let mut titles = vec!["name".to_string()];
        titles.extend(figures.iter().flat_map(|figure| Csv::estimate_titles(figure.name())));
        titles.extend(Csv::estimate_titles("concurrent_jobs"));
        titles.extend(Csv::estimate_titles("workflow_wait"));
        titles.push("overloaded".into());
        titles.extend(Cause::COLUMNS.map(|(name, _)| format!("wait_{name}")));
        titles.extend(levels.iter().map(|level| format!("level_{}", level.name())));
        let mut file = Csv::new(titles);
        for row in self.table(by) {
            file.text(&row.name);
            figures.iter().for_each(|&figure| _ = file.estimate(row.get(figure)));
            file.estimate(row.concurrent_jobs.as_ref()).estimate(row.workflow_wait.as_ref());
            file.text(&row.is_overloaded.to_string());
            for (_, causes) in Cause::COLUMNS {
                file.number((row.measured_jobs > 0).then(|| row.causes.secs(causes)));
            }
            let shares = self.level_shares(row);
            levels.iter().for_each(|&level| _ = file.number(shares.map(|it| it[level as usize])));
            file.end_row();
        }
        file
    }

    fn nodes_csv(&self) -> Csv {
        let facts = ["name", "node_type", "capacity"].map(String::from);
        let used = Csv::estimate_titles(Figure::Utilization.name());
        let mut file =
            Csv::new(facts.into_iter().chain(used).chain([Figure::PeakUtilization.name().into()]));
        for (node, used) in self.nodes() {
            file.text(&node.hostname).text(&human::word(node.node_type));
            file.number(f64::from(node.capacity)).estimate(used.as_ref().map(|it| &it.mean));
            file.number(used.map(|it| it.peak.value)).end_row();
        }
        file
    }

    fn placements_csv(&self) -> Csv {
        let mut file = Csv::new(["template", "level", "instance_group", "jobs"]);
        for &(at, jobs) in &self.landings {
            file.text(&self.model.templates[at.template].name).text(at.level.name());
            file.text(&self.model.groups[at.group].name);
            file.number(jobs as f64 / self.sample.replications() as f64).end_row();
        }
        file
    }

    /// The site's series, with no group named, and then each group's.
    fn series_csv(&self, picture: &Picture) -> Csv {
        let model = self.model;
        let mut file = Csv::new([
            "time",
            "date",
            "instance_group",
            "queue_mean",
            "utilization",
            "pods",
            "queue_peak",
            "wait_mean",
        ]);
        let dates = picture.series(None).map(|point| human::date(model, point.at, "%FT%T%:z"));
        let dates: Vec<_> = dates.collect();
        for id in [None].into_iter().chain(model.groups.indices().map(Some)) {
            let group = id.map(|id| &model.groups[id]);
            for (step, (point, date)) in picture.series(id).zip(&dates).enumerate() {
                file.number(point.at.secs()).text(date).text(group.map_or("", |it| &it.name));
                file.number(point.queue).number(point.utilization);
                file.number(group.filter(|it| it.is_container_group).map(|_| point.pods));
                file.number(
                    picture.queue_peaks.get(step).filter(|_| id.is_none()).map(|&it| it as f64),
                );
                file.number(
                    picture
                        .waits_by_step
                        .get(step)
                        .filter(|_| id.is_none())
                        .and_then(|it| it.secs()),
                );
                file.end_row();
            }
        }
        file
    }
}
