//! Overrides that name parts of the model as its scenario does.

use std::fmt::Display;

use crate::model::{
    Effect, Fallback, GroupId, Level, Model, Shape, TemplateId, TemplateKind, path_step,
};
use crate::scenario::Override;

pub(super) fn path(list: &str, name: &str, key: &str) -> String {
    format!("{list}.{}.{key}", path_step(name))
}

pub(super) fn set(list: &str, name: &str, key: &str, value: impl Display) -> Override {
    Override::new(&path(list, name, key), value)
}

pub(super) fn on_group(model: &Model, id: GroupId, key: &str, value: impl Display) -> Override {
    set("instance_groups", &model.groups[id].name, key, value)
}

pub(super) fn on_template(
    model: &Model,
    id: TemplateId,
    key: &str,
    value: impl Display,
) -> Override {
    let template = &model.templates[id];
    let (list, prefix) = match template.kind {
        TemplateKind::Job(_) => ("job_templates", ""),
        TemplateKind::Workflow(_) | TemplateKind::Approval => ("workflow_job_templates", ""),
        TemplateKind::Project(_) => ("projects", "scm_"),
        TemplateKind::InventorySource(_) => ("inventory_sources", ""),
        TemplateKind::AdHocCommand(_) => ("ad_hoc_commands", ""),
        TemplateKind::SystemJob => ("system_job_templates", ""),
    };
    set(list, &template.name, &format!("{prefix}{key}"), value)
}

/// Whether a timed change would undo a setting of the group's caps.
pub(super) fn has_timed_caps(model: &Model, group: GroupId) -> bool {
    model.changes.iter().any(|change| {
        matches!(change.effect, Effect::MaxConcurrentJobs(id, _) | Effect::MaxForks(id, _) if id == group)
    })
}

/// What lets jobs of this shape fall back as far as the level `to`.
pub(super) fn allow_fallback(model: &Model, shape: &Shape, to: Level) -> Vec<Override> {
    const KEY: &str = "prevent_instance_group_fallback";
    let mut settings = vec![];
    if model.policy.fallback == Fallback::Never {
        settings.push(Override::new("policy.fallback", "honor"));
    }
    if let TemplateKind::Job(job) = &model.templates[shape.template].kind
        && job.preference.prevents_fallback
    {
        settings.push(on_template(model, shape.template, KEY, false));
    }
    if let Some(inventory) = shape.inventory.map(|id| &model.inventories[id])
        && inventory.preference.prevents_fallback
        && to > Level::Inventory
    {
        settings.push(set("inventories", &inventory.name, KEY, false));
    }
    settings
}
