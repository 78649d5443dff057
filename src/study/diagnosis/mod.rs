//! Why a job is refused: templates that can never start, one template's options, one job's story.
//!
//! Every verdict is the engine's own. These types add the figures and names behind it.

mod dead_ends;
mod obstacle;
mod profile;
mod story;
mod watcher;

pub use dead_ends::{Check, DeadEnd};
pub use obstacle::{Crowd, Mention, Obstacle, Refused, Room};
pub use profile::{Copies, Profile};
pub use story::{Related, Spell, Story, StoryError};

pub(super) use dead_ends::{dead_ends, empty_site};
