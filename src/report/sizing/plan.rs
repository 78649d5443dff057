//! The result of `forkcast plan`.

use serde_json::Value;

use super::charts::Site;
use super::{Answer, Block, charts, json, words};
use crate::engine::Cause;
use crate::model::{Breakdown, Figure, quoted};
use crate::report::json::{Object, figures, number, object};
use crate::report::table::{Cell, Table};
use crate::report::{Figures, Provenance, human};
use crate::study::plan::{Best, Candidate, Planning, Standing, Ungrown};
use crate::study::trial::Bottleneck;

/// The chart leaves out the plans that cost more than this many times the best.
const DEAREST_SHOWN: f64 = 2.0;

impl Answer {
    /// The cheapest plan, or why there is none.
    pub fn of_plan(planning: &Planning, provenance: Provenance) -> Self {
        let mut answer = Self::new("plan", provenance, planning.is_partial);
        match &planning.best {
            Some(best) => answer.describe(best, planning),
            None if planning.is_partial => {
                answer.headline = "no plan so far meets the goals".into()
            }
            None => answer.headline = "no plan in the range meets the goals".into(),
        }
        let reason = planning.nearest.as_ref().map(|(nearest, bottleneck)| {
            let reason = reason(nearest, bottleneck.as_ref());
            answer.blocks.extend([
                Block::Text(reason.clone()),
                Block::Text(format!("The nearest plan costs {}:", cost(nearest.cost))),
                Block::Command(words::arguments(&nearest.set)),
                Block::Table(words::goals(&nearest.worst)),
            ]);
            reason
        });
        answer.notes.extend(notes(planning));

        let best = planning.best.as_ref().map(|best| Site::of(&best.plan));
        let is_shown =
            |it: &&Candidate| best.is_none_or(|best| it.cost <= DEAREST_SHOWN * best.across);
        let sites = Vec::from_iter(planning.tried.iter().filter(is_shown).map(Site::of));
        let chart = charts::against("cost", &planning.demands.goals, &sites, best);
        answer.charts.extend(chart.map(|chart| ("wait-against-cost".into(), chart)));
        answer.json = document(planning, reason);
        answer
    }

    fn describe(&mut self, best: &Best, planning: &Planning) {
        let Best { plan, sample, source, neighbours } = best;
        let so_far = if planning.is_partial || !planning.is_complete { " found" } else { "" };
        self.headline = format!("the cheapest plan{so_far} costs {}", cost(plan.cost));
        let all = sample.overall();
        let figures = [Figure::WaitMean, Figure::WaitP95, Figure::Utilization].into_iter();
        let figures = figures.filter_map(|it| {
            Some(format!("{} {}", human::title(it), human::estimate(&all.figure(it)?, it.unit())))
        });
        let whose = if planning.demands.survive > 0 { "With every node in" } else { "All jobs" };
        let standing = match plan.standing {
            Standing::Confirmed => {
                words::assurance(&plan.worst, &planning.demands, sample.is_random())
            }
            _ => "This plan seems to meet the goals, but has not been confirmed.".into(),
        };
        self.blocks.extend([
            Block::Command(words::arguments(&plan.set)),
            Block::Table(words::goals(&plan.worst)),
            Block::Text(format!("{whose}: {}.", figures.collect::<Vec<_>>().join(", "))),
            Block::Text(standing),
        ]);
        self.notes.extend(words::reservations(&plan.worst));
        let mut table = Table::new(["cheaper neighbour", "cost", "how it misses"]);
        for neighbour in neighbours {
            let change = neighbour.set.iter().find(|change| !plan.set.contains(change));
            let price = Cell { value: Some(neighbour.cost), ..cost(neighbour.cost).into() };
            let change = change.map(ToString::to_string).unwrap_or_default();
            table.row([change.into(), price, words::miss(&neighbour.worst).into()]);
        }
        self.blocks.extend((!table.is_empty()).then_some(Block::Table(table)));
        let mark =
            if planning.is_partial { format!("# {}\n", words::PARTIAL) } else { String::new() };
        self.files.push(("plan.yaml", (mark + &source.to_yaml()).into()));
    }
}

impl<'c> Site<'c> {
    fn of(plan: &'c Candidate) -> Self {
        Self { across: plan.cost, assessment: &plan.worst, holds: plan.standing.holds() }
    }
}

/// Cents matter where two plans are close.
fn cost(cost: f64) -> String {
    if cost.fract() == 0.0 || cost < 1.0 { human::number(cost) } else { format!("{cost:.2}") }
}

fn reason(nearest: &Candidate, bottleneck: Option<&Bottleneck>) -> String {
    let mut sentences = vec![format!("At best, {}.", words::miss(&nearest.worst))];
    if let Some(bottleneck) = bottleneck {
        let verdict = match bottleneck.cause {
            Cause::Capacity => "The range gives too little room",
            Cause::Control => "More execution nodes will not help",
            _ => "More nodes will not help",
        };
        let (share, what) = (human::share(bottleneck.share), words::bottleneck(bottleneck));
        sentences.push(format!("{verdict}: {share} of this wait is for {what}."));
        sentences.push(words::cure(bottleneck.cause).into());
    }
    sentences.extend(words::remedy(&nearest.worst).map(String::from));
    sentences.join(" ")
}

fn notes(planning: &Planning) -> Vec<String> {
    let Ungrown { load, hosts } = &planning.ungrown;
    let mut notes = Vec::from_iter(load.map(|(load, share)| {
        format!("`load: {load}` applies to the arrivals; {}.", words::unscaled(share))
    }));
    notes.extend(hosts.as_ref().map(|(growth, templates)| match templates.len() {
        0 => format!("`host_growth: {growth}` did not lengthen inventory updates, or add jobs."),
        _ => format!(
            "`host_growth: {growth}` did not lengthen inventory updates, nor jobs without an \
             inventory and a `duration_per_batch`: {}.",
            human::names(templates.iter().map(|name| &**name), 5)
        ),
    }));
    let overfilled =
        planning.best.as_ref().and_then(|it| it.sample.overall().value(Figure::Overfilled));
    notes.extend(overfilled.filter(|&jobs| jobs > 0.0).map(|jobs| {
        format!(
            "Too wide for any node on offer, and so overfilling one: {} a run.",
            human::count(jobs, "job")
        )
    }));
    notes.extend(planning.objections.iter().cloned());
    notes.extend(planning.harmful.iter().map(|path| {
        format!(
            "More of {} made things worse, so the search did not assume otherwise.",
            quoted(path)
        )
    }));
    notes.extend(
        planning.unpriced.iter().map(|path| format!("{} does not change the cost.", quoted(path))),
    );
    notes.extend(planning.grid.warmup().map(|warmup| warmup.to_string()));
    if !planning.is_complete && !planning.is_partial {
        notes.push(
            "The search reached its limit, so a cheaper plan may exist; narrow the ranges.".into(),
        );
    }
    notes.push(format!(
        "Tried {} of {} in {}; a sweep would take {}.",
        human::number(planning.tried.len() as f64),
        human::count(planning.grid.size() as f64, "plan"),
        human::count(planning.runs as f64, "run"),
        human::number(planning.sweep_runs as f64)
    ));
    notes
}

fn candidate(candidate: &Candidate) -> Object {
    let mut entry = object([("set", json::set(&candidate.set)), ("cost", number(candidate.cost))]);
    entry.extend(json::assessment(&candidate.worst, candidate.standing.misses()));
    entry
}

fn document(planning: &Planning, reason: Option<String>) -> Object {
    let list = |plans: &[Candidate]| plans.iter().map(candidate).collect::<Value>();
    let best = planning.best.as_ref().map(|Best { plan, sample, .. }| {
        let mut best = candidate(plan);
        best.insert("arguments".into(), words::arguments(&plan.set).into());
        best.insert("confirmed".into(), (plan.standing == Standing::Confirmed).into());
        best.extend(figures(&Figures::of(&sample.overall())));
        let groups = sample.table(Breakdown::Groups).map(|row| {
            let name = object([("name", row.name.into())]);
            name.into_iter().chain(figures(&Figures::of(&row))).collect::<Object>()
        });
        best.insert("groups".into(), groups.collect());
        best
    });
    let nearest = planning.nearest.as_ref();
    let mut document = json::demands(&planning.demands, planning.grid.warmup());
    document.extend(object([
        ("best", best.into()),
        ("neighbours", list(planning.best.as_ref().map_or(&[], |best| &best.neighbours))),
        ("reason", reason.into()),
        ("nearest", nearest.map(|(plan, _)| candidate(plan)).into()),
        ("bottleneck", nearest.and_then(|(_, it)| it.as_ref()).map(json::bottleneck).into()),
        ("complete", planning.is_complete.into()),
        ("runs", planning.runs.into()),
        ("sweep_runs", planning.sweep_runs.into()),
        ("grid_size", planning.grid.size().into()),
        ("tried", list(&planning.tried)),
    ]));
    document
}
