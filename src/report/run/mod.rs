//! The result of `forkcast run`, with a file for each form that it takes.

mod charts;
mod csv;
mod first;
mod json;
mod page;
mod terminal;
mod timeline;
mod words;

pub use first::{FirstReplication, Timeline};
use rayon::prelude::*;

use super::findings::Findings;
use super::output::ResultFile;
use super::{Expectations, Figures, Provenance};
use crate::model::{Breakdown, Figure, Level, Model, Node};
use crate::stats::{Detail, Landing, Picture, RowId, Sample, Utilization};
use crate::study::Simulation;
use crate::study::warmup::Warmup;

/// All that the formats read. Each figure is worked out once.
#[derive(Debug)]
pub struct RunReport<'s> {
    /// What was simulated.
    pub model: &'s Model,
    /// Its replications.
    pub sample: &'s Sample,
    /// What it was made from.
    pub provenance: Provenance,
    /// Its goals, once they have been judged.
    pub expectations: Expectations,
    /// What `warmup: auto` came to.
    pub warmup: Option<Warmup>,
    /// As [`Sample::rows`].
    rows: Vec<Figures>,
    /// As [`Picture::landings`].
    landings: Vec<(Landing, u64)>,
    timeline: Option<Timeline>,
    findings: Findings<'s>,
}

impl<'s> RunReport<'s> {
    /// The files that every full run writes, beside its charts.
    pub const FILES: &'static [&'static str] = &[
        "summary.json",
        "report.html",
        "groups.csv",
        "templates.csv",
        "organizations.csv",
        "job_types.csv",
        "nodes.csv",
        "placements.csv",
        "series.csv",
    ];

    /// Works out the figures.
    pub fn new(
        simulation: &'s Simulation,
        sample: &'s Sample,
        provenance: Provenance,
        timeline: Option<Timeline>,
        findings: Findings<'s>,
    ) -> Self {
        let rows =
            Vec::from_iter(sample.rows()).into_par_iter().map(|row| Figures::of(&row)).collect();
        let landings = sample.picture().map(Picture::landings).unwrap_or_default();
        Self {
            model: &simulation.model,
            sample,
            provenance,
            expectations: Expectations::default(),
            warmup: None,
            rows,
            landings,
            timeline,
            findings,
        }
    }

    /// The content of the result folder.
    pub fn files(&self) -> Vec<ResultFile> {
        let summary = || ResultFile::new("summary.json", super::json::text(self));
        let Some(picture) = self.sample.picture() else { return vec![summary()] };
        let (summary, mut files) = rayon::join(summary, || {
            let (charts, mut files) = (self.charts(picture), self.csv_files(picture));
            files.push(ResultFile::new("report.html", self.page(&charts)));
            files.extend(charts.files());
            files
        });
        files.push(summary);
        files
    }

    fn is_full(&self) -> bool {
        self.sample.detail() == Detail::Full
    }

    fn overall(&self) -> &Figures {
        &self.rows[0]
    }

    fn table(&self, by: Breakdown) -> impl Iterator<Item = &Figures> + Clone {
        self.rows.iter().filter(move |row| row.id.breakdown() == Some(by))
    }

    fn nodes(&self) -> impl Iterator<Item = (&Node, Option<Utilization>)> {
        self.model.nodes.iter_enumerated().map(|(id, node)| (node, self.sample.node(id)))
    }

    /// First the rows with jobs that never start, then by all the time that
    /// their jobs waited, then the fullest and the busiest.
    fn worst_first(&self, by: Breakdown) -> Vec<&Figures> {
        let weight = |row: &Figures| {
            let waited = row.or_zero(Figure::WaitMean) * row.measured_jobs as f64;
            let [stuck, used, jobs] = [Figure::NeverStarted, Figure::Utilization, Figure::Created]
                .map(|it| row.or_zero(it));
            // Figures are not negative, so their bits are in their order.
            [stuck, waited, used, jobs].map(f64::to_bits)
        };
        let mut rows: Vec<_> = self.table(by).collect();
        rows.sort_by_cached_key(|row| std::cmp::Reverse(weight(row)));
        rows
    }

    /// Where a template's jobs were placed, and how many in all replications together.
    fn landings(&self, row: &Figures) -> &[(Landing, u64)] {
        let RowId::Template(template) = row.id else { return &[] };
        let from = self.landings.partition_point(|(at, _)| at.template < template);
        let to = self.landings.partition_point(|(at, _)| at.template <= template);
        &self.landings[from..to]
    }

    /// The share of a template's placed jobs at each of [`Level::ALL`], if it has any.
    fn level_shares(&self, row: &Figures) -> Option<[f64; Level::ALL.len()]> {
        let mut jobs = [0.0; Level::ALL.len()];
        self.landings(row).iter().for_each(|&(at, count)| jobs[at.level as usize] += count as f64);
        let placed: f64 = jobs.iter().sum();
        (placed > 0.0).then(|| jobs.map(|jobs| jobs / placed))
    }
}
