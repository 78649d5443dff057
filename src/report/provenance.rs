//! What a result was made from.

use serde::{Deserialize, Serialize};

use crate::model::Model;
use crate::scenario::Source;

/// The scenario behind a result, in enough detail to run it again and to tell whether it changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// The scenario's name.
    pub scenario: String,
    /// The seed in force.
    pub seed: u64,
    /// Each change from the command line, as `PATH=VALUE`.
    pub overrides: Vec<String>,
    /// The SHA-256 of the scenario, the files that it names, and the overrides.
    pub digest: String,
}

impl Provenance {
    /// The version of the program.
    pub const FORKCAST: &str = env!("CARGO_PKG_VERSION");

    /// That of a source, and of the model that it gave.
    pub fn of(source: &Source, model: &Model) -> Self {
        Self {
            scenario: model.name.clone(),
            seed: model.seed,
            overrides: source.overrides().iter().map(ToString::to_string).collect(),
            digest: source.digest(),
        }
    }
}
