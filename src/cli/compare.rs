//! `forkcast compare`.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::arguments::{ChangeArgs, EffortArgs, FormatArgs, OutArgs};
use super::watch::watched;
use super::{Error, Outcome, console};
use crate::engine::Halt;
use crate::model::{Gate, Model, limits, quoted};
use crate::report::compare::{Compared, JUNIT, MARKDOWN};
use crate::report::output::{FileKind, Inputs, OutputFile, ResultFile};
use crate::report::{Provenance, json};
use crate::scenario::{Override, Scenario, Source};
use crate::study::compare::{CompareError, Comparison, Effort, Question};
use crate::study::{Baseline, SimulationError};

const EXAMPLES: &str = "\
Examples:
  forkcast compare site.yaml change.yaml
  forkcast compare site.yaml --variant instances.exec.count=8 --variant policy.fallback=never
  forkcast compare --baseline main.json site.yaml --fail-if 'wait.p95 > +10% and +5s'";

const FILES: [&str; 4] = ["report.html", "comparison.json", "comparison.md", "junit.xml"];

/// Compare scenarios on the same random jobs: who gains, who loses, and is it more than noise
///
/// Adds replications until the intervals are useful or the budget is spent. Prints the differences,
/// and writes report.html, comparison.json, comparison.md and junit.xml.
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES)]
pub struct Compare {
    /// The base scenario, then any to set against it; with --baseline, only the latter
    #[arg(value_name = "SCENARIO", required_unless_present = "baseline")]
    scenarios: Vec<PathBuf>,
    /// Add a side: the first scenario with these changes; may be repeated
    #[arg(long, value_name = "PATH=VALUE[,PATH=VALUE]")]
    variant: Vec<String>,
    /// Take the base from a file that `run --save-baseline` wrote; --set leaves it alone
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Exit with 1 unless the evidence rules this out, as in 'wait.p95 > +10%'; may be repeated
    #[arg(long, value_name = "GATE")]
    fail_if: Vec<Gate>,
    /// Pass a gate on which the evidence cannot tell
    #[arg(long, requires = "fail_if")]
    allow_unclear: bool,
    #[command(flatten)]
    changes: ChangeArgs,
    #[command(flatten)]
    effort: EffortArgs,
    /// The budget [default: 500, or fewer where a side would pass 20 million jobs, but at least 5]
    #[arg(long, value_name = "N", conflicts_with = "replications")]
    #[arg(value_parser = RangedU64ValueParser::<usize>::from(1..=limits::REPLICATIONS as u64))]
    max_replications: Option<usize>,
    #[command(flatten)]
    out: OutArgs,
    #[command(flatten)]
    format: FormatArgs,
    /// Also write the Markdown for a pull request to this file; - is standard output
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write the JUnit XML to this file; - is standard output
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

/// One side before it is run.
struct Loaded {
    source: Source,
    model: Model,
    /// Its name if another side has the same.
    fuller_name: String,
}

impl Compare {
    pub fn execute(self) -> Result<Outcome, Error> {
        self.effort.start_threads()?;
        let open = |path| {
            Baseline::open(path)
                .map_err(|cause| Error::input(format!("{}: {cause}", path.display())))
        };
        let baseline = self.baseline.as_deref().map(open).transpose()?;
        let mut sides = self.load(baseline.as_ref())?;
        let files = sides.iter().flat_map(|side| side.source.files());
        let mut inputs: Inputs = files.chain(self.baseline.clone()).collect();
        let markdown_file = claim(self.markdown.as_deref(), MARKDOWN, &mut inputs)?;
        let junit_file = claim(self.junit.as_deref(), JUNIT, &mut inputs)?;
        let folder =
            self.out.claim(&format!("{}-compare", sides[0].model.name), &FILES, &inputs)?;
        let printed =
            markdown_file.iter().chain(&junit_file).filter(|it| it.is_standard_output()).count();
        if printed + usize::from(self.format.json) > 1 {
            let cause = "only one of --json, --markdown and --junit can go to standard output";
            return Err(Error::input(format!("{cause}; name a file for the others")));
        }

        for gate in self.fail_if.iter().filter(|gate| gate.favours_long_waits()) {
            let text = quoted(&gate.text);
            console::warn(&format!(
                "{text} fails on short waits and passes long ones; did you mean `>`?"
            ));
        }

        tell_apart(&mut sides);
        let compared = self.compare(sides, baseline.as_ref())?;
        let (json, markdown) = (compared.json(), compared.markdown());
        let junit = compared.junit().map_err(Error::input)?;
        let contents = [compared.page(), json::text(&json), markdown.clone(), junit.clone()];
        folder.write(&Vec::from_iter(
            FILES.into_iter().zip(contents).map(|(name, it)| ResultFile::new(name, it)),
        ))?;
        for (file, text) in [(markdown_file, markdown), (junit_file, junit)] {
            file.map(|file| file.write(text).and_then(|()| folder.adopt(&file))).transpose()?;
        }
        let screen = || compared.screen(&folder.path().join(FILES[0]));
        if printed > 0 {
            console::tell(screen())
        } else {
            self.format.print(|| json, screen)?
        }
        Ok(Outcome { is_met: compared.passes().unwrap_or(true) })
    }

    /// The base first, and at least one more.
    fn load(&self, baseline: Option<&Baseline>) -> Result<Vec<Loaded>, Error> {
        let mut sides = vec![];
        if let Some((stored, path)) = baseline.zip(self.baseline.as_ref()) {
            let seed = self.changes.seed.map(|seed| Override::new("seed", seed));
            let source = stored.source(&format!("the scenario in {}", path.display()))?;
            let source = source.with(seed.as_slice())?;
            let model = source.resolve()?.model;
            sides.push(Loaded { fuller_name: format!("{} (baseline)", model.name), source, model });
        }
        for path in &self.scenarios {
            let (source, scenario) = self.changes.load(path)?;
            sides.push(Loaded {
                source,
                model: scenario.model,
                fuller_name: path.display().to_string(),
            });
        }
        let varied = match sides.get(usize::from(baseline.is_some())) {
            Some(first) => first.source.clone(),
            None => sides[0].source.with(&self.changes.set)?,
        };
        let known = if self.variant.is_empty() { vec![] } else { varied.resolve()?.warnings };
        for variant in &self.variant {
            let source = varied.with(&Override::list(variant).map_err(Error::input)?)?;
            let Scenario { model, warnings, .. } = source.resolve()?;
            warnings.iter().filter(|it| !known.contains(it)).for_each(|it| console::warn(it));
            let model = Model { name: variant.trim().into(), ..model };
            sides.push(Loaded { fuller_name: model.name.clone(), source, model });
        }
        if sides.len() < 2 {
            return Err(Error::input(
                "there is nothing to set against the base; name another scenario, or a change as \
                 in --variant instances.exec.count=8",
            ));
        }
        Ok(sides)
    }

    fn compare(&self, sides: Vec<Loaded>, baseline: Option<&Baseline>) -> Result<Compared, Error> {
        let seed = sides[0].model.seed;
        let provenance =
            |side: &Loaded| Provenance { seed, ..Provenance::of(&side.source, &side.model) };
        let mut sources: Vec<_> = sides.iter().map(provenance).collect();
        if let Some(stored) = baseline {
            (sources[0].digest, sources[0].overrides) =
                (stored.digest.clone(), stored.overrides.clone());
        }
        let effort = match (self.effort.replications, self.max_replications) {
            (Some(count), _) => Effort::Exactly(count),
            (None, most) => most.map_or(Effort::Default, Effort::AtMost),
        };
        let mut others: Vec<_> = sides.into_iter().map(|side| side.model).collect();
        let question =
            Question { base: others.remove(0), others, baseline, gates: &self.fail_if, effort };
        let comparison = watched(None, |progress| Comparison::run(question, progress))?;
        Ok(Compared { comparison, sources, allows_unclear: self.allow_unclear })
    }
}

fn claim(
    path: Option<&Path>,
    kind: FileKind,
    inputs: &mut Inputs,
) -> Result<Option<OutputFile>, Error> {
    Ok(path.map(|path| OutputFile::claim(path, kind, inputs)).transpose()?)
}

/// Two revisions of one file have the same name.
fn tell_apart(sides: &mut [Loaded]) {
    let names: Vec<_> = sides.iter().map(|side| side.model.name.clone()).collect();
    for at in 0..sides.len() {
        if names.iter().filter(|&name| *name == names[at]).count() > 1 {
            let name = sides[at].fuller_name.clone();
            let is_taken = sides[..at].iter().any(|side| side.model.name == name);
            sides[at].model.name = if is_taken { format!("{name} ({})", at + 1) } else { name };
        }
    }
}

impl From<CompareError> for Error {
    fn from(error: CompareError) -> Self {
        match error {
            CompareError::Halted(Halt::Interrupted)
            | CompareError::Simulation(_, SimulationError::Halted(Halt::Interrupted)) => {
                Self::Interrupted
            }
            other => Self::input(other),
        }
    }
}
