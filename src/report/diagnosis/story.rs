//! `forkcast explain --job`.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::{Words, some_of};
use crate::engine::{Cause, Status};
use crate::model::{JobType, Level, Shape, Time, Unit};
use crate::report::human;
use crate::report::table::{Cell, Table};
use crate::report::terminal::Screen;
use crate::study::Simulation;
use crate::study::diagnosis::{Obstacle, Related, Spell, Story};

/// A longer story shows only the first spell of each cause, and the last.
const MOST_SPELLS: usize = 12;
const MOST_CHILDREN: usize = 10;

/// What one job waited for and when, and where it ran.
#[derive(Debug)]
pub struct StoryReport<'s> {
    /// The run.
    pub simulation: &'s Simulation,
    /// The job.
    pub story: Story,
}

impl StoryReport<'_> {
    pub(super) fn words(&self) -> Words<'_> {
        Words { model: &self.simulation.model, catalog: &self.simulation.catalog }
    }

    pub(super) fn shape(&self, of: &Related) -> &Shape {
        &self.simulation.catalog.shapes[of.job.shape]
    }

    /// In a short scenario the time from its start, and else the wall clock.
    fn at(&self, time: Time) -> String {
        let (model, life) = (&self.simulation.model, &self.story.life);
        let last_spell = self.story.spells.last().map(|spell| spell.from);
        let end = life.finished.or(last_spell).unwrap_or(life.created);
        if model.duration.unwrap_or_default().max(life.created) < Time::HOUR {
            human::secs(time.secs())
        } else if end - life.created < Time::HOUR.times(12) {
            human::date(model, time, "%H:%M:%S")
        } else {
            human::date(model, time, "%b %-d %H:%M:%S")
        }
    }

    /// For people.
    pub fn screen(&self) -> Screen {
        let (words, story, mut screen) = (self.words(), &self.story, Screen::default());
        story.dead_end.iter().for_each(|end| _ = screen.alert(words.dead_end(end)));
        screen.heading(self.title()).line(self.origin());
        screen.line(human::rules(words.model)).gap();
        self.timeline(&mut screen);
        self.ending(&mut screen);
        for table in [self.totals(), self.children()].iter().filter(|table| !table.is_empty()) {
            screen.gap().table(table);
        }
        screen
    }

    fn title(&self) -> String {
        let life = &self.story.life;
        let verdict = match (life.started, life.finished) {
            (Some(started), _) if started == life.created => "did not wait".into(),
            (Some(started), _) => {
                format!("waited {}", human::secs((started - life.created).secs()))
            }
            (None, Some(_)) => "failed without starting".into(),
            (None, None) => "never started".into(),
        };
        let template = self.shape(life).template;
        let is_update = self.shape(life).job_type.is_update();
        let what = if is_update { "an update of " } else { "" };
        format!("Job {} ({what}{}) {verdict}", life.job.id.0, self.words().titled(template))
    }

    fn origin(&self) -> String {
        let (words, story) = (self.words(), &self.story);
        let by = match (&story.workflow, &story.needed_by) {
            (Some(it), _) if self.shape(it).is_sliced => {
                format!(" as a slice of {}", words.job(it.job))
            }
            (Some(it), _) => format!(" by workflow {}", words.job(it.job)),
            (None, Some(it)) => format!(", and needed by {}", words.job(it.job)),
            (None, None) => String::new(),
        };
        let run = match self.simulation.forecast.is_random {
            true => format!(" This is the first replication of seed {}.", words.model.seed),
            false => String::new(),
        };
        let date = human::date(words.model, story.life.created, "%a %Y-%m-%d %H:%M:%S %Z");
        format!("Created {date}{by}. Impact {}.{run}", self.shape(&story.life).impact)
    }

    fn timeline(&self, screen: &mut Screen) {
        let spells = &self.story.spells;
        let (mut is_shown, mut skipped) = ([false; Cause::ALL.len()], 0);
        let mut said = FxHashSet::default();
        for (position, spell) in spells.iter().enumerate() {
            let is_first = !spell.missed_its_chance
                && !std::mem::replace(&mut is_shown[spell.cause as usize], true);
            if spells.len() > MOST_SPELLS && !is_first && position + 1 < spells.len() {
                skipped += 1;
                continue;
            }
            if skipped > 0 {
                let more = human::count(std::mem::take(&mut skipped).into(), "more wait");
                screen.line(format!("({more} of these kinds; --json lists them)"));
            }
            let length = spell.until.map(|until| human::secs((until - spell.from).secs()));
            let (at, length) = (self.at(spell.from), length.unwrap_or("endlessly".into()));
            screen.line(format!("{at}: waits {length} for {}", spell.cause.description()));
            let mut details = self.details(spell);
            if details.len() > 1 {
                details.retain(|line| said.insert(line.clone()));
            }
            details.iter().for_each(|line| _ = screen.line(format!("  {line}")));
        }
        if spells.iter().any(|spell| matches!(spell.obstacle.as_deref(), Some(Obstacle::Groups(_))))
            && let Some(cut_off) = self.words().nowhere_else(self.story.life.job.shape)
        {
            screen.line(cut_off);
        }
    }

    pub(super) fn details(&self, spell: &Spell) -> Vec<String> {
        let (words, settings) = (self.words(), &self.simulation.model.settings);
        vec![match (spell.cause, spell.lost_to) {
            (_, Some(rival)) => {
                format!("it could have started, but the next pass took {} first", words.job(rival))
            }
            _ if spell.missed_its_chance => {
                "it could have started, but no pass came in time".into()
            }
            (Cause::Dependency, _) => {
                return self
                    .story
                    .updates
                    .iter()
                    .take(MOST_CHILDREN)
                    .map(|it| self.update(it))
                    .collect();
            }
            (Cause::Cycle, _) => format!(
                "it could start, but a pass comes only every {}, or with a launch",
                settings.task_manager_period
            ),
            _ => return spell.obstacle.iter().flat_map(|it| words.reasons(it)).collect(),
        }]
    }

    fn update(&self, update: &Related) -> String {
        let course = match (update.started, update.finished) {
            (Some(started), Some(end)) => {
                format!("ran from {} to {}", self.at(started), self.at(end))
            }
            (None, Some(_)) => "did not start".into(),
            _ => "never started".into(),
        };
        let failed = if update.status == Status::Failed { " and failed" } else { "" };
        let subject = self.words().titled(self.shape(update).template);
        format!("job {}, an update of {subject}, {course}{failed}", update.job.id.0)
    }

    fn place(&self) -> String {
        let (words, life) = (self.words(), &self.story.life);
        let Some(spot) = self.story.spot else { return String::new() };
        let named_by = match spot.level {
            _ if self.shape(life).job_type.runs_on_controller() => String::new(),
            Level::Global => " (a global group)".into(),
            level => format!(" (named by {})", words.level(life.job.shape, level)),
        };
        let on = match spot.execution_node {
            Some(node) if spot.overfills => {
                format!(", on {}, which is idle but too small", words.node(node))
            }
            Some(node) => format!(", on {}", words.node(node)),
            None if words.model.groups[spot.group].is_container_group => ", in a pod".into(),
            None => String::new(),
        };
        let controller = spot.controller.filter(|&node| Some(node) != spot.execution_node);
        let controller = controller.map(|node| format!(", controlled by {}", words.node(node)));
        format!(
            " in group {}{named_by}{on}{}",
            words.group(spot.group),
            controller.unwrap_or_default()
        )
    }

    fn ending(&self, screen: &mut Screen) {
        let (words, story, life) = (self.words(), &self.story, &self.story.life);
        if let Some(started) = life.started {
            screen.line(format!("{}: starts{}", self.at(started), self.place()));
            words
                .refusals(&story.passed)
                .iter()
                .for_each(|line| _ = screen.line(format!("  {line}")));
        }
        let with_status = |all: &[Related], wanted: &[Status]| {
            let some = all.iter().filter(|it| wanted.contains(&it.status));
            some_of(some.map(|it| words.job(it.job)))
        };
        let Some(finished) = life.finished else {
            if life.status == Status::Running {
                let stuck = with_status(&story.children, &[Status::Pending, Status::Running]);
                screen.line(format!("It never ends, because of {stuck}."));
            }
            return;
        };
        let outcome = match (story.lost_node, life.started) {
            (Some(node), _) => format!("fails, as node {} is lost", words.node(node)),
            (None, None) => {
                format!("fails, as {} failed", with_status(&story.updates, &[Status::Failed]))
            }
            (None, Some(started)) => {
                let verb = match (self.shape(life).job_type, life.status) {
                    (JobType::WorkflowApproval, Status::Failed) => "is denied",
                    (JobType::WorkflowApproval, _) => "is approved",
                    (_, Status::Failed) => "fails",
                    _ => "succeeds",
                };
                format!("{verb} after {}", human::secs((finished - started).secs()))
            }
        };
        screen.line(format!("{}: {outcome}", self.at(finished)));
    }

    /// Exact, as in the job log.
    fn totals(&self) -> Table {
        let mut table = Table::new(["in the job log", "seconds"]);
        for (name, causes) in Cause::COLUMNS {
            let time = self.story.waited.map(|waited| waited.on(causes));
            if let Some(secs) = time.filter(|&time| time > Time::ZERO).map(Time::secs) {
                let exact = Cell { value: Some(secs), ..secs.to_string().into() };
                table.row([format!("wait_{name}").into(), exact]);
            }
        }
        table
    }

    /// Of many, those that waited longest.
    fn children(&self) -> Table {
        let wait = |child: &Related| child.started.map(|started| started - child.created);
        let mut children: Vec<_> = self.story.children.iter().collect();
        let title = match children.len() {
            ..=MOST_CHILDREN => "its jobs".into(),
            all => format!("its jobs (worst of {})", human::number(all as f64)),
        };
        children.sort_by_key(|child| Reverse(wait(child).unwrap_or(Time::NEVER)));
        children.truncate(MOST_CHILDREN);
        children.sort_by_key(|child| child.job.id);
        let mut table = Table::new([title.as_str(), "template", "waited", "ran", "status"]);
        for child in children {
            let ran = child.started.zip(child.finished).map(|(from, to)| (to - from).secs());
            table.row([
                format!("job {}", child.job.id.0).into(),
                Cell::name(self.words().name_of(child.job.shape)),
                Cell::value(wait(child).map(Time::secs), Unit::Seconds),
                Cell::value(ran, Unit::Seconds),
                child.status.name().into(),
            ]);
        }
        table
    }
}
