//! `forkcast schema`.

use clap::Args;

use super::{Error, Outcome, console};
use crate::report::json;
use crate::scenario;

const EXAMPLES: &str = "\
Examples:
  forkcast schema > forkcast.schema.json

An editor finds it by this first line in a scenario:
  # yaml-language-server: $schema=forkcast.schema.json";

/// Print the JSON Schema of a scenario, for completion in editors
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct Schema {}

impl Schema {
    pub fn execute(self) -> Result<Outcome, Error> {
        console::print(&json::text(&scenario::schema()))?;
        Ok(Outcome::DONE)
    }
}
