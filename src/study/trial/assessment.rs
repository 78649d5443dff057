//! What the replications of one site say of the goals, and of all that a plan needs besides.

use super::Examiner;
use crate::engine::Halt;
use crate::model::{Figure, Goal, JobType, Relation, Subject};
use crate::stats::{Estimate, RowId, Sample};
use crate::study::goals::{Caveat, Evidence, Judgement, Verdict, is_ceiling, judge};
use crate::study::{Simulation, StudyError};

/// A goal about jobs that did not run in this many replications is missed.
const REPLICATIONS_TO_SEE_A_JOB: usize = 8;

/// What rules a site out, whatever its goals say.
#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    /// It is so overloaded that a run passed a limit.
    Halted(Halt),
    /// This many jobs of a run never start.
    NeverStart(f64),
    /// The queue of this row, by id and name, keeps growing.
    Growing(RowId, String),
    /// This many scheduled firings of a run are dropped, which is not surely within the limit.
    Dropped(f64),
    /// This share of the jobs took an idle node too small for them.
    Overfills(f64),
}

/// How a site fares with some of its nodes out, or none.
#[derive(Clone, Debug)]
pub struct Assessment {
    /// The hostnames of the nodes that are out.
    pub out: Vec<String>,
    /// What it rests on.
    pub replications: usize,
    /// Each goal, with its worst row alone. Empty if a run was halted.
    pub goals: Vec<Judgement>,
    /// The gravest first.
    pub faults: Vec<Fault>,
    /// Of the goals and the faults together.
    pub verdict: Verdict,
    /// The mean wait and the p95 of all jobs.
    pub waits: [Option<Estimate>; 2],
    /// For each goal and then for all demands together, how many times too large the figure is.
    pub(super) strains: Vec<f64>,
}

impl Assessment {
    /// Whether it fails only for a goal about jobs or capacity that the site does not have.
    pub fn measures_nothing(&self) -> bool {
        self.faults.is_empty() && self.worst_goal().is_some_and(|it| it.rows[0].estimate.is_none())
    }

    pub(super) fn halted(out: Vec<String>, halt: Halt, goals: usize) -> Self {
        Self {
            out,
            replications: 1,
            goals: vec![],
            faults: vec![Fault::Halted(halt)],
            verdict: Verdict::Missed,
            waits: [None, None],
            strains: vec![f64::INFINITY; goals + 1],
        }
    }

    /// No more than 1 if every demand holds as seen, whatever the intervals say.
    pub fn strain(&self) -> f64 {
        self.strains.last().copied().unwrap_or(0.0)
    }

    /// The goal that is furthest from being met.
    pub fn worst_goal(&self) -> Option<&Judgement> {
        let goals = self.goals.iter().zip(&self.strains);
        let worst = goals.max_by(|(one, this), (other, that)| {
            one.verdict.cmp(&other.verdict).then(this.total_cmp(that))
        });
        worst.map(|(goal, _)| goal)
    }
}

impl Examiner<'_> {
    pub(super) fn assess(
        &self,
        out: Vec<String>,
        (site, sample): (&Simulation, &Sample),
        confidence: f64,
    ) -> Result<Assessment, StudyError> {
        let (all, replications) = (sample.overall(), sample.replications());
        let is_last_look = !sample.is_random() || replications >= self.most_replications;
        let stranded = all.value(Figure::NeverStarted).filter(|&jobs| jobs > 0.0);
        let (mut goals, mut strains) = (vec![], vec![]);
        for goal in &self.demands.goals {
            let mut judgement = judge(goal, sample, confidence)?;
            let each = judgement.rows.iter().map(|row| strain(goal, row));
            // Waits leave out the jobs that never start, so they then say nothing.
            strains.push(each.fold(stranded.map_or(0.0, |_| f64::INFINITY), f64::max));
            if judgement.rows[0].caveat == Some(Caveat::NothingMeasured)
                && (is_last_look || replications >= REPLICATIONS_TO_SEE_A_JOB)
            {
                judgement.verdict = Verdict::Missed;
            } else if is_last_look && rests_on_rare_rows(&judgement) {
                judgement.verdict = Verdict::Met;
            }
            goals.push(judgement.worst_alone());
        }

        let mut faults = Vec::from_iter(stranded.map(Fault::NeverStart));
        // Without a `duration`, the listed launches are all that there is.
        let growing =
            sample.rows().find(|row| site.model.duration.is_some() && row.is_overloaded());
        faults.extend(growing.map(|row| Fault::Growing(row.id, row.name.into())));
        let overfill = self.rooms.as_ref().and_then(|it| it.needless_overfill(site, sample));
        faults.extend(overfill.map(Fault::Overfills));
        let mut verdict = if faults.is_empty() { Verdict::Met } else { Verdict::Missed };
        let mut is_faulty = !faults.is_empty();
        if let Some((dropped, limit)) = dropped(sample).zip(self.demands.dropped_limit()) {
            let of_drops = match dropped.interval_at(confidence) {
                _ if limit == 0.0 && dropped.value > 0.0 => Verdict::Missed,
                Some(interval) => Verdict::of(interval, Relation::AtMost, limit),
                None => Verdict::Unclear,
            };
            faults.extend((of_drops != Verdict::Met).then_some(Fault::Dropped(dropped.value)));
            (verdict, is_faulty) = (verdict.max(of_drops), is_faulty || dropped.value > limit);
        }

        let least_strain = if is_faulty { f64::INFINITY } else { 0.0 };
        strains.push(strains.iter().copied().fold(least_strain, f64::max));
        let verdict = goals.iter().map(|goal| goal.verdict).fold(verdict, Verdict::max);
        let waits = [Figure::WaitMean, Figure::WaitP95].map(|figure| all.figure(figure));
        Ok(Assessment { out, replications, goals, faults, verdict, waits, strains })
    }
}

fn strain(goal: &Goal, row: &Evidence) -> f64 {
    let Some(value) = row.estimate.as_ref().map(|it| it.value) else { return f64::INFINITY };
    let ratio = if is_ceiling(goal.relation) { value / goal.limit } else { goal.limit / value };
    match goal.relation.holds(value, goal.limit) {
        true if ratio.is_nan() => 0.0,
        true => ratio.min(1.0),
        false => ratio.max(1.0_f64.next_up()),
    }
}

/// Whether all that is open under a `*` is rows with too few jobs, which hold as far as seen.
fn rests_on_rare_rows(Judgement { goal, rows, .. }: &Judgement) -> bool {
    let is_rare =
        |row: &Evidence| row.caveat == Some(Caveat::TooFewJobs) && strain(goal, row) <= 1.0;
    matches!(goal.measure.subject, Subject::Each(_))
        && rows.iter().any(|row| row.verdict == Verdict::Met)
        && rows.iter().all(|row| row.verdict == Verdict::Met || is_rare(row))
}

/// A scheduled sync that is skipped for being fresh is no work lost.
fn dropped(sample: &Sample) -> Option<Estimate> {
    let kinds = [JobType::Job, JobType::WorkflowJob].map(RowId::JobType);
    let rows = sample.rows().filter(|row| kinds.contains(&row.id));
    let each = rows.filter_map(|row| row.figure(Figure::Skipped));
    each.reduce(|sum, part| sum.minus(&part, -1.0)).filter(|sum| sum.value > 0.0)
}
