//! How far a study has come, and how to stop it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::engine::Observer;

/// Shared between a study's threads and whoever watches it.
#[derive(Debug, Default)]
pub struct Progress {
    jobs: AtomicU64,
    replications: AtomicU64,
    is_stopped: AtomicBool,
}

impl Progress {
    /// Roughly how many jobs have been simulated.
    pub fn jobs(&self) -> u64 {
        self.jobs.load(Relaxed)
    }

    /// How many replications have ended.
    pub fn replications(&self) -> u64 {
        self.replications.load(Relaxed)
    }

    /// Interrupts the runs in progress, and all later ones.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// Whether [`Self::stop`] has been called.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    pub(super) fn count_replication(&self) {
        self.replications.fetch_add(1, Relaxed);
    }
}

impl Observer for &Progress {
    fn keeps_going(&mut self) -> bool {
        self.jobs.fetch_add(Self::CHECKPOINT_JOBS.into(), Relaxed);
        !self.is_stopped()
    }
}
