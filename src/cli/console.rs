//! Results to standard output, and all else to standard error.
//!
//! Colour shows only on a terminal and without `NO_COLOR`. A closed pipe is no error.

use std::fmt::Display;
use std::io::{self, Write};

use clap::builder::styling::AnsiColor;

use super::Error;
use crate::report::human::printable;
use crate::report::terminal::Screen;

/// Prints a result for people.
pub fn show(screen: &Screen) -> Result<(), Error> {
    write(anstream::stdout(), &screen.to_string())
}

/// Prints a result for programs, byte for byte.
pub fn print(text: &str) -> Result<(), Error> {
    write(io::stdout(), text)
}

fn write(mut out: impl Write, text: &str) -> Result<(), Error> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::input(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Says something that is no part of the result.
pub fn tell(message: impl Display) {
    // There is nowhere left to report a failure.
    _ = writeln!(anstream::stderr(), "{message}");
}

pub fn warn(message: &str) {
    labelled("warning", AnsiColor::Yellow, message);
}

pub fn error(message: &str) {
    labelled("error", AnsiColor::Red, message);
}

fn labelled(label: &str, color: AnsiColor, message: &str) {
    let (style, lines) = (color.on_default().bold(), message.lines().map(printable));
    tell(format_args!("{style}{label}{style:#}: {}", lines.collect::<Vec<_>>().join("\n")));
}
