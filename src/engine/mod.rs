//! The event loop and the controller's three managers.
//!
//! The engine has no I/O, no names and no statistics: it tells an [`Observer`] what happens.
//! [`Site::decide`] alone says where a job goes or why it is refused.

mod agenda;
mod causes;
mod classes;
mod dependencies;
mod event_loop;
mod job;
mod lifecycle;
mod observer;
mod pass;
mod queue;
mod running;
mod site;
mod tournament;
mod workflows;

pub use causes::{Cause, Waited};
pub use job::{Job, JobId, Line, Record, Status, Turn};
pub use observer::Observer;
pub use site::{GroupRefusal, Load, Refusal, Site, Spot};

use crate::model::{Catalog, Model, limits};

/// Why a run did not reach its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    /// It would create more than [`limits::JOBS`].
    #[error(
        "one run would create more than {} jobs, which is the limit; shorten `duration` or lower \
         the rates",
        limits::JOBS
    )]
    TooManyJobs,
    /// More jobs than this were alive at once.
    #[error(
        "more than {0} jobs were pending or running at once, which is the limit{more}; the site is \
         far overloaded, so shorten `duration`, lower the rates or add capacity",
        more = if (*.0 as usize) < limits::LIVE_JOBS { " without --brief" } else { "" }
    )]
    TooManyLiveJobs(u32),
    /// More than [`limits::RUNNING_JOBS`] ran at once.
    #[error(
        "more than {} jobs or workflow nodes ran at once, which is the limit; shorten the \
         durations, lower the rates or cap the groups",
        limits::RUNNING_JOBS
    )]
    TooManyRunningJobs,
    /// The clock passed [`limits::CLOCK`].
    #[error("the jobs would run for more than 5,000 years, which is the limit; shorten them")]
    TooLong,
    /// The observer asked for it.
    #[error("interrupted")]
    Interrupted,
}

/// Runs one replication until nothing more can happen, and gives `observer` back. `catalog` must be
/// that of `model`.
pub fn simulate<O: Observer>(
    model: &Model,
    catalog: &Catalog,
    replication: u64,
    observer: O,
) -> Result<O, Halt> {
    let mut engine = event_loop::Engine::new(model, catalog, replication, observer);
    engine.run()?;
    Ok(engine.observer)
}
