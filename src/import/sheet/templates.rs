//! The site's template for each name in a file.

use rustc_hash::FxHashMap;
use serde_json::json;

use crate::import::document::{Keys, entry, list_of};
use crate::import::history::{Columns, Label, Labels, LaunchType, PastJob};
use crate::import::names::{Namespace, printable};
use crate::import::notes::{Notes, Remark};
use crate::model::{JobType, Model, Template, TemplateKind};
use crate::scenario::spelling::composed;

/// A row's name, organization and type.
type Clues = (Label, Option<Label>, Option<JobType>);

#[derive(Clone, Copy)]
struct Match {
    name: Label,
    job_type: JobType,
    is_update_on_launch: bool,
}

pub(super) struct Matcher<'m> {
    columns: &'m Columns,
    /// By [`folded`] name. AWX calls an inventory update `inventory - source`.
    templates: FxHashMap<String, Vec<&'m Template>>,
    names: Namespace,
    known: FxHashMap<Clues, Option<Match>>,
    /// Templates for the names that the site lacks, each with its list.
    pub stand_ins: Vec<(&'static str, Keys)>,
}

impl<'m> Matcher<'m> {
    pub fn new(model: &'m Model, columns: &'m Columns) -> Self {
        let (mut templates, mut names) = (FxHashMap::<_, Vec<_>>::default(), Namespace::default());
        for template in &model.templates {
            let mut spellings = vec![names.reserve(&template.name)];
            if let TemplateKind::InventorySource(source) = &template.kind {
                let inventory = &model.inventories[source.inventory].name;
                let bare = template.name.trim_end_matches(&format!(" ({inventory})"));
                spellings.push(format!("{inventory} - {bare}"));
            }
            spellings.iter().for_each(|it| templates.entry(folded(it)).or_default().push(template));
        }
        Self { columns, templates, names, known: FxHashMap::default(), stand_ins: vec![] }
    }

    /// The job under its template's name, and with what that tells of it.
    pub fn rename(
        &mut self,
        mut job: PastJob,
        organization: Option<Label>,
        labels: &mut Labels,
        notes: &mut Notes,
    ) -> Option<PastJob> {
        let is_typed = self.columns.job_type.is_present();
        let clues = (job.template, organization, is_typed.then_some(job.job_type));
        if !self.known.contains_key(&clues) {
            let found = self.find(clues, labels, notes);
            self.known.insert(clues, found);
        }
        let found = self.known[&clues]?;
        (job.template, job.job_type) = (found.name, found.job_type);
        if found.is_update_on_launch && !self.columns.launch_type.is_present() {
            job.launch_type = LaunchType::Dependency;
        }
        if is_typed && job.job_type == JobType::Job {
            job.values.job_slice_count = Some(1);
        }
        Some(job)
    }

    fn find(
        &mut self,
        (name, organization, stated): Clues,
        labels: &mut Labels,
        notes: &mut Notes,
    ) -> Option<Match> {
        let written = match stated {
            Some(JobType::WorkflowApproval) => {
                return Some(Match { name, job_type: stated?, is_update_on_launch: false });
            }
            // What follows is the command's arguments.
            Some(JobType::AdHocCommand) => labels[name].split(": ").next().unwrap_or_default(),
            _ => &labels[name],
        };
        let fits = |template: &&&Template| match (stated, job_type(template)) {
            (Some(JobType::WorkflowJob), JobType::Job) | (None, _) => true,
            (Some(stated), actual) => stated == actual,
        };
        // An import of the controller adds an owner or a kind to names that are used twice.
        let owned = organization.map(|owner| format!("{written} ({})", &labels[owner]));
        let kind = stated.map_or("", |stated| list_of(stated).1);
        let spellings =
            owned.into_iter().chain([written.into()]).flat_map(|it| [format!("{it} ({kind})"), it]);
        let found = spellings.into_iter().find_map(|spelling| {
            let fitting = self.templates.get(&folded(&spelling))?.iter().filter(fits);
            fitting.min_by_key(|template| (!template.is_launchable(), template.name != spelling))
        });
        if let Some(template) = found {
            return Some(Match {
                name: labels.of(&template.name),
                job_type: stated.unwrap_or(job_type(template)),
                is_update_on_launch: template.updates().is_some_and(|updates| updates.on_launch),
            });
        }
        let job_type = stated.unwrap_or(JobType::Job);
        if matches!(job_type, JobType::WorkflowJob | JobType::InventoryUpdate) {
            notes.name(Remark::UnknownWorkflows, written);
            return None;
        }
        let (list, noun) = list_of(job_type);
        let name = self.names.claim(noun, written);
        notes.name(Remark::UnknownTemplates, &name);
        let keys = json!({"name": name, "allow_simultaneous": job_type == JobType::Job});
        self.stand_ins.push((list, entry(keys)));
        Some(Match { name: labels.of(&name), job_type, is_update_on_launch: false })
    }
}

/// A name without the differences that typing and word processors make.
fn folded(name: &str) -> String {
    let plain = composed(name)
        .replace(['–', '—', '‐', '−'], "-")
        .replace(['‘', '’'], "'")
        .replace(['“', '”'], "\"");
    printable(&plain).split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

fn job_type(template: &Template) -> JobType {
    match template.kind {
        TemplateKind::Job(_) => JobType::Job,
        TemplateKind::Workflow(_) => JobType::WorkflowJob,
        TemplateKind::Project(_) => JobType::ProjectUpdate,
        TemplateKind::InventorySource(_) => JobType::InventoryUpdate,
        TemplateKind::AdHocCommand(_) => JobType::AdHocCommand,
        TemplateKind::SystemJob => JobType::SystemJob,
        TemplateKind::Approval => JobType::WorkflowApproval,
    }
}
