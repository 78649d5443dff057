//! The result of `forkcast run`, with a file for each form that it takes.

mod first;
mod json;
mod terminal;
mod words;

pub use first::{FirstReplication, Timeline};
use rayon::prelude::*;

use super::output::ResultFile;
use super::{Figures, Provenance};
use crate::model::{Breakdown, Figure, Level, Model, TemplateId};
use crate::stats::{Detail, Landing, Picture, RowId, Sample};
use crate::study::Simulation;

/// All that the formats read. Each figure is worked out once.
#[derive(Debug)]
pub struct RunReport<'s> {
    /// What was simulated.
    pub model: &'s Model,
    /// Its replications.
    pub sample: &'s Sample,
    /// What it was made from.
    pub provenance: Provenance,
    /// As [`Sample::rows`].
    rows: Vec<Figures>,
    /// As [`Picture::landings`].
    landings: Vec<(Landing, u64)>,
    pub timeline: Option<Timeline>,
}

impl<'s> RunReport<'s> {
    /// The files that a full run can write.
    pub const FILES: &'static [&'static str] = &["summary.json"];

    /// Works out the figures.
    pub fn new(
        simulation: &'s Simulation,
        sample: &'s Sample,
        provenance: Provenance,
        timeline: Option<Timeline>,
    ) -> Self {
        let rows =
            Vec::from_iter(sample.rows()).into_par_iter().map(|row| Figures::of(&row)).collect();
        let landings = sample.picture().map(Picture::landings).unwrap_or_default();
        Self { model: &simulation.model, sample, provenance, rows, landings, timeline }
    }

    /// The content of the result folder.
    pub fn files(&self) -> Vec<ResultFile> {
        vec![ResultFile::new("summary.json", super::json::text(&self.json()))]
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
    fn landings(&self, template: TemplateId) -> &[(Landing, u64)] {
        let from = self.landings.partition_point(|(at, _)| at.template < template);
        let to = self.landings.partition_point(|(at, _)| at.template <= template);
        &self.landings[from..to]
    }

    /// The share of a template's placed jobs at each of [`Level::ALL`], if it has any.
    fn level_shares(&self, row: &Figures) -> Option<[f64; Level::ALL.len()]> {
        let RowId::Template(template) = row.id else { return None };
        let mut jobs = [0.0; Level::ALL.len()];
        self.landings(template)
            .iter()
            .for_each(|&(at, count)| jobs[at.level as usize] += count as f64);
        let placed: f64 = jobs.iter().sum();
        (placed > 0.0).then(|| jobs.map(|jobs| jobs / placed))
    }
}
