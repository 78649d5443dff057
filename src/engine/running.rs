//! The jobs that have been placed, and when each next needs attention.

use slab::Slab;

use super::{Job, Spot};
use crate::model::{NodeId, Time};
use crate::tournament::{Rank, Tournament};
use crate::workload::Due;

#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub job: Job,
    /// An approval has none.
    pub spot: Option<Spot>,
    pub starts: Time,
    pub ends: Time,
    pub fails: bool,
    pub is_starting_up: bool,
}

pub(super) struct Running {
    runs: Slab<Run>,
    timers: Tournament<Due>,
}

impl Running {
    pub fn new() -> Self {
        Self { runs: Slab::new(), timers: Tournament::new(1) }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.runs.len()
    }

    #[inline]
    pub fn next_at(&self) -> Time {
        self.timers.least().at()
    }

    /// The slot of the job whose timer is next; the lowest id on a tie.
    #[inline]
    pub fn next_slot(&self) -> usize {
        self.timers.least().seat()
    }

    #[inline]
    pub fn insert(&mut self, run: Run) -> usize {
        let at = if run.is_starting_up { run.starts } else { run.ends };
        let slot = self.runs.insert(run);
        if slot == self.timers.seats() {
            self.timers.double();
        }
        self.timers.set(slot, Due::new(at, run.job.id.0, slot));
        slot
    }

    /// If the job's timer was for its start-up, sets it for its end.
    #[inline]
    pub fn complete_startup(&mut self, slot: usize) -> Option<&mut Job> {
        let run = Some(&mut self.runs[slot]).filter(|run| run.is_starting_up)?;
        run.is_starting_up = false;
        self.timers.set(slot, Due::new(run.ends, run.job.id.0, slot));
        Some(&mut run.job)
    }

    #[inline]
    pub fn remove(&mut self, slot: usize) -> Run {
        self.timers.set(slot, Due::EMPTY);
        self.runs.remove(slot)
    }

    /// The slots of the jobs that a node executes or controls, in id order.
    pub fn on_node(&self, node: NodeId) -> Vec<usize> {
        let uses_node = |spot: Spot| [spot.execution_node, spot.controller].contains(&Some(node));
        let affected = self.runs.iter().filter(|(_, run)| run.spot.is_some_and(uses_node));
        let mut slots: Vec<_> = affected.map(|(slot, _)| slot).collect();
        slots.sort_by_key(|&slot| self.runs[slot].job.id);
        slots
    }
}
