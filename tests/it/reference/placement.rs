//! The choice of a controller, a group and an execution node.

use std::cmp::Reverse;

use forkcast::model::{Caps, GroupId, NodeChoice, NodeId, NodeType};

use super::Controller;
use super::job::{Job, Place};
use crate::job_log::Cause;

/// What a node or a group has in use.
#[derive(Clone, Copy, Default)]
struct Load {
    jobs: u32,
    held: u32,
}

fn passes(amount: u32, cap: u32) -> bool {
    cap > 0 && amount > cap
}

impl Controller {
    pub(super) fn find_place(&self, job: &Job) -> Result<Place, Cause> {
        let controller = self.find_controller(job)?;
        if job.job_type.runs_on_controller() {
            let group = GroupId::CONTROL_PLANE;
            let (load, caps) = (self.group_load(group), self.model.groups[group].caps);
            let is_capped = passes(load.jobs, caps.max_concurrent_jobs)
                || passes(load.held + self.model.settings.control_task_impact, caps.max_forks);
            if is_capped && controller.is_some() {
                return Err(Cause::GroupCap);
            }
            return Ok(Place { group: Some(group), node: controller, controller });
        }
        let (group, node) = self.find_group(job)?;
        let hybrid = node.filter(|&node| self.is_hybrid(node));
        Ok(Place { group: Some(group), node, controller: hybrid.or(controller) })
    }

    fn find_controller(&self, job: &Job) -> Result<Option<NodeId>, Cause> {
        if !self.model.has_control_nodes() {
            return Ok(None);
        }
        let own_impact = if job.job_type.runs_on_controller() { job.impact } else { 0 };
        let needed = self.model.settings.control_task_impact + own_impact;
        let best = (self.enabled_nodes(GroupId::CONTROL_PLANE))
            .filter(|&node| self.model.nodes[node].node_type.controls())
            .filter(|&node| self.remaining(node) >= needed)
            .min_by_key(|&node| Reverse(self.remaining(node)));
        best.map(Some).ok_or(Cause::Control)
    }

    fn find_group(&self, job: &Job) -> Result<(GroupId, Option<NodeId>), Cause> {
        let mut cause = Cause::Capacity;
        for level in &job.route.levels {
            let mut accepting = Vec::new();
            for &group in level {
                match self.offer(group, job) {
                    Ok(_) if self.is_reserved(group) => cause = Cause::HeadOfLine,
                    Ok(node) => accepting.push((group, node)),
                    Err(refusal) => cause = cause.min(refusal),
                }
            }
            if job.route.takes_freest {
                accepting.sort_by_key(|&(group, _)| Reverse(self.room(group)));
            }
            if let Some(&first) = accepting.first() {
                return Ok(first);
            }
        }
        Err(cause)
    }

    /// The node that the group would give the job, reservations aside.
    fn offer(&self, id: GroupId, job: &Job) -> Result<Option<NodeId>, Cause> {
        let group = &self.model.groups[id];
        let node = self.find_node(id, job);
        let (load, Caps { max_concurrent_jobs, max_forks }) = (self.group_load(id), group.caps);
        if node.is_none() && !group.is_container_group {
            Err(Cause::Capacity)
        } else if passes(load.jobs + 1, max_concurrent_jobs)
            || passes(load.held + job.impact, max_forks)
        {
            Err(Cause::GroupCap)
        } else {
            Ok(node)
        }
    }

    fn find_node(&self, group: GroupId, job: &Job) -> Option<NodeId> {
        let left_after = |node| {
            let control = self.model.settings.control_task_impact;
            let needed = job.impact + if self.is_hybrid(node) { control } else { 0 };
            self.remaining(node).checked_sub(needed)
        };
        let with_room = self.execution_nodes(group).filter(|&node| left_after(node).is_some());
        let last = self.last_chosen.get(&group).copied();
        let chosen = match self.model.policy.node_choice {
            NodeChoice::MostRemaining => with_room.min_by_key(|&node| Reverse(left_after(node))),
            NodeChoice::FewestJobs => {
                with_room.min_by_key(|&node| (Reverse(left_after(node)), self.load(node).jobs))
            }
            NodeChoice::RoundRobin => with_room.min_by_key(|&node| Some(node) <= last),
        };
        chosen.or_else(|| {
            let capacity = |node: NodeId| self.model.nodes[node].capacity;
            (self.execution_nodes(group))
                .filter(|&node| capacity(node) > 0 && self.load(node).jobs == 0)
                .min_by_key(|&node| Reverse(capacity(node)))
        })
    }

    /// Within a pass room only shrinks, so a reservation made in it holds to its end.
    fn is_reserved(&self, group: GroupId) -> bool {
        let reserver = self.reserved_by.get(&group);
        reserver.is_some_and(|&index| self.offer(group, &self.jobs[index]).is_err())
    }

    pub(super) fn could_take_when_empty(&self, id: GroupId, job: &Job) -> bool {
        let group = &self.model.groups[id];
        let has_node = self.execution_nodes(id).any(|node| self.model.nodes[node].capacity > 0);
        (group.is_container_group || has_node) && !passes(job.impact, group.caps.max_forks)
    }

    fn room(&self, id: GroupId) -> u32 {
        let group = &self.model.groups[id];
        let on_nodes = match group.is_container_group {
            true => u32::MAX,
            false => self.execution_nodes(id).map(|node| self.remaining(node)).sum(),
        };
        match group.caps.max_forks {
            0 => on_nodes,
            cap => on_nodes.min(cap.saturating_sub(self.group_load(id).held)),
        }
    }

    fn group_load(&self, group: GroupId) -> Load {
        let add = |a: Load, b: Load| Load { jobs: a.jobs + b.jobs, held: a.held + b.held };
        if self.model.groups[group].is_container_group {
            let own = self.running_jobs().filter(|job| job.place.group == Some(group));
            own.map(|job| Load { jobs: 1, held: job.impact }).fold(Load::default(), add)
        } else {
            self.enabled_nodes(group).map(|node| self.load(node)).fold(Load::default(), add)
        }
    }

    fn load(&self, node: NodeId) -> Load {
        let mut load = Load::default();
        for job in self.running_jobs() {
            if job.place.node == Some(node) && self.model.nodes[node].node_type.executes() {
                load.jobs += 1;
                load.held += job.impact;
            }
            if job.place.controller == Some(node) {
                load.held += self.model.settings.control_task_impact;
            }
        }
        load
    }

    fn remaining(&self, node: NodeId) -> u32 {
        self.model.nodes[node].capacity.saturating_sub(self.load(node).held)
    }

    fn is_hybrid(&self, node: NodeId) -> bool {
        self.model.nodes[node].node_type == NodeType::Hybrid
    }

    /// In hostname order, and `min_by_key` takes the first of equals.
    fn enabled_nodes(&self, group: GroupId) -> impl Iterator<Item = NodeId> {
        let members = self.model.groups[group].nodes.iter().copied();
        members.filter(|&node| self.model.nodes[node].enabled)
    }

    fn execution_nodes(&self, group: GroupId) -> impl Iterator<Item = NodeId> {
        self.enabled_nodes(group).filter(|&node| self.model.nodes[node].node_type.executes())
    }
}
