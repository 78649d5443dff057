//! Everything that an import needs from a controller.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::client::Client;
use super::lists::{Lists, unless_withheld};
use super::types::*;
use super::{ApiError, Connection, Progress, REQUESTS_AT_ONCE, Since};
use crate::import::history::LaunchType;
use crate::import::notes::{Notes, Remark};
use crate::model::JobType;

const TEMPLATE_LISTS: [(JobType, &str); 5] = [
    (JobType::ProjectUpdate, "projects"),
    (JobType::InventoryUpdate, "inventory_sources"),
    (JobType::Job, "job_templates"),
    (JobType::WorkflowJob, "workflow_job_templates"),
    (JobType::SystemJob, "system_job_templates"),
];

/// What can name instance groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    Organization,
    Inventory,
    Template,
    Schedule,
    WorkflowNode,
    JobNode,
    Job,
}

/// A controller's configuration today, and its jobs since some date. Lists are in id order.
#[derive(Debug, Default)]
pub struct Snapshot {
    pub job_settings: Settings,
    pub system_settings: Settings,
    pub instances: Vec<Instance>,
    pub groups: Vec<InstanceGroup>,
    pub members: FxHashMap<Id, Vec<Id>>,
    pub organizations: Vec<Organization>,
    pub inventories: Vec<Inventory>,
    pub templates: BTreeMap<Id, (JobType, Template)>,
    pub schedules: Vec<Schedule>,
    pub template_nodes: Vec<WorkflowNode>,
    pub job_nodes: Vec<WorkflowNode>,
    /// Approvals included.
    pub jobs: Vec<Job>,
    /// In order of preference.
    pub preferences: FxHashMap<(Owner, Id), Vec<Id>>,
}

impl Snapshot {
    pub fn fetch(
        connection: &Connection,
        since: Since,
        progress: &dyn Progress,
        notes: &mut Notes,
    ) -> Result<Self, ApiError> {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(REQUESTS_AT_ONCE).build()?;
        threads.install(|| Self::read(connection, since, progress, notes))
    }

    fn read(
        connection: &Connection,
        since: Since,
        progress: &dyn Progress,
        notes: &mut Notes,
    ) -> Result<Self, ApiError> {
        let client = Client::connect(connection)?;
        if client.is_exposed() {
            notes.add(Remark::PlainHttp);
        }
        let lists = Lists { client: &client, progress };
        let account: Account = lists.first("me/")?.unwrap_or_default();
        if !(account.is_superuser || account.is_system_auditor || account.is_platform_auditor) {
            notes.add(Remark::LimitedAccount);
        }
        let mut snapshot = Self::default();
        // The history comes first, so that the configuration has all that it refers to.
        snapshot.read_history(&lists, since)?;
        if snapshot.jobs.is_empty() {
            return Ok(snapshot);
        }
        snapshot.read_configuration(&lists, notes)?;
        snapshot.read_preferences(&lists, notes)?;
        snapshot.read_prompted_groups(&lists, notes)?;
        Ok(snapshot)
    }

    fn read_history(&mut self, lists: &Lists, since: Since) -> Result<(), ApiError> {
        let Some(newest) = lists.newest::<Job>("unified_jobs")? else { return Ok(()) };
        let window = format!("&created__gte={}", since.start(newest.created));
        self.jobs = lists.all("unified_jobs", &format!("{window}&not__launch_type=sync"))?;
        self.jobs.extend(lists.all("workflow_approvals", &window)?);
        self.jobs.sort_unstable_by_key(Job::id);
        self.jobs.dedup_by_key(|job| job.id);
        self.job_nodes = lists.all("workflow_job_nodes", &window)?;
        Ok(())
    }

    fn read_configuration(&mut self, lists: &Lists, notes: &mut Notes) -> Result<(), ApiError> {
        let mut settings = |category| {
            let reply = unless_withheld(lists.client.get(&format!("settings/{category}/")))?;
            if reply.is_none() {
                notes.name(Remark::Withheld, format!("settings/{category}"));
            }
            Ok::<Settings, ApiError>(reply.unwrap_or_default())
        };
        (self.job_settings, self.system_settings) = (settings("jobs")?, settings("system")?);
        self.instances = lists.all("instances", "")?;
        self.groups = lists.all("instance_groups", "")?;
        self.organizations = lists.all("organizations", "")?;
        self.inventories = lists.all("inventories", "")?;
        for (kind, list) in TEMPLATE_LISTS {
            let mut templates = lists.all::<Template>(list, "");
            // Only administrators may list these.
            if kind == JobType::SystemJob {
                templates = unless_withheld(templates).map(Option::unwrap_or_default);
            }
            self.templates.extend(templates?.into_iter().map(|it| (it.id, (kind, it))));
        }
        self.schedules = lists.all("schedules", "")?;
        self.template_nodes = lists.all("workflow_job_template_nodes", "")?;
        Ok(())
    }

    fn read_preferences(&mut self, lists: &Lists, notes: &mut Notes) -> Result<(), ApiError> {
        let mut related = |list, owners, relation| {
            let mut found = vec![];
            for (owner, ids) in lists.related(list, owners, relation)? {
                match ids {
                    Some(ids) => found.push((owner, ids)),
                    None => notes.name(Remark::Withheld, format!("{list}/{}/{relation}", owner.0)),
                }
            }
            Ok::<_, ApiError>(found)
        };
        let groups = ids(self.groups.iter().filter(|group| !group.is_container_group));
        self.members.extend(related("instance_groups", groups, "instances")?);

        let schedules =
            self.schedules.iter().filter(|it| self.asks_groups(it.unified_job_template));
        let nodes =
            self.template_nodes.iter().filter(|it| self.asks_groups(it.unified_job_template));
        for (owner, list, owners) in [
            (Owner::Organization, "organizations", ids(&self.organizations)),
            (Owner::Inventory, "inventories", ids(&self.inventories)),
            (Owner::Template, "job_templates", ids(self.templates_of(JobType::Job))),
            (Owner::Schedule, "schedules", ids(schedules)),
            (Owner::WorkflowNode, "workflow_job_template_nodes", ids(nodes)),
        ] {
            let found = related(list, owners, "instance_groups")?;
            self.preferences.extend(found.into_iter().map(|(id, groups)| ((owner, id), groups)));
        }
        Ok(())
    }

    /// A job shows the groups given at its launch only where it offers to become a schedule, and
    /// only to an account that may start it.
    fn read_prompted_groups(&mut self, lists: &Lists, notes: &mut Notes) -> Result<(), ApiError> {
        let has_own_prompts = |job: &Job| {
            job.launch_type == LaunchType::Manual
                && (job.is_sliced_job || job.unified_job_template.is_none())
        };
        let parents: FxHashSet<Id> =
            ids(self.jobs.iter().filter(|job| has_own_prompts(job))).into_iter().collect();
        let children: FxHashSet<Id> = (self.job_nodes.iter())
            .filter(|node| node.workflow_job.is_some_and(|id| parents.contains(&id)))
            .filter_map(|node| node.job)
            .collect();
        let asked = ids(self.jobs.iter().filter(|job| {
            job.kind == Some(JobType::Job)
                && (job.launch_type == LaunchType::Manual || children.contains(&job.id))
                && self.asks_groups(job.unified_job_template)
        }));
        let groups_of = |&id: &Id| {
            let reply = lists.client.get(&format!("jobs/{}/create_schedule/", id.0));
            lists.progress.advance(1);
            let config: Option<LaunchConfig> = unless_withheld(reply)?;
            Ok(config.map(|config| ((Owner::Job, id), ids(&config.prompts.instance_groups))))
        };
        lists.progress.begin("values given at launch", asked.len() as u64);
        let mut found = vec![];
        for batch in asked.chunks(64) {
            let shown: Vec<_> = batch.par_iter().map(groups_of).collect::<Result<_, ApiError>>()?;
            if shown.iter().all(Option::is_none) {
                break;
            }
            found.extend(shown.into_iter().flatten());
        }
        notes.count(Remark::PromptedGroupsWithheld, asked.len() - found.len());
        self.preferences.extend(found);
        Ok(())
    }

    fn asks_groups(&self, template: Option<Id>) -> bool {
        let found = template.and_then(|id| self.templates.get(&id));
        found.is_some_and(|(_, template)| template.ask_instance_groups_on_launch)
    }

    /// The type of that template's jobs, unless it is deleted or hidden.
    pub fn kind_of(&self, template: Option<Id>) -> Option<JobType> {
        self.templates.get(&template?).map(|&(kind, _)| kind)
    }

    pub fn templates_of(&self, wanted: JobType) -> impl Iterator<Item = &Template> {
        self.templates.values().filter(move |(kind, _)| *kind == wanted).map(|(_, it)| it)
    }
}

fn ids<'a, T: Identified + 'a>(entries: impl IntoIterator<Item = &'a T>) -> Vec<Id> {
    entries.into_iter().map(T::id).collect()
}

/// The entry of that id in a list that is in id order.
pub fn find<T: Identified>(list: &[T], id: Option<Id>) -> Option<&T> {
    list.get(list.binary_search_by_key(&id?, T::id).ok()?)
}
