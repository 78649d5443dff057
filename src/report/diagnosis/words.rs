//! The names and reasons that `check`, `explain` and the findings share.

use serde_json::{Value, json};

use crate::model::{
    Catalog, Fallback, GroupId, Level, Lock, Model, NodeId, ShapeId, TemplateId, TemplateKind,
    Time, quoted,
};
use crate::report::{human, json};
use crate::study::diagnosis::{Crowd, DeadEnd, Mention, Obstacle, Refused, Room};

/// Names, or reasons, in one sentence.
const MOST_NAMES: usize = 4;

/// The first few, and how many more there are: `a, b and c`, `a, b, c, d and 7 more`.
pub(in crate::report) fn some_of(all: impl IntoIterator<Item = String>) -> String {
    let mut all = all.into_iter();
    let shown = all.by_ref().take(MOST_NAMES).collect();
    listed(shown, all.count())
}

fn listed(mut shown: Vec<String>, more: usize) -> String {
    shown.extend((more > 0).then(|| format!("{} more", human::number(more as f64))));
    let last = shown.pop().unwrap_or_default();
    if shown.is_empty() { last } else { format!("{} and {last}", shown.join(", ")) }
}

/// Puts ids into words.
#[derive(Clone, Copy, Debug)]
pub(in crate::report) struct Words<'m> {
    pub model: &'m Model,
    pub catalog: &'m Catalog,
}

impl<'m> Words<'m> {
    pub fn group(&self, id: GroupId) -> String {
        quoted(&self.model.groups[id].name)
    }

    pub fn node(&self, id: NodeId) -> String {
        quoted(&self.model.nodes[id].hostname)
    }

    pub fn template(&self, id: TemplateId) -> String {
        quoted(&self.model.templates[id].name)
    }

    pub fn name_of(&self, shape: ShapeId) -> &'m str {
        &self.model.templates[self.catalog.shapes[shape].template].name
    }

    pub fn noun(&self, id: TemplateId) -> &'static str {
        match self.model.templates[id].kind {
            TemplateKind::Job(_) => "job template",
            TemplateKind::Workflow(_) => "workflow",
            TemplateKind::Project(_) => "project",
            TemplateKind::InventorySource(_) => "inventory source",
            TemplateKind::AdHocCommand(_) => "ad hoc command",
            TemplateKind::SystemJob => "system job",
            TemplateKind::Approval => "approval",
        }
    }

    /// With its kind: ``project `playbooks` ``.
    pub fn titled(&self, id: TemplateId) -> String {
        format!("{} {}", self.noun(id), self.template(id))
    }

    pub fn job(&self, job: Mention) -> String {
        format!("job {} ({})", job.id.0, quoted(self.name_of(job.shape)))
    }

    fn crowd(&self, lead: &str, crowd: &Crowd) -> String {
        let named = crowd.named.iter().map(|&job| self.job(job)).collect();
        match crowd.count {
            0 => String::new(),
            count => format!("{lead}{}", listed(named, count - crowd.named.len())),
        }
    }

    /// What says so at this level: ``inventory `servers` ``.
    pub fn level(&self, shape: ShapeId, level: Level) -> String {
        let shape = &self.catalog.shapes[shape];
        let name = match level {
            Level::Template => Some(&self.model.templates[shape.template].name),
            Level::Inventory => shape.inventory.map(|id| &self.model.inventories[id].name),
            Level::Organization => shape.organization.map(|id| &self.model.organizations[id].name),
            Level::Launch | Level::Global => None,
        };
        name.map_or(level.name().into(), |name| format!("{} {}", level.name(), quoted(name)))
    }

    /// What ends a job's list of groups at this level.
    pub fn prohibition(&self, shape: ShapeId, level: Level) -> String {
        match (level, self.model.policy.fallback) {
            (Level::Launch, _) => "the groups given at launch".into(),
            (_, Fallback::Never) => "the policy `fallback: never`".into(),
            _ => format!("`prevent_instance_group_fallback` on {}", self.level(shape, level)),
        }
    }

    /// The groups that a job may not fall back to, if there are any, and why.
    fn cut_off(&self, shape: ShapeId) -> Option<String> {
        let route = self.catalog.route(shape);
        let groups = route.cut_off.iter().map(|choice| {
            format!("{} (of {})", self.group(choice.group), self.level(shape, choice.level))
        });
        let by = self.prohibition(shape, route.cut_by?);
        Some(format!("It cannot fall back to {}, because of {by}.", some_of(groups)))
    }

    /// Why a job that its groups refuse goes nowhere else, unless they are the global ones.
    pub fn nowhere_else(&self, shape: ShapeId) -> Option<String> {
        let is_named = self.catalog.route(shape).choices.iter().any(|it| it.level != Level::Global);
        let global = "It cannot use a global group: those serve only jobs that name no group.";
        self.cut_off(shape).or(is_named.then(|| global.into()))
    }

    /// The values given at launch that set this job apart from its template, if any do.
    pub fn launch_values(&self, id: ShapeId) -> Option<String> {
        let shape = &self.catalog.shapes[id];
        let target = self.model.templates[shape.template].target()?;
        let inventory = shape.inventory.filter(|_| shape.inventory != target.inventory);
        let choices = self.catalog.route(id).choices.iter();
        let groups = choices.filter(|it| it.level == Level::Launch).map(|it| self.group(it.group));
        let values = [
            (shape.width.forks != target.effective_forks())
                .then(|| format!("{} forks", shape.width.forks)),
            inventory.map(|_| self.level(id, Level::Inventory)),
            Some(some_of(groups)).filter(|all| !all.is_empty()).map(|all| format!("group {all}")),
        ];
        Some(some_of(values.into_iter().flatten())).filter(|values| !values.is_empty())
    }

    /// Why a lock holds a job.
    pub fn lock(&self, lock: Lock) -> String {
        let limit =
            |whose, places| format!("{whose} has reached its `max_concurrent_jobs` of {places}");
        match lock {
            Lock::Project(id) => format!("{} is being updated", self.titled(id)),
            Lock::Inventory(id) => format!(
                "an update or ad hoc command is running on inventory {}",
                quoted(&self.model.inventories[id].name)
            ),
            Lock::Template(id) if self.model.templates[id].updates().is_some() => {
                format!("{} runs one update at a time", self.titled(id))
            }
            Lock::Template(id) | Lock::Workflow(id) => format!(
                "{} runs one job at a time, since `allow_simultaneous` is off",
                self.template(id)
            ),
            Lock::SystemJob => "system jobs run one at a time".into(),
            Lock::TemplateLimit(id, places) => limit(self.titled(id), places),
            Lock::OrganizationLimit(id, places) => limit(
                format!("organization {}", quoted(&self.model.organizations[id].name)),
                places,
            ),
        }
    }

    fn freest(&self, room: Room) -> String {
        format!("at best {} of {} free, on {}", room.free, room.capacity, self.node(room.node))
    }

    /// What is wrong with the group, to follow its name.
    pub fn refusal(&self, refused: &Refused) -> String {
        let &Refused { by, needs, caps, jobs, held, .. } = refused;
        let nodes = || match refused.freest {
            None if self.model.groups[refused.group].nodes.is_empty() => "has no nodes".into(),
            None => "has no enabled node that can execute jobs".into(),
            Some(room) => format!("has no node with room for {needs} ({})", self.freest(room)),
        };
        let forks = || match caps.max_forks {
            cap if cap < needs => {
                format!("has a `max_forks` of {cap}, below the job's impact of {needs}")
            }
            cap => format!(
                "has {held} forks in use, and {needs} more would pass its `max_forks` of {cap}"
            ),
        };
        let reasons = [
            by.by_nodes.then(nodes),
            by.by_max_concurrent_jobs.then(|| {
                let (jobs, cap) = (human::count(jobs as f64, "job"), caps.max_concurrent_jobs);
                format!("runs {jobs}, and its `max_concurrent_jobs` is {cap}")
            }),
            by.by_max_forks.then(forks),
            by.by_reservation.then(|| "is kept for an earlier job (`head_of_line: block`)".into()),
        ];
        let reasons: Vec<_> = reasons.into_iter().flatten().collect();
        reasons.join(", and ") + &self.crowd("; running: ", &refused.running)
    }

    /// One clause for each thing in the way, the first few of many groups.
    pub fn reasons(&self, obstacle: &Obstacle) -> Vec<String> {
        vec![match obstacle {
            Obstacle::Lock(lock, holders) => self.lock(*lock) + &self.crowd("; running: ", holders),
            Obstacle::Control { freest: None, .. } => {
                "group `controlplane` has no enabled node with control capacity".into()
            }
            Obstacle::Control { needs, freest: Some(room), running } => format!(
                "no node of `controlplane` has {needs} free to control the job ({}){}",
                self.freest(*room),
                self.crowd("; running: ", running),
            ),
            Obstacle::Groups(all) if all.is_empty() => {
                "it names no group, and none is global".into()
            }
            Obstacle::Groups(all) => return self.refusals(all),
        }]
    }

    pub fn refusals(&self, all: &[Refused]) -> Vec<String> {
        const MOST_GROUPS: usize = 6;
        let clause = |it: &Refused| format!("group {} {}", self.group(it.group), self.refusal(it));
        let more = all.len().saturating_sub(MOST_GROUPS);
        let rest = (more > 0)
            .then(|| format!("and {} more of its groups refuse it", human::number(more as f64)));
        all.iter().take(MOST_GROUPS).map(clause).chain(rest).collect()
    }

    /// Which templates cannot start, and why.
    pub fn dead_end(&self, end: &DeadEnd) -> String {
        let subject = |&shape: &ShapeId| {
            let name = quoted(self.name_of(shape));
            self.launch_values(shape)
                .map_or(name.clone(), |it| format!("{name} launched with {it}"))
        };
        let verdict = match end.since {
            Time::ZERO => "can never start".into(),
            since => format!("cannot start after the change at {since}"),
        };
        let update = end.update.map_or(String::new(), |update| {
            let update = self.titled(self.catalog.shapes[update].template);
            format!(", because the update of {update} that must come first cannot")
        });
        let (subjects, reasons) =
            (some_of(end.shapes.iter().map(subject)), self.reasons(&end.obstacle));
        let cut_off = match (&end.obstacle, end.update, end.shapes.as_slice()) {
            (Obstacle::Groups(_), None, &[shape]) => self.cut_off(shape),
            _ => None,
        };
        let cut_off = cut_off.map_or(String::new(), |sentence| format!(" {sentence}"));
        format!("{subjects} {verdict}{update}: {}.{cut_off}", reasons.join("; "))
    }

    pub fn refusals_json(&self, all: &[Refused]) -> Value {
        let each = all.iter().map(|refused| {
            let rules = [
                ("nodes", refused.by.by_nodes),
                ("max_concurrent_jobs", refused.by.by_max_concurrent_jobs),
                ("max_forks", refused.by.by_max_forks),
                ("head_of_line", refused.by.by_reservation),
            ];
            json!({
                "name": self.model.groups[refused.group].name,
                "refused_by": Vec::from_iter(rules.into_iter().filter(|it| it.1).map(|it| it.0)),
                "reason": self.refusal(refused),
            })
        });
        each.collect()
    }

    pub fn obstacle_json(&self, obstacle: &Obstacle) -> Value {
        let (kind, groups) = match obstacle {
            Obstacle::Lock(Lock::TemplateLimit(..) | Lock::OrganizationLimit(..), _) => {
                ("limit", &[][..])
            }
            Obstacle::Lock(..) => ("lock", &[][..]),
            Obstacle::Control { .. } => ("control", &[][..]),
            Obstacle::Groups(all) => ("groups", all.as_slice()),
        };
        json!({"kind": kind, "reason": self.reasons(obstacle).join("; "), "groups": self.refusals_json(groups)})
    }

    pub fn dead_end_json(&self, end: &DeadEnd) -> Value {
        json!({
            "templates": Vec::from_iter(end.shapes.iter().map(|&shape| self.name_of(shape))),
            "since": json::number(end.since.secs()),
            "update": end.update.map(|update| self.name_of(update)),
            "message": self.dead_end(end),
            "obstacle": self.obstacle_json(&end.obstacle),
        })
    }
}
