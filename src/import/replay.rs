//! Which recorded jobs are launched again, and which the engine generates.
//!
//! Nothing here passes on when or where a job started.

use jiff::Timestamp;
use rustc_hash::{FxHashMap, FxHashSet};

use super::history::{History, Label, LaunchType, PastJob, Status, Values};
use super::notes::{Notes, Remark};
use super::rows::RowWriter;
use crate::model::{
    DEFAULT_FORKS, JobType, Model, Target, Template, TemplateKind, Time, WorkflowNode,
};
use crate::scenario::table::split_names;

const PROMPTS: &str = "inventory,forks,instance_groups,job_slice_count,callback";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Launch,
    /// A slice, or a workflow node that ran as the workflow says.
    Step,
    /// A workflow node that ran something else, or with other values.
    OtherStep,
    Update,
    LeftOut,
}

/// How one recorded job is replayed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub role: Role,
    /// Those of its values that are not its template's.
    pub prompts: Values,
    duration: Option<Time>,
    /// How many slices the engine makes of it.
    slices: u32,
}

impl Part {
    const LEFT_OUT: Self =
        Self { role: Role::LeftOut, prompts: Values::NONE, duration: None, slices: 0 };
}

/// A part for each job of a history.
pub(super) struct Replay(pub Vec<Part>);

/// The site, by the history's labels.
struct Casting<'m> {
    model: &'m Model,
    history: &'m History,
    templates: FxHashMap<Label, &'m Template>,
    nodes: FxHashMap<(Label, Label), &'m WorkflowNode>,
    hosts: FxHashMap<Label, u32>,
    groups: FxHashSet<&'m str>,
    /// The last moment that the history tells of.
    end: Option<Timestamp>,
}

impl Replay {
    pub fn new(model: &Model, history: &History, notes: &mut Notes) -> Self {
        let casting = Casting::new(model, history);
        let mut parts: Vec<Part> = Vec::with_capacity(history.jobs.len());
        let mut is_trigger_replayed = true;
        for job in &history.jobs {
            let part = casting.part(job, &parts, is_trigger_replayed, notes);
            if job.job_type == JobType::Job {
                is_trigger_replayed = part.role != Role::LeftOut;
            }
            parts.push(part);
        }
        notes.add(Remark::Earlier);
        Self(parts)
    }

    pub fn launches_csv(&self, history: &History) -> String {
        let header = format!("at,template,id,duration,status,{PROMPTS}");
        let (mut rows, start) = (RowWriter::new(&header, &history.labels), history.start());
        for (job, part) in history.jobs.iter().zip(&self.0) {
            if part.role == Role::Launch {
                rows.value(Some(Time::of(job.created, start).secs()));
                rows.name(Some(job.template));
                write_outcome(&mut rows, job, part);
            }
        }
        rows.finish()
    }

    pub fn recorded_csv(&self, history: &History) -> String {
        let header = format!("parent,step,at,template,id,duration,status,{PROMPTS}");
        let (mut rows, start) = (RowWriter::new(&header, &history.labels), history.start());
        for (job, part) in history.jobs.iter().zip(&self.0) {
            if matches!(part.role, Role::Step | Role::OtherStep | Role::Update) {
                let is_update = part.role == Role::Update;
                rows.parent(job.parent.filter(|_| !is_update));
                rows.value(is_update.then(|| Time::of(job.created, start).secs()));
                rows.name((part.role != Role::Step).then_some(job.template));
                write_outcome(&mut rows, job, part);
            }
        }
        rows.finish()
    }
}

fn write_outcome(rows: &mut RowWriter, job: &PastJob, part: &Part) {
    rows.value(Some(job.id));
    rows.value(part.duration.map(Time::secs));
    rows.value(part.duration.map(|_| if job.has_failed() { "failed" } else { "successful" }));
    rows.values(part.prompts);
    rows.value(part.prompts.callback.then_some(true));
    rows.end();
}

impl<'m> Casting<'m> {
    fn new(model: &'m Model, history: &'m History) -> Self {
        let label = |name: &str| history.labels.find(name);
        let launchable = model.templates.iter().filter(|it| it.is_launchable());
        let templates: FxHashMap<_, _> =
            launchable.filter_map(|it| Some((label(&it.name)?, it))).collect();
        let mut nodes = FxHashMap::default();
        for (&name, template) in &templates {
            if let TemplateKind::Workflow(workflow) = &template.kind {
                let known = workflow.nodes.iter();
                nodes.extend(known.filter_map(|it| Some(((name, label(&it.identifier)?), it))));
            }
        }
        Self {
            model,
            history,
            templates,
            nodes,
            hosts: model
                .inventories
                .iter()
                .filter_map(|it| Some((label(&it.name)?, it.hosts)))
                .collect(),
            groups: model.groups.iter().map(|it| &*it.name).collect(),
            end: history.jobs.iter().map(|it| it.finished.unwrap_or(it.created)).max(),
        }
    }

    fn part(
        &self,
        job: &PastJob,
        earlier: &[Part],
        is_trigger_replayed: bool,
        notes: &mut Notes,
    ) -> Part {
        let parent = job.parent.and_then(|(id, step)| {
            let position = self.history.position(id)?;
            let part = earlier.get(position).filter(|part| part.role != Role::LeftOut)?;
            Some((self.history.jobs[position].template, part.slices, step))
        });
        let node = parent.and_then(|(workflow, _, step)| self.nodes.get(&(workflow, step)));
        let usual = node.map(|node| &self.model.templates[node.request.template]);
        let template = match job.job_type {
            JobType::WorkflowApproval => usual.filter(|it| !it.is_launchable()),
            _ => self.templates.get(&job.template).copied(),
        };
        let Some(template) = template else { return Part::LEFT_OUT };
        let (prompts, slices) = self.prompts(job, template, notes);
        let is_slice = parent.is_some_and(|(_, slices, step)| {
            slices > 1
                && self.history.labels[step].parse().is_ok_and(|nth| (1..=slices).contains(&nth))
        });
        let is_on_launch = template.updates().is_some_and(|updates| updates.on_launch);
        let role = match (node, job.launch_type) {
            (Some(node), _) => {
                let is_usual = usual.is_some_and(|usual| std::ptr::eq(usual, template));
                let is_plain = node.request.prompts.is_none() && prompts == Values::NONE;
                if is_usual && is_plain { Role::Step } else { Role::OtherStep }
            }
            _ if is_slice => Role::Step,
            (_, LaunchType::Dependency) if is_on_launch && is_trigger_replayed => Role::Update,
            _ if job.status == Status::Canceled && job.started.is_none() => {
                notes.count(Remark::Canceled, 1);
                return Part::LEFT_OUT;
            }
            (_, launch_type) => {
                let is_orphan =
                    matches!(launch_type, LaunchType::Dependency | LaunchType::Workflow);
                notes.count(Remark::Orphans, is_orphan.into());
                Role::Launch
            }
        };
        let duration = match (job.job_type, job.finished) {
            (JobType::WorkflowJob, _) => None,
            (_, Some(_)) => Some(job.duration().unwrap_or_default()),
            (_, None) => {
                notes.count(Remark::Unfinished, 1);
                let so_far = job.started.zip(self.end).map(|(started, end)| Time::of(end, started));
                so_far.filter(|so_far| so_far.secs() > template.behaviour.base.mean_secs())
            }
        };
        let prompts =
            if matches!(role, Role::Step | Role::Update) { Values::NONE } else { prompts };
        Part { role, prompts, duration, slices }
    }

    /// How the job differs from its template, and into how many slices it is cut.
    fn prompts(&self, job: &PastJob, template: &Template, notes: &mut Notes) -> (Values, u32) {
        let (Target { inventory, hosts, forks, .. }, usual_slices) = match &template.kind {
            TemplateKind::Job(playbook) => (&playbook.target, playbook.job_slice_count),
            TemplateKind::AdHocCommand(target) => (target, 1),
            _ => return (Values::NONE, 0),
        };
        let (given, labels) = (job.values, &self.history.labels);
        let usual = inventory.map(|id| &self.model.inventories[id]);
        let mut known = |label: Option<Label>, is_known: &dyn Fn(Label) -> bool| {
            let unknown = label.filter(|&label| !is_known(label));
            unknown.inspect(|&label| notes.name(Remark::UnknownValues, &labels[label]));
            label.filter(|_| unknown.is_none())
        };
        let inventory = known(given.inventory, &|label| self.hosts.contains_key(&label));
        let instance_groups = known(given.instance_groups, &|label| {
            split_names(&labels[label])
                .is_ok_and(|names| names.iter().all(|it| self.groups.contains(&**it)))
        });
        let hosts =
            inventory.map(|label| self.hosts[&label]).or(usual.map(|it| it.hosts)).or(*hosts);
        let slices = |wanted: u32| {
            if given.callback { 1 } else { wanted.min(hosts.unwrap_or(wanted)).max(1) }
        };
        let effective = |forks: u32| if forks == 0 { DEFAULT_FORKS } else { forks };
        let is_playbook = matches!(template.kind, TemplateKind::Job(_));
        let prompts = Values {
            inventory: inventory.filter(|&label| usual.is_none_or(|it| it.name != labels[label])),
            forks: given.forks.filter(|&given| effective(given) != effective(*forks)),
            job_slice_count: (given.job_slice_count)
                .filter(|&count| is_playbook && slices(count) != slices(usual_slices)),
            instance_groups,
            callback: given.callback && is_playbook,
        };
        (prompts, slices(prompts.job_slice_count.unwrap_or(usual_slices)))
    }
}
