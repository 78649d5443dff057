//! The replications of one scenario.

use std::sync::OnceLock;

use super::meters::Usage;
use super::recorder::Replication;
use super::tally::Tally;
use super::{Detail, Layout, Picture, Row, Utilization};
use crate::model::{Breakdown, NodeId, Subject, Time};

/// What the replications so far have found.
#[derive(Clone, Debug)]
pub struct Sample {
    pub(crate) layout: Layout,
    pub(crate) picture: Picture,
    is_random: bool,
    /// By row, then by replication.
    tallies: Vec<Vec<Tally>>,
    /// By replication: the control plane's, then each node's.
    machines: Vec<Vec<Usage>>,
}

impl Sample {
    pub(crate) fn new(layout: Layout, is_random: bool) -> Self {
        let tallies = vec![vec![]; layout.rows.len()];
        Self { layout, picture: Picture::default(), is_random, tallies, machines: vec![] }
    }

    pub(crate) fn extend(&mut self, replications: Vec<Replication>) {
        self.tallies.iter_mut().for_each(|row| row.reserve(replications.len()));
        for replication in replications {
            self.tallies.iter_mut().zip(replication.rows).for_each(|(row, tally)| row.push(tally));
            self.machines.push(replication.machines);
        }
    }

    /// How many replications it holds.
    pub fn replications(&self) -> usize {
        self.machines.len()
    }

    /// Whether two replications can differ.
    pub fn is_random(&self) -> bool {
        self.is_random
    }

    /// How much was measured.
    pub fn detail(&self) -> Detail {
        self.layout.detail
    }

    /// The length of the window that is measured; the longest, where replications differ in it.
    pub fn window(&self) -> Time {
        self.tallies[Layout::OVERALL].iter().map(|tally| tally.window).max().unwrap_or_default()
    }

    /// All jobs. Its utilization is that of the execution and hybrid nodes.
    pub fn overall(&self) -> Row<'_> {
        self.row(Layout::OVERALL)
    }

    /// Every row: overall, then groups, templates, organizations and job types, each as listed.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.tallies.len()).map(|position| self.row(position))
    }

    /// The rows of one table.
    pub fn table(&self, by: Breakdown) -> impl Iterator<Item = Row<'_>> {
        self.rows().filter(move |row| row.id.breakdown() == Some(by))
    }

    /// The rows that a goal or a gate is about; none if there is no such name.
    pub fn rows_of<'s>(&'s self, subject: &Subject) -> Vec<Row<'s>> {
        match subject {
            Subject::Overall => vec![self.overall()],
            Subject::Each(by) => self.table(*by).collect(),
            Subject::Named(by, name) => self.table(*by).filter(|row| row.name == name).collect(),
        }
    }

    /// None where control is not modelled.
    pub fn control_plane(&self) -> Option<Utilization> {
        self.machine(0)
    }

    /// None if it never had capacity, or the detail is not full.
    pub fn node(&self, node: NodeId) -> Option<Utilization> {
        self.machine(1 + node.index())
    }

    /// None unless the detail is full.
    pub fn picture(&self) -> Option<&Picture> {
        (self.detail() == Detail::Full).then_some(&self.picture)
    }

    fn machine(&self, position: usize) -> Option<Utilization> {
        Utilization::of(self.machines.iter().filter_map(|each| each.get(position)), self.is_random)
    }

    fn row(&self, position: usize) -> Row<'_> {
        let (plan, tallies) = (&self.layout.rows[position], &self.tallies[position]);
        Row {
            id: plan.id,
            name: &plan.name,
            tallies,
            is_random: self.is_random,
            pooled: OnceLock::new(),
        }
    }
}
