//! What happens on a random site: workflows, launches, schedules and changes.

use serde_json::{Value, json};

use super::dice::merged;
use super::site::{CAPACITIES, DURATIONS, FORK_CAPS, FORKS, JOB_CAPS, PRIORITIES, Site};

impl Site {
    pub fn work(&mut self) -> Value {
        let workflows = self.dice.names("workflow", 0, 3);
        let workflows = self.each(workflows, Self::workflow);
        let schedules = self.dice.names("schedule", 0, self.oddness as usize / 15);
        let most_launches = if self.is_contended { 120 } else { self.dice.pick(&[10, 30, 60]) };
        let launches = self.dice.between(3, most_launches * self.size);
        let changes = self.dice.pick(&[0, 0, 0, 2, 5, 12]);
        // A coarse grid makes events coincide with each other and with periodic passes.
        let step = self.dice.pick(&[0.5, 1.0, 5.0, 5.0, 10.0]);
        let last_launch = self.dice.pick(&[20, 20, 80]);
        let mut timed = |count, last_step, entry: fn(&mut Self) -> Value| -> Vec<Value> {
            let one = |_| {
                let at = self.dice.between(0, last_step) as f64 * step;
                merged(json!({"at": at}), entry(self))
            };
            (0..count).map(one).collect()
        };
        json!({
            "launches": timed(launches, last_launch, Self::launch),
            "changes": timed(changes, 40, Self::change),
            "start": "2025-01-06T00:00:00Z",
            "duration": self.dice.maybe(if schedules.is_empty() { 50 } else { 100 }, &[100, 121, 240]),
            "warmup": self.odd(&[5, 30]),
            "workflow_job_templates": workflows,
            "recorded": self.recorded_updates(),
            "schedules": self.each(schedules, Self::schedule),
        })
    }

    fn recorded_updates(&mut self) -> Vec<Value> {
        let mut rows = Vec::new();
        for template in self.projects.iter().chain(&self.sources) {
            while self.dice.chance(self.oddness) {
                rows.push(json!({
                    "template": template,
                    "at": rows.len() * 10,
                    "duration": self.dice.pick(&DURATIONS),
                    "status": self.dice.maybe(50, &["failed", "successful"]),
                }));
            }
        }
        rows
    }

    /// A template and the prompts that suit it.
    fn request(&mut self) -> Value {
        let others =
            [&self.workflows, &self.projects, &self.sources, &self.commands, &self.system_jobs];
        let kind = if self.dice.chance(55) { &self.playbooks } else { self.dice.pick(&others) };
        let template = self.dice.pick(if kind.is_empty() { &self.playbooks } else { kind });
        let (is_playbook, rarely) = (self.playbooks.contains(&template), self.oddness / 3);
        let mut request =
            json!({"template": template, "priority": self.dice.maybe(25, &PRIORITIES)});
        if self.sources.contains(&template) {
            request["instance_groups"] = self.group_list(rarely);
        }
        if is_playbook || self.commands.contains(&template) {
            request["inventory"] = self.dice.maybe(rarely, &self.inventories);
            request["forks"] = self.odd(&FORKS);
            request["instance_groups"] = self.group_list(rarely);
            request["limit_hosts"] = self.dice.maybe(rarely, &[1, 3]);
        }
        if is_playbook {
            request["job_slice_count"] = self.dice.maybe(rarely, &[1, 2, 4]);
            request["callback"] = self.dice.flag(rarely / 2);
        }
        request
    }

    fn launch(&mut self) -> Value {
        let mut launch = self.request();
        if !self.workflows.iter().any(|workflow| launch["template"] == **workflow) {
            launch["duration"] = self.dice.maybe(40, &DURATIONS);
            launch["status"] = self.odd(&["failed", "successful"]);
        }
        launch
    }

    /// It may contain the workflows before it.
    fn workflow(&mut self, name: &str) -> Value {
        let steps = self.dice.names("step", 1, 6);
        let mut nodes: Vec<_> =
            (0..steps.len()).map(|at| self.workflow_node(&steps[at], &steps[at + 1..])).collect();
        nodes.rotate_left(self.dice.between(0, steps.len()));
        self.workflows.push(name.to_owned());
        json!({
            "name": name,
            "allow_simultaneous": self.dice.flag(50),
            "priority": self.dice.maybe(40, &PRIORITIES),
            "max_concurrent_jobs": self.odd(&JOB_CAPS),
            "nodes": nodes,
        })
    }

    fn workflow_node(&mut self, identifier: &str, later: &[String]) -> Value {
        let mut node =
            json!({"identifier": identifier, "all_parents_must_converge": self.dice.flag(30)});
        let edges: Vec<_> = later.iter().map(|step| (step, self.dice.between(0, 6))).collect();
        for (kind, key) in ["success_nodes", "failure_nodes", "always_nodes"].iter().enumerate() {
            let steps: Vec<_> = edges.iter().filter(|edge| edge.1 == kind).map(|e| e.0).collect();
            node[key] = json!((!steps.is_empty()).then_some(steps));
        }
        if self.dice.chance(80) {
            return merged(node, self.request());
        }
        node["approval"] =
            json!({"duration": self.dice.pick(&DURATIONS), "failure_rate": self.odd(&[1])});
        node
    }

    fn schedule(&mut self, name: &str) -> Value {
        let second = self.dice.pick(&["00", "00", "10", "30", "45"]);
        let rule = self.dice.pick(&[
            "FREQ=MINUTELY;INTERVAL=1",
            "FREQ=MINUTELY;INTERVAL=2",
            "FREQ=MINUTELY;INTERVAL=1;BYSECOND=5,20,50",
        ]);
        let rrule = format!("DTSTART:20250106T0000{second}Z RRULE:{rule}");
        merged(json!({"name": name, "rrule": rrule}), self.request())
    }

    fn change(&mut self) -> Value {
        let (dice, groups) = (&mut self.dice, &self.groups);
        let node = dice.pick(&self.nodes);
        match dice.between(0, if groups.is_empty() { 3 } else { 5 }) {
            0 => json!({"instance": node, "enabled": true}),
            1 => json!({"instance": node, "enabled": false}),
            2 => json!({"instance": node, "capacity": dice.pick(&CAPACITIES)}),
            3 => json!({"instance": node, "lost": true}),
            4 => json!({"instance_group": dice.pick(groups), "max_forks": dice.pick(&FORK_CAPS)}),
            _ => json!({
                "instance_group": dice.pick(groups),
                "max_concurrent_jobs": dice.pick(&JOB_CAPS),
            }),
        }
    }
}
