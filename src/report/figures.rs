//! A row's figures, worked out once for all formats.

use crate::model::{Breakdown, Figure};
use crate::stats::{CauseSplit, Estimate, Row, RowId};

/// All that a [`Row`] says.
#[derive(Clone, Debug)]
pub struct Figures {
    /// Which jobs.
    pub id: RowId,
    /// What users call them.
    pub name: String,
    /// The jobs that its waits are about, in all replications together.
    pub measured_jobs: u64,
    /// What those jobs waited for.
    pub causes: CauseSplit,
    /// Whether its queue keeps growing.
    pub is_overloaded: bool,
    /// The mean number of its jobs that are running.
    pub concurrent_jobs: Option<Estimate>,
    /// The mean wait of the workflow jobs that its waits leave out.
    pub workflow_wait: Option<Estimate>,
    /// The most pods at once, if it is a container group.
    pub peak_pods: Option<u32>,
    estimates: Vec<Option<Estimate>>,
}

impl Figures {
    /// Works them out.
    pub fn of(row: &Row) -> Self {
        Self {
            id: row.id,
            name: row.name.into(),
            measured_jobs: row.measured_jobs(),
            causes: row.causes(),
            is_overloaded: row.is_overloaded(),
            concurrent_jobs: row.concurrent_jobs(),
            workflow_wait: row.workflow_wait(),
            peak_pods: row.peak_pods(),
            estimates: Figure::ALL.iter().map(|&figure| row.figure(figure)).collect(),
        }
    }

    /// As [`Row::figure`].
    pub fn get(&self, figure: Figure) -> Option<&Estimate> {
        self.estimates[figure as usize].as_ref()
    }

    /// The figure without its interval, and zero where there is none.
    pub fn or_zero(&self, figure: Figure) -> f64 {
        self.get(figure).map_or(0.0, |estimate| estimate.value)
    }

    /// The figures that a table has, or the overall row: only nodes have a utilization.
    pub fn kinds_in(table: Option<Breakdown>) -> impl Iterator<Item = Figure> {
        let has_capacity = matches!(table, None | Some(Breakdown::Groups));
        Figure::ALL.iter().copied().filter(move |figure| {
            has_capacity || !matches!(figure, Figure::Utilization | Figure::PeakUtilization)
        })
    }

    /// The figures that rows of its kind have.
    pub fn kinds(&self) -> impl Iterator<Item = Figure> + use<> {
        Self::kinds_in(self.id.breakdown())
    }
}
