//! Each kind of finding in words.

use crate::engine::Cause;
use crate::model::{Caps, GroupId, Lock, Time, quoted};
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
    const PLAN: &str = "`forkcast plan` finds the fewest that meet a goal.";
    let (whose, wait) = (templates(words, finding), secs(finding.wait_secs));
    let jobs_wait = format!("Jobs of {whose} wait {wait} on average");
    let (mut problem, advice) = match finding.problem {
        Problem::NeverStarts { ref dead_end, cure: how } => (
            format!("{} Left pending: {}.", words.dead_end(dead_end), count(finding.jobs, "job")),
            cure(words, how),
        ),
        Problem::Overload { group, added } => (
            format!(
                "Group {} is overloaded: work comes faster than it can do it. {jobs_wait} for room.",
                words.group(group)
            ),
            format!("{}; {PLAN}", add_nodes(added, "node")),
        ),
        Problem::Capacity { group, busy, added } => (
            format!(
                "{jobs_wait} for room on a node of {}{}.",
                words.group(group),
                busy.map_or(String::new(), |busy| format!(
                    ", which is {} used over the whole run",
                    percent(busy)
                )),
            ),
            format!("{}; {PLAN}", add_nodes(added, "node")),
        ),
        Problem::GroupCap { group, busy } => {
            let held =
                format!("{jobs_wait} for {} on group {}", caps(words, group), words.group(group));
            match busy {
                Some(busy) => (
                    format!("{held}, while its nodes are only {} used.", percent(busy)),
                    "Raise or lift the cap; more nodes would not help.".into(),
                ),
                None => (
                    format!("{held}."),
                    "Raise the cap, if the cluster has room for more pods.".into(),
                ),
            }
        }
        Problem::Prohibition { shape, by, cut_off, busy } => (
            format!(
                "{jobs_wait} for room while group {} {}: {} keeps them out.",
                words.group(cut_off),
                busy.map_or("has no cap".into(), |busy| format!("is only {} used", percent(busy))),
                words.prohibition(shape, by),
            ),
            "If they may run there, allow the fallback.".into(),
        ),
        Problem::Wide { shape, group, others_secs, forks } => (
            format!(
                "{jobs_wait} for room for their impact of {} in {}. Smaller jobs take the room as it frees, and wait {}.",
                words.catalog.shapes[shape].impact,
                words.group(group),
                secs(others_secs),
            ),
            format!(
                "Give them a group of their own, or try {}, which may run longer.",
                count(forks.into(), "fork")
            ),
        ),
        Problem::Control { added } => (
            format!("The control plane is the bottleneck. {jobs_wait} for control capacity."),
            format!("{}; execution nodes would not help.", add_nodes(added, "control node")),
        ),
        Problem::OneAtATime { crowded } => (
            format!(
                "{whose} runs one job at a time, so its jobs wait {wait} on average for each other."
            ),
            match crowded {
                None => {
                    "If its runs can safely overlap, allow it; more nodes would not help.".into()
                }
                Some(group) => format!(
                    "If its runs can safely overlap, allow it and make room in {}.",
                    words.group(group)
                ),
            },
        ),
        Problem::Limit(lock) => (
            format!("{jobs_wait} because {}.", words.lock(lock)),
            match lock {
                Lock::OrganizationLimit(..) => "Raise or lift the organization's limit.".into(),
                _ => "Raise or lift the limit.".into(),
            },
        ),
        Problem::CacheTimeout { update, updates, advised } => {
            let own = words.model.templates[update].updates();
            let timeout = own.map_or(Time::ZERO, |own| own.cache_timeout);
            (
                format!(
                    "{jobs_wait} for updates on launch: with a cache timeout of {timeout}, {} is updated {} times.",
                    words.titled(update),
                    human::number(updates.round()),
                ),
                match advised {
                    Some(time) => format!("Raise the timeout, if an update may be {time} old."),
                    None => "Update it on a schedule, and not on launch.".into(),
                },
            )
        }
        Problem::SyncLock { holder, share } => (
            format!(
                "{jobs_wait} because {} locks them out while it runs, which is {} of the time.",
                words.titled(holder),
                percent(share)
            ),
            "Run it less often, or at quieter hours; more nodes would not help.".into(),
        ),
        Problem::Collision { ref schedules, at, group, waves, gap } => (
            format!(
                "{} schedules fire together (first on {}), more than group {} has room for. {jobs_wait}.",
                schedules.len(),
                human::date(words.model, at, "%a %H:%M %Z"),
                words.group(group),
            ),
            format!("Spread them over {waves} start times, {gap} apart."),
        ),
        Problem::DroppedFirings { dropped, firings, behind, .. } => (
            format!(
                "{} of the {} firings of {} are dropped, since {whose} has reached `schedule_max_jobs` ({} pending or running).",
                human::number(dropped),
                human::number(firings),
                subject(words, finding),
                words.model.settings.schedule_max_jobs,
            ),
            match behind {
                Some(Cause::OwnLock) => {
                    "Its jobs run one at a time: let them overlap, or fire less often.".into()
                }
                Some(cause) => format!(
                    "Its jobs wait for {}: cure that, or fire less often.",
                    cause.description()
                ),
                None => "Raise that limit, or fire less often.".into(),
            },
        ),
    };
    if finding.is_overloaded && !matches!(finding.problem, Problem::Overload { .. }) {
        problem += " The queue keeps growing.";
    }
    Sentences { problem, advice }
}
