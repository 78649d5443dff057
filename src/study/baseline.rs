//! A run, saved so that a later change can be set against it.
//!
//! A paired comparison needs the replications themselves, so the file holds what it takes to run
//! them again. The result is there to be read, and to show whether the rerun is still the same.

use std::num::NonZeroUsize;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::model::{Figure, Model, Time};
use crate::scenario::{self, Override, Source, limits, text};
use crate::stats::Sample;

const FORMAT: &str = "baseline";
const VERSION: u64 = 1;
/// JSON adds quotes and indentation to each line of a scenario.
const FILE_BYTES: u64 = 2 * limits::FILE_BYTES;

/// The content of a baseline file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Baseline {
    format: String,
    version: u64,
    /// The release that wrote it.
    pub forkcast: String,
    /// Of the scenario's files and overrides.
    pub digest: String,
    /// Those that the scenario was given. They are part of it by now.
    pub overrides: Vec<String>,
    /// The seed in force.
    pub seed: u64,
    /// The warm-up in force, even if the scenario says `auto`.
    #[serde(with = "as_text")]
    pub warmup: Time,
    /// How many the result rests on.
    pub replications: NonZeroUsize,
    /// The overall figures, by name.
    result: Map<String, Value>,
    /// The lines of a scenario that needs no other file. Lines keep a diff of two baselines short.
    scenario: Vec<String>,
}

/// A figure for which a baseline's scenario no longer gives the stored result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drift {
    /// Which.
    pub figure: Figure,
    /// What the file says.
    pub stored: Option<f64>,
    /// What the rerun gave.
    pub rerun: Option<f64>,
}

impl Baseline {
    /// `sample` holds the replications of `model` from number 0 on.
    pub fn of(source: &Source, model: &Model, sample: &Sample) -> Result<Self, String> {
        let (overall, yaml) = (sample.overall(), source.to_yaml());
        if yaml.len() as u64 > limits::FILE_BYTES {
            let most = limits::FILE_BYTES >> 20;
            return Err(format!("the scenario with its tables is over the limit of {most} MiB"));
        }
        let result = Figure::ALL.iter().map(|&it| (it.name().into(), overall.value(it).into()));
        Ok(Self {
            format: FORMAT.into(),
            version: VERSION,
            forkcast: env!("CARGO_PKG_VERSION").into(),
            digest: source.digest(),
            overrides: source.overrides().iter().map(Override::to_string).collect(),
            seed: model.seed,
            warmup: model.warmup,
            replications: NonZeroUsize::new(sample.replications()).ok_or("nothing was run")?,
            result: result.collect(),
            scenario: yaml.lines().map(String::from).collect(),
        })
    }

    /// Reads a file. The caller puts the path before an error.
    pub fn open(path: &Path) -> Result<Self, String> {
        let remedy = "write one with `forkcast run SCENARIO --save-baseline FILE`";
        let json: Value =
            serde_json::from_str(&text::read(path, FILE_BYTES)?).map_err(|error| {
                format!("this is not a baseline, or not a whole one: {error}; {remedy}")
            })?;
        if json["format"] != FORMAT {
            return Err(format!("this is not a baseline; {remedy}"));
        }
        if let Some(version) = json["version"].as_u64().filter(|&version| version > VERSION) {
            return Err(format!(
                "the baseline is in version {version} of the format, which is newer than this \
                 forkcast: it reads version {VERSION}; upgrade forkcast, or save the baseline again"
            ));
        }
        serde_json::from_value(json)
            .map_err(|error| format!("the baseline is damaged: {error}; {remedy}"))
    }

    /// The scenario with the seed and warm-up that it was run with. Messages call its text `name`.
    pub fn source(&self, name: &str) -> Result<Source, scenario::Error> {
        let as_run = [Override::new("seed", self.seed), Override::new("warmup", self.warmup)];
        Source::from_text(name, &(self.scenario.join("\n") + "\n"))?.with(&as_run)
    }

    /// Whether a file that begins so is a baseline.
    pub fn opens(text: &str) -> bool {
        text.split_whitespace().take(3).eq(["{", "\"format\":", &format!("\"{FORMAT}\",")])
    }

    /// Where a rerun of the stored replications differs from the stored result.
    pub fn drift(&self, rerun: &Sample) -> Vec<Drift> {
        let overall = rerun.overall();
        let stored = Figure::ALL.iter().filter_map(|&figure| {
            let stored = self.result.get(figure.name())?.as_f64();
            Some(Drift { figure, stored, rerun: overall.value(figure) })
        });
        stored.filter(|drift| drift.stored != drift.rerun).collect()
    }
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer, de};

    use crate::model::Time;
    use crate::scenario::units;

    pub fn serialize<S: Serializer>(time: &Time, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(time)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(text: D) -> Result<Time, D::Error> {
        units::time(&String::deserialize(text)?).map_err(de::Error::custom)
    }
}
