//! How a command ends.

use std::process::ExitCode;

use super::console;
use crate::engine::Halt;
use crate::report::output::OutputError;
use crate::scenario;
use crate::study::SimulationError;

const NOT_MET: u8 = 1;
const BAD_INPUT: u8 = 2;
/// As shells report Ctrl-C.
pub const INTERRUPTED: u8 = 130;

/// How a command that did its work ends.
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// Whether every requested check, limit and goal was met.
    pub is_met: bool,
}

impl Outcome {
    pub const DONE: Self = Self { is_met: true };
}

impl From<Outcome> for ExitCode {
    fn from(outcome: Outcome) -> Self {
        if outcome.is_met { Self::SUCCESS } else { NOT_MET.into() }
    }
}

/// Why a command did not do its work.
#[derive(Debug)]
pub enum Error {
    /// It has its own file, line and snippet.
    Scenario(scenario::Error),
    /// The cause and the remedy.
    Input(String),
    Interrupted,
}

impl Error {
    pub fn input(cause: impl ToString) -> Self {
        Self::Input(cause.to_string())
    }

    pub fn report(self) -> ExitCode {
        match self {
            Self::Scenario(error) => console::tell(error),
            Self::Input(cause) => console::error(&cause),
            Self::Interrupted => {
                console::tell("Interrupted.");
                return INTERRUPTED.into();
            }
        }
        BAD_INPUT.into()
    }
}

impl From<scenario::Error> for Error {
    fn from(error: scenario::Error) -> Self {
        Self::Scenario(error)
    }
}

impl From<OutputError> for Error {
    fn from(error: OutputError) -> Self {
        Self::input(error)
    }
}

impl From<SimulationError> for Error {
    fn from(error: SimulationError) -> Self {
        match error {
            SimulationError::Halted(Halt::Interrupted) => Self::Interrupted,
            other => Self::input(other),
        }
    }
}
