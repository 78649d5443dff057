//! What runs are measured by, and how sure a figure is.
//!
//! Each replication is tallied on its own, and a [`Sample`] collects the tallies. Its [`Row`]s pool
//! the jobs of all replications into [`Estimate`]s, whose intervals come from how whole
//! replications differ.

mod estimate;
mod gauge;
mod layout;
mod meters;
mod picture;
mod queues;
mod recorder;
mod row;
mod sample;
mod tally;
mod waits;
mod window;

pub use estimate::{Basis, CONFIDENCE, Estimate, Interval};
pub(crate) use layout::Layout;
pub use layout::{Detail, RowId};
pub use meters::Utilization;
pub use picture::{Firings, Landing, MeanWait, Picture, Point};
pub(crate) use recorder::{Recorder, Replication};
pub use row::{CauseSplit, Row};
pub use sample::Sample;
pub use waits::WaitDistribution;
