//! `forkcast explain`.

use clap::{ArgGroup, Args};

use super::arguments::{FormatArgs, ScenarioArgs};
use super::{Error, Outcome};
use crate::engine::JobId;
use crate::model::{Model, TemplateId, quoted};
use crate::report::diagnosis::{ProfileReport, StoryReport};
use crate::report::{Provenance, human};
use crate::scenario::spelling::nearest;
use crate::study::Simulation;
use crate::study::diagnosis::{Profile, Story};

const EXAMPLES: &str = "\
Examples:
  forkcast explain site.yaml --template deploy
  forkcast run site.yaml --job-log jobs.csv
  forkcast explain site.yaml --job 1234";

/// Show where a template's jobs may run, or why one job waited
#[derive(Debug, Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("subject").required(true))]
pub struct Explain {
    #[command(flatten)]
    scenario: ScenarioArgs,
    /// Anything that can be launched: its impact, its groups, and how many can run at once
    #[arg(long, value_name = "NAME", group = "subject")]
    template: Option<String>,
    /// A job, by its id in the log of `run --job-log` with the same --set and --seed
    #[arg(long, value_name = "ID", group = "subject")]
    job: Option<u32>,
    #[command(flatten)]
    format: FormatArgs,
}

impl Explain {
    pub fn execute(self) -> Result<Outcome, Error> {
        let (source, scenario) = self.scenario.load()?;
        let (provenance, model) = (Provenance::of(&source, &scenario.model), scenario.model);
        if let Some(name) = &self.template {
            let profile = Profile::of(&model, named(&model, name)?).map_err(Error::input)?;
            let report = ProfileReport { model: &model, profile };
            self.format.print(|| report.json(&provenance), || report.screen())?;
        } else if let Some(id) = self.job {
            let simulation = &Simulation::new(model)?;
            let story = Story::of(simulation, JobId(id)).map_err(Error::input)?;
            let report = StoryReport { simulation, story };
            self.format.print(|| report.json(&provenance), || report.screen())?;
        }
        Ok(Outcome::DONE)
    }
}

fn named(model: &Model, name: &str) -> Result<TemplateId, Error> {
    model.template_named(name).ok_or_else(|| {
        let known =
            model.templates.iter().filter(|it| it.is_launchable()).map(|it| it.name.as_str());
        let remedy = match nearest(name, known.clone()) {
            Some(near) => format!("did you mean {}?", quoted(near)),
            None if model.templates.is_empty() => "the scenario has none".into(),
            None => format!("the scenario has {}", human::names(known, 10)),
        };
        Error::input(format!("there is no template {}; {remedy}", quoted(name)))
    })
}
