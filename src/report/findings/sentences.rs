//! Each kind of finding in words.

use crate::engine::Cause;
use crate::model::{Caps, GroupId, Time, quoted};
use crate::report::diagnosis::{Words, some_of};
use crate::report::human::{self, count, secs};
use crate::study::findings::{Cure, Finding, Problem};

pub(super) struct Sentences {
    /// What happens, with its figure.
    pub problem: String,
    /// What to do about it.
    pub advice: String,
}

/// What sets a finding apart from others of its kind.
pub(super) fn subject(words: Words, finding: &Finding) -> String {
    match finding.problem {
        Problem::Overload { group, .. }
        | Problem::Capacity { group, .. }
        | Problem::GroupCap { group, .. }
        | Problem::Collision { group, .. } => format!("group {}", words.group(group)),
        Problem::CacheTimeout { update: id, .. } | Problem::SyncLock { holder: id, .. } => {
            words.titled(id)
        }
        Problem::DroppedFirings { schedule, .. } => {
            format!("schedule {}", quoted(&words.model.schedules[schedule].name))
        }
        _ => templates(words, finding),
    }
}

fn templates(words: Words, finding: &Finding) -> String {
    match finding.templates.as_slice() {
        [one, other] => format!("{} and {}", words.template(*one), words.template(*other)),
        [worst, rest @ ..] if !rest.is_empty() => {
            format!("{} and {}", words.template(*worst), count(rest.len() as f64, "other template"))
        }
        all => some_of(all.iter().map(|&id| words.template(id))),
    }
}

fn percent(share: f64) -> String {
    human::share(if share > 0.01 { (share * 100.0).round() / 100.0 } else { share })
}

fn add_nodes(added: u32, noun: &str) -> String {
    match added {
        0 => format!("Add {noun}s"),
        _ => format!("Try {}", count(added.into(), &format!("more {noun}"))),
    }
}

fn caps(words: Words, group: GroupId) -> String {
    match words.model.groups[group].caps {
        Caps { max_concurrent_jobs: 0, max_forks: 0 } => "the cap that a change sets".into(),
        Caps { max_concurrent_jobs, max_forks } => {
            let caps = [("max_concurrent_jobs", max_concurrent_jobs), ("max_forks", max_forks)];
            some_of(caps.iter().filter(|it| it.1 > 0).map(|(key, cap)| format!("`{key}: {cap}`")))
        }
    }
}

fn cure(words: Words, cure: Cure) -> String {
    match cure {
        Cure::MaxForks(group) => {
            format!("Lower the forks, or raise the cap of {}.", words.group(group))
        }
        Cure::Fallback(group) => format!("Allow the fallback to {}.", words.group(group)),
        Cure::Node(group) => format!("Give {} a working node.", words.group(group)),
        Cure::Controller => "Give `controlplane` a working node that is large enough.".into(),
        Cure::Change => "Add a later change that gives the capacity back.".into(),
    }
}

pub(super) fn sentences(words: Words, finding: &Finding) -> Sentences {
    let mut problem = problem(words, finding);
    if finding.is_overloaded && !matches!(finding.problem, Problem::Overload { .. }) {
        problem += " The queue keeps growing.";
    }
    Sentences { problem, advice: advice(words, &finding.problem) }
}

fn problem(words: Words, finding: &Finding) -> String {
    let (whose, wait) = (templates(words, finding), secs(finding.wait_secs));
    let jobs_wait = format!("Jobs of {whose} wait {wait} on average");
    match finding.problem {
        Problem::NeverStarts { ref dead_end, .. } => {
            format!("{} Left pending: {}.", words.dead_end(dead_end), count(finding.jobs, "job"))
        }
        Problem::Overload { group, .. } => {
            let group = words.group(group);
            format!("Group {group} is overloaded: it gets more work than it can do. {jobs_wait}.")
        }
        Problem::Capacity { group, busy, filled_by, .. } => {
            let busy = busy.map_or(String::new(), |busy| match busy {
                ..0.75 => format!(", which fills at peaks and is {} used overall", percent(busy)),
                _ => format!(", which is {} used", percent(busy)),
            });
            let filled_by = filled_by.map_or(String::new(), |(other, share)| {
                format!(" {} of its load is {}.", percent(share), words.template(other))
            });
            format!("{jobs_wait} for room in group {}{busy}.{filled_by}", words.group(group))
        }
        Problem::GroupCap { group, busy } => {
            let busy = busy
                .map(|busy| format!(", while its nodes are {} used at those times", percent(busy)));
            let (caps, group) = (caps(words, group), words.group(group));
            format!("{jobs_wait} because of {caps} on group {group}{}.", busy.unwrap_or_default())
        }
        Problem::Prohibition { shape, by, cut_off, busy } => format!(
            "{jobs_wait} for room while group {} {}: {} keeps them out.",
            words.group(cut_off),
            busy.map_or("has no cap".into(), |busy| format!("is only {} used", percent(busy))),
            words.prohibition(shape, by),
        ),
        Problem::Wide { shape, group, others_secs, .. } => format!(
            "{jobs_wait} until group {} has room for their impact of {}. Smaller jobs take the \
             room as it frees, and wait {}.",
            words.group(group),
            words.catalog.shapes[shape].impact,
            secs(others_secs),
        ),
        Problem::Control { .. } => {
            format!("The control plane is the bottleneck. {jobs_wait} for control capacity.")
        }
        Problem::OneAtATime { .. } => {
            format!(
                "{whose} runs one job at a time, and each waits {wait} on average for its turn."
            )
        }
        Problem::Limit(lock) => format!("{jobs_wait} because {}.", words.lock(lock)),
        Problem::CacheTimeout { update, updates, .. } => format!(
            "{jobs_wait} for updates on launch: with a cache timeout of {}, {} is updated {} times.",
            words.model.templates[update].updates().map_or(Time::ZERO, |own| own.cache_timeout),
            words.titled(update),
            human::number(updates.round()),
        ),
        Problem::SyncLock { holder, share } => format!(
            "{jobs_wait} because {} locks them out while it runs, which is {} of the time.",
            words.titled(holder),
            percent(share),
        ),
        Problem::Collision { ref schedules, at, group, .. } => format!(
            "{} schedules fire together ({}), more than group {} has room for. {jobs_wait}.",
            schedules.len(),
            human::date(words.model, at, "first on %a %H:%M %Z"),
            words.group(group),
        ),
        Problem::DroppedFirings { dropped, firings, .. } => format!(
            "Of the {} firings of {}, {} dropped, since {whose} already has {} pending or running \
             (`schedule_max_jobs`).",
            human::number(firings),
            subject(words, finding),
            human::number(dropped) + if dropped == 1.0 { " is" } else { " are" },
            count(words.model.settings.schedule_max_jobs.into(), "job"),
        ),
    }
}

fn advice(words: Words, problem: &Problem) -> String {
    const OVERLAP: &str = "If its runs can safely overlap, allow it";
    const NO_NODES: &str = "more nodes would not help";
    match *problem {
        Problem::NeverStarts { cure: how, .. } => cure(words, how),
        Problem::Overload { added, group } | Problem::Capacity { added, group, .. } => {
            let is_capped = words.model.groups[group].caps != Caps::default();
            let caps = if is_capped { ", under caps that let them work" } else { "" };
            format!(
                "{}{caps}; `forkcast plan` finds the fewest for a goal.",
                add_nodes(added, "node")
            )
        }
        Problem::GroupCap { busy: Some(_), .. } => format!("Raise or lift the cap; {NO_NODES}."),
        Problem::GroupCap { .. } => "Raise the cap, if the cluster has room for more pods.".into(),
        Problem::Prohibition { .. } => "If they may run there, allow the fallback.".into(),
        Problem::Wide { forks, slices, .. } => {
            let slices = slices.map_or(String::new(), |slices| format!("as {slices} slices "));
            format!("Give them a group of their own, or run them {slices}with {forks} forks.")
        }
        Problem::Control { added } => {
            format!("{}; execution nodes would not help.", add_nodes(added, "control node"))
        }
        Problem::OneAtATime { crowded: None } => format!("{OVERLAP}; {NO_NODES}."),
        Problem::OneAtATime { crowded: Some(group) } => {
            format!("{OVERLAP} and make room in group {}.", words.group(group))
        }
        Problem::Limit(_) => format!("Raise or lift the limit; {NO_NODES}."),
        Problem::CacheTimeout { advised: Some(time), .. } => {
            format!("Raise the timeout, if jobs can use an update that is {time} old.")
        }
        Problem::CacheTimeout { .. } => "Update it on a schedule, and not on launch.".into(),
        Problem::SyncLock { .. } => format!("Run it less often, or at quieter hours; {NO_NODES}."),
        Problem::Collision { waves, gap, .. } => {
            format!("Spread them over {waves} start times, {gap} apart.")
        }
        Problem::DroppedFirings { behind: Some(Cause::OwnLock), .. } => {
            "Its jobs run one at a time: let them overlap, or fire less often.".into()
        }
        Problem::DroppedFirings { behind: Some(cause), .. } => {
            format!("Its jobs wait for {}: cure that, or fire less often.", cause.description())
        }
        Problem::DroppedFirings { .. } => "Raise that limit, or fire less often.".into(),
    }
}
