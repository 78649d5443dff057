//! Projects, sources, job templates and their schedules.

use rustc_hash::FxHashMap;
use serde_json::json;

use super::{Translator, name};
use crate::import::Fixed;
use crate::import::api::Owner;
use crate::import::api::types::{Count, Id};
use crate::import::document::{Keys, entry, list_of};
use crate::import::names::Namespace;
use crate::import::notes::Remark;
use crate::model::{JobType, Recurrence};

impl Translator<'_> {
    pub(super) fn write_templates(&mut self) {
        use JobType::{InventoryUpdate, Job, ProjectUpdate, SystemJob};
        for kind in [ProjectUpdate, InventoryUpdate, Job, SystemJob] {
            for it in self.snapshot.templates_of(kind) {
                let Some(own_name) = self.templates.get(&it.id) else { continue };
                let organization = name(&self.organizations, it.organization);
                let inventory = name(&self.inventories, it.inventory);
                let project = name(&self.templates, it.project);
                let keys = entry(match kind {
                    ProjectUpdate => json!({
                        "name": own_name,
                        "organization": organization,
                        "scm_update_on_launch": it.update_on_launch,
                        "scm_update_cache_timeout": it.update_cache_timeout.0,
                    }),
                    InventoryUpdate => json!({
                        "name": own_name,
                        "inventory": inventory,
                        "update_on_launch": it.update_on_launch,
                        "update_cache_timeout": it.update_cache_timeout.0,
                        "source_project": project,
                    }),
                    Job => json!({
                        "name": own_name,
                        "project": project,
                        "organization": organization.filter(|_| project.is_none()),
                        "inventory": inventory,
                        "forks": it.forks.0,
                        "job_slice_count": Some(it.job_slice_count.0).filter(|&count| count > 1),
                        "allow_simultaneous": it.allow_simultaneous,
                        "instance_groups": self.preference(Owner::Template, it.id),
                        "prevent_instance_group_fallback": it.prevent_instance_group_fallback,
                    }),
                    _ => json!({"name": own_name}),
                });
                self.add(list_of(kind).0, keys, it.modified);
            }
        }
    }

    /// What each edited job template does not ask for at launch.
    pub(super) fn fixed_values(&self) -> FxHashMap<String, Fixed> {
        let playbooks = self.snapshot.templates_of(JobType::Job);
        let fixed = playbooks.filter(|it| it.modified > Some(self.start)).map(|it| {
            let fixed = Fixed {
                inventory: !it.ask_inventory_on_launch,
                forks: !it.ask_forks_on_launch,
                job_slice_count: !it.ask_job_slice_count_on_launch,
            };
            (self.templates[&it.id].clone(), fixed)
        });
        fixed.collect()
    }

    pub(super) fn schedules(&mut self) -> Vec<Keys> {
        let listed = self.snapshot.schedules.iter();
        let listed =
            listed.map(|it| (it.id, &*it.name, name(&self.templates, it.unified_job_template)));
        let names = Namespace::new(self.is_anonymous).claim_all("schedule", listed);
        let mut schedules = vec![];
        for it in &self.snapshot.schedules {
            let (own_name, template) = (&names[&it.id], it.unified_job_template);
            if name(&self.templates, template).is_none() || Recurrence::parse(&it.rrule).is_err() {
                self.notes.name(Remark::BrokenSchedules, own_name);
                continue;
            }
            let mut keys = entry(json!({
                "name": own_name,
                "template": name(&self.templates, template),
                "rrule": it.rrule,
                "enabled": it.enabled,
            }));
            let given = (it.inventory, it.forks, it.job_slice_count);
            keys.extend(self.prompts(template, (Owner::Schedule, it.id), given));
            if it.enabled == Some(false) {
                self.notes.name(Remark::DisabledSchedules, own_name);
            } else if it.inventory.is_some() && !keys.contains_key("inventory") {
                self.notes.name(Remark::WorkflowPrompts, own_name);
            }
            self.check_modified("schedules", &keys, it.modified);
            schedules.push(keys);
        }
        schedules
    }

    /// What a schedule or a workflow node gives to its job template.
    pub(super) fn prompts(
        &self,
        template: Option<Id>,
        (owner, id): (Owner, Id),
        (inventory, forks, slices): (Option<Id>, Option<Count>, Option<Count>),
    ) -> Keys {
        if self.snapshot.kind_of(template) != Some(JobType::Job) {
            return Keys::new();
        }
        let mut keys = entry(json!({
            "inventory": name(&self.inventories, inventory),
            "job_slice_count": slices.map(|count| count.0),
            "instance_groups": self.preference(owner, id),
        }));
        keys.extend(forks.map(|forks| ("forks".into(), forks.0.into())));
        keys
    }
}
