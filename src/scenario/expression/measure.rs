//! The left side of an expression: which figure, of which jobs.

use super::is_in_relation;
use crate::model::{Breakdown, Figure, JobType, Measure, Subject, quoted};
use crate::scenario::spelling::{leading_quoted, nearest};

const EXAMPLE: &str = "`groups.prod.wait.p95`";

/// The measure that a text begins with, and the rest from its relation on.
pub(super) fn leading(text: &str) -> Result<(Measure, &str), String> {
    let (head, rest) = split_before(text, |letter| ".[".contains(letter) || is_in_relation(letter));
    let (subject, rest) = match breakdown(head) {
        Some(by) => subject(by, rest)?,
        None => (Subject::Overall, text),
    };
    let (name, rest) = split_before(rest, is_in_relation);
    let figure = figure(name).ok_or_else(|| match subject {
        Subject::Overall if split_figure(name).is_some() => not_a_breakdown(head),
        _ => not_a_figure(name),
    })?;
    if let Subject::Named(by, _) | Subject::Each(by) = subject
        && by != Breakdown::Groups
        && matches!(figure, Figure::Utilization | Figure::PeakUtilization)
    {
        let (by, figure) = (by.name(), figure.name());
        return Err(format!("{by} have no {figure}; write `{figure}` or `groups.NAME.{figure}`"));
    }
    Ok((Measure { subject, figure }, rest))
}

fn breakdown(word: &str) -> Option<Breakdown> {
    let word = key(word);
    match word.strip_suffix('s').unwrap_or(&word) {
        "group" | "instance_group" => Some(Breakdown::Groups),
        "template" | "job_template" => Some(Breakdown::Templates),
        "organization" | "organisation" | "org" => Some(Breakdown::Organizations),
        "job_type" => Some(Breakdown::JobTypes),
        _ => None,
    }
}

/// Reads `.name.`, `."name".`, `[name].` or `["name"].`, and gives what follows.
fn subject(by: Breakdown, text: &str) -> Result<(Subject, &str), String> {
    let no_name = || format!("a name or `*` must follow `{}`, as in {EXAMPLE}", by.name());
    let unclosed = "a bracket is never closed; put `]` after the name";
    let text = text.strip_prefix('.').unwrap_or(text).trim_start();
    let bracketed = text.strip_prefix('[').map(str::trim_start);
    let bare = |name: &str| Some(name.trim().to_owned()).filter(|name| name != "*");

    let (name, rest) = match (leading_quoted(bracketed.unwrap_or(text))?, bracketed) {
        (Some((name, rest)), None) => (Some(name), rest),
        (Some((name, rest)), Some(_)) => {
            (Some(name), rest.trim_start().strip_prefix(']').ok_or(unclosed)?)
        }
        (None, Some(inside)) => {
            inside.split_once(']').map(|(name, rest)| (bare(name), rest)).ok_or(unclosed)?
        }
        (None, None) => {
            let path = split_before(text, is_in_relation).0;
            let name = match split_figure(path) {
                Some(name) => name,
                None if figure(path).is_some() => return Err(no_name()),
                None => split_before(path, |letter| letter == '.').0,
            };
            (bare(name), &text[name.len()..])
        }
    };
    let subject = match name {
        None => Subject::Each(by),
        Some(name) if name.is_empty() => return Err(no_name()),
        Some(name) if by == Breakdown::JobTypes => Subject::Named(by, job_type(&name)?),
        Some(name) => Subject::Named(by, name),
    };
    Ok((subject, rest.strip_prefix('.').unwrap_or(rest)))
}

/// What comes before the figure that a path ends in. A name may have dots of its own.
fn split_figure(path: &str) -> Option<&str> {
    let last_dots = path.rmatch_indices('.').take(2).map(|(at, _)| at);
    last_dots.filter(|&at| figure(&path[at + 1..]).is_some()).last().map(|at| &path[..at])
}

fn figure(name: &str) -> Option<Figure> {
    let name = key(name).replace("utilisation", "utilization");
    match name.as_str() {
        "wait.avg" | "wait.average" => Some(Figure::WaitMean),
        "wait.median" => Some(Figure::WaitP50),
        "queue.max" => Some(Figure::QueuePeak),
        "utilization.mean" => Some(Figure::Utilization),
        "utilization.peak" | "utilization.max" => Some(Figure::PeakUtilization),
        name => Figure::ALL.iter().copied().find(|figure| figure.name() == name),
    }
}

fn job_type(name: &str) -> Result<String, String> {
    let (known, word) = (JobType::ALL.map(JobType::name), key(name));
    if known.contains(&word.as_str()) { Ok(word) } else { Err(unknown(name, "a job type", &known)) }
}

/// What counts in one of our own words: `Job Types` and `job_types` are one.
pub(super) fn key(word: &str) -> String {
    word.trim().to_lowercase().replace([' ', '-'], "_")
}

fn split_before(text: &str, is_end: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(is_end).unwrap_or(text.len()))
}

fn not_a_figure(name: &str) -> String {
    if name.trim().is_empty() {
        return format!("the figure is missing; name one, as in `wait.p95` or {EXAMPLE}");
    }
    let known: Vec<_> = Figure::ALL.iter().map(|figure| figure.name()).collect();
    unknown(name, "a figure", &known)
}

fn not_a_breakdown(word: &str) -> String {
    unknown(word, "a way to divide jobs", &Breakdown::ALL.map(Breakdown::name))
}

fn unknown(word: &str, what: &str, known: &[&str]) -> String {
    let (word, all) = (word.trim(), known.join("`, `"));
    match nearest(word, known.iter().copied()) {
        Some(near) => format!("{} is not {what}; did you mean `{near}`?", quoted(word)),
        None => format!("{} is not {what}; use one of `{all}`", quoted(word)),
    }
}
