//! How a site meets or misses its demands, in words.

use crate::engine::Cause;
use crate::model::{Measure, Subject, quoted};
use crate::report::human;
use crate::report::table::{Cell, Table};
use crate::scenario::Override;
use crate::stats::{CONFIDENCE, RowId};
use crate::study::goals::{Caveat, Judgement, Verdict};
use crate::study::trial::{Assessment, Bottleneck, Demands, Fault};

pub(super) const PARTIAL: &str = "Partial: the study was interrupted, and this is what it had.";

/// `--set` arguments that a POSIX shell passes on unchanged.
pub(super) fn arguments(set: &[Override]) -> String {
    set.iter().map(human::set_argument).collect::<Vec<_>>().join(" ")
}

/// Each goal with its figure.
pub(super) fn goals(assessment: &Assessment) -> Table {
    let is_each = |it: &Judgement| matches!(it.goal.measure.subject, Subject::Each(_));
    let figure = with_outage("figure".into(), assessment);
    let worst = assessment.goals.iter().any(is_each).then_some("worst".into());
    let mut table = Table::new(["goal".into(), figure].into_iter().chain(worst));
    for judgement in &assessment.goals {
        let Judgement { goal, rows, .. } = judgement;
        let figure = Cell::estimate(rows[0].estimate.as_ref(), goal.measure.figure.unit());
        let worst = is_each(judgement).then(|| Cell::name(&rows[0].name));
        table.row([goal.text.as_str().into(), figure].into_iter().chain(worst));
    }
    table
}

/// What stands behind an answer.
pub(super) fn assurance(assessment: &Assessment, demands: &Demands, is_random: bool) -> String {
    let basis = match is_random {
        true => format!(
            "Confirmed with {} confidence on {}",
            human::share(CONFIDENCE),
            human::count(assessment.replications as f64, "fresh replication")
        ),
        false => "Nothing is random, so this is exact".into(),
    };
    let outage = match demands.survive {
        0 => String::new(),
        count => format!(", also with any {} out", human::count(count.into(), "node")),
    };
    format!("{basis}{outage}. Every job starts, and no queue grows.")
}

/// The goals that hold as far as was seen, which is less than the stated confidence.
pub(super) fn reservations(assessment: &Assessment) -> impl Iterator<Item = String> {
    assessment.goals.iter().filter_map(|Judgement { goal, rows, .. }| {
        let why = match rows[0].caveat? {
            Caveat::Extreme => {
                "a maximum has no interval, and a longer time may bring a higher one"
            }
            Caveat::TooFewJobs => "some of its rows have too few jobs for an interval",
            _ => return None,
        };
        Some(format!("{} held in every run, but {why}.", quoted(&goal.text)))
    })
}

/// How a site misses: `wait.p95 is 2m (1m50s to 2m10s)`.
pub(super) fn miss(assessment: &Assessment) -> String {
    let how = match (assessment.faults.first(), assessment.worst_goal()) {
        (Some(fault), _) => of_fault(fault),
        (None, Some(goal)) => of_goal(goal),
        (None, None) => String::new(),
    };
    let doubt = if assessment.verdict == Verdict::Unclear { ", too close to call" } else { "" };
    with_outage(how + doubt, assessment)
}

fn with_outage(text: String, assessment: &Assessment) -> String {
    match assessment.out.is_empty() {
        true => text,
        false => {
            format!("{text} with {} out", human::names(assessment.out.iter().map(|it| &**it), 3))
        }
    }
}

fn of_goal(Judgement { goal, rows, .. }: &Judgement) -> String {
    let subject = match &goal.measure.subject {
        Subject::Each(by) => Subject::Named(*by, rows[0].name.clone()),
        other => other.clone(),
    };
    let measure = Measure { subject, ..goal.measure };
    match &rows[0].estimate {
        Some(estimate) => {
            format!("{measure} is {}", human::estimate(estimate, measure.figure.unit()))
        }
        None => format!("{measure} has nothing to measure"),
    }
}

fn of_fault(fault: &Fault) -> String {
    match fault {
        Fault::Halted(_) => "it is too overloaded to simulate".into(),
        Fault::NeverStart(jobs) => format!("it never starts {} a run", human::count(*jobs, "job")),
        Fault::Growing(RowId::Overall, _) => "the queue keeps growing".into(),
        Fault::Growing(_, name) => format!("the queue of {} keeps growing", quoted(name)),
        Fault::Dropped(firings) => {
            format!("schedules drop {} a run", human::count(*firings, "firing"))
        }
        Fault::Overfills(share) => {
            format!("{} of the jobs overfill a node that is too small", human::share(*share))
        }
    }
}

/// What to do about a fault that no amount of the same capacity cures.
pub(super) fn remedy(assessment: &Assessment) -> Option<&'static str> {
    if assessment.measures_nothing() {
        return Some("Set the goal on a group that has jobs and capacity, as `groups.NAME.` does.");
    }
    Some(match assessment.faults.first()? {
        Fault::NeverStart(_) if assessment.out.is_empty() => {
            "`forkcast check` shows what those jobs lack."
        }
        Fault::NeverStart(_) => "Those jobs have no other node; let that pool have more.",
        Fault::Dropped(_) => "If that is acceptable, allow it with `--max-skipped`.",
        Fault::Overfills(_) => {
            "A plan may not rely on that: offer larger nodes, or let the small ones go down to 0."
        }
        Fault::Halted(_) | Fault::Growing(..) => return None,
    })
}

/// What jobs wait for, and where: ``room on a node, most of all in the group `prod` ``.
pub(super) fn bottleneck(Bottleneck { cause, place, .. }: &Bottleneck) -> String {
    let what = match cause {
        Cause::OwnLock => "the template's own lock",
        other => other.description(),
    };
    match place {
        Some((RowId::Group(_), name)) => {
            format!("{what}, most of all in the group {}", quoted(name))
        }
        Some((_, name)) => format!("{what}, most of all for {}", quoted(name)),
        None => what.into(),
    }
}

/// What would shorten a wait of this cause.
pub(super) fn cure(cause: Cause) -> &'static str {
    match cause {
        Cause::Capacity => "Widen the ranges, or vary nodes that are in that group.",
        Cause::Control => "Vary the control nodes, or widen their range.",
        Cause::GroupCap => {
            "Vary that group's `max_concurrent_jobs` or `max_forks`, or widen the range."
        }
        Cause::OwnLock => "Try `allow_simultaneous: true`, if its runs may overlap.",
        Cause::Dependency | Cause::SyncLock => "Try a longer cache timeout on the updates.",
        Cause::Limit => "Try a higher `max_concurrent_jobs` there.",
        Cause::HeadOfLine => "Try `policy.head_of_line=skip`.",
        Cause::Cycle => "Try a shorter `settings.task_manager_period`.",
        Cause::Startup => "Only a shorter `startup` changes that.",
    }
}

/// The work that growth in the arrivals does not reach.
pub(super) fn unscaled(share: f64) -> String {
    match share > 0.0 {
        true => format!(
            "schedules and listed launches, {} of the work, did not grow",
            human::share(share)
        ),
        false => "they are all of the work".into(),
    }
}
