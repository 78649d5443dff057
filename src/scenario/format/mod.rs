//! Every key of the scenario format. The doc lines are the descriptions in its JSON Schema.

mod site;
mod templates;
mod workload;

pub(super) use site::*;
pub(super) use templates::*;
pub(super) use workload::*;

use super::form::{Form, Key, Layout, Read, Record, Rows, Rules, default_of, read_record, records};
use super::problem::Problems;
use super::tree::Node;
use super::values::*;
use crate::model::limits::{BURST, CAPACITY, HOSTS, NODES, SLICES};
use crate::model::{self, Time};

/// The version of the scenario format that this build reads.
pub const VERSION: u32 = 1;

/// A cap or a count that only its type limits.
type Count = Whole<0, { u32::MAX }>;
type Capacity = Whole<0, CAPACITY>;
type Hosts = Whole<0, HOSTS>;
/// AWX takes 0 slices for 1.
type Slices = Whole<0, SLICES>;

/// The groups that always exist, in the order of their ids.
pub(super) const BUILT_IN_GROUPS: [&str; 2] = ["default", "controlplane"];

const NAME: Option<&str> = Some("name");

records! {
    Document "a scenario" [] {
        /// The version of the format. A newer one is refused.
        version: Whole<1, VERSION>,
        /// What results call the scenario; by default the file's name.
        name: Option<Name>,
        /// A scenario, relative to this file, that this one changes.
        extends: Option<Text>,
        /// The date of time zero; by default Monday 2025-01-06, at midnight.
        start: Option<Text>,
        /// The IANA zone of reports, of dates without an offset and of arrivals' hours.
        time_zone: Option<Zone>,
        /// Schedules and arrivals fire before this time, and statistics stop at it.
        duration: Option<Time>,
        /// Statistics begin at this time; `auto` chooses it from pilot runs.
        warmup: Warmup = "0",
        /// Decides every random draw.
        seed: u64 = "1",
        /// Multiplies the rate of all arrivals.
        load: Amount = "1",
        /// Multiplies the hosts of all inventories.
        host_growth: Amount = "1",
        /// The scheduling rules: a preset, or a preset and the knobs that differ from it.
        policy: Policy,
        /// The controller's settings.
        settings: Settings,
        /// The nodes.
        instances: Vec<Instance>,
        /// The groups. `default` and `controlplane` exist whether or not they are listed.
        instance_groups: Vec<Group>,
        /// The organizations.
        organizations: Vec<Organization>,
        /// The projects.
        projects: Vec<Project>,
        /// The inventories.
        inventories: Vec<Inventory>,
        /// The sources that inventories are updated from.
        inventory_sources: Vec<InventorySource>,
        /// The job templates.
        job_templates: Vec<JobTemplate>,
        /// The workflows.
        workflow_job_templates: Vec<Workflow>,
        /// The kinds of ad hoc command.
        ad_hoc_commands: Vec<AdHocCommand>,
        /// The controller's management jobs.
        system_job_templates: Vec<SystemJob>,
        /// Launches at known times: a list, or the path of a CSV file.
        launches: Rows<Launch>,
        /// Poisson streams of launches.
        arrivals: Vec<Arrivals>,
        /// Launches at the times of recurrence rules.
        schedules: Vec<Schedule>,
        /// What happens to nodes and groups during the run.
        changes: Vec<Change>,
        /// How workflow nodes, slices and updates went in a recorded history: a list, or a CSV file.
        recorded: Rows<Recorded>,
        /// Goals that `run` checks, such as `wait.p95 <= 60s`.
        expect: Vec<Text>,
        /// A capacity study, for `plan`.
        plan: Option<Plan>,
    }

    Policy "the policy" [shorthand: Some("preset")] {
        /// The knobs to start from.
        preset: model::Preset = "astra",
        /// When the task manager notices freed capacity.
        wake: Option<model::Wake>,
        /// Which groups serve a job that names none.
        global_groups: Option<model::GlobalGroups>,
        /// How far down the levels a job's list of groups goes.
        fallback: Option<model::Fallback>,
        /// Which of a level's groups gets the job.
        group_choice: Option<model::GroupChoice>,
        /// Which of a group's nodes executes the job.
        node_choice: Option<model::NodeChoice>,
        /// The order in which a pass takes pending jobs.
        queue_order: Option<model::QueueOrder>,
        /// What a job that finds no room does to later jobs.
        head_of_line: Option<model::HeadOfLine>,
        /// Which hosts count towards a job's impact.
        impact: Option<model::ImpactBasis>,
    }

    Settings "the settings" [] {
        /// The time between the task manager's periodic passes; 20s by default.
        task_manager_period: Option<Time>,
        /// When the first periodic pass falls; 0 by default.
        task_manager_phase: Option<Time>,
        /// The most starts in one pass; 100 by default.
        start_task_limit: Option<Whole<1, { u32::MAX }>>,
        /// What each job holds on its controller; 1 by default.
        control_task_impact: Option<Capacity>,
        /// A schedule skips a template with this many pending or running jobs; 10 by default.
        schedule_max_jobs: Option<Count>,
        /// Whether the controller runs on Kubernetes; false by default.
        is_k8s: Option<bool>,
        /// The delay from being placed to running; 0 by default.
        startup: Option<Time>,
    }

    Plan "the plan" [] {
        /// What may change, such as `instances.exec.count=1..64`.
        vary: Vec<Text>,
        /// What must hold, such as `wait.p95 <= 60s`.
        goals: Vec<Text>,
        /// How many nodes may be out while the goals still hold.
        survive: Count = "0",
        /// How many scheduled firings a run may skip; none by default.
        max_skipped: Option<Amount>,
    }
}
