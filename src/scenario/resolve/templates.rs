//! The things that can be launched.

use super::Resolver;
use crate::model::{
    InventoryId, InventorySource, JobTemplate, OrganizationId, Target, Template, TemplateId,
    TemplateKind, Time, Updates, Workflow, quoted,
};
use crate::scenario::format;
use crate::scenario::tree::Word;

impl Resolver<'_> {
    pub(super) fn templates(&mut self) {
        let document = self.document;
        for entry in &document.projects {
            let updates = updates(entry.scm_update_on_launch, entry.scm_update_cache_timeout);
            let id = self.add(&entry.name, TemplateKind::Project(updates), &entry.behaviour, None);
            self.model.templates[id].organization = self.organization(&entry.organization);
            self.names.projects.declare(&entry.name, id, &mut self.problems);
        }
        for entry in &document.inventory_sources {
            let inventory = self.names.inventories.find(&entry.inventory, &mut self.problems);
            let source = InventorySource {
                inventory: inventory.unwrap_or(InventoryId::new(0)),
                source_project: self
                    .names
                    .projects
                    .find_any(&entry.source_project, &mut self.problems),
                updates: updates(entry.update_on_launch, entry.update_cache_timeout),
            };
            let id = self.add(
                &entry.name,
                TemplateKind::InventorySource(source),
                &entry.behaviour,
                None,
            );
            self.model.templates[id].organization = self.owner_of(inventory);
        }
        document.job_templates.iter().for_each(|entry| self.job_template(entry));
        for entry in &document.ad_hoc_commands {
            let target = self.target(&entry.target);
            let owner = self.owner(self.owner_of(target.inventory), "inventory", &entry.target);
            let kind = TemplateKind::AdHocCommand(target);
            let id = self.add(&entry.name, kind, &entry.behaviour, Some(&entry.target));
            self.model.templates[id].organization = owner;
        }
        for entry in &document.system_job_templates {
            self.add(&entry.name, TemplateKind::SystemJob, &entry.behaviour, None);
        }
        // Workflows can name each other, so all are declared before any is filled in.
        let workflows = &document.workflow_job_templates;
        let ids: Vec<_> = workflows.iter().map(|entry| self.declare_workflow(entry)).collect();
        for (id, entry) in ids.into_iter().zip(workflows) {
            self.model.templates[id].kind = TemplateKind::Workflow(self.workflow(id, entry));
        }
    }

    fn job_template(&mut self, entry: &format::JobTemplate) {
        let project = self.names.projects.find_any(&entry.project, &mut self.problems);
        let inherited = project.and_then(|id| self.model.templates[id].organization);
        let owner = self.owner(inherited, "project", &entry.target);
        let kind = TemplateKind::Job(JobTemplate {
            project,
            target: self.target(&entry.target),
            job_slice_count: entry.job_slice_count.max(1),
            allow_simultaneous: entry.allow_simultaneous,
            preference: self.preference(&entry.preference),
        });
        let id = self.add(&entry.name, kind, &entry.behaviour, Some(&entry.target));
        self.model.templates[id].organization = owner;
        self.model.templates[id].max_concurrent_jobs = entry.max_concurrent_jobs;
    }

    fn declare_workflow(&mut self, entry: &format::Workflow) -> TemplateId {
        let template = Template {
            name: entry.name.text.to_string(),
            kind: TemplateKind::Workflow(Workflow::default()),
            organization: self.organization(&entry.organization),
            behaviour: Default::default(),
            priority: entry.priority,
            max_concurrent_jobs: entry.max_concurrent_jobs,
        };
        let id = self.model.templates.push(template);
        self.names.templates.declare(&entry.name, id, &mut self.problems);
        id
    }

    /// Adds a template whose jobs take time.
    pub(super) fn add(
        &mut self,
        name: &Word,
        kind: TemplateKind,
        given: &format::Behaviour,
        target: Option<&format::Target>,
    ) -> TemplateId {
        let per_batch = target.and_then(|target| target.duration_per_batch.as_ref());
        let template = Template {
            name: name.text.to_string(),
            kind,
            organization: None,
            behaviour: self.behaviour(given, per_batch),
            priority: given.priority,
            max_concurrent_jobs: 0,
        };
        let id = self.model.templates.push(template);
        if self.model.templates[id].is_launchable() {
            self.names.templates.declare(name, id, &mut self.problems);
        }
        if given.duration.is_none() && per_batch.is_none() {
            self.names.untimed.insert(id, name.clone());
        }
        id
    }

    fn target(&mut self, given: &format::Target) -> Target {
        if given.inventory.is_some() && given.hosts.is_some() {
            let cause = "`hosts` stands in for an inventory, and this has one";
            self.refuse(&given.node, "hosts", cause, "to run on part of it, give `limit_hosts`");
        }
        Target {
            inventory: self.names.inventories.find_any(&given.inventory, &mut self.problems),
            hosts: given.hosts.map(|hosts| self.grown(hosts, &given.node)),
            forks: given.forks,
            limit_hosts: given.limit_hosts,
        }
    }

    fn owner_of(&self, inventory: Option<InventoryId>) -> Option<OrganizationId> {
        self.model.inventories[inventory?].organization
    }

    /// A template's organization is that of its project or inventory, if that has one.
    fn owner(
        &mut self,
        inherited: Option<OrganizationId>,
        from: &str,
        given: &format::Target,
    ) -> Option<OrganizationId> {
        let own = self.organization(&given.organization);
        if let Some((inherited, _)) = inherited.zip(own).filter(|(left, right)| left != right) {
            let name = quoted(&self.model.organizations[inherited].name);
            let cause = format!("this belongs to {name}, the organization of its {from}");
            self.refuse(
                &given.node,
                "organization",
                cause,
                &format!("change the {from}'s instead"),
            );
        }
        inherited.or(own)
    }
}

fn updates(on_launch: bool, cache_timeout: Time) -> Updates {
    Updates { on_launch, cache_timeout, recorded: vec![] }
}
