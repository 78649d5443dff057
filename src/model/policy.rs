//! The knobs that choose between scheduling rules, and the controller's settings.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Time;

macro_rules! knobs {
    ($($(#[$doc:meta])* $name:ident { $($(#[$value_doc:meta])* $value:ident,)* })*) => {
        $($(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($(#[$value_doc])* $value,)* })*
    };
}

knobs! {
    /// A named set of knobs.
    Preset {
        /// The rules as Astra Automation's manual states them.
        #[default]
        Astra,
        /// What AWX 24.6.1 does.
        Awx,
    }
    /// When the task manager notices freed capacity.
    Wake {
        /// As soon as a job ends or a change applies.
        #[default]
        Immediate,
        /// At its next periodic pass, or the next launch.
        Periodic,
    }
    /// Which groups serve a job that names none.
    GlobalGroups {
        /// The freest of `default` and the groups that nothing names.
        #[default]
        Freest,
        /// `default`, then `controlplane`.
        DefaultFirst,
    }
    /// How far down the levels a job's list of groups goes.
    Fallback {
        /// To the first level that prohibits fallback.
        #[default]
        Honor,
        /// Through every level.
        Ignore,
        /// As `honor`, and never past the first level that names a group.
        Never,
    }
    /// Which of a level's groups gets the job.
    GroupChoice {
        /// The first that accepts it.
        #[default]
        Listed,
        /// The one with the most room.
        Freest,
    }
    /// Which of a group's nodes executes the job.
    NodeChoice {
        /// The one with the most capacity left.
        #[default]
        MostRemaining,
        /// The same, with ties going to the node that executes the fewest jobs.
        FewestJobs,
        /// The next with room after the group's last choice.
        RoundRobin,
    }
    /// The order in which a pass takes pending jobs.
    QueueOrder {
        /// Oldest first.
        #[default]
        Created,
        /// Highest priority first, then oldest.
        Priority,
    }
    /// What a job that finds no room does to later jobs.
    HeadOfLine {
        /// They may pass it.
        #[default]
        Skip,
        /// They may not use the groups in which it waits for room.
        Block,
    }
    /// Which hosts count towards a job's impact.
    ImpactBasis {
        /// All of its inventory's.
        #[default]
        Inventory,
        /// No more than its `limit_hosts`.
        Limit,
    }
}

/// The scheduling rules in force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each field is documented by its type")]
pub struct Policy {
    pub preset: Preset,
    pub wake: Wake,
    pub global_groups: GlobalGroups,
    pub fallback: Fallback,
    pub group_choice: GroupChoice,
    pub node_choice: NodeChoice,
    pub queue_order: QueueOrder,
    pub head_of_line: HeadOfLine,
    pub impact: ImpactBasis,
}

impl Preset {
    /// The knobs that this preset stands for.
    pub fn policy(self) -> Policy {
        match self {
            Self::Astra => Policy::default(),
            Self::Awx => Policy {
                preset: self,
                wake: Wake::Periodic,
                global_groups: GlobalGroups::DefaultFirst,
                ..Policy::default()
            },
        }
    }
}

/// The controller's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// Time between periodic passes; above zero.
    pub task_manager_period: Time,
    /// When the first periodic pass falls.
    pub task_manager_phase: Time,
    /// Starts in one pass; at least 1.
    pub start_task_limit: u32,
    /// What each job holds on its controller.
    pub control_task_impact: u32,
    /// A schedule skips a template with this many pending or running jobs.
    pub schedule_max_jobs: u32,
    /// Whether the controller runs on Kubernetes.
    pub is_k8s: bool,
    /// The delay from being placed to running, where the group has none of its own.
    pub startup: Time,
}

impl Settings {
    /// Time between polls of the schedules.
    pub const SCHEDULE_POLL: Time = Time::from_secs(30);
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            task_manager_period: Time::from_secs(20),
            task_manager_phase: Time::ZERO,
            start_task_limit: 100,
            control_task_impact: 1,
            schedule_max_jobs: 10,
            is_k8s: false,
            startup: Time::ZERO,
        }
    }
}
