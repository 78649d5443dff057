//! The `forkcast` command.

fn main() -> std::process::ExitCode {
    forkcast::cli::main()
}
