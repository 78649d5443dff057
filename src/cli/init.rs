//! `forkcast init`.

use std::fs;
use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};

use super::{Error, Outcome, console};
use crate::report::output::{FileKind, Inputs, OutputError, OutputFile};
use crate::report::terminal::Screen;

type File = (&'static str, &'static str);

/// The name and the text of each file in `scenarios/`.
const FILES: &[File] = include!(concat!(env!("OUT_DIR"), "/scenarios.rs"));
const EXTENSION: &str = ".yaml";
/// Once written it is the user's, and nothing replaces it.
const KIND: FileKind = FileKind { name: "an example", recognizes: |_| false };

const EXAMPLES: &str = "\
Examples:
  forkcast init
  forkcast init kubernetes --out my-site";

/// Write a commented scenario to start from
///
/// The files that it needs come with it. No file is ever replaced.
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct Init {
    /// Which scenario
    #[arg(default_value = "starter", value_parser = examples())]
    example: String,
    /// Write it to this folder [default: the current one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Each is described by the first sentence of its opening comment.
fn examples() -> PossibleValuesParser {
    PossibleValuesParser::new(FILES.iter().filter_map(|&(file, text)| {
        let comment: Vec<_> = text.lines().map_while(|line| line.strip_prefix("# ")).collect();
        let comment = comment.join(" ");
        let sentence = comment.split(". ").next().unwrap_or_default().trim_end_matches('.');
        Some(
            PossibleValue::new(file.strip_suffix(EXTENSION)?).alias(file).help(sentence.to_owned()),
        )
    }))
}

/// A file, and those that its `extends` and its tables name.
fn with_needs(name: &str) -> Vec<File> {
    let Some(&(name, text)) = FILES.iter().find(|(known, _)| *known == name) else { return vec![] };
    let named = text.lines().filter_map(|line| {
        let keys = ["extends:", "launches:", "recorded:"];
        keys.iter().find_map(|key| line.strip_prefix(key)?.split_whitespace().next())
    });
    [(name, text)].into_iter().chain(named.flat_map(with_needs)).collect()
}

impl Init {
    pub fn execute(self) -> Result<Outcome, Error> {
        let name = format!("{}{EXTENSION}", self.example.trim_end_matches(EXTENSION));
        let folder = self.out.unwrap_or_default();
        let (mut screen, mut claimed) = (Screen::default(), vec![]);
        for (name, text) in with_needs(&name) {
            // The commands in its comments are then run beside it.
            let (path, text) = (folder.join(name), text.replace("scenarios/", ""));
            if path.symlink_metadata().is_err() {
                screen.line(format!("Wrote {}", path.display()));
                claimed.push((OutputFile::claim(&path, KIND, &mut Inputs::default())?, text));
            } else if path.is_file() && fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
                screen.line(format!("{} is there already", path.display()));
            } else {
                let cause = "it exists; move it, or name another folder with --out";
                return Err(OutputError::new(&path, cause).into());
            }
        }
        claimed.iter().rev().try_for_each(|(file, text)| file.write(text))?;
        console::show(screen.line(format!("Next: forkcast run {}", folder.join(name).display())))?;
        Ok(Outcome::DONE)
    }
}
