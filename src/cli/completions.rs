//! `forkcast completions`.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Error, Outcome, console};

const EXAMPLES: &str = "\
Examples:
  forkcast completions bash > ~/.local/share/bash-completion/completions/forkcast
  forkcast completions zsh > ~/.zfunc/_forkcast
  forkcast completions fish > ~/.config/fish/completions/forkcast.fish";

/// Print a script that makes a shell complete forkcast's commands and flags
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// Which shell
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<Outcome, Error> {
        // Straight to a closed pipe, the generator would panic.
        let mut script = vec![];
        clap_complete::generate(self.shell, &mut Cli::command(), "forkcast", &mut script);
        console::print(&String::from_utf8_lossy(&script))?;
        Ok(Outcome::DONE)
    }
}
