//! The results of `forkcast check` and `forkcast explain`.

mod check;
mod profile;
mod profile_json;
mod story;
mod story_json;
mod words;

pub use check::CheckReport;
pub use profile::ProfileReport;
pub use story::StoryReport;

pub(super) use words::{Words, some_of};
