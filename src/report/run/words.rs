//! The sentences that the terminal, the page and the JSON share.

use std::collections::BTreeMap;

use super::RunReport;
use crate::engine::Cause;
use crate::model::{Breakdown, Figure, GroupId, Time};
use crate::report::{Figures, human};
use crate::stats::{Basis, CauseSplit};

/// Names in one sentence.
const MOST_NAMES: usize = 3;

impl RunReport<'_> {
    /// What was run: `7d, 20 replications, seed 1`.
    pub(super) fn extent(&self) -> String {
        let (model, sample) = (self.model, self.sample);
        let mut text = human::secs(sample.window().secs());
        if model.warmup > Time::ZERO {
            text += &format!(" after a warm-up of {}", human::secs(model.warmup.secs()));
        }
        if !sample.is_random() {
            return text + ", nothing random";
        }
        format!(
            "{text}, {}, seed {}",
            human::count(sample.replications() as f64, "replication"),
            model.seed
        )
    }

    pub(super) fn global_groups(&self) -> impl Iterator<Item = &str> {
        self.model.global_groups().into_iter().map(|id| self.model.groups[id].name.as_str())
    }

    pub(super) fn rules(&self) -> String {
        human::rules(self.model)
    }

    /// What the averages would hide: jobs that never start, and queues that keep growing.
    pub(super) fn alerts(&self) -> Vec<String> {
        let mut alerts = vec![];
        let stuck = self.overall().or_zero(Figure::NeverStarted);
        if stuck > 0.0 {
            let verb = if human::number(stuck) == "1" { "starts" } else { "start" };
            let place = self.places(|row| row.or_zero(Figure::NeverStarted) > 0.0);
            alerts.push(format!(
                "{} never {verb}{place}. The waits leave such jobs out.",
                human::count(stuck, "job")
            ));
        }
        if self.rows.iter().any(|row| row.is_overloaded) {
            let place = self.places(|row| row.is_overloaded);
            alerts.push(format!("The queue is overloaded{place}. It keeps growing, so a longer run gives longer waits."));
        }
        alerts
    }

    /// The worst groups and templates of which something holds, in brackets.
    fn places(&self, holds: impl Fn(&Figures) -> bool) -> String {
        let named =
            [(Breakdown::Templates, "template"), (Breakdown::Groups, "group")].map(|(by, noun)| {
                let rows: Vec<_> =
                    self.worst_first(by).into_iter().filter(|row| holds(row)).collect();
                let names = human::names(rows.iter().map(|row| row.name.as_str()), MOST_NAMES);
                (!rows.is_empty())
                    .then(|| format!("{noun}{} {names}", if rows.len() > 1 { "s" } else { "" }))
            });
        let named: Vec<_> = named.into_iter().flatten().collect();
        if named.is_empty() { String::new() } else { format!(" ({})", named.join("; ")) }
    }

    /// The groups that ran most of a template's jobs: `production 80%, default 20%`.
    pub(super) fn main_groups(&self, row: &Figures) -> String {
        let mut jobs = BTreeMap::<_, f64>::new();
        self.landings(row)
            .iter()
            .for_each(|&(at, count)| *jobs.entry(at.group).or_default() += count as f64);
        let placed: f64 = jobs.values().sum();
        let share = |(id, jobs): (GroupId, f64)| {
            (human::clipped(&self.model.groups[id].name, 20), jobs / placed)
        };
        let more =
            if jobs.len() > 2 { format!(" and {} more", jobs.len() - 2) } else { String::new() };
        largest(jobs.into_iter().map(share).collect(), 2) + &more
    }

    /// Why the overall figures may say less than they seem to.
    pub(super) fn doubts(&self) -> Vec<String> {
        let overall = self.overall();
        let is_thin =
            |figure: &Figure| overall.get(*figure).is_some_and(|it| it.basis == Basis::TooFewJobs);
        let thin: Vec<_> = overall.kinds().filter(is_thin).map(Figure::name).collect();
        let has_jobs = overall.or_zero(Figure::Created) > 0.0;
        let doubts = [
            self.warmup.map(|warmup| warmup.to_string()),
            (!has_jobs).then(|| "No job was created; add `launches`, `arrivals` or `schedules`.".into()),
            (has_jobs && overall.measured_jobs == 0).then(|| {
                "There are no waits: no job that was created between `warmup` and `duration` started.".into()
            }),
            (self.sample.is_random() && self.sample.replications() == 1).then(|| {
                "These figures are one sample of a random scenario; --replications 20 gives intervals.".into()
            }),
            (!thin.is_empty()).then(|| {
                format!("Too few jobs for {}; lengthen `duration` or raise --replications.", thin.join(", "))
            }),
        ];
        doubts.into_iter().flatten().collect()
    }
}

/// One of [`Cause::COLUMNS`] in a sentence.
pub(super) fn cause_name(column: &str) -> String {
    column.replace('_', " ")
}

/// The largest causes of a wait: `capacity 62%, lock 30%`.
pub(super) fn main_causes(split: &CauseSplit, most: usize) -> String {
    largest(
        Cause::COLUMNS.map(|(name, causes)| (cause_name(name), split.share(causes))).into(),
        most,
    )
}

fn largest(mut shares: Vec<(String, f64)>, most: usize) -> String {
    shares.sort_by(|one, other| other.1.total_cmp(&one.1));
    let shown = shares.iter().take(most).filter(|(_, share)| *share > 0.005);
    let shown: Vec<_> =
        shown.map(|(name, share)| format!("{name} {:.0}%", share * 100.0)).collect();
    if shown.is_empty() { human::NONE.into() } else { shown.join(", ") }
}
