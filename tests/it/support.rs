//! Helpers that several topics share.

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

use assert_cmd::Command;
use forkcast::model::Model;
use forkcast::scenario::Source;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

/// A file or folder of the repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Makes a property test try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Asserts that `read` refuses each text, with a message that holds the words paired with it.
#[track_caller]
pub fn assert_refused<T: Debug>(read: impl Fn(&str) -> Result<T, String>, cases: &[(&str, &str)]) {
    for (text, words) in cases {
        let message = read(text).expect_err(text);
        assert!(message.contains(words), "`{text}` gave: {message}");
    }
}

/// A text of so many lines, each made from its number.
pub fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|at| line(at) + "\n").collect()
}

/// An empty temporary folder in which to run the binary.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// A folder that holds `yaml` as `site.yaml`.
    pub fn with_site(yaml: &str) -> Self {
        let folder = Self::new();
        folder.write("site.yaml", yaml);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Writes a file, and the folders that lead to it.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    /// The binary, ready to run here without colour.
    pub fn command(&self) -> Command {
        let mut command = Command::cargo_bin("forkcast").unwrap();
        command.current_dir(self.0.path()).env("NO_COLOR", "1");
        command
    }

    /// Runs the binary here.
    pub fn run(&self, args: &[&str]) -> Ran {
        self.command().args(args).output().unwrap().into()
    }
}

/// How a run of the binary went.
#[derive(Debug)]
pub struct Ran {
    /// `None` if a signal ended it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    /// Asserts the exit status.
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Standard output, which must be JSON and nothing else.
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }
}

/// The model of a scenario that must be valid.
#[track_caller]
pub fn model(yaml: &str) -> Model {
    let scenario = Source::from_text("site.yaml", yaml).and_then(|source| source.resolve());
    scenario.unwrap_or_else(|error| panic!("{error}")).model
}
