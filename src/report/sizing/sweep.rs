//! The result of `forkcast sweep`.

use serde_json::json;

use super::{Answer, Block, json, sweep_charts};
use crate::model::{Breakdown, Figure, Measure, Subject, Unit, quoted};
use crate::report::csv::Csv;
use crate::report::json::{Object, figures, number, object};
use crate::report::table::{Cell, Table};
use crate::report::{Figures, Provenance, human};
use crate::stats::{Estimate, Sample};
use crate::study::goals::Verdict;
use crate::study::sweep::{Sweep, Swept};

/// The headline figures that some scenario has: a site of pods has no overall utilization.
pub(super) fn measured_figures(swept: &[Swept<Summary>]) -> Vec<Figure> {
    let is_measured = |&figure: &Figure| swept.iter().any(|it| it.figure(figure).is_some());
    [Figure::WaitMean, Figure::WaitP95, Figure::Utilization]
        .into_iter()
        .filter(is_measured)
        .collect()
}

/// What a sweep keeps of each scenario.
#[derive(Clone, Debug)]
pub struct Summary {
    replications: usize,
    overall: Figures,
    /// Those that have jobs or capacity.
    groups: Vec<Figures>,
}

impl Summary {
    /// Works it out.
    pub fn of(sample: &Sample) -> Self {
        let groups = sample.table(Breakdown::Groups).map(|row| Figures::of(&row));
        let is_used = |row: &Figures| {
            row.get(Figure::Utilization).is_some()
                || row.or_zero(Figure::Created) + row.or_zero(Figure::NeverStarted) > 0.0
        };
        let (overall, groups) = (Figures::of(&sample.overall()), groups.filter(is_used).collect());
        Self { replications: sample.replications(), overall, groups }
    }

    fn rows(&self) -> impl Iterator<Item = &Figures> {
        [&self.overall].into_iter().chain(&self.groups)
    }

    /// Why its waits are not to be read as they stand.
    fn flaw(&self) -> Option<&'static str> {
        let is_stranding = self.overall.or_zero(Figure::NeverStarted) > 0.0;
        let is_overloaded = self.rows().any(|row| row.is_overloaded);
        is_stranding.then_some("jobs never start").or(is_overloaded.then_some("overloaded"))
    }
}

impl Swept<Summary> {
    pub(super) fn figure(&self, figure: Figure) -> Option<&Estimate> {
        self.summary.as_ref().ok()?.overall.get(figure)
    }

    pub(super) fn flaw(&self) -> Option<&'static str> {
        self.summary.as_ref().map_or(Some("too overloaded to simulate"), Summary::flaw)
    }

    /// Of all goals together. They are not met by a site that does not keep up.
    fn verdict(&self) -> Verdict {
        let least = if self.flaw().is_some() { Verdict::Missed } else { Verdict::Met };
        self.goals.iter().map(|goal| goal.verdict).fold(least, Verdict::max)
    }

    fn verdict_name(&self) -> String {
        json!(self.verdict()).as_str().unwrap_or_default().into()
    }
}

impl Answer {
    /// The figures of each scenario that was run.
    pub fn of_sweep(sweep: &Sweep, swept: &[Swept<Summary>], provenance: Provenance) -> Self {
        let size = sweep.grid.size();
        let mut answer = Self::new("sweep", provenance, (swept.len() as u64) < size);
        let done = if answer.is_partial { format!("{} of ", swept.len()) } else { String::new() };
        let each = human::count(sweep.replications as f64, "replication");
        answer.headline = format!("{done}{}, {each} each", human::count(size as f64, "scenario"));
        answer.blocks.push(Block::Table(table(sweep, swept)));
        let goals = (1..).zip(&sweep.goals);
        answer
            .notes
            .extend(goals.map(|(nth, goal)| format!("Goal {nth}: {}.", quoted(&goal.text))));
        if swept.iter().any(|it| it.flaw().is_some()) {
            let note = "The charts leave out the waits of a site that does not keep up, since they \
                        depend on the length of the run.";
            answer.notes.push(note.into());
        }
        answer.notes.extend(sweep.grid.warmup().map(|warmup| warmup.to_string()));
        answer.notes.extend(sweep.cautions.iter().map(|caution| format!("Take care: {caution}.")));
        answer.charts = sweep_charts::charts(sweep, swept);
        answer.files.push(("sweep.csv", csv(sweep, swept, answer.is_partial)));
        let runs = swept.iter().map(|it| it.summary.as_ref().map_or(1, |it| it.replications));
        answer.json = object([
            ("vary", json::vary(&sweep.grid)),
            ("auto_warmup", json::auto_warmup(sweep.grid.warmup())),
            ("replications", sweep.replications.into()),
            ("runs", runs.sum::<usize>().into()),
            ("points", swept.iter().map(|it| point(sweep, it)).collect()),
        ]);
        answer
    }
}

fn table(sweep: &Sweep, swept: &[Swept<Summary>]) -> Table {
    let has_goals = !sweep.goals.is_empty();
    let paths = sweep.grid.axes().iter().map(|axis| axis.path());
    let shown = measured_figures(swept);
    let titles = paths.chain(["cost"]).chain(shown.iter().map(|&it| human::title(it)));
    let is_shown = |it: &Measure| it.subject == Subject::Overall && shown.contains(&it.figure);
    let others = (1..).zip(&sweep.goals).filter(|(_, goal)| !is_shown(&goal.measure));
    let titles = titles.map(String::from).chain(others.clone().map(|it| format!("goal {}", it.0)));
    let mut table = Table::new(titles.chain([if has_goals { "goals" } else { "" }.into()]));
    for each in swept {
        let values = sweep.grid.overrides(&each.point).into_iter().map(|it| Cell::name(it.value()));
        let figures = shown.iter().map(|&figure| match figure.unit() {
            Unit::Seconds => Cell::estimate(each.figure(figure), Unit::Seconds),
            unit => Cell::without_interval(each.figure(figure), unit),
        });
        let remark = each.flaw().map(String::from).or(has_goals.then(|| each.verdict_name()));
        let cells = values.chain([Cell::value(each.cost, Unit::Jobs)]).chain(figures);
        let others = others.clone().map(|(_, goal)| {
            let judged = each.goals.iter().find(|it| it.goal == *goal);
            let estimate = judged.and_then(|it| it.rows[0].estimate.as_ref());
            Cell::without_interval(estimate, goal.measure.figure.unit())
        });
        table.row(cells.chain(others).chain([remark.unwrap_or_default().into()]));
    }
    table
}

/// A row for all jobs of each scenario, and one for each of its groups.
fn csv(sweep: &Sweep, swept: &[Swept<Summary>], is_partial: bool) -> Vec<u8> {
    let paths = sweep.grid.axes().iter().map(|axis| axis.path());
    let titles = paths.chain(["cost", "replications", "group"]).map(String::from);
    let titles = titles.chain(Figure::ALL.iter().flat_map(|it| Csv::estimate_titles(it.name())));
    let mut csv = Csv::new(titles.chain(["overloaded", "goals", "partial"].map(String::from)));
    for each in swept {
        let summary = each.summary.as_ref().ok();
        let groups = summary.iter().flat_map(|it| &it.groups).map(|row| (&*row.name, Some(row)));
        for (group, row) in [("", summary.map(|it| &it.overall))].into_iter().chain(groups) {
            for change in sweep.grid.overrides(&each.point) {
                csv.text(change.value());
            }
            csv.number(each.cost).number(summary.map(|it| it.replications as f64)).text(group);
            for &figure in Figure::ALL {
                csv.estimate(row.and_then(|row| row.get(figure)));
            }
            let verdict = if sweep.goals.is_empty() { String::new() } else { each.verdict_name() };
            csv.text(&row.is_none_or(|row| row.is_overloaded).to_string()).text(&verdict);
            csv.text(&is_partial.to_string()).end_row();
        }
    }
    csv.finish()
}

fn point(sweep: &Sweep, each: &Swept<Summary>) -> Object {
    let set = json::set(&sweep.grid.overrides(&each.point));
    let mut point = object([("set", set), ("cost", number(each.cost))]);
    if !sweep.goals.is_empty() {
        point.extend(object([
            ("verdict", json!(each.verdict())),
            ("goals", json::goals(&each.goals)),
        ]));
    }
    match &each.summary {
        Ok(summary) => point.extend(figures(&summary.overall)),
        Err(halt) => {
            point.extend(object([("overloaded", true.into()), ("halted", json!(halt.to_string()))]))
        }
    }
    point
}
