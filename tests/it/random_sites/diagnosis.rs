//! Stories and dead ends against the job log of the same site.

use forkcast::engine::{Cause, JobId, Status};
use forkcast::model::{Model, Time};
use forkcast::study::Simulation;
use forkcast::study::diagnosis::{Check, Spell, Story};

use crate::job_log::{self, Row, Verdict};

/// Each story is a run of its own, so only so many of a site's jobs get one.
const STORIES: usize = 12;

pub fn stories_match_the_log(model: &Model) -> Verdict {
    let simulation = Simulation::new(model.clone()).unwrap();
    let rows = job_log::simulate(model).rows;
    let waiting: Vec<_> = rows.iter().filter(|row| row.started != Some(row.created)).collect();
    let chosen = waiting.iter().copied().step_by(1 + waiting.len() / STORIES).chain(rows.last());
    for row in chosen {
        let story = Story::of(&simulation, JobId(row.id as u32)).unwrap();
        if !matches(&story, row) {
            return Err(format!("{row:?} was told as {:#?}", story.spells));
        }
    }
    Ok(())
}

fn matches(story: &Story, row: &Row) -> bool {
    let length = |spell: &Spell| spell.until.unwrap_or(Time::NEVER) - spell.from;
    let told = Cause::COLUMNS.map(|(_, causes)| {
        let spells = story.spells.iter().filter(|spell| causes.contains(&spell.cause));
        spells.fold(Time::ZERO, |sum, spell| sum + length(spell))
    });
    let mut at = Some(row.created);
    let has_no_gap = story
        .spells
        .iter()
        .all(|spell| std::mem::replace(&mut at, spell.until) == Some(spell.from));
    has_no_gap
        && at == row.started.or(row.finished)
        && row.waits.is_none_or(|waits| waits == told)
        && (row.status != Status::Pending || row.task_impact == 0 || story.dead_end.is_some())
}

/// Without timed changes, a job that holds capacity stays pending only if `check` warned of it.
pub fn warnings_match_the_log(model: &Model) -> Verdict {
    let check = Check::of(&Simulation::new(model.clone()).unwrap()).unwrap();
    let shapes = check.dead_ends.iter().flat_map(|end| &end.shapes);
    let warned: Vec<_> =
        shapes.map(|&id| &model.templates[check.catalog.shapes[id].template].name).collect();
    let rows = job_log::simulate(model).rows;
    let mut pending =
        rows.iter().filter(|row| row.status == Status::Pending && row.task_impact > 0);
    match pending.find(|row| model.changes.is_empty() && !warned.contains(&&row.template)) {
        Some(row) => Err(format!("no warning of {row:?}")),
        None => Ok(()),
    }
}
