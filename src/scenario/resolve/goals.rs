//! A scenario's `expect` and `plan`.

use super::Resolver;
use crate::model::{Breakdown, Goal, JobType, Subject, quoted};
use crate::scenario::tree::Word;

/// A capacity study, as a scenario's `plan` states it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// What may change, as written: `instances.exec.count=1..64`.
    pub vary: Vec<String>,
    /// What must hold.
    pub goals: Vec<Goal>,
    /// How many nodes may be out while the goals still hold.
    pub survive: u32,
    /// How many scheduled firings a run may skip, if stated.
    pub max_skipped: Option<f64>,
}

impl Resolver<'_> {
    pub(super) fn goals(&mut self) -> Option<Plan> {
        self.model.expect = self.document.expect.iter().filter_map(|it| self.goal(it)).collect();
        let plan = self.document.plan.as_ref()?;
        Some(Plan {
            vary: plan.vary.iter().map(|range| range.text.to_string()).collect(),
            goals: plan.goals.iter().filter_map(|goal| self.goal(goal)).collect(),
            survive: plan.survive,
            max_skipped: plan.max_skipped,
        })
    }

    fn goal(&mut self, written: &Word) -> Option<Goal> {
        let goal = written.text.parse::<Goal>();
        let goal =
            self.problems.keep(goal.map_err(|cause| written.span.problem(cause.to_string())))?;
        let Subject::Named(breakdown, name) = &goal.measure.subject else { return Some(goal) };
        let (name, problems) = (Word::new(name, written.span), &mut self.problems);
        match breakdown {
            Breakdown::Groups => _ = self.names.groups.find(&name, problems),
            Breakdown::Templates => _ = self.names.templates.find(&name, problems),
            Breakdown::Organizations => _ = self.names.organizations.find(&name, problems),
            Breakdown::JobTypes if JobType::ALL.iter().any(|known| name.text == known.name()) => {}
            Breakdown::JobTypes => {
                let cause = format!("there is no job type called {}", quoted(&name.text));
                problems.add(
                    name.span.problem(cause).suggest(&name.text, JobType::ALL.map(JobType::name)),
                );
            }
        }
        Some(goal)
    }
}
