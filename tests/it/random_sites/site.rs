//! Odd sites: small and crowded, with many ties. One seed draws the site, its policy and its work.

use serde_json::{Value, json};

use super::dice::{Dice, merged, to_yaml};

pub const CAPACITIES: [u32; 10] = [0, 1, 3, 6, 6, 7, 12, 12, 14, 30];
pub const JOB_CAPS: [u32; 4] = [0, 1, 2, 3];
pub const FORK_CAPS: [u32; 6] = [0, 1, 4, 6, 12, 20];
pub const DURATIONS: [f64; 10] = [0.0, 0.5, 1.0, 5.0, 5.0, 10.0, 10.0, 20.0, 30.0, 45.0];
pub const FORKS: [u32; 6] = [0, 1, 2, 5, 11, 19];
pub const PRIORITIES: [i32; 4] = [-1, 0, 1, 5];

/// The names drawn so far, for later entries to refer to.
pub struct Site {
    pub dice: Dice,
    pub nodes: Vec<String>,
    pub groups: Vec<String>,
    pub organizations: Vec<String>,
    pub projects: Vec<String>,
    pub inventories: Vec<String>,
    pub sources: Vec<String>,
    pub playbooks: Vec<String>,
    pub commands: Vec<String>,
    pub system_jobs: Vec<String>,
    pub workflows: Vec<String>,
    /// How often an optional key is given, in percent. Plain sites reach states that odd ones don't.
    pub oddness: u32,
    /// A few sites have several times as much of everything.
    pub size: usize,
    /// Many jobs that can all start vie for a few nodes, under the policies that keep most state.
    pub is_contended: bool,
}

/// The scenario for `seed`.
pub fn scenario(seed: u64) -> String {
    let mut dice = Dice::new(seed);
    let size = if dice.chance(2) { 6 } else { 1 };
    let is_contended = dice.chance(40);
    let mut site = Site {
        nodes: dice.names("node", 1, if is_contended { 3 } else { 6 } * size),
        groups: dice.names("group", 0, 4 * size),
        organizations: dice.names("org", 0, 2),
        projects: dice.names("project", 0, 3 * size),
        inventories: dice.names("inventory", 1, 3 * size),
        sources: dice.names("source", 0, 3 * size),
        playbooks: dice.names("playbook", 1, 6 * size),
        commands: dice.names("command", 0, 2),
        system_jobs: dice.names("system", 0, 2),
        workflows: Vec::new(),
        oddness: dice.pick(&[5, 15, 30, 50]),
        size,
        is_contended,
        dice,
    };
    let mut listed_groups = site.groups.clone();
    for built_in in ["default", "controlplane"] {
        listed_groups.extend(site.dice.chance(35).then(|| built_in.to_owned()));
        site.groups.extend(site.dice.chance(50).then(|| built_in.to_owned()));
    }
    let configuration = json!({
        "policy": site.policy(),
        "settings": site.settings(),
        "instances": site.each(site.nodes.clone(), Site::instance),
        "instance_groups": site.each(listed_groups, Site::group),
        "organizations": site.each(site.organizations.clone(), Site::organization),
        "projects": site.each(site.projects.clone(), Site::project),
        "inventories": site.each(site.inventories.clone(), Site::inventory),
        "inventory_sources": site.each(site.sources.clone(), Site::source),
        "job_templates": site.each(site.playbooks.clone(), Site::playbook),
        "ad_hoc_commands": site.each(site.commands.clone(), Site::command),
        "system_job_templates": site.each(site.system_jobs.clone(), Site::runnable),
    });
    to_yaml(merged(configuration, site.work()))
}

impl Site {
    pub fn each(&mut self, names: Vec<String>, entry: fn(&mut Self, &str) -> Value) -> Vec<Value> {
        names.iter().map(|name| entry(self, name)).collect()
    }

    /// One of the options, as often as the site is odd.
    pub fn odd<T: Clone + Into<Value>>(&mut self, options: &[T]) -> Value {
        self.dice.maybe(self.oddness, options)
    }

    pub fn group_list(&mut self, percent: u32) -> Value {
        let groups = self.dice.some(&self.groups, 3);
        self.dice.maybe(percent, &[groups])
    }

    fn policy(&mut self) -> Value {
        let (dice, stateful) = (&mut self.dice, if self.is_contended { 75 } else { 30 });
        json!({
            "preset": if dice.chance(stateful) { "awx" } else { "astra" },
            "wake": dice.maybe(20, &["immediate", "periodic"]),
            "global_groups": dice.maybe(20, &["freest", "default_first"]),
            "fallback": dice.maybe(40, &["ignore", "never"]),
            "group_choice": dice.maybe(30, &["freest"]),
            "node_choice": dice.maybe(40, &["fewest_jobs", "round_robin"]),
            "queue_order": dice.maybe(stateful, &["priority"]),
            "head_of_line": dice.maybe(stateful, &["block"]),
            "impact": dice.maybe(30, &["limit"]),
        })
    }

    fn settings(&mut self) -> Value {
        json!({
            "task_manager_period": self.odd(&[5, 7, 30]),
            "task_manager_phase": self.odd(&[0.5, 3.0, 25.0]),
            "start_task_limit": self.dice.maybe(35, &[1, 2, 3]),
            "control_task_impact": self.odd(&[0, 2, 3]),
            "schedule_max_jobs": self.dice.maybe(50, &[1, 2]),
            "is_k8s": self.odd(&[true]),
            "startup": self.odd(&[1, 5]),
        })
    }

    fn instance(&mut self, name: &str) -> Value {
        if self.is_contended {
            let node_type = self.dice.maybe(30, &["hybrid"]);
            let capacity = self.dice.pick(&[7, 12, 14, 20]);
            return json!({"hostname": name, "node_type": node_type, "capacity": capacity});
        }
        json!({
            "hostname": name,
            "node_type": self.dice.maybe(40, &["hybrid", "hybrid", "control", "control", "hop"]),
            "count": self.dice.maybe(self.oddness / 2, &[0, 2, 3, 11]),
            "capacity": self.dice.pick(&CAPACITIES),
            "enabled": self.dice.maybe(self.oddness / 4, &[false]),
        })
    }

    fn group(&mut self, name: &str) -> Value {
        let is_container = name != "controlplane" && self.dice.chance(25);
        let lists_members = !is_container && (name.starts_with("group") || self.dice.chance(30));
        json!({
            "name": name,
            "is_container_group": is_container.then_some(true),
            "instances": lists_members.then(|| self.dice.some(&self.nodes, 4 * self.size)),
            "max_concurrent_jobs": self.dice.maybe(40, &JOB_CAPS),
            "max_forks": self.dice.maybe(40, &FORK_CAPS),
            "global": self.odd(&[true, false]),
            "startup": self.odd(&[0, 2, 10]),
        })
    }

    fn organization(&mut self, name: &str) -> Value {
        json!({
            "name": name,
            "instance_groups": self.group_list(40),
            "max_concurrent_jobs": self.odd(&JOB_CAPS),
        })
    }

    fn runnable(&mut self, name: &str) -> Value {
        json!({
            "name": name,
            "duration": self.dice.pick(&DURATIONS),
            "failure_rate": self.dice.maybe(self.oddness / 2, &[1]),
            "timeout": self.dice.maybe(self.oddness / 2, &[0, 5, 10, 25]),
            "priority": self.dice.maybe(40, &PRIORITIES),
        })
    }

    fn project(&mut self, name: &str) -> Value {
        let own = json!({
            "organization": self.dice.maybe(80, &self.organizations),
            "scm_update_on_launch": self.dice.flag(self.oddness + 15),
            "scm_update_cache_timeout": self.dice.maybe(50, &[5, 20, 100]),
        });
        merged(self.runnable(name), own)
    }

    fn inventory(&mut self, name: &str) -> Value {
        json!({
            "name": name,
            "organization": self.dice.maybe(80, &self.organizations),
            "hosts": self.dice.pick(&[0, 1, 2, 5, 7, 20, 20]),
            "instance_groups": self.group_list(35),
            "prevent_instance_group_fallback": self.odd(&[true]),
        })
    }

    fn source(&mut self, name: &str) -> Value {
        let own = json!({
            "inventory": self.dice.pick(&self.inventories),
            "update_on_launch": self.dice.flag(self.oddness + 15),
            "update_cache_timeout": self.dice.maybe(50, &[5, 20, 100]),
            "source_project": self.dice.maybe(40, &self.projects),
        });
        merged(self.runnable(name), own)
    }

    fn playbook(&mut self, name: &str) -> Value {
        let project = self.dice.maybe(75, &self.projects);
        let inventory = self.dice.maybe(80, &self.inventories);
        let own = json!({
            "organization": project.is_null().then(|| self.dice.maybe(60, &self.organizations)),
            "hosts": inventory.is_null().then(|| self.dice.maybe(60, &[1, 4, 30])),
            "project": project,
            "inventory": inventory,
            "forks": self.dice.maybe(60, &FORKS),
            "job_slice_count": self.odd(&[1, 2, 3]),
            "allow_simultaneous": self.dice.flag(70),
            "instance_groups": self.group_list(50),
            "prevent_instance_group_fallback": self.odd(&[true]),
            "duration_per_batch": self.odd(&[1, 5]),
            "limit_hosts": self.odd(&[1, 2, 6]),
            "max_concurrent_jobs": self.odd(&JOB_CAPS),
        });
        merged(self.runnable(name), own)
    }

    fn command(&mut self, name: &str) -> Value {
        let own = json!({
            "inventory": self.dice.pick(&self.inventories),
            "forks": self.dice.maybe(60, &FORKS),
        });
        merged(self.runnable(name), own)
    }
}
