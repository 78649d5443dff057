//! From a controller's replies to a site and a history.

mod jobs;
mod nodes;
mod templates;
mod workflows;

use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::api::types::Id;
use super::api::{Owner, Snapshot};
use super::document::{Keys, entry, list_of, push};
use super::names::Namespace;
use super::notes::{Notes, Remark};
use super::{Draft, Error};
use crate::model::{JobType, Preset};

type Names = FxHashMap<Id, String>;

struct Translator<'s> {
    snapshot: &'s Snapshot,
    /// When the first job was created.
    start: Timestamp,
    is_anonymous: bool,
    site: Keys,
    notes: Notes,
    groups: Names,
    organizations: Names,
    inventories: Names,
    templates: Names,
    nodes: FxHashMap<&'s str, String>,
    launchables: Namespace,
    /// Templates made up for jobs that have none, by list and by what sets them apart.
    stand_ins: FxHashMap<(&'static str, String), String>,
}

pub(super) fn translate(
    snapshot: &Snapshot,
    anonymize: bool,
    notes: Notes,
) -> Result<Draft, Error> {
    let start = snapshot.jobs.iter().map(|job| job.created).min().ok_or(Error::NoJobs)?;
    let mut translator = Translator::new(snapshot, start, anonymize, notes);
    translator.write_settings();
    let changes = translator.write_nodes();
    translator.write_groups();
    translator.write_owners();
    translator.write_templates();
    let graphs = translator.write_workflows();
    let schedules = translator.schedules();
    let fixed = translator.fixed_values();
    let history = translator.history(&graphs).ok_or(Error::NoJobs)?;
    let Translator { site, mut notes, launchables, .. } = translator;
    launchables.changed.into_iter().for_each(|name| notes.name(Remark::Renamed, name));
    notes.add(Remark::Today);
    notes.add(Remark::Syncs);
    Ok(Draft { site, schedules, changes, fixed, history, notes })
}

impl<'s> Translator<'s> {
    fn new(snapshot: &'s Snapshot, start: Timestamp, is_anonymous: bool, mut notes: Notes) -> Self {
        let mut spaces: [_; 5] = std::array::from_fn(|_| Namespace::new(is_anonymous));
        let [for_groups, for_organizations, for_inventories, for_nodes, launchables] = &mut spaces;

        let settings = &snapshot.system_settings;
        let built_in = [
            ("default", &settings.default_execution_queue_name),
            ("controlplane", &settings.default_control_plane_queue_name),
        ]
        .map(|(ours, theirs)| (for_groups.reserve(ours), theirs.as_deref().unwrap_or(ours)));
        let built_in = |name: &str| built_in.iter().find(|(_, theirs)| *theirs == name);
        let others = snapshot.groups.iter().filter(|it| built_in(&it.name).is_none());
        let mut groups = for_groups.claim_all("group", others.map(|it| (it.id, &*it.name, None)));
        let fixed = snapshot.groups.iter().filter_map(|it| Some((it.id, built_in(&it.name)?)));
        groups.extend(fixed.map(|(id, (name, _))| (id, name.clone())));

        let listed = snapshot.organizations.iter().map(|it| (it.id, &*it.name, None));
        let organizations = for_organizations.claim_all("organization", listed);
        let listed = (snapshot.inventories.iter())
            .map(|it| (it.id, &*it.name, name(&organizations, it.organization)));
        let inventories = for_inventories.claim_all("inventory", listed);

        let mut templates = Names::default();
        for kind in [
            JobType::Job,
            JobType::WorkflowJob,
            JobType::ProjectUpdate,
            JobType::InventoryUpdate,
            JobType::SystemJob,
        ] {
            let listed = snapshot.templates_of(kind).filter_map(|it| match kind {
                // A source is of no use without its inventory.
                JobType::InventoryUpdate => {
                    Some((it.id, &*it.name, Some(name(&inventories, it.inventory)?)))
                }
                _ => Some((it.id, &*it.name, name(&organizations, it.organization))),
            });
            templates.extend(launchables.claim_all(list_of(kind).1, listed));
        }

        let used = snapshot.jobs.iter().filter_map(|job| job.execution_node.as_deref());
        let listed = snapshot.instances.iter().map(|it| &*it.hostname);
        let hostnames: rustc_hash::FxHashSet<_> =
            listed.chain(used).filter(|it| !it.is_empty()).collect();
        let nodes = for_nodes.claim_all("node", hostnames.into_iter().map(|it| (it, it, None)));

        let changed = spaces.iter_mut().flat_map(|space| space.changed.drain(..));
        changed.for_each(|name| notes.name(Remark::Renamed, name));
        let [.., launchables] = spaces;
        Self {
            snapshot,
            start,
            is_anonymous,
            site: Keys::new(),
            notes,
            groups,
            organizations,
            inventories,
            templates,
            nodes,
            launchables,
            stand_ins: FxHashMap::default(),
        }
    }

    fn write_settings(&mut self) {
        let mut zones = std::collections::BTreeMap::<&str, usize>::new();
        for zone in self.snapshot.schedules.iter().filter_map(|it| it.timezone.as_deref()) {
            *zones.entry(zone).or_default() += 1;
        }
        // The controller's own housekeeping is in UTC, wherever its users are.
        zones.retain(|zone, _| *zone != "UTC" && jiff::tz::TimeZone::get(zone).is_ok());
        self.site = entry(json!({
            "time_zone": zones.into_iter().max_by_key(|&(_, uses)| uses).map(|(zone, _)| zone),
            "policy": {"preset": Preset::Awx},
            "settings": entry(json!({
                "is_k8s": self.snapshot.system_settings.is_k8s.unwrap_or_else(|| self.runs_in_pods()),
                "schedule_max_jobs": self.snapshot.job_settings.schedule_max_jobs.map(|it| it.0),
            })),
        }));
    }

    fn runs_in_pods(&self) -> bool {
        self.snapshot
            .groups
            .iter()
            .any(|it| it.is_container_group && self.groups[&it.id] == "default")
    }

    fn write_owners(&mut self) {
        for it in &self.snapshot.organizations {
            let keys = entry(json!({
                "name": self.organizations[&it.id],
                "instance_groups": self.preference(Owner::Organization, it.id),
            }));
            self.add("organizations", keys, it.modified);
        }
        for it in &self.snapshot.inventories {
            let keys = entry(json!({
                "name": self.inventories[&it.id],
                "organization": name(&self.organizations, it.organization),
                "hosts": it.total_hosts.0,
                "instance_groups": self.preference(Owner::Inventory, it.id),
                "prevent_instance_group_fallback": it.prevent_instance_group_fallback,
            }));
            self.add("inventories", keys, it.modified);
        }
    }

    fn add(&mut self, list: &str, keys: Keys, modified: Option<Timestamp>) {
        self.check_modified(list, &keys, modified);
        push(&mut self.site, list, keys);
    }

    fn check_modified(&mut self, list: &str, keys: &Keys, modified: Option<Timestamp>) {
        if modified > Some(self.start) {
            let name = super::document::text(keys.get("name"));
            self.notes.name(Remark::Modified, format!("{list}.{name}"));
        }
    }

    fn preference(&self, owner: Owner, id: Id) -> Vec<&str> {
        let ids = self.snapshot.preferences.get(&(owner, id)).into_iter().flatten();
        ids.filter_map(|id| self.groups.get(id)).map(String::as_str).collect()
    }
}

/// `None` if the thing is deleted or hidden.
fn name(names: &Names, id: Option<Id>) -> Option<&String> {
    names.get(&id?)
}
