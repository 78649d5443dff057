//! What `plan`, `headroom` and `sweep` share: their arguments, and how they hand over an answer.

use clap::Args;

use super::arguments::{EffortArgs, FormatArgs, OutArgs, ScenarioArgs};
use super::{Error, Outcome, watch};
use crate::model::Goal;
use crate::report::Provenance;
use crate::report::sizing::Answer;
use crate::scenario::{Scenario, Source, units};
use crate::study::StudyError;
use crate::study::grid::Vary;
use crate::study::trial::Demands;

/// A scenario to study, and where the answer goes.
#[derive(Debug, Args)]
pub struct StudyArgs {
    #[command(flatten)]
    scenario: ScenarioArgs,
    #[command(flatten)]
    pub effort: EffortArgs,
    #[command(flatten)]
    out: OutArgs,
    #[command(flatten)]
    format: FormatArgs,
}

impl StudyArgs {
    /// Writes and prints what `study` finds. It also says whether the goals were met.
    pub fn answer(
        &self,
        command: &str,
        study: impl FnOnce(&Source, &Scenario, Provenance) -> Result<(Answer, bool), Error>,
    ) -> Result<Outcome, Error> {
        self.effort.start_threads()?;
        let (source, scenario) = self.scenario.load()?;
        let (names, inputs) = (Answer::file_names(command), source.files().iter().collect());
        let default_name = format!("{}-{command}", scenario.model.name);
        let folder = self.out.claim(&default_name, &names.each_ref().map(|it| &**it), &inputs)?;
        watch::allow_partial_results();
        let (answer, is_met) = study(&source, &scenario, Provenance::of(&source, &scenario.model))?;
        let folder = if answer.is_partial() { folder.for_partial_results() } else { folder };
        folder.write(&answer.files())?;
        self.format.print(|| answer.json(), || answer.screen(folder.path()))?;
        if answer.is_partial() { Err(Error::Interrupted) } else { Ok(Outcome { is_met }) }
    }
}

/// What may change.
#[derive(Debug, Args)]
pub struct VaryArgs {
    /// Try these values of a path: 1..64, 6..60:6, 10s..2m:10s, or a list such as 8Gi,16Gi; may be
    /// repeated [default: the scenario's plan.vary]
    #[arg(long, value_name = "PATH=VALUES")]
    vary: Vec<Vary>,
}

impl VaryArgs {
    pub fn axes(&self, scenario: &Scenario) -> Result<Vec<Vary>, Error> {
        let Some(plan) = scenario.plan.as_ref().filter(|_| self.vary.is_empty()) else {
            return Ok(self.vary.clone());
        };
        let axes = plan.vary.iter().map(|text| text.parse()).collect::<Result<_, String>>();
        axes.map_err(|cause| Error::input(format!("in the scenario's `plan.vary`, {cause}")))
    }
}

/// What must hold.
#[derive(Debug, Args)]
pub struct GoalArgs {
    /// A goal, such as 'wait.p95 <= 60s'; may be repeated [default: the scenario's plan.goals, or
    /// else its expect]
    #[arg(long, value_name = "EXPRESSION")]
    goal: Vec<Goal>,
}

impl GoalArgs {
    pub fn goals(&self, scenario: &Scenario) -> Vec<Goal> {
        let saved = scenario.plan.iter().map(|plan| &plan.goals);
        let mut lists = [&self.goal].into_iter().chain(saved).chain([&scenario.model.expect]);
        lists.find(|goals| !goals.is_empty()).cloned().unwrap_or_default()
    }
}

/// The goals, and what must hold besides.
#[derive(Debug, Args)]
pub struct DemandArgs {
    #[command(flatten)]
    goals: GoalArgs,
    /// The goals must hold with any N nodes out, too [default: the scenario's plan.survive, or 0]
    #[arg(long, value_name = "N")]
    survive: Option<u32>,
    /// Let schedules drop this many firings in a run [default: the scenario's plan.max_skipped, or 0]
    #[arg(long, value_name = "N", value_parser = amount)]
    max_skipped: Option<f64>,
}

impl DemandArgs {
    pub fn demands(&self, scenario: &Scenario, effort: &EffortArgs) -> Demands {
        let saved = scenario.plan.clone().unwrap_or_default();
        Demands {
            goals: self.goals.goals(scenario),
            survive: self.survive.unwrap_or(saved.survive),
            max_skipped: self.max_skipped.or(saved.max_skipped),
            replications: effort.replications,
        }
    }
}

fn amount(text: &str) -> Result<f64, String> {
    Some(units::number(text)?).filter(|&it| it >= 0.0).ok_or("write zero or more".into())
}

impl From<StudyError> for Error {
    fn from(error: StudyError) -> Self {
        match error {
            StudyError::Scenario(error) => error.into(),
            StudyError::Simulation(error) => error.into(),
            other => Self::input(other),
        }
    }
}
