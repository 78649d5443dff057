//! Which groups a job may use.

use forkcast::model::{
    Fallback, GlobalGroups, GroupChoice, GroupId, InventoryId, Model, OrganizationId, Prompts,
    Template, TemplateKind,
};

pub struct Route {
    /// The groups of each level, in order of preference.
    pub levels: Vec<Vec<GroupId>>,
    /// Whether the freest group of a level gets the job, rather than the first.
    pub takes_freest: bool,
}

pub fn route(
    model: &Model,
    template: &Template,
    prompts: &Prompts,
    inventory: Option<InventoryId>,
    organization: Option<OrganizationId>,
) -> Route {
    let mut named = Vec::new();
    if let TemplateKind::Job(playbook) = &template.kind {
        named.push((&playbook.preference.groups, playbook.preference.prevents_fallback));
    }
    if let Some(inventory) = inventory {
        let preference = &model.inventories[inventory].preference;
        named.push((&preference.groups, preference.prevents_fallback));
    }
    if let Some(organization) = organization {
        named.push((&model.organizations[organization].groups, false));
    }
    if !prompts.instance_groups.is_empty() {
        named = vec![(&prompts.instance_groups, true)];
    }

    // A group named twice needs no care: having refused at its first level, it refuses again.
    let mut levels = Vec::new();
    for (groups, prevents_fallback) in named {
        levels.push(groups.clone());
        let ends_here = match model.policy.fallback {
            Fallback::Honor => prevents_fallback,
            Fallback::Ignore => false,
            Fallback::Never => prevents_fallback || !groups.is_empty(),
        };
        if ends_here {
            break;
        }
    }
    let mut takes_freest = model.policy.group_choice == GroupChoice::Freest;
    if levels.iter().all(Vec::is_empty) {
        levels = vec![global_groups(model)];
        takes_freest |= model.policy.global_groups == GlobalGroups::Freest;
    }
    Route { levels, takes_freest }
}

fn global_groups(model: &Model) -> Vec<GroupId> {
    match model.policy.global_groups {
        GlobalGroups::DefaultFirst if model.settings.is_k8s => vec![GroupId::DEFAULT],
        GlobalGroups::DefaultFirst => vec![GroupId::DEFAULT, GroupId::CONTROL_PLANE],
        GlobalGroups::Freest => {
            let by_default = |group| {
                group == GroupId::DEFAULT
                    || (group != GroupId::CONTROL_PLANE && !is_named(model, group))
            };
            let is_global = |&id: &GroupId| model.groups[id].global.unwrap_or(by_default(id));
            model.groups.indices().filter(is_global).collect()
        }
    }
}

fn is_named(model: &Model, group: GroupId) -> bool {
    let template_names = |template: &Template| match &template.kind {
        TemplateKind::Job(playbook) => playbook.preference.groups.contains(&group),
        _ => false,
    };
    model.templates.iter().any(template_names)
        || model.inventories.iter().any(|inventory| inventory.preference.groups.contains(&group))
        || model.organizations.iter().any(|organization| organization.groups.contains(&group))
}
