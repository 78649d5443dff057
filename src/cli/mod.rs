//! The command line: one file a subcommand, each of which parses, calls and prints.

mod arguments;
mod baseline;
mod check;
mod compare;
mod completions;
mod console;
mod error;
mod expect;
mod explain;
mod headroom;
mod import;
mod init;
mod plan;
mod run;
mod schema;
mod sizing;
mod sweep;
mod validate;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use error::{Error, Outcome};

const EXAMPLES: &str = "\
Examples:
  forkcast init
  forkcast run site.yaml
  forkcast run site.yaml --set instances.exec.count=8

Exit status: 0 done; 1 a check, limit or goal was not met; 2 bad input or usage.";

/// Simulates the job scheduler of AWX, Red Hat AAP and Astra Automation controllers
#[derive(Debug, Parser)]
#[command(name = "forkcast", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, Subcommand)]
enum Command {
    Run(run::Run),
    Check(check::Check),
    Explain(explain::Explain),
    Compare(compare::Compare),
    Init(init::Init),
    Schema(schema::Schema),
    Completions(completions::Completions),
    Plan(plan::Plan),
    Headroom(headroom::Headroom),
    Sweep(sweep::Sweep),
    Import(import::Import),
    Validate(validate::Validate),
}

impl Command {
    fn execute(self) -> Result<Outcome, Error> {
        match self {
            Self::Run(command) => command.execute(),
            Self::Check(command) => command.execute(),
            Self::Explain(command) => command.execute(),
            Self::Compare(command) => command.execute(),
            Self::Init(command) => command.execute(),
            Self::Schema(command) => command.execute(),
            Self::Completions(command) => command.execute(),
            Self::Plan(command) => command.execute(),
            Self::Headroom(command) => command.execute(),
            Self::Sweep(command) => command.execute(),
            Self::Import(command) => command.execute(),
            Self::Validate(command) => command.execute(),
        }
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    watch::stop_on_interrupt();
    command.execute().map_or_else(Error::report, ExitCode::from)
}
