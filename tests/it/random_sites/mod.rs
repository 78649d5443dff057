//! The engine against the reference and the checkers, on seeded random sites.
//!
//! `FORKCAST_SEEDS=50000` tries more sites, and `FORKCAST_SEEDS=17..18` one in particular.

mod checkers;
mod diagnosis;
mod dice;
mod figures;
mod site;
mod work;

use std::panic::{AssertUnwindSafe, catch_unwind};

use forkcast::engine::Status;
use forkcast::model::{JobType, Model, Time};
use forkcast::scenario::Source;
use rayon::prelude::*;

use crate::job_log::{self, Cause, Verdict};
use crate::{reference, support};

/// Sites that reach states which one in thousands does: a pass cut short while a job with an earlier
/// turn joins the queue, a job that joins ahead of a change of cause within its class, and one that
/// waits for an update which was launched into a group without nodes.
const RARE_SEEDS: [u64; 4] = [2845, 4702, 6900, 12784];

fn seeds() -> Vec<u64> {
    let Ok(text) = std::env::var("FORKCAST_SEEDS") else {
        return (0..600).chain(RARE_SEEDS).collect();
    };
    let (first, end) = text.split_once("..").unwrap_or(("0", &text));
    (first.parse().unwrap()..end.parse().unwrap()).collect()
}

type Check = fn(&Model) -> Verdict;

fn fault_of(check: Check, model: &Model) -> Option<String> {
    catch_unwind(AssertUnwindSafe(|| check(model))).unwrap_or(Err("a panic".into())).err()
}

/// Reports the shortest scenario that fails, without the entries that play no part in that.
fn on_every_site(check: Check) {
    let failure = |seed| {
        let yaml = site::scenario(seed);
        fault_of(check, &support::model(&yaml)).map(|fault| (seed, yaml, fault))
    };
    let failures: Vec<_> = seeds().into_par_iter().filter_map(failure).collect();
    let count = failures.len();
    let shortest = failures.into_iter().min_by_key(|(_, yaml, _)| yaml.len());
    let Some((seed, yaml, mut fault)) = shortest else { return };
    let mut lines: Vec<_> = yaml.lines().collect();
    for at in (0..lines.len()).rev() {
        let without = [&lines[..at], &lines[at + 1..]].concat();
        let scenario =
            Source::from_text("site.yaml", &without.join("\n")).and_then(|it| it.resolve());
        if let Some(remaining) = scenario.ok().and_then(|scenario| fault_of(check, &scenario.model))
        {
            (lines, fault) = (without, remaining);
        }
    }
    panic!("{count} sites fail, such as this part of seed {seed}:\n{}\n{fault}", lines.join("\n"));
}

#[test]
fn the_engine_agrees_with_the_reference_on_every_column_and_cause() {
    on_every_site(|model| {
        let mut expected = reference::simulate(model);
        let with_causes = job_log::compare(&expected, &job_log::simulate(model));
        expected.rows.iter_mut().for_each(|row| row.waits = None);
        job_log::compare(&expected, &job_log::simulate_without_causes(model)).and(with_causes)
    });
}

#[test]
fn causes_add_up_no_job_is_lost_and_no_cap_or_prohibition_is_broken() {
    on_every_site(|model| {
        let rows = job_log::simulate(model).rows;
        checkers::causes_add_up(&rows)?;
        checkers::no_job_is_lost(model, &rows)?;
        checkers::no_cap_is_passed(model, &rows)?;
        checkers::no_prohibited_group_is_used(model, &rows)
    });
}

#[test]
fn the_figures_are_those_of_the_job_log() {
    on_every_site(|model| figures::match_the_log(model, &job_log::simulate(model)));
}

#[test]
fn a_story_tells_the_wait_of_the_job_log() {
    on_every_site(diagnosis::stories_match_the_log);
}

#[test]
fn check_warns_of_the_jobs_that_stay_pending() {
    on_every_site(diagnosis::warnings_match_the_log);
}

#[test]
fn the_sites_reach_every_cause_job_type_and_status() {
    let log = |seed| job_log::simulate(&support::model(&site::scenario(seed)));
    let rows: Vec<_> = (0..100).flat_map(|seed| log(seed).rows).collect();
    for cause in Cause::ALL {
        assert!(rows.iter().any(|row| row.wait(cause) > Time::ZERO), "{cause:?}");
    }
    for job_type in JobType::ALL {
        assert!(rows.iter().any(|row| row.job_type == job_type), "{job_type:?}");
    }
    for status in [Status::Pending, Status::Running, Status::Successful, Status::Failed] {
        assert!(rows.iter().any(|row| row.status == status), "{status:?}");
    }
}
