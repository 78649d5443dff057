//! Which groups a job may use: selection by level, and the fallback prohibition.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Fallback, GlobalGroups, GroupChoice, GroupId, Model, TemplateKind};

/// Where a job's group came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// Given at launch.
    Launch,
    /// Named by the job template.
    Template,
    /// Named by the inventory.
    Inventory,
    /// Named by the organization.
    Organization,
    /// Named by nothing: a global group, or `controlplane` for the controller's own jobs.
    Global,
}

impl Level {
    /// Every level, in order.
    pub const ALL: [Self; 5] =
        [Self::Launch, Self::Template, Self::Inventory, Self::Organization, Self::Global];

    /// What users call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Launch => "launch",
            Self::Template => "template",
            Self::Inventory => "inventory",
            Self::Organization => "organization",
            Self::Global => "global",
        }
    }
}

/// What one level says about a job.
#[derive(Clone, Copy, Debug)]
pub(super) struct Preference<'a> {
    pub level: Level,
    pub groups: &'a [GroupId],
    pub prevents_fallback: bool,
}

/// A group on a job's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    /// The group.
    pub group: GroupId,
    /// The first level that names it.
    pub level: Level,
}

/// The groups that a job may use, and those that it may not.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Route {
    /// In order of preference, without repeats.
    pub choices: SmallVec<[Choice; 4]>,
    /// Whether the freest group of a level gets the job, and not the first.
    pub takes_freest: bool,
    /// The level after which the list ended, if a later one names another group.
    pub cut_by: Option<Level>,
    /// The groups of those later levels.
    pub cut_off: Vec<Choice>,
}

/// The route of a job whose levels say this, first level first.
pub(super) fn route(model: &Model, levels: &[Preference], global: &[GroupId]) -> Route {
    let ends_list = |said: &Preference| match model.policy.fallback {
        _ if said.level == Level::Launch => !said.groups.is_empty(),
        Fallback::Honor => said.prevents_fallback,
        Fallback::Ignore => false,
        Fallback::Never => said.prevents_fallback || !said.groups.is_empty(),
    };
    let last = levels.iter().position(ends_list);
    let (kept, cut) = levels.split_at(last.map_or(levels.len(), |last| last + 1));

    let mut seen = rustc_hash::FxHashSet::default();
    let mut new_choices = |levels: &[Preference]| -> Vec<Choice> {
        let named = levels.iter().flat_map(|&Preference { level, groups, .. }| {
            groups.iter().map(move |&group| Choice { group, level })
        });
        named.filter(|choice| seen.insert(choice.group)).collect()
    };
    let is_global = kept.iter().all(|said| said.groups.is_empty());
    let global = [Preference { level: Level::Global, groups: global, prevents_fallback: true }];
    let choices = new_choices(if is_global { &global } else { kept });
    let cut_off = new_choices(cut);
    let prefers_freest = model.policy.group_choice == GroupChoice::Freest
        || is_global && model.policy.global_groups == GlobalGroups::Freest;
    Route {
        takes_freest: prefers_freest && choices.len() > 1,
        cut_by: last.filter(|_| !cut_off.is_empty()).map(|last| levels[last].level),
        choices: choices.into(),
        cut_off,
    }
}

impl Model {
    /// The groups that serve a job whose list is empty, in the order that breaks ties.
    pub fn global_groups(&self) -> Vec<GroupId> {
        match self.policy.global_groups {
            GlobalGroups::DefaultFirst if self.settings.is_k8s => vec![GroupId::DEFAULT],
            GlobalGroups::DefaultFirst => vec![GroupId::DEFAULT, GroupId::CONTROL_PLANE],
            GlobalGroups::Freest => {
                let mut is_global = vec![true; self.groups.len()];
                for group in self.named_groups().chain([GroupId::CONTROL_PLANE]) {
                    is_global[group.index()] = group == GroupId::DEFAULT;
                }
                self.groups
                    .iter_enumerated()
                    .filter(|(id, group)| group.global.unwrap_or(is_global[id.index()]))
                    .map(|(id, _)| id)
                    .collect()
            }
        }
    }

    fn named_groups(&self) -> impl Iterator<Item = GroupId> {
        let by_templates = self.templates.iter().filter_map(|template| match &template.kind {
            TemplateKind::Job(job) => Some(&job.preference.groups),
            _ => None,
        });
        let by_inventories = self.inventories.iter().map(|each| &each.preference.groups);
        let by_organizations = self.organizations.iter().map(|each| &each.groups);
        by_templates.chain(by_inventories).chain(by_organizations).flatten().copied()
    }
}
