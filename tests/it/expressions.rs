//! Goals, gates and the measures in them.

use std::fmt::Debug;
use std::str::FromStr;

use forkcast::model::Breakdown::{Groups, JobTypes, Organizations, Templates};
use forkcast::model::Threshold::{Absolute, Level, Relative};
use forkcast::model::{Breakdown, Figure, Gate, Goal, Measure, Relation, Subject, Trigger};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{assert_refused, seeded};

fn named(by: Breakdown, name: &str, figure: Figure) -> Measure {
    Measure { subject: Subject::Named(by, name.into()), figure }
}

#[track_caller]
fn refuses<T: FromStr<Err = String> + Debug>(cases: &[(&str, &str)]) {
    assert_refused(T::from_str, cases);
}

#[test]
fn a_measure_has_many_spellings() {
    for text in [
        "groups.Prod.wait.p50",
        " Group.Prod.Wait.P50 ",
        "instance_groups.Prod.wait.median",
        "groups[Prod].wait.p50",
        "groups.[ Prod ].wait.p50",
        "groups['Prod'].wait.p50",
        "groups.\"Prod\".wait.p50",
        "groups.“Prod”.wait.p50",
    ] {
        assert_eq!(text.parse(), Ok(named(Groups, "Prod", Figure::WaitP50)), "{text}");
    }
}

#[test]
fn a_name_keeps_its_dots_and_spaces() {
    for (text, by, name, figure) in [
        ("templates.Patch RHEL 9.2.wait.mean", Templates, "Patch RHEL 9.2", Figure::WaitMean),
        ("templates.Bob's job.throughput", Templates, "Bob's job", Figure::Throughput),
        (r#"templates."a > \"b\"".jobs.failed"#, Templates, r#"a > "b""#, Figure::Failed),
        ("templates.\"*\".wait.max", Templates, "*", Figure::WaitMax),
        ("groups.eu.peak.utilisation", Groups, "eu.peak", Figure::Utilization),
        ("groups.wait.utilization.peak", Groups, "wait", Figure::PeakUtilization),
        ("org.運用.jobs.never-started", Organizations, "運用", Figure::NeverStarted),
        ("job_type.Project Update.queue.max", JobTypes, "project_update", Figure::QueuePeak),
    ] {
        assert_eq!(text.parse(), Ok(named(by, name, figure)), "{text}");
    }
    for text in ["templates.*.wait.p95", "templates[*].wait.p95"] {
        assert_eq!(text.parse::<Measure>().unwrap().subject, Subject::Each(Templates));
    }
}

#[test]
fn a_goal_has_its_limit_in_the_unit_of_its_figure() {
    for (text, relation, limit) in [
        ("wait.p95 <= 60s", Relation::AtMost, 60.0),
        ("wait.p95 ≤ 1h 30m", Relation::AtMost, 5400.0),
        ("templates.\"Patch RHEL 9\".wait.mean<2m", Relation::Below, 120.0),
        ("wait.max < 4.5", Relation::Below, 4.5),
        ("groups.prod.utilization < 80%", Relation::Below, 0.8),
        ("wait.share =< 0.25", Relation::AtMost, 0.25),
        ("jobs.never_started = 0", Relation::Equal, 0.0),
        ("queue.peak == 10 jobs", Relation::Equal, 10.0),
        ("throughput >= 2/min", Relation::AtLeast, 120.0),
        ("throughput > 50", Relation::Above, 50.0),
    ] {
        let goal: Goal = text.parse().unwrap();
        assert_eq!((goal.text.as_str(), goal.relation, goal.limit), (text, relation, limit));
    }
}

#[test]
fn a_sign_makes_a_threshold_a_change() {
    for (text, expected) in [
        ("templates.*.wait.p95 > +10% and +5s", vec![Relative(0.1), Absolute(5.0)]),
        ("wait.p95>+150 % AND 1m 30s", vec![Relative(1.5), Level(90.0)]),
        ("throughput < -5% && -1/min", vec![Relative(-0.05), Absolute(-60.0)]),
        ("utilization > +10% and 80%", vec![Relative(0.1), Level(0.8)]),
        ("wait.share > +5pp and +0.05", vec![Absolute(0.05), Absolute(0.05)]),
        ("jobs.failed > +0", vec![Absolute(0.0)]),
    ] {
        let Trigger::Passes { thresholds, .. } = text.parse::<Gate>().unwrap().trigger else {
            panic!("{text}")
        };
        assert_eq!(thresholds, expected, "{text}");
    }
    for text in ["routing.changed", " Routing_Changed "] {
        assert_eq!(text.parse::<Gate>().unwrap().trigger, Trigger::RoutingChanged);
    }
}

#[test]
fn a_faulty_measure_names_its_remedy() {
    refuses::<Measure>(&[
        ("", "the figure is missing"),
        ("wiat.p95", "did you mean `wait.p95`?"),
        ("p99", "did you mean `wait.p99`?"),
        ("never_started", "did you mean `jobs.never_started`?"),
        ("latency", "use one of `wait.mean`, `wait.p50`"),
        ("gruops.prod.wait.p95", "did you mean `groups`?"),
        ("nodes.a.utilization", "use one of `groups`, `templates`"),
        ("groups.prod.utilzation", "did you mean `utilization`?"),
        ("groups.prod", "the figure is missing"),
        ("groups.wait.p95", "a name or `*` must follow `groups`"),
        ("groups..wait.p95", "a name or `*` must follow `groups`"),
        ("groups.\"prod.wait.p95", "a quote is never closed"),
        ("groups[prod.wait.p95", "a bracket is never closed"),
        ("job_types.project_updates.wait.p95", "did you mean `project_update`?"),
        ("templates.a.utilization", "`groups.NAME.utilization`"),
        ("wait.p95 < 5s", "remove `< 5s`"),
    ]);
}

#[test]
fn a_faulty_comparison_names_its_remedy() {
    refuses::<Goal>(&[
        ("wait.p95", "in quotes in a shell"),
        ("wait.p95 <", "a limit is missing"),
        ("wait.p95 != 5s", "`!=` is not a relation"),
        ("wait.p95 < 80%", "`80%` is not a time"),
        ("utilization < 80", "not a share from 0 to 1"),
        ("jobs.failed < 5s", "does not fit `jobs.failed`"),
        ("throughput > 5s", "is not a rate"),
        ("wait.p95 < NaN", "is not a time"),
        ("wait.p95 < +10%", "compare --fail-if"),
        ("routing.changed", "compare --fail-if"),
        ("wait.p95 < 1m and 2m", "a goal has one limit"),
        ("groups.a.wait.p95 < 1m and groups.b.wait.p95 < 1m", "one comparison"),
    ]);
    refuses::<Gate>(&[
        ("wait.p95 > 10%", "write a rise as `+10%`"),
        ("wait.p95 > +10% or +5s", "one comparison"),
        ("wait.p95 > +10% and", "a limit is missing"),
        ("wait.p95 > +-10%", "is negative"),
        ("wait.p95 > +5pp", "is not a time"),
        ("wait.p95 == +0s", "use `>` or `<`"),
        ("routing.change", "write just `routing.changed`"),
    ]);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_measure_reads_back_as_it_is_shown(
        name in r#"([a\\"'.*<\[\] é]|wait|jobs|utilization){1,6}"#,
        figure in select(Figure::ALL),
    ) {
        let measure = named(Groups, &name, figure);
        let goal = format!("{measure} <= 1").parse::<Goal>();
        prop_assert_eq!(goal.map(|goal| goal.measure), Ok(measure));
    }

    #[test]
    fn a_goal_that_is_accepted_has_a_usable_limit(
        text in r#"(groups[.\[]["“]?[aé*]?["”\]]{0,2}\.)?(wait.p95|throughput|queue.mean) ?[<=≤]{1,2}([-+19e%s/h. é]| and ){0,5}"#,
    ) {
        if let Ok(goal) = text.parse::<Goal>() {
            prop_assert!(goal.limit.is_finite() && goal.limit >= 0.0);
            prop_assert_eq!(text.parse::<Gate>().is_ok(), goal.relation != Relation::Equal);
        }
    }
}
