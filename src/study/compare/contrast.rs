//! All that differs between the base and one other side.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::gates::is_rise;
use super::pair::Pair;
use super::{CompareError, Difference, GateResult, GateRow, Mark, RoutingChanges, Side};
use crate::model::{Breakdown, Figure, Gate, Measure, Subject, Trigger};
use crate::stats::{CONFIDENCE, Row};
use crate::study::goals::{Caveat, Verdict, for_each_of, grows_with_the_queue};

/// The work that a side does not do at all, and which its waits therefore leave out.
const LOSSES: [Figure; 2] = [Figure::NeverStarted, Figure::Skipped];
/// A rise in losses that chance can explain is ruled out once it is surely below this share.
const NEGLIGIBLE_RISE: f64 = 0.1;
/// The figures of a table's rows.
const BY_ROW: [Figure; 6] = [
    Figure::WaitMean,
    Figure::WaitP95,
    Figure::Created,
    Figure::NeverStarted,
    Figure::Skipped,
    Figure::Utilization,
];

/// A side in one word. All but the first go by the overall mean and 95th percentile of the wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// More jobs never start, or more firings are dropped.
    Regression,
    /// One figure is worse, and neither is better.
    Worse,
    /// One is better and the other worse.
    Mixed,
    /// One is better, and neither is worse.
    Better,
    /// Both are the same.
    Same,
    /// Chance could explain what differs.
    Unclear,
}

/// How the figures of one set of jobs changed.
#[derive(Clone, Debug, PartialEq)]
pub struct RowChange {
    /// What users call the jobs.
    pub name: String,
    /// Every figure overall, and the main ones in a table.
    pub differences: Vec<Difference>,
    /// Whether its queue keeps growing: in the base, and on the other side.
    pub overloaded: [bool; 2],
    /// Whether it is a template whose eligible groups changed.
    pub is_rerouted: bool,
}

impl RowChange {
    fn of(pair: &Pair, figures: &[Figure], confidence: f64) -> Self {
        let differences = figures.iter().map(|&figure| Difference::of(pair, figure, confidence));
        let is_overloaded = |row: &Option<Row>| row.as_ref().is_some_and(Row::is_overloaded);
        let mut row = Self {
            name: pair.name.into(),
            differences: differences.collect(),
            overloaded: [&pair.base, &pair.other].map(is_overloaded),
            is_rerouted: false,
        };
        if row.loses_work() {
            let flattered = |it: &&mut Difference| {
                it.mark == Mark::Better
                    && (grows_with_the_queue(it.figure) || it.figure == Figure::WaitShare)
            };
            for difference in row.differences.iter_mut().filter(flattered) {
                (difference.mark, difference.caveat) = (Mark::Unclear, Some(Caveat::LostWork));
            }
        }
        row
    }

    /// None for a figure that its table does not have.
    pub fn get(&self, figure: Figure) -> Option<&Difference> {
        self.differences.iter().find(|difference| difference.figure == figure)
    }

    /// Whether more of its jobs never start, or more of its firings are dropped.
    pub fn loses_work(&self) -> bool {
        LOSSES.iter().any(|&figure| self.mark(figure) == Mark::Worse)
    }

    fn mark(&self, figure: Figure) -> Mark {
        self.get(figure).map_or(Mark::Unclear, |difference| difference.mark)
    }

    /// In seconds of mean wait; zero unless both sides have one.
    pub fn wait_change(&self) -> f64 {
        self.get(Figure::WaitMean).and_then(Difference::change).unwrap_or(0.0)
    }
}

/// How one side differs from the base.
#[derive(Clone, Debug, PartialEq)]
pub struct Contrast {
    /// The side's name.
    pub name: String,
    /// Where jobs may run.
    pub routing: RoutingChanges,
    /// All jobs.
    pub overall: RowChange,
    /// By instance group.
    pub groups: Vec<RowChange>,
    /// By organization.
    pub organizations: Vec<RowChange>,
    /// By template, with intervals so wide that those of all templates hold together.
    pub templates: Vec<RowChange>,
    /// The gates asked for. If there are any, those on lost work follow.
    pub gates: Vec<GateResult>,
}

impl Contrast {
    pub(super) fn of(base: &Side, other: &Side, gates: &[Gate]) -> Result<Self, CompareError> {
        let routing = RoutingChanges::between(&base.simulation.model, &other.simulation.model);
        let routing = routing.map_err(|error| other.failure(error.into()))?;
        let table = |by| -> Vec<_> {
            let pairs = Pair::all(&Subject::Each(by), &base.sample, &other.sample);
            let together = if by == Breakdown::Templates { pairs.len() } else { 1 };
            let confidence = for_each_of(together, CONFIDENCE);
            pairs.par_iter().map(|pair| RowChange::of(pair, &BY_ROW, confidence)).collect()
        };
        let mut templates = table(Breakdown::Templates);
        let rerouted: FxHashSet<_> = routing.rerouted().collect();
        templates.iter_mut().for_each(|row| row.is_rerouted = rerouted.contains(row.name.as_str()));
        let judge = |gate| GateResult::of(gate, &base.sample, &other.sample, &routing);
        let mut contrast = Self {
            name: other.name().into(),
            overall: RowChange::of(
                &Pair::overall(&base.sample, &other.sample),
                Figure::ALL,
                CONFIDENCE,
            ),
            groups: table(Breakdown::Groups),
            organizations: table(Breakdown::Organizations),
            templates,
            gates: gates.iter().map(judge).collect(),
            routing,
        };
        for figure in LOSSES {
            if !gates.is_empty() && !gates.iter().any(|gate| limits_overall_rise(gate, figure)) {
                contrast.gates.push(contrast.loss_gate(figure));
            }
        }
        Ok(contrast)
    }

    /// Whether more jobs never start, and whether more scheduled firings are dropped.
    pub fn losses(&self) -> Vec<GateResult> {
        LOSSES.map(|figure| self.loss_gate(figure)).into()
    }

    /// Those of [`Self::losses`] that make it a regression, however good its waits look.
    pub fn regressions(&self) -> Vec<GateResult> {
        self.losses().into_iter().filter(|gate| gate.verdict == Verdict::Missed).collect()
    }

    /// The side in one word.
    pub fn outcome(&self) -> Outcome {
        let marks = [Figure::WaitMean, Figure::WaitP95].map(|figure| self.overall.mark(figure));
        match (marks.contains(&Mark::Better), marks.contains(&Mark::Worse)) {
            _ if !self.regressions().is_empty() => Outcome::Regression,
            (true, true) => Outcome::Mixed,
            (true, false) => Outcome::Better,
            (false, true) => Outcome::Worse,
            (false, false) if marks == [Mark::Same; 2] => Outcome::Same,
            (false, false) => Outcome::Unclear,
        }
    }

    /// The templates that surely lose: those that lose work, then by the rise of their mean wait.
    pub fn losers(&self) -> Vec<&RowChange> {
        let loses =
            |row: &&RowChange| row.loses_work() || row.mark(Figure::WaitMean) == Mark::Worse;
        let mut rows: Vec<_> = self.templates.iter().filter(loses).collect();
        rows.sort_by(|one, next| {
            let by_wait = next.wait_change().total_cmp(&one.wait_change());
            next.loses_work().cmp(&one.loses_work()).then(by_wait)
        });
        rows
    }

    /// The templates whose mean wait surely falls, the furthest first.
    pub fn gainers(&self) -> Vec<&RowChange> {
        let gains = |row: &&RowChange| row.mark(Figure::WaitMean) == Mark::Better;
        let mut rows: Vec<_> = self.templates.iter().filter(gains).collect();
        rows.sort_by(|one, next| one.wait_change().total_cmp(&next.wait_change()));
        rows
    }

    /// No interval can show a rise to be exactly zero, so a negligible one has to do. Stranding one
    /// template is not made good by freeing another.
    fn loss_gate(&self, figure: Figure) -> GateResult {
        let stranded =
            |row: &&RowChange| figure == Figure::NeverStarted && row.mark(figure) == Mark::Worse;
        let templates =
            self.templates.iter().filter(stranded).map(|row| (Some(row.name.clone()), row));
        let rows =
            [(None, &self.overall)].into_iter().chain(templates).filter_map(|(name, row)| {
                let difference = *row.get(figure)?;
                let most = difference.interval.map_or(f64::INFINITY, |interval| interval.high);
                let is_negligible = most <= NEGLIGIBLE_RISE * difference.base?;
                let verdict = match difference.mark {
                    Mark::Worse => Verdict::Missed,
                    _ if difference.change()? <= 0.0 || is_negligible => Verdict::Met,
                    _ => Verdict::Unclear,
                };
                Some(GateRow { name, difference, verdict, caveat: difference.caveat })
            });
        GateResult::of_rows(format!("{} rises", figure.name()), rows.collect(), true)
    }
}

/// A user who says how much more of a loss is too much has the last word on it.
fn limits_overall_rise(gate: &Gate, figure: Figure) -> bool {
    matches!(&gate.trigger, Trigger::Passes { measure, relation, .. }
        if *measure == Measure { subject: Subject::Overall, figure } && is_rise(*relation))
}
