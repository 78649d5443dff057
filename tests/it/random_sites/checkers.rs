//! What must hold of any job log, judged from the log and the scenario alone.

use forkcast::engine::Status;
use forkcast::model::{Effect, Fallback, GroupId, JobType, Model, TemplateId, TemplateKind};

use crate::job_log::{Row, Verdict};

fn require(holds: bool, claim: &str, evidence: impl std::fmt::Debug) -> Verdict {
    if holds { Ok(()) } else { Err(format!("expected that {claim}: {evidence:#?}")) }
}

pub fn causes_add_up(rows: &[Row]) -> Verdict {
    rows.iter().try_for_each(|row| {
        let total = row.waits.map(|waits| waits.into_iter().fold(row.created, |sum, w| sum + w));
        require(total == row.started, "the causes add up to the wait", row)
    })
}

pub fn no_job_is_lost(model: &Model, rows: &[Row]) -> Verdict {
    let mut unmatched: Vec<_> = rows.iter().collect();
    for launch in &model.launches {
        let name = &model.templates[launch.request.template].name;
        let row =
            unmatched.iter().position(|row| row.created == launch.at && row.template == *name);
        unmatched.remove(row.ok_or(format!("no job for {launch:?}"))?);
    }
    rows.iter().zip(1..).try_for_each(|(row, id)| {
        let times: Vec<_> =
            [Some(row.created), row.started, row.finished].into_iter().flatten().collect();
        let is_accounted_for = match row.status {
            Status::Pending => times.len() == 1,
            Status::Running => row.job_type == JobType::WorkflowJob && row.finished.is_none(),
            Status::Successful => times.len() == 3,
            Status::Failed => row.finished.is_some(),
        };
        require(row.id == id && times.is_sorted() && is_accounted_for, "the row is whole", row)
    })
}

/// The sets of `counted` jobs that ran together, one for each instant at which one was placed.
fn crowds(rows: &[Row], counted: impl Fn(&Row) -> bool) -> Vec<Vec<&Row>> {
    let rows: Vec<_> = rows.iter().filter(|row| counted(row)).collect();
    let running_at = |at| rows.iter().copied().filter(|row| row.holds_its_place(at)).collect();
    rows.iter().filter_map(|row| row.placed).map(running_at).collect()
}

fn impact(crowd: &[&Row]) -> u32 {
    crowd.iter().map(|row| row.task_impact).sum()
}

fn within(amount: u32, cap: u32) -> bool {
    cap == 0 || amount <= cap
}

pub fn no_cap_is_passed(model: &Model, rows: &[Row]) -> Verdict {
    for template in &model.templates {
        let job_type = match template.kind {
            TemplateKind::Workflow(_) => JobType::WorkflowJob,
            _ => JobType::Job,
        };
        for crowd in crowds(rows, |row| row.template == template.name && row.job_type == job_type) {
            let holds = within(crowd.len() as u32, template.max_concurrent_jobs);
            require(holds, "the template keeps to its cap", crowd)?;
        }
    }
    for (id, organization) in model.organizations.iter_enumerated() {
        // A command belongs to whichever inventory it was launched on, which the log does not say.
        let is_its_own = |row: &Row| {
            row.job_type.holds_capacity()
                && row.job_type != JobType::AdHocCommand
                && model.templates[model.template_named(&row.template).unwrap()].organization
                    == Some(id)
        };
        for crowd in crowds(rows, is_its_own) {
            let holds = within(crowd.len() as u32, organization.max_concurrent_jobs);
            require(holds, "the organization keeps to its cap", crowd)?;
        }
    }
    // A change can lower a cap below what already runs, or hide a node's jobs from its groups.
    let first_change = model.changes.iter().find(|c| !matches!(c.effect, Effect::Enabled(_, true)));
    let is_checked = |row: &Row| {
        !row.job_type.runs_on_controller()
            && first_change.is_none_or(|change| row.placed < Some(change.at))
    };
    for group in &model.groups {
        let is_in_it = |row: &Row| row.instance_group.as_ref() == Some(&group.name);
        for crowd in crowds(rows, |row| is_checked(row) && is_in_it(row)) {
            let holds = within(crowd.len() as u32, group.caps.max_concurrent_jobs)
                && within(impact(&crowd), group.caps.max_forks);
            require(holds, "the group keeps to its caps", crowd)?;
        }
    }
    for node in &model.nodes {
        let is_on_it = |row: &Row| row.execution_node.as_ref() == Some(&node.hostname);
        for crowd in crowds(rows, |row| is_checked(row) && is_on_it(row)) {
            let holds = crowd.len() <= 1 || impact(&crowd) <= node.capacity;
            require(holds, "only a job on its own overfills a node", crowd)?;
        }
    }
    Ok(())
}

pub fn no_prohibited_group_is_used(model: &Model, rows: &[Row]) -> Verdict {
    rows.iter().filter(|row| row.job_type == JobType::Job).try_for_each(|row| {
        let allowed = confined_to(model, model.template_named(&row.template).unwrap());
        let holds = allowed.zip(row.instance_group.as_ref()).is_none_or(|(allowed, used)| {
            allowed.iter().any(|&group| model.groups[group].name == *used)
        });
        require(holds, "the job respects the prohibition", row)
    })
}

/// The groups that a prohibition leaves to a job template, unless a prompt can lift it.
fn confined_to(model: &Model, template: TemplateId) -> Option<Vec<GroupId>> {
    let nodes = model.templates.iter().flat_map(|each| match &each.kind {
        TemplateKind::Workflow(workflow) => workflow.nodes.as_slice(),
        _ => &[],
    });
    let is_rerouted = (nodes.map(|node| &node.request))
        .chain(model.launches.iter().map(|launch| &launch.request))
        .chain(model.schedules.iter().map(|schedule| &schedule.request))
        .chain(model.scripts.iter().flat_map(|script| &script.request))
        .filter(|request| request.template == template)
        .flat_map(|request| &request.prompts)
        .any(|prompts| prompts.inventory.is_some() || !prompts.instance_groups.is_empty());
    let TemplateKind::Job(playbook) = &model.templates[template].kind else { return None };
    let mut groups = playbook.preference.groups.clone();
    if !playbook.preference.prevents_fallback {
        let inventory = &model.inventories[playbook.target.inventory?].preference;
        groups.extend(inventory.prevents_fallback.then_some(&inventory.groups)?);
    }
    (!is_rerouted && !groups.is_empty() && model.policy.fallback != Fallback::Ignore)
        .then_some(groups)
}
