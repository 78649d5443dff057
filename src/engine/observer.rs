//! How a run is watched.

use super::{Job, JobId, Line, Load, Record, Site, Spot, Turn};
use crate::model::{GroupId, NodeId, ShapeId, Time};

macro_rules! events {
    ($($(#[$doc:meta])* fn $event:ident($($name:ident: $type:ty),*);)*) => {
        /// Is told what happens in a run. Every method does nothing by default, and one that is
        /// left so costs nothing. A pair of observers is an observer too.
        #[allow(unused_variables)]
        pub trait Observer {
            /// Whether [`Record::waited`] is to be filled in, which costs time and memory.
            const WANTS_CAUSES: bool = false;

            /// Asked after every [`Observer::CHECKPOINT_JOBS`] jobs; false ends the run.
            fn keeps_going(&mut self) -> bool {
                true
            }

            /// How many jobs are created between two calls of [`Observer::keeps_going`].
            const CHECKPOINT_JOBS: u32 = 1 << 14;

            $($(#[$doc])* #[inline] fn $event(&mut self, $($name: $type),*) {})*
        }

        impl<A: Observer, B: Observer> Observer for (A, B) {
            const WANTS_CAUSES: bool = A::WANTS_CAUSES || B::WANTS_CAUSES;

            fn keeps_going(&mut self) -> bool {
                self.0.keeps_going() && self.1.keeps_going()
            }

            $(#[inline(always)] fn $event(&mut self, $($name: $type),*) {
                self.0.$event($($name),*);
                self.1.$event($($name),*);
            })*
        }

        impl<O: Observer> Observer for &mut O {
            const WANTS_CAUSES: bool = O::WANTS_CAUSES;

            fn keeps_going(&mut self) -> bool {
                O::keeps_going(self)
            }

            $(#[inline(always)] fn $event(&mut self, $($name: $type),*) {
                O::$event(self, $($name),*);
            })*
        }
    };
}

events! {
    /// The clock has moved to `now`, or a job of no duration makes the instant go round again.
    fn advanced(now: Time);
    /// So many jobs are pending or running. It is told as often as `keeps_going` is asked.
    fn counted(live_jobs: usize);
    /// A job was created.
    fn created(job: &Job);
    /// A schedule fired, by its position in the model, and was skipped or launched its job.
    fn fired(now: Time, schedule: usize, shape: ShapeId, is_skipped: bool);
    /// A job has to wait for an update that is pending or running.
    fn depends(job: &Job, update: JobId);
    /// A workflow launched the job that was just created, as one of its nodes or slices.
    fn spawned(workflow: JobId, job: JobId);
    /// A job joined a queue.
    fn joined(now: Time, job: &Job, line: Line);
    /// A job left a queue.
    fn left(now: Time, job: &Job, line: Line);
    /// A pass took a job, which is about to hold its locks and capacity. A workflow has no spot.
    fn placed(now: Time, job: &Job, spot: Option<&Spot>);
    /// A pass began, or the job of this turn changed the site. Later turns meet the site as it is.
    fn pass_reached(turn: Turn, site: &Site);
    /// A job ended, or the run did without it. Every job is told once, not in id order.
    fn finished(record: &Record);
    /// A node has so much more capacity available, or less. All begin with none.
    fn node_resized(now: Time, node: NodeId, by: i64);
    /// So much more of that capacity is used, or less. An overfilled node is just full.
    fn node_used(now: Time, node: NodeId, by: i64);
    /// A container group's load and pods, at time zero and whenever they may have changed.
    fn pods_loaded(now: Time, group: GroupId, load: Load, pods: u64);
    /// The managers are done for now, and this is the site that they leave.
    fn settled(now: Time, site: &Site);
}

impl Observer for () {}
