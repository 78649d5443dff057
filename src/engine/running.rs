//! The jobs that have been placed, and when each next needs attention.

use prefetch_index::prefetch_index;

use super::{Job, Spot};
use crate::engine::agenda::Agenda;
use crate::model::{NodeId, Time};

/// A job that is still in a line is starting up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub job: Job,
    /// An approval has none.
    pub spot: Option<Spot>,
    pub starts: Time,
}

pub(super) struct Running {
    /// By slot. A vacant slot keeps its last run.
    pub runs: Vec<Run>,
    vacant: Vec<u32>,
    /// The order of ends within one instant changes nothing, since no manager runs between them.
    pub timers: Agenda,
}

impl Running {
    pub fn new() -> Self {
        Self { runs: vec![], vacant: vec![], timers: Agenda::new(1) }
    }

    #[inline(always)]
    pub fn insert(&mut self, job: &Job, spot: Option<Spot>) -> usize {
        let slot = self.vacant.pop().map_or_else(|| self.add_slot(job), |slot| slot as usize);
        let run = &mut self.runs[slot];
        (run.job, run.spot) = (*job, spot);
        slot
    }

    #[cold]
    fn add_slot(&mut self, job: &Job) -> usize {
        self.timers.add_seat(self.runs.len());
        self.runs.push(Run { job: *job, spot: None, starts: Time::ZERO });
        self.runs.len() - 1
    }

    #[inline(always)]
    pub fn vacate(&mut self, slot: usize) {
        self.timers.clear(slot);
        prefetch_index(&self.runs, self.timers.upcoming());
        self.vacant.push(slot as u32);
    }

    /// The slots of the jobs that a node executes or controls, in id order.
    pub fn on_node(&self, node: NodeId) -> Vec<usize> {
        let uses_node = |spot: Spot| [spot.execution_node, spot.controller].contains(&Some(node));
        let mut is_affected: Vec<_> =
            self.runs.iter().map(|it| it.spot.is_some_and(uses_node)).collect();
        self.vacant.iter().for_each(|&slot| is_affected[slot as usize] = false);
        let mut slots: Vec<_> = (0..self.runs.len()).filter(|&slot| is_affected[slot]).collect();
        slots.sort_by_key(|&slot| self.runs[slot].job.id);
        slots
    }
}
