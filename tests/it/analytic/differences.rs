//! Paired differences and gates, against two M/M/c queues whose difference is known.

use forkcast::model::{Figure, Gate, Model};
use forkcast::study::Progress;
use forkcast::study::compare::{Comparison, Difference, Effort, Question};
use forkcast::study::goals::Verdict;
use rayon::prelude::*;

use super::Erlang;

const RUN: &str = "warmup: 1h\nduration: 9h";
const BASE: Erlang = Erlang { servers: 4, load: 0.7 };
/// The same arrivals, and one server more.
const LARGER: Erlang = Erlang { servers: 5, load: 0.56 };

/// One comparison for each of so many seeds, of which `keep` takes what it needs.
fn over_seeds<T: Send>(
    seeds: u64,
    (base, other): (Erlang, Erlang),
    (gates, effort): (&[Gate], Effort),
    keep: impl Fn(Comparison) -> T + Sync,
) -> Vec<T> {
    let [base, other] = [base, other].map(|queue| queue.model(RUN));
    let compare = |seed| {
        let (base, others) = (Model { seed, ..base.clone() }, vec![other.clone()]);
        let question = Question { base, others, baseline: None, gates, effort };
        Comparison::run(question, &Progress::default()).unwrap()
    };
    (1..=seeds).into_par_iter().map(compare).map(&keep).collect()
}

fn overall(comparison: &Comparison, figure: Figure) -> Difference {
    *comparison.contrasts[0].overall.get(figure).unwrap()
}

fn share<T>(all: &[T], counts: impl Fn(&T) -> bool) -> f64 {
    all.iter().filter(|each| counts(each)).count() as f64 / all.len() as f64
}

fn seeds(usual: u64) -> u64 {
    std::env::var("FORKCAST_COMPARISONS").map_or(usual, |seeds| seeds.parse().unwrap())
}

/// The number of replications is left to the stopping rule, which must not spoil the coverage.
#[test]
fn intervals_cover_the_known_difference() {
    let known = [
        (Figure::WaitMean, LARGER.mean_wait() - BASE.mean_wait()),
        (Figure::WaitP95, LARGER.percentile(0.95) - BASE.percentile(0.95)),
        (Figure::WaitShare, LARGER.share_that_waits() - BASE.share_that_waits()),
    ];
    let found = over_seeds(seeds(40), (BASE, LARGER), (&[], Effort::Default), |comparison| {
        known.map(|(figure, _)| overall(&comparison, figure).interval.unwrap())
    });
    for (at, (figure, change)) in known.into_iter().enumerate() {
        let covered = share(&found, |each| (each[at].low..=each[at].high).contains(&change));
        println!("{} is covered for {:.1}% of seeds", figure.name(), 100.0 * covered);
        let by_chance = 3.0 * (0.95 * 0.05 / found.len() as f64).sqrt();
        assert!((covered - 0.95).abs() <= by_chance, "{figure:?}: {covered}");
        assert!(found.iter().all(|each| each[at].high < 0.5 * change), "{figure:?} is too vague");
    }
}

/// The queue whose mean wait is this many times the base's, through more arrivals.
fn slower_by(factor: f64) -> Erlang {
    let loads =
        (0..100_000).map(|step| Erlang { load: BASE.load + f64::from(step) * 1e-6, ..BASE });
    loads.into_iter().find(|queue| queue.mean_wait() >= factor * BASE.mean_wait()).unwrap()
}

#[test]
fn a_gate_of_10_percent_fails_a_real_20_and_passes_a_real_2() {
    let gates = ["wait.mean > +10%".parse().unwrap()];
    for (factor, expected) in [(1.2, Verdict::Missed), (1.02, Verdict::Met)] {
        let queues = (BASE, slower_by(factor));
        let found = over_seeds(seeds(8), queues, (&gates, Effort::Default), |it| it.verdict());
        let right = share(&found, |&verdict| verdict == Some(expected));
        println!("{factor} times the wait is {expected:?} for {:.1}% of seeds", 100.0 * right);
        assert!(right >= 0.99, "{factor}: {found:?}");
    }
}

#[test]
fn a_change_just_past_the_limit_seldom_passes() {
    let gates = ["wait.mean > +10%".parse().unwrap()];
    let queues = (BASE, slower_by(1.101));
    let found = over_seeds(seeds(25), queues, (&gates, Effort::Default), |it| it.verdict());
    let passed = share(&found, |&verdict| verdict == Some(Verdict::Met));
    println!("just past the limit, {:.1}% of seeds pass", 100.0 * passed);
    assert!(passed <= 0.1, "{passed}");
}

/// For the same width, the replications needed go with the variance of the difference.
#[test]
fn pairing_needs_fewer_replications_than_independent_seeds() {
    for (change, other, least) in
        [("a fifth server", LARGER, 1.5), ("20% more wait", slower_by(1.2), 15.0)]
    {
        let effort = Effort::Exactly(10 * seeds(20) as usize);
        let saving = over_seeds(1, (BASE, other), (&[], effort), |comparison| {
            let waits =
                comparison.sides.iter().map(|it| it.sample.overall().figure(Figure::WaitMean));
            let waits: Vec<_> = waits.flatten().collect();
            let independent: f64 = waits.iter().map(|wait| wait.standard_error().powi(2)).sum();
            independent / waits[1].minus(&waits[0], 1.0).standard_error().powi(2)
        })[0];
        println!("{change}: independent seeds need {saving:.1} times the replications");
        assert!(saving > least, "{change}: {saving}");
    }
}
