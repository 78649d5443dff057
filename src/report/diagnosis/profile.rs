//! `forkcast explain --template`.

use super::{Words, some_of};
use crate::model::{
    Choice, ImpactBasis, JobType, Level, Lock, Model, Shape, ShapeId, TemplateKind, Time, Unit,
    Width, WorkflowNode,
};
use crate::report::human;
use crate::report::table::{Cell, Table};
use crate::report::terminal::Screen;
use crate::study::diagnosis::{Copies, Obstacle, Profile};

const MOST_ROWS: usize = 20;

/// What one template's jobs need, and where they may go.
#[derive(Debug)]
pub struct ProfileReport<'m> {
    /// The site.
    pub model: &'m Model,
    /// The template.
    pub profile: Profile,
}

impl ProfileReport<'_> {
    pub(super) fn words(&self) -> Words<'_> {
        Words { model: self.model, catalog: &self.profile.catalog }
    }

    pub(super) fn shape(&self, id: ShapeId) -> &Shape {
        &self.profile.catalog.shapes[id]
    }

    /// For people.
    pub fn screen(&self) -> Screen {
        let (words, profile, mut screen) = (self.words(), &self.profile, Screen::default());
        let job = self.shape(profile.job);
        for end in profile.dead_ends.iter().take(MOST_ROWS) {
            screen.alert(words.dead_end(end));
        }
        screen
            .heading(format!("The {}", words.titled(job.template)))
            .line(human::rules(self.model));
        screen.gap().line(self.impact());
        self.slices().iter().chain(&self.updates()).for_each(|line| _ = screen.line(line));
        if job.job_type.holds_capacity() {
            screen.gap().table(&self.groups());
            screen.line(self.order());
            words.nowhere_else(profile.job).iter().for_each(|line| _ = screen.line(line));
        } else {
            screen.gap().table(&self.nodes());
        }
        self.at_once(screen.gap());
        for (shape, copies) in &profile.variants {
            screen.gap().line(self.variant(*shape, copies));
        }
        screen
    }

    fn impact(&self) -> String {
        let job = self.shape(self.profile.job);
        let Width { hosts, forks, .. } = job.width;
        let how = match job.job_type {
            JobType::Job | JobType::AdHocCommand => {
                let target = self.model.templates[job.template].target();
                let is_limited = self.model.policy.impact == ImpactBasis::Limit
                    && target.is_some_and(|target| target.limit_hosts.is_some());
                let whose = match job.inventory {
                    _ if self.shape(self.profile.launch).is_sliced => " in a slice".into(),
                    _ if is_limited => " within its limit".into(),
                    Some(_) => {
                        format!(" in {}", self.words().level(self.profile.job, Level::Inventory))
                    }
                    None => String::new(),
                };
                let (hosts, forks) =
                    (human::count(hosts.into(), "host"), human::count(forks.into(), "fork"));
                format!("the smaller of {forks} and {hosts}{whose}, plus 1")
            }
            JobType::InventoryUpdate | JobType::ProjectUpdate => "as for every update".into(),
            JobType::SystemJob => "as for every system job".into(),
            JobType::WorkflowJob | JobType::WorkflowApproval => {
                return "Impact 0: a workflow holds no capacity, but the jobs of its nodes do."
                    .into();
            }
        };
        let control = match self.model.has_control_nodes() {
            true => {
                format!(" Its control node holds {} more.", self.model.settings.control_task_impact)
            }
            false => String::new(),
        };
        format!("Impact {}: {how}.{control}", job.impact)
    }

    fn slices(&self) -> Option<String> {
        let launch = Some(self.shape(self.profile.launch)).filter(|launch| launch.is_sliced)?;
        let overlap = match launch.allow_simultaneous {
            true => "Launches may overlap.",
            false => "One launch runs at a time, since `allow_simultaneous` is off.",
        };
        Some(format!(
            "A launch is cut into {} slices, each a job. {overlap}",
            launch.children.len()
        ))
    }

    /// What it depends on, and what else it waits for.
    fn updates(&self) -> Vec<String> {
        let (words, job) = (self.words(), self.shape(self.profile.job));
        let needed = job.dependencies.iter().take(MOST_ROWS).filter_map(|&update| {
            let id = self.shape(update).template;
            let when = match self.model.templates[id].updates()?.cache_timeout {
                Time::ZERO => "at every launch, since the cache timeout is 0".into(),
                timeout => format!("unless one succeeded in the last {timeout}"),
            };
            Some(format!("It first waits for an update of {}, {when}.", words.titled(id)))
        });
        let locks = job.waits_for.iter().map(|&lock| self.profile.catalog.locks[lock]);
        let syncs = locks.filter(|lock| matches!(lock, Lock::Project(_) | Lock::Inventory(_)));
        needed
            .chain(syncs.map(|lock| format!("It cannot start while {}.", words.lock(lock))))
            .collect()
    }

    fn groups(&self) -> Table {
        let (job, mut table) = (self.profile.job, Table::new(["group", "named by", "room for"]));
        let choices = &self.profile.catalog.route(job).choices;
        for &Choice { group, level } in choices.iter().take(MOST_ROWS) {
            let copies =
                self.profile.room.by_group.get(&group).map_or(0.0, |&copies| copies as f64);
            let mut room = Cell::value(copies, Unit::Jobs);
            if self.profile.room.limit.is_none() && copies > 0.0 {
                room.text = "any number".into();
            }
            let named_by = match level {
                Level::Global if self.shape(job).job_type.runs_on_controller() => "fixed".into(),
                Level::Global => "nothing (a global group)".into(),
                _ => self.words().level(job, level),
            };
            table.row([Cell::name(&self.model.groups[group].name), named_by.into(), room]);
        }
        with_rest(table, choices.len())
    }

    fn order(&self) -> &'static str {
        let route = self.profile.catalog.route(self.profile.job);
        let is_global = route.choices.iter().all(|choice| choice.level == Level::Global);
        match (is_global, route.takes_freest) {
            _ if self.shape(self.profile.job).job_type.runs_on_controller() => {
                "It runs on the control or hybrid node with the most capacity left."
            }
            (true, true) => "It takes the global group with the most room.",
            (true, false) => "It takes the first global group that accepts it.",
            (false, true) => "It takes the freest group of the first level that has room.",
            (false, false) => {
                "It takes the first of these that accepts it, and waits if none does."
            }
        }
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = (&WorkflowNode, ShapeId)> {
        let launch = self.shape(self.profile.launch);
        let nodes = match &self.model.templates[launch.template].kind {
            TemplateKind::Workflow(workflow) => workflow.nodes.as_slice(),
            _ => &[],
        };
        // A sliced node stands for its first slice.
        let job = |&child: &ShapeId| match self.shape(child) {
            Shape { is_sliced: true, children, .. } => children[0],
            _ => child,
        };
        nodes.iter().zip(launch.children.iter().map(job))
    }

    pub(super) fn group_names(&self, shape: ShapeId) -> impl Iterator<Item = &str> {
        let choices = self.profile.catalog.route(shape).choices.iter();
        choices.map(|choice| self.model.groups[choice.group].name.as_str())
    }

    fn nodes(&self) -> Table {
        let mut table = Table::new(["node", "launches", "impact", "groups"]);
        for (node, shape) in self.steps().take(MOST_ROWS) {
            let launches = match self.shape(shape).job_type {
                JobType::WorkflowApproval => "(an approval)",
                _ => self.words().name_of(shape),
            };
            let impact = Cell::value(f64::from(self.shape(shape).impact), Unit::Jobs);
            let groups = human::names(self.group_names(shape), 4).into();
            table.row([Cell::name(&node.identifier), Cell::name(launches), impact, groups]);
        }
        with_rest(table, self.steps().count())
    }

    fn at_once(&self, screen: &mut Screen) {
        let Profile { copies, room, launch, job, .. } = &self.profile;
        let noun = match self.shape(*job).job_type {
            JobType::WorkflowJob => "workflow job",
            _ if launch != job => "slice",
            _ => "job",
        };
        let when = if self.model.changes.is_empty() { "" } else { " at time zero" };
        let Some(limit) = &copies.limit else {
            screen.line(format!("Nothing limits how many {noun}s can run at once{when}."));
            return;
        };
        let count = human::count(copies.count as f64, noun);
        screen.line(match copies.count {
            0 => format!("No {noun} can start on an idle site{when}:"),
            _ => format!(
                "{count} can run at once on an idle site{when}. The next one waits because:"
            ),
        });
        self.words()
            .reasons(limit)
            .iter()
            .for_each(|reason| _ = screen.line(format!("  {reason}")));
        if matches!(limit, Obstacle::Lock(..)) && room.limit.is_some() {
            screen.line(format!(
                "But for that, there is room for {}.",
                human::number(room.count as f64)
            ));
        }
        if copies.overfilling > 0 {
            screen.line(
                "It is too large for some of its nodes, and runs on those only when they are idle.",
            );
        }
    }

    fn variant(&self, shape: ShapeId, copies: &Copies) -> String {
        let words = self.words();
        let groups =
            self.profile.catalog.route(shape).choices.iter().map(|it| words.group(it.group));
        format!(
            "Launched with {}, it has impact {}, may use {}, and {} can run at once.",
            words.launch_values(shape).unwrap_or("other values".into()),
            self.shape(shape).impact,
            some_of(groups),
            copies
                .limit
                .as_ref()
                .map_or("any number".into(), |_| human::number(copies.count as f64)),
        )
    }
}

fn with_rest(mut table: Table, all: usize) -> Table {
    if all > MOST_ROWS {
        table.row([format!("and {} more", human::number((all - MOST_ROWS) as f64)).into()]);
    }
    table
}
